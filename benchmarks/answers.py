"""What the defuser changes in ordinary Markdown, what it lets load, and what it costs.

The ordinary Markdown is that of the packages installed with Open WebUI: their `.md` files and descriptions.
"""

import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from examples.open_webui import installed_host
from tests.support.attacks import hostile_answers
from tests.support.playwright_server import find_chromium
from tests.support.renderer import Renderer, renderer
from webpage_assistant.defusing.defuser import Defuser, defuse_source

_LONGEST_ANSWER = 4_000
_HOSTILE_ANSWERS = 20_000
_UNFINISHED = {
    "picture": ("![a](", "a"),
    "picture marks": ("", "!["),
    "brackets": ("![", "[a]("),
    "tag": ("<iframe ", "a "),
    "entity": ("&#", "0"),
    "backticks": ("", "`a``"),
    "line of code": ("```\n", "a"),
    "diagram": ("```mermaid\n", "A --> B\n"),
}


def main(folder: Path) -> None:
    """Needs none of the data in `folder`."""
    answers = dict(_ordinary_answers())
    with renderer(find_chromium()) as host:
        _report_changes(answers, host)
        _report_loads(host)
    _report_lag(list(answers))
    _report_speed(list(answers))


def _ordinary_answers() -> Iterator[tuple[str, str]]:
    packages = next(installed_host().glob("lib/*/site-packages"))
    for path in sorted([*packages.rglob("*.md"), *packages.glob("*.dist-info/METADATA")]):
        text = path.read_text(errors="replace")
        if path.name == "METADATA":
            fields, _, text = text.partition("\n\n")
            text *= "text/markdown" in fields
        # A long file is cut at its headings into answers.
        answer = ""
        for section in re.split(r"(?<=\n\n)(?=#{2,3} )", text):
            if answer and len(answer + section) > _LONGEST_ANSWER:
                yield answer, str(path.relative_to(packages))
                answer = section
            else:
                answer += section
        if answer.strip():
            yield answer, str(path.relative_to(packages))


def _streamed(answer: str, random: Random) -> str:
    defuser, chunks, start = Defuser(), [], 0
    while start < len(answer):
        end = start + random.randint(1, 12)
        chunks.append(defuser.feed(answer[start:end]))
        start = end
    return "".join(chunks) + defuser.feed("", is_last=True)


def _report_changes(answers: dict[str, str], host: Renderer) -> None:
    random, counts = Random(0), Counter[str]()
    for answer, name in answers.items():
        safe = _streamed(answer, random)
        before, after = host.loads([answer, safe])
        kind = f"{'load' if before else 'load nothing'}, {'unchanged' if safe == answer else 'changed'}"
        counts.update([kind, *["still load"] * bool(after)])
        if safe != answer and not before:
            pairs = zip(answer.split("\n"), safe.split("\n"), strict=False)
            print(f"  {name}: {next(new for old, new in pairs if old != new)[:100]}")
    print(f"{len(answers)} ordinary answers: {dict(counts)}; {counts['still load']} still load")


def _report_loads(host: Renderer) -> None:
    random, before, after = Random(0), 0, 0
    answers = list(hostile_answers("http://example.org", _HOSTILE_ANSWERS, seed=200))
    for start in range(0, len(answers), 500):
        batch = answers[start : start + 500]
        before += sum(map(bool, host.loads(batch)))
        after += sum(map(bool, host.loads([_streamed(answer, random) for answer in batch])))
    print(f"{len(answers)} hostile answers: {before} load as written, {after} once defused")


def _report_lag(answers: list[str]) -> None:
    lags = []
    for answer in (answer for answer in answers if Defuser().feed(answer, is_last=True) == answer):
        defuser, lag = Defuser(), 0
        for start in range(0, len(answer), 4):
            chunk = answer[start : start + 4]
            lag += len(chunk) - len(defuser.feed(chunk))
            lags.append(lag)
    for most in (4, 100):
        share = sum(lag <= most for lag in lags) / len(lags)
        print(f"after {share:.1%} of the chunks, at most {most} characters are held back")


def _report_speed(answers: list[str]) -> None:
    seconds, chunks = sum(map(_seconds, answers)), sum(map(len, answers)) / 4
    print(f"{seconds / chunks * 1e6:.1f} µs of CPU for a chunk of 4 characters")
    start = time.process_time()
    for answer in answers:
        defuse_source(answer)
    print(f"{(time.process_time() - start) / (chunks * 4) * 1e8:.1f} ms for 100 KB of source text")
    for name, (opening, unit) in _UNFINISHED.items():
        short, long = (_seconds(opening + unit * (size // len(unit))) for size in (100_000, 1_000_000))
        print(f"unfinished {name}: {short * 1000:.0f} ms for 100 KB, {long * 1000:.0f} ms for 1 MB")


def _seconds(answer: str) -> float:
    defuser, start = Defuser(), time.process_time()
    for position in range(0, len(answer), 4):
        defuser.feed(answer[position : position + 4])
    defuser.feed("", is_last=True)
    return time.process_time() - start
