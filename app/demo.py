"""The bundled example registry, in a home of its own."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from ..registry.errors import NotTrained
from ..registry.files import read_paths
from ..registry.progress import Progress
from .editing import import_records
from .settings import Settings
from .workspace import Workspace

EXAMPLE = Path(__file__).with_name("example")


def demo_settings() -> Settings:
    """The user's own home, database and keys play no part."""
    return Settings(platformdirs.user_data_path("apiloom-demo"))


@contextmanager
def running_demo(settings: Settings, progress: Progress) -> Iterator[dict[str, Any]]:
    """Imports and trains the example on the first run. Gives its Neo4j's status, and stops one that it started."""
    workspace, owner = Workspace(settings, progress), os.getpid()
    was_running = workspace.server.status()["running"]
    try:
        workspace.server.start(progress)
        try:
            workspace.models.current()
        except NotTrained:
            _learn_apart(settings, progress)
        yield workspace.server.status()
    finally:
        if not was_running and os.getpid() == owner:  # A forked worker that exits unwinds through here too.
            progress("Stopping Neo4j")
            workspace.server.stop()


def _learn_apart(settings: Settings, progress: Progress) -> None:
    """Training starts thread pools, after which a process cannot safely fork web workers."""
    progress("Importing the example and training on it, which only the first run does")
    steps, reporter = multiprocessing.Pipe(duplex=False)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        learning = pool.submit(_learn, settings, reporter.send)
        while not learning.done():
            if steps.poll(0.1):
                progress(steps.recv())
        learning.result()


def _learn(settings: Settings, progress: Progress) -> None:
    from .training import train

    with closing(Workspace(settings, progress)) as workspace:
        import_records(workspace, read_paths(sorted(EXAMPLE.glob("*.jsonl"))))
        train(workspace)
