"""A small valid input of each file format, with most of the fields that its reader looks at."""

from apiloom.registry.formats.mcp import OFFICIAL, PUBLISHER

RECORDS = [
    {
        "id": "tides",
        "name": "Tides",
        "description": "High and low water.",
        "categories": ["Weather", "Sea"],
        "url": "https://example.com/tides",
        "provider": "Harbour",
        "status": "active",
        "version": "1.2",
        "aliases": ["Tide Tables"],
        "operations": [{"method": "GET", "path": "/tides", "summary": "List tides", "cost": 1}],
        "depends_on": ["moon"],
        "source": "default",
    },
    {"id": "moon", "placeholder": True},
    {
        "name": "Surf",
        "description": "Texts surfers when the tide is right.",
        "services": ["Tide Tables", "moon"],
        "exposes": ["waves"],
        "owner": "Beach",
        "created": "2021-03-04",
        "notes": {"stars": [1, 2.5]},
    },
]
INFO = {
    "title": "Pets v2",
    "version": "2.1.0-beta",
    "description": "Adopt a pet.",
    "contact": {"name": "Shelter", "url": "https://example.com"},
    "x-apisguru-categories": ["animals"],
}
OPENAPI = {
    "openapi": "3.1.0",
    "info": INFO,
    "servers": [{"url": "https://api.example.com/v2"}],
    "paths": {
        "/pets": {"get": {"summary": "List pets"}, "post": {"operationId": "addPet"}},
        "/cats": {"$ref": "#/components/cats"},
        "/dogs": {"$ref": "parts.json#/dogs"},
    },
    "components": {"cats": {"additionalOperations": {"COPY": {"operationId": "copyCat"}}, "$ref": "#/paths/~1pets"}},
}
SWAGGER = {"swagger": "2.0", "info": INFO | {"x-api-id": "pets"}, "host": "example.com", "paths": {"/a": {"get": {}}}}
ASYNCAPI_2 = {
    "asyncapi": "2.6.0",
    "info": INFO,
    "tags": [{"name": "events"}],
    "channels": {"born": {"publish": {"message": {"oneOf": [{"name": "petBorn"}, {"$ref": "#/info"}]}}}},
}
ASYNCAPI_3 = {
    "asyncapi": "3.0.0",
    "id": "urn:pets",
    "info": INFO,
    "servers": {"main": {"host": "events.example.com:5672"}},
    "channels": {"born": {"address": "pets.born", "messages": {"one": {"name": "petBorn"}}}},
    "operations": {"onBorn": {"action": "receive", "channel": {"$ref": "#/channels/born"}}},
}
GURU = {
    "example.com:pets": {
        "preferred": "2",
        "versions": {"1": {"info": INFO}, "2": {"info": INFO | {"x-providerName": "example.com"}, "swaggerUrl": "a"}},
    }
}


def _entity(kind, name, **spec):
    metadata = {"name": name, "namespace": "default", "tags": ["pets"], "annotations": {"a/b": "c"}, "title": name}
    return {"apiVersion": "backstage.io/v1alpha1", "kind": kind, "spec": spec, "metadata": metadata}


BACKSTAGE = [
    _entity("Component", "shop", type="service", owner="group:a/b", consumesApis=["pets"], dependsOn=["db", "api:x"]),
    _entity("Component", "db", type="library", lifecycle="deprecated", dependencyOf=[{"name": "shop"}])
    | {"relations": [{"type": "providesApi", "targetRef": "api:default/pets"}, {"type": "ownedBy", "targetRef": "a"}]},
    _entity("API", "pets", type="openapi", definition="openapi: 3.0.0\npaths: {/a: {get: {summary: A}}}"),
    _entity("API", "calls", type="grpc", definition="service A {\n rpc GetPet (A) returns (B);\n}"),
    _entity("API", "dogs", definition={"$text": "parts.json"}, system={"$json": "parts.json"}),
    _entity("Location", "more", targets=["./*.json", "parts.json"]),
]
MCP = {
    "servers": [
        {
            "_meta": {OFFICIAL: {"isLatest": latest, "status": "active", "publishedAt": "2025-01-01T00:00:00Z"}},
            "server": {
                "name": "com.example/pets",
                "description": "Finds pets.",
                "packages": [{"identifier": "pets"}],
                "repository": {"url": "https://example.com/pets"},
                "_meta": {PUBLISHER: {"tags": ["pets"], "tools": [{"name": "find", "description": "Find a pet"}]}},
                "version": version,
            },
        }
        for version, latest in (("1.0.0", False), ("1.1.0-rc.1", True))
    ],
    "metadata": {"nextCursor": "a"},
}
N8N = {
    "id": "12",
    "createdAt": "2024-05-06T07:08:09Z",
    "tags": [{"name": "mail"}],
    "connections": {},
    "nodes": [
        {"id": "a", "name": "Mail", "disabled": False, "type": "n8n-nodes-base.gmailTrigger"},
        {"type": "@n8n/n8n-nodes-langchain.lmChatLocal", "notes": "Sums up."},
        {"type": "n8n-nodes-base.stickyNote", "parameters": {"content": "## Digest\nA daily one."}},
    ],
    "name": "Mail digest",
}
SERVICE_ROWS = [
    ["API Name", "id", "Description", "Tags", "Vendor", "Lifecycle", "Operations", "Cost"],
    ["Tides", "7.0", "High water.", "Weather, Sea", "Harbour, Inc.", "beta", "GET /tides List them|POST /a", "1"],
    ["Tides", "7", "Low water.", "['Sea', 'Moon']", "n/a", "legacy", "", ""],
]
SYSTEM_ROWS = [
    ["Name", "kind", "Related APIs", "Team", "Submitted"],
    ["Surf", "system", "Tides###Moon", "Beach", "24.03.2021"],
    ["Sail", "system", "Tides", "Dock", "5 Mar 2020"],
    ["Wind", "service", "", "Dock", "2020/3/5"],
]
PARTS = {"dogs": {"get": {"description": "List dogs."}}}
"""The file parts.json, to which other seeds refer."""

DOCUMENTS = [
    *([document] for document in (OPENAPI, ASYNCAPI_2, ASYNCAPI_3, GURU, MCP, N8N, RECORDS[0])),
    [SWAGGER, OPENAPI],
    [N8N, {"workflow": {"name": "Wrapped", "workflow": N8N}}],
    [{"items": BACKSTAGE}],
    [{"services": RECORDS[:2], "systems": RECORDS[2:]}],
    [dict(zip(SERVICE_ROWS[0], row, strict=True)) for row in SERVICE_ROWS[1:]],
    *[BACKSTAGE, RECORDS] * 2,
]
"""Each is the documents of one file."""
TABLES = [SERVICE_ROWS, SYSTEM_ROWS]
