"""Finding a service by its name or an alias: whole, begun, in part, or with a typo."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...registry.records import Service
from .. import text
from ..catalogue import Names
from .lexicon import Lexicon, Match

STRENGTHS = np.array([0, 0.12, 0.16, 0.5, 0.3, 0.85], np.float32)
"""By Match. The rest of the way to 1 is for a name that is also written exactly as typed."""
ALIAS_STRENGTH = 0.95
SHORTEST_MISTYPED = 4

_NOT_IN_KEY = re.compile(r"[\u0300-\u036f'’]")
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def name_words(name: str) -> str:
    """Without case, accents and punctuation. A name that is all punctuation stays as it is."""
    unaccented = (
        name if name.isascii() and "'" not in name else _NOT_IN_KEY.sub("", unicodedata.normalize("NFKD", name))
    )
    return _BETWEEN_WORDS.sub(" ", unaccented).casefold().strip() or "".join(filter(str.isprintable, name))


@dataclass
class NameMatches:
    strengths: np.ndarray
    """From 0 to 1, for each service."""
    kinds: np.ndarray
    """The Match of each service."""


@dataclass
class NameIndex:
    keys: Lexicon
    owners: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, services: Sequence[Service]) -> "NameIndex":
        keys, owners, weights = [], [], []
        for row, service in enumerate(services):
            for position, name in enumerate((service.name, *service.aliases)):
                for variant, key in enumerate(_variants(name)):
                    keys.append(key)
                    owners.append(row)
                    weights.append(ALIAS_STRENGTH if position or variant else 1)
        return cls(Lexicon.of(keys), np.array(owners, np.int32), np.array(weights, np.float32))

    def match(self, typed: str, services: Names, typos: bool) -> NameMatches:
        found = NameMatches(np.zeros(len(services), np.float32), np.zeros(len(services), np.int8))
        for variant, key in enumerate(_variants(typed)):
            rows, kinds = self.keys.find(key, parts=True)
            if len(rows):
                self._add(found, len(key.replace(" ", "")), rows, kinds, typos, ALIAS_STRENGTH**variant)
        for row in np.flatnonzero(found.kinds == Match.WHOLE).tolist():
            name = services.names[row]
            found.strengths[row] += 0.1 * (name.casefold() == typed.casefold()) + 0.05 * (name == typed)
        if (by_id := services.rows.get(typed)) is not None and found.kinds[by_id] != Match.WHOLE:
            found.strengths[by_id], found.kinds[by_id] = STRENGTHS[Match.WHOLE] * ALIAS_STRENGTH, Match.WHOLE
        return found

    def _add(
        self, found: NameMatches, length: int, rows: np.ndarray, kinds: np.ndarray, typos: bool, weight: float
    ) -> None:
        if not typos or length < SHORTEST_MISTYPED:
            rows, kinds = rows[kinds != Match.TYPO], kinds[kinds != Match.TYPO]
        # A part says more the more of the name it covers, and the fewer names have it.
        covered = np.minimum(length / self.keys.lengths(rows), 1)
        partial = (0.6 + 0.4 * covered) / max(1.0, len(rows) / 5) ** 0.7
        strengths = weight * self.weights[rows] * STRENGTHS[kinds]
        strengths *= np.where((kinds == Match.WHOLE) | (kinds == Match.TYPO), 1, partial)
        np.maximum.at(found.strengths, self.owners[rows], strengths)
        np.maximum.at(found.kinds, self.owners[rows], kinds)


def _variants(name: str) -> list[str]:
    """People add and drop a final "API" freely."""
    key = name_words(text.plain(name) or name if "/" in name else name)
    return [key, key.removesuffix(" api")] if key.endswith(" api") else [key]
