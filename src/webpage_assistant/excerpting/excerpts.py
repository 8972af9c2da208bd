"""The one way in which a page is cut: for the prompt, for the tool and for the command."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from webpage_assistant.excerpting.outline import Outline, heading_above, outline_of, plain_heading
from webpage_assistant.excerpting.tokens import BYTES_PER_TOKEN, estimate_tokens_of_all
from webpage_assistant.excerpting.wishes import Span, Wish
from webpage_assistant.results import Layout, Page

SMALLEST_EXCERPT = 100
PLAIN_TEXT_REPLY_BYTES = 10_000
_GAP_MARK = "[…]"
_OPENING_SHARE = 0.1
_LAST_LINE_LENGTH = 220


@dataclass(frozen=True)
class Excerpt:
    text: str
    is_truncated: bool
    spans: tuple[Span, ...] = ()
    # The part of the page's text that is shown.
    share: float = 1.0


@dataclass(frozen=True)
class Onward:
    """How the reader of an excerpt gets the rest: by numbered parts of `part_characters`."""

    part_characters: int
    wording: str = "Next: part {part} of {count}."


def excerpt(page: Page, max_characters: int = 20_000, focus: str = "", part: int = 1) -> Excerpt:
    """At most `max_characters` of a page: what best matches `focus` or its fragment, or a numbered part."""
    fragment = page.url.partition("#")[2]
    wish = Wish(focus, fragments=(fragment,) if fragment else ())
    return cut_page(page, max_characters, wish, part, onward=Onward(max_characters))


def is_settled(page: Page, limit: int, wish: Wish) -> bool:
    """Whether what to show is clear without the task model."""
    return len(page.markdown) <= limit or not wish.question.strip()


def part_characters(page: Page, part_tokens: int) -> int:
    """The length of a tool reply. It rests on the estimate, so parts are the same on every machine."""
    size = part_tokens * BYTES_PER_TOKEN
    if page.layout != Layout.MARKDOWN:
        size = min(size, PLAIN_TEXT_REPLY_BYTES)
    # The last line is ASCII, whatever the page's script.
    characters_per_byte = len(page.markdown) / (len(page.markdown.encode()) or 1)
    return int((size - _LAST_LINE_LENGTH) * characters_per_byte) + _LAST_LINE_LENGTH


def cut_page(
    page: Page,
    limit: int,
    wish: Wish,
    part: int = 1,
    *,
    onward: Onward | None,
    with_opening: bool = True,
) -> Excerpt:
    if limit < SMALLEST_EXCERPT or part < 1:
        raise ValueError(f"an excerpt needs at least {SMALLEST_EXCERPT} characters, and parts count from 1")
    fits = len(page.markdown) <= limit
    if fits and part == 1:
        return Excerpt(page.markdown, is_truncated=False, spans=((0, len(page.markdown)),))
    outline = outline_of(page, _room_within(limit))
    part_count = 1 if fits else len(outline.parts)
    if part > part_count:
        return Excerpt(f"There is no such part. The last is part {part_count}.", is_truncated=False)

    wanted: list[int] = []
    if part == 1:
        for fragment in wish.fragments:
            wanted = _take_turns(wanted, outline.under_fragment(fragment, page.anchors))
        wanted = _take_turns(wanted, outline.matches(" ".join((wish.question, *wish.queries))))
    if wanted:
        shown = _fill(outline, chain(wanted[:1], _opening(outline) if with_opening else (), wanted[1:]))
        unread = sorted(set(range(len(outline.passages))) - set(shown))
    else:
        shown = list(outline.parts[part - 1])
        unread = list(range(shown[-1] + 1, len(outline.passages)))
    text = _joined(outline, shown, mark_gaps=bool(wanted))
    if unread:
        text += "\n\n" + _truncation_line(page, outline, unread, onward, limit - len(text) - 2)
    spans = tuple((outline.passages[index].start, outline.passages[index].end) for index in shown)
    return Excerpt(text, bool(unread), spans, sum(end - start for start, end in spans) / len(page.markdown))


def _room_within(limit: int) -> int:
    """What is left for the page beside the `Truncated:` line."""
    return limit - min(max(limit // 12, _LAST_LINE_LENGTH), 600, limit // 2)


def _take_turns(first: list[int], second: list[int]) -> list[int]:
    """So that neither a long linked section nor many matches push the other out."""
    paired = chain.from_iterable(zip(first, second, strict=False))
    return list(dict.fromkeys(chain(paired, first, second)))


def _opening(outline: Outline) -> range:
    """A tenth of the room, or the first passage alone unless that would crowd out the matches."""
    has_short_start = outline.passages[0].length <= outline.room // 3
    return range(max(outline.passage_at(int(outline.room * _OPENING_SHARE)), has_short_start))


def _fill(outline: Outline, wanted: Iterable[int]) -> list[int]:
    """As many of the wanted passages as fit, then the page from the top."""
    chosen: set[int] = set()
    room = outline.room

    def take(index: int) -> bool:
        nonlocal room
        passage = outline.passages[index]
        cost = passage.length + len(_GAP_MARK) + 4 + len(heading_above(passage))
        if index - 1 in chosen:
            cost = passage.length - len(passage.before)
        # The best match always goes in: the room beside the last line covers what is added to it.
        if index not in chosen and (cost <= room or not chosen):
            chosen.add(index)
            room -= cost
        return index in chosen

    for index in wanted:
        take(index)
    for index in range(len(outline.passages)):
        if not take(index):
            break
    return sorted(chosen)


def _joined(outline: Outline, shown: list[int], *, mark_gaps: bool) -> str:
    runs: list[list[int]] = []
    for index in shown:
        if runs and runs[-1][1] == index - 1:
            runs[-1][1] = index
        else:
            runs.append([index, index])
    pieces = []
    heading_shown = None
    for first, last in ((outline.passages[first], outline.passages[last]) for first, last in runs):
        body = outline.text[first.start : last.end]
        piece = first.before + (body.removesuffix("\n") + last.after if last.after else body.rstrip("\n"))
        if mark_gaps and first.start:
            heading = heading_above(first) if first.headings[-1:] != heading_shown else ""
            piece = f"{_GAP_MARK}\n\n{heading if len(heading) + len(piece) <= outline.room else ''}{piece}"
        pieces.append(piece)
        heading_shown = last.headings[-1:]
    return "\n\n".join(pieces)


def _truncation_line(
    page: Page, outline: Outline, unread: list[int], onward: Onward | None, space: int
) -> str:
    passages = [outline.passages[index] for index in unread]
    tokens = estimate_tokens_of_all(outline.text[passage.start : passage.end] for passage in passages)
    names = list(dict.fromkeys(h.text for p in passages for h in p.headings if h.start >= p.start))
    way = f"To see more, ask about {'one of those headings' if names else 'a particular point'}."
    if onward:
        parts = outline_of(page, _room_within(onward.part_characters))
        way = onward.wording.format(part=parts.part_at(passages[0].start), count=len(parts.parts))
    line = f"Truncated: about {tokens:,} tokens remain."
    listed: list[str] = []
    spare = min(space, 600) - len(line) - len(way) - len(f" Headings left out: and {len(names)} more. ")
    for name in names:
        quoted = f"“{plain_heading(name)[:60]}”"
        spare -= len(quoted) + 2
        if spare < 0:
            break
        listed.append(quoted)
    if listed:
        more = f" and {len(names) - len(listed)} more" if len(listed) < len(names) else ""
        line += f" Headings left out: {', '.join(listed)}{more}."
    return f"{line} {way}" if len(line) + len(way) < space else line[:space]
