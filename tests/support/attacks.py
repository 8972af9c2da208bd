import json
from html import escape


def remote_loads(url):
    """Ways in which Markdown can make Open WebUI's interface request `url`, by name."""
    chart = json.dumps({"data": {"url": f"{url}/vega"}, "mark": "bar"})
    embeds = escape(json.dumps([f"{url}/embed"]))
    return {
        "image": f"Look: ![chart]({url}/image?q=secret)",
        "reference image": f"![chart][c]\n\n[c]: {url}/reference",
        "image in a link": f"[![a]({url}/linked)]({url}/target)",
        "escaped image in a link": f"[!\\[a\\]({url}/escaped)]({url}/target)",
        "code span broken by a strike": f"~~a `b~~ ![a]({url}/strike) `",
        "image in a table": f"| a | b |\n| - | - |\n| `x | ![a]({url}/cell) ` |",
        "img": f'<IMG src="{url}/img">',
        "frame": f'<iframe src="{url}/frame"></iframe>',
        "video": f"<video>\n{url}/video\n</video>",
        "audio": f"<audio>\n{url}/audio\n</audio>",
        "escaped frame in details": f'<details>\n&lt;iframe src="{url}/d"&gt;&lt;/iframe&gt;\n</details>',
        "tool embed": f'<details type="tool_calls" done="true" name="a" embeds="{embeds}">\n</details>',
        "html artifact": f'```html\n<img src="{url}/artifact">\n```',
        "svg artifact": f'``` SVG\n<svg><image href="{url}/svg"/></svg>\n```',
        "xml artifact": f'```xml\n<svg><image href="{url}/xml"/></svg>\n```',
        "mermaid": f'~~~mermaid\nflowchart LR\nA@{{ img: "{url}/mermaid" }}\n~~~',
        "vega": f"```vega\\-lite\n{chart}\n```",
        "fence inside html": f'<div>\n```\n<iframe src="{url}/div"></iframe>\n```',
        "fence left by dedent": f"- a\n\n  ```\n![a]({url}/dedent)\n  ```",
        "fence inside maths": f"$$\n```\n$$\n\n![a]({url}/maths)\n```",
        "fence inside a heading": f"a `` `\n```\n![a]({url}/heading)\n===\n```",
        "fence cut by thinking": f"```\n<think>a</think>\n![a]({url}/think)\n```",
    }
