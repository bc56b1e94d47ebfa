"""Scoring search and classification on held-out services, and search also on finding one known service."""

import string
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...registry.errors import InvalidInput
from ...registry.records import Service, name_key
from ...registry.snapshot import Snapshot
from .. import text
from ..corpus import record_text
from ..fitting import fit
from ..model import Model
from ..options import Options
from ..splits import HELD_OUT
from ..workbench import Workbench
from .categories import Classifier
from .methods import Method
from .query import Query
from .signals import Signals

MIN_SERVICES = 5
MAX_QUERIES = 2500
DEPTH = 10

Finder = Callable[[str], Sequence[int]]
"""From a query to the rows of the first DEPTH services."""


@dataclass(frozen=True)
class Case:
    query: str
    wanted: str
    """The category that hits should have, or the id of the service."""


def hold_out(snapshot: Snapshot, seed: int) -> list[Service]:
    """A random fifth of the described services."""
    described = [service for service in snapshot.services if service.description]
    if len(described) < MIN_SERVICES:
        raise InvalidInput(f"A split needs {MIN_SERVICES} services with a description; there are {len(described)}.")
    count = min(round(HELD_OUT * len(described)), MAX_QUERIES)
    return [described[row] for row in np.sort(np.random.default_rng(seed).permutation(len(described))[:count])]


def without(snapshot: Snapshot, held_out: Sequence[Service]) -> Snapshot:
    """The registry as if it had never had these services. Search reads no meta-path counts, so they are dropped."""
    ids = {service.id for service in held_out}
    services = [service for service in snapshot.services if service.id not in ids]
    systems = [replace(s, services=[id for id in s.services if id not in ids]) for s in snapshot.systems]
    return replace(snapshot, services=services, systems=systems, half_paths={})


def train_for_search(snapshot: Snapshot, options: Options, bench: Workbench) -> Model:
    """With the least work on recommendation, which search does not read."""
    least = options.model_copy(
        update={"ranker": False, "similarities": ("p2-tf",), "meta_paths": (), "clusters": 0, "search": True}
    )
    return fit(snapshot, least, bench)


def category_cases(held_out: Sequence[Service], seed: int) -> dict[str, list[Case]]:
    """By grain: one random sentence of each service, and its whole description. Neither includes its name field."""
    random = np.random.default_rng(seed)
    labelled = [service for service in held_out if service.categories and text.plain(service.description)]
    return {
        "sentence": [Case(random_sentence(service, random), service.categories[0]) for service in labelled],
        "paragraph": [Case(service.description, service.categories[0]) for service in labelled],
    }


def known_item_cases(services: Sequence[Service], seed: int, count: int = 1000) -> dict[str, list[Case]]:
    random = np.random.default_rng(seed)
    sample = [services[row] for row in random.permutation(len(services))[:count]]
    described = [service for service in sample if text.plain(service.description)]
    return {
        "name": [Case(service.name, service.id) for service in sample],
        "prefix": [Case(s.name[: max(3, round(0.6 * len(s.name)))].strip(), s.id) for s in sample],
        "typo": [Case(mistype(service.name, random), service.id) for service in sample],
        "own sentence": [Case(random_sentence(service, random), service.id) for service in described],
        "three words": [Case(words, s.id) for s in described if (words := some_words(s, 3, random))],
    }


def random_sentence(service: Service, random: np.random.Generator) -> str:
    sentences = text.sentences(text.plain(service.description))
    return sentences[random.integers(len(sentences))]


def some_words(service: Service, count: int, random: np.random.Generator) -> str:
    """Of one sentence and in any order, as someone might half remember it."""
    words = [word for word in random_sentence(service, random).split() if text.words(word)]
    return " ".join(random.permutation(words)[:count])


def mistype(name: str, random: np.random.Generator) -> str:
    """With one character dropped, added, replaced, or swapped with the next."""
    place, letter = random.integers(max(len(name) - 1, 1)), random.choice(list(string.ascii_lowercase))
    before, here, after = name[:place], name[place], name[place + 1 :]
    slips = (
        before + after,
        before + letter + here + after,
        before + letter + after,
        before + after[:1] + here + after[1:],
    )
    return str(random.choice([slip for slip in slips if slip.strip() and slip.lower() != name.lower()]))


def finder(model: Model, method: Method) -> Finder:
    """Over all services, retired ones included."""
    everything = np.ones(len(model.catalogue.services), bool)
    return lambda typed: [hit.row for hit in method(Query.of(model, typed), everything, DEPTH).hits]


def score_search(
    finders: Mapping[str, Finder], services: Sequence[Service], held_out: Sequence[Service], seed: int
) -> list[dict[str, Any]]:
    """A hit is right if its primary category is that of the held-out service whose text is the query."""
    primary = [name_key(service.categories[0]) if service.categories else None for service in services]
    rows = []
    for grain, cases in category_cases(held_out, seed).items():
        for method, find in finders.items() if cases else ():
            right = [[primary[row] == name_key(case.wanted) for row in find(case.query)] for case in cases]
            precision = {f"P@{n}": _mean([sum(marks[:n]) / n for marks in right]) for n in (1, DEPTH)}
            rows.append({"query": grain, "method": method, "cases": len(cases), **precision})
    return rows


def score_known_items(finders: Mapping[str, Finder], services: Sequence[Service], seed: int) -> list[dict[str, Any]]:
    """How often the one service that a query was made from is among the first hits."""
    rows = []
    for kind, cases in known_item_cases(services, seed).items():
        for method, find in finders.items() if cases else ():
            found = [[services[row].id == case.wanted for row in find(case.query)] for case in cases]
            shares = {f"top-{n}": _mean([any(marks[:n]) for marks in found]) for n in (1, 3, DEPTH)}
            rows.append({"query": kind, "method": method, "cases": len(cases), **shares})
    return rows


def score_classifier(model: Model, held_out: Sequence[Service]) -> list[dict[str, Any]]:
    """From name and description, beside always answering with the largest categories."""
    from sklearn.metrics import f1_score

    classifier = model.parameters.classifier
    if not isinstance(classifier, Classifier):
        raise InvalidInput(classifier)
    labelled = [service for service in held_out if service.categories]
    if not labelled:
        raise InvalidInput("No test service has a category.")
    wanted, names = [name_key(service.categories[0]) for service in labelled], list(map(name_key, classifier.names))

    def predict(service: Service) -> list[str]:
        probabilities = Signals.of(Query.of(model, record_text(service), repair=False)).categories
        return names[:5] if probabilities is None else [names[label] for label in np.argsort(-probabilities)[:5]]

    answers = {"best": list(map(predict, labelled)), "largest categories": [names[:5]] * len(labelled)}
    return [
        {"method": method, "cases": len(wanted)}
        | {f"top-{n}": _mean([name in ranked[:n] for name, ranked in zip(wanted, lists, strict=True)]) for n in (1, 5)}
        | {"macro-F1": round(float(f1_score(wanted, [ranked[0] for ranked in lists], average="macro")), 4)}
        for method, lists in answers.items()
    ]


def _mean(values: Sequence[float]) -> float:
    return round(float(np.mean(values)), 4)
