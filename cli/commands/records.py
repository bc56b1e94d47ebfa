"""import, export and remove."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..common import AsJson, app, open_workspace, show_progress
from ..output import print_json, print_notes, print_table

LISTED = 20


@app.command("import")
def import_files(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    source: Annotated[str | None, typer.Option(help="The source that these records belong to.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Remove what the source no longer lists.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and write nothing.")] = False,
    columns: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="COLUMN=FIELD", help="Which field a table's column holds. Repeatable."),
    ] = None,
    dates: Annotated[str | None, typer.Option(help="dmy or mdy, for a table whose dates could be either.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add or update services and systems. All or nothing.

    Reads JSON Lines, Backstage, OpenAPI, AsyncAPI, APIs.guru, MCP, n8n, CSV, TSV, Excel and JSON arrays.
    """
    from ...registry.files import read_paths

    show_progress("Reading the files")
    reading = read_paths(paths, columns or (), dates)  # A bad file is refused before the Neo4j driver is loaded.
    from ...app.editing import import_records

    report = import_records(open_workspace(), reading, source, prune, dry_run)
    (print_json if as_json else _print_report)(report)


@app.command()
def export(folder: Path, as_json: AsJson = False) -> None:
    """Write the registry to services.jsonl and systems.jsonl."""
    from ...app.editing import export_records

    counts = export_records(open_workspace(), folder)
    if as_json:
        print_json(counts)
    else:
        print(f"Wrote {counts['services']:,} services and {counts['systems']:,} systems to {folder}.")


@app.command()
def remove(source: Annotated[str, typer.Option(help="The source's name.")], as_json: AsJson = False) -> None:
    """Remove every record of one source."""
    from ...app.editing import remove_source

    (print_json if as_json else _print_report)(remove_source(open_workspace(), source))


def _print_report(report: dict[str, Any]) -> None:
    print_table([{"": kind, **report[kind]} for kind in ("services", "systems")])
    _print_some([f"{change['action']} {change['kind']} {change['id']}" for change in report.get("changes", ())])
    if placeholders := report["placeholders"]:
        listed = ", ".join(placeholders[:LISTED]) + (", ..." if len(placeholders) > LISTED else "")
        print_notes([f"Placeholders for services that are used but not described ({len(placeholders):,}): {listed}"])
    _print_some(report["refused"])
    _print_some([_repeat_line(repeat) for repeat in report["repeats"]])
    if skipped := report["skipped"]:
        print_notes([f"Skipped: {', '.join(f'{what} ({count:,})' for what, count in skipped.items())}"])
    _print_some(report["notes"])
    if report["dry_run"]:
        print("This was a dry run. Nothing was written.")


def _repeat_line(repeat: dict[str, Any]) -> str:
    kept = f"they differ, and are kept as {', '.join(repeat['ids'])}" if len(repeat["ids"]) > 1 else "all the same"
    return f"The {repeat['kind']} {repeat['id']} is repeated {len(repeat['where']):,} times: {kept}"


def _print_some(lines: list[str]) -> None:
    if len(lines) > LISTED + 1:
        lines = [*lines[: LISTED - 1], f"... {len(lines) - LISTED:,} more; --json lists all ...", lines[-1]]
    print_notes(lines)
