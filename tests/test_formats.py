"""The readers of other tools' catalogues, from files to planned records."""

import json
import random
import socket
import subprocess
import sys
import zipfile

import pytest
import yaml
from support import SHARED_DATA, needs_shared_data

from apiloom.engine import text
from apiloom.registry.changes import Holdings, plan_changes
from apiloom.registry.errors import InvalidInput
from apiloom.registry.files import read_paths
from apiloom.registry.formats.documents import version_key
from apiloom.registry.formats.n8n import integration
from apiloom.registry.formats.yaml_text import parse_yaml


class Imported:
    def __init__(self, *paths, earlier=None, **options):
        self.reading = read_paths(paths, **options)
        stored = dict(earlier.records) if earlier else {}
        self.changes = plan_changes(self.reading.drafts, Holdings(stored, [], []), "default", prune=True)
        kept = (*self.changes.created, *self.changes.updated, *self.changes.unchanged)
        self.records = {(record.kind, record.id): record for record in kept}
        self.services = {r.id: r for r in kept if r.kind == "service" and not r.placeholder}
        self.systems = {r.id: r for r in kept if r.kind == "system"}
        self.notes = "\n".join(self.reading.notes)


@pytest.fixture
def write(tmp_path):
    def write_file(name, *contents):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents[0], str):
            file.write_text(contents[0], encoding="utf-8", newline="")
        else:
            file.write_text(
                json.dumps(contents[0], indent=1) if name.lower().endswith("json") else yaml.dump_all(contents)
            )
        return file

    return write_file


