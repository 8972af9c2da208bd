"""Everything about a page that the scorer looks at and that no training changes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cleaning.blocks.splitting import Blocks
from webpage_assistant.cleaning.furniture.marked import find_consent_banners, find_furniture
from webpage_assistant.cleaning.parsing.document import Flags, Indices, Numbers
from webpage_assistant.cleaning.parsing.metadata import PageMetadata
from webpage_assistant.cleaning.readability.points import ReadabilityScores, score_readability
from webpage_assistant.cleaning.scoring.hashed_words import Glyph, HashedWords, hash_words
from webpage_assistant.text.characters import letters_of

_UNSPACED_GLYPH_LENGTH = 2.5
_MAX_NAME_CHARACTERS = 160
_MAX_DISTINCT_NAMES = 20_000  # Past this, names are serial numbers and say nothing more.
_REGION_SHARES = (0.15, 0.5)


@dataclass(frozen=True)
class Evidence:
    blocks: Blocks
    metadata: PageMetadata
    # By block.
    hashed: HashedWords
    length: Numbers  # In characters of Latin script or their equivalent.
    prose: Numbers  # The length outside links and furniture.
    furniture: Flags
    consent: Flags  # The furniture that asks for consent to cookies.
    pattern: Indices  # Shared by blocks in the same kinds of element, such as a list's titles.
    is_repeat: Flags
    copies: Indices
    surroundings: Indices  # A row for each of the ever larger elements around it.
    readability: ReadabilityScores
    # The distinct texts made of an element's tag, class, id and role, and by element which is its own.
    names: HashedWords
    name: Indices
    summary: NDArray[np.uint16]  # The buckets of the words in the title and the description.

    @cached_property
    def held_prose(self) -> Numbers:
        """By element."""
        return self.blocks.element_sum(self.prose)

    @cached_property
    def held_length(self) -> Numbers:
        """By element."""
        return self.blocks.element_sum(self.length)

    @cached_property
    def likes(self) -> Indices:
        """By element of several blocks: how many of its kind its parent has."""
        blocks, document = self.blocks, self.blocks.document
        groups = np.flatnonzero(blocks.last - blocks.first > 1)
        families = document.parent[groups] * len(document.kinds) + document.kind[groups]
        _, family, members = np.unique(families, return_inverse=True, return_counts=True)
        likes = np.zeros(len(document), np.intp)
        likes[groups] = members[family]
        return likes

    @cached_property
    def card(self) -> Indices:
        """By block: the product, post or teaser that it is in, as one of three or more alike; or the root."""
        return self.blocks.document.nearest(self.likes >= 3)[self.blocks.holder]

    @cached_property
    def headlines(self) -> list[str]:
        """What the page calls itself, as `letters_of` each."""
        is_title = self.blocks.document.tagged("h1")[self.blocks.container] & ~self.furniture
        headings = [self.blocks.openings[block] for block in is_title.nonzero()[0][:2]]
        return list(
            filter(None, map(letters_of, (self.metadata.title, self.metadata.tag("og:title"), *headings)))
        )

    def is_headline(self, text: str) -> bool:
        """Whether the page goes by this name, give or take that of its site."""
        name = letters_of(text)
        return len(name) > 3 and any(
            (name in headline and 3 * len(name) > len(headline))
            or (headline in name and 2 * len(headline) > len(name))
            for headline in self.headlines
        )


def gather_evidence(blocks: Blocks, metadata: PageMetadata) -> Evidence:
    document = blocks.document
    hashed = hash_words(blocks.openings)
    sampled = hashed.glyphs.sum(axis=1)
    length = blocks.size * (1 + (_UNSPACED_GLYPH_LENGTH - 1) * hashed.glyphs[:, Glyph.UNSPACED] / sampled)
    commas = hashed.glyphs[:, Glyph.COMMA] * np.maximum(blocks.size / sampled, 1)
    consent = document.within(find_consent_banners(blocks))[blocks.holder]
    furniture = find_furniture(blocks) | consent
    known: dict[str, int] = {}
    original = np.array(
        [known.setdefault(text, block) for block, text in enumerate(blocks.openings)], np.intp
    )
    earliest = np.full(len(blocks), len(blocks))
    np.minimum.at(earliest, original[~furniture], np.flatnonzero(~furniture))
    kinds = (
        document.kind[blocks.container] * len(document.kinds)
        + document.kind[document.parent[blocks.container]]
    )
    texts, name = _element_names(blocks)
    names = hash_words([*texts, f"{metadata.title} {metadata.description}"])  # One call costs less than two.
    return Evidence(
        blocks=blocks,
        metadata=metadata,
        hashed=hashed,
        length=length,
        prose=length * (1 - blocks.link_size / blocks.size) * ~furniture,
        furniture=furniture,
        consent=consent,
        pattern=np.unique(kinds, return_inverse=True)[1],
        is_repeat=earliest[original] < np.arange(len(blocks)),
        copies=np.bincount(original)[original],
        surroundings=_surrounding_elements(blocks, length * ~furniture),
        readability=score_readability(blocks, length, commas),
        names=names,
        name=name,
        summary=names.bucket[names.text == len(texts)],
    )


def _surrounding_elements(blocks: Blocks, length: Numbers) -> Indices:
    """The closest groups of blocks, passing over mere wrappers; then regions with shares of the page."""
    document = blocks.document
    count = blocks.last - blocks.first
    outermost = document.nearest(count[document.parent] > count)
    larger = document.parent[outermost]
    levels = [np.where(count[blocks.container] > 1, blocks.container, larger[blocks.container])]
    levels.append(larger[levels[0]])
    size = blocks.element_sum(length)
    for share in _REGION_SHARES:
        levels.append(document.nearest((size >= share * size[0]) & (count > 1))[blocks.container])
    return np.array(levels)


def _element_names(blocks: Blocks) -> tuple[list[str], Indices]:
    document = blocks.document
    used = blocks.last > blocks.first
    kinds = np.bincount(document.kind[used]).nonzero()[0][:_MAX_DISTINCT_NAMES]
    texts = ["", *[" ".join(document.kinds[kind])[:_MAX_NAME_CHARACTERS] for kind in kinds.tolist()]]
    name_of_kind = np.zeros(len(document.kinds), np.intp)
    name_of_kind[kinds] = np.arange(1, len(texts))
    name = name_of_kind[document.kind] * used
    telling = np.flatnonzero(document.flags(document.telling) & used)[:_MAX_DISTINCT_NAMES]
    for element, kind in zip(telling.tolist(), name[telling].tolist(), strict=True):
        get = document.attributes[element].get
        extra = f"{get('id', '')} {get('role', '')} {get('itemprop', '')}"
        if len(extra) > 2:
            name[element] = len(texts)
            texts.append(f"{texts[kind]} {extra[:60]}")
    return texts, name
