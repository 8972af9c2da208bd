"""Chinese, Japanese and Korean fonts that name a standard in the place of their letters."""

import re
from functools import cache

# By a part of the name of a font's encoding, in the order in which they are tried.
_CODECS = {
    "UCS2": "utf-16-be",
    "UTF16": "utf-16-be",
    "UTF32": "utf-32-be",
    "UTF8": "utf-8",
    "RKSJ": "cp932",
    "GB": "gb18030",
    "KSC": "cp949",
    "B5": "big5hkscs",
    "/EUC": "euc_jp",
}
# Adobe's collections number their characters mostly in the order of a national standard. Each stretch is
# (first number, position in ASCII followed by that standard, length).
_COLLECTIONS = {
    "Japan1": ("euc_jp", [(1, 0, 95), (231, 0, 95), (633, 95, 492), (1125, 619, 6353)]),
    "GB1": ("gb2312", [(1, 0, 572), (602, 572, 92), (814, 1, 94), (940, 777, 6763)]),
    "Korea1": ("euc_kr", [(1, 0, 95), (101, 95, 163), (264, 260, 7792), (8094, 0, 95)]),
    "CNS1": (
        "big5",
        [
            *((1, 0, 95), (99, 95, 148), (249, 245, 254), (595, 503, 1412), (2007, 1916, 424)),
            *((2432, 2340, 1876), (4309, 4216, 387), (4696, 4604, 525), (5222, 5129, 189), (5411, 5319, 84)),
            *((5496, 5403, 54), (5552, 5459, 90), (5642, 5550, 354), (13648, 0, 95)),
        ],
    ),
}
# The Korean standard has some characters twice, and the collection only once.
_IN_A_COLLECTION = re.compile("[^\uf900-\ufaff\ufffd]")
_FIRST_UPRIGHT = 7887
# Japan1's shapes for vertical writing.
_UPRIGHT = (
    "、。￣＿ー―‐〜‖｜…‥（）〔〕［］｛｝〈〉《》「」『』【】＝ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ"
)


def codec_for(encoding: str) -> str | None:
    return next((codec for part, codec in _CODECS.items() if part in encoding), None)


@cache
def collection(name: str) -> dict[int, str]:
    """Its common characters, by their numbers."""
    if name not in _COLLECTIONS:
        return {}
    codec, stretches = _COLLECTIONS[name]
    pairs = (code.to_bytes(2).decode(codec, "replace") for code in range(0xA140, 0xFE00))
    standard = [*map(chr, range(32, 127)), *filter(_IN_A_COLLECTION.fullmatch, pairs)]
    letters = dict(enumerate(_UPRIGHT, _FIRST_UPRIGHT)) if name == "Japan1" else {}
    for first, position, length in stretches:
        letters.update(enumerate(standard[position : position + length], first))
    return letters
