"""Strings to be found from their beginning, from a part, or despite one typo. One compiled pass reads them all."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numba import njit


class Match(IntEnum):
    """Weakest first. A string that matches in two ways gets the stronger."""

    NONE = 0
    INSIDE_WORD = 1
    LATER_WORD = 2
    TYPO = 3
    BEGINNING = 4
    WHOLE = 5


SHORTEST_INSIDE = 4
SHORTEST_LATER = 3


@dataclass
class Lexicon:
    """Spaces play no part in a match, except that they mark where words begin."""

    characters: np.ndarray
    """Code points of all strings, end to end, without their spaces."""
    begins_word: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Lexicon":
        points = _code_points("".join(f"\n{string}" for string in strings) + "\n")
        kept = points > ord(" ")
        starts = np.cumsum(kept)[points == ord("\n")]
        return cls(points[kept], np.roll(~kept, 1)[kept], starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> str:
        return self.characters[self.starts[row] : self.starts[row + 1]].tobytes().decode("utf-32-le")

    def __add__(self, other: "Lexicon") -> "Lexicon":
        return Lexicon(
            np.concatenate((self.characters, other.characters)),
            np.concatenate((self.begins_word, other.begins_word)),
            np.concatenate((self.starts, other.starts[1:] + self.starts[-1])),
        )

    def lengths(self, rows: np.ndarray) -> np.ndarray:
        return self.starts[rows + 1] - self.starts[rows]

    def find(self, typed: str, parts: bool) -> tuple[np.ndarray, np.ndarray]:
        """The rows that match, and the Match of each. `parts` also looks past the beginning of each string."""
        wanted = _code_points(typed.replace(" ", ""))
        matches = _match_all(self.characters, self.begins_word, self.starts, wanted, parts)
        rows = np.flatnonzero(matches != 0)
        return rows, matches[rows]


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(bytearray(text, "utf-32-le"), "<u4")


@njit(nogil=True, cache=True)
def _match_all(
    characters: np.ndarray, begins_word: np.ndarray, starts: np.ndarray, typed: np.ndarray, parts: bool
) -> np.ndarray:
    matches = np.zeros(len(starts) - 1, np.int8)
    size = len(typed)
    for row in range(len(matches) if size else 0):
        start, end = starts[row], starts[row + 1]
        if end - start < size - 1:
            continue
        shared = _shared(characters, start, end, typed, 0)
        if shared == size:
            matches[row] = Match.WHOLE if end - start == size else Match.BEGINNING
        elif end - start <= size + 1 and _is_one_typo(characters, start + shared, end, typed, shared):
            matches[row] = Match.TYPO
        elif parts and size >= SHORTEST_LATER:
            for place in range(start + 1, end - size + 1):
                if characters[place] == typed[0] and _shared(characters, place, end, typed, 0) == size:
                    if begins_word[place]:
                        matches[row] = Match.LATER_WORD
                        break
                    if size >= SHORTEST_INSIDE and not begins_word[place + 1 : place + size].any():
                        matches[row] = Match.INSIDE_WORD
    return matches


@njit(nogil=True, cache=True, inline="always")
def _shared(characters: np.ndarray, start: int, end: int, typed: np.ndarray, first: int) -> int:
    """How many characters agree, from `start` in the one and from `first` in the other."""
    count = 0
    while start + count < end and first + count < len(typed) and characters[start + count] == typed[first + count]:
        count += 1
    return count


@njit(nogil=True, cache=True, inline="always")
def _is_one_typo(characters: np.ndarray, start: int, end: int, typed: np.ndarray, first: int) -> bool:
    """Given the first place where they differ: is one character missing, extra, wrong, or swapped with the next?"""
    surplus = (end - start) - (len(typed) - first)
    skipped = 1 if surplus >= 0 else 0
    if (
        surplus == 0
        and start + 1 < end
        and characters[start] == typed[first + 1] != characters[start + 1] == typed[first]
    ):
        skipped = 2
    return _shared(characters, start + skipped, end, typed, first + skipped - surplus) == end - start - skipped
