"""The numbers by which trees judge a block. Each lies between -1 and 1, and is stored in a byte.

Changing any of them, or their order, means training again.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.parsing.document import Flags, Indices, Numbers, range_sums
from webpage_assistant.cleaning.parsing.markup_names import PAGE_GENRES
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.scoring.hashed_words import WORD_BUCKETS, Glyph

FeatureMatrix = NDArray[np.int8]  # By feature and block.
_Columns = Iterator[tuple[str, NDArray[Any]]]
_SURROUNDINGS = ("group", "larger group", "region", "large region")
_VALUES_AT_ONCE = 40_000
_LANDMARK_TAGS = ("main", "article", "aside", "section", "figure", "li")


@dataclass(frozen=True)
class WordScores:
    """The log-odds of being content that linear models give to words."""

    text: Numbers  # By block.
    known: float  # The share of the page's words that the model knows: low in other languages.
    name: Numbers  # By element, for its own name.
    lineage: Numbers  # By element, for its name and its ancestors'.


def block_features(evidence: Evidence, words: WordScores, chosen: Flags) -> FeatureMatrix:
    """The features of the chosen blocks."""
    columns = (column for _, column in named_features(evidence, words))
    parts = []
    while batch := list(islice(columns, 1 + _VALUES_AT_ONCE // len(chosen))):
        values = np.array(batch, np.float32).compress(chosen, axis=1)
        parts.append((values.clip(-1, 1) * 127).astype(np.int8))
    return np.concatenate(parts)


def named_features(evidence: Evidence, words: WordScores) -> _Columns:
    """Each feature's name, and its value by block."""
    for group in (
        _own_features,
        _neighbour_features,
        _markup_features,
        _place_features,
        _region_features,
        _card_features,
        _page_features,
    ):
        yield from group(evidence, words)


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


def _signed_magnitude(values: NDArray[Any]) -> Numbers:
    signed: Numbers = np.sign(values) * _magnitude(abs(values))
    return signed


def _window_means(name: str, values: Numbers, weights: Numbers, reach: int) -> _Columns:
    at = np.arange(len(values))
    low, high = np.array((at - reach, at + 1)), np.array((at, at + 1 + reach))
    low, high = np.maximum(low, 0), np.minimum(high, len(at))
    before, after = range_sums(values * weights, low, high) / (range_sums(weights, low, high) + 1)
    yield f"{name} of the {reach} blocks before", before
    yield f"{name} of the {reach} blocks after", after


def _group_mean(group: Indices, values: NDArray[Any], weights: Numbers) -> Numbers:
    return (np.bincount(group, values * weights) / (np.bincount(group, weights) + 1))[group]


def _own_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, hashed = evidence.blocks, evidence.hashed
    yield "length", _magnitude(evidence.length)
    yield "link share", blocks.link_size / blocks.size
    yield "word score", words.text / 6
    yield "form", blocks.form / 4
    yield "last glyph", hashed.ending / 16
    sampled = hashed.glyphs.sum(axis=1)
    for glyph in (Glyph.OTHER, Glyph.DIGIT, Glyph.UPPER):
        yield f"share of {glyph.name} glyphs", np.sqrt(hashed.glyphs[:, glyph.value] / sampled)
    yield "is a repeat", evidence.is_repeat
    is_used = np.zeros(WORD_BUCKETS, bool)
    is_used[evidence.summary] = True
    yield "words shared with the title and description", hashed.word_sum(is_used) / (hashed.word_count + 2)
    # A block about the page's subject shares its rarer words with the rest of the prose.
    mentions = np.sort(hashed.bucket[(evidence.prose > 80).take(hashed.text)])
    is_shared = np.zeros(WORD_BUCKETS, bool)
    is_shared[mentions[1:][mentions[1:] == mentions[:-1]]] = True
    yield "words shared with the prose", hashed.word_sum(is_shared) / (hashed.word_count + 1)


def _neighbour_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, pattern = evidence.blocks, evidence.pattern
    links, length, score = blocks.link_size / blocks.size, _magnitude(evidence.length), words.text / 6
    is_heading = blocks.form == BlockForm.HEADING
    for name, values in (("link share", links), ("headingness", is_heading)):
        yield f"{name} of the block before", _shifted(values, -1)
    for name, values in (("length", length), ("link share", links), ("word score", score)):
        yield f"{name} of the block after", _shifted(values, 1)
    yield from _window_means("link share", links, evidence.length, 3)

    yield "blocks of its pattern", _magnitude(np.bincount(pattern))[pattern]
    pattern_share = np.sqrt(np.bincount(pattern, evidence.prose) / (evidence.prose.sum() + 1))[pattern]
    yield "prose in its pattern", pattern_share
    yield "link share of its pattern", _group_mean(pattern, links, evidence.length)
    yield "word score of its pattern", _group_mean(pattern, score, evidence.length)
    # The heading above, such as "Related posts", speaks for its section.
    heading = np.maximum.accumulate(np.arange(len(blocks)) * is_heading)
    yield "word score of its heading", score[heading]
    yield "link share of its heading", links[heading]
    yield "blocks since its heading", _magnitude(np.arange(len(blocks)) - heading)
    yield "link share of its section", _group_mean(heading, links, evidence.length)
    # The body of a text is set in one pattern, and what lies outside its first and last block is seldom text.
    is_body = pattern == pattern[pattern_share.argmax()]
    body = is_body.nonzero()[0]
    yield "blocks since the body began", _signed_magnitude(np.arange(len(blocks)) - body[0])
    yield "blocks since the body ended", _signed_magnitude(np.arange(len(blocks)) - body[-1])
    yield "body in its section", _group_mean(heading, is_body, evidence.length)
    yield from _window_means("body", is_body * 1.0, evidence.length, 4)
    rest = evidence.prose * is_body
    yield "body still to come", _magnitude(np.maximum(rest.sum() - rest.cumsum(), 0))


