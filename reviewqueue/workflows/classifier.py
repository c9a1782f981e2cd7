"""Categories from examples: ridge regression on their embeddings, with probabilities checked on left-out examples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reviewqueue.llm.client import Vectors

RIDGE = 0.7
# From bold to wary. Examples that contradict each other call for a later one.
TEMPERATURES = (0.135, 0.155, 0.175, 0.2, 0.25, 0.3, 0.4, 0.6, 1.0)
# What "none of these" scores. A text unlike every example scores near 0 everywhere, and so gets no confidence.
NONE_OF_THESE = 0.1
# Leaving out one of fewer examples than this says nothing about how far the category can be trusted.
ENOUGH = 8

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Classifier:
    coefficients: Floats
    temperature: float

    def probabilities(self, vector: Vectors) -> Floats:
        """One per label. What they lack of 1 is the chance that no label fits."""
        return _softmax(vector @ self.coefficients, self.temperature)


def _softmax(scores: Floats, temperature: float) -> Floats:
    odds = np.exp((scores - NONE_OF_THESE) / temperature)
    return odds / (1 + odds.sum(axis=-1, keepdims=True))


def fit(vectors: Vectors, labels: NDArray[np.intp], weights: Floats, label_count: int, *, typical: bool) -> Classifier:
    """`typical` examples are real messages. Invented ones are tidier than what will come, and earn less trust."""
    counts = np.bincount(labels, minlength=label_count)[labels]
    # A new category's three examples must not drown in another's hundred.
    weights = weights * np.sqrt(counts.mean() / counts)
    rows, targets = vectors.astype(np.float64), np.eye(label_count)[labels]
    weighted = rows.T * weights
    solver = np.linalg.inv(weighted @ rows + RIDGE * np.eye(rows.shape[1])) @ weighted
    coefficients = solver @ targets
    # Ridge regression tells, without fitting again, what it would say of each example had it not seen it.
    leverage = np.einsum("ij,ji->i", rows, solver)[:, None]
    unseen = (rows @ coefficients - leverage * targets) / (1 - leverage)
    tested = counts >= ENOUGH

    def surprise(temperature: float) -> float:
        right = (_softmax(unseen, temperature) * targets).sum(axis=1)
        return -float(weights[tested] @ np.log(right[tested] + 1e-9))

    return Classifier(coefficients, min(TEMPERATURES if typical else TEMPERATURES[1:], key=surprise))
