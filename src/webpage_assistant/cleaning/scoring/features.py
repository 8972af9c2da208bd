"""The numbers by which trees judge a block. Each lies between -1 and 1, and is stored in a byte.

Changing any of them, or their order, means training again.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.parsing.document import Flags, Indices, Numbers, range_sums
from webpage_assistant.cleaning.parsing.markup_names import PAGE_GENRES, word_set
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.scoring.hashed_words import WORD_BUCKETS, Glyph, hash_words

FeatureMatrix = NDArray[np.int8]  # By feature and block.
_Columns = Iterator[NDArray[Any]]
_VALUES_AT_ONCE = 40_000
_LANDMARK_TAGS = sorted(
    word_set("main article aside header footer form section figure blockquote li table details button label")
)


@dataclass(frozen=True)
class WordScores:
    """The log-odds of being content that linear models give to words."""

    text: Numbers  # By block.
    known: float  # The share of the page's words that the model knows: low in other languages.
    name: Numbers  # By element, for its own name.
    lineage: Numbers  # By element, for its name and its ancestors'.


def block_features(evidence: Evidence, words: WordScores, chosen: Flags) -> FeatureMatrix:
    """The features of the chosen blocks."""
    groups = (
        _own_features,
        _markup_features,
        _place_features,
        _region_features,
        _card_features,
        _page_features,
    )
    columns = chain.from_iterable(group(evidence, words) for group in groups)
    parts = []
    while batch := list(islice(columns, 1 + _VALUES_AT_ONCE // len(chosen))):
        values = np.array(batch, np.float32).compress(chosen, axis=1)
        parts.append((values.clip(-1, 1) * 127).astype(np.int8))
    return np.concatenate(parts)


def _magnitude(values: NDArray[Any]) -> Numbers:
    scaled: Numbers = np.log1p(values, dtype=np.float32) / 11
    return scaled


def _shifted(values: NDArray[Any], steps: int) -> NDArray[Any]:
    """By block: the value of the block so many steps later, or 0 past the ends."""
    shifted = np.zeros(len(values), values.dtype)
    if steps > 0:
        shifted[:-steps] = values[steps:]
    else:
        shifted[-steps:] = values[:steps]
    return shifted


def _window_means(values: Numbers, weights: Numbers, reach: int) -> _Columns:
    """Over the blocks before each block, then over those after it."""
    at = np.arange(len(values))
    low, high = np.array((at - reach, at + 1)), np.array((at, at + 1 + reach))
    low, high = np.maximum(low, 0), np.minimum(high, len(at))
    yield from range_sums(values * weights, low, high) / (range_sums(weights, low, high) + 1)


def _group_mean(group: Indices, values: NDArray[Any], weights: Numbers) -> Numbers:
    return (np.bincount(group, values * weights) / (np.bincount(group, weights) + 1))[group]


def _own_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, hashed = evidence.blocks, evidence.hashed
    links = blocks.link_size / blocks.size
    length = _magnitude(evidence.length)
    shares = hashed.glyphs.T / hashed.glyphs.sum(axis=1)
    is_heading = blocks.form == BlockForm.HEADING
    yield from (length, links, words.text / 6, blocks.form / 4, hashed.ending / 16)
    yield from np.sqrt(
        shares[[Glyph.OTHER, Glyph.DIGIT, Glyph.COMMA, Glyph.STOP, Glyph.CURRENCY, Glyph.UPPER]]
    )
    yield from (evidence.is_repeat, _magnitude(evidence.copies), _magnitude(blocks.end - blocks.start))
    # The words that a block shares with what the page says of itself.
    summaries = [evidence.metadata.title, evidence.metadata.description, evidence.metadata.structured_text]
    headlines = hash_words(summaries)
    for line in range(len(summaries)):
        is_used = np.zeros(WORD_BUCKETS, bool)
        is_used[headlines.bucket[headlines.text == line]] = True
        yield hashed.word_sum(is_used) / (hashed.word_count + 2)
    # A block about the page's subject shares its rarer words with the rest of the prose.
    mentions = np.sort(hashed.bucket[(evidence.prose > 80).take(hashed.text)])
    is_shared = np.zeros(WORD_BUCKETS, bool)
    is_shared[mentions[1:][mentions[1:] == mentions[:-1]]] = True
    yield hashed.word_sum(is_shared) / (hashed.word_count + 1)
    for steps in (-1, 1):
        yield from (_shifted(values, steps) for values in (length, links, words.text / 6, is_heading))
    for reach in (3, 12):
        yield from _window_means(words.text / 6, evidence.length, reach)
        yield from _window_means(links, evidence.length, reach)
    yield from _window_means(length, np.ones(len(blocks)), 4)

    pattern = evidence.pattern
    yield _magnitude(np.bincount(pattern))[pattern]
    yield np.sqrt(np.bincount(pattern, evidence.prose) / (evidence.prose.sum() + 1))[pattern]
    yield from (_group_mean(pattern, values, evidence.length) for values in (links, words.text / 6))
    # The heading above, such as "Related posts", speaks for its section.
    heading = np.maximum.accumulate(np.arange(len(blocks)) * is_heading)
    yield from (words.text[heading] / 6, links[heading], _magnitude(np.arange(len(blocks)) - heading))
    yield _group_mean(heading, words.text / 6, evidence.length)


def _markup_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, document = evidence.blocks, evidence.blocks.document
    holder, container = blocks.holder, blocks.container
    for tag in _LANDMARK_TAGS:
        yield document.within(document.tagged(tag))[holder]
    for tags in (("p",), ("div",), ("li",), ("h1",), ("h2",), ("h3",)):
        yield document.tagged(*tags)[container]
    muted = document.flags(
        [element for element, value in document.values_of("aria-hidden") if value == "true"]
    )
    yield document.within(muted)[holder]
    yield from (words.lineage[holder] / 8, words.name[holder] / 4, words.name[container] / 4)
    yield words.name[document.parent[container]] / 4
    # The worst and the best name on the way up, leaving out those of the page as a whole.
    prose = blocks.element_sum(evidence.prose)
    worst, best, above = (
        words.name * (prose < 0.8 * prose[0]),
        words.name * ~document.tagged("body", "html"),
        document.parent,
    )
    for _ in range(document.doublings):
        worst, best, above = np.minimum(worst, worst[above]), np.maximum(best, best[above]), above[above]
    yield from (worst[holder] / 4, best[holder] / 4)
    weights = evidence.prose + 1e-6
    for values in (words.lineage[holder] / 8, document.depth[container] / 16):
        yield values - (values * weights).sum() / weights.sum()


def _place_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, document, readability = evidence.blocks, evidence.blocks.document, evidence.readability
    at = np.arange(len(blocks))
    progress = np.cumsum(evidence.prose) / (evidence.prose.sum() + 1)
    yield from (at / len(blocks), progress, readability.chosen, _magnitude(readability.paragraph))
    is_title = document.tagged("h1")[blocks.container] & ~evidence.furniture
    title = int(np.argmax(is_title * (1 + (blocks.link_size == 0))))
    yield from (np.sign(at - title) * _magnitude(abs(at - title)), progress - progress[title])
    best = readability.best
    yield from (
        np.sign(gap) * _magnitude(abs(gap)) for gap in (at - blocks.first[best], at - blocks.last[best])
    )
    # How much of the page lies in the smallest element that holds both the block and a landmark.
    prose = blocks.element_sum(evidence.prose)
    for landmark in (best, int(blocks.container[title])):
        shared = document.nearest((np.arange(len(document)) <= landmark) & (document.after > landmark))[
            blocks.container
        ]
        yield from (prose[shared] / (prose[0] + 1), (document.depth[landmark] - document.depth[shared]) / 16)
        yield (document.depth[blocks.container] - document.depth[shared]) / 16


def _region_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, regions = evidence.blocks, evidence.surroundings
    for by_element in _element_features(evidence, words):
        yield from by_element.take(regions).astype(np.float32)
    first = blocks.first.take(regions)
    yield from (np.arange(len(blocks)) - first) / (blocks.last.take(regions) - first)


def _element_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, document, readability = evidence.blocks, evidence.blocks.document, evidence.readability
    count = np.maximum(blocks.last - blocks.first, 1)
    length = blocks.element_sum(evidence.length) + 1
    prose = blocks.element_sum(evidence.prose)
    yield np.sqrt(prose / (prose[0] + 1))
    yield prose / length
    yield _magnitude(length / count)
    yield _magnitude(count)
    yield blocks.element_sum(words.text * evidence.length) / length / 6
    yield words.lineage / 8
    yield readability.container / (readability.container[readability.best] + 1)
    for tags in (("img",), ("input", "button", "textarea", "select")):
        yield np.sqrt(document.subtree_sum(document.tagged(*tags)) / count) / 2


def _card_features(evidence: Evidence, words: WordScores) -> _Columns:
    """A card is one of several like siblings with several blocks each: a product, a post, a teaser."""
    blocks, document = evidence.blocks, evidence.blocks.document
    count = blocks.last - blocks.first
    groups = np.flatnonzero(count > 1)
    families = document.parent[groups] * len(document.kinds) + document.kind[groups]
    _, family, members = np.unique(families, return_inverse=True, return_counts=True)
    likes = np.zeros(len(document))
    likes[groups] = members[family]
    card = document.nearest(likes >= 3)[blocks.holder]
    grid, in_card = document.parent[card], card > 0
    prose, length = blocks.element_sum(evidence.prose), blocks.element_sum(evidence.length)
    prices = blocks.element_sum(evidence.hashed.glyphs[:, Glyph.CURRENCY] > 0)
    for values in (likes[card], count[card], np.arange(len(blocks)) - blocks.first[card], prices[card]):
        yield _magnitude(values * in_card)
    yield from (prose[grid] / (prose[0] + 1) * in_card, length[grid] / length[0] * in_card)
    yield (blocks.first[card] - blocks.first[grid]) / count[grid]
    yield np.full(len(blocks), evidence.length[in_card & ~evidence.furniture].sum() / length[0])
    for region in (*evidence.surroundings[[1, 4]], np.zeros_like(card)):
        yield np.sqrt(prices[region] / count[region])


def _page_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, document = evidence.blocks, evidence.blocks.document
    prose = evidence.prose.sum() + 1
    parts = [evidence.readability.chosen, evidence.length > 150]
    parts += [document.within(document.tagged(tag))[blocks.holder] for tag in ("main", "article")]
    values = (
        np.log1p(prose) / 12,
        prose / (evidence.length.sum() + 1),
        *(evidence.prose[part].sum() / prose for part in parts),
        round(words.known * 4) / 4,
        *(not genre.isdisjoint(evidence.metadata.genres) for genre in PAGE_GENRES),
    )
    yield from np.array(values, np.float32)[:, None].repeat(len(blocks), axis=1)
