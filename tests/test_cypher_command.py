"""`apiloom cypher`."""

import csv
import io
import json

import pytest
from support import SHOP_RECORDS, import_dicts, query

from apiloom.app.queries import run_cypher
from apiloom.cli.rows import print_csv, print_rows
from apiloom.graph import queries
from apiloom.registry.errors import InvalidInput, Unavailable


@pytest.fixture(scope="module")
def registry(empty_workspace):
    workspace = empty_workspace()
    import_dicts(workspace, [*SHOP_RECORDS, {"id": "007", "name": "=1+1"}])
    return workspace


def test_library_queries_and_own_text(registry, apiloom, tmp_path):
    def rows(*arguments, **options):
        return json.loads(apiloom(registry, "cypher", *arguments, "--json", **options).stdout)

    assert rows("used_together", "--param", "service=Twilio SMS", "--param", "limit=1")[0]["id"] == "dark-sky"
    own = rows("RETURN $n + 1 AS n, $text AS text", "--param", "n=2", "--param", "text=a=b")
    assert own == [{"n": 3, "text": "a=b"}]
    file = tmp_path / "mine.cypher"
    file.write_text("// Saved on Windows\r\nRETURN 'é' AS text;\r\n", encoding="utf-8-sig")
    assert rows(file) == rows("-", stdin="RETURN 'é' AS text") == [{"text": "é"}]
    assert "retired_in_use" in apiloom(registry, "cypher").stdout
    table = apiloom(registry, "cypher", "MATCH (n {id: '007'}) RETURN n.name AS name", "--csv").stdout
    assert list(csv.reader(io.StringIO(table))) == [["name"], ["'=1+1"]]


def test_neo4js_own_error_keeps_its_position(registry, apiloom):
    done = apiloom(registry, "cypher", "MATCH (n)\nRETURN m", check=False)
    assert done.returncode == 1 and done.stdout == ""
    assert "line 2, column 8" in done.stderr and "        ^" in done.stderr
    with pytest.raises(InvalidInput, match="line 1, column 8"):
        run_cypher(registry, "RETURN m", write=True)


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (n:Service) SET n.name = 'x'",
        "MATCH (n) DETACH DELETE n",
        "CALL () { CREATE (:Note) } IN TRANSACTIONS",
        "CREATE INDEX note_text FOR (n:Note) ON (n.text)",
        "DROP CONSTRAINT service_id",
        "CALL db.createLabel('Note')",
        "CREATE USER visitor SET PASSWORD 'a long password'",
    ],
)
def test_nothing_is_written_without_write(registry, text):
    def state():
        parts = ("MATCH (n) RETURN n", "SHOW INDEXES YIELD name", "SHOW USERS YIELD user")
        return [query(registry, part) for part in parts]

    before = state()
    with pytest.raises(InvalidInput):
        run_cypher(registry, text)
    assert state() == before


def test_a_write_moves_the_revision_only_if_it_changes_something(registry, apiloom):
    def moved(text):
        before = registry.graph.claim()["revision"]
        run_cypher(registry, text, write=True)
        return registry.graph.claim()["revision"] - before

    assert "--write" in apiloom(registry, "cypher", "CREATE (:Note)", check=False).stderr
    assert "Nodes created: 1" in apiloom(registry, "cypher", "CREATE ()", "--write").stderr
    assert moved("CREATE (:Note)") == moved("CALL () { CREATE (:Note) } IN TRANSACTIONS") == 1
    assert moved("RETURN 1") == moved("MATCH (n:Absent) DELETE n") == 0
    assert moved("CREATE INDEX note_text FOR (n:Note) ON (n.text)") == moved("DROP INDEX note_text") == 0
    with pytest.raises(InvalidInput, match="by zero"):
        moved("UNWIND [1, 0] AS n CREATE (:Note {n: 1 / n})")
    assert query(registry, "MATCH (n:Note) RETURN count(n) AS notes") == [{"notes": 2}]


def test_limits_of_time_and_size(registry, monkeypatch):
    with pytest.raises(Unavailable, match=r"time limit of 0\.2 s"):
        run_cypher(registry, "MATCH (a), (b), (c), (d), (e), (f) RETURN max([a, b, c, d, e, f])", seconds=0.2)
    with pytest.raises(InvalidInput, match="time limit"):
        run_cypher(registry, "RETURN 1", seconds=0)
    with pytest.raises(InvalidInput, match="parameters"):
        run_cypher(registry, "RETURN $n", {"n": 2**70})
    monkeypatch.setattr(queries, "MAX_ROWS", 5)
    with pytest.raises(InvalidInput, match="Add a LIMIT"):
        run_cypher(registry, "UNWIND range(1, 6) AS n RETURN n")


def test_every_kind_of_value_becomes_json_and_a_table(registry, capsys):
    report = run_cypher(
        registry,
        "MATCH path = (:System {id: 'shop'})-[:USES]->(n {id: 'stripe'}) "
        "RETURN path, date('2020-01-02') AS day, duration('P1D') AS span, point({x: 1, y: 2}) AS point, "
        "0.0 / 0 AS nan, {list: [[1], null]} AS map, [x IN range(1, 384) | x / 2.0] AS vector",
    )
    (row,) = json.loads(json.dumps(report["rows"], allow_nan=False))
    assert [step.get("id") for step in row["path"]] == ["shop", None, "stripe"]
    assert (row["day"], row["span"], row["point"], row["nan"]) == ("2020-01-02", "P1D", [1, 2], None)
    print_rows(["vector", "map"], report["rows"], captions=False)
    print_rows(["path"], report["rows"], captions=False)
    printed = capsys.readouterr().out
    assert "... 384 numbers]" in printed and "[:USES]" in printed and "{list: [[1], null]}" in printed


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1"])
def test_no_csv_cell_is_a_formula(capsys, text):
    print_csv([text, "n"], [{text: text, "n": -1.5}])
    assert list(csv.reader(io.StringIO(capsys.readouterr().out))) == [[f"'{text}", "n"], [f"'{text}", "-1.5"]]


def test_a_query_that_outgrows_the_heap_says_what_to_do(workspace, apiloom):
    hungry = "UNWIND range(1, 10000000) AS n RETURN size(collect($text + n))"
    done = apiloom(workspace, "cypher", hungry, "--param", f"text={'x' * 10_000}", check=False)
    assert done.returncode == 1 and "larger heap" in done.stderr
    assert "1" in apiloom(workspace, "cypher", "RETURN 1").stdout
