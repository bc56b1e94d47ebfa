"""Predicting a text's category from its words, its topics and its sentence vector."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ...registry.records import Service, name_key
from ..arrays import compact
from ..corpus import Corpus, Documents, reuse_rows
from ..dense import Dense
from ..sentence_vectors import SentenceVectors
from ..topics.vectors import TopicVectors
from .calibration import calibrate
from .features import Terms
from .linear import Examples, learn_linear

MIN_SERVICES = 3
MAX_CATEGORIES = 500
MAX_WEIGHTS = 12_000_000
TOPIC_WEIGHT = 0.5
BIAS_WEIGHT = 0.3
SECONDARY_MEMBERSHIP = 0.6
GUESSED_MEMBERSHIP = 0.8

TOO_FEW = f"The registry has too few categories to learn from: it needs two with {MIN_SERVICES} services each."
UNINFORMATIVE = "The registry's categories cannot be told from the descriptions: too few services share a subject."


@dataclass
class Classifier:
    names: list[str]
    terms: Terms
    term_weights: Dense
    dense_weights: np.ndarray
    offsets: np.ndarray

    @cached_property
    def labels(self) -> dict[str, int]:
        return {name: label for label, name in enumerate(self.names)}

    def probabilities(self, words: np.ndarray, topics: np.ndarray, embedding: np.ndarray | None) -> np.ndarray:
        """For one text, in the order of `names`."""
        values, columns, _ = self.terms.rows(words, np.array([0, len(words)]))
        return self._finish(values @ self.term_weights[columns], _dense(topics, embedding))

    def probabilities_of_all(
        self, documents: Documents, topics: np.ndarray, embeddings: np.ndarray | None
    ) -> np.ndarray:
        values, columns, starts = self.terms.rows(documents.tokens, documents.token_starts)
        used, columns = np.unique(columns, return_inverse=True)
        terms = csr_array((values, columns, starts), shape=(len(documents), len(used)))
        return self._finish(terms @ self.term_weights[used], _dense(topics, embeddings))

    def _finish(self, from_terms: np.ndarray, dense: np.ndarray) -> np.ndarray:
        scores = from_terms + dense @ self.dense_weights + self.offsets
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)


def _dense(topics: np.ndarray, embeddings: np.ndarray | None) -> np.ndarray:
    return np.concatenate([TOPIC_WEIGHT * topics, *([] if embeddings is None else [embeddings])], axis=-1)


def learn_classifier(
    services: Sequence[Service], documents: Documents, topics: TopicVectors, vectors: SentenceVectors | None, seed: int
) -> Classifier | str:
    """Of primary categories. If they cannot be learned, gives the reason."""
    sizes = Counter(service.categories[0] for service in services if service.categories)
    if sum(size >= MIN_SERVICES for size in sizes.values()) < 2:
        return TOO_FEW
    classes = {name: label for label, (name, _) in enumerate(sizes.most_common(MAX_CATEGORIES))}
    rows = np.flatnonzero([bool(service.categories) and service.categories[0] in classes for service in services])
    labels = np.array([classes[services[row].categories[0]] for row in rows])
    documents = documents.take(rows)
    terms = Terms.of(documents, MAX_WEIGHTS // len(classes))
    dense = _dense(topics.services[rows], vectors.services[rows] if vectors else None)
    centre = dense.mean(axis=0)
    with_bias = np.column_stack((dense - centre, np.full(len(rows), BIAS_WEIGHT, np.float32)))
    examples = Examples(*terms.rows(documents.tokens, documents.token_starts), with_bias, labels)
    initial = np.zeros((len(terms) + with_bias.shape[1], len(classes)), np.float32)
    calibration = calibrate(examples, initial, seed)
    if calibration is None:
        return UNINFORMATIVE
    sharpness, offsets = calibration
    weights = sharpness * learn_linear(examples, np.arange(len(rows)), initial, seed)
    dense_weights = weights[len(terms) : -1].copy()
    offsets = offsets + BIAS_WEIGHT * weights[-1] - centre @ dense_weights
    return Classifier(list(classes), terms, Dense.of(weights[: len(terms)]), dense_weights, offsets.astype(np.float32))


@dataclass
class CategoryMembers:
    """A service in none of the classifier's categories is put in its likeliest, so that search does not bury it."""

    services: csr_array
    """The classifier's categories x services."""
    guesses: np.ndarray
    guessed_digests: np.ndarray

    @classmethod
    def of(
        cls,
        classifier: Classifier,
        services: Sequence[Service],
        corpus: Corpus,
        topics: TopicVectors,
        vectors: SentenceVectors | None,
        earlier: "CategoryMembers | None",
    ) -> "CategoryMembers":
        classes = {name_key(name): label for label, name in enumerate(classifier.names)}
        entries = [
            (SECONDARY_MEMBERSHIP if position else 1, label, row)
            for row, service in enumerate(services)
            for position, name in enumerate(service.categories)
            if (label := classes.get(name_key(name))) is not None
        ]
        outside = np.setdiff1d(np.arange(len(services)), [row for _, _, row in entries])
        digests = corpus.services.digests[outside]
        rows, new = reuse_rows(earlier.guessed_digests if earlier else digests[:0], digests)
        new = outside[new]
        embeddings = vectors.services[new] if vectors else None
        guesses = classifier.probabilities_of_all(corpus.services.take(new), topics.services[new], embeddings).argmax(1)
        guesses = np.concatenate((earlier.guesses, guesses))[rows] if earlier else guesses
        entries += [(GUESSED_MEMBERSHIP, label, row) for label, row in zip(guesses, outside, strict=True)]
        weights, labels, members = np.array(entries).reshape(-1, 3).T
        matrix = csr_array((weights, (labels.astype(int), members.astype(int))), shape=(len(classes), len(services)))
        return cls(compact(matrix), guesses, digests)
