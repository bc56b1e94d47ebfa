"""Model folders: immutable, published by renaming a pointer, and followed by every process that answers."""

import json
import os
import secrets
import shutil
import threading
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..registry.errors import NotTrained, Unavailable
from ..registry.writing import cause_of, sync

if TYPE_CHECKING:
    from ..engine.model import Model

FORMAT_VERSION = 1
_DAMAGED = "damaged"
"""A file that a thorough check leaves in a folder, for the processes that make only the quick one."""
_SIGNS_OF_DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError, ImportError)


@dataclass(frozen=True)
class Manifest:
    training: str
    """The id of the training that learned the parameters. Live edits keep it."""
    trained_at: str
    graph_id: str
    revision: int
    fingerprint: str
    """Of the Snapshot that is indexed."""
    trained_fingerprint: str
    """Of the Snapshot that the parameters were learned from."""
    format: int = FORMAT_VERSION


@dataclass(frozen=True)
class Published:
    folder: str
    manifest: Manifest
    model: "Model"


@dataclass(frozen=True)
class _Opening:
    """What came of opening a folder. A refusal is kept too, or every request would read a damaged model again."""

    folder: str
    stamp: tuple[int, ...] | None
    thorough: bool
    outcome: Published | str


class ModelStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pointer = folder / "current"
        self._outdated = folder / "outdated"
        self._opened: _Opening | None = None
        self._opening = threading.Lock()

    def exists(self) -> bool:
        return self._pointer.exists()

    def current(self) -> Published:
        """The newest model. Cheap enough to call for every request."""
        return self._newest(thorough=False)

    def verified(self) -> Published:
        """The same, with all of it checked, once for a folder. For whoever builds on it or keeps it for long."""
        return self._newest(thorough=True)

    def publish(self, model: "Model", manifest: Manifest) -> None:
        """The caller holds the home's `publish` lock."""
        from ..engine import storage

        self._remove_unpublished()  # What a killed process left may take the room that this one needs.
        folder = self.folder / f"r{manifest.revision}-{secrets.token_hex(4)}"
        try:
            folder.mkdir(parents=True)
            storage.save(model, folder)
            fields = asdict(manifest)
            (folder / "manifest.json").write_text(json.dumps(fields | {"crc": _checksum(fields)}))
            (folder / "pointer").write_text(folder.name)
            for written in (*folder.iterdir(), folder):
                sync(written)
            (folder / "pointer").replace(self._pointer)
            sync(self.folder)  # Before the old one goes.
        except OSError as error:
            raise Unavailable(f"The model could not be saved in {self.folder}: {cause_of(error)}") from error
        finally:
            self._remove_unpublished()
        self.mark_current()

    def mark_outdated(self) -> None:
        """Record that the registry has changed more than the model has taken in."""
        self._outdated.touch()

    def mark_current(self) -> None:
        self._outdated.unlink(missing_ok=True)

    def is_outdated(self) -> bool:
        return self._outdated.exists()

    def _pointed_at(self) -> str:
        try:
            return self._pointer.read_text(errors="replace")
        except FileNotFoundError:
            raise NotTrained("There is no model yet. Run `apiloom import PATH`, then `apiloom train`.") from None

    def _remove_unpublished(self) -> None:
        name = self._pointed_at() if self.exists() else None
        for folder in self.folder.glob("r*-*"):
            if folder.name != name:
                shutil.rmtree(folder, ignore_errors=True)  # Processes that have it mapped keep reading it.

    def _newest(self, thorough: bool) -> Published:
        opened = self._opened
        while not (opened and self._still_holds(opened, thorough)):
            with self._opening:
                opened = self._opened
                if not (opened and self._still_holds(opened, thorough)):
                    name = self._pointed_at()
                    touched = opened is not None and opened.folder == name
                    opened = self._opened = self._open(name, thorough or touched)
        if isinstance(opened.outcome, str):
            raise NotTrained(opened.outcome)
        return opened.outcome

    def _still_holds(self, opened: _Opening, thorough: bool) -> bool:
        if opened.folder != self._pointed_at():
            return False
        stamp = self._stamp(opened.folder)
        if isinstance(opened.outcome, str):
            return stamp == opened.stamp
        # A file that was deleted stays whole where it is mapped. One that was cut or written over does not.
        return stamp is None or (stamp == opened.stamp and (opened.thorough or not thorough))

    def _stamp(self, name: str) -> tuple[int, ...] | None:
        """Changes when a file of the folder does. None if one is missing."""
        folder = f"{self.folder}/{name}"
        try:
            files = [os.stat(f"{folder}/{file}") for file in ("arrays.bin", "model.json", "manifest.json")]
        except (OSError, ValueError):
            return None
        marked = os.path.exists(f"{folder}/{_DAMAGED}")
        return (marked, *(number for file in files for number in (file.st_size, file.st_mtime_ns)))

    def _open(self, name: str, thorough: bool) -> _Opening:
        stamp = self._stamp(name)
        outcome: Published | str
        try:
            outcome = self._read(name, thorough)
        except _SIGNS_OF_DAMAGE as error:
            if isinstance(error, OSError) and self._stamp(name):  # Such as too many open files, which passes.
                raise NotTrained(f"The model in {self.folder} cannot be read: {cause_of(error)}") from error
            outcome = f"The model in {self.folder} is damaged. Run `apiloom train`."
        return _Opening(name, stamp, thorough, outcome)

    def _read(self, name: str, thorough: bool) -> Published | str:
        from ..engine import storage

        folder = self.folder / name
        fields = json.loads((folder / "manifest.json").read_text())
        if fields["format"] != FORMAT_VERSION:
            formats = f"The model has format {fields['format']}, and this apiloom reads {FORMAT_VERSION}."
            return f"{formats} Run `apiloom train`, or use the apiloom that made it."
        if fields.pop("crc") != _checksum(fields):
            raise ValueError("manifest.json does not match its checksum")
        marker = folder / _DAMAGED
        thorough = thorough or marker.exists()
        try:
            model = storage.load(folder, thorough)
        except ValueError:
            if thorough:
                with suppress(OSError):
                    marker.touch()
            raise
        return Published(name, Manifest(**fields), model)


def _checksum(fields: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(fields, sort_keys=True).encode())
