"""What of a page a chat has had, so that "continue" can go on."""

from collections.abc import Callable, Iterable
from itertools import chain

from webpage_assistant.excerpting.dividing.outline import Outline
from webpage_assistant.excerpting.dividing.selection import Selection
from webpage_assistant.excerpting.dividing.spans import Span, merged
from webpage_assistant.excerpting.search import LEADING_SPANS, Search
from webpage_assistant.excerpting.wishes import Intent, Wish

_MOST_SPANS = 40
# Shorter stretches of an overview do not count as seen, so that reading on does not skip them.
_SEEN_IN_AN_OVERVIEW = 0.05


def spans_to_keep(selection: Selection, intent: Intent, outline: Outline) -> list[Span]:
    """Few enough to store on every turn. One that is left out is merely shown again."""
    runs = selection.spans
    if intent == Intent.OVERVIEW:
        shortest = selection.room * _SEEN_IN_AN_OVERVIEW
        return [(start, end) for start, end in runs if not start or end - start >= shortest]
    wanted = [(piece.start, piece.end) for piece in selection.pieces[outline.has_head :]]
    first = wanted[0][0] if wanted else 0
    runs.sort(key=lambda run: (not run[0] <= first < run[1], run[0] - run[1]))
    leading = wanted[:LEADING_SPANS] if intent == Intent.QUESTION else []
    return list(dict.fromkeys(leading + runs))[:_MOST_SPANS]


def seen_spans(search: Search, spans_for: Callable[[Wish], Iterable[Span]]) -> list[Span]:
    """Of the text that is cut. The first is the place to go on from."""
    topic, outline = search.topic, search.outline
    spans = [*topic.wish.last_shown, *topic.wish.seen]
    if topic.request.is_verbatim and not topic.request.says_continue:
        return []
    if not spans and topic.request.part:
        part = outline.parts[min(topic.request.part, len(outline.parts)) - 1]
        return [(0, outline.starts[part.start])]
    # Where nothing was stored, the last turn is worked out again from what was said in it.
    if not spans and topic.last_exchange[0].says_continue:
        reached = outline.part_at(outline.starts[search.behind_last_answer.argmax()])
        return [(0, outline.passages[outline.parts[reached - 1][-1]].end)]
    if not spans and topic.has_history:
        spans = list(spans_for(Wish(topic.wish.last_question)))
    return [topic.shown.span_here(span) for span in spans]


def unseen_passages(outline: Outline, seen: list[Span]) -> list[int]:
    """From the first span on, and then from the top."""
    had = set(chain.from_iterable(map(outline.within, merged(seen))))
    first = outline.passage_at(seen[0][0]) if seen else 0
    return [index for index in chain(range(first, len(outline.passages)), range(first)) if index not in had]
