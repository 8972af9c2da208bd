"""The one way in which a page is cut: for the prompt, for the tool and for the command."""

from dataclasses import dataclass
from functools import cached_property

from webpage_assistant.cache import BoundedCache
from webpage_assistant.catalogue import excerpts as wording
from webpage_assistant.excerpting.choice import aim_of, choose, unseen_passages
from webpage_assistant.excerpting.dividing.last_line import LONGEST_LAST_LINE, truncation_line, unseen_rows
from webpage_assistant.excerpting.dividing.outline import Outline
from webpage_assistant.excerpting.dividing.passages import Label, Passage
from webpage_assistant.excerpting.dividing.selection import Selection, closed
from webpage_assistant.excerpting.dividing.spans import Span, merged
from webpage_assistant.excerpting.search import LEADING_SPANS, Search, Topic
from webpage_assistant.excerpting.side_text import side_text_for
from webpage_assistant.excerpting.tokens import BYTES_PER_TOKEN, estimate_tokens
from webpage_assistant.excerpting.wishes import Intent, Wish
from webpage_assistant.results import Layout, Page

SMALLEST_EXCERPT = 100
PLAIN_TEXT_REPLY_BYTES = 10_000
_LAST_LINE_LENGTH = 220
# Of the limit, when the main text is cut.
_SIDE_TEXT_SHARES = {Intent.QUESTION: 0.12, Intent.OVERVIEW: 0.04, Intent.CONTINUE: 0}
_MOST_SPANS = 40
# Shorter stretches of an overview do not count as seen, so that reading on does not skip them.
_SEEN_IN_AN_OVERVIEW = 0.05
_OUTLINE_BYTES_PER_CHARACTER = 6

_outlines: BoundedCache[Outline] = BoundedCache(max_bytes=6 * 1024 * 1024, max_age=3600)


@dataclass(frozen=True)
class Excerpt:
    text: str
    is_truncated: bool
    # What it shows of `Page.markdown`, the most wanted first. A later wish should get them in this order.
    spans: tuple[Span, ...] = ()
    # The part of the page's text that is shown.
    share: float = 1.0


@dataclass(frozen=True)
class Onward:
    """How the reader of an excerpt gets the rest: by numbered parts of `part_characters`."""

    part_characters: int
    wording: str = wording.WAY_BY_PART


def excerpt(page: Page, max_characters: int = 20_000, focus: str = "", part: int = 1) -> Excerpt:
    """At most `max_characters` of a page: what `focus` or its fragment asks for, or else a numbered part."""
    wish = Wish(focus, fragments=tuple(page.url.split("#", 1)[1:]))
    cutter = Cutter(page, wish, Onward(max_characters))
    if part == 1 and (focus.strip() or cutter.points_somewhere(max_characters)):
        return cutter.cut(max_characters)
    return cutter.numbered(max_characters, part)


def cut_page(
    page: Page, limit: int, wish: Wish, part: int = 1, *, onward: Onward | None, with_opening: bool = True
) -> Excerpt:
    """A tool's reply goes without the opening. For it, an empty wish means part 1 and not an overview."""
    cutter = Cutter(page, wish, onward)
    if part == 1 and (with_opening or wish.question.strip() or wish.fragments):
        return cutter.cut(limit, with_opening=with_opening)
    return cutter.numbered(limit, part)


def is_settled(page: Page, limit: int, wish: Wish) -> bool:
    """Whether what to show is clear without the task model."""
    return Cutter(page, wish, None).is_settled(limit)


def part_characters(page: Page, part_tokens: int) -> int:
    """The length of a tool reply. It rests on the estimate, so parts are the same on every machine."""
    size = part_tokens * BYTES_PER_TOKEN
    if page.layout != Layout.MARKDOWN:
        size = min(size, PLAIN_TEXT_REPLY_BYTES)
    # The last line is ASCII, whatever the page's script.
    characters_per_byte = len(page.markdown) / (len(page.markdown.encode(errors="replace")) or 1)
    return int((size - _LAST_LINE_LENGTH) * characters_per_byte) + _LAST_LINE_LENGTH


