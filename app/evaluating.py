"""Scoring the recommenders on the user's own registry. Nothing here reads or publishes a saved model."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..engine.evaluation import mean_rows, score_split
from ..engine.fitting import fit
from ..engine.options import Options
from ..engine.recommenders import RECOMMENDERS
from ..engine.splits import Split, SplitKind, split_off, split_systems
from ..engine.workbench import Workbench
from ..registry.changes import Holdings, plan_changes
from ..registry.errors import InvalidInput
from ..registry.files import read_paths
from ..registry.records import System
from ..registry.snapshot import Snapshot
from ..registry.writing import replace_files
from .answers import choose
from .learned import path_weights
from .training import take_snapshot, workbench
from .workspace import Workspace


def evaluate_recommenders(
    workspace: Workspace,
    options: Options,
    methods: Sequence[str] = (),
    split: SplitKind = "random",
    splits: int = 3,
    test: Path | None = None,
    bench: Workbench | None = None,
) -> dict[str, Any]:
    """The mean over `splits` random splits, or one split by date or id, or the systems of the file `test`."""
    recommenders = {name.lower(): choose(RECOMMENDERS, name) for name in methods} or RECOMMENDERS
    options = options.model_copy(update={"search": False, "ranker": options.ranker and "best" in recommenders})
    snapshot = take_snapshot(workspace, options.mix)
    if test:
        chosen = [split_off(snapshot, _read_test_systems(test, snapshot), options.seed)]
    else:
        chosen = [split_systems(snapshot, split, options.seed + n) for n in range(splits if split == "random" else 1)]
    rows, weights = _score(chosen, options, recommenders, bench or workbench(workspace))
    report = {
        "split": "file" if test else split,
        "splits": len(chosen),
        "seed": options.seed,
        "training_systems": len(chosen[0].training.systems),
        "test_systems": len(chosen[0].test),
        "results": mean_rows(rows),
        "weights": mean_rows(weights),
    }
    if not bench:
        remember_evaluation(workspace, "recommend", report)
    return report


def remember_evaluation(workspace: Workspace, subject: str, report: dict[str, Any]) -> None:
    """Keep the last report on each subject, for the overview page."""
    folder = workspace.settings.home / "evaluations"
    folder.mkdir(parents=True, exist_ok=True)
    dated = {"evaluated_at": datetime.now(UTC).isoformat(timespec="seconds"), **report}
    replace_files({folder / f"{subject}.json": [json.dumps(dated)]})


def _score(
    splits: list[Split], options: Options, recommenders: dict[str, Any], bench: Workbench
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    rows, weights = [], []
    for number, split in enumerate(splits, start=1):
        bench.progress(f"Split {number} of {len(splits)}")
        model = fit(split.training, options, bench)
        bench.progress(f"Scoring {len(split.test):,} held-out systems")
        rows += score_split(split, model, recommenders)
        weights += path_weights(model)
    return rows, weights


def _read_test_systems(path: Path, snapshot: Snapshot) -> list[System]:
    """By the rules of an import, so that names and letter case resolve alike, but without writing anything."""
    drafts = [draft for draft in read_paths([path]).drafts if draft.kind == "system"]
    stored = Holdings({("service", service.id): service for service in snapshot.services}, snapshot.categories, [])
    systems = [
        record for record in plan_changes(drafts, stored).created if isinstance(record, System) and record.services
    ]
    if not systems:
        raise InvalidInput(f"{path} holds no system that uses a service.", "test")
    return systems
