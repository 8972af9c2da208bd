"""The numbers by which trees judge a block. Each lies between -1 and 1, and is stored in a byte.

Changing any of them, or their order, means training again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cleaning.blocks import BlockForm
from webpage_assistant.cleaning.document import Indices, Numbers, range_sums
from webpage_assistant.cleaning.evidence import Evidence
from webpage_assistant.cleaning.pacing import Checkpoint, paced
from webpage_assistant.cleaning.vocabulary import PAGE_GENRES
from webpage_assistant.cleaning.wording import WORD_BUCKETS, Glyph, read_wording

FeatureMatrix = NDArray[np.int8]  # By feature and block.
_Columns = Iterator[NDArray[Any]]
_LANDMARK_TAGS = (
    "main",
    "article",
    "aside",
    "header",
    "footer",
    "form",
    "section",
    "figure",
    "blockquote",
    "li",
    "table",
    "details",
    "button",
    "label",
)


@dataclass(frozen=True)
class WordScores:
    """The log-odds of being content that linear models give to words."""

    text: Numbers  # By block.
    known: float  # The share of the page's words that the model knows: low in other languages.
    name: Numbers  # By element, for its own name.
    lineage: Numbers  # By element, for its name and its ancestors'.


def block_features(evidence: Evidence, words: WordScores) -> FeatureMatrix:
    groups = (_own_features, _markup_features, _place_features, _region_features, _page_features)
    columns = chain.from_iterable(group(evidence, words) for group in groups)
    return _packed(columns, evidence.blocks.document.checkpoint)


def _packed(columns: Iterable[NDArray[Any]], checkpoint: Checkpoint) -> FeatureMatrix:
    parts = []
    waiting: list[NDArray[Any]] = []
    for column in chain(paced(columns, checkpoint, 1), [None]):
        if column is not None:
            waiting.append(column)
        if waiting and (column is None or len(waiting) * len(column) > 100_000):
            parts.append((np.array(waiting, np.float32).clip(-1, 1) * 127).astype(np.int8))
            waiting = []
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
    for low, high in ((np.maximum(at - reach, 0), at), (at + 1, np.minimum(at + 1 + reach, len(at)))):
        yield range_sums(values * weights, low, high) / (range_sums(weights, low, high) + 1)


def _group_mean(group: Indices, values: NDArray[Any], weights: Numbers) -> Numbers:
    return (np.bincount(group, values * weights) / (np.bincount(group, weights) + 1))[group]


def _own_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, wording = evidence.blocks, evidence.wording
    links = blocks.link_size / blocks.size
    length = _magnitude(evidence.length)
    shares = wording.glyphs.T / wording.glyphs.sum(axis=1)
    is_heading = blocks.form == BlockForm.HEADING
    yield from (length, links, words.text / 6, blocks.form / 4, wording.ending / 16)
    yield from np.sqrt(
        shares[[Glyph.OTHER, Glyph.DIGIT, Glyph.COMMA, Glyph.STOP, Glyph.CURRENCY, Glyph.UPPER]]
    )
    yield from (evidence.is_repeat, _magnitude(evidence.copies), _magnitude(blocks.end - blocks.start))
    headlines = read_wording(
        [evidence.metadata.title, evidence.metadata.description], blocks.document.checkpoint
    )
    for line in range(2):
        is_used = np.zeros(WORD_BUCKETS, bool)
        is_used[headlines.bucket[headlines.text == line]] = True
        yield wording.word_sum(is_used) / (wording.word_count + 2)
    # A block about the page's subject shares its rarer words with the rest of the prose.
    mentions = np.bincount(wording.bucket[(evidence.prose > 80)[wording.text]], minlength=WORD_BUCKETS)
    yield np.bincount(wording.text, mentions[wording.bucket] > 1, len(blocks)) / (wording.word_count + 1)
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
    yield (words.lineage[holder] - np.average(words.lineage[holder], weights=evidence.prose + 1e-6)) / 8
    yield (
        document.depth[container] - np.average(document.depth[container], weights=evidence.prose + 1e-6)
    ) / 16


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
    blocks, document, readability = evidence.blocks, evidence.blocks.document, evidence.readability
    count = np.maximum(blocks.last - blocks.first, 1)
    length = blocks.element_sum(evidence.length) + 1
    prose = blocks.element_sum(evidence.prose)
    by_element = np.array(
        [
            np.sqrt(prose / (prose[0] + 1)),
            prose / length,
            _magnitude(length / count),
            _magnitude(count),
            blocks.element_sum(words.text * evidence.length) / length / 6,
            words.lineage / 8,
            readability.container / (readability.container[readability.best] + 1),
            np.sqrt(document.subtree_sum(document.tagged("img")) / count) / 2,
            np.sqrt(document.subtree_sum(document.tagged("input", "button", "textarea", "select")) / count)
            / 2,
        ],
        np.float32,
    )
    for region in evidence.surroundings:
        yield from by_element.take(region, axis=1)
        yield (np.arange(len(blocks)) - blocks.first[region]) / count[region]


def _page_features(evidence: Evidence, words: WordScores) -> _Columns:
    prose = evidence.prose.sum() + 1
    values = (
        np.log1p(prose) / 12,
        prose / (evidence.length.sum() + 1),
        evidence.prose[evidence.readability.chosen].sum() / prose,
        evidence.prose[evidence.length > 150].sum() / prose,
        evidence.prose[
            evidence.blocks.document.within(evidence.blocks.document.tagged("main"))[evidence.blocks.holder]
        ].sum()
        / prose,
        evidence.prose[
            evidence.blocks.document.within(evidence.blocks.document.tagged("article"))[
                evidence.blocks.holder
            ]
        ].sum()
        / prose,
        round(words.known * 4) / 4,
        *(not genre.isdisjoint(evidence.metadata.genres) for genre in PAGE_GENRES),
    )
    yield from np.broadcast_to(np.array(values)[:, None], (len(values), len(evidence.blocks)))
