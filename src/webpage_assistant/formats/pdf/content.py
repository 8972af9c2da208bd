"""Follows a page's drawing instructions far enough to say which text stands where."""

import math
import re
import time
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pypdf.generic import create_string_object

from webpage_assistant.formats.pdf.fonts import UNKNOWN, Font, Glyphs, entry, in_drawn_order, string_bytes

Matrix = tuple[float, ...]
# A gap that parts two words, as a share of the font size.
WORD_GAP = 0.14
_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
_MAX_FORM_DEPTH = 12
_SCAN_AREA = 100_000  # In square points; a fifth of an A4 sheet.
_DRAWING_BYTES = 50_000

_STRING = rb"\((?:[^()\\]++|\\.)*+\)"
for _ in range(6):  # Brackets may nest.
    _STRING = rb"\((?:[^()\\]++|\\.|%b)*+\)" % _STRING
_STRING += rb"|<[0-9A-Fa-f\s]*+>"
_NAME = rb"/[^\s/\[\]()<>%]*+"
_NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)"
_OPERATION = re.compile(
    rb"(?:[\s\d.-]*+(?:[mlcvyhfSsnwgG]|re|rg|RG)(?=\s))*+"  # Paths and colours are passed over at once.
    rb"((?:[\s\d.+\-\[\]\0]++|<<|>>|%b|%b|true|false|null)*+)"
    rb"(ID\s.*?(?:\sEI(?!\S)|\Z)|[A-Za-z]++\*?|%%[^\r\n]*+|.|\Z)" % (_STRING, _NAME),
    re.S,
)
_SHOWN = re.compile(rb"(%b)|(%b)" % (_STRING, _NUMBER), re.S)
_NUMBERS = re.compile(_NUMBER)
_NAMED = re.compile(rb"(%b)\s*+(%b)?" % (_NAME, _NUMBER))
_NAME_ESCAPE = re.compile(rb"#([0-9A-Fa-f]{2})")
_ACTUAL_TEXT = re.compile(rb"/ActualText\s*+(%b)" % _STRING, re.S)


class Run(NamedTuple):
    """Text with no gap in it. Its place is measured along and across its own direction."""

    text: str
    start: float
    end: float
    baseline: float
    size: float
    degrees: int
    is_monospaced: bool


@dataclass
class _State:
    matrix: Matrix = _IDENTITY
    font: Font | None = None
    size: float = 1
    letter_spacing: float = 0
    word_spacing: float = 0
    stretch: float = 1
    leading: float = 0
    rise: float = 0


_SETTINGS = {b"Tc": "letter_spacing", b"Tw": "word_spacing", b"TL": "leading", b"Ts": "rise"}


