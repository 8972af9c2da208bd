"""The cleaner's stages, in order."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from webpage_assistant.catalogue import page_labels as labels
from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.barriers.next_page import next_page
from webpage_assistant.cleaning.barriers.shells import is_script_shell, sole_frame
from webpage_assistant.cleaning.barriers.teasers import is_marked_as_paid, is_teaser
from webpage_assistant.cleaning.barriers.walls import find_barrier
from webpage_assistant.cleaning.blocks.splitting import split_blocks
from webpage_assistant.cleaning.embedded.bodies import embedded_body
from webpage_assistant.cleaning.facts.bylines import title_block
from webpage_assistant.cleaning.facts.opening import opening_facts
from webpage_assistant.cleaning.parsing.document import Flags, Numbers
from webpage_assistant.cleaning.parsing.metadata import read_metadata
from webpage_assistant.cleaning.parsing.parser import parse_document
from webpage_assistant.cleaning.scoring.evidence import Evidence, gather_evidence
from webpage_assistant.cleaning.scoring.scorer import Scorer
from webpage_assistant.cleaning.scoring.weights import PACKED_SCORER
from webpage_assistant.cleaning.selection.rules import select_blocks
from webpage_assistant.cleaning.side_text.pieces import side_text
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets
from webpage_assistant.cleaning.writing.limit import check_text_size
from webpage_assistant.cleaning.writing.markdown import MarkdownWriter, locate_anchors
from webpage_assistant.results import Gap, Page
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
    evidence = gather_evidence(split_blocks(document), metadata)
    kept = ~evidence.furniture
    chances: Numbers = np.zeros(len(kept))
    if kept.any():
        chances = (scorer or shipped_scorer()).chances(evidence)
        kept = select_blocks(evidence, chances)
    targets = LinkTargets(url, metadata.base_href)
    barrier = find_barrier(evidence, kept, url)
    gaps = {Gap.PAYWALL: labels.PAYWALL} if is_teaser(evidence, kept) else {}
    # What a site withholds from a reader is not taken from its data.
    is_withheld = barrier or gaps or is_marked_as_paid(metadata)
    body = "" if is_withheld else embedded_body(evidence, kept, targets)
    is_shell = not barrier and is_script_shell(evidence, kept)
    if body:  # On a page without its body, the best of the rest may be no good.
        is_title = np.arange(len(kept)) == title_block(evidence, kept)
        kept &= is_title | ((chances > 0.5) & (not is_shell))
    elif is_shell:
        kept[:] = False
    if address := next_page(evidence, targets):
        gaps[Gap.NEXT_PAGE] = labels.NEXT_PAGE.format(address=address)
    page = _written_page(evidence, chances, kept, body, gaps, targets, url)
    return Examined(
        page,
        barrier,
        refresh=metadata.refresh or (None if page.markdown else metadata.noscript_refresh),
        needs_script=is_shell and not body,
        base_href=metadata.base_href,
        frame=None if barrier or body else sole_frame(evidence, kept),
    )


@cache
def shipped_scorer() -> Scorer:
    return Scorer.unpack(PACKED_SCORER)


def _written_page(
    evidence: Evidence,
    chances: Numbers,
    kept: Flags,
    body: str,
    gaps: dict[Gap, str],
    targets: LinkTargets,
    url: str,
) -> Page:
    blocks, writer = evidence.blocks, MarkdownWriter(evidence.blocks, targets)
    parts: list[str] = []
    offsets, size = np.full(len(blocks), -1), 0
    for block, gap, text in writer.write(kept):
        parts += [gap, text]
        offsets[block] = size + len(gap)
        size += len(gap) + len(text)
    markdown = "\n\n".join(filter(None, ("".join(parts), body)))
    if not markdown:
        return Page(url, evidence.metadata.title, "")
    title = title_block(evidence, kept)
    if facts := "\n".join([*opening_facts(evidence, kept, title, markdown), *gaps.values()]):
        # They follow the opening heading, where no cut of a long page loses them.
        at = len(markdown.partition("\n")[0]) if markdown.startswith("#") else 0
        markdown = "\n\n".join(filter(None, (markdown[:at], facts, markdown[at:].lstrip("\n"))))
        offsets[offsets >= at] += len(facts) + 2
    check_text_size(len(markdown))
    pieces = side_text(evidence, chances, kept, title, writer)
    return Page(
        url,
        evidence.metadata.title,
        markdown,
        locate_anchors(blocks, offsets),
        side_text=pieces,
        gaps=frozenset(gaps),
    )
