import runpy
from pathlib import Path

import pytest
from support import environment_of, query

from apiloom.app import ApiloomError, Registry

EXAMPLE = Path(__file__).parents[1] / "docs" / "examples" / "own_similarity.py"


@pytest.fixture
def registry(shop, monkeypatch):
    for name, value in environment_of(shop).items():
        monkeypatch.setenv(name, value)
    with Registry() as opened:
        yield opened


def test_it_answers_and_gives_matrices_and_splits(registry):
    assert registry.recommend("take card payments", services=["PayPal"], limit=1)["results"][0]["id"] == "stripe"
    assert registry.search("geocode")["results"][0]["id"] == "google-maps"
    snapshot = registry.snapshot()
    half = snapshot.half_paths["System-Service-Provider-Service-System"]
    assert half.from_systems[snapshot.keys("System").index("shop"), half.middles.index("Twilio")] == 1
    split = registry.split(seed=1)
    assert (len(split.training.systems), len(split.test)) == (4, 1) and split.test[0] not in split.training.systems
    with pytest.raises(ApiloomError, match="limit"):
        registry.recommend("maps", limit=0)


def test_the_documented_similarity_is_learned_and_leaves_the_served_model_alone(registry, shop):
    def served():
        weights = query(shop, "MATCH (p:MetaPath) RETURN p.name, p.scenario, p.weight ORDER BY p.name, p.scenario")
        return shop.models.current().folder, shop.graph.claim(), weights

    before = served()
    found = runpy.run_path(str(EXAMPLE))
    assert "length" in {weight["name"] for weight in found["report"]["weights"]}
    assert {"stripe", "twilio"} <= {result["id"] for result in found["answer"]["results"][:3]}
    assert served() == before
    assert len(EXAMPLE.read_text().splitlines()) <= 20
