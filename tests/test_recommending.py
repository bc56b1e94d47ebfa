"""What every recommender promises, and what the default adds, on the bundled example."""

import json
import subprocess
import sys

import numpy as np
import pytest
from support import SHOP_RECORDS, environment_of, import_dicts, service, system

from apiloom.app.editing import remove_source
from apiloom.app.recommending import RecommendRequest, recommend
from apiloom.app.training import train
from apiloom.engine.best.stacks import phrases
from apiloom.engine.options import Options
from apiloom.engine.requirement import no_rows
from apiloom.registry.errors import InvalidInput, NotTrained

CARD_AND_TEXT = "Charge a card and text the receipt"
WAYS = [{"method": "best"}, {"method": "isrec"}, {"method": "popular"}, {"stack": True}]


def ask(workspace, description, **fields):
    return recommend(workspace, RecommendRequest.parse({"description": description, **fields}))


def ids(response):
    return [result["id"] for result in response["results"]]


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_lists_are_ordered_and_leave_out_given_excluded_and_retired_services(example_model, way):
    response = ask(
        example_model,
        "Weather alerts by SMS for paying users",
        services=["Stripe"],
        exclude=["twilio"],
        limit=100,
        **way,
    )
    results = response["results"]
    offered = results + [other for result in results for other in result.get("alternatives", ())]
    assert results and len({result["id"] for result in offered}) == len(offered)
    assert not {"stripe", "twilio"} & {result["id"] for result in offered}
    assert all(result["status"] != "retired" and result["reasons"] for result in offered)
    assert [result["score"] for result in results] == sorted((result["score"] for result in results), reverse=True)


@pytest.mark.parametrize("method", ["best", "isrec"])
def test_retired_services_come_on_request(example_model, method):
    response = ask(example_model, "Dark Sky rain forecast", method=method, include_retired=True, limit=30)
    assert "retired" in {result["status"] for result in response["results"]}


@pytest.mark.parametrize("way", [WAYS[0], WAYS[1], WAYS[3]], ids=str)
@pytest.mark.parametrize("text", ["xqzt blorf", "the of and", "?!"])
def test_text_without_a_known_word_says_so(example_model, way, text):
    response = ask(example_model, text, **way)
    assert response["results"] == [] and "No word" in response["notes"][0]


def test_when_nothing_fits_it_says_so(example_model):
    response = ask(example_model, "The brown fox jumps over a sleeping dog")
    assert response["results"] == [] and "Nothing in the catalogue fits" in response["notes"][0]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"services": ["Strpie"]}, "Closest: Stripe"),
        ({"categories": ["paymnts"]}, "Closest: Payments"),
        ({"method": "magic"}, "best, isrec, popular"),
        ({"method": "isrec", "stack": True}, "stacks"),
        ({"limit": 101}, "limit"),
    ],
)
def test_bad_requests_say_what_to_change(example_model, fields, message):
    with pytest.raises(InvalidInput, match=message):
        ask(example_model, CARD_AND_TEXT, **fields)


def test_isrec_scores_are_sums_over_the_systems_named_as_reasons(example_model):
    model = example_model.models.current().model
    systems, likeness = model.isrec.nearest(model.requirement(CARD_AND_TEXT, no_rows(), no_rows()))
    by_id = {model.catalogue.systems.ids[row]: value for row, value in zip(systems, likeness, strict=True)}
    assert len(by_id) == 15
    for result in ask(example_model, CARD_AND_TEXT, method="isrec")["results"]:
        assert result["score"] == pytest.approx(sum(by_id[id] for id in result["reasons"][0]["refs"]), abs=1e-5)


def test_the_reasons_of_best_are_true(example_model):
    catalogue = example_model.models.current().model.catalogue
    systems = {id: catalogue.system(row)["services"] for id, row in catalogue.systems.rows.items()}
    text, kinds = "Post new orders to Slack and email the invoice", set()
    for result in ask(example_model, text, services=["stripe"], limit=20)["results"]:
        assert 0 <= result["probability"] <= 1
        assert 0 < sum(reason["share"] for reason in result["reasons"]) <= 1.001
        for reason in result["reasons"]:
            kinds.add(reason["kind"])
            if reason["kind"] == "similar_systems":
                assert all(result["id"] in systems[id] for id in reason["refs"])
            if reason["kind"] == "words":
                assert all(word in text.split() for word in reason["refs"])
            if reason["kind"] == "used_with" and " in " in reason["text"]:
                both = sum({"stripe", result["id"]} <= set(used) for used in systems.values())
                assert f"Stripe in {both} of" in reason["text"]
    assert {"similar_systems", "words", "used_with", "named"} <= kinds


