"""Opening files: within a size limit, and never outside the folder that the user named."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..errors import InvalidInput
from .documents import Document, parse_json

MEGABYTE = 1_000_000
MAX_MEGABYTES = {".yaml": 50, ".yml": 50, ".xlsx": 50, ".xlsm": 50, ".json": 100}
MAX_OTHER_MEGABYTES = 200
MAX_REFERENCE_CHAIN = 20
MAX_TARGET_LENGTH = 1000
LARGE_OBJECT_KEYS, MAX_COPIED_KEYS = 100, 5_000_000
"""Each reference copies the object that it names. Those of large ones may have this many keys in all."""
_URL = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


class NotFollowed(Exception):
    """Why a reference from one file to another was left alone."""


def check_size(file: Path) -> int:
    """Gives the limit, in bytes."""
    megabytes = MAX_MEGABYTES.get(file.suffix.lower(), MAX_OTHER_MEGABYTES)
    if file.stat().st_size > megabytes * MEGABYTE:
        raise InvalidInput(f"{file}: larger than {megabytes} MB, the limit for this kind of file; split it")
    return megabytes * MEGABYTE


def read_text(file: Path) -> str:
    try:
        limit = check_size(file)
        with file.open(encoding="utf-8-sig") as opened:
            content = opened.read() if file.is_file() else opened.read(limit + 1)  # A pipe has no size to check.
    except OSError as error:
        raise InvalidInput(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidInput(f"{file}:{line}: not UTF-8 text; save it as UTF-8") from None
    if len(content) > limit:
        raise InvalidInput(f"{file}: larger than {limit // MEGABYTE} MB; split it")
    return content


def parse(content: str, file: str) -> list[Any]:
    """The documents of a text that is JSON or YAML."""
    if re.match(r'\s*(?:\{\s*"|\[\s*\{\s*")', content):
        return [parse_json(content, file)]
    from .yaml_text import parse_yaml

    return parse_yaml(content, file)


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def locate(target: str, origin: Document) -> Path:
    """The file that a document refers to."""
    if _URL.match(target):
        raise NotFollowed("URLs are never opened")
    if len(target) > MAX_TARGET_LENGTH:
        raise NotFollowed("the path is too long")
    try:
        file = Path(os.path.normpath(origin.file.parent / target))
        if not real(file).is_relative_to(origin.root):
            raise NotFollowed("it is outside the folder being imported")
        if not file.is_file():
            raise NotFollowed("there is no such file")
    except (OSError, ValueError):
        raise NotFollowed("it is not a usable path") from None
    return file


def locate_all(pattern: str, origin: Document) -> list[Path]:
    """The files that a path with wildcards names. Only the folder being imported is searched."""
    if "*" not in pattern or _URL.match(pattern) or len(pattern) > MAX_TARGET_LENGTH:
        return [locate(pattern, origin)]
    wanted = os.path.normpath(real(origin.file.parent) / pattern).replace("**/", "*")
    files = (Path(parent, name) for parent, _, names in os.walk(origin.root) for name in names)
    found = [locate(str(file), origin) for file in sorted(files) if fnmatchcase(str(file), wanted)]
    if not found:
        raise NotFollowed("it matches no file in the folder being imported")
    return found


class References:
    """Follows `$ref`s and their like, reading each file once, and notes those that lead nowhere."""

    def __init__(self, notes: list[str]) -> None:
        self.notes = notes
        self.included: set[Path] = set()
        """Files that are part of another document, and so no catalogue of their own."""
        self._parsed: dict[Path, Any] = {}
        self._unreadable: dict[Path, str] = {}
        self._copied_keys = 0

    def report(self, origin: Document, target: str, why: Exception | str) -> None:
        self.notes.append(f"{origin.where}: did not follow {target[:200]!r}: {why}")

    def include(self, target: str, origin: Document) -> Path:
        file = locate(target, origin)
        self.included.add(real(file))
        return file

    def load(self, target: str, origin: Document) -> Document:
        file = self.include(target, origin)
        if file in self._unreadable:
            raise InvalidInput(self._unreadable[file])
        if file not in self._parsed:
            try:
                self._parsed[file] = next(iter(parse(read_text(file), str(file))), None)
            except InvalidInput as error:
                self._unreadable[file] = error.message
                raise
        return Document(self._parsed[file], file, origin.root, str(file))

    def resolve(self, value: Any, origin: Document) -> tuple[dict[str, Any], Document]:
        """An object with its `$ref` replaced by what that names, and the document in which it was found."""
        resolved = dict(value) if isinstance(value, dict) else {}
        for _ in range(MAX_REFERENCE_CHAIN):
            if not isinstance(target := resolved.pop("$ref", None), str):
                return resolved, origin
            path, _hash, pointer = target.partition("#")
            try:
                origin = self.load(unquote(path), origin) if path else origin
                resolved = self._counted(_point(origin.body, pointer)) | resolved
            except (NotFollowed, InvalidInput) as why:
                self.report(origin, target, why)
                return resolved, origin
        self.report(origin, str(target), "the references form a loop")
        return resolved, origin

    def _counted(self, target: dict[str, Any]) -> dict[str, Any]:
        if len(target) > LARGE_OBJECT_KEYS:
            self._copied_keys += len(target)
            if self._copied_keys > MAX_COPIED_KEYS:
                raise NotFollowed("too many references name large objects")
        return target


def _point(value: Any, pointer: str) -> dict[str, Any]:
    """JSON Pointer, RFC 6901."""
    for step in unquote(pointer).split("/")[1:]:
        value = value.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(value, dict) else None
    if not isinstance(value, dict):
        raise NotFollowed("it points at nothing")
    return value
