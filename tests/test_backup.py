"""Both ways to back up that docs/operating.md describes."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import SHOP_RECORDS, import_dicts, query, service, service_ids

from apiloom.app.editing import export_records
from apiloom.app.recommending import RecommendRequest, recommend
from apiloom.app.searching import SearchRequest, search
from apiloom.app.settings import Settings
from apiloom.app.status import status
from apiloom.app.training import train
from apiloom.app.workspace import Workspace
from apiloom.registry.errors import Conflict


def answers(workspace):
    return [
        recommend(workspace, RecommendRequest.parse({"description": "sell tickets and text them"}))["results"],
        search(workspace, SearchRequest.parse({"query": "card payments"}))["results"],
    ]


def graph_of(workspace):
    """With what training added, but without the node that numbers this database's writes."""
    nodes = "MATCH (n) WHERE NOT n:Apiloom RETURN labels(n), properties(n)"
    links = "MATCH (a)-[r]->(b) RETURN coalesce(a.id, a.name), type(r), properties(r), coalesce(b.id, b.name, b.text)"
    return sorted(json.dumps(row, sort_keys=True) for text in (nodes, links) for row in query(workspace, text))


def test_an_export_and_the_settings_restore_the_graph_and_the_answers(empty_workspace, apiloom, tmp_path):
    first = empty_workspace()
    (first.settings.home / "settings.toml").write_text("seed = 7\nneighbours = 2\n")
    import_dicts(first, SHOP_RECORDS[::-1], source="shops")
    train(first)
    before = graph_of(first), answers(first)
    apiloom(first, "export", tmp_path)
    shutil.copy(first.settings.home / "settings.toml", tmp_path)

    second = empty_workspace()
    with pytest.raises(Conflict, match="registry is empty, so the export"):
        export_records(second, tmp_path)
    shutil.copy(tmp_path / "settings.toml", second.settings.home)
    apiloom(second, "import", tmp_path)
    train(second)
    assert (graph_of(second), answers(second)) == before


def test_a_copy_of_a_stopped_home_keeps_everything_and_runs_beside_it(private_shop, apiloom, tmp_path):
    home = private_shop
    query(home, "MATCH (s:Service {id: 'stripe'}) SET s.contract = 7 CREATE (s)-[:PAID_BY]->(:Team {name: 'Web'})")
    before = graph_of(home), answers(home), status(home)["state"]
    address = home.graph.uri
    home.close()
    apiloom(home, "db", "stop")
    # Like scp, this follows links.
    copy = Workspace(Settings(shutil.copytree(home.settings.home, tmp_path / "a copy"), neo4j_heap="512m"))
    try:
        with ThreadPoolExecutor(1) as pool:
            starting = pool.submit(apiloom, copy, "db", "start")
            assert home.graph.uri == address
            starting.result()
        assert copy.graph.uri != address
        assert (graph_of(copy), answers(copy), status(copy)["state"]) == before
        import_dicts(copy, [service("tapir", "Counts each tapir.", "Nature")])
        assert service_ids(copy) - service_ids(home) == {"tapir"}
    finally:
        copy.close()
        if pid := copy.server.status()["pid"]:
            psutil.Process(pid).kill()
    assert (graph_of(home), answers(home), status(home)["state"]) == before
