"""Neo4j Browser on this registry."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..graph import browser, runtime
from .workspace import Workspace


@dataclass(frozen=True)
class BrowserPage:
    url: str
    user: str
    password_file: str | None
    served_here: bool
    """The address works only while `open_browser` is open."""


def browser_link(workspace: Workspace, cypher: str | None = None) -> str | None:
    """An address that opens Browser with this query in its editor, or None if none is known. It starts nothing."""
    settings = workspace.settings
    if settings.neo4j_uri:
        url = os.environ.get("APILOOM_BROWSER_URL")
        return browser.address(url, None, settings.neo4j_user, settings.neo4j_database, cypher) if url else None
    server = workspace.server.status()
    if not server["running"]:
        return None
    bolt_uri = server["bolt_uri"].replace("127.0.0.1", "localhost")  # The one host that the page may connect to.
    return browser.address(server["browser_url"], bolt_uri, server["user"], None, cypher)


@contextmanager
def open_browser(
    workspace: Workspace, host: str = "127.0.0.1", port: int = 0, connect: str | None = None
) -> Iterator[BrowserPage]:
    """The private server serves Browser itself. For another Neo4j it is served from here, on `host` and `port`."""
    from ..graph.queries import busiest

    settings = workspace.settings
    workspace.graph.claim()
    if not settings.neo4j_uri:
        refresh_tour(workspace)
        server = workspace.server.status()
        yield BrowserPage(str(browser_link(workspace)), server["user"], server["password_file"], served_here=False)
        return
    bolt_uri = connect or settings.neo4j_uri
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch)
        browser.install(site, runtime.jars(settings.cache, settings.maven_url, workspace.progress))
        browser.write_tour(site, busiest(workspace.graph))
        with browser.serving(site, host, port, bolt_uri) as chosen:
            page = f"http://localhost:{chosen}/browser/"
            url = browser.address(page, bolt_uri, settings.neo4j_user, settings.neo4j_database)
            yield BrowserPage(url, settings.neo4j_user, None, served_here=True)


def refresh_tour(workspace: Workspace) -> None:
    """Let the private server's tour run on records that the registry has now."""
    from ..graph.queries import busiest

    if not workspace.settings.neo4j_uri:
        browser.write_tour(workspace.server.site, busiest(workspace.graph))
