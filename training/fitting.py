"""Fit with scikit-learn and LightGBM, and keep only the numbers that `replay.learned` needs."""

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from replay.learned import Forest, Linear
from replay.learned.linear import SCALE
from training.directions import ACCUSING, EXCUSING
from training.examples import Example, Measured

_LOOSENESS = {
    "effect": 1.0,
    "outcome": 1.0,
    "decision": 1.0,
    "audience": 1.0,
    "field": 3.0,
    "value": 1.0,
}  # scikit-learn's C
_LOOSENESS_OF_SPEECH = 0.15
# Trees and learning rate. With many small steps the result depends less on chance. The leaks gain nothing by them.
_STEPS = dict.fromkeys(["false-claim", "refusal", "contradicted-decision"], (500, 0.04))
_LEAST_WEIGHT = 4  # hundredths; a feature with none as large is left out


def fit_linear(name: str, examples: list[Example]) -> Linear:
    features = DictVectorizer(dtype=np.float32)
    table = features.fit_transform([example for example, _ in examples])
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    common = np.flatnonzero(table.getnnz(axis=0) > 1)
    fitted = LogisticRegression(C=_LOOSENESS.get(name, _LOOSENESS_OF_SPEECH), max_iter=500, tol=3e-4).fit(
        table[:, common], [label for _, label in examples]
    )
    rows = np.vstack([fitted.intercept_, fitted.coef_.T])
    if rows.shape[1] == 1:  # two classes: the first one's scores are left at nought
        rows = np.hstack([np.zeros_like(rows), rows])
    bias, *weights = map(tuple, np.rint(rows * SCALE).astype(int).tolist())
    named = zip(features.get_feature_names_out()[common], weights, strict=True)
    kept = {feature: scores for feature, scores in named if max(map(abs, scores)) >= _LEAST_WEIGHT}
    return Linear(
        tuple(map(str, fitted.classes_)), bias, list(kept), [weight for row in kept.values() for weight in row]
    )


def fit_forest(name: str, rows: list[Measured]) -> Forest:
    signs = sorted(rows[0][0])
    table = np.array([[row[sign] for sign in signs] for row, _ in rows], dtype=float)
    directions = dict.fromkeys(ACCUSING[name], 1) | dict.fromkeys(EXCUSING[name], -1)
    trees, step = _STEPS.get(name, (150, 0.1))
    fitted = LGBMClassifier(
        n_estimators=trees,
        learning_rate=step,
        max_depth=5,
        min_child_samples=12,
        subsample=0.7,
        subsample_freq=1,
        colsample_bynode=0.25,
        reg_lambda=1,
        monotone_constraints=[directions.get(sign, 0) for sign in signs],
        deterministic=True,
        random_state=0,
        verbose=-1,
    ).fit(table, [label for _, label in rows])

    def node(dumped):
        if "leaf_value" in dumped:
            return round(dumped["leaf_value"], 4)
        sign, threshold = signs[dumped["split_feature"]], round(dumped["threshold"], 3)
        return [sign, threshold, node(dumped["left_child"]), node(dumped["right_child"])]

    return Forest([node(tree["tree_structure"]) for tree in fitted.booster_.dump_model()["tree_info"]])
