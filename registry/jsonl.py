"""apiloom's own format: one JSON record a line."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .drafts import Reading
from .records import Record
from .writing import replace_files

MAX_PROBLEMS = 1000


def read_jsonl(text: str, file: str, reading: Reading) -> None:
    for where, value in json_lines(text, file, reading):
        reading.add(value, where)


def json_lines(text: str, file: str, reading: Reading) -> Iterator[tuple[str, Any]]:
    """Each value, and where it is. After many problems the rest is left unread, since no one would see them."""
    for number, line in enumerate(text.split("\n"), start=1):
        if len(reading.problems) >= MAX_PROBLEMS:
            return
        if not line.strip():
            continue
        where = f"{file}:{number}"
        try:
            yield where, json.loads(line)
        except json.JSONDecodeError as error:
            reading.problems.append(f"{where}: not valid JSON: {error.msg} at column {error.colno}")
        except (RecursionError, ValueError):
            reading.problems.append(f"{where}: nested too deeply, or holds a number that is too long")


def write_jsonl(files: Mapping[Path, Iterable[Record]]) -> None:
    """Together, so that a failure leaves an earlier export whole."""
    replace_files({path: map(_line, records) for path, records in files.items()})


def _line(record: Record) -> str:
    return json.dumps(record.as_json(), ensure_ascii=False) + "\n"
