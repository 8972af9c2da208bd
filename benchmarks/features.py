"""Each feature by itself, through the library and the command, on a small and a large input."""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median
from types import ModuleType

from benchmarks.rig import CorpusSite, real_pages
from benchmarks.tables import table
from tests.support.apps import serve_app
from tests.support.host import ROOT
from tests.support.playwright_server import find_chromium, playwright_server
from tests.support.site import Site
from webpage_assistant import Page, Reader, Settings, clean, excerpt, find_links
from webpage_assistant.command.bundling.plugins import PLUGINS
from webpage_assistant.host.answer.text import Treatment
from webpage_assistant.host.answer.wire import AnswerEditor

COMMAND = str(Path(sys.executable).with_name("webpage-assistant"))


def timed(work: Callable[[], object], runs: int = 9) -> str:
    def once() -> float:
        started = time.perf_counter()
        work()
        return (time.perf_counter() - started) * 1000

    return f"{median(once() for _ in range(runs)):,.2f} ms"


def stream(text: str) -> None:
    editor = AnswerEditor(Treatment(defuses=True, ending=lambda _: []))
    for start in range(0, len(text), 4):
        editor.edit_event({"choices": [{"delta": {"content": text[start : start + 4]}}]})


def read(links: list[str], **valves: object) -> None:
    settings = Settings.model_validate({"allowed_private_hosts": "127.0.0.1"} | valves)
    for result in asyncio.run(Reader(settings).read(links)):
        if not isinstance(result, Page):
            raise RuntimeError(result)


def run(*command: str) -> None:
    subprocess.run(command, check=True, capture_output=True)


def load_plugin() -> None:
    module = sys.modules["plugin"] = ModuleType("plugin")
    exec((ROOT / PLUGINS[0].path).read_text(), module.__dict__)
    module.Pipe()


def main(folder: Path) -> None:
    pages = sorted(real_pages(folder, 101), key=len)
    small, large = pages[len(pages) // 2], pages[-1]
    text = "\n\n".join(clean(page, "https://example.org/").markdown for page in pages)
    serial = count()

    def unseen(length: int) -> Page:
        return Page("https://example.org/", "", f"{next(serial)} {text[:length]}")

    seen = {length: unseen(length) for length in (30_000, 1_000_000)}
    with CorpusSite([small, large]) as site:
        text_features: dict[str, Callable[[int], object]] = {
            "Find links": lambda length: find_links(text[:length]),
            "Focus, first question": lambda length: excerpt(unseen(length), focus="What are the prices?"),
            "Focus, follow-up": lambda length: excerpt(seen[length], focus="Who is the author?"),
            "Part 2": lambda length: excerpt(unseen(length), part=2),
            "Filter a stream, 4 characters a chunk": lambda length: stream(text[:length]),
        }
        rows = [
            [name, *(timed(lambda w=work, n=n: w(n)) for n in seen)] for name, work in text_features.items()
        ]
        table("Text features", ["Feature", "30,000 characters", "1,000,000 characters"], rows)

        page_features: dict[str, Callable[[int], object]] = {
            "`clean`, from bytes": lambda n: clean(site.pages[n], site.url),
            "`Reader.read`": lambda n: read([site.link(n)]),
            "`Reader.read`, five that each take 1 s": lambda n: read([site.link(n, 1) for _ in range(5)]),
            "`webpage-assistant read`": lambda n: run(
                COMMAND, "read", site.link(n), "--allow-private-host", site.authority
            ),
        }
        rows = [
            [name, *(timed(lambda w=work, n=n: w(n), 5) for n in (0, 1))]
            for name, work in page_features.items()
        ]
        table("Page features", ["Feature", *(f"{len(page) // 1000:,} KB page" for page in site.pages)], rows)

    rows = [
        ["Bare Python start", timed(lambda: run(sys.executable, "-c", "pass"), 21)],
        ["`webpage-assistant --help`", timed(lambda: run(COMMAND, "--help"), 21)],
        ["Load a plugin file", timed(load_plugin)],
    ]
    if chromium := find_chromium():
        with (
            tempfile.TemporaryDirectory() as browsers,
            playwright_server(browsers, chromium) as (url, _),
            Site() as site,
        ):
            rows.append(
                ["Render a JavaScript app", timed(lambda: read([serve_app(site)], browser_url=url), 5)]
            )
    table("Fixed costs", ["What", "Time"], rows)