def entity(kind, name, metadata=(), **spec):
    metadata = {"name": name, **dict(metadata)}
    return {"apiVersion": "backstage.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}


def openapi(title="Pets", version="1.0.0", paths=("/pets",), **more):
    info = {"title": title, "version": version, "description": f"Version {version}."}
    operations = {path: {"get": {"summary": f"List {path[1:]}"}, "parameters": []} for path in paths}
    return {
        "openapi": "3.0.3",
        "info": info,
        "servers": [{"url": "https://api.zoo.co.uk/v1"}],
        "paths": operations,
    } | more


def test_backstage_components_are_systems_and_sometimes_services(write):
    found = Imported(
        write(
            "catalog.yaml",
            entity("API", "orders", {"tags": ["sales"], "title": "Orders"}, owner="team-a", lifecycle="Deprecated."),
            entity(
                "Resource",
                "db",
                owner="group:default/team-a",
                dependencyOf=["component:backend"],
                dependsOn=["resource:disk"],
            ),
            entity("Component", "backend", type="service", owner="group:team-a", providesApis=["Orders"]),
            entity("Component", "auth", type="service", providesApis=["login"]),
            entity("Component", "sdk", type="library", dependsOn=["auth"]),
            entity(
                "Component",
                "site",
                {"namespace": "web"},
                type="website",
                owner="ui",
                consumesApis=["default/orders", "cms"],
            ),
            entity("Group", "team-a"),
        )
    )
    assert set(found.services) == {
        "api:default/orders",
        "resource:default/db",
        "component:default/auth",
        "component:default/sdk",
    }
    orders, backend = found.services["api:default/orders"], found.systems["component:default/backend"]
    assert (orders.name, orders.aliases, orders.status, orders.categories) == (
        "Orders",
        ["orders"],
        "deprecated",
        ["sales"],
    )
    assert orders.provider == backend.owner == found.services["resource:default/db"].provider == "team-a"
    assert (backend.services, backend.exposes) == (["resource:default/db"], ["api:default/orders"])
    assert found.services["resource:default/db"].extra["depends_on"] == ["resource:default/disk"]
    assert found.systems["component:default/sdk"].services == ["component:default/auth"]
    site = found.systems["component:web/site"]
    assert (site.services, site.exposes, site.owner) == (["api:default/orders", "api:web/cms"], [], "web/ui")
    assert found.records["service", "api:web/cms"].name == "cms"
    assert found.reading.skipped == {"Backstage Group": 1}


@pytest.mark.parametrize("wrap", [list, lambda items: {"items": items, "totalItems": 2, "pageInfo": {}}])
def test_the_catalogue_api_gives_relations(write, wrap):
    relations = [
        {"type": "consumesApi", "targetRef": "api:default/maps"},
        {"type": "dependsOn", "target": {"kind": "resource", "namespace": "default", "name": "db"}},
        {"type": "ownedBy", "targetRef": "group:default/geo"},
    ]
    found = Imported(
        write("entities.json", wrap([entity("Component", "app") | {"relations": relations}, entity("API", "maps")]))
    )
    app = found.systems["component:default/app"]
    assert (app.services, app.owner) == (["api:default/maps", "resource:default/db"], "geo")


def test_local_references_are_followed_and_all_others_reported(write, tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("the import opened a socket"))
    outside = write("outside.yaml", entity("API", "outsider"))
    targets = [
        "./apis/*.yaml",
        "all.yaml",
        "../outside.yaml",
        str(outside),
        "gone.yaml",
        "https://example.com/c.yaml",
        "link.yaml",
    ]
    location = write("in/all.yaml", entity("Location", "all", targets=targets))
    (tmp_path / "in/link.yaml").symlink_to(outside)
    write("in/specs/pets.yaml", openapi())
    write("in/apis/about.md", "All about pets.")
    write(
        "in/apis/apis.yaml",
        entity("API", "pets", {"description": {"$text": "about.md"}}, definition={"$text": "../specs/pets.yaml"}),
        entity("API", "leak", {"description": {"$text": "../../outside.yaml"}}, definition="openapi: [broken"),
    )
    for path in (location, location.parent):
        found = Imported(path)
        assert {id: service.description for id, service in found.services.items()} == {
            "api:default/pets": "All about pets.",
            "api:default/leak": "",
        }
        assert found.services["api:default/pets"].operations == [
            {"method": "GET", "path": "/pets", "summary": "List pets"}
        ]
        assert found.notes.count("outside the folder being imported") == 4
        assert all(why in found.notes for why in ("no such file", "URLs are never opened", "not valid YAML"))


def repeats(*descriptions):
    return [entity("Component", "chart", {"description": said}, type="service") for said in descriptions]


def test_repeats_collapse_or_keep_their_ids_through_any_change(write):
    def ids(found):
        assert all(
            system.exposes == [id] and found.services[id].description == system.description
            for id, system in found.systems.items()
        )
        return {system.description: id for id, system in found.systems.items()}

    said = ["Scales the nodes", "Installs the definitions", "Bundles both with roles"]
    first = Imported(write("a.yaml", *repeats(*said, said[0])))
    assert len(ids(first)) == 3
    assert "component:default/chart" in first.systems
    assert [len(repeat["where"]) for repeat in first.changes.repeats] == [4, 4]
    assert ids(Imported(write("b.yaml", *repeats(*said[::-1])))) == ids(first)
    for gone in said:
        rest = [one for one in said if one != gone]
        assert ids(Imported(write("c.yaml", *repeats(*rest)), earlier=first)).items() < ids(first).items()
        edited = Imported(write("d.yaml", *repeats(f"{gone} well", *rest)), earlier=first)
        assert ids(edited)[f"{gone} well"] == ids(first)[gone]
    for number in range(10):
        assert (
            ids(Imported(write("e.yaml", *repeats(f"New {number}", *said)), earlier=first)).items() > ids(first).items()
        )


def test_versions_and_forms_of_an_api_make_one_service(write, tmp_path):
    write("a.yaml", yaml.dump(openapi(version="VERSION", paths=["/pets", "/owners"])).replace("VERSION", "1.10"))
    write("b.json", openapi("Pets v1", "1.9"))
    swagger = openapi(version="1.10") | {"swagger": "2.0", "host": "staging.zoo.co.uk:8443"}
    write("c.json", {key: value for key, value in swagger.items() if key not in ("openapi", "servers")})
    (pets,) = Imported(tmp_path).services.values()
    assert (pets.id, pets.provider, pets.version) == ("zoo.co.uk:pets", "zoo.co.uk", "1.10")
    assert (len(pets.operations), pets.extra["versions"]) == (2, ["1.9", "1.10"])


def test_unrelated_apis_with_a_default_title_are_both_kept(write):
    files = [write(f"{path}.json", openapi("FastAPI", paths=[f"/{path}"], servers=[])) for path in ("pets", "bills")]
    assert len(Imported(*files).services) == 2


def test_versions_are_ordered():
    ordered = ["0.9", "v1beta1", "v1beta2", "1.0.0", "1.9", "1.10.0-rc.2", "1.10.0-rc.10", "1.10", "v2", "10"]
    assert sorted(sorted(ordered, reverse=True), key=version_key) == ordered


def test_openapi_references_and_webhooks(write, tmp_path):
    write("parts/paths.yaml", {"/a": {"post": {"operationId": "createPet"}}})
    write("parts/parameters.yaml", [{"name": "limit", "in": "query", "description": "How many."}])
    paths = {
        "/a": {"$ref": "parts/paths.yaml#/~1a"},
        "/b": {"$ref": "#/paths/~1b"},
        "/c": {"$ref": "https://example.com/c"},
    }
    write(
        "api.yaml",
        openapi()
        | {"openapi": "3.1.0", "paths": paths, "webhooks": {"born": {"post": {"description": "A birth.\n\nMore."}}}},
    )
    found = Imported(tmp_path)
    (pets,) = found.services.values()
    assert [tuple(o.values()) for o in pets.operations] == [("POST", "/a", "create Pet"), ("POST", "born", "A birth.")]
    assert "loop" in found.notes
    assert "URLs are never opened" in found.notes


def test_asyncapi_2_and_3(write):
    common = {"id": "urn:lights", "components": {"messages": {"lit": {"summary": "A lamp came on."}}}}
    info, message = {"title": "Lights", "version": "1"}, {"$ref": "#/components/messages/lit"}
    tags = {"tags": [{"name": "city"}]}
    two = (
        common
        | tags
        | {"asyncapi": "2.6.0", "info": info, "channels": {"lamp/on": {"subscribe": {"message": message}}}}
    )
    three = common | {
        "asyncapi": "3.0.0",
        "info": info | tags,
        "channels": {"on": {"address": "lamp/on", "messages": {"lit": message}}},
        "operations": {"tell": {"action": "send", "channel": {"$ref": "#/channels/on"}}},
    }
    for document, method in ((two, "SUBSCRIBE"), (three, "SEND")):
        lights = Imported(write("api.yml", document)).services["urn:lights"]
        assert lights.operations == [{"method": method, "path": "lamp/on", "summary": "A lamp came on."}]
        assert lights.categories == ["city"]


def test_the_guru_list_gives_the_preferred_version_and_meets_its_documents(write, tmp_path):
    marks = {"x-providerName": "zoo.com", "x-serviceName": "pets", "x-apisguru-categories": ["animals"]}
    documents = {version: openapi(version=version) for version in ("1", "2")}
    versions = {version: {"info": document["info"] | marks} for version, document in documents.items()}
    write("list.json", {"zoo.com:pets": {"preferred": "1", "versions": versions}})
    write("pets.yaml", documents["1"] | versions["1"])
    (pets,) = Imported(tmp_path).services.values()
    assert (pets.id, pets.version, pets.categories, len(pets.operations)) == ("zoo.com:pets", "1", ["animals"], 1)


def test_mcp_servers_come_in_their_latest_version(write, tmp_path):
    def listed(name, version, latest, status="active", **more):
        official = {"io.modelcontextprotocol.registry/official": {"isLatest": latest, "status": status}}
        return {"server": {"name": name, "version": version, **more}, "_meta": official}

    packages = [{"registryType": "npm", "identifier": "rain"}]
    servers = [
        listed("io.github.ada/rain", "1.0.0", True, packages=packages),
        listed("io.github.ada/rain", "9.0.0", False),
        listed("com.acme/mcp", "1.0.0", True, "deleted", title="Acme"),
    ]
    write("page.json", {"servers": servers, "metadata": {"nextCursor": "x"}})
    for version in ("0.10.0", "0.9.0", "nightly"):
        write(f"{version}/server.json", {"name": "org.wiki/search", "description": "Search", "version": version})
    found = Imported(tmp_path)
    assert {id: (s.name, s.provider, s.version, s.status) for id, s in found.services.items()} == {
        "io.github.ada/rain": ("io.github.ada/rain", "ada", "1.0.0", "active"),
        "com.acme/mcp": ("Acme", "acme.com", "1.0.0", "retired"),
        "org.wiki/search": ("org.wiki/search", "wiki.org", "0.10.0", "active"),
    }
    assert found.services["io.github.ada/rain"].extra == {"packages": packages}
    assert "one page" in found.notes


WORKFLOW = {
    "nodes": [
        {"type": "n8n-nodes-base.gmailTrigger", "credentials": {"gmail": {"name": "SECRET"}}},
        {"type": "n8n-nodes-base.gmailTool", "parameters": {"to": "SECRET"}, "notes": "Replies politely."},
        {"type": "n8n-nodes-base.typeformTrigger"},
        {"type": "n8n-nodes-base.googleSheets"},
        {"type": "n8n-nodes-base.slack", "disabled": True},
        {"type": "n8n-nodes-base.code", "parameters": {"content": "SECRET"}},
        {"type": "n8n-nodes-base.stickyNote", "parameters": {"content": "## Answer the forms\nEvery day."}},
    ],
    "connections": {},
    "pinData": {"Gmail": ["SECRET"]},
}


@pytest.mark.parametrize("name", ["flow.json", "flow.jsonl"])
def test_a_workflow_keeps_its_words_and_integrations_only(write, name):
    workflow = WORKFLOW | {"id": "aB3", "name": "Replies", "tags": [{"name": "Mail"}]}
    found = Imported(write(name, json.dumps(workflow)), write("nodes.jsonl", '{"id": "typeformTrigger"}'))
    system = found.systems["n8n:aB3"]
    assert (system.services, system.categories) == (["gmail", "googleSheets", "typeformTrigger"], ["Mail"])
    assert system.description == "Replies\n\n## Answer the forms\nEvery day.\n\nReplies politely."
    assert found.records["service", "googleSheets"].name == "Google Sheets"
    assert "SECRET" not in repr(found.records)


def test_a_nameless_workflow_has_a_title_and_keeps_its_id_when_its_file_is_renamed(write):
    first, second = (Imported(write(name, WORKFLOW)).systems for name in ("12-reply-to-mail.json", "export.json"))
    assert first.keys() == second.keys()
    assert [system.name for system in (*first.values(), *second.values())] == ["Reply to mail", "Answer the forms"]


def test_control_nodes_are_no_services():
    control = [
        "if",
        "scheduleTrigger",
        "httpRequestTool",
        "chatTrigger",
        "chainLlm",
        "agentTool",
        "outputParserStructured",
    ]
    assert [integration(f"n8n-nodes-base.{name}") for name in control] == [None] * len(control)
    assert integration("@n8n/n8n-nodes-langchain.toolWikipedia") == "toolWikipedia"


def test_a_mixed_folder_skips_what_is_no_catalogue(write, tmp_path):
    write("package.json", {"name": "site", "version": "1.0.0", "description": "A site", "main": "a.js", "scripts": {}})
    write("deploy.yaml", {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "site"}})
    write("node_modules/x/openapi.json", openapi("Vendored"))
    write("API.JSON", openapi())
    write("tools.csv", "name,description\nHammer,Hits nails\n")
    found = Imported(tmp_path)
    assert set(found.services) == {"zoo.co.uk:pets", "hammer"}
    assert found.notes.count("skipped") == 2
    with pytest.raises(InvalidInput, match=r"package\.json: not a Backstage"):
        read_paths([tmp_path / "package.json"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", "a: 1\nb:\n\tc: 2\n", r"a\.yaml:3: not valid YAML.*not tabs"),
        ("a.yaml", "a: 1\nb: \x00\n", r"a\.yaml:2: not valid YAML"),
        ("a.yaml", "kind: API\nkind: API\n", "'kind' is given twice"),
        ("a.yaml", "a: &a [*a]\n", "contains itself"),
        ("a.yaml", "# x\n---\napiVersion: backstage.io/v1alpha1\nkind: API\n", r"a\.yaml:3: .*metadata\.name"),
        ("a.yaml", "openapi: 3.0.0\ninfo: {}\n", "needs info.title"),
        ("a.yaml", "asyncapi: 1.2.0\ninfo: {title: A}\n", "AsyncAPI 2 and 3"),
        ("a.json", '{\n"a": 1,\n}', r"a\.json:3: not valid JSON"),
        ("a.json", '[\n{"name": "a"},\n\n {"name": "b", "status": "odd"}]', r"a\.json:4: status"),
        ("a.xlsx", "name\n", "not a readable Excel workbook"),
    ],
)
def test_a_bad_file_names_its_line_and_cause(write, name, content, message):
    with pytest.raises(InvalidInput, match=message):
        read_paths([write(name, content)])


