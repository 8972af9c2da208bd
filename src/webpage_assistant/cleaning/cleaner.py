"""The cleaner's stages, in order."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.barriers.walls import find_barrier, is_script_shell
from webpage_assistant.cleaning.blocks.splitting import Blocks, split_blocks
from webpage_assistant.cleaning.facts.opening import missing_facts
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.parsing.metadata import PageMetadata, read_metadata
from webpage_assistant.cleaning.parsing.parser import parse_document
from webpage_assistant.cleaning.scoring.evidence import gather_evidence
from webpage_assistant.cleaning.scoring.scorer import Scorer
from webpage_assistant.cleaning.scoring.weights import PACKED_SCORER
from webpage_assistant.cleaning.selection.rules import select_blocks
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets
from webpage_assistant.cleaning.writing.markdown import MarkdownWriter, locate_anchors
from webpage_assistant.results import Page
from webpage_assistant.text.decoding import decode_text


@dataclass(frozen=True)
class Examined:
    page: Page
    barrier: Cause | None = None  # Set when the site showed something else in the page's place.
    refresh: str | None = None  # The content of a `<meta http-equiv=refresh>`.
    needs_script: bool = False
    base_href: str = ""  # As written. `refresh` and `frame` are relative to it.
    frame: str | None = None  # The `src` of the one frame of a page that has no main text of its own.


def clean(html: str | bytes, url: str) -> Page:
    """The main content of a page as Markdown. Raises `UnreadableError` past a limit of size."""
    return examine(html, url).page


def examine(
    html: str | bytes, url: str, *, charset: str | None = None, scorer: Scorer | None = None
) -> Examined:
    """Cleans a page and says what kind it is. `scorer` replaces the shipped one."""
    document = parse_document(
        html.removeprefix("\ufeff") if isinstance(html, str) else decode_text(html, charset)
    )
    metadata = read_metadata(document)
    blocks = split_blocks(document)
    evidence = gather_evidence(blocks, metadata)
    kept = ~evidence.furniture
    if kept.any():
        kept = select_blocks(evidence, (scorer or shipped_scorer()).chances(evidence))
    barrier = find_barrier(evidence, kept, url)
    is_shell = not barrier and is_script_shell(evidence, kept)
    page = _written_page(blocks, kept & (not is_shell), metadata, url)
    return Examined(page, barrier, metadata.refresh, is_shell and not page.markdown, metadata.base_href)


@cache
def shipped_scorer() -> Scorer:
    return Scorer.unpack(PACKED_SCORER)


def _written_page(blocks: Blocks, kept: Flags, metadata: PageMetadata, url: str) -> Page:
    parts: list[str] = []
    offsets, size = np.full(len(blocks), -1), 0
    for block, gap, text in MarkdownWriter(blocks, LinkTargets(url, metadata.base_href)).write(kept):
        parts += [gap, text]
        offsets[block] = size + len(gap)
        size += len(gap) + len(text)
    markdown = "".join(parts)
    if facts := missing_facts(metadata, markdown):
        # They follow the opening heading, where no cut of a long page loses them.
        at = len(parts[1]) if markdown.startswith("#") and "\n" not in parts[1] else 0
        markdown = "\n\n".join(filter(None, (markdown[:at], facts, markdown[at:].lstrip("\n"))))
        offsets[offsets >= at] += len(facts) + 2
    return Page(url, metadata.title, markdown, locate_anchors(blocks, offsets))
