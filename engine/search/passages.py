"""Each service as the passages that search reads: its names, its labels, its sentences and its operations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...registry.formats.operations import spell_out
from ...registry.records import Service
from .. import text
from ..arrays import slices
from ..corpus import Documents, digest, reuse_rows
from ..dense import Dense
from ..topics.model import TopicModel
from ..topics.sentences import each_sentence

NAME, LABEL, SENTENCE = -3, -2, -1
"""The kinds of passage. An operation's kind is its position among the service's operations."""
MAX_OPERATION_LENGTH = 500


@dataclass
class Passages:
    words: Documents
    """One document for each service, with its passages as the sentences."""
    places: np.ndarray
    """For each passage its kind and, if it is a sentence, where it starts and ends in the plain description."""
    topics: Dense

    @classmethod
    def of(
        cls,
        services: Sequence[Service],
        numbers: dict[str, int],
        topics: TopicModel,
        earlier: "Passages | None",
    ) -> tuple["Passages", dict[str, int]]:
        """New words are added to `numbers`. Also gives the word number of each token as the new texts spell it."""
        digests = np.array([digest(_fingerprint(service)) for service in services], np.int64)
        rows, new = reuse_rows(earlier.words.digests if earlier else digests[:0], digests)
        spellings = _Spellings(numbers)
        documents: list[list[list[int]]] = []
        places = []
        for row in new:
            documents.append([])
            for content, place in _passages(services[row]):
                if words := spellings.words(content):
                    documents[-1].append(words)
                    places.append(place)
        analysed = Documents.of(documents, digests[new])
        vectors = Dense.of(topics.infer_all(each_sentence(analysed)))
        fresh = cls(analysed, np.array(places, np.int32).reshape(-1, 3), vectors)
        return (earlier + fresh if earlier else fresh).take(rows), {t: n for t, n in spellings.items() if n >= 0}

    def __add__(self, other: "Passages") -> "Passages":
        return Passages(
            self.words + other.words, np.concatenate((self.places, other.places)), self.topics + other.topics
        )

    def take(self, rows: np.ndarray) -> "Passages":
        passages, _ = slices(self.words.document_starts, rows)
        return Passages(self.words.take(rows), self.places[passages], self.topics.take(passages))

    @cached_property
    def kinds(self) -> np.ndarray:
        return np.ascontiguousarray(self.places[:, 0])

    @cached_property
    def owners(self) -> np.ndarray:
        """The service of each passage."""
        return np.repeat(np.arange(len(self.words), dtype=np.int32), np.diff(self.words.document_starts))

    def plain_description(self, service: int, description: str) -> str:
        """Removing markup shortens a text, so one that ends where its last sentence does had none."""
        ends = self.places[self.words.document_starts[service] : self.words.document_starts[service + 1], 2]
        return description if len(description) in ends.tolist() else text.plain(description)

    def sentence(self, passage: int, plain_description: str) -> str:
        return plain_description[self.places[passage, 1] : self.places[passage, 2]]


class _Spellings(dict[str, int]):
    """The word number of each token, or -1 for a stop word."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self._numbers = numbers

    def __missing__(self, token: str) -> int:
        word = text.lemma(token)
        self[token] = self._numbers.setdefault(word, len(self._numbers)) if word else -1
        return self[token]

    def words(self, content: str) -> list[int]:
        return [number for token in text.tokens(content) if (number := self[token]) >= 0]


def operation_text(operation: dict[str, Any]) -> str:
    """Its summary, and its path cut into words."""
    summary = text.plain((operation.get("summary") or "")[:MAX_OPERATION_LENGTH])
    return f"{summary} {spell_out((operation.get('path') or '')[:MAX_OPERATION_LENGTH])}"


def _passages(service: Service) -> Iterator[tuple[str, tuple[int, int, int]]]:
    for name in (service.name, *service.aliases):
        yield text.plain(name), (NAME, 0, 0)
    yield ", ".join([service.provider or "", *service.categories]), (LABEL, 0, 0)
    description, end = text.plain(service.description), 0
    for sentence in text.sentences(description):
        start = description.index(sentence, end)
        end = start + len(sentence)
        yield sentence, (SENTENCE, start, end)
    for position, operation in enumerate(service.operations):
        yield operation_text(operation), (position, 0, 0)


def _fingerprint(service: Service) -> str:
    short_fields = service.name, service.aliases, service.provider, service.categories, service.operations
    return f"{short_fields}{service.description}"
