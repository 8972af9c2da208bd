"""Tells the kinds of body apart. Sites mislabel them, so the first bytes outrank the content type."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import UnreadableError

SNIFFED_BYTES = 1024


class DocumentKind(Enum):
    HTML = auto()
    MARKDOWN = auto()
    TEXT = auto()
    ROWS = auto()
    FEED = auto()
    NOTEBOOK = auto()
    PDF = auto()


@dataclass(frozen=True)
class Labels:
    """What a response says of its body."""

    content_type: str = ""
    suffix: str = ""  # Of the file's name, in lower case and without the dot.
    is_attachment: bool = False
    forbids_sniffing: bool = False


_PDF_START = re.compile(rb"\s*%PDF-")
_FILE_SIGNATURES = {
    Cause.IMAGE: re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.S),
    Cause.ARCHIVE: re.compile(rb"PK\x03\x04|\x1f\x8b|\xd0\xcf\x11\xe0|7z\xbc\xaf|\{\\rtf"),
}
_PROLOGUE = rb"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+"
_HTML_START = re.compile(_PROLOGUE + rb"<(?:!doctype\s+html|html|head|body|meta)[\s>]", re.I | re.S)
_FEED_START = re.compile(_PROLOGUE + rb"(?:<!DOCTYPE[^>]*>\s*)?<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]", re.S)
_NOTEBOOK_START = re.compile(rb'\s*\{\s*"(?:cells|nbformat)"\s*:')
_JSON_START = re.compile(rb'\s*(?:\{\s*"[^"]*"\s*:|\[\s*(?:\{\s*"|"[^"]*"\s*[,\]]))')
_BINARY_BYTE = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]|\x00{8}")
_QUOTED_CELL = re.compile(rb'"[^"]*(?:"|\Z)')
_TEXT_TYPE = re.compile(
    r"text/.*|.*[/+](?:x-)?(?:jsonl?|ndjson|xml|yaml|(?:java|type)script|toml|sh|sql|python|perl|ruby|php|tex)"
)
_ROWS_TYPE = re.compile(r".*[/-](?:csv|tsv|(?:comma|tab)-separated-values)|application/vnd\.ms-excel")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UNLABELLED_TYPES = ("", "application/octet-stream", "binary/octet-stream", "application/unknown")
# Servers give these any type: ".ts" is also a video format.
_SOURCE_SUFFIXES = frozenset(
    "c cc cpp cs css diff go h hpp ini java js json jsx kt lua patch py r rb rs sh sql swift tex toml ts tsx "
    "yaml yml".split()
)


def document_kind(labels: Labels, start: bytes) -> DocumentKind:
    """Raises `UnreadableError` for a file that no reader takes."""
    content_type = labels.content_type
    start = start[:SNIFFED_BYTES].removeprefix(b"\xef\xbb\xbf")
    if _PDF_START.match(start):
        return DocumentKind.PDF
    for cause, signature in _FILE_SIGNATURES.items():
        if signature.match(start):
            raise UnreadableError(cause)
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        start = start.decode("utf-16", "ignore").encode()
    if not (labels.forbids_sniffing and content_type == "text/plain"):
        if _HTML_START.match(start):
            return DocumentKind.HTML
        if _FEED_START.match(start):
            return DocumentKind.FEED
    if content_type == "application/pdf" or (labels.suffix == "pdf" and b"%PDF-" in start):
        return DocumentKind.PDF
    is_binary = len(_BINARY_BYTE.findall(start)) > max(3, len(start) // 32)
    is_source = labels.suffix in _SOURCE_SUFFIXES and content_type not in _HTML_TYPES and not is_binary
    if content_type.startswith(("image/", "audio/", "video/", "font/")) and not is_source:
        raise UnreadableError(Cause.IMAGE if content_type.startswith("image/") else Cause.MEDIA_FILE)
    if is_binary or not (kind := _kind_of_text(labels, start, is_source)):
        raise UnreadableError(Cause.DOWNLOAD)
    return kind


def _kind_of_text(labels: Labels, start: bytes, is_source: bool) -> DocumentKind | None:
    content_type, is_markup = labels.content_type, start.lstrip().startswith(b"<")
    if _NOTEBOOK_START.match(start) or (labels.suffix == "ipynb" and _JSON_START.match(start)):
        return DocumentKind.NOTEBOOK
    if _JSON_START.match(start) or "json" in content_type:
        return DocumentKind.TEXT
    if content_type in ("text/markdown", "text/x-markdown"):
        return DocumentKind.MARKDOWN
    if is_source:
        return DocumentKind.TEXT
    is_plain = content_type == "text/plain" or content_type in _UNLABELLED_TYPES
    is_named_rows = _ROWS_TYPE.fullmatch(content_type) or labels.suffix in ("csv", "tsv")
    if not is_markup and (is_named_rows or ((is_plain or labels.is_attachment) and _has_columns(start))):
        return DocumentKind.ROWS
    if labels.is_attachment:
        return None
    if content_type in _HTML_TYPES or (content_type in _UNLABELLED_TYPES and is_markup):
        return DocumentKind.HTML
    if content_type.endswith(("/rss+xml", "/atom+xml")):
        return DocumentKind.FEED
    return DocumentKind.TEXT if is_plain or _TEXT_TYPE.fullmatch(content_type) else None


def _has_columns(start: bytes) -> bool:
    """Whether one separator parts each of the first lines into as many cells."""
    header, *rows = _QUOTED_CELL.sub(b"_", start).splitlines()[:-1] or [b""]
    return len(rows) > 1 and any(
        mark in header.strip(b",;\t ") and all(row.count(mark) == header.count(mark) for row in rows)
        for mark in (b",", b";", b"\t")
    )
