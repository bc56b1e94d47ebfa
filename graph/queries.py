"""Running a user's own Cypher, and the library's, under a time limit."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import neo4j
from neo4j import exceptions
from neo4j.graph import Node, Path, Relationship

from .. import cypher
from ..registry.directory import Directory
from ..registry.errors import InvalidInput, Unavailable
from .connection import Graph

MAX_ROWS = 1_000_000
_OWN_TRANSACTIONS = re.compile(r"\bIN\s+(?:\S+\s+)?(?:CONCURRENT\s+)?TRANSACTIONS\b", re.IGNORECASE)
_PLAIN = (str, int, bool, type(None))


class TimedOut(Unavailable):
    code = "timeout"


class Entity(dict[str, Any]):
    """The properties of a node or relationship. A table also shows its labels, or its type."""

    def __init__(self, properties: dict[str, Any], labels: list[str], is_node: bool) -> None:
        super().__init__(properties)
        self.labels, self.is_node = labels, is_node


@dataclass
class Rows:
    columns: list[str]
    rows: list[dict[str, Any]]
    """Of values that JSON can hold."""
    changes: dict[str, int] = field(default_factory=dict)

    @property
    def changed_data(self) -> bool:
        return any(name.startswith(("nodes", "relationships", "properties", "labels")) for name in self.changes)


def read(graph: Graph, text: str, parameters: dict[str, Any], seconds: float) -> Rows:
    """In read mode, and in a transaction that is never committed."""
    with _session(graph, seconds, neo4j.READ_ACCESS) as session:
        transaction = session.begin_transaction(timeout=seconds)
        try:
            return _rows(transaction.run(text, parameters))
        finally:
            transaction.close()


def write(graph: Graph, text: str, parameters: dict[str, Any], seconds: float) -> Rows:
    """In a row with the other writers. The revision moves only if something changed."""
    with _session(graph, seconds, neo4j.WRITE_ACCESS) as session:
        if _OWN_TRANSACTIONS.search(text) or _changes_schema(session, text, parameters):
            rows = _rows(session.run(neo4j.Query(text, timeout=seconds), parameters))
            if rows.changed_data:
                session.run(cypher.load("write/next_revision")).consume()
            return rows
        with session.begin_transaction(timeout=seconds) as transaction:
            transaction.run(cypher.load("write/next_revision")).consume()
            rows = _rows(transaction.run(text, parameters))
            if not rows.changes and "call" not in text.lower():  # What a procedure writes is not counted.
                transaction.rollback()
            return rows


def resolve(graph: Graph, kind: str, reference: str, field: str) -> str:
    """The key of a service, system, category or provider, from its id, name or alias in any letter case."""
    if graph.run("names/exact", kind=kind, reference=reference)[0]["found"]:
        return reference
    (found,) = graph.run("names/all", kind=kind)
    return Directory(kind, {key: names or [key] for key, names in found["names"]}).require(reference, field)


def busiest(graph: Graph) -> dict[str, str]:
    """A value for each of the library's parameters that this registry has one for."""
    return {name: value for name, value in graph.run("names/busiest")[0].items() if isinstance(value, str)}


@contextmanager
def _session(graph: Graph, seconds: float, access: str) -> Iterator[neo4j.Session]:
    with graph.session(default_access_mode=access, fetch_size=10_000) as session:
        try:
            yield session
        except exceptions.AuthError:
            raise
        except exceptions.ClientError as error:
            if "TransactionTimedOut" in (error.code or "") or "LockClientStopped" in (error.code or ""):
                raise TimedOut(f"The query was stopped at its time limit of {seconds:g} s.") from None
            advice = "\nAdd --write to let it change the graph." if (error.code or "").endswith("AccessMode") else ""
            raise InvalidInput(f"{error.code}: {error.message}{advice}") from None
        except (OverflowError, UnicodeEncodeError) as error:
            raise InvalidInput(f"Neo4j cannot take this query or its parameters: {error}") from None


def _changes_schema(session: neo4j.Session, text: str, parameters: dict[str, Any]) -> bool:
    """Neo4j lets no transaction change both the schema and the data."""
    try:
        return session.run(f"EXPLAIN {text}", parameters).consume().query_type == "s"
    except exceptions.ClientError:
        return False  # The query itself reports it, with the right position.


def _rows(result: neo4j.Result) -> Rows:
    columns = list(result.keys())
    rows: list[dict[str, Any]] = []
    for record in result:
        if len(rows) == MAX_ROWS:
            raise InvalidInput(f"The query returns more than {MAX_ROWS:,} rows. Add a LIMIT.")
        rows.append(dict(zip(columns, map(_plain, tuple.__iter__(record)), strict=True)))
    counts = vars(result.consume().counters).items()
    return Rows(columns, rows, {name: count for name, count in counts if type(count) is int and count})


def _plain(value: Any) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Node):
        return Entity(_plain(dict(value)), sorted(value.labels), is_node=True)
    if isinstance(value, Relationship):
        return Entity(_plain(dict(value)), [value.type], is_node=False)
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *(part for step in steps for part in step)])
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if hasattr(value, "iso_format"):
        return value.iso_format()
    return [_plain(item) for item in value] if isinstance(value, list | tuple | bytes | bytearray) else str(value)
