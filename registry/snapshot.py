"""One consistent read of the registry: all that the engine learns from."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from .records import Service, System


@dataclass(frozen=True)
class HalfPaths:
    """How many paths lead to each node in the middle of one meta-path."""

    middles: list[str]
    from_systems: csr_array
    """systems x middles"""
    from_entries: csr_array
    """From each node of the path's second label (in `Snapshot.keys` order). A request's row is a sum of these."""


@dataclass(frozen=True)
class Snapshot:
    services: list[Service]
    """In order of id, as are the systems."""
    systems: list[System]
    categories: list[str]
    providers: list[str]
    half_paths: dict[str, HalfPaths]
    """By meta-path pattern."""
    graph_id: str = ""
    revision: int = 0

    def keys(self, label: str) -> list[str]:
        """The ids or names of all nodes with this label, in the order that matrices use."""
        if label in ("Service", "System"):
            return [record.id for record in (self.services if label == "Service" else self.systems)]
        return self.categories if label == "Category" else self.providers

    @cached_property
    def uses(self) -> csr_array:
        """systems x services, 1 where the system uses the service."""
        return incidence([system.services for system in self.systems], self.keys("Service"))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any record, also when an edit in Cypher leaves the revision as it was."""
        return hashlib.sha256(repr((self.services, self.systems)).encode()).hexdigest()

    def with_systems(self, rows: Sequence[int] | np.ndarray) -> "Snapshot":
        """The same catalogue with only these systems: the training side of a split."""
        kept = np.sort(np.asarray(rows, dtype=np.int64))
        halves = {name: replace(half, from_systems=half.from_systems[kept]) for name, half in self.half_paths.items()}
        return replace(self, systems=[self.systems[row] for row in kept], half_paths=halves)


def incidence(rows: Sequence[Iterable[str]], columns: Sequence[str]) -> csr_array:
    """A matrix that counts how often each row lists each column."""
    position = {name: column for column, name in enumerate(columns)}
    return count_matrix([[position[name] for name in names] for names in rows], len(columns))


def count_matrix(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter((column for row in rows for column in row), np.int32, starts[-1])
    matrix = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))
    matrix.sum_duplicates()
    return matrix
