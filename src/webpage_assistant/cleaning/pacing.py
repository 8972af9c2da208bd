"""Long work in short steps, so that a worker thread can be cancelled and shares the GIL."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Checkpoint = Callable[[], None]
_Paced = TypeVar("_Paced")
_SLICE_CHARACTERS = 16_384


def never_interrupt() -> None:
    """The checkpoint of a caller that has no deadline."""


def paced(items: Iterable[_Paced], checkpoint: Checkpoint, step: int = 256) -> Iterator[_Paced]:
    """Yields the items, with a checkpoint before every `step` of them."""
    if isinstance(items, (list, dict)) and len(items) <= step:
        checkpoint()
        return iter(items)
    return chain.from_iterable(_paced_batches(iter(items), checkpoint, step))


def _paced_batches(items: Iterator[_Paced], checkpoint: Checkpoint, step: int) -> Iterator[list[_Paced]]:
    while batch := list(islice(items, step)):
        checkpoint()
        yield batch


def paced_slices(text: str, checkpoint: Checkpoint) -> Iterator[str]:
    """Yields the text in slices, which end after a space where there is one."""
    start = 0
    while start < len(text):
        checkpoint()
        end = start + _SLICE_CHARACTERS
        if end < len(text):
            end = text.rfind(" ", start, end) + 1 or end
        yield text[start:end]
        start = end


def rewrite_paced(rewrite: Callable[[str], str], text: str, checkpoint: Checkpoint) -> str:
    if len(text) <= _SLICE_CHARACTERS:
        return rewrite(text)
    return "".join(map(rewrite, paced_slices(text, checkpoint)))
