"""Importing a source again and again, and editing single records."""

import json

import pytest
from support import SHARED_DATA, import_dicts, needs_shared_data, query

from apiloom.app.editing import delete_record, export_records, import_records, put_record
from apiloom.registry.errors import Conflict, InvalidInput, NotFound
from apiloom.registry.files import read_paths


def services(workspace):
    rows = query(workspace, "MATCH (s:Service) RETURN s.id AS id, coalesce(s.source, 'placeholder') AS source")
    return {row["id"]: row["source"] for row in rows}


def test_pruning_removes_only_what_the_source_dropped(workspace, apiloom, tmp_path):
    table = tmp_path / "apis.csv"
    table.write_text("Bezeichnung,plan\nMaps,free\nMail,free\nFax,free\n")
    sync = ("import", table, "--source", "sheet", "--prune", "--map", "Bezeichnung=name")
    apiloom(workspace, *sync)
    import_dicts(workspace, [{"id": "sms"}, {"id": "shop", "services": ["mail"]}], source="other")
    before = services(workspace)
    table.write_text("Bezeichnung,plan\nMaps,\n")
    planned = json.loads(apiloom(workspace, *sync, "--dry-run", "--json").stdout)["changes"]
    assert {(c["action"], c["id"]) for c in planned} == {("update", "maps"), ("remove", "mail"), ("remove", "fax")}
    assert services(workspace) == before
    apiloom(workspace, *sync)
    assert services(workspace) == {"maps": "sheet", "mail": "placeholder", "sms": "other"}
    assert query(workspace, "MATCH (:System)-[:USES]->(s) RETURN s.id AS id") == [{"id": "mail"}]
    assert query(workspace, "MATCH (s:Service {id: 'maps'}) RETURN s.extra AS extra") == [{"extra": None}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.csv", ""),
        ("b.csv", "name,description\n"),
        ("b.csv", "Bad gateway\n"),
        ("b.json", '{"servers": []}'),
        ("b.json", '{"error": "unauthorised"}'),
        ("b.yaml", "<html>Bad gateway</html>"),
        ("b.yaml", "a: [cut"),
    ],
)
def test_pruning_refuses_a_source_with_an_empty_or_unreadable_file(workspace, tmp_path, name, content):
    import_dicts(workspace, [{"id": "a"}, {"id": "b"}], source="feed")
    (tmp_path / "a.jsonl").write_text('{"id": "a"}')
    (tmp_path / name).write_text(content)
    for path in (tmp_path, tmp_path / name):
        with pytest.raises(InvalidInput, match=name):
            import_records(workspace, read_paths([path]), "feed", prune=True)
    assert services(workspace) == {"a": "feed", "b": "feed"}


def test_a_repeat_is_found_again_without_pruning(workspace, tmp_path):
    for second in ("Sends faxes", "Sends faxes abroad"):
        (tmp_path / "a.csv").write_text(f"name,description\nSend,Delivers mail\nSend,{second}\n")
        report = import_records(workspace, read_paths([tmp_path]))
    assert report["services"] == {"created": 0, "updated": 1, "unchanged": 1, "removed": 0}
    assert report["repeats"][0]["ids"] == sorted(services(workspace))


@needs_shared_data
def test_the_public_samples_survive_a_second_import_and_an_export(workspace, tmp_path):
    reading = read_paths([SHARED_DATA / "formats"])
    import_records(workspace, reading)
    export_records(workspace, tmp_path)
    for again in (reading, read_paths([tmp_path])):
        assert import_records(workspace, again, dry_run=True)["changes"] == []


def test_single_records_are_put_and_deleted(workspace):
    assert put_record(workspace, "service", "com.a/mcp", {"name": "A", "source": "mcp"})[1]
    assert put_record(workspace, "system", None, {"name": "My Shop", "services": ["A"]})[0]["services"] == ["com.a/mcp"]
    with pytest.raises(Conflict, match="'mcp'"):
        put_record(workspace, "service", "com.a/mcp", {"name": "B"})
    with pytest.raises(Conflict, match="already"):
        put_record(workspace, "system", None, {"name": "My Shop"}, only_new=True)
    with pytest.raises(InvalidInput, match="id must be"):
        put_record(workspace, "service", "a", {"id": "b"})
    record, created = put_record(workspace, "service", "com.a/mcp", {"description": "Does A.", "source": "mcp"})
    assert (record["name"], record["description"], created) == ("A", "Does A.", False)
    assert delete_record(workspace, "service", "com.a/mcp")["placeholder"]
    delete_record(workspace, "system", "my-shop")
    assert services(workspace) == {}
    with pytest.raises(NotFound):
        delete_record(workspace, "system", "my-shop")
