"""RSS and Atom: a list of dated, linked titles, and then the text of each entry."""

import html
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from lxml import etree

from webpage_assistant.catalogue.formats import FEED_ENTRIES, FEED_OUT_OF_TIME, FEED_UNTITLED
from webpage_assistant.cleaning.cleaner import clean
from webpage_assistant.cleaning.writing.escaping import escape_inline
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets
from webpage_assistant.cleaning.writing.limit import check_text_size
from webpage_assistant.formats.bodies import TITLE_LENGTH, Download, Reading
from webpage_assistant.formats.plain import read_lines, text_of, without_encoded_data
from webpage_assistant.results import Gap, Page, SideText
from webpage_assistant.text.characters import plain_line

_Element = etree._Element
# Feeds are often written like HTML, with its entities and with bare ampersands.
_STRAY_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(?:\w{1,32};)?", re.S
)
_HTML_TAG = re.compile(r"</\w+>|<(?:p|br|img|div|hr)\b")
_TOP_HEADING_TAG = re.compile(r"(</?h)[12]\b", re.I)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LINE_LENGTH = 500


@dataclass(frozen=True)
class _Entry:
    title: str
    link: str
    # Its date and author.
    byline: str
    html: str


def read_feed(download: Download) -> Reading:
    stop_at = time.monotonic() + download.seconds
    root = _parsed(text_of(download))
    items = [] if root is None else list(root.iter("{*}item", "{*}entry"))
    if root is None or not items:
        return read_lines(download)
    channel = next(root.iterfind("{*}channel"), root)
    targets = LinkTargets(download.url, "")
    entries = [_entry(item, targets) for item in items]
    title = _line(channel, "title")[:TITLE_LENGTH]
    bodies, side_text, unread = _bodies(entries, download.url, stop_at)
    blocks = (
        title and f"# {escape_inline(title)}",
        FEED_OUT_OF_TIME.format(count=unread) if unread else "",
        escape_inline(_line(channel, "description", "subtitle")),
        f"## {FEED_ENTRIES.format(count=len(entries))}",
        "\n".join(map(_listed, entries)),
        *bodies,
    )
    markdown = without_encoded_data("\n\n".join(filter(None, blocks)))
    gaps = frozenset([Gap.UNFINISHED] if unread else [])
    return Reading(Page(download.url, title, markdown, side_text=tuple(side_text), gaps=gaps))


def _parsed(text: str) -> _Element | None:
    """None for broken XML, from which a lenient parser would drop text without a word."""
    text = _STRAY_AMPERSAND.sub(lambda found: found[1] or html.escape(html.unescape(found[0])), text.lstrip())
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True)
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        return None


def _entry(item: _Element, targets: LinkTargets) -> _Entry:
    links = (link for link in item.iterfind("{*}link") if link.get("rel", "alternate") == "alternate")
    addresses = [link.get("href") or link.text or "" for link in links]
    addresses += [guid.text for guid in item.iterfind("guid") if guid.text and "://" in guid.text]
    date = _iso_date(_line(item, "pubDate", "published", "date", "updated"))
    author = _line(item, "creator", "author/{*}name", "author")
    return _Entry(
        title=escape_inline(_line(item, "title") or FEED_UNTITLED),
        link=next(filter(None, (targets.shown(address.strip()) for address in addresses)), ""),
        byline=escape_inline(", ".join(filter(None, (date, author)))),
        html=_html(item, "encoded", "content", "description", "summary", "group/{*}description"),
    )


def _html(parent: _Element, *paths: str) -> str:
    """The first of these children that has text, as HTML. Feeds hold HTML as text or as elements."""
    for path in paths:
        for child in parent.iterfind(f"{{*}}{path}"):
            if not (text := "".join(child.itertext()).strip()):
                continue
            if len(child):
                return etree.tostring(child, encoding="unicode", with_tail=False).partition(">")[2]
            kind = child.get("type", "html" if _HTML_TAG.search(text) else "")
            if "html" not in kind:
                text = html.escape(text if kind else html.unescape(text)).replace("\n\n", "<p>")
            return text
    return ""


def _line(parent: _Element, *paths: str) -> str:
    return plain_line(html.unescape(re.sub(r"<[^<>]*>", "", _html(parent, *paths))), _LINE_LENGTH)


def _iso_date(date: str) -> str:
    try:
        return date[:10] if _ISO_DATE.match(date) else parsedate_to_datetime(date).date().isoformat()
    except (ValueError, OverflowError):
        return date


def _listed(entry: _Entry) -> str:
    label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", entry.title)
    title = f"[{label}]({entry.link})" if entry.link else entry.title
    return f"- {title} ({entry.byline})" if entry.byline else f"- {title}"


def _bodies(entries: list[_Entry], url: str, stop_at: float) -> tuple[list[str], list[SideText], int]:
    """A section for each entry that has text, their side text, and how many entries time did not allow."""
    sections: list[str] = []
    side_text: list[SideText] = []
    size = 0
    for done, entry in enumerate(entries):
        if time.monotonic() > stop_at:
            return sections, side_text, len(entries) - done
        if entry.html:
            body = _TOP_HEADING_TAG.sub(r"\g<1>3", entry.html)
            page = clean(f"<article>{body}</article>", entry.link or url)
            sections.append("\n\n".join(filter(None, (f"## {entry.title}", entry.byline, page.markdown))))
            side_text += page.side_text
            check_text_size(size := size + len(page.markdown))
    return sections, side_text, 0
