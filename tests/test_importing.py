"""The record rules, on a real Neo4j."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import SHOP_RECORDS, import_dicts, query, service, system

from apiloom.app.editing import export_records, import_records, remove_source
from apiloom.graph import records as graph_records
from apiloom.graph.snapshots import read_snapshot
from apiloom.registry.errors import Conflict, InvalidInput
from apiloom.registry.files import read_paths


def stored(workspace):
    snapshot = read_snapshot(workspace.graph)
    return {s.id: s for s in snapshot.services}, {s.id: s for s in snapshot.systems}


def whole_graph(workspace):
    nodes = query(workspace, "MATCH (n) WHERE NOT n:Apiloom RETURN labels(n) AS labels, properties(n) AS properties")
    links = query(
        workspace,
        "MATCH (a)-[r]->(b) RETURN coalesce(a.id, a.name), type(r), properties(r), coalesce(b.id, b.name, b.text)",
    )
    return sorted(json.dumps(item, sort_keys=True) for item in nodes + links)


def test_records_become_the_documented_graph(workspace):
    shop = system("shop", "A shop.", "Retail", "stripe", owner="Web team", exposes=["shop-api"], created="2021-03-04")
    stripe = service("stripe", "Cards.", "Payments", "Stripe") | {"categories": ["Payments", "Finance"]}
    import_dicts(workspace, [shop, stripe, {"id": "shop-api"}])
    found = query(
        workspace,
        """MATCH (owner:Provider)-[:OWNS]->(shop:System)-[:USES]->(used:Service)<-[:PROVIDES]-(maker:Provider),
                 (used)-[:LABELED_WITH {position: 1}]->(second:Category), (used)-[:DESCRIBED_BY]->(content:Content),
                 (shop)-[:EXPOSES]->(exposed:Service)
           RETURN [owner.name, shop.id, used.status, maker.name, second.name, content.text, exposed.id] AS row""",
    )
    assert found == [{"row": ["Web team", "shop", "active", "Stripe", "Finance", "Cards.", "shop-api"]}]


def test_a_repeated_import_changes_nothing(workspace):
    import_dicts(workspace, SHOP_RECORDS)
    before = whole_graph(workspace), workspace.graph.claim()
    report = import_dicts(workspace, SHOP_RECORDS)
    assert report["services"] == {"created": 0, "updated": 0, "unchanged": 6, "removed": 0}
    assert (whole_graph(workspace), workspace.graph.claim()) == before


def test_an_absent_field_is_kept_and_a_present_one_replaces(workspace):
    import_dicts(workspace, [service("stripe", "Cards.", "Payments", "Stripe", tier="gold", url="https://stripe.com")])
    import_dicts(workspace, [{"id": "stripe", "categories": ["Billing"], "provider": None, "sla": 99.9}])
    stripe = stored(workspace)[0]["stripe"]
    assert (stripe.name, stripe.description, stripe.url) == ("Stripe", "Cards.", "https://stripe.com")
    assert (stripe.categories, stripe.provider, stripe.extra) == (["Billing"], None, {"tier": "gold", "sla": 99.9})
    assert query(workspace, "MATCH (n:Category|Provider) RETURN n.name AS name") == [{"name": "Billing"}]


def test_names_keep_their_first_spelling(workspace):
    import_dicts(workspace, [service("a", "", "eCommerce", "PayPal")])
    import_dicts(workspace, [service("b", "", "ECOMMERCE", "paypal")])
    assert {(*s.categories, s.provider) for s in stored(workspace)[0].values()} == {("eCommerce", "PayPal")}


def test_references_resolve_by_id_then_name_or_alias(workspace):
    import_dicts(workspace, SHOP_RECORDS)
    import_dicts(workspace, [system("stripe", "", "X", "stripe", "GOOGLE maps", "Twilio SMS", "twilio")])
    assert stored(workspace)[1]["stripe"].services == ["google-maps", "stripe", "twilio"]


def test_an_ambiguous_reference_writes_nothing(workspace):
    records = [{"id": "a", "name": "Maps"}, {"id": "b", "name": "maps"}, system("s", "", "X", "Maps")]
    with pytest.raises(InvalidInput, match=r"records:3: .*ambiguous.*'a', 'b'"):
        import_dicts(workspace, records)
    assert whole_graph(workspace) == []


def test_an_unknown_service_is_a_placeholder_until_it_arrives(workspace):
    assert import_dicts(workspace, [system("s", "", "X", "com.stripe/mcp")])["placeholders"] == ["com.stripe/mcp"]
    assert stored(workspace)[0]["com.stripe/mcp"].placeholder
    import_dicts(workspace, [{"id": "com.stripe/mcp", "name": "Stripe"}], source="mcp")
    services, systems = stored(workspace)
    assert (services["com.stripe/mcp"].placeholder, services["com.stripe/mcp"].source) == (False, "mcp")
    assert systems["s"].services == ["com.stripe/mcp"]


def test_another_sources_record_is_reported_and_kept(workspace):
    import_dicts(workspace, [service("stripe", "Ours.", "X")], source="ours")
    report = import_dicts(workspace, [service("stripe", "Theirs.", "X"), service("new", "", "X")], source="theirs")
    assert "'ours'" in report["refused"][0]
    assert {s.id: s.description for s in stored(workspace)[0].values()} == {"stripe": "Ours.", "new": ""}


def test_removing_a_source_keeps_the_uses_of_others(workspace):
    import_dicts(workspace, [service("used", "Text.", "X", "P"), service("unused", "Text.", "Y")], source="catalogue")
    import_dicts(workspace, [system("s", "", "Z", "used")], source="apps")
    assert remove_source(workspace, "catalogue")["placeholders"] == ["used"]
    services, systems = stored(workspace)
    assert [(s.id, s.placeholder, s.description) for s in services.values()] == [("used", True, "")]
    assert systems["s"].services == ["used"]
    with pytest.raises(InvalidInput, match="Closest: apps"):
        remove_source(workspace, "aps")
    remove_source(workspace, "apps")
    assert whole_graph(workspace) == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"name": "A"', "not valid JSON"),
        ('{"description": "x"}', "name or an id"),
        ('{"name": "A", "status": "gone"}', "status"),
        ('{"name": "A", "services": [], "created": "01/02/2024"}', "created"),
        ('{"name": "A", "services": [{"id": 1}]}', "services"),
        (json.dumps({"name": "x" * 9000}), "at most 500"),
        ('{"id": "ok", "name": "Other"}', "described differently"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_is_named_and_nothing_is_written(workspace, tmp_path, line, cause):
    (tmp_path / "records.jsonl").write_text('{"id": "ok", "name": "Fine"}\n\n' + line)
    with pytest.raises(InvalidInput, match=rf"records\.jsonl:3: .*{cause}"):
        import_records(workspace, read_paths([tmp_path]))
    assert whole_graph(workspace) == []


def test_a_failure_half_way_leaves_the_registry_as_it_was(workspace):
    def fail_at_systems(step):
        if "systems" in step:
            raise KeyboardInterrupt

    workspace.progress = fail_at_systems
    with pytest.raises(KeyboardInterrupt):
        import_dicts(workspace, SHOP_RECORDS)
    assert (whole_graph(workspace), workspace.graph.claim()["revision"]) == ([], 0)


def test_export_then_import_gives_the_same_graph(empty_workspace, tmp_path):
    chance = random.Random(1)
    texts = ["", "Ünï 漢字 \u2028 line\nbreak", "'}) DETACH DELETE n //", '=1+1 "quoted" \\']
    first = empty_workspace()
    for source in ("one", "two", "gone"):
        services = [
            service(f"{source}/{n}:x", chance.choice(texts), chance.choice("AaB"), chance.choice([None, "P"]))
            | {"aliases": [f"{source}{n}"], "operations": [{"path": "/a"}], "meta": {"deep": [n, None]}, "version": "1"}
            for n in range(6)
        ]
        used = [record["id"] for record in services] + ["nowhere", "gone/1:x"]
        systems = [system(f"{source}{n}", chance.choice(texts), "B", *chance.sample(used, n)) for n in range(8)]
        import_dicts(first, services + systems, source=source)
    remove_source(first, "gone")
    export_records(first, tmp_path)
    before = whole_graph(first)
    second = empty_workspace()
    import_records(second, read_paths([tmp_path]))
    assert whole_graph(second) == before


def test_writers_take_turns(workspace):
    workspace.graph.claim()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: import_dicts(workspace, [service(f"s{n}", "", "Same" if n % 2 else "same")]), range(8)))
    with workspace.graph.locked() as transaction:
        assert (transaction.state["revision"], len(graph_records.read_names(transaction)[0])) == (8, 1)


def test_somebody_elses_database_is_refused(workspace):
    query(workspace, "CREATE (:Service {name: 'theirs'})")
    with pytest.raises(Conflict, match="Service nodes that are not apiloom's"):
        import_dicts(workspace, SHOP_RECORDS)
    assert query(workspace, "MATCH (n) RETURN count(n) AS nodes") == [{"nodes": 1}]


def test_a_newer_schema_is_refused(workspace):
    query(workspace, "CREATE (:Apiloom {id: 'x', schema: 99, revision: 1})")
    with pytest.raises(Conflict, match=r"schema 99.*Upgrade"):
        import_dicts(workspace, SHOP_RECORDS)
