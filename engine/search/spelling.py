"""The registry's words as they are spelt, to complete a half-typed word and to correct a mistyped one."""

from dataclasses import dataclass

import numpy as np

from .. import text
from ..corpus import digest
from .lexicon import Lexicon, Match

SHORTEST_CORRECTED = 5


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

    def repair(self, token: str, unfinished: bool, holders: np.ndarray) -> tuple[str, int] | None:
        """The token that was probably meant, and its word. `holders` counts the services that hold each word."""
        rows, matches = self.tokens.find(token, parts=False)
        # A real word is no typo, however close it is to another, and people rarely get the first letter wrong.
        correctable = len(token) >= SHORTEST_CORRECTED and token.isalpha() and not text.is_english(token)
        typos = (matches == Match.TYPO) & (self.tokens.characters[self.tokens.starts[rows]] == ord(token[0]))
        likelihood = holders[self.words[rows]] * (4 * unfinished * (matches == Match.BEGINNING) + correctable * typos)
        if not likelihood.any():
            return None
        best = rows[np.argmax(likelihood / self.tokens.lengths(rows))]
        return self.tokens[best], int(self.words[best])
