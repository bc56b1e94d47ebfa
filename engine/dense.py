"""Exact cosine search over vectors held as int8, a quarter of the memory traffic of float32."""

from dataclasses import dataclass

import numpy as np
from numba import njit


@dataclass
class Dense:
    codes: np.ndarray
    scales: np.ndarray

    @classmethod
    def of(cls, vectors: np.ndarray) -> "Dense":
        scales = (np.abs(vectors).max(axis=1, initial=0) / 127).astype(np.float32)
        return cls(np.rint(vectors / np.maximum(scales, 1e-20)[:, None]).astype(np.int8), scales)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: int | slice | np.ndarray) -> np.ndarray:
        """The vectors, as float32."""
        return self.codes[rows] * self.scales[rows, None]

    def take(self, rows: np.ndarray) -> "Dense":
        return Dense(self.codes[rows], self.scales[rows])

    def __add__(self, other: "Dense") -> "Dense":
        return Dense(np.concatenate((self.codes, other.codes)), np.concatenate((self.scales, other.scales)))

    def dot(self, queries: np.ndarray) -> np.ndarray:
        """The product with every row: a vector for one query, queries x rows for several."""
        products = _products(self.codes, self.scales, np.ascontiguousarray(np.atleast_2d(queries), np.float32))
        return products[0] if queries.ndim == 1 else products


@njit(nogil=True, cache=True, fastmath=True)
def _products(codes: np.ndarray, scales: np.ndarray, queries: np.ndarray) -> np.ndarray:
    products = np.empty((len(queries), len(codes)), np.float32)
    for row in range(len(codes)):
        for query in range(len(queries)):
            total = np.float32(0)
            for column in range(codes.shape[1]):
                total += np.float32(codes[row, column]) * queries[query, column]
            products[query, row] = total * scales[row]
    return products
