"""Training again after a few edits keeps the slowest parts, and still learns from the edits."""

import numpy as np
import pytest
from support import import_dicts, query, service, system

from apiloom.app.demo import EXAMPLE
from apiloom.app.editing import import_records, remove_source
from apiloom.app.recommending import RecommendRequest, recommend
from apiloom.app.searching import ClassifyRequest, classify
from apiloom.app.status import status
from apiloom.app.training import take_snapshot, train
from apiloom.engine import fitting
from apiloom.engine.model import Origin
from apiloom.engine.options import Options
from apiloom.registry.files import read_paths


def test_a_few_edits_are_learned_with_the_language_kept(workspace, monkeypatch):
    monkeypatch.setattr(fitting, "ALWAYS_IN_FULL", 100)
    monkeypatch.setattr(fitting, "FEW_CHANGES", 0.03)
    import_records(workspace, read_paths(sorted(EXAMPLE.glob("*.jsonl"))))
    import_dicts(workspace, [service("airship", "Books a zeppelin.", "Travel")], source="passing")
    assert fitting.KEPT not in train(workspace)["notes"]
    before = workspace.models.current().model.parameters
    assert query(workspace, "MATCH (word:Word {text: 'zeppelin'}) RETURN 1")

    remove_source(workspace, "passing")
    hives = [service(f"hive-{n}", "Weighs beehives and counts the bees.", "Beekeeping") for n in range(3)]
    import_dicts(workspace, [*hives, system("apiary", "Watch my beehives.", "Beekeeping", "hive-2")])
    assert fitting.KEPT in train(workspace)["notes"]

    after = workspace.models.current().model.parameters
    assert np.array_equal(after.topics.phi, before.topics.phi)
    assert np.array_equal(after.best.network.layers[0], before.best.network.layers[0])
    assert "hive-2" in after.best.direct.services
    assert recommend(workspace, RecommendRequest(description="Watch beehives"))["results"][0]["id"] == "hive-2"
    assert classify(workspace, ClassifyRequest(description="Weighs beehives"))["results"][0]["name"] == "Beekeeping"
    assert status(workspace)["state"] == "current"
    assert not query(workspace, "MATCH (word:Word {text: 'zeppelin'}) RETURN 1")
    assert not query(workspace, "MATCH (content:Content) WHERE content.embedding IS NULL RETURN 1")

    assert fitting.KEPT not in train(workspace, full=True)["notes"]
    assert query(workspace, "MATCH (word:Word {text: 'beehive'}) RETURN 1")


@pytest.mark.parametrize(
    ("settings", "services", "systems", "holds"),
    [
        ("same", range(10, 3010), range(1, 201), True),
        ("other", range(3000), range(200), False),
        ("same", range(31, 3031), range(200), False),
        ("same", range(3031), range(200), False),
        ("same", range(3000), range(197), False),
    ],
)
def test_other_settings_or_many_changes_start_anew(settings, services, systems, holds):
    then = Origin("same", np.arange(3000), np.arange(200))
    assert fitting._still_holds(then, Origin(settings, np.array(services), np.array(systems))) == holds


def test_a_small_registry_is_always_learned_in_full(shop):
    origin = fitting._origin(take_snapshot(shop, []), Options(), None)
    assert not fitting._still_holds(origin, origin)
