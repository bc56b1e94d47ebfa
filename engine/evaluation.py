"""Scoring recommenders on held-out systems, in iSRec's three scenarios."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import metrics
from .model import Model
from .recommenders import Recommender
from .requirement import SCENARIOS, Requirement
from .splits import Split
from .threads import blas_on_one_thread

CUTOFFS = (5, 10)


@dataclass(frozen=True)
class Case:
    requirement: Requirement
    wanted: frozenset[str]
    """Service ids. One that the catalogue lacks counts as missed."""

    def allowed(self, model: Model) -> np.ndarray:
        """The whole catalogue, retired services included, less the services given."""
        allowed = np.ones(len(model.catalogue.services), bool)
        allowed[self.requirement.services] = False
        return allowed

    def ranked(self, model: Model, recommender: Recommender, limit: int) -> list[str]:
        hits = recommender(model, self.requirement, self.allowed(model), limit).hits
        return [model.catalogue.services.ids[hit.row] for hit in hits]


def pose_cases(split: Split, model: Model, given: int) -> list[Case]:
    """Each test system with more than `given` services, as its description, its categories and that many of them."""
    random = np.random.default_rng([split.seed, given])
    services, categories = model.catalogue.services.rows, model.catalogue.categories.rows
    cases = []
    for system in split.test:
        chosen = [id for id in random.permutation(system.services).tolist() if id in services][:given]
        if len(system.services) > given == len(chosen):
            requirement = model.requirement(
                system.description,
                np.array([categories[name] for name in system.categories if name in categories], np.int64),
                np.array([services[id] for id in chosen], np.int64),
            )
            cases.append(Case(requirement, frozenset(system.services) - set(chosen)))
    return cases


def measure(
    cases: Sequence[Case], lists: Sequence[Sequence[str]], cutoffs: Sequence[int] = CUTOFFS
) -> dict[str, float]:
    """The mean of each metric over the cases."""
    measures = {"MAP": metrics.average_precision, "NDCG": metrics.ndcg, "recall": metrics.recall}
    columns = [(f"{name}@{n}", function, n) for name, function in measures.items() for n in cutoffs]
    return {
        name: float(np.mean([function(ranked, case.wanted, n) for case, ranked in zip(cases, lists, strict=True)]))
        for name, function, n in [*columns, ("P@1", metrics.precision, 1)]
    }


@blas_on_one_thread()
def score_split(
    split: Split, model: Model, recommenders: Mapping[str, Recommender], cutoffs: Sequence[int] = CUTOFFS
) -> list[dict[str, Any]]:
    """A row for each scenario and method. `model` must have been trained on `split.training` alone."""
    rows = []
    for given, scenario in enumerate(SCENARIOS):
        cases = pose_cases(split, model, given)
        for method, recommender in recommenders.items() if cases else ():
            lists = [case.ranked(model, recommender, max(cutoffs)) for case in cases]
            rows.append({"scenario": scenario, "method": method, "cases": len(cases), **measure(cases, lists, cutoffs)})
    return rows


def mean_rows(rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Average the numbers of rows that agree in their text columns, as the rows of several splits do."""
    groups: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for row in rows:
        groups.setdefault(tuple(value for value in row.values() if isinstance(value, str)), []).append(row)
    return [{name: _mean([row[name] for row in group]) for name in group[0]} for group in groups.values()]


def _mean(values: list[Any]) -> Any:
    if isinstance(values[0], str):
        return values[0]
    return round(sum(values) / len(values), None if isinstance(values[0], int) else 4)
