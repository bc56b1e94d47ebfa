"""Which vectors of the graph differ from the model's, and the indexes over them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .connection import Graph

INDEX_CONFIG = {
    "vector.similarity_function": "cosine",
    "vector.quantization.enabled": False,  # Scores are then the true cosines.
    "vector.hnsw.m": 16,
    "vector.hnsw.ef_construction": 50,
}
MAX_DIMENSIONS = 4096
REBUILD_SHARE = 0.3
REBUILD_FROM = 2000
"""With this many changes, and that share of all nodes, building an index anew is quicker than updating it."""


@dataclass
class VectorProperty:
    """One property of one label, and the nodes on which it must change."""

    label: str
    name: str
    vectors: np.ndarray
    """A row for each node that the model knows. A zero row is not stored: it has no direction to index."""
    changed: dict[int, tuple[int, int | None]] = field(default_factory=dict)
    """By position among the nodes: the row of `vectors` and its digest, which is None to remove the property."""

    @property
    def index(self) -> str:
        return f"{self.label.lower()}_{self.name}"

    @property
    def dimensions(self) -> int | None:
        return self.vectors.shape[1] if 0 < self.vectors.shape[1] <= MAX_DIMENSIONS else None

    def compare(self, rows: Sequence[int], stored: Iterable[int | None]) -> None:
        """For each node: its row of `vectors`, or -1, and the digest that the graph holds."""
        present = self.vectors.any(axis=1) & np.isfinite(self.vectors).all(axis=1)
        for position, (row, old) in enumerate(zip(rows, stored, strict=True)):
            new = _digest(self.vectors[row]) if row >= 0 and present[row] else None
            if new != old:
                self.changed[position] = (row, new)


def changes_at(position: int, properties: Iterable[VectorProperty]) -> dict[str, Any]:
    """The plain properties and the vectors to set on one node."""
    plain: dict[str, Any] = {}
    vectors = {}
    for each in properties:
        if position in each.changed:
            row, digest = each.changed[position]
            plain[f"{each.name}_digest"] = digest
            if digest is None:
                plain[each.name] = None
            else:
                vectors[each.name] = each.vectors[row].tolist()
    return {"properties": plain, "vectors": vectors}


def indexed_dimensions(graph: Graph) -> dict[str, int | None]:
    return {row["name"]: row["dimensions"] for row in graph.run("learned/vector_indexes")}


def drop_unfit_indexes(graph: Graph, properties: Iterable[VectorProperty], indexed: Mapping[str, int | None]) -> None:
    for each in properties:
        mostly_new = len(each.changed) > max(REBUILD_FROM, REBUILD_SHARE * len(each.vectors))
        if each.index in indexed and (mostly_new or not each.dimensions or indexed[each.index] != each.dimensions):
            graph.run("learned/drop_index", index=each.index)


def create_indexes(graph: Graph, properties: Iterable[VectorProperty]) -> list[str]:
    """Neo4j builds them in the background. Gives their names."""
    wanted = [each for each in properties if each.dimensions]
    for each in wanted:
        graph.run(f"learned/index_{each.index}", config=INDEX_CONFIG | {"vector.dimensions": each.dimensions})
    return [each.index for each in wanted]


def _digest(vector: np.ndarray) -> int:
    return int.from_bytes(hashlib.blake2b(vector.tobytes(), digest_size=8).digest(), signed=True)
