"""Which services a text names."""

import re
import zlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...registry.snapshot import Snapshot, count_matrix
from .. import text
from ..arrays import compact, inverse_document_frequency, sum_rows
from ..catalogue import Catalogue
from ..corpus import Vocabulary

MAX_PHRASE_TOKENS = 6
TAKEN = 0.5
ACRONYM = 3
_LOWER_CASE = re.compile(r"(?<![\w./@-])[a-z]+\b(?![./@]\w)")
_CAPITALISED = re.compile(r"(?<=[^.!?:\s] )\w*[A-Z]\w*")
_GENERIC = frozenset({"api", "apis"})


def learn_name_likeness(snapshot: Snapshot, vocabulary: Vocabulary) -> np.ndarray:
    """For each word, how rarely descriptions write it in lower case: near 1 for Slack, near 0 for rate."""
    joined = "\n".join(text.plain(record.description[:1000]) for record in (*snapshot.services, *snapshot.systems))
    counts = np.zeros((2, len(vocabulary)), np.float32)
    for case, pattern in enumerate((_LOWER_CASE, _CAPITALISED)):
        for token, count in Counter(pattern.findall(joined)).items():
            counts[case, vocabulary.known(text.words(token))] += count
    return (counts[1] + 0.5) / (counts[1] + 2 * counts[0] + 0.5)


@dataclass
class Mentioned:
    """Each array has a number for every service."""

    share: np.ndarray
    """The part of its name's weight that the text holds."""
    named_share: np.ndarray
    """The same, counting only words that look like names."""
    pointed_at: np.ndarray
    """How far those words single it out among the names that hold them: Jira for Jira Software, but not Google."""
    whole: np.ndarray
    """1 if the text holds its whole name or an alias, 0.5 if only inside a longer name."""
    likeness: np.ndarray
    """How much that whole mention looks like a name."""

    def strength(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        share = self.named_share[rows]
        return np.maximum(share * np.maximum(share, self.pointed_at[rows]), self.whole[rows] ** 2 * self.likeness[rows])


@dataclass
class Mentions:
    by_word: csr_array
    """words x services: the word's part in the weight of the service's name."""
    phrases: np.ndarray
    """Sorted hashes of every name and alias, written without spaces."""
    phrase_services: np.ndarray
    name_likeness: np.ndarray
    brands: np.ndarray
    """A hash of the first word of each name, which stands in for a missing provider."""

    @classmethod
    def of(cls, catalogue: Catalogue, vocabulary: Vocabulary, name_likeness: np.ndarray) -> "Mentions":
        services = catalogue.services
        parsed = [_parse_name(name) for name in services.names]
        numbers = vocabulary.numbers
        words = count_matrix([[numbers[w] for w in name.words if w in numbers] for name in parsed], len(vocabulary))
        weights = words.multiply(inverse_document_frequency(words))
        shares = weights.multiply(1 / np.maximum(weights.sum(axis=1), 1e-9)[:, None])
        pairs = {(key, row) for row, name in enumerate(parsed) for key in name.spellings}
        for id, aliases in services.aliases.items():
            pairs |= {(key, services.rows[id]) for alias in aliases for key in _parse_name(alias).spellings}
        phrases, rows = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        likeness = np.concatenate((name_likeness, np.ones(len(vocabulary) - len(name_likeness), np.float32)))
        return cls(
            compact(shares.T),
            phrases.copy(),
            rows.copy(),
            likeness,
            np.array([name.brand for name in parsed], np.int64),
        )

    def find(self, plain_text: str, vocabulary: Vocabulary) -> Mentioned:
        tokens = text.tokens(plain_text)
        numbers = np.array([vocabulary.numbers.get(text.lemma(token), -1) for token in tokens], np.int64)
        likeness = self._likeness(plain_text, tokens, numbers)
        whole, whole_likeness = np.zeros((2, self.by_word.shape[1]), np.float32)
        spans = self._spans(tokens)
        for start, end, services in spans:
            inside = any(s <= start and end <= e and e - s > end - start for s, e, _ in spans)
            whole[services] = np.maximum(whole[services], 0.5 if inside else 1)
            whole_likeness[services] = np.maximum(whole_likeness[services], likeness[start:end].max())
        for start, end, _ in spans:
            if end - start > 1:  # The Google of Google Sheets says little for Google Chat.
                likeness[start:end] *= TAKEN
        likeness[[len(token) <= ACRONYM for token in tokens]] *= TAKEN  # Nor does AI say much for Jina AI.
        order = np.argsort(-likeness, kind="stable")
        words, first = np.unique(numbers[order], return_index=True)
        words, likeness = words[words >= 0], likeness[order][first][words >= 0]
        weights = (None, likeness, likeness**2 / self.bearers[words])
        share, named_share, pointed_at = (sum_rows(self.by_word, words, by_word) for by_word in weights)
        return Mentioned(share, named_share, np.minimum(pointed_at, 1), whole, whole_likeness)

    @cached_property
    def standing(self) -> np.ndarray:
        """A brand with several services is more likely to be meant than one with a single service."""
        _, brand, sizes = np.unique(self.brands, return_inverse=True, return_counts=True)
        return 0.15 * np.log(np.minimum(sizes, 10), dtype=np.float32)[brand]

    @cached_property
    def bearers(self) -> np.ndarray:
        return np.maximum(self.by_word.sum(axis=1), 1e-6)

    def _likeness(self, plain_text: str, tokens: list[str], numbers: np.ndarray) -> np.ndarray:
        capitalised = set(text.tokens(" ".join(_CAPITALISED.findall(plain_text))))
        if 3 * len(capitalised) > 2 * len(tokens):  # In Title Case, a capital says nothing.
            capitalised = set()
        likeness = np.array([bool(text.lemma(token)) for token in tokens], np.float32)
        likeness[numbers >= 0] = self.name_likeness[numbers[numbers >= 0]]
        marked = np.array([token in capitalised for token in tokens], bool)
        return np.where(marked, 0.6 + 0.4 * likeness, likeness)

    def _spans(self, tokens: list[str]) -> list[tuple[int, int, np.ndarray]]:
        """Each run of tokens that spells a name, with the services of that name."""
        runs = [
            (start, end)
            for start in range(len(tokens))
            for end in range(start + 1, min(start + MAX_PHRASE_TOKENS, len(tokens)) + 1)
        ]
        keys = np.array([_phrase_key("".join(tokens[start:end])) for start, end in runs], np.int64)
        first, last = np.searchsorted(self.phrases, keys), np.searchsorted(self.phrases, keys, side="right")
        return [(*runs[run], self.phrase_services[first[run] : last[run]]) for run in np.flatnonzero(last > first)]


class _Name(NamedTuple):
    words: tuple[str, ...]
    spellings: tuple[int, ...]
    """Keys of the name as written and in the singular, without "API"."""
    brand: int


@lru_cache(maxsize=1 << 15)
def _parse_name(name: str) -> _Name:
    written = text.tokens(text.plain(name))
    tokens = [token for token in written if token not in _GENERIC] or written
    words = tuple(dict.fromkeys(filter(None, map(text.lemma, tokens))))
    spellings = {"".join(tokens), "".join(text.lemma(token) or token for token in tokens)} if words else ()
    return _Name(words, tuple(map(_phrase_key, spellings)), _phrase_key("".join(tokens[:1])))


def _phrase_key(phrase: str) -> int:
    encoded = phrase.encode()
    return zlib.crc32(encoded) << 31 ^ zlib.adler32(encoded)
