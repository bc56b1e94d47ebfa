"""Keeping the model level with the registry, in one process beside the web workers.

It compares revisions and keeps no list of writes. So a burst costs one or two refreshes, and a write reaches the model
wherever it came from, and whatever happened to the process that made it.
"""

import gc
import logging
import os
import select
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from ..engine.model import index
from ..graph.server import is_alive
from ..registry.errors import ApiloomError
from .background import end_with
from .serving import ServedWorkspace
from .training import refresh, take_snapshot, workbench
from .workspace import Workspace

POLL_SECONDS = 0.25
"""How soon a write is noticed that no worker of this server made."""
RETRY_SECONDS = 1.0
MAX_REHEARSED_SERVICES = 2000
"""With more, a rehearsal would hold up an early write for longer than it saves."""

log = logging.getLogger("apiloom")


class Follower:
    """The server's handle on that process. Made before the workers are forked, so that each of them can wake it."""

    def __init__(self, workspace: ServedWorkspace) -> None:
        self._workspace = workspace
        self._bell, self._bell_pull = os.pipe()
        os.set_blocking(self._bell_pull, False)
        self._process: psutil.Process | None = None

    def keep_running(self, after_fork: Callable[[], None]) -> None:
        """It is forked from the warm server, so it is ready for the first write as soon as the workers are."""
        if self._process and is_alive(self._process):
            return
        if pid := os.fork():
            self._process = psutil.Process(pid)
            return
        try:
            after_fork()
            os.setpgid(0, 0)  # Ctrl-C is for the server, which then ends this process.
            end_with(self._workspace.server_pid)
            gc.set_threshold(200_000)  # A refresh makes many objects and hardly any cycles.
            _prepare(self._workspace, first_run=self._process is None)
            _follow(self._workspace, self._bell)
        except Exception:
            log.exception("Live edits have stopped, and will be started again")
            time.sleep(RETRY_SECONDS)
        finally:
            os._exit(1)

    def wake(self) -> None:
        with suppress(BlockingIOError):  # A full pipe rings already.
            os.write(self._bell_pull, b".")

    def stop(self) -> None:
        if self._process:
            with suppress(psutil.NoSuchProcess):
                self._process.kill()  # Publishing is all or nothing, and the next server catches up.
                self._process.wait()


def _prepare(workspace: Workspace, first_run: bool) -> None:
    """Only the first run starts the private Neo4j: one that is stopped later was stopped on purpose."""
    if not first_run:
        return
    if not workspace.settings.neo4j_uri:
        try:
            workspace.server.start(log.warning)
        except ApiloomError as error:
            log.warning("%s", error)
    with suppress(ApiloomError):
        model = workspace.models.current().model
        if len(model.catalogue.services) <= MAX_REHEARSED_SERVICES:
            # Has Neo4j plan the queries, and numba load the kernels, that the first write would wait for.
            index(model.parameters, take_snapshot(workspace, model.parameters.mix), workbench(workspace), model)


def _follow(workspace: Workspace, bell: int) -> None:
    last_problem = ""
    while True:
        try:
            _catch_up(workspace)
        except Exception as error:
            if str(error) != last_problem:
                log.warning("Live edits are paused: %s", error, exc_info=not isinstance(error, ApiloomError))
            last_problem = str(error)
        else:
            if last_problem:
                log.warning("Live edits have resumed.")
            last_problem = ""
        if select.select([bell], [], [], RETRY_SECONDS if last_problem else POLL_SECONDS)[0]:
            os.read(bell, 1 << 16)


def _catch_up(workspace: Workspace) -> None:
    state = workspace.graph.claim()
    if workspace.models.exists():
        manifest = workspace.models.verified().manifest
        behind = manifest.revision != state["revision"] or workspace.models.is_outdated()
        if behind and manifest.graph_id == state["id"]:
            refresh(workspace)
            gc.collect()  # The last model's files stay mapped until it is collected.
