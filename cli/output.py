"""Printing results. Users' text is never read as markup or as terminal control codes."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
PIPED_WIDTH = 200


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(printable(note))


def print_table(rows: Sequence[Mapping[str, Any]]) -> None:
    """The keys of the first row head the columns."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, value in rows[0].items():
        table.add_column(
            Text(printable(name)), justify="right" if type(value) in (int, float) else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(_cell(row.get(name)))) for name in rows[0]))
    Console(width=None if sys.stdout.isatty() else PIPED_WIDTH).print(table)


def print_results(response: Mapping[str, Any]) -> None:
    """Ranked services with their reasons."""
    rows = [
        {"#": rank, "service": service_label(result), "id": result["id"], "score": result["score"]}
        | ({"chance": f"{result['probability']:.0%}"} if result.get("probability") is not None else {})
        | ({"answers": result["answers"]} if "answers" in result else {})
        | {"why": "\n".join(_why(result))}
        for rank, result in enumerate(response["results"], start=1)
    ]
    print_table(rows)
    print_notes(response["notes"])


def service_label(service: Mapping[str, Any]) -> str:
    mark = "placeholder" if service.get("placeholder") else service["status"]
    return service["name"] if mark == "active" else f"{service['name']} ({mark})"


def _why(result: Mapping[str, Any]) -> list[str]:
    rivals = ", ".join(map(service_label, result.get("alternatives", ())))
    return [reason["text"] for reason in result["reasons"]] + ([f"Or: {rivals}"] if rivals else [])


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else str(value)
