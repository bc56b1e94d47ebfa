"""BM25, with Lucene's IDF, over a service's names, labels and description, and over each of its operations."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import compact, sum_rows
from .passages import NAME, Passages

K1 = 1.5
B = 0.75
NAME_WEIGHT = 2.0
OPERATION_WEIGHT = 0.6
LESSER_WEIGHT = 0.5
"""Of description and best operation, which often say the same, the lesser counts this much."""


@dataclass
class Bm25:
    """Only a service's best operation counts, so a thousand of them neither outweigh nor dilute its description."""

    by_word: csr_array
    """words x services"""
    operations_by_word: csr_array
    operation_owners: np.ndarray
    holders: np.ndarray
    """How many services hold each word."""
    idf: np.ndarray

    @classmethod
    def of(cls, passages: Passages, vocabulary_size: int) -> "Bm25":
        tokens, services = passages.words.tokens, len(passages.words)
        passage = np.repeat(np.arange(len(passages.kinds)), np.diff(passages.words.sentence_starts))
        is_operation = passages.kinds >= 0
        in_operation, owners = is_operation[passage], passages.owners[passage]

        def count(chosen: np.ndarray, weights: np.ndarray, columns: np.ndarray, width: int) -> csr_array:
            entries = weights[passage[chosen]], (tokens[chosen], columns[chosen])
            return compact(csr_array(entries, shape=(vocabulary_size, width)))

        weights = np.where(passages.kinds == NAME, NAME_WEIGHT, 1).astype(np.float32)
        described = count(~in_operation, weights, owners, services)
        operations = count(in_operation, weights, (np.cumsum(is_operation) - 1)[passage], int(is_operation.sum()))
        holders = np.diff((described + count(in_operation, weights, owners, services)).indptr)
        idf = np.log1p((services - holders + 0.5) / (holders + 0.5)).astype(np.float32)
        return cls(_weigh(described, idf), _weigh(operations, idf), passages.owners[is_operation], holders, idf)

    def scores(self, words: np.ndarray) -> np.ndarray:
        """For all services, from vocabulary numbers. A repeated word counts each time."""
        scores = sum_rows(self.by_word, words)
        if len(self.operation_owners):
            in_operations = sum_rows(self.operations_by_word, words) * np.float32(OPERATION_WEIGHT)
            _join_operations(scores, in_operations, self.operation_owners, LESSER_WEIGHT)
        return scores

    def coverage(self, words: np.ndarray) -> np.ndarray:
        """The share of the distinct words' IDF that each service holds, in its description or in one operation."""
        words = np.unique(words)
        shares = self.idf[words] / self.idf[words].sum()
        held = _sum_shares(self.by_word.indptr, self.by_word.indices, words, shares, self.by_word.shape[1])
        if len(self.operation_owners):
            postings = self.operations_by_word
            in_operations = _sum_shares(postings.indptr, postings.indices, words, shares, postings.shape[1])
            _join_operations(held, in_operations, self.operation_owners, 0.0)
        return held


def _weigh(counts: csr_array, idf: np.ndarray) -> csr_array:
    lengths = counts.sum(axis=0)
    damping = K1 * (1 - B + B * lengths * len(lengths) / max(lengths.sum(), 1))
    counts.data *= np.repeat(idf, np.diff(counts.indptr)) / (counts.data + damping[counts.indices])
    return counts


@njit(nogil=True, cache=True)
def _sum_shares(
    starts: np.ndarray, holders: np.ndarray, words: np.ndarray, shares: np.ndarray, width: int
) -> np.ndarray:
    totals = np.zeros(width, np.float32)
    for position, word in enumerate(words):
        for entry in range(starts[word], starts[word + 1]):
            totals[np.uint32(holders[entry])] += shares[position]
    return totals


@njit(nogil=True, cache=True)
def _join_operations(scores: np.ndarray, operation_scores: np.ndarray, owners: np.ndarray, lesser: float) -> None:
    best = np.zeros_like(scores)
    for operation in range(len(owners)):
        best[owners[operation]] = max(best[owners[operation]], operation_scores[operation])
    for service in range(len(scores)):
        scores[service] = max(scores[service], best[service]) + lesser * min(scores[service], best[service])
