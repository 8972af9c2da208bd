"""The `Truncated:` line: what an excerpt lacks, and the way to it."""

from collections import Counter

from webpage_assistant.catalogue import excerpts as wording
from webpage_assistant.excerpting.dividing.outline import plain_heading
from webpage_assistant.excerpting.dividing.passages import LIST_ITEM, ROW, Block, Kind, Label, Passage
from webpage_assistant.excerpting.dividing.spans import merged

USUAL_LAST_LINE = 220
_LONGEST_LAST_LINE = 600
_THINGS = {Kind.ROWS: wording.FILE_ROWS, Kind.TABLE: wording.TABLE_ROWS, Kind.LIST: wording.LIST_ITEMS}
_NAMED_BLOCKS = 2


def room_within(limit: int) -> int:
    """What is left for the page beside the last line."""
    return limit - min(max(limit // 16, USUAL_LAST_LINE), _LONGEST_LAST_LINE, limit // 2)


def truncation_line(tokens: int, remarks: list[str], headings: list[Label], way: str, space: int) -> str:
    """As much as fits into `space`. Without a `way`, it names the ones that a user has."""
    space = min(space, _LONGEST_LAST_LINE)
    sentences = [wording.TRUNCATED.format(tokens=tokens)]

    def spare() -> int:
        return space - sum(len(sentence) + 1 for sentence in sentences)

    longest_way = len(way or wording.WAY_BY_HEADING)
    for remark in remarks:
        if len(remark) <= spare() - len(way):
            sentences.append(remark)
    if names := _heading_names(headings, spare() - longest_way - len(wording.HEADINGS_LEFT_OUT)):
        sentences.append(wording.HEADINGS_LEFT_OUT.format(names=names))
    way = way or (wording.WAY_BY_HEADING if names else wording.WAY_BY_POINT)
    return " ".join([*sentences, way] if len(way) <= spare() else sentences)[: max(space, 0)]


def unseen_rows(text: str, shown: list[Passage]) -> list[str]:
    """A sentence each for the first tables and lists that are shown in part."""
    cut: dict[Block, list[Passage]] = {}
    for piece in shown:
        if piece.block and piece.block.kind in _THINGS:
            cut.setdefault(piece.block, []).append(piece)
    sentences = []
    for block, pieces in cut.items():
        body = block.start + len(block.before)
        count = _count_rows(text, block.kind, body, block.end)
        spans = merged((max(piece.start, body), piece.end) for piece in pieces)
        unseen = count - sum(_count_rows(text, block.kind, *span) for span in spans)
        things, headings = _THINGS[block.kind], [label for label in pieces[0].labels if label.level]
        if headings:
            things = wording.UNDER_HEADING.format(things=things, heading=_quoted(headings[-1]))
        if unseen > 0:
            sentences.append(wording.LINES_UNSEEN.format(unseen=unseen, count=count, things=things))
    return sentences[:_NAMED_BLOCKS]


def _count_rows(text: str, kind: Kind, start: int, end: int) -> int:
    if kind == Kind.LIST:
        return sum(1 for _ in LIST_ITEM.finditer(text, start, end))
    if kind == Kind.TABLE:
        return text.count("\n|", start - 1, end)
    return sum(not row[0].isspace() for row in ROW.finditer(text, start, end))


def _heading_names(headings: list[Label], spare: int) -> str:
    """Outer headings say more than inner ones, and those that recur ("Pros") say least."""
    uses = Counter(heading.text for heading in headings)
    distinct = {heading.text: heading for heading in reversed(headings)}.values()
    spare -= len(wording.AND_MORE) if len(distinct) > 1 else 0
    listed = []
    for heading in sorted(distinct, key=lambda each: (uses[each.text] > 1, each.level, each.start)):
        spare -= len(_quoted(heading)) + 2
        if spare < 0:
            break
        listed.append(heading)
    names = ", ".join(map(_quoted, sorted(listed, key=lambda heading: heading.start)))
    more = len(distinct) - len(listed)
    return wording.AND_MORE.format(names=names, count=more) if listed and more else names


def _quoted(heading: Label) -> str:
    return f"“{plain_heading(heading.text)[:60]}”"
