"""A site's own Markdown. Images and comments go, links are resolved, and code stays as it is."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.cleaner import examine
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets
from webpage_assistant.cleaning.writing.limit import check_text_size
from webpage_assistant.formats.bodies import TITLE_LENGTH, Download, Reading
from webpage_assistant.formats.plain import text_of, without_encoded_data
from webpage_assistant.results import Page, UnreadableError
from webpage_assistant.text.characters import plain_line
from webpage_assistant.text.fences import Fence, fence_of, outside_fences

MAX_MARKDOWN_LINES = 200_000
_NOTICE_LENGTH = 1000
_CODE_INDENT = 4

_FRONT_MATTER = re.compile(r"---\n(?P<fields>(?:[^\n]*+\n){1,60}?)---(?:\n|\Z)")
_TITLE_FIELD = re.compile(r"^title:(.*)", re.M)
_TITLE_HEADING = re.compile(r"^# (.*)", re.M)
_HEADING = re.compile(r" {0,3}#{1,6} ")
_LIST_MARKER = re.compile(r" *+(?:[-*+]|\d{1,9}[.)]) {1,4}")
_LABEL = r"(?:[^\[\]]++|\[[^\[\]]*+\])*+"
_TARGET = r"(?:[^\s()]++|\([^\s()]*+\))*+"
_TOOLTIP = r"""(?: ++(?:"[^"\n]*+"|'[^'\n]*+'))?"""
_INLINE_MARKUP = re.compile(
    r"(?=[\\`<!\[])(?:\\.|(?<!`)(?P<ticks>`{1,4}+)(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`)"
    rf"|(?P<unseen><!--(?:(?!<!--|-->).)*+-->|<img\s[^<>]*+>|!\[{_LABEL}\]\({_TARGET}{_TOOLTIP}\))"
    # After a name, brackets are an index and a call: handlers[0](event).
    rf"|(?<![A-Za-z0-9\]])\[(?P<label>{_LABEL})\]\((?P<target>{_TARGET}){_TOOLTIP}\))",
    re.S,
)
_NEEDS_NO_RESOLVING = re.compile(r"(?:#|(?!data:)[a-z]+:).{0,200}", re.I)


def read_markdown(download: Download) -> Reading:
    text = Tidier(download.url).tidied(text_of(download))
    title = title_of(text)
    return Reading(Page(download.url, title, text), _barrier(text, title, download.url))


def title_of(markdown: str) -> str:
    front_matter = _FRONT_MATTER.match(markdown)
    if field := front_matter and _TITLE_FIELD.search(front_matter["fields"]):
        return plain_line(field[1].strip().strip("\"'"), TITLE_LENGTH)
    headings = (_TITLE_HEADING.search(markdown, *stretch) for stretch in outside_fences(markdown))
    return next((plain_line(heading[1], TITLE_LENGTH) for heading in headings if heading), "")


class Tidier:
    """Tidies the Markdown of one page, and stops once its links have made it too long."""

    def __init__(self, url: str) -> None:
        self._shown_address = lru_cache(maxsize=1024)(LinkTargets(url, "").shown)
        self._link_characters = 0

    def tidied(self, markdown: str) -> str:
        if markdown.count("\n") > MAX_MARKDOWN_LINES:
            raise UnreadableError(Cause.TOO_MANY_LINES, limit=MAX_MARKDOWN_LINES)
        pieces = (
            _INLINE_MARKUP.sub(self._tidied_markup, text) if is_prose else text
            for text, is_prose in _pieces(markdown.split("\n"))
        )
        return without_encoded_data("\n".join(pieces)).lstrip("\n").rstrip()

    def _tidied_markup(self, markup: re.Match[str]) -> str:
        if markup["target"] is None:
            return "" if markup["unseen"] else markup[0]
        label, target = _INLINE_MARKUP.sub(self._tidied_markup, markup["label"]), markup["target"].strip("<>")
        address = self._shown_address(target) or (target if _NEEDS_NO_RESOLVING.fullmatch(target) else "")
        self._link_characters += len(address)
        check_text_size(self._link_characters)
        return f"[{label}]({address})" if address and label.strip() else label


def _pieces(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each paragraph and each other line, and whether it is prose. Comments of several lines are left out."""
    paragraph: list[str] = []
    fence: Fence | None = None
    margin = 0  # Where the text of the list item that we are in begins.
    in_comment = False
    last_comment_end = max((number for number, line in enumerate(lines) if "-->" in line), default=-1)
    for number, line in enumerate(lines):
        if in_comment:
            _, end, line = line.partition("-->")
            if in_comment := not end:
                continue
        spaced, text = line.expandtabs(_CODE_INDENT), line.lstrip()
        indent = len(spaced) - len(spaced.lstrip())
        if fence or (text and not paragraph and indent >= margin + _CODE_INDENT and not fence_of(line)):
            if fence and (closer := fence_of(line)) and closer.closes(fence):
                fence = None
            yield line, False
            continue
        if marker := _LIST_MARKER.match(spaced):
            margin = marker.end()
        elif text and not paragraph:
            margin = min(margin, indent)
        fence = fence_of(line)
        in_comment = text.startswith("<!--") and "-->" not in text and number < last_comment_end
        is_prose = bool(text) and not fence and not in_comment
        if is_prose:
            paragraph.append(line)
        if paragraph and (not is_prose or _HEADING.match(line)):
            yield "\n".join(paragraph), True
            paragraph = []
        if not is_prose and not in_comment:
            yield line, False
    if paragraph:
        yield "\n".join(paragraph), True
    if fence:
        yield fence.closer, False


def _barrier(markdown: str, title: str, url: str) -> Cause | None:
    """A short text may be a notice in the page's place. The cleaner knows those, so it gets it as HTML."""
    if len(markdown) > _NOTICE_LENGTH or any(map(fence_of, markdown.split("\n"))):
        return None
    lines = _FRONT_MATTER.sub("", markdown, count=1).split("\n")
    tagged = (("h1" if _HEADING.match(line) else "p", escape(line.strip("#*_ "))) for line in lines)
    body = "".join(f"<{tag}>{text}</{tag}>" for tag, text in tagged)
    return examine(f"<title>{escape(title)}</title>{body}", url).barrier
