"""Parsed JSON and YAML documents, and forgiving access to what they hold."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InvalidInput

MAX_SLUG_LENGTH = 200
MAX_KEYWORD_LENGTH = 200
_SPACE = re.compile(r"\s*")


class Located(dict[str, Any]):
    """An object that knows the line on which it starts."""

    __slots__ = ("line",)
    line: int


@dataclass(slots=True)
class Document:
    body: Any
    file: Path
    root: Path
    """The folder that the user named. No reference is followed out of it."""
    where: str

    def part(self, body: Any, label: str) -> "Document":
        where = f"{self.file}:{body.line}" if isinstance(body, Located) else f"{self.where} ({label})"
        return Document(body, self.file, self.root, where)


def parse_json(content: str, file: str) -> Any:
    try:
        start = _after_spaces(content, 0)
        return _located_items(content, start) if content.startswith("[", start) else json.loads(content)
    except json.JSONDecodeError as error:
        raise InvalidInput(f"{file}:{error.lineno}: not valid JSON: {error.msg} at column {error.colno}") from None
    except (RecursionError, ValueError):
        raise InvalidInput(f"{file}: nested too deeply, or holds a number that is too long") from None


def _located_items(content: str, start: int) -> list[Any]:
    """The array is decoded a second time, item by item, to learn the line of each."""
    items = json.loads(content)
    decoder = json.JSONDecoder()
    line, counted, end = 1, 0, start
    for position, item in enumerate(items):
        if not isinstance(item, dict):
            break
        start = _after_spaces(content, _after_spaces(content, end) + 1)
        line, counted = line + content.count("\n", counted, start), start
        end = decoder.raw_decode(content, start)[1]
        items[position] = Located(item)
        items[position].line = line
    return items


def _after_spaces(content: str, position: int) -> int:
    return _SPACE.match(content, position).end()  # type: ignore[union-attr]


def at(value: Any, *keys: str) -> Any:
    """What lies under these keys, or None if any step is missing or no object."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def mapping(value: Any, *keys: str) -> dict[str, Any]:
    found = at(value, *keys)
    return found if isinstance(found, dict) else {}


def listed(value: Any, *keys: str) -> list[Any]:
    """A single value stands for a list of one."""
    found = at(value, *keys)
    return found if isinstance(found, list) else [] if found is None else [found]


def string(value: Any, *keys: str) -> str:
    found = at(value, *keys)
    return str(found).strip() if isinstance(found, str | int | float) else ""


def keyword(value: Any, *keys: str) -> str:
    """A word from a fixed set, however it was typed."""
    return unicodedata.normalize("NFKC", string(value, *keys)[:MAX_KEYWORD_LENGTH]).lower().rstrip(".")


def names_in(value: Any, *keys: str) -> list[str]:
    """Of a list of names, or of objects that have one."""
    return [name for item in listed(value, *keys) if (name := string(item) or string(item, "name"))]


def is_true(value: Any) -> bool:
    """YAML's scalars are read as text, so that version 1.10 stays 1.10."""
    return string(value).lower() in ("true", "yes")


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\s!-/:-@\[-`{-~]+", name.lower()))[:MAX_SLUG_LENGTH] or short_digest(name)


def short_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def version_key(version: str) -> tuple[Any, ...]:
    """Orders 1.9 before 1.10, and 2.0.0-beta or v2beta1 before their release."""
    release, rest = re.match(r"[vV]?((?:\d{1,20}\.?)*)([^+]*)", version).groups()  # type: ignore[union-attr]
    numbers = [int(number) for number in re.findall(r"\d{1,20}", release)]
    while numbers[-1:] == [0]:
        numbers.pop()
    return numbers, not rest, [part.zfill(20) if part.isdigit() else part for part in re.findall(r"\d+|\D+", rest)]
