"""The API of a real server with two workers."""

import http.client
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest
from serving_support import ADMIN, ADMIN_KEY, command_of, eventually, ids, matches_document, serving
from support import SHOP_RECORDS, query, trained_shop

from apiloom.app.editing import put_record


@pytest.fixture(scope="module")
def home(empty_workspace):
    return trained_shop(empty_workspace())


@pytest.fixture(scope="module")
def server(home):
    with serving(home, "--access-log") as server:
        yield server


def everywhere(check):
    """True in enough answers in a row that both workers have given some."""
    return eventually(lambda: all(check() for _ in range(8)))


def found(server, text):
    return ids(server.get("/search", q=text))


@pytest.mark.parametrize(
    ("path", "parameters", "expected"),
    [
        ("/services", {"limit": 2, "offset": 1}, ["google-maps", "paypal"]),
        ("/services", {"category": "PAYMENTS"}, ["paypal", "stripe"]),
        ("/services", {"provider": "twilio", "sort": "uses"}, ["twilio", "sendgrid"]),
        ("/services", {"status": "retired"}, ["dark-sky"]),
        ("/services", {"q": "GRID"}, ["sendgrid"]),
        ("/services", {"source": "elsewhere"}, []),
        ("/systems", {"service": "twilio", "category": "mapping"}, ["courier"]),
        ("/systems", {"offset": 99}, []),
    ],
)
def test_lists_filter_and_page(server, path, parameters, expected):
    assert ids(server.get(path, **parameters)) == expected


def test_following_next_offset_gives_each_record_once(server):
    seen, offset = [], 0
    while offset is not None:
        page = server.get("/services", limit=4, offset=offset).json()
        seen += [service["id"] for service in page["results"]]
        offset = page["next_offset"]
    assert seen == sorted(record["id"] for record in SHOP_RECORDS if "services" not in record)
    assert page["total"] == 6


def test_groups_and_figures(server):
    assert server.get("/categories").json()["results"][0] == {"name": "Payments", "services": 2, "systems": 2}
    assert server.get("/providers", q="twi").json()["results"] == [{"name": "Twilio", "services": 2, "systems": 0}]
    stats = server.get("/stats").json()
    assert [stats[name] for name in ("services", "systems", "uses", "systems_at_risk")] == [6, 5, 10, 2]
    assert stats["retired_in_use"] == [{"id": "dark-sky", "name": "Dark Sky", "systems": 2}]
    assert stats["model"]["up_to_date"] and not stats["model"]["edited_since_training"]


def test_a_neighbourhood_counts_what_it_leaves_out(server):
    groups = {group["relation"]: group for group in server.get("/neighbourhood", id="twilio", limit=2).json()["groups"]}
    assert (groups["used_by"]["total"], len(groups["used_by"]["nodes"])) == (3, 2)
    assert [node["id"] for node in groups["used_with"]["nodes"]] == ["dark-sky", "google-maps"]
    assert server.get("/neighbourhood", id="payments", kind="category").json()["name"] == "Payments"


@pytest.mark.parametrize(
    ("template", "path"),
    [
        *((path, path) for path in ("/services", "/systems", "/categories", "/providers", "/topics", "/stats")),
        *((path, path) for path in ("/queries", "/duplicates", "/tasks")),
        *((path, f"{path}?id=stripe") for path in ("/similar", "/alternatives", "/impact", "/neighbourhood")),
        ("/similar", "/similar?id=shop"),
        ("/search", "/search?q=send+email"),
        ("/services/{id}", "/services/twilio"),
        ("/systems/{id}", "/systems/shop"),
        ("/queries/{query}", "/queries/statistics"),
    ],
)
def test_reads_are_as_documented(server, template, path):
    response = server.get(path)
    assert response.status_code == 200, response.text
    matches_document(server, template, response)


