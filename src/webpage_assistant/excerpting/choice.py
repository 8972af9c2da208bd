"""Decides what kind of excerpt a wish calls for, and chooses its passages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from webpage_assistant.excerpting.dividing.passages import Passage
from webpage_assistant.excerpting.dividing.selection import Selection
from webpage_assistant.excerpting.dividing.spans import Span
from webpage_assistant.excerpting.matching.ranking import best_first, with_neighbours
from webpage_assistant.excerpting.progress import unseen_passages
from webpage_assistant.excerpting.search import Search, take_turns
from webpage_assistant.excerpting.summarising.overview import add_overview
from webpage_assistant.excerpting.wishes import Intent

# Shares of the room.
_OPENING_SHARE = 0.06
_FIRST_PASSAGE_SHARE = 0.2
_LAST_ANSWER_SHARE = 0.3
_SMALL_HEDGE = 0.25
_LARGE_HEDGE = 0.6
# Of the best score.
_WEAKEST_IN_A_HEDGE = 0.4
_BEHIND_A_NEW_QUESTION = 0.3
# Of a weighed score.
_FAINTEST_MATCH = 0.05
# In words. "Continue in French, please" has a subject, but a short one.
_LONGEST_ASIDE = 3
_LONGEST_BARE_QUESTION = 6


@dataclass(frozen=True)
class Aim:
    intent: Intent
    # Whether the user's words leave no doubt.
    is_settled: bool
    # Neither word lists nor a small task model can be relied on. Beside an overview or the next part, this
    # share of the room goes to the passages that would be right if the message were a question after all.
    hedge: float = 0


def aim_of(search: Search) -> Aim:
    request, has_history = search.topic.request, search.topic.has_history
    said = search.topic.wish.intent
    is_bare = not request.subject
    if search.pointed_at:
        return Aim(Intent.QUESTION, request.names_only_places or search.is_sure)
    if search.named and (request.names_section if is_bare else search.is_sure):
        return Aim(Intent.QUESTION, is_settled=True)
    if aim := _reading_on(search) or _general(search):
        return aim
    # A follow-up of few words leans on what was said before, wherever those words may stand.
    if search.is_sure and not (has_history and (request.is_vague or len(request.subject) <= _LONGEST_ASIDE)):
        return Aim(Intent.QUESTION, is_settled=True)
    if said == Intent.OVERVIEW or (said == Intent.CONTINUE and has_history):
        return _doubtful(said, request.asks)
    if has_history or request.asks or request.names_table or search.for_question.max() > _FAINTEST_MATCH:
        return Aim(Intent.QUESTION, is_settled=False)
    # Neither a question nor about anything on the page: a general request in words that we do not know.
    return _doubtful(Intent.OVERVIEW, may_be_question=True)


def _reading_on(search: Search) -> Aim | None:
    request = search.topic.request
    if not request.is_verbatim and not (request.says_continue and (search.topic.has_history or request.part)):
        return None
    is_order = request.is_verbatim or request.is_general
    if not request.subject and (is_order or not request.asks):
        return Aim(Intent.CONTINUE, is_settled=True)
    if request.subject:
        fits = (is_order or request.opens_with_continue) and len(request.subject) <= _LONGEST_ASIDE
        fits = fits and not search.is_sure
    else:  # "And the rest?", but also "What about REST?"
        fits = len(request.words) <= _LONGEST_BARE_QUESTION
    return _doubtful(Intent.CONTINUE, search.topic.wish.intent == Intent.QUESTION) if fits else None


def _general(search: Search) -> Aim | None:
    request, has_history = search.topic.request, search.topic.has_history
    is_said_to_ask = search.topic.wish.intent == Intent.QUESTION
    if request.subject:
        may_be_question = is_said_to_ask or request.asks or search.is_sure
        return _doubtful(Intent.OVERVIEW, may_be_question) if request.is_general else None
    if request.is_general or not (has_history or request.keywords or search.topic.wants_links):
        return Aim(Intent.OVERVIEW, True, _SMALL_HEDGE)
    return _doubtful(Intent.OVERVIEW, is_said_to_ask) if request.names_page and not request.keywords else None


def _doubtful(intent: Intent, may_be_question: bool) -> Aim:
    return Aim(intent, False, _LARGE_HEDGE if may_be_question else _SMALL_HEDGE)


def choose(search: Search, aim: Aim, seen: list[Span], room: int, *, with_opening: bool) -> Selection:
    """`seen` is what earlier turns had of the text, and starts with the place to go on after."""
    outline = search.outline
    selection = Selection(outline, room)
    if outline.has_head:
        selection.take(outline.passages[0])
    if aim.intent == Intent.QUESTION:
        _add_matches(search, selection, with_opening)
        return selection
    if aim.intent == Intent.CONTINUE:
        unseen = unseen_passages(outline, seen) or outline.parts[-1]
        selection.insist_on(outline.passages[unseen[0]])
        _add_hedge(search, selection, aim)
        selection.take_run(_passages(search, unseen))
    else:
        _add_hedge(search, selection, aim)
        add_overview(outline, selection)
    return selection


def _add_matches(search: Search, selection: Selection, with_opening: bool) -> None:
    passages = search.outline.passages
    scores, behind = search.for_question, search.behind_last_answer
    stands_alone = search.is_sure and not search.topic.request.is_vague
    matches = best_first(
        with_neighbours(
            scores + behind * (_BEHIND_A_NEW_QUESTION if stands_alone else 1), search.outline.room
        )
    )
    wanted = take_turns(search.pointed_at, search.named, matches, search.long_shot)
    listing = search.whole_listing(wanted)
    selection.insist_on(passages[(wanted or listing or [0])[0]])
    selection.take_any(_passages(search, wanted[1:2]))
    selection.take_any(_passages(search, best_first(behind, _WEAKEST_IN_A_HEDGE)), _LAST_ANSWER_SHARE)
    if with_opening:
        start = passages[search.outline.has_head :]
        selection.take_run(start, _OPENING_SHARE)
        selection.take_run(start[:1], _FIRST_PASSAGE_SHARE)
    selection.take_run(_passages(search, listing))
    selection.take_any(_passages(search, wanted))
    if search.topic.pages and search.pointed_at:  # Whoever opens a file at a page reads on from there.
        selection.take_run(passages[search.pointed_at[0] :])
    selection.take_run(passages)


def _add_hedge(search: Search, selection: Selection, aim: Aim) -> None:
    if aim.hedge:
        is_asked = not aim.is_settled
        matches = best_first(search.for_question, _WEAKEST_IN_A_HEDGE) if is_asked else []
        behind = best_first(search.behind_last_answer, _WEAKEST_IN_A_HEDGE)
        selection.take_any(_passages(search, take_turns(search.named, matches, behind)), aim.hedge)


def _passages(search: Search, numbers: Iterable[int]) -> Iterator[Passage]:
    return (search.outline.passages[index] for index in numbers)
