"""A parsed page as flat arrays, so that later stages ask numpy instead of walking a tree.

Elements are numbered in page order, from a root of our own at 0. Each has two *events*, its
start and its end, also numbered in page order; `pieces[event]` is the text that follows one.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.parsing.markup_names import TELLING_ATTRIBUTES, TOPIC_CLASS
from webpage_assistant.results import UnreadableError

MAX_CLASS_NAMES = 100_000
_FEW_ELEMENTS = 12  # A loop over so few costs less than a pass over the page.

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Numbers = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Document:
    # Elements with the same tag and class are of one kind, and a test of either runs once a kind.
    kinds: list[tuple[str, str]]
    kind: Indices
    attributes: list[Mapping[str, str]]  # A class that stands alone is only in `kinds`.
    telling: list[int]  # The elements that have one of the TELLING_ATTRIBUTES.
    elements: Indices  # Their numbers.
    parent: Indices
    depth: Indices
    opens: Indices
    closes: Indices
    after: Indices  # The first element that is not a descendant.
    subject: Indices  # By event: the element that starts or ends.
    owner: Indices  # By event: the element that directly holds the piece.
    pieces: list[str]
    stream_fallbacks: list[tuple[int, int]]  # Event ranges that React replaces as content arrives.

    def __len__(self) -> int:
        return len(self.attributes)

    def tag(self, element: int) -> str:
        return self.kinds[self.kind.item(element)][0]

    def classes(self, element: int) -> str:
        return self.kinds[self.kind.item(element)][1]

    def name(self, element: int) -> str:
        """Class and id, in lower case."""
        return f"{self.classes(element)} {self.attributes[element].get('id', '')[:100]}".lower()

    def children(self, element: int) -> Iterator[int]:
        child = element + 1 if self.after[element] > element + 1 else 0
        while child:
            yield child
            child = self.next_sibling.item(child)

    def text(self, element: int) -> str:
        return "".join(self.pieces[self.opens[element] : self.closes[element]])

    def opening_text(self, element: int, limit: int = 300) -> str:
        """The start of an element's text, at a cost that does not grow with the element."""
        start = self.opens.item(element)
        pieces = self.pieces[start : min(self.closes.item(element), start + 60)]
        return "".join([piece[:limit] for piece in pieces]).strip()[:limit]

    def tagged(self, *tags: str) -> Flags:
        numbers, by_element = self._tag_numbers
        present = [numbers[tag] for tag in tags if tag in numbers]
        if len(present) < 2:
            found: Flags = by_element == (present[0] if present else -1)
            return found
        wanted = np.zeros(len(numbers), bool)
        for number in present:
            wanted[number] = True
        return wanted.take(by_element)

    def classed(self, test: Callable[[str], object], among: Flags) -> Flags:
        """Those among some elements whose lower-cased class attribute passes a test."""
        if not np.count_nonzero(among):
            return among.copy()
        passes = np.zeros(len(self.kinds), bool)
        passes[self.kind[among]] = True
        classes, tested = self._lowered_classes, passes.nonzero()[0]
        passes[tested] = [bool(test(classes[kind])) for kind in tested.tolist()]
        return passes[self.kind] & among

    def named(self, test: Callable[[str], object], among: Flags) -> Flags:
        """Those among some elements whose lower-cased class or id passes a test."""
        found = self.classed(test, among)
        for element in self.each(among & self._has_id):
            if test(self.attributes[element]["id"][:200].lower()):
                found[element] = True
        return found

    def with_class(self, names: Iterable[str]) -> Flags:
        bears = np.zeros(len(self.kinds), bool)
        for name in filter(self.kinds_by_class.__contains__, names):
            bears.put(self.kinds_by_class[name], True)
        return bears[self.kind]

    def with_name(self, names: frozenset[str]) -> Flags:
        """The elements whose id, or one of whose classes, is among some lower-case names."""
        identified = [element for element, name in self.ids if name.lower() in names]
        return self.with_class(names) | self.flags(identified)

    def with_role(self, roles: Collection[str]) -> Flags:
        return self.flags([at for at, role in self.values_of("role") if role in roles])

    def with_style(self, declaration: re.Pattern[str], among: Flags) -> Flags:
        """Those among some elements whose own `style` attribute holds a declaration."""
        styles = self.values_of("style") if np.count_nonzero(among) else []
        return self.flags([at for at, style in styles if among.item(at) and declaration.search(style[:1000])])

    def values_of(self, attribute: str) -> list[tuple[int, str]]:
        """Every element that has one of the TELLING_ATTRIBUTES, with its value."""
        return self._values[attribute]

    def flags(self, elements: list[int] | Indices) -> Flags:
        chosen = np.zeros(len(self.kind), bool)
        if len(elements):
            chosen[elements] = True
        return chosen

    def each(self, chosen: Flags) -> list[int]:
        return chosen.nonzero()[0].tolist()

    def within(self, chosen: Flags) -> Flags:
        """The chosen elements and their descendants."""
        if np.count_nonzero(chosen) > _FEW_ELEMENTS:
            return np.maximum.accumulate(self.after * chosen) > self.elements
        inside = np.zeros(len(chosen), bool)
        for element in chosen.nonzero()[0].tolist():
            inside[element : self.after.item(element)] = True
        return inside

    def holding(self, chosen: Flags) -> Flags:
        """The chosen elements and their ancestors."""
        return self.subtree_sum(chosen) > 0 if np.count_nonzero(chosen) else chosen.copy()

    def subtree_sum(self, values: NDArray[Any]) -> NDArray[Any]:
        return range_sums(values, self.elements, self.after)

    def path_sum(self, values: NDArray[Any]) -> Numbers:
        """By element: the sum of its own value and its ancestors'."""
        ending = np.bincount(self.after, values, len(self) + 1)[:-1]
        return np.cumsum(values - ending)

    def nearest(self, chosen: Flags) -> Indices:
        """By element: the closest chosen one among itself and its ancestors, or the root."""
        if not np.count_nonzero(chosen):
            return np.zeros(len(chosen), np.intp)
        found: Indices = np.where(chosen, self.elements, self.parent)
        for _ in range(self.doublings):
            found = found.take(found)
        return found * chosen[found]

    @cached_property
    def doublings(self) -> int:
        """How often a step towards the root must double to reach it from anywhere."""
        return int(self.depth.max()).bit_length()

    @cached_property
    def is_main(self) -> Flags:
        """The elements that the page marks as the place of its content."""
        return self.tagged("main") | self.with_role(("main",))

    @cached_property
    def next_sibling(self) -> Indices:
        """By element, or the root where there is none."""
        following = self.after % len(self)
        return np.where(self.parent[following] == self.parent, following, 0)

    @cached_property
    def ids(self) -> list[tuple[int, str]]:
        return [(at, name[:200]) for at, name in self.values_of("id")]

    @cached_property
    def kinds_by_class(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for kind, (_, classes) in enumerate(self.kinds):
            for name in classes.split():
                found.setdefault(name, []).append(kind)
            if len(found) > MAX_CLASS_NAMES:
                raise UnreadableError(Cause.TOO_MANY_CLASS_NAMES, limit=MAX_CLASS_NAMES)
        return found

    @cached_property
    def piece_sizes(self) -> Indices:
        stripped = map(str.strip, self.pieces)
        return np.fromiter(map(len, stripped), np.intp, len(self.pieces))

    @cached_property
    def text_sizes(self) -> Indices:
        """By element: the characters in it, seen or not."""
        return range_sums(self.piece_sizes, self.opens, self.closes)

    @cached_property
    def _has_id(self) -> Flags:
        return self.flags([element for element, _ in self.ids])

    @cached_property
    def _values(self) -> dict[str, list[tuple[int, str]]]:
        values: dict[str, list[tuple[int, str]]] = {name: [] for name in TELLING_ATTRIBUTES}
        for element in self.telling:
            for name, value in self.attributes[element].items():
                if name in values:
                    values[name].append((element, value))
        return values

    @cached_property
    def _lowered_classes(self) -> list[str]:
        lowered = (name.lower() for _, name in self.kinds)
        return [TOPIC_CLASS.sub("", name) if "tag-" in name or "cat" in name else name for name in lowered]

    @cached_property
    def _tag_numbers(self) -> tuple[dict[str, int], Indices]:
        numbers: dict[str, int] = {}
        return numbers, np.array([numbers.setdefault(tag, len(numbers)) for tag, _ in self.kinds])[self.kind]


def range_sums(values: NDArray[Any], starts: Indices, ends: Indices) -> NDArray[Any]:
    totals = np.zeros(len(values) + 1, float if values.dtype.kind == "f" else np.intp)
    values.cumsum(out=totals[1:])
    sums: NDArray[Any] = totals[ends] - totals[starts]
    return sums
