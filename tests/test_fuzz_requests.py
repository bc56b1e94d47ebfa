"""Every route, page and `--batch` line answers a damaged request, or refuses it in the documented shape."""

import io
from collections import Counter
from contextlib import redirect_stdout
from urllib.parse import quote

import jsonschema_rs
import pytest
from fuzz_seeds import RECORDS
from fuzz_support import CASE, as_bytes, as_json, damaged, faults_of, mutated, odd_text, strict_json
from support import SHOP_RECORDS, import_dicts
from werkzeug.test import EnvironBuilder, run_wsgi_app
from werkzeug.wrappers import Response

from apiloom.app import recommending, searching
from apiloom.app.keys import Keys
from apiloom.app.queries import list_queries
from apiloom.app.serving import ServedWorkspace
from apiloom.app.training import refresh
from apiloom.cli.common import answer_requests
from apiloom.web.factory import create_app
from apiloom.web.guards import PASS_COOKIE
from apiloom.web.hosts import Hosts
from apiloom.web.openapi import document
from apiloom.web.operations import API_ROOT
from apiloom.web.site import Site

CASES = 1200
KEYS = Keys("admin", "read")
CODES = {
    400: {"invalid_input", "unknown_name", "unknown_host", "bad_request"},
    401: {"unauthorized"},
    403: {"forbidden"},
    404: {"not_found"},
    405: {"method_not_allowed"},
    409: {"conflict"},
    413: {"too_large"},
    416: {"range_not_satisfiable"},
}
HEADERS = {
    "Host": "localhost:8080",
    "Origin": "http://localhost",
    "Authorization": "Bearer read",
    "Cookie": f"{PASS_COOKIE}={KEYS.browser_pass}",
    "Accept": "text/html",
    "Content-Type": "multipart/form-data; boundary=a; charset=utf-8",
    "Content-Length": "1200000",
    "Transfer-Encoding": "chunked",
    "X-Request-ID": "abc",
    "Range": "bytes=900000000-",
    "If-Match": '"a"',
    "If-Modified-Since": "Mon, 01 Jan 2024 00:00:00 GMT",
}

