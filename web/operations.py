"""Declaring an API route once: the same declaration guards it, parses its request and describes it in OpenAPI."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType
from typing import Any, TypeVar
from urllib.parse import quote

from flask import Blueprint, Response, request
from pydantic import BaseModel
from pydantic_core import to_json
from werkzeug.routing import BaseConverter

from ..app.answers import Request, json_object
from ..app.keys import Role
from ..registry.errors import ApiloomError, InvalidInput
from .guards import require

API_ROOT = "/api/v1"
MAX_BODY_BYTES = 1 << 20
Json = dict[str, Any]
View = TypeVar("View", bound=Callable[..., Any])


class TooLarge(ApiloomError):
    code = "too_large"
    status = 413


class IdConverter(BaseConverter):
    """The rest of the path, unless it is blank. No id has a space at its end, so a link can spell `..` as `..%20`."""

    regex = "(?s: *[^ ].*)"
    part_isolating = False

    def to_python(self, value: str) -> str:
        return value.strip(" ")

    def to_url(self, value: str) -> str:
        return quote(f"{value} " if value in (".", "..") else value, safe=":@")


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    view: Callable[..., Any]
    tag: str
    returns: type[BaseModel]
    takes: type[BaseModel] | None = None
    """The query of a GET, otherwise the body. A Request is parsed; any other model only describes a JSON object."""
    role: Role = Role.READER
    statuses: tuple[int, ...] = (200,)
    example: dict[str, Any] | None = None
    choices: tuple[str, ...] = ()
    """All that its path's variable may be, where that is known beforehand."""

    @property
    def description(self) -> str:
        return inspect.getdoc(self.view) or ""

    def serve(self, **path_values: str) -> Response:
        if self.role > Role.READER:
            require(self.role)
        answer = self.view(*self._arguments(), **path_values)
        return answer if isinstance(answer, Response) else json_response(answer, self.statuses[0])

    def _arguments(self) -> list[Any]:
        if self.takes is None:
            return []
        given = _query() if self.method == "GET" else _typed(json_object(_body()), self.takes)
        return [self.takes.parse(given) if issubclass(self.takes, Request) else given]


api = Blueprint("api", __name__, url_prefix=API_ROOT)
OPERATIONS: list[Operation] = []


def route(address: str, tag: str, returns: type[BaseModel], **details: Any) -> Callable[[View], View]:
    """`address` is a method and a path. The view's name is the operation's id, and its docstring describes it."""
    method, path = address.split()

    def declare(view: View) -> View:
        operation = Operation(method, path, view, tag, returns, **details)
        api.add_url_rule(path, view.__name__, operation.serve, methods=[method])
        OPERATIONS.append(operation)
        return view

    return declare


def json_response(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), status, headers, content_type="application/json")


def _query() -> dict[str, str]:
    for name, values in request.args.lists():
        if len(values) > 1:
            raise InvalidInput(f"{name}: give this parameter once", name)
    return request.args.to_dict()


def _typed(body: dict[str, Any], model: type[BaseModel]) -> dict[str, Any]:
    """The models also parse query strings, so on their own they would take true for 1, and "no" for false."""
    for name, field in model.model_fields.items():
        given = type(body.get(name))
        if field.annotation is bool and given not in (bool, NoneType):
            raise InvalidInput(f"{name}: Input should be true or false", name)
        if field.annotation is int and given in (bool, str):
            raise InvalidInput(f"{name}: Input should be a number", name)
    return body


def _body() -> bytes:
    # A chunked body has no stated length, so one byte more than is allowed is read.
    if (request.content_length or 0) > MAX_BODY_BYTES or len(body := request.get_data()) > MAX_BODY_BYTES:
        raise TooLarge(f"The request body is larger than {MAX_BODY_BYTES:,} bytes.")
    return body.removeprefix(b"\xef\xbb\xbf")
