"""What a mean over all test systems hides: plain needs, unnamed and little-used services, and calibration."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from apiloom.engine import text
from apiloom.engine.evaluation import Case, measure, pose_cases
from apiloom.engine.model import Model
from apiloom.engine.ranking import Hit, Ranking
from apiloom.engine.recommenders import RECOMMENDERS, Recommender, best_stack
from apiloom.engine.requirement import Requirement, no_rows
from apiloom.engine.splits import Split

BINS = 10


def ranker_alone(model: Model, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    """By chance of use only, which shows what the bonus for needs costs."""
    signals = model.best.signals(requirement)
    rows = signals.candidates(allowed)
    chance = model.best.score(signals, rows).chance
    return Ranking([Hit(int(rows[n]), float(chance[n])) for n in np.argsort(-chance)[:limit]])


METHODS: dict[str, Recommender] = {
    "isrec": RECOMMENDERS["isrec"],
    "ranker alone": ranker_alone,
    "best": RECOMMENDERS["best"],
}


def names_a_service(case: Case, model: Model) -> bool:
    """Whether the text holds the first word of the name of a service that it uses."""
    services, tokens = model.catalogue.services, set(text.tokens(case.requirement.text))
    return any(tokens.intersection(text.tokens(services.names[services.rows[id]])[:1]) for id in case.wanted)


def slices(split: Split, model: Model) -> list[dict]:
    """In SRec-1."""
    cases = pose_cases(split, model, 0)
    bare = [replace(case, requirement=replace(case.requirement, categories=no_rows())) for case in cases]
    ids = model.catalogue.services.ids
    uses = dict(zip(ids, model.catalogue.use_counts, strict=True))
    unnamed = [n for n, case in enumerate(cases) if not names_a_service(case, model)]
    rows = []
    for method, recommender in METHODS.items():
        found = [recommender(model, case.requirement, case.allowed(model), 10).hits for case in cases]
        lists = [[ids[hit.row] for hit in hits] for hits in found]
        wanted = [(uses[id], id in listed) for case, listed in zip(cases, lists, strict=True) for id in case.wanted]
        without_categories = measure(bare, [case.ranked(model, recommender, 5) for case in bare])
        row = {
            "method": method,
            "MAP@5, no service named": measure([cases[n] for n in unnamed], [lists[n] for n in unnamed])["MAP@5"],
            "MAP@5, no category": without_categories["MAP@5"],
            "P@1, no category": without_categories["P@1"],
            "recall@10, used 1-5 times": float(np.mean([hit for count, hit in wanted if 1 <= count <= 5])),
            "recall@10, never used": float(np.mean([hit for count, hit in wanted if count == 0] or [np.nan])),
            "calibration error": np.nan,
        }
        if method == "best":
            pairs = zip(cases, found, strict=True)
            outcomes = [
                (hit.details["probability"], ids[hit.row] in case.wanted) for case, hits in pairs for hit in hits[:5]
            ]
            row["calibration error"] = calibration_error(*np.array(outcomes, float).T)
        rows.append(row)
    return rows


def calibration_error(probabilities: np.ndarray, outcomes: np.ndarray) -> float:
    """The expected calibration error over bins of equal width."""
    bins = np.minimum(probabilities * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - outcomes)).sum() / len(bins))


def needs_met(model: Model, file: Path) -> list[dict]:
    """The share of needs that one of the first five results meets. A stack's alternatives do not count."""
    requests = [json.loads(line) for line in file.read_text().splitlines()]
    catalogue, rows = model.catalogue, []
    for method, recommender in (METHODS | {"stack": best_stack}).items():
        met, sizes = [], []
        for request in requests:
            requirement = model.requirement(request["description"], no_rows(), no_rows())
            found = [catalogue.service(hit.row) for hit in recommender(model, requirement, ~catalogue.retired, 5).hits]
            offered = (
                {service["id"] for service in found}
                if "needs" in request
                else {category for service in found for category in service.get("categories", ())}
            )
            met += [bool(offered.intersection(need)) for need in request.get("needs") or request["need_categories"]]
            sizes.append(len(found))
        rows.append(
            {"needs": file.name, "method": method, "met": float(np.mean(met)), "results": float(np.mean(sizes))}
        )
    return rows
