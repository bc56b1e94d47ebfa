"""From candidates to a list that both predicts use and meets the needs in the text.

History alone pads a list with whatever is in everything, and text alone fills it with rivals for one job. So each place
goes to the candidate with the highest chance of use plus a bonus for fitting what earlier picks have left unanswered.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

NEED_WEIGHT = 0.6
NEED_TEMPERATURE = 0.05
NAMED_DISCOUNT = 0.9
"""Someone who names services has said what they need, so the bonus shrinks by up to this much."""
REDUNDANCY = 0.2
FADING = 0.85


@dataclass(slots=True)
class Pick:
    position: int
    """Among the candidates."""
    chance: float
    bonus: float


def need_weight(chance: np.ndarray, named: np.ndarray) -> float:
    return NEED_WEIGHT * (1 - NAMED_DISCOUNT * float(np.minimum(chance, named).max(initial=0)))


def picks(
    chance: np.ndarray, need: np.ndarray, alike: np.ndarray, like_given: np.ndarray, weight: float, free: np.ndarray
) -> Iterator[Pick]:
    """Best first. `free` marks the candidates that may still be picked; the caller may clear more between picks."""
    need = need - REDUNDANCY * like_given
    while free.any():
        bonus = weight * np.exp(np.minimum(need - need[free].max(), 0) / NEED_TEMPERATURE)
        best = int(np.where(free, chance + bonus, -1).argmax())
        free[best] = False
        yield Pick(best, float(chance[best]), float(bonus[best]))
        need -= REDUNDANCY * np.maximum(alike[best], 0)
        weight *= FADING
