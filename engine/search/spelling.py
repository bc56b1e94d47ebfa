"""The registry's words as they are spelt, to complete a half-typed word and to correct a mistyped one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import text
from ..corpus import digest
from .lexicon import Lexicon, Match

SHORTEST_CORRECTED = 5
COMPLETION_ODDS = 4
COMMON = 30


@dataclass
class Spelling:
    """It is only ever added to. A spelling whose word no service holds any more is passed over."""

    tokens: Lexicon
    words: np.ndarray
    """The vocabulary number of each token."""
    digests: np.ndarray

    @classmethod
    def of(cls, spellings: dict[str, int], earlier: "Spelling | None") -> "Spelling":
        earlier = earlier or cls(Lexicon.of([]), np.empty(0, np.int32), np.empty(0, np.int64))
        tokens, digests = list(spellings), np.array([digest(token) for token in spellings], np.int64)
        new = np.flatnonzero(~np.isin(digests, earlier.digests))
        return cls(
            earlier.tokens + Lexicon.of(tokens[row] for row in new),
            np.concatenate((earlier.words, np.array(list(spellings.values()), np.int32)[new])),
            np.concatenate((earlier.digests, digests[new])),
        )

    @cached_property
    def _by_word(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.words)
        return order, self.words[order]

    def of_words(self, words: np.ndarray) -> set[str]:
        """Every way in which the registry spells these words."""
        order, ordered = self._by_word
        spans = zip(ordered.searchsorted(words).tolist(), ordered.searchsorted(words, "right").tolist(), strict=True)
        return {self.tokens[row] for start, end in set(spans) for row in order[start:end].tolist()}

    def repair(self, token: str, unfinished: bool, holders: np.ndarray) -> tuple[str, int] | None:
        """The token that was probably meant, and its word. `holders` counts the services that hold each word."""
        rows, matches = self.tokens.find(token, parts=False)
        held = holders[self.words[rows]]
        likelihood = held * (matches == Match.BEGINNING) * COMPLETION_ODDS * unfinished
        if len(token) >= SHORTEST_CORRECTED and token.isalpha():
            # People rarely get the first letter wrong, and a dictionary word is mostly meant as it stands.
            typos = (matches == Match.TYPO) & (self.tokens.characters[self.tokens.starts[rows]] == ord(token[0]))
            if text.is_english(token):
                typos &= (held >= COMMON) & (len(token) > SHORTEST_CORRECTED)
            likelihood += held * typos
        if not likelihood.any():
            return None
        best = rows[np.argmax(likelihood / self.tokens.lengths(rows))]
        return self.tokens[best], int(self.words[best])
