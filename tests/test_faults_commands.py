"""Commands that are killed, run twice at once or run out of room, on the shared Neo4j."""

import json
import signal
from dataclasses import replace
from functools import partial

import pytest
from serving_support import eventually
from support import (
    blocked,
    error_of,
    holding,
    import_dicts,
    limit_files,
    query,
    read_until,
    records_file,
    running,
    service,
    service_ids,
    system,
    trained_shop,
)

from apiloom.app.editing import export_records
from apiloom.app.searching import SearchRequest, search
from apiloom.app.status import status
from apiloom.app.training import train
from apiloom.app.workspace import Workspace
from apiloom.registry.errors import Conflict


@pytest.fixture(scope="module")
def home(empty_workspace):
    return trained_shop(empty_workspace())


def addition(word):
    """The service is written before the system `shop`, on which a test can hold the import up."""
    return [service(word, f"Counts each {word}.", "Nature"), system("shop", "A shop.", "Payments", "stripe", word)]


def finds(workspace, word):
    return [hit["id"] for hit in search(workspace, SearchRequest.parse({"query": word}))["results"]][:1] == [word]


def model_folders(workspace):
    return [entry.name for entry in workspace.models.folder.iterdir() if entry.is_dir()]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=lambda how: how.name)
def test_an_import_that_is_ended_half_way_writes_nothing(home, tmp_path, how):
    records, before = addition(word := how.name.lower()), (service_ids(home), home.graph.claim())
    with (
        holding(home, "(n:System {id: 'shop'})"),
        running(home, "import", records_file(tmp_path / "a", records)) as run,
    ):
        eventually(lambda: blocked(home))
        run.send_signal(how)
        assert "Traceback" not in run.communicate(timeout=60)[1]
    assert (service_ids(home), home.graph.claim()) == before
    assert import_dicts(home, records)["services"]["created"] == 1
    assert finds(home, word)


def test_an_import_killed_after_its_commit_reaches_the_model_when_it_is_repeated(home, tmp_path):
    records = addition("heron")
    with home.lock("publish"), running(home, "import", records_file(tmp_path / "a", records)):
        eventually(lambda: "heron" in service_ids(home))
    assert status(home)["state"] == "outdated" and home.models.is_outdated()
    assert import_dicts(home, records)["services"]["unchanged"] == 1
    assert finds(home, "heron") and not home.models.is_outdated()


def test_two_imports_at_once_both_reach_the_graph_and_the_model(home, tmp_path):
    one, two = (records_file(tmp_path / word, addition(word)) for word in ("ibis", "jackal"))
    with home.graph.locked() as gate, running(home, "import", one) as first, running(home, "import", two) as second:
        eventually(lambda: blocked(home) == 2)
        gate.driver_transaction.rollback()
        assert (first.wait(120), second.wait(120)) == (0, 0)
    assert finds(home, "ibis") and finds(home, "jackal")
    assert status(home)["state"] == "refreshed" and len(model_folders(home)) == 1


def test_an_import_with_no_room_for_the_model_says_that_its_records_are_in(home, tmp_path):
    before, records = home.models.current().folder, addition("kestrel")
    with home.lock("publish") as turn, running(home, "import", records_file(tmp_path / "a", records)) as run:
        eventually(lambda: "kestrel" in service_ids(home))
        limit_files(run.pid, 1000)
        turn.release()
        output = " ".join(run.communicate(timeout=120))
    assert "The registry has the change, but the model does not yet" in output and "Make room" in output
    assert model_folders(home) == [before] and finds(Workspace(home.settings), "stripe")
    import_dicts(home, records)
    assert finds(home, "kestrel")


def test_a_training_keeps_others_out_and_its_death_in_the_graph_is_shown(home):
    import_dicts(home, addition("lemur"))
    with home.lock("publish") as turn, running(home, "train") as run:
        read_until(run, "Saving the model")
        with pytest.raises(Conflict, match="Another training is running"):
            train(home)
        with holding(home, "(:Service {id: 'lemur'})-->(n:Content)"):
            turn.release()
            read_until(run, "Writing what was learned to the graph")
            eventually(lambda: blocked(home))
            run.kill()
    report = status(home)
    assert not report["model"]["in_graph"] and "incomplete. Run `apiloom train`" in report["notes"][-1]
    assert finds(Workspace(home.settings), "lemur")

    half_written = home.models.folder / "r9-00000000"
    half_written.mkdir()
    (half_written / "arrays.bin").write_bytes(b"cut")
    train(home)
    assert status(home)["model"]["in_graph"] and len(model_folders(home)) == 1


def test_an_export_without_room_leaves_both_files_of_the_last_one(home, apiloom, tmp_path):
    apiloom(home, "export", tmp_path)
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    import_dicts(home, [service("marten", "", "Nature"), system("long", "word " * 1900, "Nature", "marten")])
    with home.graph.locked() as gate, running(home, "export", tmp_path) as run:
        eventually(lambda: blocked(home))
        limit_files(run.pid, 8000)  # The services fit, and the systems do not.
        gate.driver_transaction.rollback()
        assert "Make room" in error_of(run)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before
    assert json.loads(apiloom(home, "export", tmp_path, "--json").stdout)["services"] == len(service_ids(home))


def test_a_damaged_cache_of_sentence_vectors_is_passed_over(home, tmp_path):
    if not (vectors := home.models.current().model.sentence_vectors):
        pytest.skip("the sentence model is not here")
    (tmp_path / "vectors").mkdir()
    (tmp_path / "vectors" / f"{vectors.files.checksum}.sqlite").write_text("no database " * 100)
    steps = []
    import_dicts(Workspace(replace(home.settings, cache=tmp_path), steps.append), addition("newt"))
    assert finds(home, "newt") and any("without the cache" in step for step in steps)


@pytest.mark.parametrize(
    "use", [status, train, partial(export_records, folder=None)], ids=["status", "train", "export"]
)
def test_a_newer_schema_is_neither_read_nor_trained_on(home, use):
    query(home, "MATCH (n:Apiloom) SET n.schema = 2")
    try:
        with pytest.raises(Conflict, match=r"schema 2, and this apiloom knows 1\. Upgrade"):
            use(home)
    finally:
        query(home, "MATCH (n:Apiloom) SET n.schema = 1")
