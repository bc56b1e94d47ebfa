"""Texts as bi-SWTM reads them: each sentence is its distinct modelled words, with their counts."""

from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..corpus import Documents


@dataclass
class Sentences:
    words: np.ndarray
    """Rows of the topic model, for all sentences end to end."""
    counts: np.ndarray
    starts: np.ndarray
    """Offsets into `words`. No sentence is empty."""
    document_starts: np.ndarray
    origins: np.ndarray
    """The number of each sentence among those of the Documents, where some may have no modelled word."""

    @classmethod
    def of(cls, documents: Documents, rows: np.ndarray) -> "Sentences":
        """`rows` gives the model's row for each vocabulary number, or -1."""
        return cls(*_count(documents.tokens, documents.sentence_starts, documents.document_starts, rows))

    def __len__(self) -> int:
        return len(self.origins)

    @property
    def documents(self) -> int:
        return len(self.document_starts) - 1

    def matrix(self, values: np.ndarray, width: int) -> csr_array:
        """sentences x words, from a value for each entry of `words`."""
        return csr_array((values, self.words, self.starts), shape=(len(self), width))

    def sum_by_document(self, by_sentence: np.ndarray) -> np.ndarray:
        totals = np.zeros((self.documents, by_sentence.shape[1]), np.float32)
        filled = np.flatnonzero(self.document_starts[1:] > self.document_starts[:-1])
        totals[filled] = np.add.reduceat(by_sentence, self.document_starts[filled])
        return totals


def each_sentence(documents: Documents) -> Documents:
    """Every sentence as a document of its own."""
    count = len(documents.sentence_starts) - 1
    return Documents(documents.tokens, documents.sentence_starts, np.arange(count + 1), np.zeros(count, np.int64))


def only_tokens(documents: Documents, kept: np.ndarray) -> Documents:
    """Every sentence keeps its number, even if it is left empty."""
    before = np.concatenate(([0], np.cumsum(kept)))
    return replace(documents, tokens=documents.tokens[kept], sentence_starts=before[documents.sentence_starts])


@njit(nogil=True, cache=True)
def _count(
    tokens: np.ndarray, sentence_starts: np.ndarray, document_starts: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    words, counts = np.empty(len(tokens), np.int32), np.zeros(len(tokens), np.float32)
    starts, origins = np.zeros(len(sentence_starts), np.int64), np.empty(len(sentence_starts), np.int64)
    new_document_starts = np.zeros(len(document_starts), np.int64)
    size = kept = 0
    for document in range(len(document_starts) - 1):
        for sentence in range(document_starts[document], document_starts[document + 1]):
            for token in tokens[sentence_starts[sentence] : sentence_starts[sentence + 1]]:
                if token < len(rows) and rows[token] >= 0:
                    entry = starts[kept]
                    while entry < size and words[entry] != rows[token]:
                        entry += 1
                    size = max(size, entry + 1)
                    words[entry] = rows[token]
                    counts[entry] += 1
            if size > starts[kept]:
                origins[kept] = sentence
                kept += 1
                starts[kept] = size
        new_document_starts[document + 1] = kept
    return words[:size], counts[:size], starts[: kept + 1], new_document_starts, origins[:kept]