def test_the_documented_examples_are_answered_as_documented(server):
    paths = server.request("GET", "/openapi.json").json()["paths"]
    for path in ("/recommend", "/search", "/classify", "/nearest"):
        response = server.ask(
            path, **paths[f"/api/v1{path}"]["post"]["requestBody"]["content"]["application/json"]["example"]
        )
        assert response.status_code == 200, response.text
        matches_document(server, path, response)


def test_cypher_of_ones_own_is_refused(server, home):
    for path in ("/queries", "/queries/statistics", "/cypher"):
        assert server.write("POST", path, {"cypher": "CREATE (:Intruder)"}).status_code in (400, 404, 405)
    assert not query(home, "MATCH (n:Intruder) RETURN n")


def test_a_service_is_created_changed_and_deleted_in_every_worker(server, home):
    body = {"name": "Tidewatch", "description": "Predicts harbour tides for sailors.", "tier": 2}
    created = server.write("PUT", "/services/tidewatch", body)
    assert (created.status_code, created.headers["Location"]) == (201, "/api/v1/services/tidewatch")
    assert query(home, "MATCH (s:Service {id: 'tidewatch'}) RETURN s.name AS name") == [{"name": "Tidewatch"}]
    assert server.get("/services/tidewatch").json() == created.json()
    everywhere(lambda: found(server, "harbour tides")[:1] == ["tidewatch"])
    everywhere(lambda: "tidewatch" in ids(server.ask("/recommend", description="Predict harbour tides for sailors")))

    changed = server.write("PUT", "/services/tidewatch", {"description": "Tracks volcano eruptions."})
    assert (changed.status_code, changed.json()["name"], changed.json()["tier"]) == (200, "Tidewatch", 2)
    everywhere(lambda: found(server, "volcano eruptions")[:1] == ["tidewatch"])

    assert server.write("DELETE", "/services/tidewatch").json() == {"id": "tidewatch", "placeholder": False}
    assert server.get("/services/tidewatch").status_code == 404
    assert server.write("DELETE", "/services/tidewatch").status_code == 404
    everywhere(lambda: "tidewatch" not in found(server, "volcano eruptions"))


def test_a_new_system_counts_as_a_neighbour(server):
    body = {"name": "Beehive", "description": "Beekeepers sell honey jars.", "services": ["PayPal"]}
    assert server.write("POST", "/systems", body).json()["services"] == ["paypal"]
    assert server.write("POST", "/systems", body).status_code == 409
    everywhere(
        lambda: ids(server.ask("/recommend", description="beekeepers sell honey", method="isrec"))[:1] == ["paypal"]
    )
    assert server.write("DELETE", "/systems/beehive").status_code == 200


@pytest.mark.parametrize(
    "id", ["com.stripe/mcp", "api:default/pay.v2", "https://a.example//b/", "/x", "50% off?#", "支付"]
)
def test_an_id_may_hold_anything(server, id):
    location = server.write("PUT", f"/services/{quote(id)}", {"name": "Odd"}).headers["Location"]
    assert server.request("GET", location).json()["id"] == id
    assert server.request("GET", location.removeprefix("/api/v1")).status_code == 200
    assert server.request("DELETE", location, headers=ADMIN).json()["id"] == id


def test_a_burst_of_writes_all_arrives(server):
    before = server.get("/stats").json()["services"]
    names = [f"burst-{number}" for number in range(24)]
    with ThreadPoolExecutor(12) as pool:
        assert {r.status_code for r in pool.map(lambda id: server.write("PUT", f"/services/{id}", {}), names)} == {201}
    model = eventually(lambda: (model := server.get("/stats").json()["model"])["up_to_date"] and model)
    assert model["services"] == before + len(names)


def test_a_write_from_elsewhere_arrives_even_if_the_follower_was_killed(server, home):
    server.follower().kill()
    put_record(home, "service", "lighthouse", {"description": "Foghorn schedules."})
    home.models.mark_current()  # Another host leaves no mark in this home.
    everywhere(lambda: found(server, "foghorn")[:1] == ["lighthouse"])


