"""The registry's texts as word numbers, sentence by sentence."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..registry.records import Record, Service
from ..registry.snapshot import Snapshot
from . import text
from .arrays import compact, slices


@dataclass
class Vocabulary:
    """Words are only ever appended, so arrays learned over a shorter vocabulary stay valid for its first words."""

    words: list[str]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def known(self, words: Iterable[str]) -> np.ndarray:
        """The numbers of those words that the vocabulary has, in order."""
        return np.array([self.numbers[word] for word in words if word in self.numbers], np.int32)


@dataclass
class Documents:
    tokens: np.ndarray
    """Word numbers of every document, end to end."""
    sentence_starts: np.ndarray
    """Offsets into `tokens`. No sentence is empty."""
    document_starts: np.ndarray
    """Offsets into the sentences."""
    digests: np.ndarray
    """A hash of each text, by which work done on it is found again."""

    @classmethod
    def of(cls, documents: Sequence[Sequence[Sequence[int]]], digests: np.ndarray) -> "Documents":
        sentences = [sentence for document in documents for sentence in document]
        tokens = np.fromiter((token for sentence in sentences for token in sentence), np.int32)
        return cls(tokens, np.cumsum([0, *map(len, sentences)]), np.cumsum([0, *map(len, documents)]), digests)

    def __len__(self) -> int:
        return len(self.digests)

    @cached_property
    def token_starts(self) -> np.ndarray:
        return self.sentence_starts[self.document_starts]

    def __getitem__(self, row: int) -> np.ndarray:
        return self.tokens[self.token_starts[row] : self.token_starts[row + 1]]

    def take(self, rows: np.ndarray) -> "Documents":
        sentences, document_starts = slices(self.document_starts, rows)
        tokens, sentence_starts = slices(self.sentence_starts, sentences)
        return Documents(self.tokens[tokens], sentence_starts, document_starts, self.digests[rows])

    def __add__(self, other: "Documents") -> "Documents":
        return Documents(
            np.concatenate((self.tokens, other.tokens)),
            np.concatenate((self.sentence_starts, other.sentence_starts[1:] + self.sentence_starts[-1])),
            np.concatenate((self.document_starts, other.document_starts[1:] + self.document_starts[-1])),
            np.concatenate((self.digests, other.digests)),
        )

    def counts(self, vocabulary_size: int) -> csr_array:
        """documents x words"""
        entries = (np.ones(len(self.tokens), np.float32), self.tokens.copy(), self.token_starts.copy())
        return compact(csr_array(entries, shape=(len(self), vocabulary_size)))


@dataclass
class Corpus:
    vocabulary: Vocabulary
    services: Documents
    systems: Documents

    @classmethod
    def of(cls, snapshot: Snapshot, earlier: "Corpus | None" = None) -> "Corpus":
        """With `earlier`, its vocabulary is extended and only texts that it lacks are analysed."""
        numbers = dict(earlier.vocabulary.numbers) if earlier else {}
        services = analyse([record_text(r) for r in snapshot.services], numbers, earlier.services if earlier else None)
        systems = analyse([record_text(r) for r in snapshot.systems], numbers, earlier.systems if earlier else None)
        return cls(Vocabulary(list(numbers)), services, systems)

    @cached_property
    def service_counts(self) -> csr_array:
        return self.services.counts(len(self.vocabulary))

    @cached_property
    def system_counts(self) -> csr_array:
        return self.systems.counts(len(self.vocabulary))


def record_text(record: Record) -> str:
    """What models read. A system stands in for a requirement, which has no name, so its name is only a last resort."""
    if isinstance(record, Service):
        return f"{record.name}\n\n{record.description}"
    return record.description or record.name


def digest(content: str) -> int:
    return int.from_bytes(hashlib.blake2b(content.encode(), digest_size=8).digest(), signed=True)


def reuse_rows(earlier: np.ndarray, digests: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For work cached by text: `(old_results + results_of_new).take(rows)` lines up with `digests`. Gives rows, new."""
    known = {digest: row for row, digest in enumerate(earlier.tolist())}
    rows = np.array([known.get(digest, -1) for digest in digests.tolist()], np.int64)
    new = np.flatnonzero(rows < 0)
    rows[new] = len(earlier) + np.arange(len(new))
    return rows, new


def analyse(texts: Sequence[str], numbers: dict[str, int], earlier: Documents | None = None) -> Documents:
    """Number the words of each text, adding new ones to `numbers`."""
    digests = np.array([digest(content) for content in texts], np.int64)
    earlier = earlier or Documents.of([], digests[:0])
    rows, new = reuse_rows(earlier.digests, digests)
    documents = [
        [[numbers.setdefault(word, len(numbers)) for word in words] for words in sentence_words(texts[row])]
        for row in new
    ]
    return (earlier + Documents.of(documents, digests[new])).take(rows)


def sentence_words(content: str) -> list[list[str]]:
    """The words of each sentence that has any."""
    return [words for sentence in text.sentences(text.plain(content)) if (words := text.words(sentence))]
