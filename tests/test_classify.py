"""The category classifier, on registries whose categories do and do not follow from the text."""

from dataclasses import replace

import numpy as np
import pytest
from search_support import found, hits, model_of, snapshot_of

from apiloom.engine.model import index
from apiloom.engine.search.categories import TOO_FEW, UNINFORMATIVE
from apiloom.engine.search.evaluation import hold_out, mistype, score_classifier, score_search, without
from apiloom.engine.search.query import Query
from apiloom.engine.search.signals import Signals
from apiloom.engine.workbench import Workbench
from apiloom.registry.records import Service, System

SUBJECTS = {
    "Weather": ["rain", "wind", "storm", "forecast", "snow", "cloud"],
    "Music": ["song", "album", "artist", "playlist", "chord", "lyric"],
    "Payments": ["card", "invoice", "refund", "wallet", "checkout", "bank"],
}


def registry(count, seed=0):
    random = np.random.default_rng(seed)

    def service(number, subject):
        words = random.choice([*SUBJECTS[subject], "data", "request", "developer"], 8)
        return Service(f"{seed}-{number:03}", f"S{seed}x{number}", " ".join(words) + ".", [subject])

    return [service(number, list(SUBJECTS)[number % 3]) for number in range(count)]


@pytest.fixture(scope="module")
def model():
    return model_of(registry(60))


def test_unseen_services_are_classified(model):
    ours, largest = score_classifier(model, registry(30, seed=1))
    assert ours["top-1"] == ours["macro-F1"] == 1
    assert largest["top-1"] == pytest.approx(1 / 3, abs=1e-3)


def test_probabilities_add_up_and_show_doubt(model):
    clear, mixed = (Signals.of(Query.of(model, typed)).categories for typed in ("storm and snow", "developer data"))
    assert clear.sum() == pytest.approx(1) and model.parameters.classifier.names[clear.argmax()] == "Weather"
    assert clear.max() > 0.8 > mixed.max()


@pytest.mark.parametrize(
    ("categories", "reason"),
    [
        (lambda number: [], TOO_FEW),
        (lambda number: ["API"], TOO_FEW),
        (lambda number: [f"Own {number}"], TOO_FEW),
        (lambda number: [f"Team {np.random.default_rng(number).integers(4)}"], UNINFORMATIVE),
    ],
)
def test_search_does_without_categories_that_say_nothing(categories, reason):
    services = [replace(service, categories=categories(n)) for n, service in enumerate(registry(90))]
    model = model_of(services)
    assert model.parameters.classifier == reason
    ranked = hits(model, "rain forecast")
    assert len(ranked) == 10 and all(hit.row % 3 == 0 for hit in ranked)
    assert "category" not in {reason.kind for hit in ranked for reason in hit.reasons}


@pytest.mark.parametrize("categories", [[], ["Brand New"]])
def test_a_service_outside_the_learned_categories_is_not_buried(model, categories):
    new = Service("new", "Nimbus", "Storm, storm and snow, snow.", categories)
    updated = index(model.parameters, snapshot_of([*registry(60), new]), Workbench(), earlier=model)
    assert "new" in found(updated, "snow storm")[:5]


def test_held_out_services_leave_no_trace():
    services = registry(20)
    snapshot = replace(snapshot_of(services), systems=[System("all", "All", services=[s.id for s in services])])
    held_out = hold_out(snapshot, seed=0)
    training = without(snapshot, held_out)
    assert len(held_out) == 4 and sorted(s.id for s in [*held_out, *training.services]) == [s.id for s in services]
    assert training.systems[0].services == [service.id for service in training.services]


def test_precision_counts_missing_hits_as_wrong():
    services = registry(9)
    rows = score_search({"fixed": lambda query: [0, 1, 3]}, services, services[:2], seed=0)
    assert [(row["P@1"], row["P@10"]) for row in rows] == [(0.5, 0.15)] * 2


def test_a_mistyped_name_is_one_slip_away():
    from rapidfuzz.distance import OSA

    random = np.random.default_rng(0)
    assert {OSA.distance(name, mistype(name, random)) for name in ["X", "aa", "Google Maps"] * 50} == {1}
