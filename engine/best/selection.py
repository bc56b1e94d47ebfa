"""From candidates to a list that both predicts use and meets the needs in the text.

History alone pads a list with whatever is in everything, and text alone fills it with rivals for one job. So each place
goes to the candidate with the highest chance of use plus a bonus for fitting what earlier picks have left unanswered.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..requirement import Requirement

BONUS = 0.35
TEMPERATURE = 0.1
REDUNDANCY = 0.2
MAX_OVERLAP = 1.0
"""Where a text has one need, its rivals must still beat services that fit nothing."""
HISTORY_FADING = 0.8
FADING_PLACES = 4
"""History has the most say in the first place, and less in each of the next few."""

# The more a request tells the ranker, the better its chances are, and the less the bonus may move the list.
WITH_NAME = 0.05
WITH_CATEGORIES = 0.12
WITH_SERVICES = 0.3
SHORT_TEXT_WORDS = 10

FIRST_PLACES = 5
RARELY_USED = 5
OVERLOOKED = 0.06
OVERLOOKED_FIT = 0.6


@dataclass(slots=True)
class Pick:
    position: int
    """Among the candidates."""
    by_chance: float
    by_need: float
    """With `by_chance`, the score."""


def bonus_weight(requirement: Requirement, chance: np.ndarray, named: np.ndarray) -> float:
    names_a_service = min(1.0, 2 * float(np.minimum(chance, named).max(initial=0)))
    weight = BONUS * (1 - (1 - WITH_NAME) * names_a_service) * min(1, SHORT_TEXT_WORDS / max(len(requirement.words), 1))
    weight *= WITH_CATEGORIES if len(requirement.categories) else 1
    return weight * (WITH_SERVICES if len(requirement.services) else 1)


def overlooked_bonus(by_text: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Little-used services have low chances however well they match, so the best of them get a bonus further down."""
    fit = np.where(uses <= RARELY_USED, by_text, -1)
    return OVERLOOKED * np.exp((fit - max(fit.max(), OVERLOOKED_FIT)) / TEMPERATURE)


def picks(
    chance: np.ndarray, need: np.ndarray, alike: np.ndarray, weight: float, overlooked: np.ndarray
) -> Iterator[Pick]:
    """Best first. `overlooked` is from `overlooked_bonus`."""
    free = np.ones(len(need), bool)
    fit, overlap = need, np.zeros_like(need)
    for place in range(len(need)):
        by_chance = chance * HISTORY_FADING ** min(place, FADING_PLACES)
        by_need = weight * np.exp(np.minimum(need - need[free].max(), 0) / TEMPERATURE)
        if place >= FIRST_PLACES:
            by_need += overlooked
        best = int(np.where(free, by_chance + by_need, -1).argmax())
        free[best] = False
        # One factor for both parts changes no choice, and keeps scores below one and falling.
        scale = 0.93**place / (1 + weight)
        yield Pick(best, scale * float(by_chance[best]), scale * float(by_need[best]))
        overlap = np.minimum(overlap + np.maximum(alike[best], 0), MAX_OVERLAP)
        need = fit - REDUNDANCY * overlap
