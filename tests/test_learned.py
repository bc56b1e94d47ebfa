"""What training writes to the graph, and how edits in Cypher and `status` bear on it."""

import json

import numpy as np
import pytest
from support import SHOP_RECORDS, import_dicts, query, service, system

from apiloom import cypher
from apiloom.app.learned import write_model_to_graph
from apiloom.app.queries import run_library_query
from apiloom.app.status import status
from apiloom.app.training import train
from apiloom.engine.options import Options
from apiloom.graph import vectors
from apiloom.registry.errors import NotTrained

CONTENT = "MATCH ({id: $id})-[:DESCRIBED_BY]->(content) RETURN content"


def write_again(workspace):
    published = workspace.models.current()
    return write_model_to_graph(workspace, published.model, published.manifest)


def content(workspace, id):
    return query(workspace, CONTENT, id=id)[0]["content"]


def indexes(workspace):
    rows = query(workspace, "SHOW INDEXES YIELD name, state, options WHERE state = 'ONLINE' RETURN name, options")
    return {row["name"]: row["options"]["indexConfig"].get("vector.dimensions") for row in rows}


def column(workspace, text):
    return {value for row in query(workspace, text) for value in row.values()}


def test_all_that_was_learned_is_in_the_graph_and_is_written_once(shop):
    published = shop.models.current()
    model, topics = published.model, published.model.parameters.topics
    assert shop.graph.claim()["model"] == published.manifest.training
    stored = content(shop, "stripe")
    row = model.catalogue.services.rows["stripe"]
    assert stored["topics"] == pytest.approx(model.topic_vectors.services[row], abs=0.01)
    if model.sentence_vectors:
        assert stored["embedding"] == pytest.approx(model.sentence_vectors.services[row], abs=0.01)
    (word,) = query(shop, "MATCH (word:Word {text: 'card'}) RETURN word")
    number = model.corpus.vocabulary.numbers["card"]
    assert word["word"]["forms"] == ["card", "cards"]
    assert word["word"]["vector"] == pytest.approx(model.parameters.word_vectors[number])
    assert word["word"]["topics"] == pytest.approx(topics.infer([[number]]), abs=1e-6)
    assert [row["name"] for row in query(shop, "MATCH (t:Topic) RETURN t.name AS name ORDER BY t.id")] == topics.names
    wanted = {"content_topics": len(topics.names), "word_topics": len(topics.names), "word_vector": 80}
    assert indexes(shop).items() >= (wanted | dict.fromkeys(("content_text", "record_names", "word_forms"))).items()

    assert write_again(shop) == {"vectors": 0, "systems": 0}
    query(shop, "MATCH (:Service {id: 'stripe'})-->(content:Content) REMOVE content.topics")
    query(shop, "MATCH (:System {id: 'shop'})-[link:SIMILAR_TO]->() SET link.score = 9")
    assert write_again(shop) == {"vectors": 1, "systems": 1}
    assert content(shop, "stripe") == stored


def test_the_next_training_leaves_nothing_stale(shop, monkeypatch):
    monkeypatch.setattr(vectors, "REBUILD_FROM", 5)
    before = indexes(shop)["content_topics"]
    import_dicts(shop, [service(f"ferry-{n}", f"Ferry timetables of harbour {n}.", "Travel") for n in range(30)])
    query(shop, "MATCH (n {id: 'trails'})-[:DESCRIBED_BY]->(content) DETACH DELETE n")
    query(shop, "CREATE (:Topic {id: 77, name: 'old'}), (:Word {text: 'obsolete'})")
    train(shop, Options(similarities=("p3", "p2-tfidf"), sentence_model="off", neighbours=2))

    count = len(shop.models.current().model.parameters.topics.names)
    assert count != before and indexes(shop)["content_topics"] == count
    assert "content_embedding" not in indexes(shop)
    assert column(shop, "MATCH (n:Content|Word) RETURN size(n.topics)") == {count, None}
    assert column(shop, "MATCH (n:Content) WHERE NOT ()-->(n) UNWIND keys(n) AS key RETURN key") == {"text"}
    assert column(shop, "MATCH (n:Content) RETURN n.embedding, n.embedding_digest") == {None}
    assert column(shop, "MATCH (n:Topic) RETURN n.id") == set(range(count))
    assert column(shop, "MATCH (n:Word) WHERE n.text IN ['hike', 'obsolete', 'ferry'] RETURN n.text") == {"ferry"}
    assert column(shop, "MATCH (n:MetaPath) RETURN n.name") == {"p3", "p2-tfidf"}
    assert column(shop, "MATCH ()-[n:SIMILAR_TO]->() UNWIND keys(n) AS key RETURN key") == {"score", "p3", "p2-tfidf"}
    assert max(column(shop, "MATCH (n:System) RETURN COUNT { (n)-[:SIMILAR_TO]->() }")) == 2
    nearest = run_library_query(shop, "similar_services", {"service": "ferry-1", "limit": 1})["rows"]
    assert nearest[0]["id"].startswith("ferry")


def test_records_changed_since_the_model_read_them_get_no_vectors(shop):
    query(shop, "MATCH (content:Content) SET content = {text: content.text}")
    query(shop, "MATCH ()-[link:SIMILAR_TO]->() DELETE link")
    query(shop, "MATCH ({id: 'stripe'})-->(content:Content) SET content.text = 'Now a ferry.'")
    query(shop, "MATCH (n {id: 'paypal'}) SET n.name = 'Another name'")
    query(shop, "MATCH (n {id: 'tickets'})-->(content:Content) DETACH DELETE n, content")
    write_again(shop)
    assert [id for id in ("stripe", "paypal", "twilio") if "topics" in content(shop, id)] == ["twilio"]
    assert column(shop, "MATCH (:System {id: 'shop'})-[:SIMILAR_TO]->(n) RETURN n.id IS NULL") == {False}


