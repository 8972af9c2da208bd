"""Counts tokens: with tiktoken where its vocabulary is on disk, otherwise by estimate."""

import hashlib
import math
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

BYTES_PER_TOKEN = 4
_VOCABULARY_NAME = "cl100k_base"
# tiktoken names its cached copy after this address, which we never open.
_VOCABULARY_ADDRESS = f"https://openaipublic.blob.core.windows.net/encodings/{_VOCABULARY_NAME}.tiktoken"
_VOCABULARY_SHA256 = "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7"

# The costs cover the tokenizers of SmolLM2 and GPT-2, as docs/long-pages.md shows.
_STRETCH = 600
_WORD = re.compile("[A-Za-z]+")
_ENGLISH_WORD = re.compile(r"\b(?:[Tt]he|and|of|with|that|your?|are|this|from|it|or|can|by)\b")
_LETTERS_FOR_AN_ENGLISH_WORD = 55
_ENGLISH_LETTER = 0.065
_OTHER_LETTER = 0.36
_OTHER_BYTE = 1.05
_ASCII_COSTS = (
    (_WORD, 0.9),
    (re.compile("[A-Z](?:(?<=[a-z].)|(?=[a-z]))"), 0.2),
    (re.compile("[a-z][A-Z]"), 1.3),
    (re.compile(r"[0-9\x00-\x1f\x7f]|  +| (?=[0-9])"), 1.1),
    (re.compile(r"[!-/:-@\[-`{-~]"), 0.8),
)
_SCRIPT_COSTS = (
    (re.compile("[\x80-\u024f\u0370-\u045f]"), 1.5),  # Accented Latin, Greek, Cyrillic.
    (re.compile("[\u05d0-\u05ea\u0621-\u064a\u3000-\u30ff]"), 1.6),  # Hebrew, Arabic, kana.
    (re.compile("[\u0900-\u097f\u0e00-\u0e7f\u2010-\u2027]"), 2.05),  # Devanagari, Thai, quote marks.
    (re.compile("[\u4e00-\u9fff]"), 2.2),  # Han.
)
_OTHER_SCRIPT = re.compile(r" ?[^\x00-\x7f]+")

TokenCounter = Callable[[str], int]


def estimate_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def cautious_tokens(text: str) -> int:
    """Enough for a model with a small vocabulary, which spells out numbers and most of the world's words."""
    tokens = sum(_stretch_tokens(text[start : start + _STRETCH]) for start in range(0, len(text), _STRETCH))
    return min(math.ceil(tokens), len(text.encode(errors="replace")))


def _stretch_tokens(text: str) -> float:
    letters = sum(map(len, _WORD.findall(text)))
    english = min(letters, len(_ENGLISH_WORD.findall(text)) * _LETTERS_FOR_AN_ENGLISH_WORD)
    tokens = english * _ENGLISH_LETTER + (letters - english) * _OTHER_LETTER
    tokens += sum(cost * len(pattern.findall(text)) for pattern, cost in _ASCII_COSTS)
    if text.isascii():
        return tokens
    for pattern, cost in _SCRIPT_COSTS:
        text, count = pattern.subn("", text)
        tokens += cost * count
    # In any other script, each byte and each space may be a token.
    return tokens + _OTHER_BYTE * sum(
        len(run.encode(errors="replace")) for run in _OTHER_SCRIPT.findall(text)
    )


@cache
def token_counter(*, cautious: bool = False) -> TokenCounter:
    """Blocks while loading. tiktoken would download a missing or damaged vocabulary, with no timeout.

    Be `cautious` where a model's window is at stake: tiktoken counts fewer tokens than small models do.
    """
    if cautious:
        return cautious_tokens
    default_folder = os.getenv("DATA_GYM_CACHE_DIR", str(Path(tempfile.gettempdir(), "data-gym-cache")))
    folder = os.getenv("TIKTOKEN_CACHE_DIR", default_folder)
    vocabulary = Path(folder, hashlib.sha1(_VOCABULARY_ADDRESS.encode(), usedforsecurity=False).hexdigest())
    try:
        if not folder or hashlib.sha256(vocabulary.read_bytes()).hexdigest() != _VOCABULARY_SHA256:
            return estimate_tokens
        from tiktoken import get_encoding
    except (OSError, ImportError):
        return estimate_tokens
    encoding = get_encoding(_VOCABULARY_NAME)
    return lambda text: len(encoding.encode_ordinary(text))
