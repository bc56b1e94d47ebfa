"""A private Neo4j that is killed, runs out of room or loses its files."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil
import pytest
from serving_support import eventually, ids, serving
from support import (
    blocked,
    error_of,
    holding,
    import_dicts,
    limit_files,
    read_until,
    records_file,
    running,
    service,
    service_ids,
    system,
)

from apiloom.app.settings import Settings
from apiloom.app.status import status
from apiloom.app.training import train
from apiloom.app.workspace import Workspace


@pytest.fixture
def home(private_shop):
    private_shop.close()  # The next use connects anew, and starts Neo4j if an earlier test could not.
    private_shop.graph.claim()
    return private_shop


def kill_neo4j(home):
    psutil.Process(home.server.status()["pid"]).kill()
    eventually(lambda: not home.server.status()["running"])


def test_neo4j_killed_under_an_import_and_a_training_and_its_next_start_killed_too(home, tmp_path):
    records = [service("quail", "Counts each quail.", "Nature"), system("shop", "A shop.", "Payments", "quail")]
    before = service_ids(home)
    with home.lock("publish") as turn, running(home, "train") as training:
        read_until(training, "Saving the model")
        file = records_file(tmp_path / "more.jsonl", records)
        with holding(home, "(n:System {id: 'shop'})"), running(home, "import", file) as importing:
            eventually(lambda: blocked(home) == 1)
            turn.release()
            read_until(training, "Writing what was learned to the graph")
            eventually(lambda: blocked(home) == 2)
            kill_neo4j(home)
            assert all("`apiloom db start`" in error_of(command) for command in (importing, training))
    home.close()

    with running(home, "db", "start"):
        pid = eventually(lambda: home.server.status()["pid"])
    (home.server.folder / "server.json").write_text("")  # As if it died before it had saved the pid.
    assert service_ids(home) == before and home.server.status()["pid"] == pid
    assert "incomplete" in status(home)["notes"][-1]
    assert import_dicts(home, records)["services"]["created"] == 1
    train(home)
    assert status(home)["notes"] == ["The model is up to date."]


def test_no_acknowledged_write_is_lost_when_neo4j_or_the_server_is_killed(home):
    acknowledged, numbers = [], count()

    def write_until_refused():
        for number in numbers:
            try:
                response = server.write("PUT", f"/services/raven{number}", {"name": f"Raven{number}"})
            except OSError:
                return None
            if response.status_code != 201:
                return response
            acknowledged.append(f"raven{number}")

    def kill_amid_writes(kill):
        enough = len(acknowledged) + 12
        with ThreadPoolExecutor(3) as pool:
            writers = [pool.submit(write_until_refused) for _ in range(3)]
            try:
                eventually(lambda: len(acknowledged) >= enough)
            finally:
                kill()
        return [writer.result() for writer in writers]

    def kill_server():
        for process in [master := psutil.Process(server.process.pid), *master.children()]:
            process.kill()

    with serving(home) as server:
        for refusal in kill_amid_writes(lambda: kill_neo4j(home)):
            assert refusal.status_code == 503 and "`apiloom db start`" in refusal.json()["error"]["message"]
        assert ids(server.get("/search", q="stripe"))[0] == "stripe"
        home.close()
        assert service_ids(home) >= {*acknowledged}
        eventually(lambda: all(server.get("/services/stripe").ok for _ in range(8)))
        assert kill_amid_writes(kill_server) == [None] * 3
        assert "Traceback" not in server.output
    with serving(home) as server:
        assert service_ids(home) >= {*acknowledged}
        eventually(lambda: all(ids(server.get("/search", q=id))[:1] == [id] for id in acknowledged))


def test_neo4j_without_room_says_to_restart_it_and_loses_nothing(home, apiloom, tmp_path):
    before, pid = service_ids(home), home.server.status()["pid"]
    file = records_file(tmp_path / "more.jsonl", [service("stoat", "Counts each stoat.", "Nature")])
    limit_files(pid, 1)
    advice = "If its disk is full, make room. If this goes on, run `apiloom db stop` and `apiloom db start`."
    assert advice in apiloom(home, "import", file, check=False).stderr
    limit_files(pid)
    assert advice in apiloom(home, "status", check=False).stderr
    apiloom(home, "db", "stop")
    apiloom(home, "db", "start")
    home.close()
    assert service_ids(home) == before
    apiloom(home, "import", file)
    assert service_ids(home) == before | {"stoat"}


def test_a_wrong_or_missing_password_file_is_named(home, apiloom):
    file, password = home.server.password_file, home.server.password
    try:
        file.write_text("wrong")
        assert f"refused the login. Put its password in {file}" in apiloom(home, "status", check=False).stderr
        file.unlink()
        assert f"put {file} back" in apiloom(home, "status", check=False).stderr
    finally:
        file.touch(0o600)
        file.write_text(password)
    assert json.loads(apiloom(home, "status", "--json").stdout)["services"]


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def test_neo4j_is_not_started_on_a_full_disk(small_disk, apiloom):
    home = Workspace(Settings(small_disk / "home"))
    assert "is full. Make room" in apiloom(home, "db", "start", check=False).stderr
    assert not home.server.status()["running"]
