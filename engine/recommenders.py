"""The recommendation methods, by the names that users choose them by."""

from collections.abc import Callable

import numpy as np

from ..registry.errors import NotTrained
from .arrays import top_k
from .best.reasons import use_text
from .best.recommender import NO_KNOWN_WORD
from .best.stacks import stack
from .model import Model
from .ranking import Hit, Ranking, Reason
from .requirement import Requirement

Recommender = Callable[[Model, Requirement, np.ndarray, int], Ranking]
"""From a model, a requirement, a mask of the services that may be returned, and a limit."""


def isrec(model: Model, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    if len(requirement.words):
        return model.isrec.recommend(requirement, model.catalogue, allowed, limit)
    if len(requirement.categories) or len(requirement.services):
        ranking = model.isrec.recommend(requirement, model.catalogue, allowed, limit)
        return Ranking(ranking.hits, [f"{NO_KNOWN_WORD} Only the given categories and services count.", *ranking.notes])
    return Ranking(notes=[f"{NO_KNOWN_WORD} Try other words."])


def popular(model: Model, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    counts = model.catalogue.use_counts * allowed
    rows = top_k(counts, limit, 0.0).tolist()
    return Ranking([Hit(row, float(counts[row]), [Reason("popularity", use_text(int(counts[row])))]) for row in rows])


def best(model: Model, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    if model.best is None:
        return isrec(model, requirement, allowed, limit)
    return model.best.recommend(requirement, allowed, limit)


def best_stack(model: Model, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    if model.best is None:
        raise NotTrained(
            "A stack needs the ranker. Remove `ranker = false` from settings.toml and run `apiloom train`."
        )
    return stack(model.best, requirement, allowed, limit)


RECOMMENDERS: dict[str, Recommender] = {"best": best, "isrec": isrec, "popular": popular}