def test_text_that_is_not_utf8_names_its_line(tmp_path):
    (tmp_path / "a.csv").write_bytes("name\nCafé\n".encode("cp1252"))
    with pytest.raises(InvalidInput, match=r"a\.csv:2: not UTF-8"):
        read_paths([tmp_path])


def test_yaml_is_built_as_pyyaml_builds_it():
    chance = random.Random(7)

    def value(depth):
        if depth == 0 or chance.random() < 0.3:
            return chance.choice([None, "null", "a: b", "two\nlines", "é", ""])
        items = [value(depth - 1) for _ in range(chance.randrange(3))] * 2  # Repeats are written as aliases.
        return items if chance.random() < 0.5 else {f"key{n}": item for n, item in enumerate(items)}

    for document in ({"top": value(4)} for _ in range(100)):
        assert parse_yaml(yaml.dump(document), "file") == [document]
    merging = "a: &a {x: p, y: q}\nb: {y: r, <<: *a}\n"
    assert parse_yaml(merging, "file") == [yaml.safe_load(merging)]


def test_mangled_documents_are_read_or_refused_but_never_crash(write):
    chance = random.Random(7)
    server = {"server": {"name": "a.b/c", "version": "1.0.0", "packages": []}, "_meta": {}}
    samples = [
        [
            entity("Component", "a", {"links": [{"url": "u"}]}, dependsOn=["b"]),
            entity("API", "b", definition=openapi()),
        ],
        openapi(),
        {"servers": [server]},
        WORKFLOW,
        {"a": {"preferred": "1", "versions": {"1": {"info": {"title": "A"}}}}},
        [{"name": "a", "tags": ["b"], "services": "c", "created": "2020-01-01", "status": "live"}],
    ]

    def mangle(value):
        if chance.random() < 0.08:
            return chance.choice([None, 3, True, "", "x:/", [], [[]], {}, {"$ref": "#"}, {"$text": "\x00"}, "\ud800"])
        if isinstance(value, dict):
            return {key: mangle(item) for key, item in value.items()}
        return [mangle(item) for item in value] if isinstance(value, list) else value

    outcomes = set()
    for sample in samples * 150:
        try:
            outcomes.add(bool(Imported(write("a.json", json.dumps(mangle(sample)))).records))
        except InvalidInput:
            outcomes.add("refused")
    assert outcomes >= {True, "refused"}


