"""Fits boosted trees with LightGBM and rewrites them in the cleaner's own form."""

import lightgbm
import numpy as np

from webpage_assistant.cleaning.scoring.scorer import LEAF_UNIT, TREE_LEAVES, Forest

PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": TREE_LEAVES,
    "learning_rate": 0.14,
    "extra_trees": True,
    "feature_fraction": 0.35,
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 1.0,
    "lambda_l2": 5.0,
    "max_bin": 63,
    "use_missing": False,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "seed": 1,
    "verbose": -1,
}


def fit_forest(features: np.ndarray, label: np.ndarray, weight: np.ndarray, trees: int) -> Forest:
    data = lightgbm.Dataset(features.T.astype(np.float32), label, weight=weight)
    booster = lightgbm.train(PARAMETERS, data, trees)
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    nodes = np.zeros((3, TREE_LEAVES - 1, len(roots)), int)
    leaves = np.zeros((len(roots), TREE_LEAVES), np.int16)
    for tree, root in enumerate(roots):
        tests: list[tuple[int, int, int]] = []
        values: list[float] = []
        _flatten(root, tests, values)
        nodes[:, : len(tests), tree] = np.reshape(tests, (-1, 3)).T
        leaves[tree, : len(values)] = np.round(np.array(values) / LEAF_UNIT)
    forest = Forest(nodes[0].astype(np.uint8), nodes[1].astype(np.int8), nodes[2].astype(np.uint16), leaves)
    sample = features[:, :1000]
    expected = booster.predict(sample.T.astype(np.float32), raw_score=True, num_threads=1)
    np.testing.assert_allclose(forest.odds(sample), expected, atol=trees * LEAF_UNIT / 2)
    return forest


def _flatten(node: dict, tests: list[tuple[int, int, int]], values: list[float]) -> None:
    """Numbers the leaves from the left. Failing a test strikes out those on its left side."""
    if "leaf_value" in node:
        values.append(node["leaf_value"])
        return
    first = len(values)
    _flatten(node["left_child"], tests, values)
    tests.append((node["split_feature"], int(np.floor(node["threshold"])), (1 << len(values)) - (1 << first)))
    _flatten(node["right_child"], tests, values)
