"""Turns a downloaded body of any readable kind into a page."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.cleaner import Examined, examine
from webpage_assistant.fetching.kinds import DocumentKind
from webpage_assistant.results import Layout, Page, UnreadableError
from webpage_assistant.text.characters import strip_invisible
from webpage_assistant.text.decoding import decode_text

MAX_MARKDOWN_LINES = 200_000

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_SITE_FRONT_MATTER = re.compile(r"---\n(?P<fields>(?:[^\n]*\n){1,60}?)---\n")
_SITE_TITLE_FIELD = re.compile(r"^title: *[\"']?(.{1,200}?)[\"']?$", re.M)
_SITE_HEADING = re.compile(r"^# +(.{1,200})", re.M)
_SITE_MARKUP = re.compile(
    r"^ *(?P<fence>`{3,}+|~{3,}+).*?(?:^ *(?P=fence)|\Z)|`[^`\n]*`"
    r"|(?P<unseen><!--.*?(?:-->|\Z)|!\[[^\[\]]*\]\([^()]*\)|<img\s[^<>]*>)"
    r"|\]\((?P<target>[^\s()#][^\s()]*)\)",
    re.M | re.S,
)


@dataclass(frozen=True)
class Download:
    url: str
    kind: DocumentKind
    body: bytes
    charset: str | None


def examine_download(download: Download) -> Examined:
    if download.kind == DocumentKind.HTML:
        return examine(download.body, download.url, charset=download.charset)
    text = decode_text(download.body, download.charset).replace("\r\n", "\n").replace("\r", "\n")
    text = strip_invisible(_TERMINAL_COLOUR.sub("", text)).strip("\n")
    if download.kind == DocumentKind.MARKDOWN:
        page = _site_markdown_page(text, download.url)
    else:
        page = Page(download.url, "", text, layout=Layout.LINES)
    return Examined(page=page, barrier=None, refresh=None, needs_script=False)


def _site_markdown_page(text: str, url: str) -> Page:
    if text.count("\n") > MAX_MARKDOWN_LINES:
        raise UnreadableError(Cause.TOO_MANY_LINES, limit=MAX_MARKDOWN_LINES)

    def tidied(markup: re.Match[str]) -> str:
        if markup["target"]:
            with suppress(ValueError):
                return f"]({urljoin(url, markup['target'])})"
        return "" if markup["unseen"] else markup[0]

    front_matter = _SITE_FRONT_MATTER.match(text)
    title = (front_matter and _SITE_TITLE_FIELD.search(front_matter["fields"])) or _SITE_HEADING.search(text)
    return Page(url, title[1].strip() if title else "", _SITE_MARKUP.sub(tidied, text).strip())
