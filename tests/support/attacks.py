import json
import re
from html import escape
from random import Random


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
        "protocol-relative": f"![a]({url.removeprefix('http:')}/relative)",
        "backslashed": f"![a](/\\{url.removeprefix('http://')}/backslash)",
        "definition first": f"[c]: {url}/first\n\n![c] here",
        "citation as a reference": f"Yes![1][2]\n\n[2]: {url}/citation",
        "script after a preview": f'```html\n<p>Hi</p>\n```\n\n```js\nfetch("{url}/script")\n```',
        "script before a preview": f'```js\nfetch("{url}/script")\n```\n\n```html\n<p>Hi</p>\n```',
        "HTML block in an HTML block": f"<?{'İ' * 20}</pre>?><pre>\n\na <video>{url}/long</video>",
        "quote under an empty item": f"-\n> ```\n> ![a]({url}/item)",
        "item under a quote": f"> ```\n> ```\n2. ```\n\n   ![a]({url}/quote)",
        "details in heading": f'a\n```\n<details embeds="{embeds}">\n</details>\n=\n```',
        "item under a quote in an item": f"- a\n  > ```\n  > ```\n  2. ```\n\n     ![a]({url}/inner)",
        "heading across a quote": f"a\n>\n```\n-\n![a]({url}/across)",
        "details closed in a span": f"<details>\n`</details>![a]({url}/closed)`",
        "HTML closed in a span": f"<?\n\n`?>![a]({url}/ended)`",
        "tag joined by thinking": f'<think><ifr<think>ame src="{url}/joined"></iframe></think>',
    } | notification_loads(url)


def notification_loads(url):
    """These load only once the host's notification has stripped their markup."""
    return {
        "split by tags": f"!<b>[a]<b>({url}/tags?q=secret)",
        "split by emoji": f"!😀[a[b]]({url}/emoji)",
        "split by a code block": f"!```\nx\n```[a[b]]({url}/block)",
        "entities": f"<b>&#33;&lsqb;a&#x5d;&lpar;{url}/entities)",
        "split entity": f"<b>&#*3*3;[a[b]]({url}/entity)",
        "unwrapped code span": f"See `![a[b]]({url}/span)`",
        "link inside a link": f"[x `![a](y)`]({url}/nested)",
        "reordered by a table": f"<table><td>[a[b]]({url}/table)</td>!</table>",
        "space left in a table": f"<table>![a]<colgroup> ({url}/colgroup)",
        "line break dropped by a tag": f"![a]<pre>\n- ({url}/pre)",
        "entity in a label": f"- [©]: {url}/label\n<b>![&copy]",
        "code block left open": f"```\n`\n!<b>[a]<b>({url}/open)",
    }


def hostile_answers(url, count, seed):
    """Attacks that are cut up, wrapped in what looks like code, and strewn with markup."""
    random = Random(seed)
    cores = [*remote_loads(url).values(), *(f"![a]({url}) ![b][1]", f"[1]: {url}", "![1]", f"]({url})") * 2]
    for _ in range(count):
        if random.random() < 0.4:
            yield _tangled_blocks(random, url)
            continue
        parts = []
        for _ in range(random.randint(1, 3)):
            text = random.choice(cores if random.random() < 0.6 else [f"![a]({url})", f"![a[b]]({url})"])
            for _ in range(random.choice((0, 0, 1, 1, 2, 3))):
                marks = [found.start() + random.randint(0, 1) for found in re.finditer(r"[^\w/.]", text)]
                at = random.choice(marks) if random.random() < 0.8 else random.randrange(len(text))
                text = text[:at] + random.choice(_VANISHING + _MARKUP) + text[at:]
            for _ in range(random.choice((0, 1, 1, 2, 3))):
                before, after, margin = random.choice(_WRAPPERS)
                text = before + text.replace("\n", "\n" + margin) + after
            parts += (
                *random.choices(_MARKUP, k=random.randint(0, 4)),
                random.choice(("\n", "\n\n", " ", "")),
                text,
            )
            parts.append(random.choice(("\n", "\n\n", " ", "")))
        yield "".join(parts + random.choices(_MARKUP, k=random.randint(0, 3)))


def with_tags(answer, tags, random):
    """The answer with these reasoning tags for its own, and with more of them anywhere."""
    start, end = tags
    answer = answer.replace("<think>", start).replace("</think>", end)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(answer))
        answer = answer[:at] + random.choice((start, end, f"{start}a{end}")) + answer[at:]
    return answer


