"""Finds the passages of one page that one wish points at."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np

from webpage_assistant.excerpting.dividing.outline import Outline
from webpage_assistant.excerpting.dividing.page_text import PageText, with_line_numbers, without_addresses
from webpage_assistant.excerpting.dividing.passages import Kind
from webpage_assistant.excerpting.matching.places import (
    MOST_PLACES,
    named_lines,
    named_pages,
    named_sections,
    quoted_in,
    under_fragment,
)
from webpage_assistant.excerpting.matching.ranking import (
    Match,
    Ranker,
    Scores,
    TermIndex,
    best_first,
    index_for,
)
from webpage_assistant.excerpting.matching.request import Request, read_request
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.results import Layout, Page

# An excerpt's first spans are its most wanted passages, each by itself.
LEADING_SPANS = 4
_SURE_COVERAGE = 0.8
# How much of the queries the page holds.
_CREDIBLE_QUERIES = 0.42
_NONSENSE_QUERIES = 0.25
_MOST_SURE_PASSAGES = 5
_OWN_WORDS_WEIGHT = 2
_VAGUE_WORDS_WEIGHT = 0.2
_LEADING_SPAN_WEIGHT = 0.5
_UNSHOWN_WEIGHT = 0.3
_LINK_WEIGHT = 0.1


class Topic:
    """What of a search does not depend on the size of the excerpt."""

    def __init__(self, page: Page, wish: Wish) -> None:
        self.page = page
        self.wish = wish
        self.request = read_request(wish.question)
        self.fragments = wish.fragments[:MOST_PLACES]
        self.lines = named_lines(page, self.request, self.fragments)
        self.pages = named_pages(page, self.request, self.fragments)
        # A small model likes to repeat the title, which points at no passage more than at another.
        title = set(read_request(page.title).keywords) if wish.queries else set()
        self.queries = [
            each for each in map(read_request, wish.queries) if not title.issuperset(each.keywords)
        ]
        self.quotes = [read_request(quote) for quote in map(quoted_in, self.fragments) if quote]
        self.last_exchange = [read_request(wish.last_question), read_request(wish.last_answer)]
        self.has_history = bool(wish.last_question or wish.last_answer or wish.last_shown or wish.seen)
        # "Read the link" means the one that came with it.
        is_bare = not (self.request.subject or self.has_history) and self.request.link_words == ["link"]
        self.wants_links = bool(self.request.link_words) and not is_bare

    @cached_property
    def shown(self) -> PageText:
        """The text to cut, if the page does not fit as it is."""
        if self.lines:
            return with_line_numbers(self.page.markdown, chain.from_iterable(self.lines))
        return PageText(self.page.markdown) if self.wants_links else self.without_addresses

    @cached_property
    def without_addresses(self) -> PageText:
        is_markdown = self.page.layout == Layout.MARKDOWN
        return without_addresses(self.page.markdown) if is_markdown else PageText(self.page.markdown)

    @cached_property
    def index(self) -> TermIndex:
        return index_for(self.shown.text, [self.request, *self.queries, *self.quotes, *self.last_exchange])


class Search:
    """Passages are given by their numbers, the best first."""

    def __init__(self, topic: Topic, outline: Outline) -> None:
        self.topic = topic
        self.outline = outline

    @cached_property
    def pointed_at(self) -> list[int]:
        """By fragments, and by the numbers of pages and lines."""
        topic, outline = self.topic, self.outline
        spans = topic.pages + [(lines[0][1], lines[-1][1] + 1) for lines in topic.lines]
        return take_turns(
            *(outline.touching(topic.shown.span_here(span)) for span in spans),
            *(under_fragment(topic.page, topic.shown, outline, fragment) for fragment in topic.fragments),
            *(best_first(self._match(quote).scores)[:3] for quote in topic.quotes),
        )

    @cached_property
    def named(self) -> list[int]:
        """The sections whose headings stand in the message."""
        return take_turns(*named_sections(self.outline, self.topic.request))

    @cached_property
    def is_sure(self) -> bool:
        """Whether the user's words stand together in a few passages, one of which ranks first."""
        holders = self._own.coverage >= _SURE_COVERAGE
        is_rare = np.count_nonzero(holders) <= _MOST_SURE_PASSAGES or bool(self.named)
        return is_rare and bool(holders[self._own.scores.argmax()])

    @cached_property
    def for_question(self) -> Scores:
        """By the user's words and the task model's queries, each as far as the page bears it out."""
        is_vague = self.topic.has_history and self.topic.request.is_vague
        own = _weighed(self._own) * (_VAGUE_WORDS_WEIGHT if is_vague else _OWN_WORDS_WEIGHT)
        if self.topic.wants_links:
            text, passages = self.outline.text, self.outline.passages
            own += _LINK_WEIGHT * np.array([text.find("](", each.start, each.end) >= 0 for each in passages])
        found, credit = self._by_queries
        return own + found if credit >= _CREDIBLE_QUERIES else own

    @property
    def long_shot(self) -> list[int]:
        """One passage for queries that the page hardly bears out: a mere translation, or else nonsense."""
        found, credit = self._by_queries
        is_worth_it = max(_NONSENSE_QUERIES, self._own.coverage.max()) < credit < _CREDIBLE_QUERIES
        return best_first(found)[:1] if is_worth_it else []

    @cached_property
    def behind_last_answer(self) -> Scores:
        scores = sum((_weighed(self._match(text)) for text in self.topic.last_exchange), self._zeros())
        shown = [
            self.outline.touching(self.topic.shown.span_here(span)) for span in self.topic.wish.last_shown
        ]
        weights = np.full(len(scores), _UNSHOWN_WEIGHT if any(shown) else 1.0)
        for rank, run in enumerate(shown):
            weights[run.start : run.stop] = 1
            if rank < LEADING_SPANS and run:
                scores[run.start : run.stop] += _LEADING_SPAN_WEIGHT / (rank + 1) / len(run)
        return np.asarray(scores * weights)

    def whole_listing(self, best: list[int]) -> range:
        """The table or list of which the message asks for all."""
        request, passages = self.topic.request, self.outline.passages
        if not request.wants_every:
            return range(0)
        listings = (Kind.TABLE, Kind.ROWS, Kind.LIST)
        # The words that name it often stand just before it.
        near = (
            passages[at].block for index in best[:2] for at in range(index, min(index + 2, len(passages)))
        )
        block = next((block for block in near if block and block.kind in listings), None)
        if not block and request.names_table:
            blocks = (passages[at].block for at in chain(best, range(len(passages))))
            block = next((block for block in blocks if block and block.kind in listings[:2]), None)
        return self.outline.touching((block.start, block.end)) if block else range(0)

    @cached_property
    def _by_queries(self) -> tuple[Scores, float]:
        """And how much of the queries the page holds."""
        matches = [self._match(query) for query in self.topic.queries]
        coverages = [match.coverage.max() for match in matches] or [0]
        return sum(map(_weighed, matches), self._zeros()), (float(np.mean(coverages)) + max(coverages)) / 2

    @cached_property
    def _own(self) -> Match:
        return self._match(self.topic.request)

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self.outline, self.topic.index)

    def _match(self, request: Request) -> Match:
        return self._ranker.match(request) if request.keywords else Match(self._zeros(), self._zeros())

    def _zeros(self) -> Scores:
        return np.zeros(len(self.outline.passages))


def take_turns(*rankings: Iterable[int]) -> list[int]:
    """So that none of them pushes the others out."""
    mixed: Iterator[int | None] = chain.from_iterable(zip_longest(*rankings))
    return [index for index in dict.fromkeys(mixed) if index is not None]


def _weighed(match: Match) -> Scores:
    """Puts requests on one scale. One that no passage holds much of, such as nonsense, counts for little."""
    return np.asarray((match.scores / (match.scores.max() or 1)) ** 1.5 * match.coverage.max() ** 2)
