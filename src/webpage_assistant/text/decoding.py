"""From bytes to text."""

import codecs
import re

import chardet
from chardet.registry import REGISTRY

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLE_HEAD_BYTES = 4096  # As far as chardet looks for a declaration.
_SAMPLE_STRETCH_BYTES = 256
_SAMPLE_STRETCHES = 64


def _charset_key(label: str) -> str:
    return re.sub(r"^x-|^windows|^cp|[^a-z0-9]", "", label.strip("\"' ").lower())


# chardet raises on a label that it does not know, and remembers every label it is asked about.
_KNOWN_CHARSETS = {
    _charset_key(label): name for name, entry in REGISTRY.items() for label in (*entry.aliases, name)
}


def decode_text(body: bytes, charset: str | None) -> str:
    """Decodes a body, given the charset of its Content-Type header if it had one."""
    # As in a browser, a byte order mark outranks the header.
    declared = (
        None if body.startswith(_BYTE_ORDER_MARKS) else _KNOWN_CHARSETS.get(_charset_key(charset or ""))
    )
    encoding = chardet.detect(
        _telling_sample(body),
        prefer_superset=True,
        compat_names=False,
        include_encodings=[declared] if declared else None,
        no_match_encoding=declared or "utf-8",
    )["encoding"]
    return body.decode(encoding or declared or "utf-8", "replace").removeprefix("\ufeff")


def _telling_sample(body: bytes) -> bytes:
    """The head, then the first stretches that are not plain ASCII, however late they come."""
    head = _SAMPLE_HEAD_BYTES if b"charset" in body[:_SAMPLE_HEAD_BYTES].lower() else _SAMPLE_STRETCH_BYTES
    stretches = [body[:head]]
    for start in range(head, len(body), _SAMPLE_STRETCH_BYTES):
        end = start + _SAMPLE_STRETCH_BYTES
        # Looking back keeps a character whose last bytes are in the ASCII range whole.
        if not body[start - 4 : end].isascii():
            stretches.append(body[start:end])
            if len(stretches) > _SAMPLE_STRETCHES and body[end - 1 : end] < b"0":
                break
    return b"".join(stretches)