def _markup_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, document = evidence.blocks, evidence.blocks.document
    holder, container = blocks.holder, blocks.container
    for tag in _LANDMARK_TAGS:
        yield f"within {tag}", document.within(document.tagged(tag))[holder]
    for tag in ("p", "div", "li", "h2", "h3"):
        yield f"is {tag}", document.tagged(tag)[container]
    yield "lineage score", words.lineage[holder] / 8
    yield "name score of its holder", words.name[holder] / 4
    yield "name score of its container", words.name[container] / 4
    yield "name score of its parent", words.name[document.parent[container]] / 4
    # The worst and the best name on the way up, leaving out those of the page as a whole.
    prose = evidence.held_prose
    worst = words.name * (prose < 0.8 * prose[0])
    best = words.name * ~document.tagged("body", "html")
    above = document.parent
    for _ in range(document.doublings):
        worst, best, above = np.minimum(worst, worst[above]), np.maximum(best, best[above]), above[above]
    yield "worst name above", worst[holder] / 4
    yield "best name above", best[holder] / 4
    weights = evidence.prose + 1e-6
    for name, values in (
        ("lineage score", words.lineage[holder] / 8),
        ("depth", document.depth[container] / 16),
    ):
        yield f"{name} against the page's", values - (values * weights).sum() / weights.sum()


def _place_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, document, readability = evidence.blocks, evidence.blocks.document, evidence.readability
    at = np.arange(len(blocks))
    progress = np.cumsum(evidence.prose) / (evidence.prose.sum() + 1)
    yield "share of blocks before it", at / len(blocks)
    yield "share of prose before it", progress
    yield "chosen by Readability", readability.chosen
    yield "Readability's points", _magnitude(readability.paragraph)
    is_title = document.tagged("h1")[blocks.container] & ~evidence.furniture
    title = int(np.argmax(is_title * (1 + (blocks.link_size == 0))))
    yield "blocks since the title", _signed_magnitude(at - title)
    yield "prose since the title", progress - progress[title]
    best = readability.best
    yield "blocks since Readability's choice began", _signed_magnitude(at - blocks.first[best])
    yield "blocks since Readability's choice ended", _signed_magnitude(at - blocks.last[best])
    # The smallest element that holds both the block and a landmark.
    for name, landmark in (("Readability's choice", best), ("the title", int(blocks.container[title]))):
        holds_landmark = (document.elements <= landmark) & (document.after > landmark)
        shared = document.nearest(holds_landmark)[blocks.container]
        yield f"steps up from {name}", (document.depth[landmark] - document.depth[shared]) / 16
        yield f"steps up towards {name}", (document.depth[blocks.container] - document.depth[shared]) / 16


def _region_features(evidence: Evidence, words: WordScores) -> _Columns:
    for name, by_element in _element_features(evidence, words):
        for region, row in zip(_SURROUNDINGS, by_element.take(evidence.surroundings), strict=True):
            yield f"{name} in its {region}", row


def _element_features(evidence: Evidence, words: WordScores) -> _Columns:
    """These are by element."""
    blocks, document, readability = evidence.blocks, evidence.blocks.document, evidence.readability
    count = np.maximum(blocks.last - blocks.first, 1)
    length = evidence.held_length + 1
    prose = evidence.held_prose
    yield "share of the page's prose", np.sqrt(prose / (prose[0] + 1))
    yield "density of prose", prose / length
    yield "mean length", _magnitude(length / count)
    yield "blocks", _magnitude(count)
    yield "lineage score", words.lineage / 8
    yield "Readability's points", readability.container / (readability.container[readability.best] + 1)
    controls = document.subtree_sum(document.tagged("input", "button", "textarea", "select"))
    yield "controls", np.sqrt(controls / count) / 2


def _card_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, document = evidence.blocks, evidence.blocks.document
    count = blocks.last - blocks.first
    card = evidence.card
    grid, in_card = document.parent[card], card > 0
    prose, length = evidence.held_prose, evidence.held_length
    prices = blocks.element_sum(evidence.hashed.glyphs[:, Glyph.CURRENCY] > 0)
    yield "prose in its grid", prose[grid] / (prose[0] + 1) * in_card
    yield "text in its grid", length[grid] / length[0] * in_card
    in_cards = evidence.length[in_card & ~evidence.furniture].sum() / length[0]
    yield "share of the page in cards", np.full(len(blocks), in_cards)
    region = evidence.surroundings[_SURROUNDINGS.index("region")]
    yield "prices in its region", np.sqrt(prices[region] / count[region])
    yield "prices on the page", np.full(len(blocks), np.sqrt(prices[0] / count[0]))


def _page_features(evidence: Evidence, words: WordScores) -> _Columns:
    blocks, document = evidence.blocks, evidence.blocks.document
    prose = evidence.prose.sum() + 1
    parts = {"Readability's choice": evidence.readability.chosen, "long blocks": evidence.length > 150}
    parts["article"] = document.within(document.tagged("article"))[blocks.holder]
    values = {
        "prose on the page": np.log1p(prose) / 12,
        "density of prose on the page": prose / (evidence.length.sum() + 1),
        **{f"share of prose in {name}": evidence.prose[part].sum() / prose for name, part in parts.items()},
        "share of words known": round(words.known * 4) / 4,
        **{
            f"marked as {name}": not types.isdisjoint(evidence.metadata.genres)
            for name, types in PAGE_GENRES.items()
        },
    }
    columns = np.array(list(values.values()), np.float32)[:, None].repeat(len(blocks), axis=1)
    yield from zip(values, columns, strict=True)
