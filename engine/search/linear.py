"""Softmax regression over sparse terms and dense vectors, learned by stochastic gradient descent."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import compact
from ..dense import Dense

EPOCHS = 6
MAX_EPOCHS = 40
ENOUGH_STEPS = 10_000
MAX_STEPS = 300_000
RATE = 0.5
BIAS = 0.3


@dataclass
class Linear:
    term_weights: Dense
    dense_weights: np.ndarray
    offsets: np.ndarray

    def scores(self, values: np.ndarray, columns: np.ndarray, dense: np.ndarray) -> np.ndarray:
        """For one text."""
        return values @ self.term_weights[columns] + dense @ self.dense_weights + self.offsets

    def all_scores(self, terms: csr_array, dense: np.ndarray) -> np.ndarray:
        used = np.unique(terms.indices)
        return terms[:, used] @ self.term_weights[used] + dense @ self.dense_weights + self.offsets


@dataclass
class Examples:
    terms: csr_array
    dense: np.ndarray
    labels: np.ndarray
    classes: int

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(self.terms[rows], self.dense[rows], self.labels[rows], self.classes)


def learn_softmax(examples: Examples, seed: int) -> Linear:
    """Stopping after a few epochs is the only regularisation."""
    terms, count, random = compact(examples.terms), len(examples.labels), np.random.default_rng(seed)
    epochs = np.clip(ENOUGH_STEPS // count, EPOCHS, MAX_EPOCHS)
    order = np.concatenate([random.permutation(count) for _ in range(epochs)])[: max(MAX_STEPS, 2 * count)]
    centre, whitening = examples.dense.mean(axis=0), _half_whitening(examples.dense)
    dense = np.column_stack(((examples.dense - centre) @ whitening, np.full(count, BIAS, np.float32)))
    weights = np.zeros((terms.shape[1] + dense.shape[1], examples.classes), np.float32)
    _descend(terms.indptr, terms.indices, terms.data, dense, examples.labels, order, weights)
    dense_weights = whitening @ weights[terms.shape[1] : -1]
    return Linear(Dense.of(weights[: terms.shape[1]]), dense_weights, BIAS * weights[-1] - centre @ dense_weights)


def _half_whitening(vectors: np.ndarray) -> np.ndarray:
    """Evens out the directions of the vectors part of the way, so that descent learns the faint ones too."""
    variances, directions = np.linalg.eigh(np.cov(vectors, rowvar=False))
    variances = np.maximum(variances, 0) + 1e-12
    scales = (variances + variances.mean() / 10) ** -0.25
    return (directions * scales * np.sqrt(variances.sum() / (variances * scales**2).sum())).astype(np.float32)


@njit(nogil=True, cache=True, fastmath=True)
def _descend(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
) -> None:
    first_dense = len(weights) - dense.shape[1]
    errors = np.empty(weights.shape[1], np.float32)
    for step in range(len(order)):
        row = order[step]
        errors[:] = 0
        for entry in range(starts[row], starts[row + 1]):
            _add(errors, values[entry], weights[columns[entry]])
        for column in range(dense.shape[1]):
            _add(errors, dense[row, column], weights[first_dense + column])
        _softmax(errors)
        errors[labels[row]] -= 1
        rate = np.float32(-RATE * (1 - step / len(order)))
        for entry in range(starts[row], starts[row + 1]):
            _add(weights[columns[entry]], rate * values[entry], errors)
        for column in range(dense.shape[1]):
            _add(weights[first_dense + column], rate * dense[row, column], errors)


@njit(nogil=True, cache=True, fastmath=True)
def _softmax(scores: np.ndarray) -> None:
    highest, total = scores.max(), np.float32(0)
    for column in range(len(scores)):
        scores[column] = np.exp(max(scores[column] - highest, np.float32(-30)))  # Denormal numbers are slow.
        total += scores[column]
    for column in range(len(scores)):
        scores[column] /= total


@njit(nogil=True, cache=True, fastmath=True, inline="always")
def _add(total: np.ndarray, factor: float, row: np.ndarray) -> None:
    for column in range(len(total)):
        total[column] += factor * row[column]
