"""A linear classifier over sparse and dense features, by stochastic gradient descent."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numba import njit

EPOCHS = 6
MAX_EPOCHS = 40
ENOUGH_STEPS = 10_000
SOFTMAX_RATE = 0.5
SQUARES_RATE = 0.12
SQUARES_WEIGHT = 12.0


class Examples(NamedTuple):
    values: np.ndarray
    columns: np.ndarray
    starts: np.ndarray
    dense: np.ndarray
    labels: np.ndarray


def learn_linear(examples: Examples, rows: np.ndarray, initial: np.ndarray, seed: int) -> np.ndarray:
    """features x classes, sparse features first, from these rows of the examples.

    Softmax regression ranks the unlikely classes better and least squares picks the first better, so both are summed.
    """
    random = np.random.default_rng(seed)
    epochs = int(np.clip(ENOUGH_STEPS // len(rows), EPOCHS, MAX_EPOCHS))
    order = np.concatenate([random.permutation(rows) for _ in range(epochs)])
    softmax, squares = initial.copy(), np.zeros_like(initial)
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(_descend, examples, order, softmax, SOFTMAX_RATE, True)
        _descend(examples, order, squares, SQUARES_RATE, False)
        other.result()
    return softmax + SQUARES_WEIGHT * squares


@njit(nogil=True, cache=True, fastmath=True)
def _descend(examples: Examples, order: np.ndarray, weights: np.ndarray, rate: float, softmax: bool) -> None:
    width = examples.dense.shape[1]
    dense_columns = np.arange(len(weights) - width, len(weights))
    errors = np.empty(weights.shape[1], np.float32)
    for step, row in enumerate(order):
        entries = slice(examples.starts[row], examples.starts[row + 1])
        parts = (examples.columns[entries], examples.values[entries]), (dense_columns, examples.dense[row])
        errors[:] = 0
        for columns, values in parts:
            for entry in range(len(columns)):
                _add(errors, values[entry], weights[columns[entry]])
        if softmax:
            errors[:] = np.exp(np.maximum(errors - errors.max(), np.float32(-30)))
            errors /= errors.sum()
        errors[examples.labels[row]] -= 1
        errors *= np.float32(-rate * (1 - step / len(order)))
        for columns, values in parts:
            for entry in range(len(columns)):
                _add(weights[columns[entry]], values[entry], errors)


@njit(nogil=True, cache=True, fastmath=True, inline="always")
def _add(total: np.ndarray, factor: float, row: np.ndarray) -> None:
    for column in range(len(total)):
        total[column] += factor * row[column]
