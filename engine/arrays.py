"""Small array operations that many scorers share."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array


@njit(nogil=True, cache=True)
def top_k(scores: np.ndarray, k: int, above: float = -np.inf) -> np.ndarray:
    """Positions of the k highest scores over `above`, best first. Ties go to the lower position, so to the lower id."""
    best = np.empty(min(k, len(scores)), np.int64)
    if len(best) == 0:
        return best
    size = 0
    floor = above
    for position in range(len(scores)):
        score = scores[position]
        if score > floor:
            size = min(size + 1, len(best))
            slot = size - 1
            while slot > 0 and scores[best[slot - 1]] < score:
                best[slot] = best[slot - 1]
                slot -= 1
            best[slot] = position
            if size == len(best):
                floor = scores[best[size - 1]]
    return best[:size]


def shortlist(scores: np.ndarray, k: int) -> np.ndarray:
    """Positions of the k highest scores, in rising order of position. For a large k, where `top_k` would be slow."""
    if len(scores) <= k:
        return np.arange(len(scores))
    floor = np.partition(scores, -k)[-k]
    above = np.flatnonzero(scores > floor)
    return np.sort(np.concatenate((above, np.flatnonzero(scores == floor)[: k - len(above)])))


def sum_rows(matrix: csr_array, rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """`weights @ matrix[rows]` as a dense vector, without SciPy's cost for each call."""
    weights = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32, copy=False)
    rows = rows.astype(np.int64, copy=False)
    return _sum_rows(matrix.indptr, matrix.indices, matrix.data, rows, weights, matrix.shape[1])


@njit(nogil=True, cache=True)
def _sum_rows(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, rows: np.ndarray, weights: np.ndarray, width: int
) -> np.ndarray:
    total = np.zeros(width, np.float32)
    for position in range(len(rows)):
        for entry in range(starts[rows[position]], starts[rows[position] + 1]):
            total[columns[entry]] += weights[position] * values[entry]
    return total


def row_columns(matrix: csr_array, row: int) -> np.ndarray:
    """The columns in which a row has an entry."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def compact(matrix: csr_array) -> csr_array:
    """CSR with float32 values and sorted int32 columns: one type, so each kernel compiles once."""
    matrix = csr_array(matrix, dtype=np.float32)
    matrix.sum_duplicates()
    return csr_array((matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)), shape=matrix.shape)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Each vector at length one. A zero vector stays zero."""
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)).astype(np.float32)


def unit_sparse_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return compact(matrix.multiply(1 / np.maximum(lengths, 1e-12)[:, None]))


def inverse_document_frequency(counts: csr_array) -> np.ndarray:
    """Smoothed, so that a word in every document or in none still has a finite, positive weight."""
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    return (np.log((1 + counts.shape[0]) / (1 + documents)) + 1).astype(np.float32)


def slices(starts: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For rows of a ragged array: the positions of their items, and where each row starts among those."""
    lengths = starts[rows + 1] - starts[rows]
    new_starts = np.concatenate(([0], np.cumsum(lengths)))
    return np.repeat(starts[rows] - new_starts[:-1], lengths) + np.arange(new_starts[-1]), new_starts
