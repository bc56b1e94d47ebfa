"""A request for recommendations, in the numbers of one model."""

from dataclasses import dataclass, field

import numpy as np

SCENARIOS = ("SRec-1", "SRec-2(1)", "SRec-2(2)")
"""By the number of services given: none, one, and two or more."""


def no_rows() -> np.ndarray:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Requirement:
    text: str
    words: np.ndarray
    """Vocabulary numbers of the text's known words, in order."""
    categories: np.ndarray = field(default_factory=no_rows)
    services: np.ndarray = field(default_factory=no_rows)
    """Rows of the services that are already chosen."""

    @property
    def scenario(self) -> int:
        return min(len(self.services), len(SCENARIOS) - 1)
