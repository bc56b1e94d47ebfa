"""A topic vector for each service and system."""

from dataclasses import dataclass

import numpy as np

from ..corpus import Corpus, Documents, reuse_rows
from ..dense import Dense
from .model import TopicModel


@dataclass
class TopicVectors:
    services: Dense
    systems: Dense
    service_digests: np.ndarray
    system_digests: np.ndarray

    @classmethod
    def of(cls, topics: TopicModel, corpus: Corpus, earlier: "TopicVectors | None" = None) -> "TopicVectors":
        def infer(documents: Documents, known: tuple[Dense, np.ndarray] | None) -> Dense:
            rows, new = reuse_rows(known[1] if known else documents.digests[:0], documents.digests)
            vectors = Dense.of(topics.infer_all(documents.take(new)))
            return (known[0] + vectors if known else vectors).take(rows)

        return cls(
            infer(corpus.services, (earlier.services, earlier.service_digests) if earlier else None),
            infer(corpus.systems, (earlier.systems, earlier.system_digests) if earlier else None),
            corpus.services.digests,
            corpus.systems.digests,
        )
