"""The OpenAPI document, generated from the routes' declarations, and the page that shows it."""

import re
from functools import cache
from importlib import metadata, resources
from typing import Any

from flask import Blueprint, Response, render_template, send_from_directory
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from ..app.answers import MAX_LIMIT, MAX_NAMES, MAX_TEXT_LENGTH, Request
from ..app.keys import Role
from ..app.responses import ErrorBody, Health
from .operations import API_ROOT, MAX_BODY_BYTES, OPERATIONS, Operation, json_response

INTRODUCTION = f"""Describe what you want to build; apiloom names the services to build it with, and says why.

Writes need the admin key. Reads need a key only if the server has a read key. Both go in `Authorization: Bearer KEY`.

A body may have {MAX_BODY_BYTES:,} bytes, a description or query {MAX_TEXT_LENGTH:,} characters, and a list of names \
in a question {MAX_NAMES} entries. `limit` is at most {MAX_LIMIT} unless its route says otherwise."""
TAGS = {
    "Ask": "Answered by the model.",
    "Services": "What systems are built from.",
    "Systems": "Applications, mashups and workflows.",
    "Explore": "Answered by Neo4j.",
    "Model": "Training, and what it learned.",
    "Health": "For load balancers and monitoring.",
}
MEANINGS = {
    200: "The answer.",
    201: "It was created.",
    202: "It has started. `Location` names the task.",
    400: "The request is invalid, or names something that the registry does not have.",
    401: "A key is missing or wrong.",
    403: "The key may not do this, or the request comes from another site's page.",
    404: "It does not exist.",
    409: "It conflicts with what is stored or running.",
    413: "The body is too large.",
    414: "The address is too long.",
    503: "Neo4j cannot be reached, or there is no model yet.",
}
_PATH_VALUE = re.compile(r"<(?:\w+:)?(\w+)>")
_REFERENCE = "#/components/schemas/{model}"

docs = Blueprint("docs", __name__)


@docs.get("/openapi.json")
def openapi_json() -> Response:
    return json_response(document())


@docs.get("/docs")
def page() -> str:
    return render_template("docs.html")


@docs.get("/docs/<any('swagger-ui-bundle.js', 'swagger-ui.css'):name>")
def swagger_file(name: str) -> Response:
    return send_from_directory(str(resources.files("flask_swagger_ui") / "dist"), name)


@cache
def document() -> dict[str, Any]:
    bodies = {operation.takes for operation in OPERATIONS if operation.takes and operation.method != "GET"}
    models: set[type[BaseModel]] = {ErrorBody, Health, *bodies, *(operation.returns for operation in OPERATIONS)}
    _, definitions = models_json_schema([(model, "validation") for model in models], ref_template=_REFERENCE)
    schemas = definitions["$defs"]
    for model in bodies:
        if issubclass(model, Request):
            _allow_nulls(schemas[model.__name__])
    paths: dict[str, Any] = {}
    for operation in OPERATIONS:
        path = API_ROOT + _PATH_VALUE.sub(r"{\1}", operation.path)
        paths.setdefault(path, {})[operation.method.lower()] = _describe(operation)
    return {
        "openapi": "3.1.0",
        "info": {"title": "apiloom", "version": metadata.version("apiloom"), "description": INTRODUCTION},
        "tags": [{"name": name, "description": text} for name, text in TAGS.items()],
        "paths": paths | _health_paths(),
        "components": {"schemas": schemas, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def _describe(operation: Operation) -> dict[str, Any]:
    summary, _, description = operation.description.partition("\n")
    allowed = {"enum": operation.choices} if operation.choices else {"minLength": 1}
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string", **allowed}}
        for name in _PATH_VALUE.findall(operation.path)
    ]
    failures = {400, 401, 403, 409, 414, 503} | ({404} if in_path else set())
    described: dict[str, Any] = {
        "operationId": operation.view.__name__,
        "tags": [operation.tag],
        "summary": summary.rstrip("."),
        "description": description.strip(),
        "security": [{"key": []}] if operation.role == Role.ADMIN else [{}, {"key": []}],
        "parameters": in_path,
    }
    if operation.takes and operation.method == "GET":
        described["parameters"] = in_path + _query_parameters(operation.takes)
    elif operation.takes:
        example = {"example": operation.example} if operation.example else {}
        described["requestBody"] = {"required": True, "content": _content(operation.takes, **example)}
        failures.add(413)
    described["responses"] = {
        str(status): _response(status, operation.returns if status < 400 else ErrorBody)
        for status in sorted({*operation.statuses, *failures})
    }
    return described


def _query_parameters(model: type[BaseModel]) -> list[dict[str, Any]]:
    schema, parameters = model.model_json_schema(), []
    for name, field in schema["properties"].items():
        # A query has no null: the parameter is left out.
        kinds = [kind for kind in field.pop("anyOf", [{}]) if kind != {"type": "null"}]
        parameters.append(
            {
                "name": name,
                "in": "query",
                "required": name in schema.get("required", ()),
                "description": field.pop("description", ""),
                "schema": kinds[0] | {key: value for key, value in field.items() if value is not None},
            }
        )
    return parameters


def _allow_nulls(schema: dict[str, Any]) -> None:
    """`Request.parse` reads a null as the field's default."""
    for name, field in schema["properties"].items():
        if name not in schema.get("required", ()) and "type" in field:
            field["type"] = [field["type"], "null"]
            if "enum" in field:
                field["enum"] = [*field["enum"], None]


def _health_paths() -> dict[str, Any]:
    def path(id: str, summary: str, responses: dict[str, Any]) -> dict[str, Any]:
        return {"get": {"operationId": id, "tags": ["Health"], "summary": summary, "responses": responses}}

    healthy = {"200": _response(200, Health)}
    text = {"description": "Prometheus's text format.", "content": {"text/plain": {"schema": {"type": "string"}}}}
    return {
        "/healthz": path("live", "Whether the server runs", healthy),
        "/readyz": path("ready", "Whether it has a model to answer with", healthy | {"503": _response(503, ErrorBody)}),
        "/metrics": path("metrics", "Metrics of all workers", {"200": text, "401": _response(401, ErrorBody)}),
    }


def _response(status: int, model: type[BaseModel]) -> dict[str, Any]:
    return {"description": MEANINGS[status], "content": _content(model)}


def _content(model: type[BaseModel], **more: Any) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _REFERENCE.format(model=model.__name__)}, **more}}