class Canvas:
    """Collects the text of one page. Raises `TimeoutError` at `stop_at`, and keeps what it has by then."""

    def __init__(self, fonts: dict[int, Font | None], stop_at: float) -> None:
        self.runs: list[Run] = []
        self._picture_area = 0.0
        self._instruction_bytes = 0
        self._fonts = fonts
        self._stop_at = stop_at
        self._state = _State()
        self._line: Matrix = _IDENTITY
        self._advance = 0.0
        self._open_forms: list[int] = []

    @property
    def has_picture(self) -> bool:
        """Whether there is enough of an image or a drawing to hold a page of text."""
        return self._picture_area > _SCAN_AREA or self._instruction_bytes > _DRAWING_BYTES

    def draw_page(self, page: Any, resources: Any, *, with_fields: bool) -> None:
        self._check_time()
        contents = page["/Contents"] if "/Contents" in page else []  # noqa: SIM401
        streams = [part.get_object() for part in contents] if isinstance(contents, list) else [contents]
        self._draw(b"\n".join(map(self._data, streams)), resources)
        for field in (note.get_object() for note in entry(page, "/Annots", []) if with_fields):
            look = entry(entry(field, "/AP"), "/N")
            is_hidden = entry(field, "/F", 0) & 2
            if (
                entry(field, "/Subtype") in ("/Widget", "/FreeText")
                and entry(look, "/BBox")
                and not is_hidden
            ):
                self._state = _State((1, 0, 0, 1, *map(float, field["/Rect"][:2])))
                self._draw_form(look, None)

    def _data(self, stream: Any) -> bytes:
        self._check_time()
        data: bytes = stream.get_data()
        stream.decoded_self = None  # Or every page's instructions would stay in memory.
        return data

    def _check_time(self) -> None:
        if time.monotonic() > self._stop_at:
            raise TimeoutError

    def _draw(self, instructions: bytes, resources: Any) -> None:
        self._instruction_bytes += len(instructions)
        saved: list[_State] = []
        marks: list[tuple[int, re.Match[bytes] | None]] = []
        for operation in _OPERATION.finditer(instructions):
            self._check_time()
            operands, operator = operation.groups()
            match operator:
                case b"TJ" | b"Tj":
                    self._show(_SHOWN.findall(operands))
                case b"Td" | b"TD" | b"Tm" | b"cm" | b"Tc" | b"Tw" | b"TL" | b"Ts" | b"Tz":
                    self._set(operator, tuple(map(float, _NUMBERS.findall(operands))))
                case b"Tf" if named := _NAMED.search(operands):
                    self._state.font = self._font(_resource(resources, "/Font", named[1]))
                    self._state.size = float(named[2] or 1)
                case b"BT":
                    self._line, self._advance = _IDENTITY, 0
                case b"T*" | b"'" | b'"':
                    shown = _SHOWN.findall(operands)
                    for setting, (_, number) in zip((b"Tw", b"Tc"), shown[:-1], strict=False):
                        self._set(setting, (float(number or 0),))
                    self._set(b"Td", (0, -self._state.leading))
                    self._show(shown[-1:])
                case b"q":
                    saved.append(replace(self._state))
                case b"Q" if saved:
                    self._state = saved.pop()
                case b"BDC" | b"BMC":
                    marks.append((len(self.runs), _ACTUAL_TEXT.search(operands)))
                case b"EMC" if marks:
                    self._spell(*marks.pop())
                case b"Do" if named := _NAMED.search(operands):
                    self._draw_form(_resource(resources, "/XObject", named[1]), resources)
                case b"BI":
                    self._note_picture()

    def _set(self, operator: bytes, numbers: tuple[float, ...]) -> None:
        state = self._state
        match operator, len(numbers):
            case b"Td" | b"TD", 2:
                self._line, self._advance = _product((1, 0, 0, 1, *numbers), self._line), 0
                if operator == b"TD":
                    state.leading = -numbers[1]
            case b"Tm", 6:
                self._line, self._advance = numbers, 0
            case b"cm", 6:
                state.matrix = _product(numbers, state.matrix)
            case b"Tz", 1:
                state.stretch = numbers[0] / 100
            case _, 1 if operator in _SETTINGS:
                setattr(state, _SETTINGS[operator], numbers[0])

    def _font(self, resource: Any) -> Font | None:
        """None for one that is missing or damaged."""
        if id(resource) not in self._fonts:
            try:
                self._fonts[id(resource)] = Font(resource)
            except MemoryError:
                raise
            except Exception:  # A damaged file makes pypdf raise errors of any type.
                self._fonts[id(resource)] = None
        return self._fonts[id(resource)]

    def _show(self, shown: list[tuple[bytes, bytes]]) -> None:
        """Strings, and the shifts between them, become runs."""
        state, font = self._state, self._state.font
        size, letter_spacing, word_spacing = state.size, state.letter_spacing, state.word_spacing
        gap = abs(size) * WORD_GAP * (font.height if font else 1)
        # Some programs part words by the spacing of letters, and kern with spaces of no width.
        is_by_glyph = abs(letter_spacing) > gap or abs(word_spacing) > gap
        is_vertical = bool(font and font.is_vertical)
        at = start = end = self._advance
        text = ""
        pieces = []
        for token, shift in shown:
            if shift:
                at -= float(shift) * size / (-1000 if is_vertical else 1000)
                continue
            if not font:
                strings = [Glyphs(UNKNOWN * len(token), len(token) / 2, 0, 0)]
            else:
                strings = font.each_glyph(token) if is_by_glyph else [font.string(token)]
            for letters, width, codes, spaces in strings:
                following = at + width * size + codes * letter_spacing + spaces * word_spacing
                if not (is_by_glyph and letters == " "):
                    if not text or abs(at - end) > gap:
                        pieces.append((text, start, end))
                        text, start = "", at
                    text += letters
                    end = following - letter_spacing
                at = following
        self._advance = at
        self._place([*pieces, (text, start, end)])

    def _place(self, pieces: list[tuple[str, float, float]]) -> None:
        state, font = self._state, self._state.font
        a, b, c, d, x, y = _product(self._line, state.matrix)
        size = abs(state.size) * math.hypot(c, d) * (font.height if font else 1)
        x, y = x + c * state.rise, y + d * state.rise
        a, b = (-c, -d) if font and font.is_vertical else (a * state.stretch, b * state.stretch)
        scale = math.copysign(math.hypot(a, b), state.size)
        if scale and size and math.isfinite(scale + size + x + y):
            along, across = (x * a + y * b) / scale, (y * a - x * b) / scale
            style = (
                size,
                round(math.degrees(math.atan2(b / scale, a / scale))),
                bool(font and font.is_monospaced),
            )
            self.runs += [
                Run(text, along + start * scale, along + end * scale, across, *style)
                for text, start, end in pieces
                if text
            ]

    def _spell(self, first: int, actual: re.Match[bytes] | None) -> None:
        """The file says what the runs from `first` on stand for, as it does for ligatures."""
        if actual and (runs := self.runs[first:]):
            text = create_string_object(string_bytes(actual[1]))
            if isinstance(text, str):
                end = max(run.end for run in runs)
                self.runs[first:] = [runs[0]._replace(text=in_drawn_order(str(text)), end=end)]

    def _note_picture(self) -> None:
        a, b, c, d, _, _ = self._state.matrix
        self._picture_area += abs(a * d - b * c)

    def _draw_form(self, form: Any, resources: Any) -> None:
        if entry(form, "/Subtype") == "/Image":
            self._note_picture()
        elif (
            form is not None and id(form) not in self._open_forms and len(self._open_forms) < _MAX_FORM_DEPTH
        ):
            outer = self._state
            matrix = tuple(float(number) for number in entry(form, "/Matrix", _IDENTITY))
            self._state = replace(outer, matrix=_product(matrix, outer.matrix))
            self._open_forms.append(id(form))
            self._draw(self._data(form), entry(form, "/Resources", resources))
            self._open_forms.pop()
            self._state = outer


def _resource(resources: Any, kind: str, name: bytes) -> Any:
    name = _NAME_ESCAPE.sub(lambda found: bytes.fromhex(found[1].decode()), name)
    return entry(entry(resources, kind), name.decode(errors="replace"))


def _product(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m
