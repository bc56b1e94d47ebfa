"""Names, keywords, operations and live edits, on a small registry without sentence vectors."""

from collections import Counter
from dataclasses import replace
from math import log

import numpy as np
import pytest
from rapidfuzz.distance import OSA
from search_support import found, hits, model_of, snapshot_of

from apiloom.engine import storage, text
from apiloom.engine.model import Analysed, index
from apiloom.engine.search import bm25
from apiloom.engine.search.lexicon import Lexicon, Match
from apiloom.engine.search.methods import METHODS
from apiloom.engine.workbench import Workbench
from apiloom.registry.records import Service

BULK = [{"method": "GET", "path": f"/things{n}/weather", "summary": f"Read weather gadget {n}"} for n in range(300)]
REFUND = {"method": "POST", "path": "/charges/{id}/reverseCharge", "summary": "Refund a payment"}
SERVICES = [
    Service("petstore", "Petstore", "Adopt animals. Lists cats and dogs by breed."),
    Service("team", "Team", "Plan shifts for staff."),
    Service("teams", "Teams API", "Chat with colleagues."),
    Service("sms", "Courier", "Send SMS messages to phones.", aliases=["Pigeon Post"], provider="Acme"),
    Service("mms", "Send MMS", "Send pictures. It is not SMS."),
    Service("pager", "Pager", "Alerts go out by SMS. You can send them at night."),
    Service("weather", "Skyline", "<p>Weather <b>forecasts</b> &amp; rain alerts.</p><p>Covers geocoding too.</p>"),
    Service("gadgets", "Gadgets", "Manages an inventory of hardware.", operations=BULK),
    Service("billing", "Ledger", "Keeps the books.", operations=[{"path": "/books"}, REFUND]),
    Service("c", "C", "Compiles programs."),
    Service("cpp", "C++", "Compiles programs."),
    Service("de", "Rechnungsdienst", "Erstellt Rechnungen für Kunden und prüft die Überweisung."),
    Service("ja", "天気予報", "東京の明日の降水確率を返します。"),
    Service("ru", "Карты", "Поиск маршрутов по городу."),
    Service("io.github.ada/tides", "io.github.ada/tides", "High and low water."),
    Service.placeholder_for("ghost"),
]


@pytest.fixture(scope="module")
def model():
    return model_of(SERVICES)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("Petstore", "petstore"),
        ("PET STORE", "petstore"),
        ("pets", "petstore"),
        ("store", "petstore"),
        ("Petstroe", "petstore"),
        ("petstore api", "petstore"),
        ("Teams", "teams"),
        ("Team", "team"),
        ("pigeon post", "sms"),
        ("pigeon p", "sms"),
        ("acme", "sms"),
        ("C++", "cpp"),
        ("c", "c"),
        ("ghost", "ghost"),
        ("io.github.ada/tides", "io.github.ada/tides"),
        ("tides", "io.github.ada/tides"),
        ("rain forec", "weather"),
        ("geocodin", "weather"),
        ("forecsats", "weather"),
        ("Lists cats and dogs by breed.", "petstore"),
        ("überweisung", "de"),
        ("Uberweisung prüft", "de"),
        ("降水確率", "ja"),
        ("天気", "ja"),
        ("маршрутов", "ru"),
    ],
)
def test_what_people_type_finds_the_service(model, typed, first):
    assert found(model, typed)[0] == first


@pytest.mark.parametrize("typed", ["tech", "github", "xqzt blorf", "qwrtzp forecsat vbnmk", "?!", "<b></b>", "\x00"])
@pytest.mark.parametrize("method", METHODS)
def test_nonsense_and_near_misses_find_nothing(model, typed, method):
    assert found(model, typed, method) == []


def test_ordinary_words_are_no_slip_for_a_name(model):
    def by_name(typed):
        return [SERVICES[hit.row].id for hit in hits(model, typed) if "name" in {reason.kind for reason in hit.reasons}]

    assert (by_name("send sms"), by_name("send mmz")) == ([], ["mms"])


def test_a_hit_shows_its_best_sentence_and_the_words_as_written(model):
    hit = hits(model, "weather forecast")[0]
    assert hit.details == {"sentence": "Weather forecasts & rain alerts."}
    assert next(reason.refs for reason in hit.reasons if reason.kind == "keywords") == ["Weather", "forecasts"]
    assert hits(model, "geocoding")[0].details["sentence"] == "Covers geocoding too."
    assert next(r.refs for r in hits(model, "降水")[0].reasons if r.kind == "keywords") == ["降水"]


@pytest.mark.parametrize("typed", ["refund payments", "reverse charge"])
def test_an_operation_is_found_and_shown(model, typed):
    hit = hits(model, typed)[0]
    assert (SERVICES[hit.row].id, hit.details["operation"]) == ("billing", REFUND)


