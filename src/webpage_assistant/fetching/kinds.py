"""Tells pages from files. Sites mislabel both, so the first bytes outrank the content type."""

import re
from enum import Enum, auto

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import UnreadableError

SNIFFED_BYTES = 1024


class DocumentKind(Enum):
    HTML = auto()
    MARKDOWN = auto()
    TEXT = auto()


_FILE_SIGNATURES = {
    Cause.PDF: re.compile(rb"\s*%PDF-"),
    Cause.IMAGE: re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.S),
    Cause.ARCHIVE: re.compile(rb"PK\x03\x04|\x1f\x8b|\xd0\xcf\x11\xe0|7z\xbc\xaf|\{\\rtf"),
}
_HTML_START = re.compile(
    rb"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta)[\s>]", re.I | re.S
)
_JSON_START = re.compile(rb'\s*(?:\{\s*"[^"]*"\s*:|\[\s*(?:\{\s*"|"[^"]*"\s*[,\]]))')
_BINARY_BYTE = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]|\x00{8}")
_TEXT_TYPE = re.compile(r"text/.*|.*[/+](?:x-)?(?:json|ndjson|xml|yaml|javascript|toml)")
_UNLABELLED_TYPES = ("", "application/octet-stream", "binary/octet-stream", "application/unknown")


def document_kind(content_type: str, is_download: bool, start: bytes) -> DocumentKind:
    """Raises `UnreadableError` for a file."""
    start = start[:SNIFFED_BYTES].removeprefix(b"\xef\xbb\xbf")
    for cause, signature in _FILE_SIGNATURES.items():
        if signature.match(start):
            raise UnreadableError(cause)
    if _HTML_START.match(start):
        return DocumentKind.HTML
    if content_type.startswith(("image/", "audio/", "video/", "font/")):
        raise UnreadableError(Cause.IMAGE if content_type.startswith("image/") else Cause.MEDIA_FILE)
    is_wide_text = start.startswith((b"\xff\xfe", b"\xfe\xff"))
    is_binary = not is_wide_text and len(_BINARY_BYTE.findall(start)) > max(3, len(start) // 32)
    if is_binary or (is_download and "json" not in content_type):
        raise UnreadableError(Cause.DOWNLOAD)
    if _JSON_START.match(start):
        return DocumentKind.TEXT
    if content_type in ("text/html", "application/xhtml+xml"):
        return DocumentKind.HTML
    if content_type in ("text/markdown", "text/x-markdown"):
        return DocumentKind.MARKDOWN
    if content_type in _UNLABELLED_TYPES:
        return DocumentKind.HTML if start.lstrip().startswith(b"<") else DocumentKind.TEXT
    if _TEXT_TYPE.fullmatch(content_type):
        return DocumentKind.TEXT
    raise UnreadableError(Cause.PDF if content_type == "application/pdf" else Cause.DOWNLOAD)
