"""Reading a Snapshot: the records, and the half meta-path counts that Cypher computes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array, eye_array

from .. import cypher
from ..registry.metapaths import MetaPath
from ..registry.snapshot import HalfPaths, Snapshot
from .connection import Graph, Transaction
from .records import read_names, read_services, read_systems

Labels = tuple[str, ...]


def read_snapshot(graph: Graph, paths: Iterable[MetaPath] = ()) -> Snapshot:
    with graph.locked() as transaction:
        services, systems = read_services(transaction), read_systems(transaction)
        state = transaction.state
        snapshot = Snapshot(services, systems, *read_names(transaction), {}, state["id"], state["revision"])
        counter = _Counter(transaction, snapshot)
        for path in paths:
            counts = (path.join(counter.legs(labels)) for labels in (path.half, path.half[1:]))
            snapshot.half_paths[path.pattern] = HalfPaths(snapshot.keys(path.half[-1]), *counts)
        return snapshot


@dataclass
class _Counter:
    """Cypher counts the legs of a path. Walking a long one whole would visit every one of its millions of paths."""

    transaction: Transaction
    snapshot: Snapshot
    counted: dict[Labels, csr_array] = field(default_factory=dict)

    def legs(self, labels: Labels) -> list[csr_array]:
        """The counts along each leg, taking the longest that `cypher/counts` has a query for."""
        if len(labels) == 1:
            return [eye_array(len(self.snapshot.keys(labels[0])), dtype=np.float32, format="csr")]
        leg = labels[:3] if cypher.exists(_query(labels[:3])) else labels[:2]
        counts = self._count(leg) if cypher.exists(_query(leg)) else self._count(leg[::-1]).T.tocsr()
        return [counts, *(self.legs(labels[len(leg) - 1 :]) if leg != labels else ())]

    def _count(self, labels: Labels) -> csr_array:
        """How many paths with these labels lead from each node of the first label to each node of the last."""
        if labels not in self.counted:
            starts, middles = ({key: row for row, key in enumerate(self.snapshot.keys(labels[end]))} for end in (0, -1))
            (found,) = self.transaction.run(_query(labels))
            rows = np.array([starts.get(key, -1) for key in found["starts"]], np.int32)
            columns = np.array([middles.get(key, -1) for key in found["middles"]], np.int32)
            known = (rows >= 0) & (columns >= 0)
            entries = (np.array(found["paths"], np.float32)[known], (rows[known], columns[known]))
            self.counted[labels] = csr_array(entries, shape=(len(starts), len(middles)))
        return self.counted[labels]


def _query(labels: Labels) -> str:
    return f"counts/{'_'.join(labels).lower()}"
