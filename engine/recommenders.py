"""The recommendation methods, by the names that users choose them by."""

from collections.abc import Callable

import numpy as np

from .arrays import top_k
from .model import Model
from .ranking import Hit, Ranking, Reason
from .requirement import Requirement

Recommender = Callable[[Model, Requirement, np.ndarray, int], Ranking]
"""From a model, a requirement, a mask of the services that may be returned, and a limit."""


def isrec(model: Model, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    if len(requirement.words):
        return model.isrec.recommend(requirement, model.catalogue, allowed, limit)
    unknown = "No word of the description occurs in the registry."
    if len(requirement.categories) or len(requirement.services):
        ranking = model.isrec.recommend(requirement, model.catalogue, allowed, limit)
        return Ranking(ranking.hits, [f"{unknown} Only the given categories and services count.", *ranking.notes])
    return Ranking(notes=[f"{unknown} Try other words."])


def popular(model: Model, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    counts = model.catalogue.use_counts * allowed
    rows = top_k(counts, limit, 0.0).tolist()
    return Ranking([Hit(row, float(counts[row]), [use_reason(int(counts[row]))]) for row in rows])


def use_reason(systems: int) -> Reason:
    return Reason("popularity", f"Used by {systems:,} {'system' if systems == 1 else 'systems'} in the registry")


RECOMMENDERS: dict[str, Recommender] = {"best": isrec, "isrec": isrec, "popular": popular}
