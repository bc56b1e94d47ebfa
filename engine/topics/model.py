"""A trained bi-SWTM, and the vectors that it gives texts of any grain (section 4)."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import unit_rows
from ..corpus import Documents
from .inference import Tables, expect
from .sentences import Sentences

Grain = Literal["word", "phrase", "sentence", "paragraph"]
LONGEST_PHRASE = 4
DOCUMENTS_AT_ONCE = 2000


@dataclass
class TopicModel:
    rows: np.ndarray
    """For each vocabulary number, its row in the arrays below, or -1 for a word too rare to model."""
    phi: np.ndarray
    """p(topic | word), modelled words x topics."""
    beta: np.ndarray
    """p(word | topic), in the same shape."""
    word_priors: np.ndarray
    """With `neighbour_priors`, the paper's pi."""
    neighbour_priors: np.ndarray
    emphasis: np.ndarray
    """The weight of each topic in a vector."""
    names: list[str]
    """The top words of each topic."""

    @cached_property
    def words(self) -> np.ndarray:
        """The vocabulary number of each row."""
        return np.flatnonzero(self.rows >= 0)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.phi, np.log(self.phi), self.beta, self.word_priors, self.neighbour_priors)

    def top_words(self, topic: int, count: int) -> np.ndarray:
        """Vocabulary numbers. Weighing by phi keeps words that every topic uses out of the list."""
        weights = self.beta[:, topic] * np.sqrt(self.phi[:, topic])
        return self.words[np.argsort(-weights, kind="stable")[:count]]

    def infer(self, sentences: Sequence[Sequence[int] | np.ndarray]) -> np.ndarray:
        """The vector of a text, given as the vocabulary numbers of each sentence. Zero if no word is modelled."""
        return self.read(sentences)[1]

    def read(self, sentences: Sequence[Sequence[int] | np.ndarray]) -> tuple[Grain | None, np.ndarray]:
        """The grain that a text is taken for, and its vector."""
        known = Sentences.of(Documents.of([[list(words) for words in sentences]], np.zeros(1, np.int64)), self.rows)
        tokens = known.counts.sum()
        if tokens == 0:
            return None, np.zeros(self.phi.shape[1], np.float32)
        if len(known) == 1 and tokens <= LONGEST_PHRASE:
            return "word" if tokens == 1 else "phrase", self.vector(known.counts @ self.phi[known.words])
        topic_counts = expect(self.tables, known).topic_counts
        return "sentence" if len(known) == 1 else "paragraph", self.vector(topic_counts.sum(axis=0))

    def infer_all(self, documents: Documents) -> np.ndarray:
        """documents x topics, each taken as a paragraph."""

        def infer_some(rows: np.ndarray) -> np.ndarray:
            sentences = Sentences.of(documents.take(rows), self.rows)
            return self.vector(sentences.sum_by_document(expect(self.tables, sentences).topic_counts))

        parts = np.array_split(np.arange(len(documents)), 1 + len(documents) // DOCUMENTS_AT_ONCE)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.concatenate(list(pool.map(infer_some, parts)))

    def vector(self, topic_weights: np.ndarray) -> np.ndarray:
        """Square roots, at length one. Their cosine ranks better than the paper's cosine of the distributions."""
        return unit_rows(np.sqrt(topic_weights) * self.emphasis)
