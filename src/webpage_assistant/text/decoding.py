"""From bytes to text, as a browser would show it."""

import codecs
import re
from itertools import islice

import chardet
from bs4.dammit import EncodingDetector

# What browsers decode a label with, by the name of the codec that Python has for it.
_CODECS = {
    label: codec
    for codec, *labels in map(
        str.split,
        (
            "cp1252 ascii iso8859-1",
            "cp1254 iso8859-9",
            "cp874 tis-620 iso8859-11",
            "cp932 shift_jis",
            "cp949 euc_kr",
            "gb18030 gb2312 gbk",
            "big5hkscs big5 cp950",
            "euc_jis_2004 euc_jp",
            "iso2022_jp_ext iso2022_jp",
            "utf-16-le utf-16",
            *"utf-8 utf-16-be cp866 koi8-r koi8-u mac-roman mac-cyrillic".split(),
            *(f"cp{number}" for number in (1250, 1251, 1253, 1255, 1256, 1257, 1258)),
            *(f"iso8859-{number}" for number in (2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16)),
        ),
    )
    for label in (codec, *labels)
}
_GUESSED = [
    *"utf-8 cp874 cp932 cp949 gb18030 big5hkscs euc_jis_2004 koi8-r koi8-u iso8859-2".split(),
    *(f"cp{number}" for number in range(1250, 1258)),
]
# The search for a declaration covers a twentieth of this, and is slow on a hostile page.
_DECLARING_BYTES = 80_000
# A lone sign such as "°" says nothing about an encoding, and chardet would make a letter of it.
_WORD_BEYOND_ASCII = re.compile(rb"(?<![@-\xff])(?=[@-\xff]{3}|[\x80-\xff]{2})[@-\x7f]*+[\x80-\xff][@-\xff]*")
_SAMPLED_WORDS = 1000


def decode_text(body: bytes, charset: str | None, *, is_html: bool = True) -> str:
    """The byte order mark decides, else the header's `charset`, else the body's declaration, else a guess."""
    body, marked = EncodingDetector.strip_byte_order_mark(body)
    codec = marked or _codec_of(charset) or _declared_codec(body, is_html) or _guessed_codec(body)
    return body.decode(codec, "replace")


def _codec_of(label: str | None) -> str | None:
    label = (label or "").strip("\"' ").lower().removeprefix("x-").removesuffix("-i")
    try:
        return _CODECS.get(codecs.lookup(label.replace("-31j", "-932").replace("windows-", "cp")).name)
    except (LookupError, ValueError):
        return None


def _declared_codec(body: bytes, is_html: bool) -> str | None:
    codec = _codec_of(EncodingDetector.find_declared_encoding(body[:_DECLARING_BYTES], is_html))
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    return "utf-8" if codec and codec.startswith("utf-16") else codec


def _guessed_codec(body: bytes) -> str:
    if body.isascii():
        return "utf-8"
    words = b" ".join(word[0] for word in islice(_WORD_BEYOND_ASCII.finditer(body), _SAMPLED_WORDS))
    guess = chardet.detect(
        words, include_encodings=_GUESSED, compat_names=False, empty_input_encoding="cp1252"
    )
    return guess["encoding"] or "cp1252"
