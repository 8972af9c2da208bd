"""Open WebUI's own Markdown lexer, sanitiser and notification code, run in Chromium without the server.

`Renderer.loads` says what a text would request, and requests nothing itself.
"""

import json
import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from examples.open_webui import installed_host
from tests.support.playwright_server import QUIET_FLAGS

_ORIGIN = "http://127.0.0.1:9"  # Served from disk by the browser's own request routing.
_UTILITIES = (
    *("replaceOutsideCode", "replaceTokens", "cleanText", "removeEmojis", "removeFormattings"),
    *("removeAllDetails", "getCodeBlockContents"),
)


class Renderer:
    def __init__(self, page):
        self._page = page

    def loads(self, texts, **options):
        """What each text, or list of pieces, loads. The options are those of `loads` in renderer.js."""
        found = self._page.evaluate(
            "([texts, options]) => JSON.stringify(JSON.parse(texts).map(text => loads(text, options)))",
            [json.dumps(texts), options],
        )
        return json.loads(found)


@contextmanager
def renderer(chromium):
    front_end = next(installed_host().glob("lib/*/site-packages/open_webui/frontend"))
    utilities_chunk, utilities = _source(front_end, "src/lib/utils/index.ts")
    markdown_chunk, _ = _source(front_end, "src/lib/components/chat/Messages/Markdown.svelte")
    functions = [
        re.search(rf"^export (const {name} = .*?^\}};)", utilities, re.S | re.M)[1] for name in _UTILITIES
    ]
    script = re.sub(r": (?:Array<\{.*?\}>|\(str: string\) => string|string|object)", "", "\n".join(functions))

    def serve(route):
        path = route.request.url.removeprefix(_ORIGIN)
        if path.startswith("/_app/"):
            route.fulfill(path=front_end / path[1:])
        else:
            route.fulfill(body="<!doctype html>", content_type="text/html")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_FLAGS)
        page = browser.new_page()
        page.route("**/*", serve)
        page.goto(f"{_ORIGIN}/c/chat")
        page.add_script_tag(content=script + Path(__file__).with_suffix(".js").read_text())
        page.evaluate("chunks => start(...chunks)", [utilities_chunk, markdown_chunk])
        try:
            yield Renderer(page)
        finally:
            browser.close()


def _source(front_end, name):
    """The address of the chunk that was built from this file, and the file's text."""
    for path in front_end.glob("_app/immutable/chunks/*.js.map"):
        text = path.read_text()
        if f'{name}"' in text:
            source_map = json.loads(text)
            for source, content in zip(source_map["sources"], source_map["sourcesContent"], strict=True):
                if source.endswith(name):
                    return f"/{path.relative_to(front_end).with_suffix('')}", content
    raise LookupError(name)
