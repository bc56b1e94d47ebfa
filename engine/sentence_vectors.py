"""A sentence vector for each service and system."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..registry.records import Record
from ..registry.snapshot import Snapshot
from . import text
from .corpus import Corpus, record_text, reuse_rows
from .dense import Dense
from .encoder import Encoder, EncoderFiles, load_encoder
from .workbench import Workbench


@dataclass
class SentenceVectors:
    files: EncoderFiles
    services: Dense
    systems: Dense
    service_digests: np.ndarray
    system_digests: np.ndarray

    @classmethod
    def of(
        cls,
        files: EncoderFiles,
        snapshot: Snapshot,
        corpus: Corpus,
        bench: Workbench,
        earlier: "SentenceVectors | None",
    ) -> "SentenceVectors":
        def encode(records: Sequence[Record], digests: np.ndarray, known: tuple[Dense, np.ndarray] | None) -> Dense:
            rows, new = reuse_rows(known[1] if known else digests[:0], digests)
            if known and len(new) == 0:
                return known[0].take(rows)
            texts = [encoder_text(record_text(records[row])) for row in new]
            vectors = Dense.of(_encode_all(load_encoder(files), texts, bench))
            return (known[0] + vectors if known else vectors).take(rows)

        services, systems = corpus.services.digests, corpus.systems.digests
        return cls(
            files,
            encode(snapshot.services, services, (earlier.services, earlier.service_digests) if earlier else None),
            encode(snapshot.systems, systems, (earlier.systems, earlier.system_digests) if earlier else None),
            services,
            systems,
        )

    @property
    def encoder(self) -> Encoder:
        return load_encoder(self.files)

    def encode(self, content: str) -> np.ndarray:
        return self.encoder.encode(encoder_text(content))


def _encode_all(encoder: Encoder, texts: list[str], bench: Workbench) -> np.ndarray:
    try:
        return encoder.encode_all(texts, bench.vector_cache, bench.progress)
    except (sqlite3.Error, OSError) as error:  # The cache only saves time.
        bench.progress(f"Going on without the cache in {bench.vector_cache} ({error}). Delete it, or make room")
        return encoder.encode_all(texts, None, bench.progress)


def encoder_text(content: str) -> str:
    """Plain text, with a full stop between a service's name and its description."""
    return text.plain(content).replace("\n\n", ". ", 1)