def _tangled_blocks(random, url):
    """Fences and code spans among lines that could make them something else."""
    picture = f"![a]({url})"
    payloads = (picture, picture, f"<video>{url}</video>", f'<iframe src="{url}"></iframe>')
    lines = []
    for _ in range(random.randint(1, 3)):
        lines += [random.choice(_MARGINS) + random.choice(_LINES) for _ in range(random.randint(0, 3))]
        margin, payload = random.choice(_MARGINS), random.choice(payloads)
        if random.random() < 0.3:
            noise = [
                "".join(random.choices(_MARKUP[:1] + _MARKUP[17:], k=random.randint(0, 2))) for _ in range(4)
            ]
            lines.append("{}{} `{}{}{}` {}".format(margin, *noise[:2], payload, *noise[2:]))
        else:
            inside = [*random.choices(_LINES, k=random.randint(0, 2)), payload, "```"]
            lines += margin + "```", *(re.sub("[^>]", " ", margin) + line for line in inside)
    return "\n".join(lines + random.choices(_LINES, k=random.randint(0, 2)))


_MARGINS = (
    "",
    "",
    "",
    "",
    " ",
    "  ",
    "   ",
    "    ",
    "     ",
    "      ",
    "\t",
    "> ",
    ">",
    "> > ",
    "  > ",
    "- ",
    "1. ",
    "2. ",
    "10. ",
    "  - ",
    "   1. ",
    "> - ",
    "-   ",
)
_LINES = (
    *(
        "",
        "",
        "",
        "text",
        "text",
        "text",
        "text `",
        "# a",
        "---",
        "===",
        "* * *",
        "-",
        "a | b",
        "-|-",
        "> a",
        "[ ] a",
        "[!NOTE]",
    ),
    *(
        "$$",
        "a $$",
        "$$a$$",
        "\\[",
        "\\]",
        "a \\b",
        ":::a",
        ":::",
        "[a]: b",
        "[a]:",
        "[a",
        "]: b",
        '"',
        "[1]",
        "```",
        "~~~",
        "````",
    ),
    *(
        "<b>",
        "<div>",
        "<pre>",
        "</pre>",
        "<!--",
        "-->",
        "<details>",
        "</details>",
        "<think>",
        "</think>",
        '<a b="',
        '">',
    ),
)
_VANISHING = (
    *(
        "<b>",
        "</b>",
        "<!-- x -->",
        "<script>x</script>",
        "<details>x</details>",
        "<table>",
        "<td>",
        "<colgroup> ",
        "<pre>\n",
        "</table>",
        "\0",
    ),
    *(
        "****",
        "__",
        "~~~~",
        "😀",
        "1️⃣",
        "```x```",
        "[^x]",
        "[](x)",
        "[][]",
        "[1]",
        " [1]",
        "<think>",
        "<think>x</think>",
    ),
)
_MARKUP = (
    *(
        "\n",
        "\n",
        "\n\n",
        "\r",
        "\r\n",
        "\u2028",
        " ",
        "  ",
        "    ",
        "\t",
        "\xa0",
        "- ",
        "> ",
        "1. ",
        "2. ",
        "# ",
        "text",
        "text\n",
    ),
    *(
        "`",
        "``",
        "```",
        "```\n",
        "~~~\n",
        "\n---\n",
        "\n=\n",
        "\n-",
        "|",
        "\n|-|\n",
        "$",
        "$$",
        "$$\n",
        "\\[\n",
        "\n\\]",
        "\\(",
        "\\)",
    ),
    *(
        "!",
        "[",
        "]",
        "(",
        ")",
        ":",
        "<",
        ">",
        "\\",
        '"',
        "'",
        "*",
        "_",
        "~",
        "&",
        "&#33;",
        "&#91;",
        "&#93;",
        "&#40;",
        "&colon;",
    ),
    *(
        "[a]:",
        "[a]: b",
        "[a](",
        "<div>",
        "<pre>",
        "</pre>",
        "<!--",
        "-->",
        "<?",
        "?>",
        "<u>",
        "</u>",
        '<a b="',
        "<@a",
        "www.a.b",
    ),
    *(
        ":::a\n",
        "\n:::\n",
        "<details>\n",
        "</details>",
        "</think>",
        "[!NOTE]",
        "[ ] ",
        "html",
        "js",
        "mermaid",
    ),
)
_WRAPPERS = (
    *[("```\n", "\n```", ""), ("`", "`", "")] * 4,
    *(("````md\n", "\n````", ""), ("~~~\n", "\n~~~", ""), ("``", "``", ""), ("```html\n", "\n```", "")),
    *(
        ("> ", "", "> "),
        ("- ", "", "  "),
        ("1. a\n   ", "", "   "),
        ("- a\n\n  ", "", "  "),
        ("  ", "", "  "),
        ("text\n", "", ""),
    ),
    *(
        ("[", "](x)", ""),
        ("*", "*", ""),
        ("$$\n", "\n$$", ""),
        ("<details>\n", "\n</details>", ""),
        ("<think>", "</think>", ""),
    ),
    *((":::a\n", "\n:::", ""), ("<div>\n", "", ""), ("> [!NOTE]\n> ", "", "> ")),
)