REFUSE_UNDER_A_CAP = """
import resource, sys, time
from apiloom.registry.errors import InvalidInput
from apiloom.registry.files import read_paths
import openpyxl, yaml
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
for path in sys.argv[1:]:
    started = time.process_time()
    try:
        read_paths([path])
    except InvalidInput as error:
        print(time.process_time() - started < 1, str(error).splitlines()[0])
"""


def test_files_past_a_limit_are_refused_at_once_in_little_memory(write, tmp_path):
    with (tmp_path / "huge.jsonl").open("wb") as huge:
        huge.truncate(2_000_000_000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", "")
        archive.filelist[0].file_size = 2_000_000_000
    aliases = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
    files = {
        tmp_path / "huge.jsonl": "larger than 200 MB",
        tmp_path / "packed.xlsx": "unpacks to more than",
        write("aliases.yaml", aliases): "aliases expand",
        write("deep.yaml", "- " * 200_000): "levels deep",
        write("deep.json", "[" * 200_000): "nested too deeply",
        write("deep.jsonl", '{"a":' * 200_000): "nested too deeply",
    }
    done = subprocess.run(
        [sys.executable, "-c", REFUSE_UNDER_A_CAP, *files], capture_output=True, text=True, check=True
    )
    for line, cause in zip(done.stdout.splitlines(), files.values(), strict=True):
        assert line.startswith("True")
        assert cause in line


def test_json_lines_need_no_format_library(write):
    script = "import sys, apiloom.registry.files as files; files.read_paths(sys.argv[1:]);"
    script += "print({'yaml', 'openpyxl'} & {*sys.modules})"
    assert (
        subprocess.check_output([sys.executable, "-c", script, write("a.jsonl", '{"id": "a"}')], text=True) == "set()\n"
    )


@pytest.mark.parametrize(
    "marked",
    [
        '<div class="x"><b>Send</b>&nbsp;mail</div><!-- hidden --><style>p {color: red}</style><Banner />',
        "&amp;lt;p&amp;gt;Send mail&amp;lt;/p&amp;gt;",
        "## **Send** [mail](https://example.com/a_(b)) ![logo](logo.png)\n```json\n{}\n```",
        "| Send | [mail][docs] |\n|---|---|\n\n[docs]: ./guide.md",
        '<note>Send</note> <img src="data:image/png;base64,' + "QUJD" * 9000 + '"> \x1b[31mmail\x1b[0m',
    ],
)
def test_markup_gives_no_words(marked):
    assert text.words(text.plain(marked)) == ["send", "mail"]


@pytest.mark.parametrize(
    ("description", "query"),
    [
        ("提供实时天气预报服务", "天气预报"),
        ("オンライン決済を処理します", "決済"),
        ("온라인 결제를 처리합니다", "결제"),
        ("บริการพยากรณ์อากาศ", "อากาศ"),
        ("Отправка сообщений", "отправка"),
        ("Prévisions météo", "meteo"),
        ("خَرِيطَة المدينة", "خريطة"),
        ("मौसम की जानकारी", "जानकारी"),
    ],
)
def test_other_languages_are_found_by_their_own_words(description, query):
    assert set() < set(text.words(query)) <= set(text.words(text.plain(description)))


def test_an_mcp_namespace_is_not_about_github():
    assert text.words(text.plain("io.github.ada/rain\n\nForecasts")) == ["ada", "rain", "forecast"]


@needs_shared_data
@pytest.mark.parametrize(
    ("path", "services", "systems"),
    [
        ("backstage/examples", 16, 13),
        ("backstage/examples/all.yaml", 16, 13),
        ("backstage/giantswarm-charts.yaml", 75, 75),
        ("backstage/giantswarm-crds.yaml", 18, 0),
        ("openapi", 3, 0),
        ("asyncapi", 2, 0),
        ("apis-guru-list.json", 175, 0),
        ("mcp", 1055, 0),
        ("n8n", 0, 8),
        ("spreadsheet", 0, 200),
        ("", 1344, 296),
    ],
)
def test_the_public_samples(path, services, systems):
    found = Imported(SHARED_DATA / "formats" / path)
    assert (len(found.services), len(found.systems)) == (services, systems)
    assert not Imported(SHARED_DATA / "formats" / path, earlier=found).changes


@pytest.mark.parametrize("first", [{"openapi": "3.0"}, {"version": "1.0.0", "provider": "Acme"}])
def test_own_records_are_not_mistaken_for_another_format(write, first):
    lines = [{"name": "com.acme/mcp", **first}, {"name": "Maps"}]
    assert len(Imported(write("a.jsonl", "\n".join(map(json.dumps, lines)))).services) == 2


def test_a_heap_of_accents_is_kept_as_it_is(write):
    heap = "a" + "\u0315\u0300" * 400_000
    record = {"name": "Cafe\u0301", "description": f"e\u0301 {heap}", "kind": heap}
    service = Imported(write("a.jsonl", json.dumps(record))).services["café"]
    assert service.description == f"é {heap}"
    with pytest.raises(InvalidInput, match="name: String should have at most 500"):
        read_paths([write("api.json", openapi(title=heap))])


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"name": "\u0958" * 500}, "name: String should have at most 500"),
        ({"name": "a", "description": "\u0958" * 600_000}, "description: String should have at most"),
        ({"name": "İ" * 500}, "give the record an id"),
    ],
)
def test_text_that_grows_past_its_limit_when_stored_is_refused(write, record, message):
    with pytest.raises(InvalidInput, match=message):
        read_paths([write("a.jsonl", json.dumps(record))])


