"""What the benchmarks share: their arguments, a registry in a real Neo4j, and timing."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from apiloom import cypher
from apiloom.app.editing import import_records
from apiloom.app.settings import Settings
from apiloom.app.workspace import Workspace
from apiloom.cli.common import show_progress
from apiloom.graph.queries import busiest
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


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    with_neo4j: float


def run_command(workspace: Workspace, *arguments: object) -> Cost:
    """The time of the real command, and the peak of its resident memory, which is sampled."""
    pid = workspace.server.status()["pid"]
    command = [sys.executable, "-m", "apiloom.cli.main", *map(str, arguments)]
    own = together = 0
    started = time.perf_counter()
    with psutil.Popen(command, env=workspace.settings.environment(), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            resident = process.memory_info().rss
            own = max(own, resident)
            together = max(together, resident + (psutil.Process(pid).memory_info().rss if pid else 0))
            time.sleep(0.01 if time.perf_counter() < started + 3 else 0.05)
    assert process.returncode == 0, arguments
    return Cost(time.perf_counter() - started, own / 1e9, together / 1e9)


def library_cases(workspace: Workspace) -> Iterator[tuple[str, cypher.LibraryQuery, dict[str, Any]]]:
    """Each query of the library, with the registry's busiest records as its parameters."""
    hubs = busiest(workspace.graph)
    for name, query in cypher.library().items():
        yield name, query, query.examples | {key: hubs[key] for key in query.examples if key in hubs}


def median_ms(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    times = []
    for item in inputs:
        started = time.perf_counter()
        work(item)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)
