"""Every file of the Cypher library, on real Neo4j, against the engine or a plain count."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import query

from apiloom import cypher
from apiloom.app.demo import EXAMPLE
from apiloom.app.editing import import_records
from apiloom.app.learned import write_model_to_graph
from apiloom.app.queries import PARAMETERS, list_queries, run_library_query
from apiloom.app.similar import similar
from apiloom.app.training import take_snapshot
from apiloom.engine import text
from apiloom.engine.arrays import unit_rows
from apiloom.engine.pathsim import PathSim
from apiloom.engine.system_links import stored_requirement
from apiloom.registry.errors import InvalidInput, NotFound, UnknownName
from apiloom.registry.files import read_paths
from apiloom.registry.metapaths import PAPER_PATHS

SAMPLE = range(0, 400, 23)


@pytest.fixture(scope="module")
def example(empty_workspace, example_model):
    """The example in the graph, with the model that the session trained for it."""
    workspace = empty_workspace()
    import_records(workspace, read_paths(sorted(EXAMPLE.glob("*.jsonl"))))
    published = example_model.models.current()
    write_model_to_graph(workspace, published.model, published.manifest)
    return workspace


@pytest.fixture(scope="module")
def model(example_model):
    return example_model.models.current().model


@pytest.fixture(scope="module")
def snapshot(example):
    return take_snapshot(example, list(PAPER_PATHS))


@pytest.fixture(scope="module")
def run(example):
    return lambda query, **parameters: run_library_query(example, query, parameters)["rows"]


def assert_top(rows, ids, scores, limit, tolerance=1e-5):
    """The rows are the best by `scores`, whichever way ties fall."""
    by_id = dict(zip(ids, scores, strict=True))
    best = sorted((score for score in scores if score > 0), reverse=True)[:limit]
    assert [row["score"] for row in rows] == pytest.approx(best, abs=tolerance)
    assert [row["score"] for row in rows] == pytest.approx([by_id[row["id"]] for row in rows], abs=tolerance)
    assert len({row["id"] for row in rows}) == len(rows)


def operators(plan):
    return [plan["operatorType"], *(name for child in plan.get("children", ()) for name in operators(child))]


@pytest.mark.parametrize("name", cypher.library())
def test_each_file_is_described_and_runs_with_its_examples(example, run, name):
    file = cypher.library()[name]
    rows = run(name, **file.examples)
    assert rows and file.purpose.endswith(".") and set(file.examples) <= set(PARAMETERS)
    assert len(query(example, file.with_values({}))) == len(rows)
    plan = example.graph.driver.execute_query(f"EXPLAIN {file.text}", file.examples).summary.plan
    scans = [name for name in operators(plan) if "LabelScan" in name or "AllNodesScan" in name]
    assert not scans or name in ("weights", "largest_categories")  # These read every node of a label.


@pytest.mark.parametrize("path", PAPER_PATHS)
def test_pathsim_agrees_with_the_engine(run, snapshot, example_model, path):
    halves, ids = snapshot.half_paths[PAPER_PATHS[path]].from_systems, snapshot.keys("System")
    for row in SAMPLE:
        scores = PathSim.of(halves).to(halves[[row]].toarray()[0])
        for other in (row, int(np.argsort(-scores)[3]), (row + 200) % len(ids)):
            assert run(f"pathsim_{path}", system=ids[row], other=ids[other])[0]["score"] == pytest.approx(scores[other])
        scores[row] = 0
        for limit in (2, 15):
            assert_top(run(f"nearest_{path}", system=ids[row], limit=limit), ids, scores, limit)
        assert_top(similar(example_model, ids[row], path)["results"], ids, scores, 10)


def test_similar_to_and_its_recommendations_agree_with_isrec(example, run, model):
    isrec, catalogue = model.isrec, model.catalogue
    for row in SAMPLE:
        system, requirement = catalogue.systems.ids[row], stored_requirement(model, row)
        overall = isrec.overall(requirement, isrec.every_system)
        overall[row] = 0
        nearest = run("overall_similarity", system=system, limit=100)
        assert_top(nearest, catalogue.systems.ids, overall, isrec.neighbours)

        neighbours = [catalogue.systems.rows[found["id"]] for found in nearest]
        ratings = overall[neighbours] @ catalogue.uses[neighbours].toarray() * ~catalogue.retired
        ratings[requirement.services] = 0
        assert_top(run("recommend_for_system", system=system), catalogue.services.ids, ratings, 10, 1e-4)
    for link in query(example, "MATCH ()-[link:SIMILAR_TO]->() RETURN properties(link) AS shares LIMIT 100"):
        shares = link["shares"]
        assert shares.pop("score") == pytest.approx(sum(shares.values()), abs=1e-5)
        assert set(shares) == set(model.parameters.mix)


def test_weights_are_the_models(run, model):
    found = {row["name"]: row["weight"] for row in run("weights") if row["scenario"] == "SRec-1"}
    assert found == pytest.approx(dict(zip(model.parameters.mix, model.parameters.weights[0], strict=True)), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "parameter", "typed"),
    [
        ("search_word", "word", "Payments"),
        ("search_word", "word", "maps"),
        ("search_phrase", "text", "send text messages"),
        ("search_phrase", "text", 'the "WEATHER" / (forecasts\\ zzzyx'),
    ],
)
def test_topic_search_agrees_with_bi_swtm(run, model, name, parameter, typed):
    vector = model.parameters.topics.infer([model.corpus.vocabulary.known(text.words(typed))])
    scores = unit_rows(model.topic_vectors.services[:]) @ vector * ~model.catalogue.retired
    assert_top(run(name, **{parameter: typed}), model.catalogue.services.ids, scores, 10)


def test_similar_services_are_the_nearest_vectors(run, model):
    services = model.catalogue.services
    vectors = unit_rows((model.sentence_vectors or model.topic_vectors).services[:])
    for limit in (10, 120):  # The second needs more than the index is asked for at first.
        scores = vectors @ vectors[services.rows["stripe"]] * ~model.catalogue.retired
        scores[services.rows["stripe"]] = 0
        rows = run("similar_services", service="Stripe Payments", limit=limit)
        assert_top([row for row in rows if row["score"] > 0], services.ids, scores, limit)


def test_words_and_topics_are_the_models(run, model):
    vectors, words = model.parameters.word_vectors, model.corpus.vocabulary
    for row in run("related_words", word="payments"):
        cosine = vectors[words.numbers["payment"]] @ vectors[words.numbers[row["word"]]]
        assert row["score"] == pytest.approx(cosine, abs=1e-5)
    roots = model.topic_vectors.services[model.catalogue.services.rows["stripe"]]
    topics = run("service_topics", service="stripe", limit=1000)
    assert topics[0]["name"] == model.parameters.topics.names[(roots / model.parameters.topics.emphasis).argmax()]
    assert sum(topic["share"] for topic in topics) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("typed", ["send SMS / MMS (bulk", 'AND OR NOT sms "', "text:* sms~ [a TO b] \\"])
def test_text_is_never_lucene_syntax(run, typed):
    assert "twilio" in " ".join(row["id"] for row in run("search_keywords", text=typed, limit=50))
    assert run("find", name=f"{typed} stripe", limit=50)
    assert run("search_word", word=typed + " zzzyx") == []


def test_text_without_a_known_word_finds_nothing(run):
    assert run("search_phrase", text="the ?! zzzyx") == run("search_keywords", text="?!") == []


def test_counting_queries_agree_with_the_records(run, snapshot, example_model):
    systems, services = snapshot.systems, {service.id: service for service in snapshot.services}
    uses = Counter(id for system in systems for id in system.services)

    def using(wanted):
        return {system.id for system in systems if any(wanted(services[id]) for id in system.services)}

    def ids(rows):
        return {row["id"] for row in rows}

    assert ids(run("service_impact", service="stripe")) == using(lambda service: service.id == "stripe")
    assert ids(run("provider_impact", provider="google")) == using(lambda service: service.provider == "Google")
    assert ids(run("retired_in_use")) == using(lambda service: service.status == "retired")
    assert {row["id"]: row["systems"] for row in run("popular_services", limit=1000)} == uses

    together = Counter(id for system in systems if "stripe" in system.services for id in system.services)
    del together["stripe"]
    rows = run("used_together", service="stripe", limit=100)
    assert {row["id"]: row["systems"] for row in rows} == together
    by_engine = {row["id"]: row["score"] for row in similar(example_model, "stripe", limit=100)["results"]}
    assert {row["id"]: row["score"] for row in rows} == pytest.approx(by_engine, abs=1e-6)

    labels = Counter(name for service in services.values() for name in service.categories)
    assert {row["name"]: row["services"] for row in run("largest_categories", limit=1000)} == labels
    expected = {"services": len(services), "systems": len(systems), "uses": uses.total(), "used_services": len(uses)}
    assert run("statistics")[0].items() >= expected.items()


def test_neighbourhoods_hold_the_linked_nodes(run, snapshot):
    def services(rows):
        return {row["service"]["id"] for row in rows}

    in_category = services(run("category_neighbourhood", category="payments", limit=1000))
    assert in_category == {service.id for service in snapshot.services if "Payments" in service.categories}
    of_provider = services(run("provider_neighbourhood", provider="Google", limit=1000))
    assert of_provider == {service.id for service in snapshot.services if service.provider == "Google"}
    (row,) = run("system_neighbourhood", system="Candle Counter")
    assert [service["id"] for service in row["services"]] == ["sendgrid", "shopify", "stripe"]


@pytest.mark.parametrize(
    ("parameters", "error", "field"),
    [
        ({}, InvalidInput, "service"),
        ({"service": "stripe", "limit": "ten"}, InvalidInput, "limit"),
        ({"service": "stripe", "limit": 0}, InvalidInput, "limit"),
        ({"service": "stripe", "limit": True}, InvalidInput, "limit"),
        ({"service": ["stripe"]}, InvalidInput, "service"),
        ({"service": "stripe", "colour": "red"}, InvalidInput, "colour"),
        ({"service": "strpe"}, UnknownName, "service"),
        ({"service": "'}) DETACH DELETE given //"}, UnknownName, "service"),
    ],
)
def test_parameters_are_checked(example, parameters, error, field):
    with pytest.raises(error) as raised:
        run_library_query(example, "used_together", parameters)
    assert raised.value.field == field


def test_the_library_is_listed_and_named_loosely(example, run):
    assert [entry["name"] for entry in list_queries()] == list(cypher.library())
    assert len(run("Used-Together", service="STRIPE", limit="3")) == 3
    with pytest.raises(NotFound, match="Closest: used_together"):
        run("used_togehter")
    with pytest.raises(NotFound):
        run("../write/delete_systems")


@pytest.mark.parametrize("value", ['a"b\\', "\\u0022 + 1 + \\u0022", "\\\\u0022", "$limit\n`é😀</pre>"])
def test_a_value_written_into_a_query_stays_text(example, value):
    assert query(example, f"RETURN {cypher.literal(value)} AS value") == [{"value": value}]


def test_py2neo_example_of_the_docs(example, neo4j, monkeypatch):
    pytest.importorskip("py2neo")
    code = (Path(__file__).parents[1] / "docs" / "cypher.md").read_text()
    monkeypatch.setenv("APILOOM_HOME", str(neo4j.settings.home))
    names = {}
    exec(code.split("```python\n")[1].split("```")[0], names)
    assert names["stripe"]["name"] == "Stripe"
    assert "Candle Counter" in names["users"]
    assert list(names["frame"]["id"]) == [
        row["id"] for row in run_library_query(example, "used_together", {"service": "stripe"})["rows"]
    ]