def test_an_exported_record_is_not_taken_for_another_format(write):
    record = {"id": "a", "name": "A", "source": "default", "openapi": "3.0", "info": "Ask Ada"}
    assert Imported(write("services.jsonl", json.dumps(record))).services["a"].as_json().items() >= record.items()


def test_a_file_after_very_many_problems_adds_no_crash(write):
    with pytest.raises(InvalidInput, match=r"a\.jsonl:1: not valid JSON"):
        read_paths([write("a.jsonl", "x\n" * 1001), write("b.jsonl", json.dumps(openapi()))])


def test_half_a_character_is_escaped_in_the_report(write):
    assert read_paths([write("a.json", entity("\ud800", "a"))]).skipped == {"Backstage \\ud800": 1}


def test_references_do_not_multiply_a_small_document(write):
    def read(shared, path="/"):
        paths = {f"{path}{n}": {"$ref": "#/shared"} for n in range(10_000 if path == "/" else 1)}
        imported = Imported(write("api.json", openapi(shared=shared) | {"paths": paths}))
        return next(iter(imported.services.values())).operations, imported.notes

    many = {f"m{n}": {} for n in range(20_000)}
    operations, notes = read({"additionalOperations": many})
    assert len(operations) == 10_000 and "kept the first 10,000" in notes
    assert "too many references name large objects" in read(many)[1]
    assert len(read({"get": {"operationId": "aB" * 100_000}})[0][0]["summary"]) <= 300
    assert len(read({"get": {}}, "/" * 5000)[0][0]["path"]) == 1000


def test_a_broken_file_that_many_references_name_is_reported(write):
    write("broken.json", "[" + "1," * 1_000_000)
    paths = {f"/{n}": {"$ref": "broken.json"} for n in range(10_000)}
    assert "did not follow 'broken.json'" in Imported(write("api.json", openapi() | {"paths": paths})).notes


def test_a_very_long_wildcard_is_not_followed(write):
    assert "the path is too long" in Imported(write("a.json", entity("Location", "a", target="[*" * 100_000))).notes


def test_a_name_that_thousands_share_gives_a_short_error(write):
    records = [{"id": f"s{n}", "name": "Same"} for n in range(5000)]
    records += [{"id": f"s{n}", "services": ["same"]} for n in range(5000)]
    with pytest.raises(InvalidInput, match="or others") as refusal:
        Imported(write("a.jsonl", "\n".join(map(json.dumps, records))))
    assert len(refusal.value.message) < 10_000
