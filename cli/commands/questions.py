"""alternatives, duplicates and impact."""

from typing import Annotated, Any

import typer

from ..common import AsJson, Limit, app, open_workspace
from ..output import print_json, print_notes, print_results, print_table, service_label

EVIDENCE_SHOWN = 4


@app.command()
def alternatives(
    service: Annotated[str, typer.Argument(help="Its id, name or alias.")],
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """Name active services that do the same job as this one."""
    from ...app import questions

    (print_json if as_json else print_results)(questions.alternatives(open_workspace(), service, limit))


@app.command()
def duplicates(
    limit: Annotated[int | None, typer.Option(help="How many groups; 50 by default.")] = None, as_json: AsJson = False
) -> None:
    """List groups of services that are probably the same."""
    from ...app import questions

    (print_json if as_json else _print_duplicates)(questions.duplicates(open_workspace(), limit))


@app.command()
def impact(
    name: Annotated[str, typer.Argument(help="A service or a provider.")],
    kind: Annotated[str | None, typer.Option(help="service, provider or system, if several have the name.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the systems, and their owners, that depend on a service or provider."""
    from ...app import questions

    (print_json if as_json else _print_impact)(questions.impact(open_workspace(), name, kind))


def _print_duplicates(answer: dict[str, Any]) -> None:
    groups = answer["groups"]
    print_table(
        [
            {
                "#": rank,
                "services": "\n".join(map(service_label, group["services"])),
                "ids": "\n".join(service["id"] for service in group["services"]),
                "score": group["score"],
                "evidence": "\n".join([*dict.fromkeys(item["text"] for item in group["evidence"])][:EVIDENCE_SHOWN]),
            }
            for rank, group in enumerate(groups, start=1)
        ]
    )
    if not groups:
        print("No two services look the same.")
    elif answer["total"] > len(groups):
        print(f"These are {len(groups):,} of {answer['total']:,} groups; --limit shows more.")


def _print_impact(answer: dict[str, Any]) -> None:
    subject, systems = answer["subject"], answer["systems"]
    columns = ("name", "id", "owner", "depth", "uses", "through")
    print_table([{column: system[column] for column in columns} for system in systems])
    direct = sum(system["depth"] == 1 for system in systems)
    lines = [f"Systems that depend on the {subject['kind']} {subject['name']}: {len(systems):,} ({direct:,} directly)."]
    if owners := ", ".join(f"{owner['name']} ({len(owner['systems']):,})" for owner in answer["owners"]):
        lines.append(f"Owners: {owners}")
    print_notes([*lines, *answer["notes"]])