def test_plain_needs_are_met_and_an_unused_service_is_offered_by_name(example_model):
    assert {"stripe", "twilio"} <= set(ids(ask(example_model, CARD_AND_TEXT, limit=4)))
    catalogue = example_model.models.current().model.catalogue
    for row in np.flatnonzero((catalogue.use_counts == 0) & ~catalogue.retired):
        text = f"An internal tool built on {catalogue.services.names[row]}"
        assert catalogue.services.ids[row] in ids(ask(example_model, text, limit=3))


def test_a_stack_covers_each_need_once_with_rivals_beneath(example_model):
    text = "Take card payments, show the venue on a map and text buyers a reminder"
    picks = {pick["id"]: pick for pick in ask(example_model, text, stack=True)["results"]}
    assert len(picks) <= 5 and {pick["answers"] for pick in picks.values()} == set(phrases(text))
    assert picks["stripe"]["answers"] == "Take card payments"
    assert "Payments" in picks["stripe"]["alternatives"][0]["categories"]
    rest = ask(example_model, text, stack=True, services=["stripe"])["results"]
    assert "Take card payments" not in {pick["answers"] for pick in rest}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CARD_AND_TEXT, ["Charge a card", "text the receipt"]),
        ("Text alerts for stock prices", ["Text alerts", "stock prices"]),
        ("Sign-in via Last.fm.", ["Sign-in", "Last.fm"]),
        ("and", ["and"]),
    ],
)
def test_phrases(text, expected):
    assert phrases(text) == expected


def test_a_long_text_has_few_phrases_that_keep_all_of_it():
    parts = phrases(", ".join(f"need{n}" for n in range(900)))
    assert len(parts) == 10 and ", ".join(parts).count("need") == 900


def test_batch_answers_each_line_and_survives_bad_ones(example_model, apiloom):
    lines = [json.dumps({"description": CARD_AND_TEXT, "limit": 2}), "", "not json", '{"description": "maps", "x": 1}']
    done = apiloom(example_model, "recommend", "--batch", "-", stdin="\n".join(lines))
    good, broken, unknown = map(json.loads, done.stdout.splitlines())
    assert len(good["results"]) == 2 and "JSON" in broken["error"]["message"] and unknown["error"]["field"] == "x"


def test_answering_imports_no_training_library(example_model):
    script = """
import sys
from apiloom.app import Registry
assert Registry().recommend("Charge a card. Then text the receipt.", stack=True)["results"]
print({"torch", "gensim", "tomotopy", "sklearn", "neo4j"} & set(sys.modules))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment_of(example_model), capture_output=True, text=True
    )
    assert done.stdout.strip() == "set()", done.stderr


def test_five_systems_give_a_fixed_blend_and_edits_need_no_training(shop, apiloom):
    response = ask(shop, "Charge credit cards")
    assert ids(response)[0] == "stripe" and response["results"][0]["probability"] is None
    assert "fixed blend" in response["notes"][0]
    fax = service("[bold]fax", "Send a facsimile \x1b[31m", "Office")
    import_dicts(shop, [fax, system("post", "Letters on paper", "Office", "lob")], source="late")
    assert "[Bold]Fax" in apiloom(shop, "recommend", "send a facsimile", "--limit", 1).stdout
    assert ask(shop, "letters on paper", method="isrec")["results"][0]["placeholder"]
    remove_source(shop, "late")
    assert fax["id"] not in ids(ask(shop, "send a facsimile", limit=100))


@pytest.mark.parametrize("sentence_model", ["off", Options().sentence_model])
def test_without_systems_text_alone_ranks(workspace, sentence_model):
    import_dicts(workspace, [record for record in SHOP_RECORDS if "services" not in record])
    train(workspace, Options(sentence_model=sentence_model))
    response = ask(workspace, "geocode an address")
    assert ids(response)[0] == "google-maps" and "text alone" in response["notes"][0]
    assert ids(ask(workspace, "geocode an address and deliver email", stack=True))[:2] in (
        ["google-maps", "sendgrid"],
        ["sendgrid", "google-maps"],
    )
    assert "no systems" in ask(workspace, "geocode an address", method="isrec")["notes"][0]


def test_an_empty_registry_trains_and_a_damaged_model_says_to_train(workspace):
    with pytest.raises(NotTrained, match="no model yet"):
        ask(workspace, "maps")
    train(workspace)
    assert all(ask(workspace, "maps", **way)["results"] == [] for way in WAYS)
    store = type(workspace.models)(workspace.models.folder)
    (store.folder / workspace.models.current().folder / "model.json").write_text("[{")
    with pytest.raises(NotTrained, match=r"damaged.*train"):
        store.current()
