"""One home: its settings, its graph and its models. Every use case starts from a Workspace."""

from functools import cached_property
from typing import TYPE_CHECKING

from filelock import FileLock

from ..registry.errors import InvalidInput
from ..registry.progress import Progress, silent
from .models import ModelStore
from .settings import Settings

if TYPE_CHECKING:
    from ..graph.connection import Graph
    from ..graph.server import PrivateServer


class Workspace:
    """Its parts are opened when first used: answering needs no Neo4j driver, and importing no engine."""

    def __init__(self, settings: Settings | None = None, progress: Progress = silent) -> None:
        self.settings = settings or Settings.from_environment()
        self.progress = progress
        self.models = ModelStore(self.settings.home / "models")

    @cached_property
    def server(self) -> "PrivateServer":
        from ..graph.server import PrivateServer

        settings = self.settings
        if settings.neo4j_uri:
            raise InvalidInput("APILOOM_NEO4J_URI names your own Neo4j, which apiloom neither starts nor stops.")
        settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        return PrivateServer(settings.home / "neo4j", settings.cache, settings.neo4j_heap, settings.maven_url)

    @cached_property
    def graph(self) -> "Graph":
        if self.settings.neo4j_uri:
            return self._new_graph(self.settings.neo4j_uri, self.settings.neo4j_password)
        self.server.start(self.progress)
        return self._new_graph(self.server.status()["bolt_uri"], self.server.password)

    def _new_graph(self, uri: str, password: str) -> "Graph":
        from ..graph.connection import Graph
        from ..graph.server import USER

        settings = self.settings
        if settings.neo4j_uri:
            return Graph(uri, settings.neo4j_user, password, settings.neo4j_database)
        return Graph(uri, USER, password, "neo4j", self.server.password_file)

    def lock(self, name: str, timeout: float = -1) -> FileLock:
        """A lock among all processes that use this home."""
        self.settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        return FileLock(self.settings.home / f"{name}.lock", timeout=timeout)

    def close(self) -> None:
        """Close the connection. The private server keeps running."""
        if graph := self.__dict__.pop("graph", None):
            graph.close()
