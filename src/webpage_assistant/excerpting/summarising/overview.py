"""An overview of a whole page: its opening, each section with its most telling sentences, and its ending."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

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
_LONGEST_PARAGRAPH = 2000
_BEST_FEW = 6
# Most sentences leave some of their share to the others.
_GENEROSITY = 1.25
# Of a longer page, only a sample of so many times the room is weighed.
_SAMPLE_ROOMS = 25
_SMALLEST_SAMPLE = 200_000


def add_overview(outline: Outline, selection: Selection) -> None:
    text, room = outline.text, selection.room - selection.used
    uses = Counter(heading.text for heading in outline.headings)
    recurring = {heading.start for heading in outline.headings if uses[heading.text] > 2}
    sections = _sections([each for each in outline.headings if each.start not in recurring], room)
    starts = [section.start for section in sections]
    passages = [passage for passage in _sample(outline, starts, room) if not selection.has(passage)]
    longest = min(max(room // 16, 120), 400)
    sentences = [each for passage in passages for each in sentences_in(text, passage, longest, room)]
    section_of = [bisect_right(starts, each.piece.start) for each in sentences]
    zone_of = [(each.piece.start + each.piece.end) * _ZONES // (2 * len(text)) for each in sentences]
    pieces = [
        _relabelled(text, each, sections[number - 1 : number], recurring)
        for each, number in zip(sentences, section_of, strict=True)
    ]
    scores = telling_scores(text, sentences, section_of)
    # Further headings that a sentence brings along take room too.
    extras = [sum(len(label.line) for label in piece.labels) / longest for piece in pieces]
    ranked = sorted(range(len(pieces)), key=lambda index: -scores[index] / (1 + extras[index]))

    def grouped(keys: Sequence[Hashable]) -> list[list[Passage]]:
        groups: dict[Hashable, list[Passage]] = {}
        for index in ranked:
            groups.setdefault(keys[index], []).append(pieces[index])
        return list(groups.values())

    selection.take_run(pieces, _OPENING_SHARE)
    # A list that opens a page, such as a feed's titles, says what follows.
    if contents := next((each.piece.block for each in sentences[:5] if each.kind == Kind.LIST), None):
        selection.take_run((piece for piece in pieces if piece.block == contents), _CONTENTS_SHARE)
    # Every tenth of the page comes first, then its ending, and then every section, the longest first.
    _take_one_of_each(selection, grouped(zone_of), generosity=1)
    lacking = [group for group in grouped(section_of) if not any(map(selection.has, group))]
    last = (index for index in reversed(range(len(pieces))) if zone_of[index] == _ZONES - 1)
    ending = [pieces[index] for index in last if sentences[index].kind == Kind.PROSE]
    selection.take_run(ending, _ENDING_SHARE)
    selection.take_run(ending[:1], _OPENING_SHARE)
    _take_one_of_each(selection, sorted(lacking, key=len, reverse=True), _GENEROSITY)
    _share_out(selection, grouped(list(zip(section_of, zone_of, strict=True))))
    if not selection.pieces:
        selection.insist_on(outline.passages[0])


def _sections(headings: list[Label], room: int) -> list[Label]:
    """The headings of the outer levels, as many levels as there is room for."""
    sections: list[Label] = []
    for level in sorted({heading.level for heading in headings}):
        deeper = [heading for heading in headings if heading.level <= level]
        if len(deeper) * _ROOM_FOR_A_SECTION > room and len(sections) > 1:
            break
        sections = deeper
    return sections


def _relabelled(text: str, sentence: Sentence, section: list[Label], recurring: set[int]) -> Passage:
    """With its section's heading. One that recurs ("Cons") is often meant for the next paragraph alone."""
    piece = sentence.piece

    def holds(label: Label) -> bool:
        if label.start not in recurring or sentence.kind != Kind.PROSE:
            return True
        return (
            piece.start - label.start < _LONGEST_PARAGRAPH
            and text.count("\n\n", label.start, piece.start) < 2
        )

    labels = {*section, *filter(holds, piece.labels)}
    return replace(piece, labels=tuple(sorted(labels, key=lambda label: label.start)))


def _sample(outline: Outline, sections: list[int], room: int) -> list[Passage]:
    step = len(outline.text) // max(room * _SAMPLE_ROOMS, _SMALLEST_SAMPLE) + 1
    count = len(outline.passages)
    # Evenly by length, with the start and the end of the page and the start of each section.
    spread = range(0, len(outline.text), max(len(outline.text) * step // count, 1))
    starts = sections[:: len(sections) * _ROOM_FOR_A_SECTION // max(room, 1) + 1]
    numbers = {*map(outline.passage_at, [*spread, *starts]), *outline.touching((0, room)), *range(count)[-3:]}
    return outline.passages if step == 1 else [outline.passages[index] for index in sorted(numbers)]


def _take_one_of_each(selection: Selection, groups: list[list[Passage]], generosity: float) -> None:
    """The best that is within an equal share of the free room, or else the shortest of the best few."""
    for done, group in enumerate(groups):
        fair = generosity * (selection.room - selection.used) / (len(groups) - done)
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
    selection.take_any(entry[-1] for entry in sorted(queue))
