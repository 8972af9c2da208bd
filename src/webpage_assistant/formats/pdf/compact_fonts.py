"""The encoding inside a Compact Font Format program. pypdf needs fontTools for it, which the host lacks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

# The glyphs that the format numbers itself, from 0.
_STANDARD = (
    "\ufffd"
    + "".join(map(chr, range(32, 127))).replace("'", "’").replace("`", "‘")
    + "¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ–†‡·¶•‚„”»…‰¿`´ˆ˜¯˘˙¨˚¸˝˛ˇ—ÆªŁØŒºæıłøœß¹¬µ™Ð½±Þ¼÷¦°þ¾²®−ð×³©"
    + "ÁÂÄÀÅÃÇÉÊËÈÍÎÏÌÑÓÔÖÒÕŠÚÛÜÙÝŸŽáâäàåãçéêëèíîïìñóôöòõšúûüùýÿž"
)
_EXPERT = {266: "ff", 267: "ffi", 268: "ffl"} | dict(enumerate("0123456789", 239))
_FIRST_OWN_NAME = 391
# In a font's dictionary: a number in one of its five forms, or an operator.
_TOKEN = re.compile(rb"\x1c..|\x1d....|\x1e.*?[%b]|[\x0c\xf7-\xfe].|." % bytes(range(15, 256, 16)), re.S)
_CHARSET, _ENCODING = b"\x0f", b"\x10"


def built_in_encoding(program: bytes) -> dict[int, str]:
    """Each code's letter or `/name`. Empty for the standard encoding, and for a damaged font."""
    with suppress(LookupError):
        _, after = _list_at(program, program[2])
        dictionaries, after = _list_at(program, after)
        own_names, _ = _list_at(program, after)
        places = {key: _integer(value) for value, key in pairwise(_TOKEN.findall(dictionaries[0]))}
        if (at := places[_ENCODING]) > 1:
            names = dict(enumerate(_STANDARD)) | _EXPERT
            names.update(enumerate(("/" + name.decode("latin-1") for name in own_names), _FIRST_OWN_NAME))
            glyphs = _glyphs(program, at, _name_numbers(program, places.get(_CHARSET, 0)))
            return {code: names.get(glyph, names[0]) for code, glyph in glyphs}
    return {}


def _list_at(program: bytes, at: int) -> tuple[list[bytes], int]:
    """The items, and where the next list starts."""
    count, size = int.from_bytes(program[at : at + 2]), program[at + 2]
    if not count:
        return [], at + 2
    base = at + 2 + (count + 1) * size
    bounds = [base + int.from_bytes(program[n : n + size]) for n in range(at + 3, base + 1, size or 1)]
    return [program[start:end] for start, end in pairwise(bounds)], bounds[-1]


def _integer(token: bytes) -> int:
    """Right only for a positive one."""
    first, rest = token[0], int.from_bytes(token[1:])
    return rest if first < 32 else first - 139 if first < 247 else (first - 247) * 256 + rest + 108


def _glyphs(program: bytes, at: int, name_numbers: Iterator[int]) -> Iterator[tuple[int, int]]:
    """Codes with their names' numbers. They come singly or in ranges, and further ones may follow."""
    has_ranges, has_more = program[at] & 1, program[at] & 128
    end = at + 2 + program[at + 1] * (1 + has_ranges)
    for n in range(at + 2, end, 1 + has_ranges):
        codes = range(program[n], program[n] + 1 + has_ranges * program[n + 1])
        yield from zip(codes, name_numbers, strict=False)
    for n in range(end + 1, end + 1 + 3 * program[end] if has_more else 0, 3):
        yield program[n], int.from_bytes(program[n + 1 : n + 3])


def _name_numbers(program: bytes, at: int) -> Iterator[int]:
    """In the order of the glyphs. The first byte is the size of a range's length, or 0 for a plain list."""
    if not at:
        yield from range(1, len(_STANDARD))
    elif at > 2:
        for n in range(at + 1, len(program), 2 + program[at]):
            first = int.from_bytes(program[n : n + 2])
            yield from range(first, first + 1 + int.from_bytes(program[n + 2 : n + 2 + program[at]]))
