"""Finding and reading the files that a user names."""

from collections.abc import Iterable
from pathlib import Path

from .drafts import Reading
from .errors import InvalidInput
from .jsonl import read_jsonl

SUFFIXES = (".jsonl", ".ndjson")


def read_paths(paths: Iterable[Path]) -> Reading:
    """Every record in these files and folders, or an error that lists what is wrong with them."""
    reading = Reading()
    for path in paths:
        files = sorted(file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES) if path.is_dir() else [path]
        if not files:
            reading.problems.append(f"{path}: holds no {' or '.join(SUFFIXES)} file")
        for file in files:
            try:
                read_jsonl(file.read_text(encoding="utf-8-sig"), str(file), reading)
            except OSError as error:
                reading.problems.append(f"{file}: {error.strerror}")
            except UnicodeDecodeError:
                reading.problems.append(f"{file}: not UTF-8 text; save it as UTF-8")
    if reading.problems:
        raise InvalidInput.from_problems(reading.problems)
    return reading
