"""What the registry's systems say about each service: counts that a live edit can redo at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import compact, unit_rows
from ..dense import Dense


@dataclass
class History:
    systems: np.ndarray
    """The rows of the systems that count. Out-of-fold signals leave some out."""
    counts: np.ndarray
    term_counts: np.ndarray
    by_term: csr_array
    """terms x services: how many systems with the term use the service."""
    together: csr_array
    """services x services: how many systems use both."""
    used: np.ndarray
    """The services that have users, and so a row in `user_vectors`."""
    user_vectors: Dense
    """The direction in which a service's users differ from the average system."""
    centre: np.ndarray
    years: np.ndarray
    """Of every system, from the average."""
    heyday: np.ndarray
    """The mean year of each service's users."""

    @classmethod
    def of(cls, systems: np.ndarray, uses: csr_array, terms: csr_array, vectors: Dense, years: np.ndarray) -> "History":
        users, terms, own = compact(uses[systems].T), terms[systems], vectors[systems]
        counts = np.diff(users.indptr).astype(np.float32)
        used = np.flatnonzero(counts)
        centre = own.sum(axis=0) / max(len(systems), 1)
        return cls(
            systems=systems,
            counts=counts,
            term_counts=np.asarray(terms.sum(axis=0), np.float32),
            by_term=compact((users @ terms).T),
            together=compact(users @ users.T),
            used=used,
            user_vectors=Dense.of(unit_rows(users[used] @ (own - centre))),
            centre=centre,
            years=years,
            heyday=users @ years[systems] / np.maximum(counts, 1),
        )

    @cached_property
    def log_counts(self) -> np.ndarray:
        return np.log1p(self.counts)

    def like_users(self, vector: np.ndarray) -> np.ndarray:
        """For every service, the cosine between a text and what sets the service's users apart."""
        cosines = np.zeros(len(self.counts), np.float32)
        cosines[self.used] = self.user_vectors.dot(unit_rows(vector - self.centre))
        return cosines

    def given_terms(self, terms: np.ndarray) -> np.ndarray:
        """For every service: the highest and the mean share of a term's systems that use it, and the highest lift."""
        return _shares(self.by_term, self.term_counts, terms, self)

    def given_services(self, services: np.ndarray) -> np.ndarray:
        """The same for the systems that use each of these services."""
        return _shares(self.together, self.counts, services, self)


def _shares(joint: csr_array, totals: np.ndarray, rows: np.ndarray, history: History) -> np.ndarray:
    arrays = (joint.indptr, joint.indices, joint.data, totals, rows.astype(np.int64), history.counts)
    return _conditional_shares(*arrays, max(len(history.systems), 1))


@njit(nogil=True, cache=True, fastmath=True)
def _conditional_shares(
    starts: np.ndarray,
    services: np.ndarray,
    joint: np.ndarray,
    totals: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    systems: int,
) -> np.ndarray:
    shares = np.zeros((3, len(counts)), np.float32)
    for row in rows:
        for entry in range(starts[row], starts[row + 1]):
            service = services[entry]
            share = joint[entry] / (totals[row] + 2)  # The 2 keeps one coincidence from looking certain.
            shares[0, service] = max(shares[0, service], share)
            shares[1, service] += share / len(rows)
            shares[2, service] = max(shares[2, service], joint[entry] / (totals[row] * counts[service] / systems + 1))
    return shares