def test_training_swaps_the_model_under_load_and_keeps_writes(server):
    before = server.request("GET", "/readyz").json()["model"]
    started = server.write("POST", "/train")
    assert started.status_code == 202
    assert server.write("POST", "/train").status_code == 409
    written = False
    while (task := server.request("GET", started.headers["Location"]).json())["status"] == "running":
        assert ids(server.ask("/recommend", description="charge cards"))
        if len(task["steps"]) > 1 and not written:  # The training has taken its snapshot.
            written = server.write("PUT", "/services/latecomer", {"description": "Zeppelin timetables."}).ok
        time.sleep(0.02)  # The training yields to requests, so without a pause it would crawl.
    assert task["status"] == "succeeded" and written, task
    matches_document(server, "/tasks/{id}", server.request("GET", started.headers["Location"]))
    assert before != task["result"]["model"]
    everywhere(lambda: server.request("GET", "/readyz").json()["model"] == task["result"]["model"])
    everywhere(lambda: found(server, "zeppelin")[:1] == ["latecomer"])


def test_a_killed_training_is_reported_and_blocks_nothing(server):
    for _ in range(2):
        task = server.write("POST", "/train").json()
        server.process_of(task).kill()
        eventually(lambda: server.get(f"/tasks/{task['id']}").json()["status"] == "failed")  # noqa: B023
    assert "interrupted" in server.get("/tasks").json()["results"][0]["error"]["message"]
    assert server.get("/tasks/nothing").status_code == 404


def test_metrics_add_up_over_the_workers(server):
    def counted():
        series = 'apiloom_http_requests_total{method="GET",route="/healthz",status="200"} '
        lines = server.request("GET", "/metrics").text.splitlines()
        assert "apiloom_neo4j_up 1.0" in lines
        return sum(float(line.removeprefix(series)) for line in lines if line.startswith(series))

    before = counted()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: server.request("GET", "/healthz"), range(30)))
    assert counted() == before + 30


def test_oversized_requests_get_the_one_error_shape(server):
    chunked = server.request("POST", "/api/v1/search", data=(b" " * 65_536 for _ in range(17)))
    long_address = server.get("/search", q="x" * 9000)
    assert [(r.status_code, r.json()["error"]["code"]) for r in (chunked, long_address)] == [
        (413, "too_large"),
        (414, "too_large"),
    ]


def test_keys_never_reach_the_log(server):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    connection.request("GET", "/healthz", headers={f"Authorization Bearer {ADMIN_KEY}": "a header with a typo"})
    assert json.load(connection.getresponse())["error"]["code"] == "bad_request"
    server.request("GET", f"/api/v1/services/{ADMIN_KEY}?key={ADMIN_KEY}", headers=ADMIN | {"X-Request-ID": "trace-7"})
    assert "trace-7 GET /api/v1/services/<id:id> 404" in server.output
    assert ADMIN_KEY not in server.output


def test_schemathesis_finds_no_failure_or_mismatch(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--checks", checks]
    command += ["--header", f"Authorization: Bearer {ADMIN_KEY}", "--exclude-operation-id", "train"]
    command += ["--phases", "fuzzing", "--max-examples", "3", "--seed", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"NO_COLOR": "1"})
    assert done.returncode == 0, done.stdout


def test_a_stop_finishes_the_requests_in_hand_and_leaves_no_process(server, home):
    processes = [server.process_of(server.write("POST", "/train").json()), server.follower()]
    with ThreadPoolExecutor(1) as pool:
        with home.graph.locked():
            waiting = pool.submit(server.write, "PUT", "/services/last", {})
            blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
            eventually(lambda: query(home, blocked))
            server.process.send_signal(signal.SIGTERM)
        assert waiting.result().status_code == 201
    assert server.process.wait(60) == 0
    eventually(lambda: not any(map(command_of, processes)))
    assert "Traceback" not in server.output
