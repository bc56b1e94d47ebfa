"""The search methods, by the names that users choose them by."""

from collections.abc import Callable

import numpy as np

from ..arrays import top_k
from ..ranking import Ranking
from .explanations import explain
from .lexicon import Match
from .query import Query
from .signals import Signals

Method = Callable[[Query, np.ndarray, int], Ranking]
"""From a query, a mask of the services that may be returned, and a limit."""

WEIGHTS = {
    "name": 20.0,
    "phrase": 4.0,
    "coverage": 3.5,
    "keywords": 1.0,
    "meaning": 1.0,
    "topics": 0.3,
    "category": 4.0,
    "popularity": 0.8,
}
"""Chosen on a fifth of ServeNet's training services, and on names and sentences of ProgrammableWeb."""
LEAST_COSINE = 0.25
LEAST_PROBABILITY = 0.4

NOTHING = "No service matches. Try other words."


def best(query: Query, allowed: np.ndarray, limit: int) -> Ranking:
    signals = Signals.of(query)
    ranking = _rank(query, signals, WEIGHTS, allowed & _has_evidence(query, signals), limit)
    if signals.name_kinds is not None:
        named = signals.name_kinds == Match.WHOLE
        if named.any():
            ranking.notes = _left_out(query, np.flatnonzero(named & ~allowed)) or ([] if ranking.hits else [NOTHING])
    return ranking


def _has_evidence(query: Query, signals: Signals) -> np.ndarray:
    """Topics and popularity give nearly every service something, so a hit needs more than those."""
    services = len(query.model.catalogue.services)
    floors = {"name": 0.0, "keywords": 0.0, "meaning": LEAST_COSINE}
    if len(query.words):
        floors["category"] = LEAST_PROBABILITY
    else:  # Only the encoder speaks, and the more services there are, the closer the closest is by chance.
        floors["meaning"] += 0.04 * np.log(max(services / 100, 1))
    found = np.zeros(services, bool)
    for kind in floors.keys() & signals.values.keys():
        found |= signals.values[kind] > floors[kind]
    return found


def _left_out(query: Query, rows: np.ndarray) -> list[str]:
    catalogue = query.model.catalogue
    return [
        f"{catalogue.services.names[row]} is left out: "
        + ("it is retired." if catalogue.retired[row] else "it does not pass the filters.")
        for row in rows[:1]
    ]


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
    corrections = [f'"{token}" as "{meant}"' for token, meant in query.repairs.items() if not meant.startswith(token)]
    return Ranking(explain(query, rows, signals, weights), [f"Read {', '.join(corrections)}."] if corrections else [])


METHODS: dict[str, Method] = {"best": best, "swtm": swtm, "keyword": keyword}
