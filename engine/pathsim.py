"""PathSim (iSRec, Eq. 4) from half-path counts."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from .arrays import compact, sum_rows


@dataclass
class PathSim:
    """Whole paths between two nodes are the dot product of their half-path rows."""

    by_middle: csr_array
    """middles x nodes"""
    self_paths: np.ndarray

    @classmethod
    def of(cls, halves: csr_array) -> "PathSim":
        """From nodes x middles counts."""
        return cls(compact(halves.T), np.asarray(halves.multiply(halves).sum(axis=1), np.float32))

    def to(self, row: np.ndarray) -> np.ndarray:
        """The similarity of every node to one with these half-path counts. 0/0 is 0."""
        middles = np.flatnonzero(row)
        counts = row[middles].astype(np.float32)
        return 2 * sum_rows(self.by_middle, middles, counts) / np.maximum(self.self_paths + counts @ counts, 1)
