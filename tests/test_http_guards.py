"""Keys, hosts, limits and the error shape. None of it needs Neo4j."""

import socket
from dataclasses import replace

import pytest
from werkzeug.test import EnvironBuilder, run_wsgi_app

from apiloom.app.keys import Keys
from apiloom.app.serving import ServedWorkspace
from apiloom.app.settings import Settings
from apiloom.app.workspace import Workspace
from apiloom.registry.errors import InvalidInput
from apiloom.web.factory import create_app
from apiloom.web.hosts import Hosts
from apiloom.web.operations import API_ROOT, MAX_BODY_BYTES, OPERATIONS
from apiloom.web.server import ServerOptions, reserve_address
from apiloom.web.site import Site

ASK = {"description": "Charge cards"}
HTML = {"Accept": "text/html"}
WRITES = [
    (operation.method, API_ROOT + operation.path.replace("<id:id>", "x"))
    for operation in OPERATIONS
    if operation.method in ("PUT", "DELETE") or operation.view.__name__.startswith(("create", "train"))
]


@pytest.fixture
def client_of(example_model):
    def make(read=None, listening_on="127.0.0.1", allowed="", home=example_model.settings.home):
        site = Site(ServedWorkspace(Settings(home)), Keys("admin", read), Hosts.of(listening_on, allowed), lambda: None)
        return create_app(site).test_client()

    return make


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def refusal(response):
    assert {"code", "message"} <= response.json["error"].keys() <= {"code", "message", "field"}
    assert response.headers["X-Request-ID"]
    return response.status_code, response.json["error"].get("field")


def test_every_write_needs_the_admin_key(client_of):
    assert len(WRITES) == 7
    anyone, guarded = client_of(), client_of(read="read")
    for method, path in WRITES:
        for headers in ({}, bearer("wrong"), bearer("ädmin"), bearer(""), {"Authorization": "Basic admin"}):
            assert refusal(anyone.open(path, method=method, json={}, headers=headers)) == (401, None)
        assert refusal(guarded.open(path, method=method, json={}, headers=bearer("read"))) == (403, None)


def test_a_read_key_guards_all_but_health(client_of):
    client = client_of(read="read")
    for path in ("/", "/search?q=a", "/api/v1/search?q=a", "/api/v1/services", "/metrics", "/openapi.json", "/nothing"):
        assert client.get(path).status_code == 401
    assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    for key in ("read", "admin"):
        assert client.post("/api/v1/recommend", json=ASK, headers=bearer(key)).status_code == 200


def test_a_signed_in_browser_reads_and_never_writes(client_of):
    client = client_of(read="read")
    assert "Sign in" in client.get("/search", headers=HTML).text
    assert client.post("/sign-in", data={"key": "wrong"}).status_code == 401
    signed_in = client.post("/sign-in", data={"key": "admin", "next": "/search?q=a"})
    assert signed_in.location == "/search?q=a" and "HttpOnly" in signed_in.headers["Set-Cookie"]
    assert client.get("/search", headers=HTML).status_code == 200
    assert client.post("/api/v1/train").status_code == 401
    for elsewhere in ("//other.example", "/\\other.example", "https://other.example", "/\t/other.example"):
        assert client.post("/sign-in", data={"key": "read", "next": elsewhere}).location == "/"
    client.post("/sign-out")
    assert client.get("/search", headers=HTML).status_code == 401


@pytest.mark.parametrize(
    ("listening_on", "host", "status"),
    [
        ("127.0.0.1", "LOCALHOST:8080", 200),
        ("127.0.0.1", "[::1]:8080", 200),
        ("127.0.0.1", "loom.example", 200),
        ("127.0.0.1", "other.example", 400),
        ("127.0.0.1", "127.0.0.1.other.example", 400),
        ("127.0.0.1", "other.example@localhost", 400),
        ("127.0.0.1", "192.0.2.7", 400),
        ("0.0.0.0", "192.0.2.7:8080", 200),
        ("0.0.0.0", "other.example", 400),
    ],
)
def test_the_host_is_checked(client_of, listening_on, host, status):
    client = client_of(listening_on=listening_on, allowed="a.example, https://Loom.example/")
    assert client.get("/healthz", environ_overrides={"HTTP_HOST": host}).status_code == status


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost", 200),
        ("https://loom.example", 200),
        ("http://localhost:3000", 403),
        ("https://other.example", 403),
        ("null", 403),
    ],
)
def test_the_origin_is_checked(client_of, origin, status):
    response = client_of(allowed="loom.example").post("/api/v1/recommend", json=ASK, headers={"Origin": origin})
    assert response.status_code == status
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"data": b"{"}, (400, None)),
        ({"data": b"[]"}, (400, None)),
        ({"data": b"\xff"}, (400, None)),
        ({"data": b"[" * 100_000}, (400, None)),
        ({"data": b" " * (MAX_BODY_BYTES + 1)}, (413, None)),
        ({"json": {}}, (400, "description")),
        ({"json": {"description": "x" * 10_001}}, (400, "description")),
        ({"json": ASK | {"limit": 101}}, (400, "limit")),
        ({"json": ASK | {"limit": True}}, (400, "limit")),
        ({"json": ASK | {"include_retired": "no"}}, (400, "include_retired")),
        ({"json": ASK | {"colour": "red"}}, (400, "colour")),
        ({"json": ASK | {"services": ["strpe"]}}, (400, "services")),
    ],
)
def test_a_bad_body_is_refused(client_of, options, expected):
    assert refusal(client_of().post("/api/v1/recommend", **options)) == expected