def test_an_import_takes_the_vectors_from_a_text_that_it_changes(shop):
    changed = [{"id": "stripe", "description": "Now a ferry."}, {"id": "paypal", "status": "deprecated"}]
    import_dicts(shop, [*changed, system("shop", "Now a port.", "Payments", "stripe")])
    assert content(shop, "stripe") == {"text": "Now a ferry."}
    assert content(shop, "shop") == {"text": "Now a port."}
    assert "topics" in content(shop, "paypal")


@pytest.mark.parametrize("records", [[], [{"name": "?"}], [{"name": "Long", "description": "x" * 9000}]])
def test_the_library_runs_on_a_registry_with_next_to_nothing(workspace, records):
    if records:
        import_dicts(workspace, records)
    train(workspace)
    for name, file in cypher.library().items():
        rows = workspace.graph.driver.execute_query(file.text, file.examples).records
        assert bool(rows) == (name in ("weights", "statistics"))


def test_status_follows_edits_and_training_honours_them(workspace, apiloom):
    import_dicts(workspace, SHOP_RECORDS)
    assert status(workspace)["state"] == "missing"
    with pytest.raises(NotTrained, match="apiloom train"):
        run_library_query(workspace, "search_word", {"word": "card"})
    train(workspace)
    assert status(workspace).items() >= {"state": "current", "stale": False, "problems": [], "systems": 5}.items()

    query(
        workspace,
        "MATCH (shop:System {id: 'shop'}), ({id: 'paypal'})-->(content:Content) SET content.text = 'Zeppelins.' "
        "CREATE (shop)-[:USES]->(:Service {id: 'ferry', name: 'Ferry'})-[:DESCRIBED_BY]->(:Content {text: 'Boats.'})",
    )
    assert "older than the graph" in apiloom(workspace, "status").stdout
    train(workspace)
    catalogue = workspace.models.current().model.catalogue
    assert "ferry" in catalogue.system(catalogue.systems.rows["shop"])["services"]
    assert column(workspace, "MATCH (n:Word) WHERE 'zeppelins' IN n.forms RETURN count(n)") == {1}
    assert "topics" in content(workspace, "ferry")
    assert status(workspace)["state"] == "current"

    import_dicts(workspace, [service("bus", "Bus timetables.", "Travel")])
    assert status(workspace)["state"] == "refreshed"


def test_status_names_nodes_that_break_the_schema_and_training_goes_on(workspace, apiloom):
    import_dicts(workspace, SHOP_RECORDS)
    query(
        workspace,
        """
        MATCH (shop:System {id: 'shop'}), (stripe:Service {id: 'stripe'}), (paypal:Service {id: 'paypal'})
        MATCH (google:Provider {name: 'Google'}), (:Service {id: 'twilio'})-->(content:Content)
        SET paypal.status = 'gone', paypal.description = 'Misplaced', paypal.aliases = 'PP', content.text = 5
        CREATE (:Service {name: 'No id'}), (:System {id: 7}), (:Category), (:Category {name: 'PAYMENTS'}),
          (:Content {text: 'Orphan'}), (stripe)-[:USES]->(paypal), (shop)-[:USES]->(stripe),
          (google)-[:PROVIDES]->(stripe)
        """,
    )
    found = {(node["key"], problem["fault"]) for problem in status(workspace)["problems"] for node in problem["nodes"]}
    for key, words in [
        ("No id", "no id"),
        ("No id", "no Content"),
        ("7", "no id"),
        (None, "no name"),
        ("PAYMENTS", "letter case"),
        ("Orphan", "exactly one"),
        ("5", "no text"),
        ("paypal", "status"),
        ("paypal", "description"),
        ("paypal", "aliases"),
        ("stripe", "wrong labels"),
        ("stripe", "more than one provider"),
        ("shop", "USES twice"),
    ]:
        assert any(key == named and words in fault for named, fault in found), (key, words)
    assert "Service 'No id' has no id" in apiloom(workspace, "status").stdout
    assert train(workspace, Options(similarities=("p3", "p6")))["services"] == 6
    assert status(workspace)["state"] == "current"
    assert "topics" in content(workspace, "stripe")


def test_a_meta_path_in_the_settings_is_weighted_and_reported(workspace, apiloom):
    """Each system stays with one provider, and nothing else tells systems apart."""
    random = np.random.default_rng(0)
    services = [service(f"s{n}", "A service.", "Tools", f"Maker {n % 8}") for n in range(48)]
    chosen = [[f"s{8 * k + n % 8}" for k in random.permutation(6)[:3]] for n in range(120)]
    import_dicts(workspace, services + [system(f"app{n}", "An app.", "Apps", *ids) for n, ids in enumerate(chosen)])
    pattern = "System-Service-Provider-Service-Provider-Service-System"
    (workspace.settings.home / "settings.toml").write_text(f'sentence_model = "off"\nmeta_paths = ["{pattern}"]')
    train(workspace)
    rows = run_library_query(workspace, "weights", {})["rows"]
    weights = {row["scenario"]: row["weight"] for row in rows if row["pattern"] == pattern}
    assert weights["SRec-1"] == 0 and weights["SRec-2(1)"] > 0  # The path needs a given service.
    done = apiloom(workspace, "evaluate", "recommend", "--method", "isrec", "--splits", "1", "--json")
    report = json.loads(done.stdout)
    assert pattern in {weight["pattern"] for weight in report["weights"]}
    assert next(row for row in report["results"] if row["scenario"] == "SRec-2(1)")["recall@10"] > 0.9
