"""The workspace of a server: it never starts Neo4j, never waits for a dead one, and keeps its model warm."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ..graph.connection import Graph
from ..registry.errors import ApiloomError, Unavailable
from .settings import Settings
from .warming import answer_samples
from .workspace import Workspace

PROBE_SECONDS = 1.0
SILENCE_SECONDS = 5.0
"""A Neo4j that leaves a probe unanswered for this long counts as down."""
STARTUP_SECONDS = 60.0
"""For this long after the server starts, requests wait for the private Neo4j that is starting beside it."""
MODEL_POLL_SECONDS = 0.1

log = logging.getLogger("apiloom")


class ServedWorkspace(Workspace):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.server_pid = os.getpid()
        """Background processes end with this one."""
        self.neo4j_is_up = False
        self._graph: Graph | None = None
        self._login: tuple[str, str] | None = None
        self._connecting = threading.Lock()
        self._probing_since: float | None = None
        self._has_answered = threading.Event()
        self._started = time.monotonic()
        self._patient_until = 0.0
        self._warm_folder: str | None = None

    @property
    def graph(self) -> Graph:
        self._has_answered.wait(max(0.0, self._patient_until - time.monotonic()))
        if self.neo4j_is_silent:
            raise Unavailable(f"Neo4j has not answered for {SILENCE_SECONDS:.0f} s. Try again later.")
        return self._connect()

    @property
    def neo4j_is_silent(self) -> bool:
        since = self._probing_since
        return since is not None and time.monotonic() > since + SILENCE_SECONDS

    def keep_watch(self) -> None:
        """Follow the model and Neo4j in the background. Threads do not survive a fork, so each worker calls this."""
        if not self.settings.neo4j_uri:
            self._patient_until = self._started + STARTUP_SECONDS
        for check, seconds in ((self._probe, PROBE_SECONDS), (self.warm_up, MODEL_POLL_SECONDS)):
            threading.Thread(target=_repeat, args=(check, seconds), daemon=True).start()

    def warm_up(self) -> None:
        """Open the newest model and answer with it, before any caller has to."""
        with suppress(ApiloomError):
            published = self.models.current()
            if published.folder != self._warm_folder:
                self._warm_folder = published.folder
                answer_samples(self)

    def close(self) -> None:
        if self._graph:
            self._graph.close()
            self._graph = None

    def _connect(self) -> Graph:
        settings = self.settings
        uri, password = settings.neo4j_uri, settings.neo4j_password
        if not uri:
            status = self.server.status()
            if not status["running"]:
                raise Unavailable("Neo4j is not running. Start it with `apiloom db start` and try again.")
            uri, password = status["bolt_uri"], self.server.password
        with self._connecting:
            # The private server may come back on another port, and its password file may have been corrected.
            if self._graph is None or self._login != (uri, password):
                self.close()
                self._graph, self._login = self._new_graph(uri, password), (uri, password)
            return self._graph

    def _probe(self) -> None:
        self._probing_since = time.monotonic()
        try:
            self._connect().claim()
            self.neo4j_is_up = True
            self._has_answered.set()
        except ApiloomError:
            self.neo4j_is_up = False
        finally:
            self._probing_since = None


def _repeat(check: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            check()
        except Exception:
            log.exception("A background check failed")
        time.sleep(seconds)
