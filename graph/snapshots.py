"""Reading a Snapshot: the records, and the half meta-path counts that Cypher computes."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, eye_array

from ..registry.metapaths import MetaPath
from ..registry.snapshot import HalfPaths, Snapshot
from .connection import Graph, Transaction
from .records import read_names, read_services, read_systems


def read_snapshot(graph: Graph, paths: Iterable[MetaPath] = ()) -> Snapshot:
    with graph.locked() as transaction:
        services, systems = read_services(transaction), read_systems(transaction)
        state = transaction.state
        snapshot = Snapshot(services, systems, *read_names(transaction), {}, state["id"], state["revision"])
        for path in paths:
            counts = (_count(transaction, snapshot, labels) for labels in (path.half, path.half[1:]))
            snapshot.half_paths[path.pattern] = HalfPaths(snapshot.keys(path.half[-1]), *counts)
        return snapshot


def _count(transaction: Transaction, snapshot: Snapshot, labels: tuple[str, ...]) -> csr_array:
    """How many paths with these labels lead from each node of the first label to each node of the last."""
    starts, middles = ({key: row for row, key in enumerate(snapshot.keys(labels[end]))} for end in (0, -1))
    if len(labels) == 1:
        return eye_array(len(starts), dtype=np.float32, format="csr")
    (found,) = transaction.run(f"counts/{'_'.join(labels).lower()}")
    rows = np.array([starts.get(key, -1) for key in found["starts"]], np.int32)
    columns = np.array([middles.get(key, -1) for key in found["middles"]], np.int32)
    known = (rows >= 0) & (columns >= 0)
    entries = (np.array(found["paths"], np.float32)[known], (rows[known], columns[known]))
    return csr_array(entries, shape=(len(starts), len(middles)))
