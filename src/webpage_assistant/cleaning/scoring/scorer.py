"""The trained scorer: linear models over words, then boosted trees."""

import base64
import io
import zlib
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cleaning.parsing.document import Numbers
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.scoring.features import FeatureMatrix, WordScores, block_features
from webpage_assistant.cleaning.scoring.hashed_words import HashedWords

TREE_LEAVES = 16
WORD_WEIGHT_UNIT = 1 / 16
LEAF_UNIT = 1 / 1024
_BLOCKS_AT_ONCE = 256


@dataclass(frozen=True)
class Forest:
    """Trees as bit masks. Each test that a block fails strikes out leaves; it takes the first one left."""

    feature: NDArray[np.uint8]  # By node and tree, as are the next two.
    threshold: NDArray[np.int8]
    struck_leaves: NDArray[np.uint16]
    leaves: NDArray[np.int16]  # By tree and leaf.

    def odds(self, features: FeatureMatrix) -> Numbers:
        odds = np.zeros(features.shape[1])
        first_leaves = np.arange(len(self.leaves), dtype=np.int32)[:, None] * TREE_LEAVES - 1
        for start in range(0, len(odds), _BLOCKS_AT_ONCE):
            batch = np.ascontiguousarray(features[:, start : start + _BLOCKS_AT_ONCE])
            struck = np.zeros((len(self.leaves), batch.shape[1]), np.uint16)
            # A node of every tree at a time, so that the arrays stay in the processor's cache.
            for feature, threshold, leaves in zip(
                self.feature, self.threshold, self.struck_leaves, strict=True
            ):
                struck |= (batch.take(feature, axis=0) > threshold[:, None]) * leaves[:, None]
            leaf = np.bitwise_count(struck ^ (struck + 1)) + first_leaves
            odds[start : start + _BLOCKS_AT_ONCE] = self.leaves.take(leaf).sum(axis=0, dtype=np.int32)
        return odds * LEAF_UNIT


@dataclass(frozen=True)
class Lexicon:
    """Weights by word bucket."""

    text: NDArray[np.int8]
    name: NDArray[np.int8]
    lineage: NDArray[np.int8]

    def score(self, evidence: Evidence) -> WordScores:
        hashed, names = evidence.hashed, evidence.names
        return WordScores(
            text=_word_odds(hashed, self.text),
            known=np.count_nonzero(self.text.take(hashed.bucket)) / (len(hashed.bucket) + 1),
            name=_word_odds(names, self.name)[evidence.name],
            lineage=evidence.blocks.document.path_sum(_word_odds(names, self.lineage)[evidence.name]),
        )


@dataclass(frozen=True)
class Scorer:
    lexicon: Lexicon
    forest: Forest

    def chances(self, evidence: Evidence) -> Numbers:
        """By block: the probability that it is main content."""
        judged = ~evidence.furniture
        features = block_features(evidence, self.lexicon.score(evidence), judged)
        chances = np.zeros(len(judged))
        chances[judged] = 1 / (1 + np.exp(-self.forest.odds(features)))
        return chances

    def pack(self) -> str:
        stream = io.BytesIO()
        for part in astuple(self):
            for array in part:
                np.save(stream, array)
        return base64.b64encode(zlib.compress(stream.getvalue(), 9)).decode()

    @classmethod
    def unpack(cls, packed: str) -> "Scorer":
        stream = io.BytesIO(zlib.decompress(base64.b64decode(packed)))
        lexicon = Lexicon(*(np.load(stream) for _ in range(3)))
        return cls(lexicon, Forest(*(np.load(stream) for _ in range(4))))


def word_share(hashed: HashedWords) -> Numbers:
    """By text: how much each of its words counts, so that long texts do not run away."""
    return 1 / np.sqrt(hashed.word_count + 1)


def _word_odds(hashed: HashedWords, weights: NDArray[np.int8]) -> Numbers:
    return hashed.word_sum(weights) * word_share(hashed) * WORD_WEIGHT_UNIT
