"""Keeping the model level with the registry, in one process beside the web workers.

It compares revisions and keeps no list of writes. So a burst costs one or two refreshes, and a write reaches the model
wherever it came from, and whatever happened to the process that made it.
"""

import logging
import os
import select
import subprocess
import sys
import time
from contextlib import suppress

from ..registry.errors import ApiloomError
from .background import join_server, spawn
from .serving import ServedWorkspace
from .settings import Settings
from .workspace import Workspace

POLL_SECONDS = 0.25
"""How soon a write is noticed that no worker of this server made."""
RETRY_SECONDS = 1.0

log = logging.getLogger("apiloom")


class Follower:
    """The server's handle on that process. Made before the workers are forked, so that each of them can wake it."""

    def __init__(self, workspace: ServedWorkspace) -> None:
        self._workspace = workspace
        self._bell, self._bell_pull = os.pipe()
        os.set_blocking(self._bell_pull, False)
        self._process: subprocess.Popen[bytes] | None = None

    def keep_running(self) -> None:
        """Only its first run starts the private Neo4j: one that is stopped later was stopped on purpose."""
        if self._process is None or self._process.poll() is not None:
            arguments = () if self._process else ("start-neo4j",)
            workspace = self._workspace
            self._process = spawn("following", workspace.settings, workspace.server_pid, *arguments, stdin=self._bell)

    def wake(self) -> None:
        with suppress(BlockingIOError):  # A full pipe rings already.
            os.write(self._bell_pull, b".")

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()


def catch_up(workspace: Workspace) -> None:
    from .training import refresh

    state = workspace.graph.claim()
    if workspace.models.exists():
        manifest = workspace.models.current().manifest
        behind = manifest.revision != state["revision"] or workspace.models.is_outdated()
        if behind and manifest.graph_id == state["id"]:
            refresh(workspace)


def _rehearse(workspace: Workspace) -> None:
    """Load all that a refresh needs, so that the first write is as quick as the others."""
    from ..engine.model import index
    from .training import take_snapshot, workbench

    model = workspace.models.current().model
    snapshot = take_snapshot(workspace, model.parameters.mix)
    if snapshot.services:
        snapshot.services[0].description += " A rehearsal. It is not published."
    index(model.parameters, snapshot, workbench(workspace), earlier=model)


def _follow(workspace: Workspace) -> None:
    bell, last_problem = sys.stdin.fileno(), ""
    while True:
        try:
            catch_up(workspace)
        except Exception as error:
            if str(error) != last_problem:
                log.warning("Live edits are paused: %s", error, exc_info=not isinstance(error, ApiloomError))
            last_problem = str(error)
            time.sleep(RETRY_SECONDS)
            continue
        if last_problem:
            log.warning("Live edits have resumed.")
        last_problem = ""
        if select.select([bell], [], [], POLL_SECONDS)[0] and not os.read(bell, 1 << 16):
            return


def _main(start_neo4j: bool) -> None:
    from threadpoolctl import threadpool_limits

    workspace = ServedWorkspace(Settings.from_environment())
    if start_neo4j and not workspace.settings.neo4j_uri:
        try:
            workspace.server.start(log.warning)
        except ApiloomError as error:
            log.warning("%s", error)
    with suppress(ApiloomError):
        _rehearse(workspace)
    with threadpool_limits(1):
        _follow(workspace)


if __name__ == "__main__":
    _main(start_neo4j=bool(join_server()))
