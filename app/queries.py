"""The Cypher library, and users' own queries."""

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints, TypeAdapter, ValidationError

from .. import cypher
from ..registry.drafts import Name
from ..registry.errors import InvalidInput, NotFound, NotTrained, closest_hint
from .workspace import Workspace

if TYPE_CHECKING:
    from ..graph.queries import Rows

LIBRARY_SECONDS = 10.0
DEFAULT_SECONDS = 30.0
MAX_SECONDS = 86_400
MAX_LIMIT = 1000
MAX_PHRASE_LENGTH = 1000


def _no_boolean(value: Any) -> Any:
    return str(value) if isinstance(value, bool) else value


_Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_PHRASE_LENGTH)]
_Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT), BeforeValidator(_no_boolean)]

PARAMETERS: dict[str, tuple[Any, str]] = {
    "system": (Name, "A system's id or name."),
    "other": (Name, "The other system's id or name."),
    "service": (Name, "A service's id, name or alias."),
    "category": (Name, "A category, in any letter case."),
    "provider": (Name, "A provider, in any letter case."),
    "name": (_Phrase, "Words of a name."),
    "word": (Name, "One word."),
    "text": (_Phrase, "A few words."),
    "limit": (_Limit, f"How many results, at most {MAX_LIMIT:,}."),
}
"""A parameter's name means the same in every file of the library."""
_KINDS = {"system": "system", "other": "system", "service": "service", "category": "category", "provider": "provider"}
_OPTIONAL = ("limit",)


def list_queries() -> list[dict[str, Any]]:
    return [
        {
            "name": query.name,
            "purpose": query.purpose,
            "details": query.details,
            "needs_training": query.needs_training,
            "parameters": [_describe(name, example) for name, example in query.examples.items()],
            "cypher": query.text,
        }
        for query in cypher.library().values()
    ]


def find_query(name: str) -> cypher.LibraryQuery:
    library = cypher.library()
    if query := library.get(name.lower().replace("-", "_")):
        return query
    raise NotFound(f"The library has no query {name[:100]!r}.{closest_hint(name[:100], library)}", "name")


def run_library_query(
    workspace: Workspace, name: str, parameters: Mapping[str, Any], seconds: float = LIBRARY_SECONDS
) -> dict[str, Any]:
    """Values may be text, as from a query string. Records may be given by name. It never writes."""
    from ..graph import queries

    query = find_query(name)
    values = _checked(query, parameters)
    _check_seconds(seconds)
    graph = workspace.graph
    started = time.perf_counter()
    if graph.claim()["model"] is None and query.needs_training:
        raise NotTrained(f"{query.name} reads what training writes to the graph. Run `apiloom train`, or let it end.")
    values |= {key: queries.resolve(graph, _KINDS[key], values[key], key) for key in values if key in _KINDS}
    return {"name": query.name, "parameters": values} | _report(
        queries.read(graph, query.text, values, seconds), started
    )


def run_cypher(
    workspace: Workspace,
    text: str,
    parameters: Mapping[str, Any] | None = None,
    write: bool = False,
    seconds: float = DEFAULT_SECONDS,
) -> dict[str, Any]:
    """Any query. It is for the registry's own keeper: Neo4j Community cannot confine it, so never serve it."""
    from ..graph import queries

    _check_seconds(seconds)
    if not text.strip():
        raise InvalidInput("The query is empty.")
    graph = workspace.graph
    graph.claim()
    started = time.perf_counter()
    rows = (queries.write if write else queries.read)(graph, text, dict(parameters or {}), seconds)
    if workspace.models.exists() and rows.changed_data:
        workspace.models.mark_outdated()
    return _report(rows, started) | {"changes": rows.changes}


def _describe(name: str, example: Any) -> dict[str, Any]:
    return {
        "name": name,
        "type": "integer" if isinstance(example, int) else "string",
        "description": PARAMETERS[name][1],
        "required": name not in _OPTIONAL,
        "example": example,
    }


def _checked(query: cypher.LibraryQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    if unknown := [name for name in given if name not in query.examples]:
        takes = ", ".join(query.examples) or "no parameters"
        raise InvalidInput(f"{query.name} has no parameter {unknown[0]!r}. It takes {takes}.", unknown[0])
    values = {}
    for name, example in query.examples.items():
        annotation, description = PARAMETERS[name]
        if given.get(name) is None and name not in _OPTIONAL:
            raise InvalidInput(f"{query.name} needs the parameter {name}, such as {example!r}. {description}", name)
        try:
            values[name] = example if given.get(name) is None else TypeAdapter(annotation).validate_python(given[name])
        except ValidationError as error:
            raise InvalidInput(f"{name}: {InvalidInput.from_validation(error)}", name) from None
    return values


def _check_seconds(seconds: float) -> None:
    if not 0 < seconds <= MAX_SECONDS:
        raise InvalidInput(f"The time limit must be over 0 and at most {MAX_SECONDS:,} seconds.", "timeout")


def _report(rows: "Rows", started: float) -> dict[str, Any]:
    return {"columns": rows.columns, "rows": rows.rows, "took_ms": round(1000 * (time.perf_counter() - started), 2)}
