"""What the codes in a PDF's strings say, and how wide they are."""

import re
from statistics import fmean
from typing import Any, NamedTuple

# pypdf has no public way to ask for these. The tests run on every version that Open WebUI ships.
from pypdf._cmap import get_encoding
from pypdf._codecs import adobe_glyphs
from pypdf._codecs.core_font_metrics import CORE_FONT_METRICS

from webpage_assistant.formats.pdf.compact_fonts import built_in_encoding
from webpage_assistant.formats.pdf.east_asian import codec_for, collection

UNKNOWN = "\ufffd"
RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"

# Invisible, but unlike an empty string it keeps its place in the line.
_NO_TEXT = "\u061c"
_REMEMBERED_STRINGS = 20_000
_LAST_CODE = 0xFFFF
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|\r\n?|\n|(.))", re.S)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", None: b""}
RIGHT_TO_LEFT_LETTER = re.compile(f"[{RIGHT_TO_LEFT}]")
_ONE_BYTE_CODES = re.compile(rb"begincodespacerange\s*<\w\w>\s*<\w\w>\s*end")
_NUMBERED_NAME = re.compile(r"u(?:ni)?([0-9A-F]{4})")
# Where TeX's two usual encodings keep them. Its bitmap fonts name no glyph.
_TEX_LIGATURES = {
    first + step: letters
    for first in (11, 27)
    for step, letters in enumerate(("ff", "fi", "fl", "ffi", "ffl"))
}


class Glyphs(NamedTuple):
    text: str
    width: float  # At a font size of 1.
    codes: int
    spaces: int  # How often word spacing applies.


def string_bytes(token: bytes) -> bytes:
    """The content of a `(literal)` or `<hexadecimal>` string."""
    if token.startswith(b"<"):
        digits = b"".join(token[1:-1].split()).decode()
        return bytes.fromhex(digits + "0" * (len(digits) % 2))
    return _ESCAPE.sub(
        lambda found: bytes([int(found[1], 8) & 255]) if found[1] else _ESCAPED.get(found[2], found[2]),
        token[1:-1],
    )


def in_drawn_order(letters: str) -> str:
    """A ligature's letters from left to right, so that they can be turned with the rest of their line."""
    return letters[::-1] if RIGHT_TO_LEFT_LETTER.match(letters) else letters


def entry(dictionary: Any, key: str, default: Any = None) -> Any:
    """Unlike `get`, this follows a reference."""
    value = dictionary[key] if isinstance(dictionary, dict) and key in dictionary else None
    return value if isinstance(value, dict | list | str | bytes | int | float) else default


