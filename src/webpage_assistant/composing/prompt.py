"""The pages as the model gets them."""

import re
from dataclasses import dataclass, replace
from html import escape, unescape

from webpage_assistant.catalogue.english import ENGLISH
from webpage_assistant.catalogue.instructions import CITING_REMINDER
from webpage_assistant.links.address import shown_address
from webpage_assistant.results import Failure, Page

_LISTED_ADDRESSES = 20

# Our own tags, the host's, and the control tokens of chat templates. Their "<" becomes a look-alike,
# which keeps the text's length within its limit.
_PROMPT_TAG = re.compile(
    r"<(?=\s*+/?\s*+(?:source|linked_pages|context|attached_files)(?![\w.:-])|[|｜][\w▁]+[|｜]>)", re.I
)
_ADDRESS_PIECE = re.compile(r"[^/?&#]+")
_OWN_SOURCE = re.compile(
    r'<source id="\d+" name="(?P<name>[^"]*)" url="(?P<url>[^"]*)">\n(?P<text>.*)\n</source>', re.S
)


@dataclass(frozen=True)
class Source:
    """A page as the model gets it."""

    url: str
    name: str
    text: str


def source_of(page: Page, text: str) -> Source:
    name = page.title or page.url.partition("://")[2].partition("?")[0].rstrip("/")[:100]
    # For a name that starts with "http", the host's interface asks Google for an icon.
    name = f"“{name}”" if name.startswith("http") else name
    return Source(page.url, name, _PROMPT_TAG.sub("‹", text))


def told_apart(source: Source, others: list[Source]) -> Source:
    """Under another name if one of `others` has its own. A chip shows how a name starts and how it ends."""
    if not (namesake := next((other for other in others if other.name == source.name), None)):
        return source
    own, theirs = (_ADDRESS_PIECE.findall(url.partition("://")[2]) for url in (source.url, namesake.url))
    telling = next((piece for piece in own if piece not in theirs), str(len(others) + 1))
    name = f"{source.name} ({telling.removeprefix('www.')[-40:]})"
    return told_apart(replace(source, name=name), others)


def source_block(number: int, source: Source) -> str:
    # A page's address has its quotes and angle brackets percent-encoded already.
    name = escape(source.name, quote=False).replace('"', "&quot;")
    return f'<source id="{number}" name="{name}" url="{source.url}">\n{source.text}\n</source>'


def source_in_block(block: str) -> Source | None:
    found = _OWN_SOURCE.fullmatch(block)
    return Source(found["url"], unescape(found["name"]), found["text"]) if found else None


def pages_block(source_blocks: list[str], lists: dict[str, list[str]]) -> str:
    """`lists` has, under their headings, the lines about links whose text is not here."""
    lines = list(source_blocks)
    for heading, items in lists.items():
        if items:
            lines += [heading, *(f"- {item}" for item in items[:_LISTED_ADDRESSES])]
        if len(items) > _LISTED_ADDRESSES:
            lines.append(f"- {ENGLISH.and_more.format(count=len(items) - _LISTED_ADDRESSES)}")
    lines += [CITING_REMINDER] * bool(source_blocks)
    return "\n".join(["<linked_pages>", *lines, "</linked_pages>", "", ""]) if lines else ""


def failure_sentence(failure: Failure) -> str:
    return f"{shown_address(failure.url)}: {failure.label}{in_brackets(failure.detail)}"


def in_brackets(detail: str) -> str:
    return f" ({detail})" if detail else ""
