"""The one way in which a page is cut: for the prompt, for the tool and for the command."""

from dataclasses import dataclass

from webpage_assistant.catalogue import excerpts as wording
from webpage_assistant.excerpting.choice import aim_of, choose
from webpage_assistant.excerpting.dividing.last_line import (
    USUAL_LAST_LINE,
    room_within,
    truncation_line,
    unseen_rows,
)
from webpage_assistant.excerpting.dividing.outline import Outline, outline_of
from webpage_assistant.excerpting.dividing.page_text import PageText
from webpage_assistant.excerpting.dividing.selection import Selection, closed
from webpage_assistant.excerpting.dividing.spans import Span, merged, total_length
from webpage_assistant.excerpting.progress import seen_spans, spans_to_keep, unseen_passages
from webpage_assistant.excerpting.search import Search, Topic
from webpage_assistant.excerpting.side_text import side_text_for
from webpage_assistant.excerpting.tokens import BYTES_PER_TOKEN, estimate_tokens
from webpage_assistant.excerpting.wishes import Intent, Wish
from webpage_assistant.results import Layout, Page

SMALLEST_EXCERPT = 100
PLAIN_TEXT_REPLY_BYTES = 10_000
# Of the limit, when the main text is cut.
_SIDE_TEXT_SHARES = {Intent.QUESTION: 0.08, Intent.OVERVIEW: 0.04, Intent.CONTINUE: 0}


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
    return int((size - USUAL_LAST_LINE) * characters_per_byte) + USUAL_LAST_LINE


class Cutter:
    """Cuts one page to one wish, at as many limits as it takes to fit a budget."""

    def __init__(self, page: Page, wish: Wish, onward: Onward | None) -> None:
        self._page = page
        self._wish = wish
        self._onward = onward
        self._topic = Topic(page, wish)
        self._last_search: Search | None = None
        self._parts: dict[int, Outline] = {}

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
        aim, seen = aim_of(search), []
        if aim.intent == Intent.CONTINUE:
            seen = seen_spans(search, lambda wish: Cutter(self._page, wish, None).cut(limit).spans)
        extra = self._side_text(int(limit * _SIDE_TEXT_SHARES[aim.intent]))
        extra = _paragraphs(extra, wording.LINES_ARE_NUMBERED if self._topic.lines else "")
        room = search.outline.room - len(extra) - 2 * bool(extra)
        selection = choose(search, aim, seen, room, with_opening=with_opening)
        # One long passage may have needed all the room.
        text = _paragraphs(selection.text(), extra if selection.used <= room else "")
        line = self._last_line(search.outline, selection, aim.intent, seen, limit - len(text) - 2)
        spans = tuple(map(shown.span_in_page, spans_to_keep(selection, aim.intent, search.outline)))
        return Excerpt(_paragraphs(text, line), True, spans, total_length(selection.spans) / len(shown.text))

    def numbered(self, limit: int, part: int) -> Excerpt:
        """Parts keep their link addresses, unless those alone would make two parts of one."""
        _check(limit, part)
        text, outline = self._page.markdown, self._numbered_outline(limit)
        count = len(outline.parts) if outline else 1
        if part > count:
            return Excerpt(wording.NO_SUCH_PART.format(count=count), is_truncated=False, share=0)
        if not outline:
            whole = text if len(text) <= limit else _noted(self._topic.without_addresses, limit)
            return Excerpt(whole, is_truncated=False, spans=((0, len(text)),))
        numbers = outline.parts[part - 1]
        passages = outline.passages[numbers.start : numbers.stop]
        start, end = passages[0].start, passages[-1].end
        piece = closed(passages[0].before + text[start:end], passages[-1])
        if end < len(text):
            left_out = outline.headings_in(range(numbers.stop, len(outline.passages)))
            remarks, space = unseen_rows(text, passages), limit - len(piece) - 2
            line = truncation_line(estimate_tokens(text[end:]), remarks, left_out, self._way(end), space)
            piece = _paragraphs(piece, line)
        return Excerpt(piece, end < len(text), ((start, end),), (end - start) / len(text))

    def _whole(self, limit: int) -> str | None:
        """All of the main text, if it fits in some form."""
        if self._topic.lines and len(self._topic.shown.text) <= limit:
            return _noted(self._topic.shown, limit, wording.LINES_ARE_NUMBERED)
        if len(self._page.markdown) <= limit:
            return self._page.markdown
        return _noted(self._topic.shown, limit) if len(self._topic.shown.text) <= limit else None

    def _search(self, limit: int) -> Search:
        if not self._last_search or self._last_search.outline.room != room_within(limit):
            outline = outline_of(self._topic.shown.text, self._page.layout, room_within(limit))
            self._last_search = Search(self._topic, outline)
        return self._last_search

    def _side_text(self, room: int) -> str:
        if not self._page.side_text or room <= 2:
            return ""
        question = [self._wish.question, *(query.text for query in self._topic.queries)]
        question += [self._wish.last_question] if self._topic.request.is_vague else []
        return side_text_for(self._page, "\n".join(filter(None, question)), room - 2)

    def _last_line(
        self, outline: Outline, selection: Selection, intent: Intent, seen: list[Span], space: int
    ) -> str:
        had = merged(selection.spans + seen)
        unseen = unseen_passages(outline, [*seen[:1], *had])
        if not unseen and intent == Intent.CONTINUE:
            return wording.END_OF_PAGE if len(wording.END_OF_PAGE) <= space else ""
        remarks = [wording.IS_OVERVIEW] if intent == Intent.OVERVIEW else []
        if intent != Intent.OVERVIEW or self._page.layout == Layout.ROWS:
            remarks += unseen_rows(outline.text, selection.pieces)
        left_out = [heading for heading in outline.headings_in(unseen) if not selection.shows(heading)]
        tokens = round(estimate_tokens(outline.text) * (1 - total_length(had) / len(outline.text)))
        start, _ = self._topic.shown.span_in_page((outline.starts[unseen[0]] if unseen else 0, 0))
        return truncation_line(tokens, remarks, left_out, self._way(start), space)

    def _way(self, offset: int) -> str:
        if not self._onward:
            return ""
        outline = self._numbered_outline(self._onward.part_characters)
        part, count = (outline.part_at(offset), len(outline.parts)) if outline else (1, 1)
        return self._onward.wording.format(part=part, count=count)

    def _numbered_outline(self, size: int) -> Outline | None:
        """None if the page is one part."""
        if len(self._page.markdown) <= size or len(self._topic.without_addresses.text) <= size:
            return None
        if size not in self._parts:
            self._parts[size] = outline_of(self._page.markdown, self._page.layout, room_within(size))
        return self._parts[size]


def _check(limit: int, part: int) -> None:
    if limit < SMALLEST_EXCERPT or part < 1:
        raise ValueError(f"an excerpt needs at least {SMALLEST_EXCERPT} characters, and parts count from 1")


def _noted(shown: PageText, limit: int, note: str = wording.ADDRESSES_LEFT_OUT) -> str:
    return _paragraphs(shown.text, note) if len(shown.text) + len(note) + 2 <= limit else shown.text


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