class Font:
    def __init__(self, resource: Any) -> None:
        encoding, self._unicode = get_encoding(resource)
        # What a code stands for where the font's own table is silent: a letter, or a glyph's `/name`.
        self._encoding: dict[int, str] = encoding if isinstance(encoding, dict) else {}
        self._codec: str | None = None
        self._is_composite = entry(resource, "/Subtype") == "/Type0"
        self._has_byte_codes = not self._is_composite
        self.is_vertical = False
        self._widths: dict[int, float] = {}
        self._default_width = 1.0
        self.height = 1.0  # Of its letters, at a font size of 1.
        if self._is_composite:
            self._open_composite(resource)
        else:
            self._open_simple(resource)
        widths = [width for width in self._widths.values() if width]
        self.is_monospaced = len(widths) > 4 and max(widths) - min(widths) < 0.01 < 0.7 - widths[0]
        self._glyphs: dict[int, Glyphs] = {}
        self._strings: dict[bytes, Glyphs] = {}

    def string(self, token: bytes) -> Glyphs:
        if token not in self._strings:
            if len(self._strings) > _REMEMBERED_STRINGS:
                self._strings.clear()
            texts, widths, codes, spaces = zip(Glyphs("", 0, 0, 0), *self.each_glyph(token), strict=True)
            self._strings[token] = Glyphs("".join(texts), sum(widths), sum(codes), sum(spaces))
        return self._strings[token]

    def each_glyph(self, token: bytes) -> list[Glyphs]:
        return [self._glyphs.get(code) or self._glyph(code) for code in self._codes(string_bytes(token))]

    def _codes(self, data: bytes) -> bytes | list[int]:
        if self._has_byte_codes:
            return data
        if self._codec:
            return list(map(ord, data.decode(self._codec, "replace")))
        return [high << 8 | low for high, low in zip(data[::2], data[1::2], strict=False)]

    def _glyph(self, code: int) -> Glyphs:
        width = self._widths.get(code, self._default_width)
        text = in_drawn_order(self._text(code))
        if text == "\xad" and width:  # Many fonts give their one hyphen the soft one's name.
            text = "-"
        return self._glyphs.setdefault(code, Glyphs(text, width, 1, code == 32 and not self._is_composite))

    def _text(self, code: int) -> str:
        if self._codec:
            return chr(code)
        if isinstance(mapped := self._unicode.get(chr(code)), str):
            return mapped
        text = self._encoding.get(code, UNKNOWN)
        if self._is_composite:
            return text
        if text in (f"/a{code}", f"/{code}", chr(code)):
            return _TEX_LIGATURES.get(code, chr(code))
        if len(text) > 1 and text.startswith("/"):
            return "".join(map(_named_glyph, text[1:].partition(".")[0].split("_")))
        return text

    def _open_simple(self, resource: Any) -> None:
        self._encoding = self._encoding or {code: chr(code) for code in range(256)}
        program = entry(entry(resource, "/FontDescriptor"), "/FontFile3")
        if "/Encoding" not in resource and entry(program, "/Subtype") == "/Type1C":
            self._encoding |= built_in_encoding(program.get_data())
        elif "/Encoding" not in resource and RIGHT_TO_LEFT_LETTER.search(str(self._unicode)):
            self._encoding = dict.fromkeys(range(256), _NO_TEXT)  # The strokes that stretch Arabic words.
        unit = abs(float(entry(resource, "/FontMatrix", [0.001])[0]))
        listed = enumerate(entry(resource, "/Widths", [])[:256], int(entry(resource, "/FirstChar", 0)))
        self._widths = {code: float(width.get_object()) * unit for code, width in listed}
        self._default_width = 0.5
        if not self._widths and (metrics := CORE_FONT_METRICS.get(entry(resource, "/BaseFont", "")[1:])):
            known = metrics.character_widths
            self._widths = {code: known.get(self._text(code), known["default"]) / 1000 for code in range(256)}
        if entry(resource, "/Subtype") == "/Type3" and any(self._widths.values()):
            self.height = 2 * fmean(filter(None, self._widths.values()))

    def _open_composite(self, resource: Any) -> None:
        descendant, code_map = resource["/DescendantFonts"][0].get_object(), entry(resource, "/Encoding", "")
        self.is_vertical = str(code_map).endswith("-V")
        if not isinstance(code_map, str):
            self._has_byte_codes = bool(_ONE_BYTE_CODES.search(code_map.get_data()))
        elif "Identity" in code_map:
            self._encoding = collection(str(entry(entry(descendant, "/CIDSystemInfo"), "/Ordering")))
            self._codec = "utf-16-be" if isinstance(entry(resource, "/ToUnicode"), str) else None
        else:
            self._codec = codec_for(code_map)
            self._widths = dict.fromkeys(range(128), 0.5)  # Its own are listed by numbers that we lack.
        if not self._widths and not self.is_vertical:
            self._measure_composite(descendant)

    def _measure_composite(self, descendant: Any) -> None:
        """The list holds `first [width ...]` and `first last width`."""
        self._default_width = float(entry(descendant, "/DW", 1000)) / 1000
        items = (item.get_object() for item in entry(descendant, "/W", []))
        for first, following in zip(items, items, strict=False):
            if not isinstance(following, list):
                following = [next(items)] * min(following - first + 1, _LAST_CODE)
            for code, width in zip(range(first, _LAST_CODE + 1), following, strict=False):
                self._widths[code] = float(width.get_object()) / 1000


def _named_glyph(name: str) -> str:
    numbered = _NUMBERED_NAME.fullmatch(name)
    return chr(int(numbered[1], 16)) if numbered else adobe_glyphs.get(f"/{name}", UNKNOWN)
