"""Users' own meta-paths, and `similar`."""

from collections import Counter, defaultdict

import pytest
from support import SHOP_RECORDS, import_dicts, query, service, system

from apiloom.app.similar import similar
from apiloom.app.training import take_snapshot, train
from apiloom.engine import lookalikes
from apiloom.engine.options import Options
from apiloom.registry.errors import InvalidInput, UnknownName
from apiloom.registry.metapaths import MetaPath

RECORDS = [
    *SHOP_RECORDS,
    service("pay-by-text", "Pay by SMS.", "Payments", "Twilio") | {"categories": ["Payments", "Messaging"]},
    system("kiosk", "Pay at a kiosk.", "Payments", "pay-by-text", "stripe", owner="Twilio"),
    system("till", "A till.", "Mapping", "paypal", owner="Twilio"),
    system("stripe", "A system with a service's id.", "Payments", "stripe", owner="Google"),
]
HALVES = [
    "System-Provider",
    "System-Category-Service",
    "System-Provider-Service-Category",
    "System-Service-Category-Service",
    "System-Service-Provider-Service-Category",
    "System-Category-Service-Provider-Service",
]


def whole(half):
    labels = half.split("-")
    return "-".join(labels + labels[-2::-1])


def walk(labels, start):
    """Every path from one record, counted by its last node."""
    links = defaultdict(list)
    for record in RECORDS:
        node = ("System" if "services" in record else "Service", record["id"])
        ends = [("Category", name) for name in record["categories"]]
        ends += [("Service", id) for id in record.get("services", ())]
        ends += [("Provider", name) for name in (record.get("provider"), record.get("owner")) if name]
        for end in ends:
            links[node].append(end)
            links[end].append(node)
    nodes = [(labels[0], start)]
    for label in labels[1:]:
        nodes = [end for node in nodes for end in links[node] if end[0] == label]
    return Counter(key for _, key in nodes)


@pytest.fixture(scope="module")
def trained(empty_workspace):
    workspace = empty_workspace()
    import_dicts(workspace, RECORDS)
    query(workspace, "MATCH (a:System {id: 'shop'}), (b:Service {id: 'stripe'}) CREATE (a)-[:USES]->(b)")
    train(workspace, Options(sentence_model="off"))
    return workspace


@pytest.mark.parametrize("half", HALVES)
def test_any_symmetric_path_is_counted_like_a_plain_walk(trained, half):
    snapshot = take_snapshot(trained, [whole(half).lower()])
    counts, labels = snapshot.half_paths[whole(half)], half.split("-")
    for matrix, along in ((counts.from_systems, labels), (counts.from_entries, labels[1:])):
        for start, row in zip(snapshot.keys(along[0]), matrix.toarray(), strict=True):
            assert +Counter(dict(zip(counts.middles, row, strict=True))) == walk(along, start)


@pytest.mark.parametrize("half", [*HALVES, "Service-System", "Service-System-Category", "System-Service-System"])
def test_similar_gives_pathsim_by_whole_paths(trained, half):
    labels = whole(half).split("-")
    start = "kiosk" if labels[0] == "System" else "stripe"
    paths = walk(labels, start)
    expected = {id: 2 * count / (paths[start] + walk(labels, id)[id]) for id, count in paths.items() if id != start}
    found = similar(trained, start, whole(half), limit=100)["results"]
    assert expected and {result["id"]: result["score"] for result in found} == pytest.approx(expected, abs=1e-5)


def test_similar_finds_the_record_and_a_path_that_says_something(trained, apiloom):
    either = similar(trained, "Stripe")
    assert (either["kind"], either["path"]) == ("service", "Service-System-Service")
    assert "also a system" in either["notes"][0]
    assert similar(trained, "stripe", kind="system")["kind"] == similar(trained, "stripe", "P4")["kind"] == "system"
    assert similar(trained, "paypal")["path"] == "Service-Category-Service"  # No system uses it with another.
    assert "No other service" in similar(trained, "dark-sky", "p6")["notes"][0]
    with pytest.raises(UnknownName, match="Closest: Kiosk"):
        similar(trained, "kiosc")
    with pytest.raises(InvalidInput, match="compares services"):
        similar(trained, "stripe", "Service-System-Service", "system")
    assert "Both are linked to Twilio" in apiloom(trained, "similar", "Twilio SMS", "--path", "p6").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p9", "such as"),
        ("System-Service-Category", "both directions"),
        ("System-Tag-System", "'Tag' is none"),
        ("System-Category-Provider-Category-System", "no relationship joins Category and Provider"),
        ("System-Service-Service-System", "no relationship joins Service and Service"),
        ("System-Service-System-Service-System", "no System inside"),
        ("Service-Category-Service", "start and end with System"),
        ("System-Content-System", "p2-"),
        (whole("System" + "-Service-Category" * 8), "more than 21"),
    ],
)
def test_a_bad_path_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        MetaPath.parse(text)


def test_a_path_that_joins_too_many_pairs_is_refused(trained, monkeypatch):
    monkeypatch.setattr(lookalikes, "MAX_PAIRS", 5)
    with pytest.raises(InvalidInput, match="shorter path"):
        similar(trained, "kiosk", "system-category-service-category-system")
