"""What the benchmarks share: their arguments, a registry in a real Neo4j, and timing."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from apiloom.app.editing import import_records
from apiloom.app.settings import Settings
from apiloom.app.workspace import Workspace
from apiloom.cli.common import show_progress
from apiloom.registry.files import read_paths


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, required=True, help="The folder of data sets; see docs/benchmarks.md.")
    arguments.add_argument("--homes", type=Path, help="Keep each registry's home in this folder, for the next run.")
    return arguments


@contextmanager
def registry(folder: Path, homes: Path | None = None) -> Iterator[Workspace]:
    """A home that holds the registry in `folder`. A server that was started for it is stopped afterwards."""
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Settings((homes or Path(scratch)).absolute() / folder.name), show_progress)
        was_running = workspace.server.status()["running"]
        try:
            import_records(workspace, read_paths([folder]))
            yield workspace
        finally:
            workspace.close()
            if not was_running:
                workspace.server.stop()


def median_ms(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    times = []
    for item in inputs:
        started = time.perf_counter()
        work(item)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)
