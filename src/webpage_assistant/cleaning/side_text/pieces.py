"""Joins the blocks that were left out into pieces that make sense alone: a comment, a card, a fact."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from webpage_assistant.catalogue import page_labels as labels
from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.embedded.bodies import embedded_posts
from webpage_assistant.cleaning.parsing.document import Flags, Indices, Numbers
from webpage_assistant.cleaning.parsing.markup_names import POST_NAME
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.side_text.choices import control_pieces
from webpage_assistant.cleaning.side_text.worth import block_worth, closeness
from webpage_assistant.cleaning.writing.escaping import escape_line_start
from webpage_assistant.cleaning.writing.markdown import MarkdownWriter
from webpage_assistant.results import SideText

MAX_SIDE_BLOCKS = 20_000
MAX_SIDE_CHARACTERS = 1_000_000
_GROUP_LENGTH = 200
_MAX_PIECE_BYTES = 800
_MAX_SECTION_CHARACTERS = 80
_MIN_POST_LENGTH = 20
_EMBEDDED_POST_WORTH = {labels.COMMENTS: 0.6, labels.REVIEWS: 0.1}
_JOINT = " · "


def side_text(
    evidence: Evidence, chances: Numbers, kept: Flags, title: int | None, writer: MarkdownWriter
) -> tuple[SideText, ...]:
    pieces = (
        _visible_pieces(evidence, chances, kept, int(kept.argmax()) if title is None else title, writer)
        if len(kept)
        else []
    )
    for section, line in embedded_posts(evidence):
        pieces += [SideText(text, _EMBEDDED_POST_WORTH[section], section) for text in _short_lines(line)]
    return tuple(pieces)


def _visible_pieces(
    evidence: Evidence, chances: Numbers, kept: Flags, title: int, writer: MarkdownWriter
) -> list[SideText]:
    blocks = evidence.blocks
    near = closeness(evidence, kept, title)
    worth = block_worth(evidence, chances, near)
    post, heading = _posts(evidence, kept), _headings(evidence, title)
    group = np.where(post > 0, post, _groups(evidence))
    left_out = _within_limits(evidence, worth, ~kept & ~evidence.consent)
    # A heading is shown as the section of what follows it.
    is_section = np.zeros(len(blocks) + 1, bool)
    is_section[heading[left_out]] = True
    said = {blocks.openings[block] for block in blocks.document.each(kept)}
    names: dict[int, str] = {-1: ""}
    placed = control_pieces(evidence, near)
    # A piece ends where its group does, or at a block that was kept.
    runs = (group * (len(blocks) + 1) + np.cumsum(kept)).tolist()
    worths, posts, headings = worth.tolist(), post.tolist(), heading.tolist()
    for _, run in groupby(left_out, runs.__getitem__):
        members = list(run)
        first = members[0]
        is_said = said.issuperset(map(blocks.openings.__getitem__, members))
        if is_said or (len(members) == 1 and is_section[first]):
            continue
        if posts[first]:
            section = labels.REVIEWS if "review" in blocks.document.name(posts[first]) else labels.COMMENTS
        else:
            if headings[first] not in names:
                names[headings[first]] = escape_line_start(writer.bare(headings[first]))
            section = names[headings[first]]
        most = max(map(worths.__getitem__, members))
        placed += [(first, SideText(text, most, section)) for text in _texts(writer, members)]
    placed.sort(key=lambda entry: entry[0])
    distinct: dict[str, SideText] = {}
    for _, piece in placed:
        if piece.text not in distinct or distinct[piece.text].worth < piece.worth:
            distinct.pop(piece.text, None)
            distinct[piece.text] = piece
    return list(distinct.values())


def _within_limits(evidence: Evidence, worth: Numbers, left_out: Flags) -> list[int]:
    best_first = np.flatnonzero(left_out)[np.argsort(-worth[left_out], kind="stable")][:MAX_SIDE_BLOCKS]
    sizes = evidence.blocks.size[best_first]
    chosen: list[int] = np.sort(best_first[np.cumsum(sizes) - sizes < MAX_SIDE_CHARACTERS]).tolist()
    return chosen


def _groups(evidence: Evidence) -> Indices:
    """By block: the largest short element around it. The links of a long menu go a few at a time."""
    blocks, document = evidence.blocks, evidence.blocks.document
    is_short = evidence.held_length <= _GROUP_LENGTH
    group = document.nearest(is_short & ~is_short[document.parent])[blocks.container]
    group = np.where(group > 0, group, len(document) + np.arange(len(blocks)))
    in_menu = evidence.furniture & (blocks.link_size == blocks.size)
    return np.where(in_menu, -1 - np.cumsum(evidence.length).astype(np.intp) // _GROUP_LENGTH, group)


def _posts(evidence: Evidence, kept: Flags) -> Indices:
    """By block: the comment or review that it is in, or the root."""
    blocks, document = evidence.blocks, evidence.blocks.document
    possible = (blocks.last - blocks.first > 1) & (evidence.held_prose > _MIN_POST_LENGTH)
    possible &= ~document.holding(document.tagged("h1", "textarea")) & (
        2 * blocks.element_sum(kept) <= kept.sum()
    )
    named = document.named(POST_NAME.search, possible)
    if not named.any():
        return np.zeros(len(blocks), np.intp)
    is_one = possible & (document.tagged("li", "article") | (evidence.likes > 1)) & document.within(named)
    post = document.nearest(is_one & named)[blocks.holder]
    return np.where(post > 0, post, document.nearest(is_one)[blocks.holder])


def _headings(evidence: Evidence, title: int) -> Indices:
    """By block: the heading that it stands under, within the element that holds them both; or -1."""
    blocks, at = evidence.blocks, np.arange(len(evidence.blocks))
    is_heading = blocks.form == BlockForm.HEADING
    heading = np.maximum.accumulate(at * is_heading)
    # A heading often shares a small box with a count or a button.
    ends = blocks.last[evidence.surroundings[:2]]
    end = np.where(ends[0] - at > 2, ends[0], ends[1])
    names_section = (
        is_heading & (blocks.size <= _MAX_SECTION_CHARACTERS) & (blocks.link_size == 0) & (at != title)
    )
    return np.where(names_section[heading] & (heading < at) & (at < end[heading]), heading, -1)


def _texts(writer: MarkdownWriter, members: list[int]) -> Iterator[str]:
    line: list[str] = []
    for block in members:
        text = writer.bare(block)
        if "\n" in text:
            yield from _short_lines(_JOINT.join(line))
            yield from _short_runs(text)
            line = []
        elif text and text not in line[-1:]:
            line.append(text)
    yield from _short_lines(_JOINT.join(line))


def _short_lines(text: str) -> list[str]:
    """A line of Markdown in parts that a budget can hold."""
    if len(text) <= _MAX_PIECE_BYTES // 4:
        return [escape_line_start(text.strip())] if text else []
    lines = []
    start, step = 0, _MAX_PIECE_BYTES * len(text) // max(len(text.encode()), 1)
    while start < len(text):
        end = start + step
        if end < len(text):
            stops = (text.rfind(stop, end - step // 2, end) + 1 for stop in (". ", "。", " "))
            # A backslash stays with what it escapes.
            end = next(filter(None, stops), start + (len(text[start:end].rstrip("\\")) or step - step % 2))
        lines.append(escape_line_start(text[start:end].strip()))
        start = end
    return lines


def _short_runs(text: str) -> Iterator[str]:
    """A table or a listing in parts, each with the header row or between fences."""
    lines = text.split("\n")
    is_code = text.startswith("```")
    rule = next((at for at, line in enumerate(lines[:4]) if line.startswith("| ---")), -1)
    head, foot = (lines[:1], lines[-1:]) if is_code else (lines[: rule + 1], [])
    if sum(map(len, head + foot)) > _MAX_PIECE_BYTES or len(lines) == len(head):
        yield text
        return
    rows = lines[len(head) : len(lines) - len(foot)]
    ends = np.cumsum([len(row.encode()) + 1 for row in rows]) // _MAX_PIECE_BYTES
    for _, run in groupby(zip(ends.tolist(), rows, strict=True), lambda entry: entry[0]):
        yield "\n".join([*head, *(row for _, row in run), *foot])