TEXT = "Charge cards and text the buyer"
RECOMMEND = {"description": TEXT, "categories": ["Payments"], "services": ["stripe"], "exclude": ["PayPal"], "limit": 3}
SEARCH = {"category": "Messaging", "provider": "Twilio", "method": "best", "limit": 5, "include_retired": True}
PAGE = {"q": "a", "limit": 2, "offset": 1, "sort": "name"}
QUESTIONS = [
    *(("recommend", RECOMMEND | more) for more in ({"stack": True}, {"method": "isrec"}, {"method": "popular"})),
    ("recommend", {"description": TEXT}),
    ("search", {"query": "send sms", "status": "active", **SEARCH}),
    *(("search", {"query": TEXT, "method": method}) for method in ("best", "swtm", "keyword")),
    ("classify", {"description": TEXT, "limit": 2}),
    ("nearest", {"text": "rain", "include_retired": False}),
]
ANSWERERS = {
    "recommend": (recommending.recommend, recommending.RecommendRequest),
    "search": (searching.search, searching.SearchRequest),
    "classify": (searching.classify, searching.ClassifyRequest),
    "nearest": (searching.nearest, searching.NearestRequest),
}
NAMES = {"system": "shop", "other": "tickets", "service": "stripe", "category": "Payments", "provider": "Twilio"}
LIBRARY = {
    query["name"]: {one["name"]: NAMES.get(one["name"], one["example"]) for one in query["parameters"]}
    for query in list_queries()
}
LISTS = [
    ("/services", "", PAGE | {"category": "payments", "provider": "stripe", "status": "active", "source": "default"}),
    ("/systems", "", PAGE | {"category": "payments", "owner": "beach", "service": "stripe"}),
    *((path, "", PAGE) for path in ("/categories", "/providers")),
    *(("/services/", id, {}) for id in ("stripe", "tides")),
    *(("/systems/", id, {}) for id in ("shop", "surf")),
    ("/search", "", {"q": "send sms", **SEARCH}),
    ("/search", "", {"q": "twilio"}),
]
API_READS = [
    *LISTS,
    ("/similar", "", {"id": "shop", "path": "p4", "kind": "system", "limit": 3}),
    ("/similar", "", {"id": "twilio", "path": "Service-System-Service"}),
    ("/alternatives", "", {"id": "dark-sky", "limit": 3}),
    ("/impact", "", {"id": "Twilio", "kind": "provider"}),
    ("/neighbourhood", "", {"id": "payments", "kind": "category", "limit": 3}),
    ("/duplicates", "", {"limit": 3}),
    ("/tasks/", "0123456789abcde", {}),
    *((path, "", {}) for path in ("/topics", "/stats", "/queries", "/tasks")),
]
PAGES = [
    *LISTS,
    *[("/", "", {"q": TEXT, "with": ["stripe"], "without": ["paypal"], "category": ["Payments"]})] * 3,
    *(("/categories/", "Weather", {}), ("/providers/", "Twilio", {})),
    *(("/static/", "main.js", {}), ("/docs/", "swagger-ui.css", {})),
    *((path, "", {}) for path in ("/", "/overview", "/docs", "/openapi.json", "/healthz", "/readyz", "/metrics")),
]
WRITES = [
    *(("PUT", "/services/", "tides", RECORDS[0]), ("POST", "/services", "", RECORDS[0] | {"id": None})),
    *(("PUT", "/systems/", "surf", RECORDS[2]), ("POST", "/systems", "", RECORDS[2])),
    *(("DELETE", "/services/", "tides", {}), ("DELETE", "/systems/", "surf", {})),
]
SEEDS = [
    # Each is a method, a path, the id at its end, and the query or body. The groups are picked equally often.
    [("POST", f"{API_ROOT}/{name}", "", body) for name, body in QUESTIONS],
    [("GET", API_ROOT + path, id, query) for path, id, query in API_READS],
    [(method, f"{API_ROOT}/queries/", *query) for query in LIBRARY.items() for method in ("GET", "POST")],
    [(method, API_ROOT + path, id, body) for method, path, id, body in WRITES],
    [("GET", *page) for page in PAGES],
    [
        *(("GET", *page) for page in PAGES),
        *[("POST", "/sign-in", "", {"key": "read", "next": "/search?q=a"})] * 6,
        *(("POST", path, "", {}) for path in ("/sign-out", f"{API_ROOT}/train")),
    ],
]


def as_form(value):
    pairs = value.items() if isinstance(value, dict) else [("q", value)]
    flat = ((name, item) for name, items in pairs for item in (items if isinstance(items, list) else [items]))
    return "&".join(f"{quote(as_bytes(name))}={quote(as_bytes(str(item)))}" for name, item in flat).encode()


def as_header(data):
    """What an HTTP server would pass on."""
    return data[:8190].translate(None, b"\0\r\n").decode("latin-1")


def environ_of(rng):
    method, path, id, given = rng.choice(rng.choice(SEEDS))
    is_json = method != "GET" and path.startswith(API_ROOT)
    content = mutated(rng, given) if rng.random() < 0.75 else given
    content = as_bytes(as_json(content)) if is_json else as_form(content)
    content = damaged(rng, content) if rng.random() < 0.1 else content
    key = KEYS.read if path.endswith("/train") else KEYS.admin  # A training would take the whole run.
    headers = {"Authorization": f"Bearer {key}", "Accept": rng.choice(["*/*", "text/html"])}
    form = "application/x-www-form-urlencoded"
    environ = EnvironBuilder(method=method, headers=headers, data=content, content_type=form).get_environ()
    id = odd_text(rng, id) if rng.random() < (0.3 if id else 0.03) else id
    environ["PATH_INFO"] = as_bytes(path + id)[:8190].decode("latin-1")
    environ["QUERY_STRING"] = as_header(content) if method == "GET" else ""
    if rng.random() < 0.03:
        environ["REQUEST_METHOD"] = rng.choice(["GET", "HEAD", "OPTIONS", "PATCH", "POST", "BREW"])
    for name in rng.sample(list(HEADERS), rng.choice([0, 0, 0, 1, 3])):
        value, variable = as_bytes(HEADERS[name]), name.upper().replace("-", "_")
        value = rng.choice([value, damaged(rng, value), as_bytes(odd_text(rng, HEADERS[name]))])
        environ[variable if name.startswith("Content") else f"HTTP_{variable}"] = as_header(value)
    return environ


