"""Judges the code blocks that the host draws or runs.

It draws `mermaid` and `vega` in place. A closed `html` or `svg` block opens the artifact pane, and from
then on the pane runs every `html`, `css` and `js` block of every answer in the chat. So a pane and a
script are each left alone until they would meet.
"""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from webpage_assistant.defusing.edits import Change, Edit

# The label that keeps a block's colours, and that the host neither draws nor runs.
_PLAIN_LABELS = {
    **dict.fromkeys(("html", "svg", "xml"), "xhtml"),
    "js": "jsx",
    "javascript": "jsx",
    "css": "scss",
    "mermaid": "text",
    "vega": "json",
    "vega-lite": "json",
}
_DIAGRAMS, _PAGES, _SCRIPTS = ("mermaid", "vega", "vega-lite"), ("html", "svg", "xml"), ("js", "javascript")
_LABEL = re.compile(
    r"(?:```|~~~)[\s\ufeff]*+(html|svg|xml|javascript|js|css|mermaid|vega(?:\\?-lite)?)"
    r"(?=(?:[^\S\r]|\ufeff|\[\d[^\[\]]*+\])*+(?:[\r<◁]|\Z))",
    re.I | re.A,
)
_SPACES = re.compile(r"[^\S\r\n]")
# In an answer with no code block, the pane runs what these close. Cutting out `details` can forge a block.
_RUNS_WITHOUT_BLOCK = re.compile(r"</(?:(?P<details>details)|html|style|script)>", re.I)

_LOADS_IN_CSS = r"(?<![a-mo-z])url\s*+\((?![\"']?#)|@import|image-set|\\[^n\]\"'\\ ]"
_LOADS_IN_HTML = (
    r"<(?:\w++:)?(?:script|i?frame|fencedframe|object|embed|base|link|image|feimage|use|set|animate|details)"
    r"|[\s\"'/](?:on[a-z]++|http-equiv|(?:\w{1,12}?)?src\w*+|poster|background)\s*+=|```|"
) + _LOADS_IN_CSS
_LOADS = {
    **dict.fromkeys(_PAGES, re.compile(_LOADS_IN_HTML, re.I)),
    **dict.fromkeys(_SCRIPTS, re.compile(r"\S")),
    **dict.fromkeys(("vega", "vega-lite"), re.compile(r"url|href|\\u|```", re.I)),
    "css": re.compile(rf"{_LOADS_IN_CSS}|<|```", re.I),
    "mermaid": re.compile(rf"{_LOADS_IN_HTML}|\bimg\b|\bicon[\"']?\s*+:|sprite|!\[", re.I),
}
_FILE_BESIDE_THE_PAGE = re.compile(
    r'(<img\s++)src="\w[\w-]*+(?:[./]\w[\w-]*+)*+"|<link rel="stylesheet" href="\w[\w.-]*+" ?/?>'
)


def kind_of(label: str) -> str:
    """The label in its plain spelling, if the host draws or runs such a block."""
    kind = label.lower().replace("\\", "")
    return kind if kind in _PLAIN_LABELS else ""


def could_load(kind: str, code: str) -> bool:
    if kind == "xml" and "<svg" not in code.lower():
        return "```" in code
    code = _FILE_BESIDE_THE_PAGE.sub(r"\1", code) if kind == "html" else code
    if kind == "mermaid":
        code = re.sub(
            r"#(\d+;)|#(\w+;)", lambda entity: f"&#{entity[1]}" if entity[1] else f"&{entity[2]}", code
        )
    if re.search(r"&#\w{9}", code):
        return True
    return bool(_LOADS[kind].search(code) or _LOADS[kind].search(html.unescape(code)))


@dataclass(frozen=True, slots=True)
class Pane:
    """What other answers have left for the chat's artifact pane."""

    may_be_open: bool = False
    has_script: bool = False

    def after(self, answers: Iterable[str]) -> "Pane":
        may_be_open, has_script = self.may_be_open, self.has_script
        for answer in answers:
            kinds = {kind_of(found[1]) for line in answer.split("\n") for found in _labels(line)}
            has_markup = not kinds.isdisjoint(("html", "css")) or _RUNS_WITHOUT_BLOCK.search(answer)
            may_be_open |= any(_opens_pane(kind, answer) for kind in kinds)
            has_script |= not kinds.isdisjoint(_SCRIPTS)
            has_script |= bool(has_markup) and could_load("html", answer.replace("```", ""))
        return Pane(may_be_open, has_script)


CLOSED_PANE = Pane()


class Previews:
    def __init__(self, pane: Pane | None) -> None:
        """None for a text whose blocks never reach the pane."""
        self._has_pane = pane is not None
        self._pane_was_open = self._pane_may_open = bool(pane and pane.may_be_open)
        self._has_script = bool(pane and pane.has_script)

    def is_shown(self, kind: str) -> bool:
        """Whether such a block would be drawn or run as soon as it is closed."""
        return kind in _DIAGRAMS or (
            self._has_pane and bool(kind) and (kind in _PAGES or self._pane_may_open)
        )

    def assume_script(self) -> None:
        self._has_script = True

    def admits(self, kind: str, code: str, *, is_paired: bool) -> bool:
        """Whether a whole block may keep its label. `is_paired`: the pane sees the same block as the chat."""
        is_in_doubt = not is_paired and (kind == "css" or _opens_pane(kind, code))
        if not self.is_shown(kind):
            self._has_script |= is_in_doubt or could_load(kind, code)
            return True
        if is_in_doubt or could_load(kind, code) or (self._has_script and _opens_pane(kind, code)):
            return False
        self._pane_may_open |= _opens_pane(kind, code)
        return True

    def relabelled(self, line: str, *, is_code: bool) -> Iterator[Edit]:
        """For labels whose block cannot be judged. The pane finds those inside other code too."""
        for found in _labels(line):
            kind = kind_of(found[1])
            if is_code and kind in _DIAGRAMS:
                continue
            if self._pane_may_open if is_code else self.is_shown(kind):
                yield Edit(*found.span(1), _PLAIN_LABELS[kind], Change.CODE)
            else:
                self._has_script = True

    def edits(self, line: str, *, follows_a_block: bool) -> Iterator[Edit]:
        for tag in _RUNS_WITHOUT_BLOCK.finditer(line):
            if self._pane_may_open if tag["details"] else self._pane_was_open and not follows_a_block:
                yield Edit(tag.end() - 1, tag.end(), " >", Change.CODE)
            elif tag["details"]:
                self._has_script = True

    @property
    def watches_tags(self) -> bool:
        return self._pane_may_open


def _labels(line: str) -> Iterator[re.Match[str]]:
    return _LABEL.finditer(_SPACES.sub(" ", line)) if "```" in line or "~~~" in line else iter(())


def _opens_pane(kind: str, code: str) -> bool:
    return kind in _PAGES and (kind != "xml" or "<svg" in code.lower())