def test_many_operations_neither_outweigh_nor_dilute_a_description(model):
    assert found(model, "weather")[:2] == found(model, "weather", "keyword") == ["weather", "gadgets"]
    bare = model_of([replace(service, operations=[]) for service in SERVICES])
    assert hits(model, "inventory", "keyword")[0].score == pytest.approx(hits(bare, "inventory", "keyword")[0].score)


def test_bm25_agrees_with_its_formula():
    random, words = np.random.default_rng(0), ["map", "card", "rain", "song", "fax", "tax"]
    texts = [random.choice(words, random.integers(1, 12)).tolist() for _ in range(30)]
    model = model_of([Service(f"{n}", name, " ".join(rest)) for n, (name, *rest) in enumerate(texts)])
    counts = [Counter(own) + Counter({own[0]: bm25.NAME_WEIGHT - 1}) for own in texts]
    mean_length = np.mean([count.total() for count in counts])

    def weight(word, count):
        holders = sum(word in other for other in counts)
        damping = bm25.K1 * (1 - bm25.B + bm25.B * count.total() / mean_length)
        return log(1 + (30 - holders + 0.5) / (holders + 0.5)) * count[word] / (count[word] + damping)

    query = ["rain", "tax", "rain"]
    expected = [sum(weight(word, count) for word in query) for count in counts]
    np.testing.assert_allclose(model.search.bm25.scores(model.corpus.vocabulary.known(query)), expected, rtol=1e-5)


def test_the_lexicon_agrees_with_string_operations():
    random = np.random.default_rng(0)
    strings = ["".join(random.choice(list("abé "), random.integers(0, 9), p=[0.4, 0.3, 0.2, 0.1])) for _ in range(400)]

    def expected(typed, string):
        joined, words = string.replace(" ", ""), string.split()
        tests = {
            Match.WHOLE: joined == typed,
            Match.BEGINNING: joined.startswith(typed),
            Match.TYPO: OSA.distance(joined, typed) == 1,
            Match.LATER_WORD: len(typed) >= 3 and any("".join(words[n:]).startswith(typed) for n in range(len(words))),
            Match.INSIDE_WORD: len(typed) >= 4 and typed in string,
        }
        return next((match for match, holds in tests.items() if holds), Match.NONE)

    lexicon, seen = Lexicon.of(strings[:150]) + Lexicon.of(strings[150:]), set()
    for typed in filter(None, (string.replace(" ", "")[:5] for string in strings[:80])):
        matches = dict(zip(*lexicon.find(typed, parts=True), strict=True))
        assert [matches.get(row, 0) for row in range(400)] == [expected(typed, string) for string in strings]
        seen |= set(matches.values())
    assert len(seen) == len(Match) - 1


def test_an_edit_is_indexed_alone_and_gives_what_a_fresh_index_gives(model, monkeypatch):
    new = Service("zoo", "Zookeeper", "Feeds giraffes.", operations=[{"summary": "Weigh an okapi"}])
    edited = snapshot_of([new, replace(SERVICES[0], aliases=["Menagerie"]), *SERVICES[2:]])
    fresh = index(model.parameters, edited, Workbench(), Analysed(model.corpus, None, model.topic_vectors))
    split, read = text.sentences, []
    monkeypatch.setattr(text, "sentences", lambda content: read.append(content) or split(content))
    updated = index(model.parameters, edited, Workbench(), earlier=model)
    assert all("giraffes" in content or "animals" in content for content in read)
    assert [found(updated, typed)[0] for typed in ("giraf", "okapi", "menagerie")] == ["zoo", "zoo", "petstore"]
    assert found(updated, "shifts") == found(updated, "shif") == []
    for typed in ("giraffes", "send sms", "weather gadget", "Pets"):
        assert [(h.row, h.details) for h in hits(updated, typed)] == [(h.row, h.details) for h in hits(fresh, typed)]


def test_a_saved_model_answers_alike(model, tmp_path):
    storage.save(model, tmp_path)
    for method in METHODS:
        assert hits(storage.load(tmp_path), "send rain alerts", method) == hits(model, "send rain alerts", method) != []


@pytest.mark.parametrize("services", [[], [Service("a", "The")]])
def test_a_registry_without_words_can_be_searched(services):
    model = model_of(services)
    assert [found(model, "maps", method) for method in METHODS] == [[], [], []]


def test_any_text_gives_ordered_hits_whose_shares_add_up(model):
    random = np.random.default_rng(0)
    pieces = [*" ".join(f"{s.name} {s.description}" for s in SERVICES).split(), "\n", ".", "😀", "(", "\\", "İ", "ﬁ"]
    for _ in range(150):
        typed = " ".join(random.choice(pieces, random.integers(1, 12)))[: random.integers(1, 80)]
        for method in METHODS:
            ranked = hits(model, typed, method)
            assert (np.diff([hit.score for hit in ranked]) < 1e-5).all()
            assert all(sum(reason.share for reason in hit.reasons) == pytest.approx(1) for hit in ranked)