def test_other_failures_have_the_same_shape(client_of, tmp_path):
    client = client_of()
    assert refusal(client.get("/api/v1/nothing", headers=HTML)) == (404, None)
    assert refusal(client.get("/api/v1/recommend")) == (405, None)
    assert refusal(client.get("/api/v1/search")) == (400, "q")
    assert refusal(client.get("/api/v1/search?q=a&q=b")) == (400, "q")
    untrained = client_of(home=tmp_path)
    assert untrained.get("/healthz").status_code == 200
    assert refusal(untrained.get("/readyz")) == refusal(untrained.post("/api/v1/recommend", json=ASK)) == (503, None)
    assert "Nothing to answer with yet" in untrained.get("/").text


def test_a_body_saved_with_a_byte_order_mark_is_read(client_of):
    assert client_of().post("/api/v1/recommend", data='{"description": "maps"}'.encode("utf-8-sig")).json["results"]


def test_a_request_id_is_kept_only_if_it_is_plain(client_of):
    sent_back = [
        client_of().get("/healthz", headers={"X-Request-ID": id}).headers["X-Request-ID"] for id in ("a-1", "a b")
    ]
    assert sent_back[0] == "a-1" and len(sent_back[1]) == 16


def test_the_generated_key_is_private_and_lasts(tmp_path):
    settings = Settings(tmp_path / "home")
    keys = Keys.of(Workspace(settings))
    assert keys == Keys.of(Workspace(settings)) and len(keys.admin) == 48
    assert keys.admin_file.stat().st_mode & 0o777 == 0o600
    assert keys.admin not in repr(keys)
    assert Keys.of(Workspace(replace(settings, admin_key="mine\n"))) == Keys("mine")
    for unusable in ({"admin_key": "a", "read_key": "a"}, {"read_key": " "}, {"admin_key": "schlüssel"}):
        with pytest.raises(InvalidInput):
            Keys.of(Workspace(replace(settings, **unusable)))


def test_settings_reach_a_background_process_without_the_keys_or_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("APILOOM_NEO4J_URI", "bolt://the-users-own")
    monkeypatch.setenv("APILOOM_ADMIN_KEY", "secret")
    assert Settings.from_environment(Settings(tmp_path, admin_key="secret").environment()) == Settings(tmp_path)


def test_another_address_needs_a_read_key_or_public(tmp_path):
    with pytest.raises(InvalidInput, match=r"APILOOM_READ_KEY.*--public"):
        reserve_address(Settings(tmp_path), ServerOptions("0.0.0.0", 0))
    for settings, public in ((Settings(tmp_path, read_key="read"), False), (Settings(tmp_path), True)):
        with reserve_address(settings, ServerOptions("0.0.0.0", 0, public=public)) as reserved:
            assert reserved.getsockname()[1]


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InvalidInput, match="--port"):
        reserve_address(Settings(tmp_path), ServerOptions(port=taken.getsockname()[1]))


def test_an_address_that_is_not_utf8_is_refused(client_of):
    for client in (client_of(), client_of(read="read")):
        for path in ("/api/v1/search", "/search", "/"):
            raw = {"QUERY_STRING": "q=caf\xe9"}
            assert refusal(client.get(path, environ_overrides=raw)) == (400, None)
            assert client.get(path, environ_overrides=raw, headers=HTML).status_code == 400


def test_a_browser_with_a_malformed_host_is_refused(client_of):
    for host in ("a..b", "a" * 300, "\xff\x80"):
        environ = EnvironBuilder(headers=HTML).get_environ() | {"HTTP_HOST": host}
        assert run_wsgi_app(client_of().application, environ)[1].startswith("400")


def test_flasks_own_refusals_have_documented_codes(client_of):
    client = client_of()
    assert client.post("/sign-in", data={"key": "a" * 2 * MAX_BODY_BYTES}).json["error"]["code"] == "too_large"
    beyond = client.get("/static/main.js", headers={"Range": "bytes=900000-"})
    assert beyond.json["error"]["code"] == "range_not_satisfiable"


def test_a_blank_id_is_not_found(client_of):
    assert refusal(client_of().delete("/api/v1/services/%20", headers=bearer("admin"))) == (404, None)
