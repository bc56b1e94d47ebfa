"""The words and pairs of words that the category classifier reads, weighted by TF-IDF and by position."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Documents

OPENING_WEIGHT = 8.0
OPENING_LENGTH = 8.0
"""A text's first words, which hold its name and its purpose, count most."""
IDF_POWER = 0.7
PAIR_WEIGHT = 0.8
ALWAYS_KEPT = 20_000
"""With no more terms than this, those of a single text are kept too."""
_FIRST_PAIR = 1 << 32


@dataclass
class Terms:
    keys: np.ndarray
    """Sorted. A word's vocabulary number, or two of them in one integer."""
    weights: np.ndarray

    @classmethod
    def of(cls, documents: Documents, limit: int) -> "Terms":
        keys, owners, _ = _occurrences(documents.tokens, documents.token_starts)
        keys, columns = np.unique(keys, return_inverse=True)
        holders = np.bincount(np.unique(owners * len(keys) + columns) % max(len(keys), 1), minlength=len(keys))
        wanted = np.flatnonzero(holders >= (2 if len(keys) > ALWAYS_KEPT else 1))
        kept = np.sort(wanted[np.argsort(-holders[wanted], kind="stable")[:limit]])
        idf = np.log((1 + len(documents)) / (1 + holders[kept])) + 1
        return cls(keys[kept], (idf**IDF_POWER).astype(np.float32))

    def __len__(self) -> int:
        return len(self.keys)

    def matrix(self, documents: Documents) -> csr_array:
        return csr_array(self.rows(documents.tokens, documents.token_starts), shape=(len(documents), len(self)))

    def rows(self, tokens: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The values, columns and row offsets of a CSR matrix. SciPy's own would cost more than one query does."""
        keys, owners, weights = _occurrences(tokens, starts)
        columns = np.searchsorted(self.keys, keys)
        known = np.flatnonzero(columns < len(self))
        known = known[self.keys[columns[known]] == keys[known]]
        cells, cell = np.unique(owners[known] * len(self) + columns[known], return_inverse=True)
        owners, columns = np.divmod(cells, max(len(self), 1))
        values = np.sqrt(np.bincount(cell, weights[known])) * self.weights[columns]
        is_pair = self.keys[columns] >= _FIRST_PAIR
        group = 2 * owners + is_pair
        values *= np.where(is_pair, PAIR_WEIGHT, 1) / np.sqrt(np.bincount(group, values**2))[group]
        return values.astype(np.float32), columns, np.searchsorted(owners, np.arange(len(starts)))


def _occurrences(tokens: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The key, the text and the weight of each word and of each pair of adjacent words."""
    owners = np.repeat(np.arange(len(starts) - 1), starts[1:] - starts[:-1])
    positions = np.arange(len(tokens)) - starts[owners]
    weights = 1 + OPENING_WEIGHT * np.exp(-positions / OPENING_LENGTH)
    second = np.flatnonzero(positions)
    pairs = (tokens[second - 1].astype(np.int64) + 1) * _FIRST_PAIR + tokens[second]
    both = np.concatenate((np.arange(len(tokens)), second))
    return np.concatenate((tokens, pairs)), owners[both], weights[both]
