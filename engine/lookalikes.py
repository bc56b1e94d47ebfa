"""PathSim neighbours of a stored system or service, along any meta-path, from a model's catalogue."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ..registry.metapaths import MetaPath
from ..registry.snapshot import count_matrix
from .arrays import compact, sum_rows
from .catalogue import Catalogue, Names
from .pathsim import PathSim
from .ranking import Hit, Reason

MIDDLES_NAMED = 3
MAX_PAIRS = 25_000_000  # Fewer than training allows: these are counted within a request.


@dataclass
class Lookalikes:
    halves: csr_array
    """nodes x middles"""
    pathsim: PathSim
    middles: Names
    popularity: np.ndarray
    """Decides ties, of which PathSim has many."""

    @classmethod
    def along(cls, path: MetaPath, catalogue: Catalogue) -> "Lookalikes":
        halves = compact(path.join([_links(catalogue, start, end) for start, end in pairwise(path.half)], MAX_PAIRS))
        popularity = catalogue.use_counts if path.labels[0] == "Service" else np.zeros(halves.shape[0])
        return cls(halves, PathSim.of(halves), names_of(catalogue, path.half[-1]), popularity)

    def nearest(self, row: int, limit: int) -> list[Hit]:
        own = sum_rows(self.halves, np.array([row]))
        scores = self.pathsim.to(own)
        scores[row] = 0
        found = np.flatnonzero(scores)
        best = found[np.lexsort((-self.popularity[found], -scores[found]))[:limit]]
        return [Hit(other, float(scores[other]), [self._shared(own, other)]) for other in best.tolist()]

    def _shared(self, own: np.ndarray, other: int) -> Reason:
        paths = own * sum_rows(self.halves, np.array([other]))
        shared = np.flatnonzero(paths)
        named = shared[np.argsort(-paths[shared], kind="stable")[:MIDDLES_NAMED]].tolist()
        more = f" and {len(shared) - len(named):,} more" if len(shared) > len(named) else ""
        text = f"Both are linked to {', '.join(self.middles.names[row] for row in named)}{more}"
        return Reason(f"shared_{self.middles.kind}", text, [self.middles.ids[row] for row in named])


def names_of(catalogue: Catalogue, label: str) -> Names:
    return {
        "System": catalogue.systems,
        "Service": catalogue.services,
        "Category": catalogue.categories,
        "Provider": catalogue.providers,
    }[label]


def _links(catalogue: Catalogue, start: str, end: str) -> csr_array:
    match start, end:
        case "System", "Service":
            return catalogue.uses
        case "System", "Category":
            return catalogue.system_categories
        case "Service", "Category":
            return catalogue.service_categories
        case "Service", "Provider":
            rows = [[provider] if provider >= 0 else [] for provider in catalogue.provider.tolist()]
            return count_matrix(rows, len(catalogue.providers))
        case "System", "Provider":
            owners = (catalogue.system(row).get("owner") for row in range(len(catalogue.systems)))
            rows = [[catalogue.providers.rows[owner]] if owner else [] for owner in owners]
            return count_matrix(rows, len(catalogue.providers))
    return _links(catalogue, end, start).T.tocsr()
