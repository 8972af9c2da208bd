"""An overview of a whole page: its opening, each section with its most telling sentences, and its ending."""

import heapq
from collections import Counter
from itertools import groupby

from webpage_assistant.excerpting.dividing.outline import Outline
from webpage_assistant.excerpting.dividing.passages import Kind, Label, Passage
from webpage_assistant.excerpting.dividing.selection import Selection
from webpage_assistant.excerpting.dividing.sentences import Sentence, sentences_in
from webpage_assistant.excerpting.summarising.telling import telling_scores

# Shares of the room.
_OPENING_SHARE = 0.1
_CONTENTS_SHARE = 0.4
_ENDING_SHARE = 0.04
# With less room than this for each, the deepest level of headings parts no sections.
_ROOM_FOR_A_SECTION = 170
_ZONES = 10
_BEST_FEW = 6
# Most sentences leave some of their share to the others.
_GENEROSITY = 1.25
# Of a longer page, only a sample of so many times the room is weighed.
_SAMPLE_ROOMS = 25
_SMALLEST_SAMPLE = 200_000


def add_overview(outline: Outline, selection: Selection) -> None:
    text, room = outline.text, selection.room - selection.used
    sections = _section_starts(outline, room)
    passages = [passage for passage in _sample(outline, sections, room) if not selection.has(passage)]
    longest = min(max(room // 16, 120), 400)
    sentences = [each for passage in passages for each in sentences_in(text, passage, longest, room)]
    section_of = [_section(each.piece, sections) for each in sentences]
    scores = telling_scores(text, sentences, section_of)
    worth = [
        score / (1 + _inner_labels(each.piece, sections) / longest)
        for each, score in zip(sentences, scores, strict=True)
    ]
    ranked = sorted(range(len(sentences)), key=lambda index: -worth[index])

    def pieces(numbers: list[int]) -> list[Passage]:
        return [sentences[index].piece for index in numbers]

    selection.take_run((each.piece for each in sentences), _OPENING_SHARE)
    selection.take_run(_contents(sentences), _CONTENTS_SHARE)
    zones, by_section = (
        _grouped(ranked, [_zone(each, text) for each in sentences]),
        _grouped(ranked, section_of),
    )
    ending = [each.piece for each in reversed(sentences) if each.is_prose and _zone(each, text) == _ZONES - 1]
    # Every tenth of the page comes first, and then every section, the longest first.
    _take_one_of_each(selection, [pieces(zone) for zone in zones.values()], len(by_section))
    lacking = [group for group in map(pieces, by_section.values()) if not any(map(selection.has, group))]
    selection.take_run(ending, _ENDING_SHARE)
    selection.take_run(ending[:1], _OPENING_SHARE)
    _take_one_of_each(selection, sorted(lacking, key=len, reverse=True))
    cells = _grouped(
        ranked, [(section, _zone(each, text)) for section, each in zip(section_of, sentences, strict=True)]
    )
    _share_out(selection, [pieces(cell) for cell in cells.values()])
    if not selection.pieces:
        selection.insist_on(outline.passages[0])


def _section_starts(outline: Outline, room: int) -> set[int]:
    """Of the headings of the outer levels, as many levels as there is room for. Not those that recur."""
    uses = Counter(heading.text for heading in outline.headings)
    headings = [heading for heading in outline.headings if uses[heading.text] <= 2]
    starts: set[int] = set()
    for _, level in groupby(sorted(headings, key=_level), key=_level):
        deeper = starts | {heading.start for heading in level}
        if len(deeper) * _ROOM_FOR_A_SECTION > room and len(starts) > 1:
            break
        starts = deeper
    return starts


def _contents(sentences: list[Sentence]) -> list[Passage]:
    """A list that opens a page, such as a feed's titles, says what follows."""
    block = next((each.piece.block for each in sentences[:5] if each.kind == Kind.LIST), None)
    return [each.piece for each in sentences if each.piece.block == block] if block else []


def _sample(outline: Outline, sections: set[int], room: int) -> list[Passage]:
    step = len(outline.text) // max(room * _SAMPLE_ROOMS, _SMALLEST_SAMPLE) + 1
    count = len(outline.passages)
    # Evenly by length, with the start and the end of the page and the start of each section.
    spread = range(0, len(outline.text), max(len(outline.text) * step // count, 1))
    starts = sorted(sections)[:: len(sections) * _ROOM_FOR_A_SECTION // max(room, 1) + 1]
    numbers = {*map(outline.passage_at, [*spread, *starts]), *outline.touching((0, room)), *range(count)[-3:]}
    return outline.passages if step == 1 else [outline.passages[index] for index in sorted(numbers)]


def _take_one_of_each(selection: Selection, groups: list[list[Passage]], sharers: int = 0) -> None:
    """The best that is within an equal share of the free room, or else the shortest of the best few."""
    for done, group in enumerate(groups):
        fair = _GENEROSITY * (selection.room - selection.used) / (max(len(groups), sharers) - done)
        best = group[:_BEST_FEW]
        within = (piece for piece in best if selection.cost(piece) <= fair)
        selection.take(next(within, None) or min(best, key=selection.cost))


def _share_out(selection: Selection, cells: list[list[Passage]]) -> None:
    """Each cell's best sentences. A cell gets more if it is longer, but not in proportion."""
    queue = []
    for number, cell in enumerate(cells):
        weight = sum(piece.length for piece in cell) ** 0.7
        spent = sum(piece.length for piece in cell if selection.has(piece))
        for place, piece in enumerate(piece for piece in cell if not selection.has(piece)):
            queue.append(((spent + piece.length / 2 + 50) / weight, number, place, piece))
            spent += piece.length
    heapq.heapify(queue)
    selection.take_any(heapq.heappop(queue)[-1] for _ in range(len(queue)))


def _grouped(numbers: list[int], keys: "list[int] | list[tuple[int, int]]") -> dict[object, list[int]]:
    groups: dict[object, list[int]] = {}
    for number in numbers:
        groups.setdefault(keys[number], []).append(number)
    return groups


def _inner_labels(piece: Passage, sections: set[int]) -> int:
    """The length of the further headings that it brings along."""
    return sum(len(label.line) for label in piece.labels if label.start and label.start not in sections)


def _section(piece: Passage, sections: set[int]) -> int:
    return next((label.start for label in reversed(piece.labels) if label.start in sections), -1)


def _zone(sentence: Sentence, text: str) -> int:
    return (sentence.piece.start + sentence.piece.end) * _ZONES // (2 * len(text))


def _level(heading: Label) -> int:
    return heading.level
