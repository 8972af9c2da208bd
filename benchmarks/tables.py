"""Prints results as Markdown tables. It imports nothing that a benchmark's environment could lack."""

from collections.abc import Iterable


def table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n{title}\n")
    table_row(header)
    table_row(["---"] * len(header))
    for row in rows:
        table_row(row)


def table_row(cells: Iterable[object]) -> None:
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
