"""search, classify, nearest, topics and their evaluation as users reach them, on the example registry."""

import json
import subprocess
import sys

import pytest
from support import SHOP_RECORDS, environment_of, import_dicts, service

from apiloom.app import search_evaluating, searching
from apiloom.app.demo import EXAMPLE
from apiloom.app.editing import import_records
from apiloom.app.recommending import RecommendRequest, recommend
from apiloom.app.training import train
from apiloom.engine.options import Options
from apiloom.registry.errors import InvalidInput
from apiloom.registry.files import read_paths

QUICK = Options(sentence_model="off", ranker=False)


def search(workspace, query, **more):
    return searching.search(workspace, searching.SearchRequest.parse({"query": query, **more}))


def ids(response):
    return [hit["id"] for hit in response["results"]]


def classify(workspace, description):
    return searching.classify(workspace, searching.ClassifyRequest(description=description))


@pytest.mark.parametrize("method", ["best", "swtm", "keyword"])
@pytest.mark.parametrize(
    "query",
    [
        "forecast",
        "weather forecast",
        "I need current weather and hourly forecasts for any location",
        "We plan outdoor events. Show the weather forecast, and alert us to wind and rain.",
    ],
)
def test_every_method_answers_every_grain(example_model, method, query):
    hit = search(example_model, query, method=method)["results"][0]
    assert hit["categories"][0] == "Weather" and hit["sentence"] in hit["description"]
    assert sum(reason["share"] for reason in hit["reasons"]) == pytest.approx(1, abs=1e-3)


def test_swtm_says_which_grain_it_took(example_model):
    assert search(example_model, "Take payments. Send invoices.", method="swtm")["notes"] == [
        "The query was read as a paragraph."
    ]


def test_filters_apply_before_the_limit(example_model):
    by_category = search(example_model, "send", category="PAYMENTS", limit=2)["results"]
    assert len(by_category) == 2 and all("Payments" in hit["categories"] for hit in by_category)
    assert {hit["provider"] for hit in search(example_model, "maps", provider="google")["results"]} == {"Google"}
    assert {hit["status"] for hit in search(example_model, "weather", status="retired")["results"]} == {"retired"}


def test_a_retired_service_is_left_out_but_not_in_silence(example_model):
    response = search(example_model, "Dark Sky")
    assert "dark-sky" not in ids(response) and response["notes"] == ["Dark Sky is left out: it is retired."]
    assert ids(search(example_model, "Dark Sky", include_retired=True))[0] == "dark-sky"


def test_a_correction_is_stated(example_model):
    assert search(example_model, "hourly forecsats")["notes"] == ['Read "forecsats" as "forecasts".']


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("category", "Paymnts", "Closest: Payments"),
        ("provider", "Gogle", "Closest: Google"),
        ("status", "dead", "retired"),
        ("method", "magic", "best, swtm, keyword"),
        ("limit", 0, "limit"),
        ("query", "  ", "query"),
        ("query", "a" * 10_001, "10000"),
    ],
)
def test_a_bad_request_names_its_field(example_model, field, value, message):
    with pytest.raises(InvalidInput, match=message) as raised:
        search(example_model, **{"query": "maps", field: value})
    assert raised.value.field == field


def test_classify_gives_probabilities_or_says_why_not(example_model):
    results = classify(example_model, "Takes card payments at the checkout of a shop and issues refunds")["results"]
    scores = [result["score"] for result in results]
    assert results[0]["name"] == "Payments" and scores == sorted(scores, reverse=True) and 0.5 < sum(scores) <= 1.0001
    nonsense = classify(example_model, "xqzt blorf")
    assert nonsense["results"] == [] and nonsense["notes"] == [searching.UNKNOWN_WORDS]


def test_nearest_sentences_and_words(example_model):
    response = searching.nearest(example_model, searching.NearestRequest(text="weather forecast", limit=5))
    words = [entry["word"] for entry in response["words"]]
    assert response["grain"] == "phrase" and len(words) == 5 and "weather" not in words
    assert sum("weather" in s["sentence"].lower() or "forecast" in s["sentence"] for s in response["sentences"]) >= 3
    empty = searching.nearest(example_model, searching.NearestRequest(text="xqzt"))
    assert empty["sentences"] == empty["words"] == [] and empty["notes"]


def test_commands_print_tables_and_batches(example_model, apiloom):
    assert "Twilio" in apiloom(example_model, "search", "twillio").stdout
    assert "Payments" in apiloom(example_model, "classify", "charge credit cards").stdout
    assert "Nearest words" in apiloom(example_model, "nearest", "rain").stdout
    topics = json.loads(apiloom(example_model, "topics", "--json").stdout)["results"]
    assert sum(topic["services"] for topic in topics) == len(example_model.models.current().model.catalogue.services)
    assert any("weather" in topic["words"] for topic in topics)
    lines = apiloom(example_model, "search", "--batch", "-", stdin='{"query": "Stripe"}\n{"limit": 1}\n').stdout
    answer, error = map(json.loads, lines.splitlines())
    assert ids(answer)[0] == "stripe" and error["error"]["field"] == "query"


def test_searching_imports_no_heavy_library(example_model):
    script = """
import sys
from apiloom.app import searching, workspace
searching.search(workspace.Workspace(), searching.SearchRequest(query="Take payments. Then send an invoice."))
print({"torch", "gensim", "tomotopy", "sklearn", "neo4j", "nltk"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], env=environment_of(example_model), capture_output=True)
    assert done.stdout.strip() == b"set()", done.stderr


def test_a_small_registry_has_too_few_categories_but_isrec_can_mix_its_topics(workspace):
    import_dicts(workspace, SHOP_RECORDS)
    report = train(workspace, QUICK.model_copy(update={"similarities": ("p2-swtm", "p5-swtm"), "topics": 6}))
    assert "too few categories" in classify(workspace, "charge cards")["notes"][0]
    assert {weight["name"] for weight in report["weights"]} == {"p2-swtm", "p5-swtm"}
    request = RecommendRequest(description="An online shop that charges cards", services=["stripe"], method="isrec")
    assert "sendgrid" in ids(recommend(workspace, request))[:2]


def test_evaluations_score_held_out_services_and_publish_nothing(workspace, apiloom, tmp_path):
    import_records(workspace, read_paths([EXAMPLE / "services.jsonl"]))
    report = search_evaluating.evaluate_search(workspace, QUICK, ["best", "keyword"])
    known = {(row["query"], row["method"]): row["top-3"] for row in report["known_items"]}
    assert known["name", "best"] == 1 and known["typo", "best"] > max(0.9, known["typo", "keyword"])
    assert [row["cases"] for row in report["results"]] == [report["test_services"]] * 4

    test = tmp_path / "test.jsonl"
    test.write_text(json.dumps(service("nimbus", "Hourly weather forecasts.", "WEATHER")))
    assert search_evaluating.evaluate_classifier(workspace, QUICK, test)["results"][0]["top-1"] == 1

    assert "completion" in apiloom(workspace, "evaluate", "topics").stdout
    saved = {file.stem for file in (workspace.settings.home / "evaluations").iterdir()}
    assert saved == {"search", "classify", "topics"} and not workspace.models.exists()


def test_evaluation_needs_a_few_services(workspace):
    import_dicts(workspace, SHOP_RECORDS[:2])
    with pytest.raises(InvalidInput, match="needs 5 services"):
        search_evaluating.evaluate_search(workspace, QUICK)
