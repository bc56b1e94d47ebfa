"""Changing the registry, and writing it out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..graph.connection import Transaction
from ..graph.records import read_holdings, read_services, read_systems, write_changes
from ..registry.changes import Changes, Holdings, is_placeholder, plan_changes
from ..registry.drafts import Draft, Reading, make_draft
from ..registry.errors import Conflict, InvalidInput, NotFound, Unavailable, UnknownName
from ..registry.jsonl import write_jsonl
from ..registry.records import Kind, Record
from ..registry.writing import cause_of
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
    if not reading.drafts and (prune or not reading.skipped):
        raise InvalidInput.from_problems(["No service or system was found.", *reading.gaps, *reading.notes])
    if prune and reading.gaps:
        advice = "Pruning would remove what these files once listed. Repair or delete them, or leave out --prune."
        raise InvalidInput.from_problems([advice, *reading.gaps])
    changes = apply_drafts(workspace, reading.drafts, source, prune, dry_run)
    return _report(workspace, changes, reading, dry_run)


def remove_source(workspace: Workspace, source: str) -> dict[str, Any]:
    changes = apply_drafts(workspace, [], source, prune=True)
    if not changes:
        raise UnknownName("source", source, workspace.graph.run("read/sources")[0]["sources"], "source")
    return _report(workspace, changes, Reading(), dry_run=False)


def put_record(
    workspace: Workspace, kind: Kind, id: str | None, body: Any, only_new: bool = False
) -> tuple[dict[str, Any], bool]:
    """Import one record, under `id` or its own. Gives it as stored, and whether it is new. The model is left as is."""
    draft = _single_draft(kind, id, body)
    with workspace.graph.locked() as transaction:
        stored = read_holdings(transaction, [draft], None)
        changes = plan_changes([draft], stored)
        if changes.refused:
            raise Conflict(f"{changes.refused[0]}. To change it, name that source in `source`.", "source")
        record = next(r for r in (*changes.created, *changes.updated, *changes.unchanged) if r.kind == kind)
        before = stored.records.get((kind, record.id))
        created = before is None or is_placeholder(before)
        if only_new and not created:
            raise Conflict(f"There is a {kind} with the id {record.id!r} already.", "id")
        _commit(workspace, transaction, changes, stored)
    return record.as_json(), created


def _single_draft(kind: Kind, id: str | None, body: Any) -> Draft:
    given = {key.strip().lower() for key in body} if isinstance(body, dict) else None
    draft = make_draft(body | {"id": id} if given is not None and "id" not in given else body, "The request", kind)
    if id is not None and draft.fields["id"] != id:
        raise InvalidInput(f"The record's id must be {id!r}, without control characters or extra spaces.", "id")
    if draft.fields.get("placeholder"):
        raise InvalidInput("A placeholder cannot be written. Delete the service instead.", "placeholder")
    if kind == "service" and given and "services" in given:
        raise InvalidInput("Only a system has the field `services`.", "services")
    return draft


def delete_record(workspace: Workspace, kind: Kind, id: str) -> dict[str, Any]:
    """A service that is still in use becomes a placeholder. The caller refreshes the model."""
    with workspace.graph.locked() as transaction:
        stored = read_holdings(transaction, [Draft(kind, {"id": id}, {}, "")], None)
        if not (record := stored.records.get((kind, id))):
            raise NotFound(f"There is no {kind} with the id {id!r}.")
        changes = Changes(removed=[record])
        _commit(workspace, transaction, changes, stored)
    return {"id": id, "placeholder": kind == "service" and id in changes.placeholders}


def apply_drafts(
    workspace: Workspace, drafts: list[Draft], source: str | None = None, prune: bool = False, dry_run: bool = False
) -> Changes:
    """One transaction. If nothing would change it is rolled back, so not even the revision moves."""
    with workspace.graph.locked() as transaction:
        workspace.progress("Comparing with the registry")
        stored = read_holdings(transaction, drafts, source if prune else None)
        changes = plan_changes(drafts, stored, source, prune)
        if not dry_run:
            _commit(workspace, transaction, changes, stored)
    return changes


def _commit(workspace: Workspace, transaction: Transaction, changes: Changes, stored: Holdings) -> None:
    if changes:
        write_changes(transaction, changes, stored, workspace.progress)
        workspace.progress("Committing")
        if workspace.models.exists():
            workspace.models.mark_outdated()  # First, so that no crash leaves an old model passing for current.
        transaction.commit()


def export_records(workspace: Workspace, folder: Path) -> dict[str, int]:
    with workspace.graph.locked() as transaction:
        services, systems = read_services(transaction), read_systems(transaction)
    files: dict[Path, Sequence[Record]] = {folder / "services.jsonl": services, folder / "systems.jsonl": systems}
    try:
        if not (services or systems) and any(file.exists() and file.stat().st_size for file in files):
            advice = "Check APILOOM_HOME and APILOOM_NEO4J_URI, or name another folder."
            raise Conflict(f"The registry is empty, so the export in {folder} was left as it is. {advice}")
        folder.mkdir(parents=True, exist_ok=True)
        with workspace.lock("export"):
            write_jsonl(files)
    except OSError as error:
        raise InvalidInput(f"Cannot write to {folder}: {cause_of(error)}") from None
    return {"services": len(services), "systems": len(systems)}


def _report(workspace: Workspace, changes: Changes, reading: Reading, dry_run: bool) -> dict[str, Any]:
    notes = [*reading.gaps, *reading.notes]
    report = {
        "dry_run": dry_run,
        "services": changes.counts("service"),
        "systems": changes.counts("system"),
        "placeholders": changes.placeholders,
        "refused": changes.refused,
        "repeats": changes.repeats,
        "skipped": dict(sorted(reading.skipped.items())),
        "notes": notes if dry_run else [*notes, *_update_model(workspace, changes)],
    }
    if dry_run:
        groups = {"create": changes.created, "update": changes.updated, "remove": changes.removed}
        report["changes"] = [
            {"action": act, "kind": r.kind, "id": r.id} for act, group in groups.items() for r in group
        ]
    return report


def _update_model(workspace: Workspace, changes: Changes) -> list[str]:
    """An import that changes nothing may repeat one that was killed before the model took it in."""
    if not (changes or workspace.models.is_outdated()):
        return []
    records = len(changes.created) + len(changes.updated) if changes else len(changes.unchanged)
    if workspace.models.exists():
        workspace.models.mark_outdated()  # Again: another process may have refreshed the model before the commit.
        if records <= MAX_LIVE_RECORDS:
            from .training import refresh

            try:
                if refresh(workspace):
                    return []
            except Unavailable as error:
                return [f"The registry has the change, but the model does not yet. {error}"]
    return ["Run `apiloom train` to learn from these records."]
