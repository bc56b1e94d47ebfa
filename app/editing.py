"""Changing the registry, and writing it out."""

from pathlib import Path
from typing import Any

from ..graph.records import read_holdings, read_services, read_systems, write_changes
from ..registry.changes import Changes, plan_changes
from ..registry.drafts import Draft, Reading, make_draft
from ..registry.errors import InvalidInput, UnknownName
from ..registry.jsonl import write_jsonl
from .workspace import Workspace

MAX_LIVE_RECORDS = 500
"""A model takes in this many new or changed records without being trained again."""


def import_records(
    workspace: Workspace, reading: Reading, source: str | None = None, prune: bool = False, dry_run: bool = False
) -> dict[str, Any]:
    """Write what was read, all or nothing, and report it. With `prune`, the source keeps only what is listed."""
    if source is not None:
        source = make_draft({"name": source}, "").fields["name"] if source.strip() else None
    if prune and not source:
        raise InvalidInput("Pruning needs the name of the source: add --source NAME.", "source")
    if not reading.drafts and (prune or not reading.notes):
        raise InvalidInput.from_problems(["No service or system was found.", *reading.notes])
    changes = apply_drafts(workspace, reading.drafts, source, prune, dry_run)
    return _report(workspace, changes, reading.notes, dry_run)


def remove_source(workspace: Workspace, source: str) -> dict[str, Any]:
    changes = apply_drafts(workspace, [], source, prune=True)
    if not changes:
        raise UnknownName("source", source, workspace.graph.run("read/sources")[0]["sources"], "source")
    return _report(workspace, changes, [], dry_run=False)


def apply_drafts(
    workspace: Workspace, drafts: list[Draft], source: str | None = None, prune: bool = False, dry_run: bool = False
) -> Changes:
    """One transaction. If nothing would change it is rolled back, so not even the revision moves."""
    with workspace.graph.locked() as transaction:
        workspace.progress("Comparing with the registry")
        stored = read_holdings(transaction, drafts, source if prune else None)
        changes = plan_changes(drafts, stored, source, prune)
        if changes and not dry_run:
            write_changes(transaction, changes, stored, workspace.progress)
            workspace.progress("Committing")
            transaction.commit()
    return changes


def export_records(workspace: Workspace, folder: Path) -> dict[str, int]:
    with workspace.graph.locked() as transaction:
        services, systems = read_services(transaction), read_systems(transaction)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_jsonl(services, folder / "services.jsonl")
        write_jsonl(systems, folder / "systems.jsonl")
    except OSError as error:
        raise InvalidInput(f"Cannot write to {folder}: {error.strerror}.") from None
    return {"services": len(services), "systems": len(systems)}


def _report(workspace: Workspace, changes: Changes, notes: list[str], dry_run: bool) -> dict[str, Any]:
    report = {
        "dry_run": dry_run,
        "services": changes.counts("service"),
        "systems": changes.counts("system"),
        "placeholders": changes.placeholders,
        "refused": changes.refused,
        "notes": notes if dry_run or not changes else [*notes, *_update_model(workspace, changes)],
    }
    if dry_run:
        groups = {"create": changes.created, "update": changes.updated, "remove": changes.removed}
        report["changes"] = [
            {"action": act, "kind": r.kind, "id": r.id} for act, group in groups.items() for r in group
        ]
    return report


def _update_model(workspace: Workspace, changes: Changes) -> list[str]:
    if workspace.models.exists():
        workspace.models.mark_outdated()
        if len(changes.created) + len(changes.updated) <= MAX_LIVE_RECORDS:
            from .training import refresh

            if refresh(workspace):
                return []
    return ["Run `apiloom train` to learn from these records."]
