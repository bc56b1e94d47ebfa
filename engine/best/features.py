"""What the ranker sees of each candidate, grouped by the kind of reason that it gives."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import sum_rows
from .signals import Signals
from .sources import Knowledge, Sources

LEADERS = 5
Columns = list[np.ndarray | float]


@dataclass
class Candidates:
    rows: np.ndarray
    features: np.ndarray
    """candidates x features"""
    groups: dict[str, slice]
    """The columns behind each kind of reason."""
    alike: np.ndarray
    """candidates x candidates: how alike two services' own texts are."""

    @classmethod
    def of(cls, sources: Sources, known: Knowledge, signals: Signals, rows: np.ndarray) -> "Candidates":
        jobs = sources.jobs(rows)
        alike = jobs @ jobs.T
        columns: dict[str, Columns] = {
            "named": _named(signals, rows),
            "words": _words(sources, signals, rows),
            "similar_systems": _similar_systems(signals, rows),
            "category": _category(sources, signals, rows),
            "used_with": _used_with(sources, known, signals, rows),
            "popularity": [known.history.log_counts[rows]],
            "context": _context(sources, known, signals, rows, alike),
        }
        ends = np.cumsum([len(group) for group in columns.values()]).tolist()
        groups = {name: slice(end - len(group), end) for (name, group), end in zip(columns.items(), ends, strict=True)}
        features = np.empty((ends[-1], len(rows)), np.float32)
        for position, column in enumerate(column for group in columns.values() for column in group):
            features[position] = column
        return cls(rows, features.T, groups, alike)


def _log(shares: np.ndarray) -> np.ndarray:
    """Zero at zero, and steep near it: the step from 1% to 2% matters as much as that from 20% to 40%."""
    return np.log1p(200 * np.maximum(shares, 0))


def _named(signals: Signals, rows: np.ndarray) -> Columns:
    found = signals.mentioned
    whole = found.whole[rows]
    return [
        found.share[rows],
        found.named_share[rows],
        found.pointed_at[rows],
        whole > 0,
        whole == 1,
        found.likeness[rows],
        signals.named[rows],
    ]


def _words(sources: Sources, signals: Signals, rows: np.ndarray) -> Columns:
    meaning = signals.meaning[rows]
    topics = sources.topic_vectors.services[rows] @ signals.topics
    by_text = signals.by_text[rows]
    lead = np.exp((by_text - by_text.max()) / 0.08)
    return [meaning, meaning / max(meaning.max(), 0.1), signals.keywords[rows], topics, lead, lead / lead.sum()]


def _similar_systems(signals: Signals, rows: np.ndarray) -> Columns:
    direct, by_terms = signals.direct[rows], signals.by_terms[:, rows]
    votes = np.array([neighbours.votes[rows] for neighbours in signals.neighbours.values()])
    shares = [by_terms[0], _log(by_terms[0]), _log(by_terms[1]), np.log1p(by_terms[2])]
    return [direct, _log(direct), signals.like_users[rows], *votes, *_log(votes), *shares]


def _category(sources: Sources, signals: Signals, rows: np.ndarray) -> Columns:
    catalogue, shares = sources.catalogue, signals.by_categories[:, rows]
    asked = np.zeros(len(catalogue.categories) + 1, np.float32)  # The last stands for "no category".
    asked[signals.requirement.categories] = 1
    shared = _row_products(catalogue.service_categories, rows, asked)
    return [shares[0], _log(shares[1]), np.log1p(shares[2]), shared, asked[catalogue.primary_category[rows]]]


def _used_with(sources: Sources, known: Knowledge, signals: Signals, rows: np.ndarray) -> Columns:
    catalogue, given, shares = sources.catalogue, signals.requirement.services, signals.by_services[:, rows]
    provider = catalogue.provider[rows]
    same_provider = (provider[:, None] == catalogue.provider[given]).any(axis=1) & (provider >= 0)
    alike = (sources.jobs(rows) @ sources.jobs(given).T).max(axis=1, initial=0)
    categories = _row_products(catalogue.service_categories, rows, sum_rows(catalogue.service_categories, given))
    together = [shares[0], _log(shares[0]), _log(shares[1]), np.log1p(shares[2]), signals.shift[rows]]
    brands, history = known.mentions.brands, known.history
    same_brand = (brands[rows, None] == brands[given]).any(axis=1)
    years_apart = np.abs(history.heyday[rows, None] - history.heyday[given]).sum(axis=1) / max(len(given), 1)
    return [*together, same_provider, same_brand, alike, np.log1p(categories), years_apart * (history.counts[rows] > 0)]


def _context(sources: Sources, known: Knowledge, signals: Signals, rows: np.ndarray, alike: np.ndarray) -> Columns:
    """The candidate's standing, how it sits with the likeliest others, and what kind of request this is."""
    requirement, blend, named = signals.requirement, signals.blend[rows], signals.named[rows]
    ahead = blend[None, :] > blend[:, None]
    leaders = np.argsort(-blend)[:LEADERS]
    together = known.history.together
    company = sum_rows(together, rows[leaders], blend[leaders] / (known.history.counts[rows[leaders]] + 2))[rows]
    company[leaders] -= blend[leaders] * (1 - 2 / (known.history.counts[rows[leaders]] + 2))
    given = requirement.services
    history, brands, nearest = known.history, known.mentions.brands[rows], signals.neighbours["overall"]
    year = history.years[nearest.systems] @ nearest.weights
    siblings = brands[:, None] == brands
    np.fill_diagonal(siblings, False)
    return [
        history.heyday[rows],
        np.abs(history.heyday[rows] - year) * (history.counts[rows] > 0),
        year,
        (siblings * blend).max(axis=1),
        (siblings * signals.mentioned.share[rows]).max(axis=1),
        known.history.counts[rows] == 0,
        np.log1p(ahead.sum(axis=1)),
        (alike * ahead).max(axis=1),
        ((alike > 0.45) * (named[None, :] - named[:, None])).max(axis=1),
        _log(company),
        named.max(),
        np.log1p(len(requirement.words)),
        len(requirement.categories) > 0,
        requirement.scenario > 0,
        requirement.scenario > 1,
        signals.named[given].max(initial=0),
        signals.blend[given].max(initial=0),
        signals.neighbours["overall"].likeness.max(initial=0),
    ]


def _row_products(matrix: csr_array, rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    return _sum_over_columns(matrix.indptr, matrix.indices, rows, vector)


@njit(nogil=True, cache=True)
def _sum_over_columns(starts: np.ndarray, columns: np.ndarray, rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(rows), np.float32)
    for position, row in enumerate(rows):
        for entry in range(starts[row], starts[row + 1]):
            totals[position] += vector[columns[entry]]
    return totals
