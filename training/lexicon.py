"""Fits the linear models over hashed words."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

from training.examples import Example
from webpage_assistant.cleaning.scoring.hashed_words import WORD_BUCKETS, HashedWords
from webpage_assistant.cleaning.scoring.scorer import WORD_WEIGHT_UNIT, Lexicon, word_share

# A word gets a weight only if this many sites use it, which also rules out weights for one site.
MIN_SITES = {"text": 20, "name": 4, "lineage": 4}
PENALTY = {"text": 0.02, "name": 0.03, "lineage": 0.25}
STEPS = 25


@dataclass(frozen=True)
class Rows:
    """One page's part of a logistic regression."""

    site: str
    words: sparse.csr_array
    label: np.ndarray
    weight: np.ndarray


def lexicon_rows(example: Example) -> dict[str, Rows]:
    evidence, weight = example.evidence, example.weight
    blocks = evidence.blocks
    taught = np.flatnonzero(weight)
    names = _word_matrix(evidence.names)[evidence.name]
    ancestry = sparse.csr_array((blocks.first <= taught[:, None]) & (taught[:, None] < blocks.last))
    held = blocks.element_sum(weight)
    elements = np.flatnonzero(held > 1e-9)
    share = (blocks.element_sum(weight * example.label)[elements] / held[elements]).clip(0, 1)
    return {
        "text": Rows(
            example.site, _word_matrix(evidence.hashed)[taught], example.label[taught], weight[taught]
        ),
        "name": Rows(example.site, names[elements], share, np.minimum(held[elements], 0.1)),
        "lineage": Rows(example.site, ancestry @ names, example.label[taught], weight[taught]),
    }


def fit_lexicon(pages: list[dict[str, Rows]]) -> Lexicon:
    return Lexicon(**{part: _fit_weights([page[part] for page in pages], part) for part in PENALTY})


def _word_matrix(hashed: HashedWords) -> sparse.csr_array:
    values = word_share(hashed)[hashed.text].astype(np.float32)
    return sparse.csr_array((values, (hashed.text, hashed.bucket)), (len(hashed.ending), WORD_BUCKETS))


def _fit_weights(pages: list[Rows], part: str) -> np.ndarray:
    used = defaultdict(lambda: np.zeros(WORD_BUCKETS, bool))
    for page in pages:
        used[page.site][page.words.indices] = True
    common = np.flatnonzero(np.sum(list(used.values()), axis=0, dtype=np.int16) >= MIN_SITES[part])
    words = sparse.vstack([page.words for page in pages], format="csr")[:, common]
    label = np.concatenate([page.label for page in pages]).astype(np.float32)
    weight = np.concatenate([page.weight for page in pages]).astype(np.float32)
    # Scaling each weight by its curvature lets a few steps do.
    scale = 1 / np.sqrt(words.power(2).T @ weight / 4 + PENALTY[part])

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = (scaled * scale).astype(np.float32)
        odds = words @ weights
        value = weight @ (np.maximum(odds, 0) + np.log1p(np.exp(-abs(odds))) - label * odds)
        slope = words.T @ (weight * (special.expit(odds) - label)) + PENALTY[part] * weights
        return float(value + PENALTY[part] * weights @ weights / 2), (slope * scale).astype(float)

    fitted = optimize.minimize(
        loss, np.zeros(len(common)), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}
    )
    weights = np.zeros(WORD_BUCKETS, np.int8)
    weights[common] = np.round(fitted.x * scale / WORD_WEIGHT_UNIT).clip(-127, 127)
    return weights
