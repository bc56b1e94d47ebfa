"""The private Neo4j, through the commands that users run."""

import json
import os
import shutil
import socket
import stat
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import psutil
import pytest
from support import SHOP_RECORDS, import_dicts, query

from apiloom.app.settings import Settings
from apiloom.app.workspace import Workspace
from apiloom.graph import runtime
from apiloom.registry.errors import Unavailable
from apiloom.registry.progress import silent


def test_it_listens_on_loopback_and_keeps_its_password_private(neo4j):
    process = psutil.Process(neo4j.server.status()["pid"])
    addresses = {link.laddr.ip for link in process.net_connections() if link.status == psutil.CONN_LISTEN}
    assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert stat.S_IMODE(neo4j.server.password_file.stat().st_mode) == 0o600
    assert neo4j.server.password not in " ".join(process.cmdline())
    reporting = "SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value"
    assert query(neo4j, reporting) == [{"value": "false"}] * 2


def test_a_second_home_survives_a_crash_a_stale_pid_and_a_taken_port(neo4j, apiloom, tmp_path):
    home = Workspace(Settings(tmp_path / "a home"))

    def status():
        return json.loads(apiloom(home, "db", "status", "--json").stdout)

    assert status()["running"] is False
    try:
        import_dicts(home, SHOP_RECORDS)
        home.close()
        first = status()
        assert first["running"] and first["bolt_uri"] != neo4j.graph.uri
        process = psutil.Process(first["pid"])
        process.kill()
        process.wait()
        state = home.server.folder / "server.json"
        state.write_text(json.dumps(json.loads(state.read_text()) | {"pid": os.getpid()}))
        assert status()["running"] is False
        with socket.create_server(("127.0.0.1", int(first["bolt_uri"].rsplit(":")[-1]))):
            assert json.loads(apiloom(home, "export", tmp_path, "--json").stdout) == {"services": 6, "systems": 5}
        assert status()["browser_url"] == first["browser_url"]
    finally:
        apiloom(home, "db", "stop")
    assert status()["running"] is False


def test_a_wrong_password_and_a_closed_port_say_what_to_do(workspace, apiloom, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for change, advice in [
            ({"neo4j_password": "wrong"}, "refused the login"),
            ({"neo4j_uri": f"bolt://127.0.0.1:{closed.getsockname()[1]}"}, "cannot be reached"),
        ]:
            done = apiloom(Workspace(replace(workspace.settings, **change)), "export", tmp_path, check=False)
            assert done.returncode == 1 and advice in done.stderr


def test_a_download_with_the_wrong_hash_is_not_kept(neo4j, tmp_path):
    path = runtime.JAR_LIST.read_text().split()[0]
    whole = runtime.jars(neo4j.settings.cache, None, silent)
    folder = Path(shutil.copytree(whole, tmp_path / "cache" / whole.name, copy_function=os.symlink))
    (folder / Path(path).name).unlink()
    served = tmp_path / "mirror" / path
    served.parent.mkdir(parents=True)
    served.write_bytes(b"cut short")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")) as mirror:
        Thread(target=mirror.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{mirror.server_port}"
        with pytest.raises(Unavailable, match="SHA256"):
            runtime.jars(folder.parent, address, silent)
        assert not (folder / served.name).exists()
        shutil.copy(whole / served.name, served)
        assert (runtime.jars(folder.parent, address, silent) / served.name).exists()
        mirror.shutdown()


def test_without_java_on_the_machine_one_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    home = Workspace(Settings(tmp_path / "home", neo4j_heap="512m"))
    try:
        assert query(home, "RETURN 1 AS one") == [{"one": 1}]
        process = psutil.Process(home.server.status()["pid"])
        assert Path(process.exe()).is_relative_to(home.settings.cache.resolve())
        process.kill()  # A clean stop takes ten seconds, and another test covers it.
    finally:
        home.close()
        home.server.stop()
