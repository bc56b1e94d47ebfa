"""The signals that the default search adds up. Each gives every service a number from 0 to about 1."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numba import njit

from ..arrays import sum_rows, top_k
from .categories import Classifier
from .query import Query

CATEGORIES_FOLLOWED = 12
NEARNESS = {"keywords": 1.0, "phrase": 1.0, "meaning": 2.0, "topics": 0.3}
VOTERS = 20
VOTE_SHARPNESS = 5.0
LEAST_COVERAGE = 0.6
SHORTEST_QUOTE = 3
FULL_QUOTE = 7
LONGEST_NAME = 300
WELL_USED = 20


@dataclass
class Signals:
    values: dict[str, np.ndarray]
    """By the kind of reason that each gives. A signal that the model or the query cannot supply is absent."""
    name_kinds: np.ndarray | None = None
    categories: np.ndarray | None = None
    """The probability of each of the classifier's categories."""

    @classmethod
    def of(cls, query: Query) -> "Signals":
        model, signals = query.model, cls({})
        if len(query.typed) <= LONGEST_NAME:
            names = model.search.names.match(query.typed, model.catalogue.services, typos=query.may_be_mistyped)
            signals.values["name"], signals.name_kinds = names.strengths, names.kinds
        if len(query.words):
            keywords = model.search.bm25.scores(query.words)
            signals.values["keywords"] = keywords / max(keywords.max(initial=0), 1e-9)
            coverage = model.search.bm25.coverage(query.words)
            signals.values["coverage"] = completeness(query, coverage)
            signals.values["phrase"] = quotes(query, np.flatnonzero(coverage > 0.999))
        if query.is_language:
            signals._add_meaning(query)
        uses = np.log1p(model.catalogue.use_counts)
        signals.values["popularity"] = uses / max(uses.max(initial=0), np.log1p(WELL_USED, dtype=np.float32))
        return signals

    def _add_meaning(self, query: Query) -> None:
        model = query.model
        self.values["topics"] = model.topic_vectors.services.dot(query.topics)
        if model.sentence_vectors and query.embedding is not None:
            self.values["meaning"] = np.maximum(model.sentence_vectors.services.dot(query.embedding), 0)
        classifier, members = model.parameters.classifier, model.category_members
        if isinstance(classifier, Classifier) and members and (len(query.words) or query.embedding is not None):
            votes = self._votes(members.labels, len(classifier.names))
            self.categories = classifier.probabilities(query.words, query.topics, query.embedding, votes)
            likely = top_k(self.categories, CATEGORIES_FOLLOWED)
            self.values["category"] = sum_rows(members.services, likely, self.categories[likely])

    def _votes(self, labels: np.ndarray, classes: int) -> np.ndarray:
        """The share of each category among the nearest services."""
        nearness = self.total(NEARNESS) * (labels >= 0)
        nearest = top_k(nearness, VOTERS, 0.0)
        weights = np.exp(VOTE_SHARPNESS * nearness[nearest])
        return np.bincount(labels[nearest], weights / weights.sum(), classes)

    def total(self, weights: Mapping[str, float]) -> np.ndarray:
        first, *others = (weights[kind] * values for kind, values in self.values.items() if kind in weights)
        for other in others:
            first += other
        return first


def completeness(query: Query, coverage: np.ndarray) -> np.ndarray:
    """For holding nearly all of the query's words. It says less the more services do."""
    strengths = coverage * (len(query.words) / (len(query.words) + len(query.strange)))
    strengths *= strengths > LEAST_COVERAGE
    for _ in range(3):  # The eighth power.
        strengths *= strengths
    return strengths / np.sqrt(max(strengths.sum(), np.float32(1)))


def quotes(query: Query, holders: np.ndarray) -> np.ndarray:
    """For those of the services with all the query's words that have them in a row. A whole passage counts most."""
    search, words = query.model.search, query.words
    strengths = np.zeros(len(search.passages.words), np.float32)
    if len(words) >= 2 and not query.strange:
        texts = search.passages.words
        _find_quotes(words, holders, texts.tokens, texts.sentence_starts, texts.document_starts, strengths)
    return strengths


@njit(nogil=True, cache=True)
def _find_quotes(
    words: np.ndarray,
    services: np.ndarray,
    tokens: np.ndarray,
    passage_starts: np.ndarray,
    service_starts: np.ndarray,
    strengths: np.ndarray,
) -> None:
    size = len(words)
    for service in services:
        last = passage_starts[service_starts[service + 1]] - size
        for passage in range(service_starts[service], service_starts[service + 1]):
            start, end = passage_starts[passage], passage_starts[passage + 1]
            for place in range(start, min(end, last + 1)):
                shared = 0
                while shared < size and tokens[place + shared] == words[shared]:
                    shared += 1
                if shared == size:
                    whole = place == start and place + size == end and size >= SHORTEST_QUOTE
                    strengths[service] = max(strengths[service], 1.0 if whole else 0.8 * min(size / FULL_QUOTE, 1) ** 2)
