"""Words, pairs of adjacent words and categories: the terms by which systems are tied to the services they use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import compact
from ..corpus import digest


def category_keys(names: Sequence[str]) -> np.ndarray:
    """Negative, and made from the name, because a category's row changes when others come and go."""
    return np.array([-1 - (digest(name) & (1 << 62) - 1) for name in names], np.int64)


def term_keys(words: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """One number for each distinct term. A word's key is its own number; `categories` are keys already."""
    words = words.astype(np.int64)
    return np.unique(np.concatenate((words, (words[:-1] + 1 << 31) + words[1:], categories)))


def is_pair(keys: np.ndarray) -> np.ndarray:
    return keys >= 1 << 31


@dataclass
class Terms:
    keys: np.ndarray
    """Sorted."""

    @classmethod
    def of(cls, documents: Sequence[np.ndarray]) -> "Terms":
        """From the keys of each system. A pair seen once says no more than its words do."""
        keys, counts = np.unique(np.concatenate([*documents, np.empty(0, np.int64)]), return_counts=True)
        return cls(keys[(counts > 1) | ~is_pair(keys)])

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The positions of those keys that are terms."""
        positions = np.searchsorted(self.keys, keys)
        inside = positions < len(self.keys)
        return positions[inside][self.keys[positions[inside]] == keys[inside]]

    def matrix(self, documents: Sequence[np.ndarray]) -> csr_array:
        """documents x terms, 1 where the document has the term."""
        found = [self.find(keys) for keys in documents]
        columns = np.concatenate([*found, np.empty(0, np.int64)])
        entries = (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, found)]))
        return compact(csr_array(entries, shape=(len(documents), len(self))))
