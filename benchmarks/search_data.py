"""The data sets of the search benchmarks as Snapshots, and models of them. No database is needed for these."""

import csv
from pathlib import Path

from apiloom.app.settings import default_cache
from apiloom.cli.common import show_progress
from apiloom.engine.workbench import Workbench
from apiloom.registry.changes import Holdings, plan_changes
from apiloom.registry.files import read_paths
from apiloom.registry.records import Service, System
from apiloom.registry.snapshot import Snapshot

BENCH = Workbench(show_progress, default_cache() / "vectors")


def servenet(data: Path, part: str) -> list[Service]:
    """`part` is train or test."""
    with (data / "servenet50" / f"{part}.csv").open(encoding="utf-8", newline="") as file:
        return [
            Service(
                f"{part}-{number:05}", row["ServiceName"], row["ServiceDescription"], [row["ServiceClassification"]]
            )
            for number, row in enumerate(csv.DictReader(file))
        ]


def programmableweb(data: Path) -> Snapshot:
    records = plan_changes(read_paths([data / "programmableweb"]).drafts, Holdings({}, [], [])).created
    records = sorted(records, key=lambda record: record.id)
    return snapshot_of([r for r in records if isinstance(r, Service)], [r for r in records if isinstance(r, System)])


def snapshot_of(services: list[Service], systems: list[System] | None = None) -> Snapshot:
    """Without meta-path counts, which search does not read."""
    systems = systems or []
    categories = sorted({name for record in (*services, *systems) for name in record.categories})
    return Snapshot(services, systems, categories, sorted({s.provider for s in services if s.provider}), {})
