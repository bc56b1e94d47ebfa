"""The search methods, by the names that users choose them by."""

from collections.abc import Callable

import numpy as np

from ..arrays import top_k
from ..ranking import Ranking
from .explanations import explain
from .query import Query
from .signals import Signals

Method = Callable[[Query, np.ndarray, int], Ranking]
"""From a query, a mask of the services that may be returned, and a limit."""

WEIGHTS = {
    "name": 10.0,
    "phrase": 2.5,
    "keywords": 1.0,
    "meaning": 1.0,
    "topics": 0.3,
    "category": 1.0,
    "popularity": 0.3,
}
EVIDENCE = {"name": 0.0, "keywords": 0.0, "meaning": 0.25, "category": 0.4}
"""A hit must pass one of these. The other signals give nearly every service something."""

NOTHING = "No service matches. Try other words."


def best(query: Query, allowed: np.ndarray, limit: int) -> Ranking:
    signals = Signals.of(query)
    found = np.zeros(len(allowed), bool)
    for kind in EVIDENCE.keys() & signals.values.keys():
        found |= signals.values[kind] > EVIDENCE[kind]
    return _rank(query, signals, WEIGHTS, allowed & found, limit)


def swtm(query: Query, allowed: np.ndarray, limit: int) -> Ranking:
    grain, topics = query.reading
    if grain is None:
        return Ranking(notes=["The topic model knows none of these words. Try others, or the method best."])
    signals = Signals({"topics": query.model.topic_vectors.services.dot(topics)})
    ranking = _rank(query, signals, {"topics": 1.0}, allowed, limit)
    ranking.notes.append(f"The query was read as a {grain}.")
    return ranking


def keyword(query: Query, allowed: np.ndarray, limit: int) -> Ranking:
    signals = Signals({"keywords": query.model.search.bm25.scores(query.words)})
    return _rank(query, signals, {"keywords": 1.0}, allowed, limit)


def _rank(query: Query, signals: Signals, weights: dict[str, float], allowed: np.ndarray, limit: int) -> Ranking:
    rows = top_k(signals.total(weights) * allowed, limit, 0.0)
    if len(rows) == 0:
        return Ranking(notes=[NOTHING])
    return Ranking(explain(query, rows, signals, weights))


METHODS: dict[str, Method] = {"best": best, "swtm": swtm, "keyword": keyword}