class Cutter:
    """Cuts one page to one wish, at as many limits as it takes to fit a budget."""

    def __init__(self, page: Page, wish: Wish, onward: Onward | None) -> None:
        self._page = page
        self._wish = wish
        self._onward = onward
        self._topic = Topic(page, wish)
        self._last_search: Search | None = None

    def is_settled(self, limit: int) -> bool:
        return self._whole(limit) is not None or aim_of(self._search(limit)).is_settled

    def points_somewhere(self, limit: int) -> bool:
        if self._topic.lines or not self._wish.fragments or len(self._page.markdown) <= limit:
            return bool(self._topic.lines)
        return bool(self._search(limit).pointed_at)

    def cut(self, limit: int, *, with_opening: bool = True) -> Excerpt:
        _check(limit, 1)
        if (whole := self._whole(limit)) is not None:
            text = _paragraphs(whole, self._side_text(limit - len(whole)))
            return Excerpt(text, is_truncated=False, spans=((0, len(self._page.markdown)),))
        search, shown = self._search(limit), self._topic.shown
        outline, aim = search.outline, aim_of(search)
        seen = self._seen(search, limit) if aim.intent == Intent.CONTINUE else []
        extras = [self._side_text(int(limit * _SIDE_TEXT_SHARES[aim.intent]))]
        extras += [wording.LINES_ARE_NUMBERED] if self._topic.lines and limit > 1000 else []
        room = outline.room - sum(len(extra) + 2 for extra in extras if extra)
        selection = choose(search, aim, seen, room, with_opening=with_opening)
        # One long passage may have needed all the room.
        text = _paragraphs(selection.text(), *extras) if selection.used <= room else selection.text()

        had = merged(selection.spans + seen)
        share = _length(selection.spans) / len(shown.text)
        unseen = unseen_passages(search, [*seen[:1], *had])
        if unseen or aim.intent != Intent.CONTINUE:
            remarks = [wording.IS_OVERVIEW] if aim.intent == Intent.OVERVIEW else []
            is_prose = aim.intent == Intent.OVERVIEW and self._page.layout != Layout.ROWS
            remarks += [] if is_prose else unseen_rows(shown.text, selection.pieces)
            left_out = [heading for heading in _headings_of(outline, unseen) if not selection.shows(heading)]
            onward_from = shown.span_in_page((outline.starts[unseen[0]] if unseen else 0, 0))[0]
            tokens = estimate_tokens(shown.text) * (1 - _length(had) / len(shown.text))
            line = truncation_line(
                round(tokens), remarks, left_out, self._way(onward_from), limit - len(text) - 2
            )
        else:
            line = wording.END_OF_PAGE[: max(limit - len(text) - 2, 0)]
        spans = _telling_spans(selection, aim.intent, outline)
        return Excerpt(_paragraphs(text, line), True, tuple(map(shown.span_in_page, spans)), share)

    def numbered(self, limit: int, part: int) -> Excerpt:
        """Parts keep their link addresses, unless that alone would make two of one."""
        _check(limit, part)
        text = self._page.markdown
        whole = Cutter(self._page, Wish(), None)._whole(limit)
        if whole is not None and part == 1:
            return Excerpt(whole, is_truncated=False, spans=((0, len(text)),))
        outline = _outline(text, self._page.layout, limit)
        count = len(outline.parts) if whole is None else 1
        if part > count:
            return Excerpt(wording.NO_SUCH_PART.format(count=count), is_truncated=False, share=0)
        numbers = outline.parts[part - 1]
        passages = outline.passages[numbers.start : numbers.stop]
        start, end = passages[0].start, passages[-1].end
        piece = closed(passages[0].before + text[start:end], passages[-1])
        if end < len(text):
            left_out = _headings_of(outline, range(numbers.stop, len(outline.passages)))
            remarks, space = unseen_rows(text, passages), limit - len(piece) - 2
            line = truncation_line(estimate_tokens(text[end:]), remarks, left_out, self._way(end), space)
            piece = _paragraphs(piece, line)
        return Excerpt(piece, end < len(text), ((start, end),), (end - start) / len(text))

    def _whole(self, limit: int) -> str | None:
        """All of the main text, if it fits in some form."""
        if len(self._page.markdown) <= limit and not self._topic.lines:
            return self._page.markdown
        shown = self._topic.shown
        if len(shown.text) > limit:
            return self._page.markdown if len(self._page.markdown) <= limit else None
        note = wording.LINES_ARE_NUMBERED if self._topic.lines else wording.ADDRESSES_LEFT_OUT
        return _paragraphs(shown.text, note) if len(shown.text) + len(note) + 2 <= limit else shown.text

    def _search(self, limit: int) -> Search:
        if not self._last_search or self._last_search.outline.room != _room_within(limit):
            self._last_search = Search(
                self._topic, _outline(self._topic.shown.text, self._page.layout, limit)
            )
        return self._last_search

    def _side_text(self, room: int) -> str:
        if not self._page.side_text or room <= 2:
            return ""
        question = [self._wish.question, *self._wish.queries]
        question += [self._wish.last_question] if self._topic.request.is_vague else []
        return side_text_for(self._page, "\n".join(filter(None, question)), room - 2)

    def _seen(self, search: Search, limit: int) -> list[Span]:
        """What not to show again, in the text that is cut. It starts with the place to go on after."""
        wish, request, outline = self._wish, self._topic.request, search.outline
        spans = [*wish.last_shown, *wish.seen]
        if not request.says_continue and request.is_verbatim:
            return []
        if not spans and request.part:
            return [(0, outline.starts[outline.parts[min(request.part, len(outline.parts)) - 1].start])]
        if not spans and self._topic.has_history:
            # Nothing was stored, so the last turn is worked out again from what was said in it.
            if self._topic.last_exchange[0].says_continue:
                reached = outline.parts[
                    outline.part_at(outline.starts[search.behind_last_answer.argmax()]) - 1
                ]
                return [(0, outline.passages[reached[-1]].end)]
            spans = list(Cutter(self._page, Wish(wish.last_question), None).cut(limit).spans)
        return [self._topic.shown.span_here(span) for span in spans]

    def _way(self, offset: int) -> str:
        if not self._onward:
            return ""
        parts = self._numbered_outline
        return self._onward.wording.format(
            part=parts.part_at(offset) if parts else 1, count=len(parts.parts) if parts else 1
        )

    @cached_property
    def _numbered_outline(self) -> Outline | None:
        """None if the page is one part."""
        if (
            not self._onward
            or Cutter(self._page, Wish(), None)._whole(self._onward.part_characters) is not None
        ):
            return None
        return _outline(self._page.markdown, self._page.layout, self._onward.part_characters)


