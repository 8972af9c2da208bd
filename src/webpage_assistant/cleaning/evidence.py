"""Everything about a page that the scorer looks at and that no training changes."""

from dataclasses import dataclass

import numpy as np

from webpage_assistant.cleaning.blocks import Blocks
from webpage_assistant.cleaning.document import Flags, Indices, Numbers
from webpage_assistant.cleaning.furniture import find_furniture
from webpage_assistant.cleaning.metadata import PageMetadata
from webpage_assistant.cleaning.pacing import paced
from webpage_assistant.cleaning.readability import ReadabilityScores, score_readability
from webpage_assistant.cleaning.wording import Glyph, Wording, read_wording

_UNSPACED_GLYPH_LENGTH = 2.5
_MAX_NAME_CHARACTERS = 160
_MAX_DISTINCT_NAMES = 20_000  # Past this, names are serial numbers and say nothing more.
_GROUP_LEVELS = 3
_REGION_SHARES = (0.04, 0.15, 0.5)


@dataclass(frozen=True)
class Evidence:
    blocks: Blocks
    metadata: PageMetadata
    # By block.
    wording: Wording
    length: Numbers  # In characters of Latin script or their equivalent.
    prose: Numbers  # The length outside links and furniture.
    furniture: Flags
    pattern: Indices  # Shared by blocks in the same kinds of element, such as a list's titles.
    is_repeat: Flags
    copies: Indices
    surroundings: Indices  # A row for each of the ever larger elements around it.
    readability: ReadabilityScores
    # The distinct texts made of an element's tag, class, id and role, and by element which is its own.
    names: Wording
    name: Indices


def gather_evidence(blocks: Blocks, metadata: PageMetadata) -> Evidence:
    document = blocks.document
    wording = read_wording(blocks.openings, document.checkpoint)
    sampled = wording.glyphs.sum(axis=1)
    length = blocks.size * (1 + (_UNSPACED_GLYPH_LENGTH - 1) * wording.glyphs[:, Glyph.UNSPACED] / sampled)
    commas = wording.glyphs[:, Glyph.COMMA] * np.maximum(blocks.size / sampled, 1)
    furniture = find_furniture(blocks)
    known: dict[str, int] = {}
    openings = paced(enumerate(blocks.openings), document.checkpoint, 2048)
    original = np.array([known.setdefault(text, block) for block, text in openings], np.intp)
    earliest = np.full(len(blocks), len(blocks))
    np.minimum.at(earliest, original[~furniture], np.flatnonzero(~furniture))
    kinds = (
        document.kind[blocks.container] * len(document.kinds)
        + document.kind[document.parent[blocks.container]]
    )
    names, name = _element_names(blocks)
    return Evidence(
        blocks=blocks,
        metadata=metadata,
        wording=wording,
        length=length,
        prose=length * (1 - blocks.link_size / blocks.size) * ~furniture,
        furniture=furniture,
        pattern=np.unique(kinds, return_inverse=True)[1],
        is_repeat=earliest[original] < np.arange(len(blocks)),
        copies=np.bincount(original)[original],
        surroundings=_surrounding_elements(blocks, length * ~furniture),
        readability=score_readability(blocks, length, commas),
        names=names,
        name=name,
    )


def _surrounding_elements(blocks: Blocks, length: Numbers) -> Indices:
    """The closest groups of blocks, passing over mere wrappers; then regions with shares of the page."""
    document = blocks.document
    count = blocks.last - blocks.first
    outermost = document.nearest(count[document.parent] > count)
    larger = document.parent[outermost]
    levels = [np.where(count[blocks.container] > 1, blocks.container, larger[blocks.container])]
    while len(levels) < _GROUP_LEVELS:
        levels.append(larger[levels[-1]])
    size = blocks.element_sum(length)
    for share in _REGION_SHARES:
        document.checkpoint()
        levels.append(document.nearest((size >= share * size[0]) & (count > 1))[blocks.container])
    return np.array(levels, np.int32)


def _element_names(blocks: Blocks) -> tuple[Wording, Indices]:
    document = blocks.document
    used = blocks.last > blocks.first
    kinds = np.bincount(document.kind[used]).nonzero()[0][:_MAX_DISTINCT_NAMES]
    chosen = paced(kinds.tolist(), document.checkpoint, 1024)
    texts = ["", *[" ".join(document.kinds[kind])[:_MAX_NAME_CHARACTERS] for kind in chosen]]
    name_of_kind = np.zeros(len(document.kinds), np.intp)
    name_of_kind[kinds] = np.arange(1, len(texts))
    name = name_of_kind[document.kind] * used
    telling = np.flatnonzero(document.flags(document.telling) & used)[:_MAX_DISTINCT_NAMES]
    for element, kind in paced(
        zip(telling.tolist(), name[telling].tolist(), strict=True), document.checkpoint
    ):
        get = document.attributes[element].get
        extra = f"{get('id', '')} {get('role', '')} {get('itemprop', '')}"
        if len(extra) > 2:
            name[element] = len(texts)
            texts.append(f"{texts[kind]} {extra[:60]}")
    return read_wording(texts, document.checkpoint), name
