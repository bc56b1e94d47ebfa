"""Holding out whole systems."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..registry.errors import InvalidInput
from ..registry.records import System
from ..registry.snapshot import Snapshot

SplitKind = Literal["random", "date", "id"]
HELD_OUT = 0.2
MIN_SYSTEMS = 5


@dataclass(frozen=True)
class Split:
    training: Snapshot
    test: list[System]
    seed: int
    """Also decides which of a test system's services are given."""


def split_systems(snapshot: Snapshot, kind: SplitKind = "random", seed: int = 0) -> Split:
    """Hold out a fifth of the systems that use a service: at random, the newest, or the last by id."""
    systems = snapshot.systems
    rows = [row for row, system in enumerate(systems) if system.services and (system.created or kind != "date")]
    if len(rows) < MIN_SYSTEMS:
        dated = " and have a `created` date" if kind == "date" else ""
        raise InvalidInput(f"A split needs {MIN_SYSTEMS} systems that use a service{dated}; there are {len(rows)}.")
    if kind == "random":
        rows = np.random.default_rng(seed).permutation(rows).tolist()
    elif kind == "date":
        rows.sort(key=lambda row: systems[row].created or "")
    return split_off(snapshot, [systems[row] for row in sorted(rows[-round(HELD_OUT * len(rows)) :])], seed)


def split_off(snapshot: Snapshot, test: list[System], seed: int = 0) -> Split:
    """Test on these systems, and train on all others."""
    ids = {system.id for system in test}
    training = [row for row, system in enumerate(snapshot.systems) if system.id not in ids]
    return Split(snapshot.with_systems(training), test, seed)
