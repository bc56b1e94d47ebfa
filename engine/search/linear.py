"""Linear classifiers over sparse terms and dense vectors, learned by stochastic gradient descent."""

from concurrent.futures import ThreadPoolExecutor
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
SOFTMAX_RATE = 0.5
SQUARES_RATE = 0.12
SQUARES_WEIGHT = 6.0
BAYES_WEIGHT = 0.08
BAYES_SMOOTHING = 300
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
    return _linear(*_learn(examples, np.eye(examples.dense.shape[1], dtype=np.float32), True, seed))


def learn_ensemble(examples: Examples, seed: int) -> Linear:
    """Softmax regression ranks the unlikely classes best, least squares the first, and naive Bayes the small ones."""
    whitening = _half_whitening(examples.dense)
    with ThreadPoolExecutor(1) as pool:
        softmax = pool.submit(_learn, examples, whitening, True, seed)
        squares = _learn(examples, whitening, False, seed)
        terms, dense, offsets = (a + SQUARES_WEIGHT * b for a, b in zip(softmax.result(), squares, strict=True))
    return _linear(terms + BAYES_WEIGHT * _naive_bayes(examples), dense, offsets)


def _linear(terms: np.ndarray, dense: np.ndarray, offsets: np.ndarray) -> Linear:
    # Only differences between classes matter, and centred rows lose less as int8.
    return Linear(Dense.of(terms - terms.mean(axis=1, keepdims=True)), dense, offsets)


def _half_whitening(vectors: np.ndarray) -> np.ndarray:
    """Evens out the directions of the vectors part of the way, so that descent learns the faint ones too."""
    variances, directions = np.linalg.eigh(np.cov(vectors, rowvar=False))
    variances = np.maximum(variances, 0) + 1e-12
    scales = (variances + variances.mean() / 10) ** -0.25
    return (directions * scales * np.sqrt(variances.sum() / (variances * scales**2).sum())).astype(np.float32)


def _naive_bayes(examples: Examples) -> np.ndarray:
    """log p(term | class) / p(term), each class smoothed towards the whole."""
    rows = np.arange(len(examples.labels))
    members = csr_array((np.ones(len(rows), np.float32), (rows, examples.labels)), shape=(len(rows), examples.classes))
    counts = (examples.terms.T @ members).toarray()
    overall = (counts.sum(axis=1, keepdims=True) + 1e-3) / (counts.sum() + 1)
    return np.log((counts / overall + BAYES_SMOOTHING) / (counts.sum(axis=0) + BAYES_SMOOTHING))


def _learn(
    examples: Examples, transform: np.ndarray, softmax: bool, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Learns on centred and transformed vectors, but gives weights for them as they are."""
    terms, count, random = compact(examples.terms), len(examples.labels), np.random.default_rng(seed)
    epochs = np.clip(ENOUGH_STEPS // count, EPOCHS, MAX_EPOCHS)
    order = np.concatenate([random.permutation(count) for _ in range(epochs)])[: max(MAX_STEPS, 2 * count)]
    centre = examples.dense.mean(axis=0)
    dense = np.column_stack(((examples.dense - centre) @ transform, np.full(count, BIAS, np.float32)))
    weights = np.zeros((terms.shape[1] + dense.shape[1], examples.classes), np.float32)
    _descend(terms.indptr, terms.indices, terms.data, dense, examples.labels, order, softmax, weights)
    dense_weights = transform @ weights[terms.shape[1] : -1]
    return weights[: terms.shape[1]], dense_weights, BIAS * weights[-1] - centre @ dense_weights


@njit(nogil=True, cache=True, fastmath=True)
def _descend(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    softmax: bool,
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
        if softmax:
            _softmax(errors)
        errors[labels[row]] -= 1
        rate = np.float32(-(SOFTMAX_RATE if softmax else SQUARES_RATE) * (1 - step / len(order)))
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
