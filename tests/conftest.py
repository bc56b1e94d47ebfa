"""One real Neo4j for the whole run, emptied for each test that asks for it."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from support import command_line, environment_of, trained_shop

from apiloom.app.demo import EXAMPLE
from apiloom.app.editing import import_records
from apiloom.app.settings import Settings
from apiloom.app.training import train
from apiloom.app.workspace import Workspace
from apiloom.registry.files import read_paths


@pytest.fixture(scope="session", autouse=True)
def _own_settings():
    """The developer's own registry must be out of reach."""
    with pytest.MonkeyPatch.context() as patch:
        kept = ("APILOOM_CACHE", "APILOOM_MAVEN_URL", "APILOOM_TEST_SERVER")
        for name in [name for name in os.environ if name.startswith("APILOOM_") and name not in kept]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory):
    """The workspace that owns the private server. APILOOM_TEST_SERVER names a folder that keeps it between runs."""
    kept = os.environ.get("APILOOM_TEST_SERVER")
    owner = Workspace(Settings(Path(kept, "test-home") if kept else tmp_path_factory.mktemp("server"), neo4j_heap="1g"))
    try:
        owner.graph.claim()
        yield owner
    finally:
        owner.close()
        if not kept:
            owner.server.stop()


@pytest.fixture(scope="session")
def empty_workspace(neo4j, tmp_path_factory):
    """Empties the shared database and gives a new home that uses it. For fixtures of any scope."""
    opened = []

    def make():
        neo4j.graph.driver.execute_query("MATCH (n) DETACH DELETE n")
        home = tmp_path_factory.mktemp("home")
        settings = replace(neo4j.settings, home=home, neo4j_uri=neo4j.graph.uri, neo4j_password=neo4j.server.password)
        opened.append(Workspace(settings))
        return opened[-1]

    yield make
    for workspace in opened:
        workspace.close()


@pytest.fixture
def workspace(empty_workspace):
    return empty_workspace()


@pytest.fixture(scope="session")
def example_model(empty_workspace):
    """The bundled example, trained once. Only its model lasts: other tests empty the graph."""
    workspace = empty_workspace()
    import_records(workspace, read_paths(sorted(EXAMPLE.glob("*.jsonl"))))
    train(workspace)
    return workspace


@pytest.fixture
def shop(workspace):
    """A registry of a few records, imported and trained."""
    return trained_shop(workspace)


@pytest.fixture(scope="session")
def private_shop(tmp_path_factory):
    """The same in a home with a Neo4j of its own, which tests may kill or stop. They leave it running."""
    home = Workspace(Settings(tmp_path_factory.mktemp("private") / "home", neo4j_heap="512m"))
    try:
        yield trained_shop(home)
    finally:
        home.close()
        if pid := home.server.status()["pid"]:
            psutil.Process(pid).kill()  # A clean stop takes ten seconds.


@pytest.fixture(scope="session")
def apiloom():
    """Runs the real command in a workspace's home."""

    def run(workspace, *arguments, stdin=None, check=True):
        command = command_line(*arguments)
        done = subprocess.run(command, env=environment_of(workspace), input=stdin, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    return run
