"""Counts tokens: with tiktoken where its vocabulary is on disk, otherwise by estimate."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

BYTES_PER_TOKEN = 4
_VOCABULARY_NAME = "cl100k_base"
# tiktoken names its cached copy after this address, which we never open.
_VOCABULARY_ADDRESS = f"https://openaipublic.blob.core.windows.net/encodings/{_VOCABULARY_NAME}.tiktoken"
_VOCABULARY_SHA256 = "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7"

TokenCounter = Callable[[str], int]


def estimate_tokens(text: str) -> int:
    return estimate_tokens_of_all([text])


def estimate_tokens_of_all(texts: Iterable[str]) -> int:
    return -(-sum(len(text.encode(errors="replace")) for text in texts) // BYTES_PER_TOKEN)


def cautious_tokens(text: str) -> int:
    return (3 * len(text.encode(errors="replace")) - 2 * len(text)) // 3 + 1


@cache
def token_counter(*, cautious: bool = False) -> TokenCounter:
    """Blocks while loading. tiktoken would download a missing or damaged vocabulary, with no timeout."""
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
