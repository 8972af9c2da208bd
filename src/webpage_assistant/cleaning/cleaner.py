"""The cleaner's stages, in order."""

from dataclasses import dataclass

import numpy as np

from webpage_assistant.cleaning.barriers import find_barrier, is_script_shell
from webpage_assistant.cleaning.blocks import split_blocks
from webpage_assistant.cleaning.decoding import decode_text
from webpage_assistant.cleaning.furniture import find_furniture
from webpage_assistant.cleaning.hyperlinks import LinkTargets
from webpage_assistant.cleaning.markdown import MarkdownWriter, locate_anchors
from webpage_assistant.cleaning.metadata import read_metadata
from webpage_assistant.cleaning.pacing import Checkpoint, never_interrupt
from webpage_assistant.cleaning.parsing import parse_document
from webpage_assistant.cleaning.readability import score_readability
from webpage_assistant.results import Page, Reason


@dataclass(frozen=True)
class Examined:
    page: Page
    barrier: tuple[Reason, str] | None  # Set when the site showed something else in the page's place.
    refresh: str | None  # The content of a `<meta http-equiv=refresh>`.
    needs_script: bool


def clean(html: str | bytes, url: str) -> Page:
    """The main content of a page as Markdown. Raises `UnreadableError` past a limit of size."""
    return examine(html, url).page


def examine(
    html: str | bytes, url: str, *, charset: str | None = None, checkpoint: Checkpoint = never_interrupt
) -> Examined:
    """Cleans a page and says what kind it is. `checkpoint` is called often, and may raise to cancel."""
    text = html.removeprefix("\ufeff") if isinstance(html, str) else decode_text(html, charset)
    document = parse_document(text, checkpoint)
    metadata = read_metadata(document)
    blocks = split_blocks(document)
    lengths = blocks.size * 1.0
    furniture = find_furniture(blocks)
    kept = ~furniture
    if len(blocks) > 100:
        kept &= score_readability(blocks, lengths, lengths * 0).chosen
    needs_script = is_script_shell(blocks, kept, metadata.title)
    barrier = find_barrier(blocks, lengths, kept, furniture, metadata.title, url)
    parts: list[str] = []
    offsets, size = np.full(len(blocks), -1), 0
    writer = MarkdownWriter(blocks, LinkTargets(url, metadata.base_href))
    for block, gap, written in writer.write(kept & (not needs_script)):
        gap = gap if parts else ""
        parts += [gap, written]
        offsets[block] = size + len(gap)
        size += len(gap) + len(written)
    page = Page(url, metadata.title, "".join(parts), locate_anchors(blocks, offsets))
    return Examined(page, barrier, metadata.refresh, needs_script)
