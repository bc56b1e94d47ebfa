"""Transactions on a Neo4j database that apiloom has claimed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import neo4j
from neo4j import exceptions

from .. import cypher
from ..registry.errors import Conflict, InvalidInput, Unavailable

SCHEMA_VERSION = 1
CONNECT_SECONDS = 5
RETRY_SECONDS = 3
_START = "Start it (`apiloom db start` for the private server) and try again."


@dataclass
class Transaction:
    """Holds the registry's write lock. Unless `commit` is called, it changes nothing."""

    driver_transaction: neo4j.Transaction
    state: dict[str, Any]
    """The Apiloom node as it was before this transaction."""

    def run(self, name: str, **parameters: Any) -> list[neo4j.Record]:
        return list(self.driver_transaction.run(cypher.load(name), parameters))

    def commit(self) -> None:
        self.driver_transaction.commit()


class Graph:
    def __init__(
        self, uri: str, user: str, password: str, database: str | None = None, password_file: Path | None = None
    ) -> None:
        """Only the private server has a `password_file`."""
        self._password_file = password_file
        self.uri = uri
        self.database = database
        try:
            self.driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password),
                connection_timeout=CONNECT_SECONDS,
                max_transaction_retry_time=RETRY_SECONDS,
                liveness_check_timeout=1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise InvalidInput(f"APILOOM_NEO4J_URI is not an address such as neo4j://localhost:7687: {error}") from None

    def close(self) -> None:
        self.driver.close()

    @contextmanager
    def session(self, **settings: Any) -> Iterator[neo4j.Session]:
        """A driver session in which failures to reach Neo4j say what to do."""
        try:
            with self.driver.session(database=self.database, **settings) as session:
                yield session
        except exceptions.IncompleteCommit as error:
            outcome = "so the write is there either whole or not at all"
            raise Unavailable(f"Neo4j at {self.uri} was lost during a commit, {outcome}. {_START}") from error
        except (
            exceptions.ServiceUnavailable,
            exceptions.SessionExpired,
            exceptions.ConnectionAcquisitionTimeoutError,
        ) as error:
            raise Unavailable(f"Neo4j at {self.uri} cannot be reached. {_START}") from error
        except exceptions.Neo4jError as error:
            raise Unavailable(f"Neo4j at {self.uri} {self._explain(error)}") from error

    def _explain(self, error: exceptions.Neo4jError) -> str:
        private = self._password_file
        if isinstance(error, exceptions.AuthError) or str(error.code).endswith(".AuthenticationRateLimit"):
            advice = f"Put its password in {private}." if private else "Check APILOOM_NEO4J_USER and _PASSWORD."
            return f"refused the login. {advice}"
        if "OutOfMemory" in str(error.code) or str(error.code).endswith("MemoryLimit"):
            advice = "Give it a larger heap"
            advice += ": run `apiloom db stop` and set APILOOM_NEO4J_HEAP, for example to 12g" if private else ""
            return f"ran out of memory, and undid the transaction. {advice}. Or do less at a time."
        # After a failed write to its disk, Neo4j refuses every transaction until it is restarted.
        if isinstance(error, exceptions.DatabaseError | exceptions.DatabaseUnavailable):
            restart = "run `apiloom db stop` and `apiloom db start`" if private else "restart it"
            return f"reports: {error.message}\nIf its disk is full, make room. If this goes on, {restart}."
        return f"reports: {error.message}"

    def run(self, name: str, **parameters: Any) -> list[neo4j.Record]:
        """One query in a transaction of its own: for reads, and for what training derives."""
        with self.session() as session:
            return list(session.run(cypher.load(name), parameters))

    def claim(self) -> dict[str, Any]:
        """The properties of the Apiloom node. A database that holds no registry and none of our labels is set up."""
        if not (found := self.run("schema/state")):
            labels = self.run("schema/labels_in_use")[0]["labels"]
            if labels and "Apiloom" not in labels:
                raise Conflict(
                    f"The database at {self.uri} already has {', '.join(sorted(labels))} nodes that are not apiloom's. "
                    "It was left untouched. Name an empty one in APILOOM_NEO4J_DATABASE or APILOOM_NEO4J_URI."
                )
            self.define("schema/constraints")
            self.run("schema/claim", schema=SCHEMA_VERSION)
            found = self.run("schema/state")
        if (schema := found[0]["state"]["schema"]) != SCHEMA_VERSION:
            raise Conflict(
                f"The registry has schema {schema}, and this apiloom knows {SCHEMA_VERSION}. Upgrade apiloom."
            )
        return found[0]["state"]

    def define(self, name: str) -> None:
        """Create the constraints or indexes of one file. Two processes doing so can collide, so it is retried."""
        with self.session() as session:
            session.execute_write(lambda tx: [tx.run(statement).consume() for statement in cypher.statements(name)])

    @contextmanager
    def locked(self) -> Iterator[Transaction]:
        """Neo4j's reads see others' commits as they land, so a consistent read takes the writers' lock too."""
        self.claim()
        with self.session(fetch_size=-1) as session:
            transaction = session.begin_transaction()
            try:
                state = transaction.run(cypher.load("write/next_revision")).single(strict=True)["state"]
                yield Transaction(transaction, state)
            finally:
                transaction.close()
