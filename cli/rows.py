"""Printing the rows of a Cypher query."""

import csv
import json
import re
import sys
from typing import Any

from .output import print_table, printable

TABLE_ROWS = 1000
SHORT_VECTOR = 8
_FORMULA = re.compile(r"[\s\x00-\x1f]*[=+\-@＝＋－＠]|[\t\r\n]")


def print_rows(columns: list[str], rows: list[dict[str, Any]], captions: bool) -> None:
    """With `captions`, a node is shown by its name alone."""
    print_table([{name: _shown(row[name], captions) for name in columns} for row in rows[:TABLE_ROWS]])
    if len(rows) > TABLE_ROWS:
        print(f"The first {TABLE_ROWS:,} of {len(rows):,} rows. --csv and --json print them all.")
    elif columns and not rows:
        print("No rows.")


def print_csv(columns: list[str], rows: list[dict[str, Any]]) -> None:
    # Quotes keep a spreadsheet that splits at semicolons from finding a formula inside a text.
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    writer.writerows([_csv_cell(row[name]) for name in columns] for row in rows)


def _csv_cell(value: Any) -> Any:
    if type(value) in (int, float, type(None)):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = f"'{text}" if _FORMULA.match(text) else text
    return printable(text) if sys.stdout.isatty() else text


def _shown(value: Any, captions: bool) -> Any:
    if isinstance(value, float) and 0 < abs(value) < 0.001:
        return f"{value:.2e}"
    if isinstance(value, list):
        if len(value) > SHORT_VECTOR and all(isinstance(item, float) for item in value):
            return f"[{value[0]:.3f}, {value[1]:.3f}, ... {len(value)} numbers]"
        return [_inner(item, captions) if isinstance(item, list) else _shown(item, captions) for item in value]
    if not isinstance(value, dict):
        return value
    if captions and (caption := value.get("name", value.get("text"))) is not None:
        return caption
    properties = "{" + ", ".join(f"{name}: {_inner(item, captions)}" for name, item in sorted(value.items())) + "}"
    if not hasattr(value, "labels"):
        return properties
    inside = "".join(f":{label}" for label in value.labels) + (f" {properties}" if value else "")
    return f"({inside})" if getattr(value, "is_node", True) else f"[{inside}]"


def _inner(value: Any, captions: bool) -> str:
    shown = _shown(value, captions)
    if isinstance(shown, list):
        return "[" + ", ".join(_inner(item, captions) for item in value) + "]"
    return shown if isinstance(shown, str) and not isinstance(value, str) else json.dumps(shown, ensure_ascii=False)
