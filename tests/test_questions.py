"""alternatives, duplicates and impact."""

import json
import random

import pytest
from support import SHOP_RECORDS, import_dicts, service

from apiloom.app.editing import put_record
from apiloom.app.questions import alternatives, duplicates, impact
from apiloom.app.training import train
from apiloom.engine.catalogue import Catalogue
from apiloom.engine.duplicates import SKETCH, WINDOW, candidate_pairs, find_duplicates
from apiloom.engine.impact import Dependencies
from apiloom.engine.sameness import Profile
from apiloom.registry.errors import InvalidInput, UnknownName
from apiloom.registry.records import Service, System
from apiloom.registry.snapshot import Snapshot

CHAIN = [
    {"id": "disk", "provider": "Infra"},
    {"id": "db", "provider": "Infra", "depends_on": ["disk"]},
    {"id": "orders", "services": ["db", "billing-api"], "exposes": ["orders-api"], "owner": "Sales"},
    {"id": "billing", "services": ["orders-api"], "exposes": ["billing-api"], "owner": "Finance"},
    {"id": "component:default/site", "services": ["billing-api"], "owner": "Sales"},
    {"id": "monitor", "services": ["component:default/site"]},
    {"id": "blog", "services": ["cms"], "exposes": ["db"]},
]


def test_impact_runs_through_exposed_services_and_cycles_without_training(workspace, apiloom):
    import_dicts(workspace, CHAIN)
    answer = impact(workspace, "disk")
    assert [(s["id"], s["uses"], s["through"]) for s in answer["systems"]] == [
        ("orders", "db", None),
        ("billing", "orders-api", "orders"),
        ("component:default/site", "billing-api", "billing"),
        ("monitor", "component:default/site", "component:default/site"),
    ]
    assert answer["owners"] == [
        {"name": "Sales", "systems": ["orders", "component:default/site"]},
        {"name": "Finance", "systems": ["billing"]},
    ]
    assert [system["depth"] for system in impact(workspace, "infra")["systems"]] == [1, 2, 3, 4]
    assert "orders" in [system["id"] for system in impact(workspace, "orders")["systems"]]
    assert "Owners: Sales (2), Finance (1)" in apiloom(workspace, "impact", "db").stdout
    with pytest.raises(UnknownName, match="Closest: disk"):
        impact(workspace, "disc")
    with pytest.raises(InvalidInput, match="kind"):
        impact(workspace, "db", "team")


@pytest.mark.parametrize("seed", range(20))
def test_impact_is_the_fixed_point(seed):
    chance = random.Random(seed)
    ids = [f"s{n}" for n in range(10)]
    systems = [System(f"y{n}", "", services=chance.sample(ids, 2), exposes=chance.sample(ids, n % 2)) for n in range(8)]
    failing, expected = {"s0"}, set()
    for _ in systems:
        expected = {row for row, system in enumerate(systems) if failing & {*system.services}}
        failing.update(id for row in expected for id in systems[row].exposes)
    catalogue = Catalogue.of(Snapshot([Service(id, id) for id in ids], systems, [], [], {}))
    assert sorted(found.system for found in Dependencies(catalogue).affected_by([0])) == sorted(expected)


def test_the_three_questions_on_a_trained_registry(workspace, apiloom):
    more = [
        service("open-weather", "Forecasts of rain, wind and temperature.", "Weather"),
        service("old-weather", "Weather forecasts and rain alerts for farms.", "Weather", status="deprecated"),
        service("pager", "Beeps a pager. Replaced by Twilio SMS in 2020.", "Devices", status="retired"),
        service("sundial", "Tells the hour from a shadow.", "Antiques"),
    ]
    import_dicts(workspace, SHOP_RECORDS + more)
    train(workspace)
    answer = json.loads(apiloom(workspace, "alternatives", "Dark Sky", "--json").stdout)
    assert [result["id"] for result in answer["results"]] == ["open-weather"]
    assert {"rain", "Weather"} <= {ref for reason in answer["results"][0]["reasons"] for ref in reason["refs"]}
    successor = alternatives(workspace, "pager")["results"][0]
    assert (successor["id"], successor["reasons"][0]["kind"]) == ("twilio", "successor")
    assert alternatives(workspace, "sundial")["results"] == []
    assert len(impact(workspace, "Twilio", "provider")["systems"]) == 4
    assert "--kind provider" in impact(workspace, "Twilio")["notes"][0]

    assert duplicates(workspace)["total"] == 0
    put_record(workspace, "service", "stripe-2", SHOP_RECORDS[0] | {"id": "stripe-2", "name": "Stripe API v2"})
    put_record(workspace, "system", "clock", {"services": ["sundial"]})
    assert [system["id"] for system in impact(workspace, "sundial")["systems"]] == ["clock"]
    (group,) = duplicates(workspace)["groups"]
    assert [found["id"] for found in group["services"]] == ["stripe", "stripe-2"]
    assert "The same name" in apiloom(workspace, "duplicates").stdout


SAID = "Converts scanned invoices and receipts into structured ledger entries with their tax codes"
OPERATIONS = [{"method": "GET", "path": f"/v1/{name}/{{id}}"} for name in ("pets", "owners", "visits")]


def record(name, description="", **more):
    return {"id": name, "name": name, "description": description, **more}


@pytest.mark.parametrize(
    ("first", "second", "evidence"),
    [
        (record("Ledger Scan", SAID), record("LedgerScan API v2", "Reads invoices and receipts"), "name"),
        (record("Ledgerly", f"Ledgerly. {SAID}"), record("Papyrus", f"Papyrus. {SAID}"), "description"),
        (record("Acme Recognition", SAID), record("Acme Recongnition", f"{SAID} quickly"), "name"),
        (
            record("io.github.a/scan", url="https://a.example/scan.git"),
            record("com.a/scan-mcp", url="http://www.a.example/scan/"),
            "url",
        ),
        (record("Vet", operations=OPERATIONS), record("Clinic", operations=OPERATIONS), "operations"),
        (record("Acme Invoices", f"{SAID}. Sales"), record("Acme Sales", SAID + ". Fines", provider="Acme"), None),
        (record("Acme 2019 Rates", SAID), record("Acme 2020 Rates", f"{SAID} yearly"), None),
        (record("Weather", "Rain for sailors", provider="A"), record("Weather", "Rain in cities", provider="B"), None),
        (record("Bolt", "Orders a taxi"), record("Bolt", "Publishes web pages"), None),
        (record("Alpha", "This API is no longer available."), record("Beta", "This API is no longer available."), None),
        (record("C++"), record("C#"), None),
    ],
)
def test_what_counts_as_a_duplicate(first, second, evidence):
    groups = find_duplicates([first, *SHOP_RECORDS[:6], second])
    assert [group.rows for group in groups] == ([[0, 7]] if evidence else [])
    assert not evidence or evidence in [reason.kind for reason in groups[0].matches[0].evidence]


def test_comparisons_stay_linear_when_every_service_is_alike():
    services = [record("Ledger", SAID) | {"id": str(n)} for n in range(2000)]
    assert len(candidate_pairs([Profile(one) for one in services])) <= len(services) * WINDOW * SKETCH
    assert [len(group.rows) for group in find_duplicates(services)] == [2000]
