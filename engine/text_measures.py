"""Ways to compare a bag of words with each system's bag. Each serves both P2 and P5."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from .arrays import compact, inverse_document_frequency, sum_rows, unit_rows, unit_sparse_rows
from .lda import Lda

_BLOCK = 16
FEW_SYSTEMS = 8
"""For one system in this many, or fewer, it pays to compare only the words that they hold."""


class Bag(NamedTuple):
    """Distinct word numbers, and how often each occurs."""

    words: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, tokens: np.ndarray) -> "Bag":
        words, counts = np.unique(tokens, return_counts=True)
        return cls(words.astype(np.int32), counts.astype(np.float32))

    def as_row(self, width: int) -> csr_array:
        inside = self.words < width
        starts = np.array([0, inside.sum()], np.int32)
        return csr_array((self.counts[inside], self.words[inside], starts), shape=(1, width))


class TextMeasure(Protocol):
    def scores(self, bag: Bag, systems: np.ndarray) -> np.ndarray: ...


@dataclass
class WordCosine:
    """The cosine of TF or TF-IDF vectors (the paper's TFCS and TFIDFCS)."""

    by_word: csr_array
    weights: np.ndarray

    @classmethod
    def of(cls, counts: csr_array, idf: bool) -> "WordCosine":
        weights = inverse_document_frequency(counts) if idf else np.ones(counts.shape[1], np.float32)
        return cls(compact(unit_sparse_rows(counts.multiply(weights)).T), weights)

    def scores(self, bag: Bag, systems: np.ndarray) -> np.ndarray:
        return sum_rows(self.by_word, bag.words, unit_rows(bag.counts * self.weights[bag.words]))[systems]


@dataclass
class LdaCosine:
    """The cosine of topic distributions (LDACS)."""

    lda: Lda
    topics: np.ndarray

    @classmethod
    def of(cls, counts: csr_array, lda: Lda) -> "LdaCosine":
        return cls(lda, unit_rows(lda.fold_in(counts)))

    def scores(self, bag: Bag, systems: np.ndarray) -> np.ndarray:
        return (self.topics @ unit_rows(self.lda.fold_in(bag.as_row(len(self.lda.word_given_topic)))[0]))[systems]


@dataclass
class ESim:
    """Eq. 5: every word is matched with its nearest word on the other side, and the cosines are averaged."""

    vectors: np.ndarray
    held_vectors: np.ndarray
    """The vectors of only those words that some system holds."""
    held: csr_array
    """systems x rows of `held_vectors`"""

    @classmethod
    def of(cls, counts: csr_array, vectors: np.ndarray) -> "ESim":
        words = _with_vectors(np.unique(counts.indices), vectors)
        return cls(vectors, vectors[words], compact(counts[:, words]))

    def scores(self, bag: Bag, systems: np.ndarray) -> np.ndarray:
        asked = self.vectors[_with_vectors(bag.words, self.vectors)]
        if len(asked) == 0:
            return np.zeros(len(systems), np.float32)
        starts, words = self.held.indptr, self.held.indices
        if FEW_SYSTEMS * len(systems) > self.held.shape[0]:
            return _esim(self.held_vectors, asked, starts, words, systems)
        theirs, starts, words = _renumbered(starts, words, systems, len(self.held_vectors))
        return _esim(self.held_vectors[theirs], asked, starts, words, np.arange(len(systems)))


def _with_vectors(words: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    words = words[words < len(vectors)]
    return words[vectors[words].any(axis=1)]


@njit(nogil=True, cache=True)
def _renumbered(
    starts: np.ndarray, words: np.ndarray, systems: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct words of these systems, and the systems' rows with positions among those as their words."""
    new_starts = np.zeros(len(systems) + 1, np.int32)
    new_starts[1:] = np.cumsum(starts[systems + 1] - starts[systems])
    positions, new_words = np.full(width, -1, np.int32), np.empty(new_starts[-1], np.int32)
    distinct, count = np.empty_like(new_words), 0
    for row, system in enumerate(systems):
        for offset, word in enumerate(words[starts[system] : starts[system + 1]]):
            if positions[word] < 0:
                positions[word], distinct[count] = count, word
                count += 1
            new_words[new_starts[row] + offset] = positions[word]
    return distinct[:count], new_starts, new_words


def _esim(
    held: np.ndarray, asked: np.ndarray, starts: np.ndarray, words: np.ndarray, systems: np.ndarray
) -> np.ndarray:
    nearest_asked = np.full(len(held), -1, np.float32)
    totals = np.zeros(len(systems), np.float32)
    # Fixed-width blocks let the compiler use whole vector registers, and bound the memory that a long text needs.
    for first in range(0, len(asked), _BLOCK):
        block = asked[first : first + _BLOCK]
        padded = block[np.minimum(np.arange(_BLOCK), len(block) - 1)]
        _match_block(held @ padded.T, len(block), starts, words, systems, nearest_asked, totals)
    return _finish(totals, nearest_asked, len(asked), starts, words, systems)


@njit(nogil=True, cache=True, fastmath=True)
def _match_block(
    cosines: np.ndarray,
    width: int,
    starts: np.ndarray,
    words: np.ndarray,
    systems: np.ndarray,
    nearest_asked: np.ndarray,
    totals: np.ndarray,
) -> None:
    for word in range(len(cosines)):
        best = nearest_asked[word]
        for column in range(_BLOCK):
            best = max(best, cosines[word, column])
        nearest_asked[word] = best
    nearest_held = np.empty(_BLOCK, np.float32)
    for position, system in enumerate(systems):
        nearest_held[:] = -1
        for entry in range(starts[system], starts[system + 1]):
            held = np.uint32(words[entry])  # Unsigned, so that numba checks for no negative index.
            for column in range(_BLOCK):
                nearest_held[column] = max(nearest_held[column], cosines[held, column])
        for column in range(width):
            totals[position] += nearest_held[column]


@njit(nogil=True, cache=True, fastmath=True)
def _finish(
    totals: np.ndarray,
    nearest_asked: np.ndarray,
    asked: int,
    starts: np.ndarray,
    words: np.ndarray,
    systems: np.ndarray,
) -> np.ndarray:
    for position, system in enumerate(systems):
        total = totals[position]
        for entry in range(starts[system], starts[system + 1]):
            total += nearest_asked[words[entry]]
        held = starts[system + 1] - starts[system]
        totals[position] = total / (asked + held) if held else 0
    return totals