def check_error(body, status):
    assert body.keys() == {"error"}
    assert {"code", "message"} <= body["error"].keys() <= {"code", "message", "field"}
    assert all(isinstance(value, str) for value in body["error"].values())
    assert body["error"]["code"] in CODES.get(status, ()), (status, body)


def check_response(environ, endpoint, response, validators):
    asked = f"{environ['REQUEST_METHOD']} {environ['PATH_INFO'][:80]}?{environ['QUERY_STRING'][:80]}"
    assert response.status_code < 500, (asked, response.data)
    assert all(value.isascii() and value.isprintable() for _, value in response.headers), asked
    if environ["REQUEST_METHOD"] in ("HEAD", "OPTIONS"):
        return
    if not response.is_json:
        assert not environ["PATH_INFO"].startswith(API_ROOT), asked
    elif response.status_code >= 400:
        check_error(strict_json(response.data), response.status_code)
    else:
        body = strict_json(response.data)
        if validator := validators.get(endpoint):
            validator.validate(body)


def check_batch(rng, workspace, file):
    name, body = rng.choice(QUESTIONS)
    answer, model = ANSWERERS[name]
    lines = [as_bytes(as_json(mutated(rng, body))) for _ in range(3)]
    lines[0] = damaged(rng, lines[0]).replace(b"\n", b"")
    file.write_bytes(b"".join(b" " + line + b"\n" for line in lines))
    with redirect_stdout(io.StringIO()) as printed:
        field = next(iter(body))
        answer_requests(lambda body: answer(workspace, model.parse(body)), field, {field: None}, file, True, print)
    responses = [strict_json(line) for line in printed.getvalue().splitlines()]
    assert len(responses) == sum(bool(line.decode(errors="replace").strip()) for line in lines)
    for response in responses:
        if "took_ms" not in response:
            check_error(response, 400)


def answer_validators():
    described = document()
    operations = (operation for methods in described["paths"].values() for operation in methods.values())
    return {
        f"api.{operation['operationId']}": jsonschema_rs.validator_for(
            content["schema"] | {"components": described["components"]}
        )
        for operation in operations
        if (content := next(iter(operation["responses"].values()))["content"].get("application/json"))
    }


@pytest.fixture
def app(shop):
    served = ServedWorkspace(shop.settings)
    app = create_app(Site(served, KEYS, Hosts(), lambda: None))
    del app.error_handler_spec[None][None][Exception]  # So that a fault arrives with its traceback.
    app.testing = True
    yield app
    served.close()


def test_any_request_is_answered_or_refused(shop, app, tmp_path):
    validators, statuses = answer_validators(), Counter()

    def check(rng):
        if rng.random() < 0.1:
            statuses["batch"] += 1
            return check_batch(rng, shop, tmp_path / "batch.jsonl")
        environ = environ_of(rng)
        response = Response(*run_wsgi_app(app, environ, buffered=True))
        statuses[response.status_code] += 1
        with app.request_context(environ) as context:
            check_response(environ, context.request.endpoint, response, validators)
        if response.status_code == 201:
            check_shown(response.headers["Location"])

    def check_shown(address):
        """What was written can be read, shown and, now and then, taken in by the model."""
        client = app.test_client()
        for path in (address, address.removeprefix(API_ROOT)):
            assert client.get(path, headers={"Authorization": "Bearer read"}).status_code == 200, path
        if statuses[201] % 25 == 0:
            assert refresh(shop)
            import_dicts(shop, SHOP_RECORDS, source="default", prune=True)

    assert faults_of(check, CASES) == []
    print(dict(statuses))
    assert CASE or statuses.keys() >= {200, 201, 400, 404, "batch"}


def test_a_carriage_return_does_not_end_a_batch_line(tmp_path, capsys):
    (tmp_path / "batch").write_bytes(b'{"text":\r"a"}\r\n{"text": "b"}\n')
    answer_requests(dict, "text", {"text": None}, tmp_path / "batch", True, print)
    assert capsys.readouterr().out == '{"text": "a"}\n{"text": "b"}\n'
