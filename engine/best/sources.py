"""The parts of a model that the default recommender reads."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..arrays import row_columns, unit_rows
from ..catalogue import Catalogue
from ..corpus import Corpus
from ..dense import Dense
from ..isrec import Isrec
from ..search.bm25 import Bm25
from ..sentence_vectors import SentenceVectors
from ..topics.model import TopicModel
from ..topics.vectors import TopicVectors
from .direct import DirectModel
from .history import History
from .mentions import Mentions
from .terms import Terms, category_keys, term_keys


@dataclass
class Sources:
    catalogue: Catalogue
    corpus: Corpus
    sentence_vectors: SentenceVectors | None
    topics: TopicModel
    topic_vectors: TopicVectors
    bm25: Bm25
    isrec: Isrec
    service_centre: np.ndarray

    @classmethod
    def of(
        cls,
        catalogue: Catalogue,
        corpus: Corpus,
        sentence_vectors: SentenceVectors | None,
        topics: TopicModel,
        topic_vectors: TopicVectors,
        bm25: Bm25,
        isrec: Isrec,
    ) -> "Sources":
        services = (sentence_vectors or topic_vectors).services
        centre = services[:: 1 + len(services) // 5000].sum(axis=0) * (1 + len(services) // 5000) / (len(services) + 5)
        return cls(catalogue, corpus, sentence_vectors, topics, topic_vectors, bm25, isrec, centre)

    def jobs(self, rows: np.ndarray) -> np.ndarray:
        """Vectors whose products say how alike two services' jobs are, less what all descriptions share."""
        return unit_rows((self.sentence_vectors or self.topic_vectors).services[rows] - self.service_centre)

    @cached_property
    def service_vectors(self) -> Dense:
        """Without a sentence model, vectors have no dimensions, and every cosine is zero."""
        return self.sentence_vectors.services if self.sentence_vectors else _blank(len(self.catalogue.services))

    @cached_property
    def system_vectors(self) -> Dense:
        return self.sentence_vectors.systems if self.sentence_vectors else _blank(len(self.catalogue.systems))

    def encode(self, text: str) -> np.ndarray:
        return self.sentence_vectors.encode(text) if self.sentence_vectors else np.zeros(0, np.float32)

    @cached_property
    def category_keys(self) -> np.ndarray:
        return category_keys(self.catalogue.categories.ids)

    @cached_property
    def systems_with_uses(self) -> np.ndarray:
        """A system that lists no service is more likely undocumented than built from nothing."""
        return np.flatnonzero(np.diff(self.catalogue.uses.indptr))

    def system_keys(self) -> list[np.ndarray]:
        labels = self.catalogue.system_categories
        return [
            term_keys(self.corpus.systems[row], self.category_keys[row_columns(labels, row)])
            for row in range(len(self.catalogue.systems))
        ]

    @cached_property
    def years(self) -> np.ndarray:
        """When each system was made. One without a date counts as average."""
        dates = [re.search(r'"created": "(\d{4})-(\d\d)', record) for record in self.catalogue.system_records]
        years = np.array([int(date[1]) + int(date[2]) / 12 if date else np.nan for date in dates])
        return np.nan_to_num(years - (np.nanmean(years) if any(dates) else 0)).astype(np.float32)

    def history(self, systems: np.ndarray, system_terms: csr_array) -> History:
        return History.of(systems, self.catalogue.uses, system_terms, self.system_vectors, self.years)


@dataclass
class Knowledge:
    """What is known of names and of use. In training, the part about use leaves out the systems being scored."""

    mentions: Mentions
    terms: Terms
    history: History
    direct: DirectModel
    direct_rows: np.ndarray
    """For each service, its column in the direct model, or -1."""

    @classmethod
    def of(
        cls, catalogue: Catalogue, mentions: Mentions, terms: Terms, history: History, direct: DirectModel
    ) -> "Knowledge":
        columns = {id: column for column, id in enumerate(direct.services)}
        return cls(
            mentions, terms, history, direct, np.array([columns.get(id, -1) for id in catalogue.services.ids], int)
        )

    @cached_property
    def predicted(self) -> np.ndarray:
        """The services that the direct model knows."""
        return np.flatnonzero(self.direct_rows >= 0)

    def spread(self, by_column: np.ndarray) -> np.ndarray:
        """From the direct model's columns to a number for every service."""
        by_service = np.zeros(len(self.direct_rows), np.float32)
        by_service[self.predicted] = by_column[self.direct_rows[self.predicted]]
        return by_service


def _blank(count: int) -> Dense:
    return Dense.of(np.zeros((count, 0), np.float32))
