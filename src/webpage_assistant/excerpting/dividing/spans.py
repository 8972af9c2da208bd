"""Stretches of a text, as (start, end)."""

from collections.abc import Iterable

Span = tuple[int, int]


def total_length(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in spans)


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap made one, and without empty ones."""
    runs: list[Span] = []
    for start, end in sorted(spans):
        if runs and start <= runs[-1][1]:
            runs[-1] = runs[-1][0], max(end, runs[-1][1])
        elif start < end:
            runs.append((start, end))
    return runs
