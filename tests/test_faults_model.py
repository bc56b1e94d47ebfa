"""A model folder that is damaged, removed or of a newer format."""

import json
import os
import shutil
from dataclasses import replace

import pytest
from serving_support import ids, serving
from support import trained_shop

from apiloom.app.models import ModelStore
from apiloom.app.status import status
from apiloom.app.training import train
from apiloom.app.workspace import Workspace
from apiloom.engine import storage
from apiloom.registry.errors import NotTrained

FILES = ["arrays.bin", "model.json", "manifest.json"]


@pytest.fixture(scope="module")
def trained(empty_workspace):
    return trained_shop(empty_workspace())


@pytest.fixture
def home(trained, tmp_path):
    shutil.copytree(trained.models.folder, tmp_path / "models")
    workspace = Workspace(replace(trained.settings, home=tmp_path))
    yield workspace
    workspace.close()


def folder_of(home):
    return home.models.folder / (home.models.folder / "current").read_text()


def flip(file, position):
    with file.open("r+b") as opened:
        (byte,) = os.pread(opened.fileno(), 1, position)
        os.pwrite(opened.fileno(), bytes([byte ^ 1]), position)


def array_starts(folder, dtype=""):
    table = json.loads((folder / "model.json").read_text())
    return [entry["array"] for entry in table if "array" in entry and all(entry["shape"]) and dtype in entry["dtype"]]


def assert_refused(home):
    with pytest.raises(NotTrained, match=r"damaged\. Run `apiloom train`"):
        ModelStore(home.models.folder).current()


@pytest.mark.parametrize("name", [*FILES, "../current"])
def test_a_file_that_is_cut_is_refused(home, name):
    file = (folder_of(home) / name).resolve()
    for size in (file.stat().st_size - 1, file.stat().st_size // 2, 0):
        os.truncate(file, size)
        assert_refused(home)


@pytest.mark.parametrize("name", FILES)
def test_a_missing_file_is_refused(home, name):
    (folder_of(home) / name).unlink()
    assert_refused(home)


@pytest.mark.parametrize("name", FILES)
def test_a_flipped_bit_is_refused(home, name):
    file = folder_of(home) / name
    size = file.stat().st_size
    for position in array_starts(file.parent) if name == "arrays.bin" else range(0, size, size // 20):
        flip(file, position)
        with pytest.raises(NotTrained, match="Run `apiloom train`"):
            ModelStore(home.models.folder).current()
        flip(file, position)
    assert ModelStore(home.models.folder).current()


def test_what_the_quick_check_leaves_out_is_found_by_status_and_then_refused_by_all(home, monkeypatch):
    monkeypatch.setattr(storage, "QUICK_CHECK_BYTES", 0)
    flip(folder_of(home) / "arrays.bin", array_starts(folder_of(home))[0])
    earlier = ModelStore(home.models.folder)
    assert earlier.current()
    assert "damaged" in status(home)["notes"][-1]
    assert_refused(home)
    with pytest.raises(NotTrained, match="damaged"):
        earlier.current()


def test_a_newer_format_is_named_and_left_alone(home, apiloom):
    manifest = folder_of(home) / "manifest.json"
    manifest.write_text('{"format": 2}')
    done = apiloom(home, "recommend", "maps", check=False)
    assert done.returncode == 1 and "format 2, and this apiloom reads 1. Run `apiloom train`" in done.stderr
    assert "format 2" in status(home)["notes"][-1]
    assert manifest.read_text() == '{"format": 2}'


def test_a_running_server_refuses_a_damaged_model_and_takes_the_next(home, trained):
    def answer():
        return server.ask("/recommend", description="charge cards")

    def replace_model():
        home.models.publish(trained.models.current().model, trained.models.current().manifest)
        assert ids(answer()) == expected

    def assert_unready(advice):
        responses = [answer(), server.get("/search", q="maps"), server.request("GET", "/readyz")]
        assert all(each.status_code == 503 and advice in each.json()["error"]["message"] for each in responses)

    with serving(home, "--workers", "1") as server:
        expected = ids(answer())
        os.truncate(folder_of(home) / "arrays.bin", 100)
        assert_unready("damaged. Run `apiloom train`")
        replace_model()
        # The last bit of a float, because the worker may still be warming up on this model.
        flip(folder_of(home) / "arrays.bin", array_starts(folder_of(home), "f4")[0])
        assert_unready("damaged. Run `apiloom train`")

        replace_model()
        shutil.rmtree(folder_of(home))
        assert ids(answer()) == expected
        shutil.rmtree(home.models.folder)
        assert_unready("`apiloom train`")

        assert server.write("PUT", "/services/puffin", {"name": "Puffin"}).status_code == 201
        train(home)
        assert ids(server.get("/search", q="puffin"))[0] == "puffin"
        assert "Traceback" not in server.output