def _check(limit: int, part: int) -> None:
    if limit < SMALLEST_EXCERPT or part < 1:
        raise ValueError(f"an excerpt needs at least {SMALLEST_EXCERPT} characters, and parts count from 1")


def _room_within(limit: int) -> int:
    """What is left for the page beside the `Truncated:` line."""
    return limit - min(max(limit // 16, _LAST_LINE_LENGTH), LONGEST_LAST_LINE, limit // 2)


def _outline(text: str, layout: Layout, limit: int) -> Outline:
    key = (text, layout, _room_within(limit))
    outline = _outlines.get(key) or Outline(*key)
    _outlines.put(key, outline, _OUTLINE_BYTES_PER_CHARACTER * len(text))
    return outline


def _headings_of(outline: Outline, numbers: "list[int] | range") -> list[Label]:
    """Those that stand in these passages."""
    passages = (outline.passages[index] for index in numbers)
    return [label for each in passages for label in each.labels if label.level and label.start >= each.start]


def _telling_spans(selection: Selection, intent: Intent, outline: Outline) -> list[Span]:
    runs = selection.spans
    if intent == Intent.OVERVIEW:
        return [(a, b) for a, b in runs if not a or b - a >= selection.room * _SEEN_IN_AN_OVERVIEW]
    wanted: list[Passage] = selection.pieces[outline.has_head :]
    leading = [
        (piece.start, piece.end) for piece in wanted[: LEADING_SPANS if intent == Intent.QUESTION else 0]
    ]
    first = wanted[0].start if wanted else 0
    runs.sort(key=lambda run: (not run[0] <= first < run[1], run[0] - run[1]))
    return list(dict.fromkeys(leading + runs))[:_MOST_SPANS]


def _length(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
