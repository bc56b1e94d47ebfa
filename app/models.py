"""Model folders: immutable, published by renaming a pointer, and followed by every process that answers."""

import json
import os
import secrets
import shutil
import threading
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..registry.errors import NotTrained, Unavailable

if TYPE_CHECKING:
    from ..engine.model import Model

FORMAT_VERSION = 1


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


class ModelStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pointer = folder / "current"
        self._outdated = folder / "outdated"
        self._opened: Published | None = None
        self._opening = threading.Lock()

    def exists(self) -> bool:
        return self._pointer.exists()

    def current(self) -> Published:
        """The newest model. Cheap enough to call for every request."""
        opened = self._opened
        if opened and opened.folder == self._pointed_at():
            return opened
        with self._opening:
            while not (self._opened and self._opened.folder == self._pointed_at()):
                name = self._pointed_at()
                try:
                    self._opened = self._open(name)
                except (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError, ImportError) as error:
                    if name == self._pointed_at():  # Otherwise it was replaced while it was being opened.
                        raise NotTrained(f"The model in {self.folder} is damaged. Run `apiloom train`.") from error
            return self._opened

    def publish(self, model: "Model", manifest: Manifest) -> None:
        """The caller holds the home's `publish` lock."""
        from ..engine import storage

        folder = self.folder / f"r{manifest.revision}-{secrets.token_hex(4)}"
        try:
            folder.mkdir(parents=True)
            storage.save(model, folder)
            (folder / "manifest.json").write_text(json.dumps(asdict(manifest)))
            (folder / "pointer").write_text(folder.name)
            for file in folder.iterdir():
                with file.open("rb") as written:
                    os.fsync(written.fileno())
            (folder / "pointer").replace(self._pointer)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise Unavailable(f"The model could not be saved in {self.folder}: {error}. The old one stays.") from error
        self.mark_current()
        for old in self.folder.iterdir():
            if old.is_dir() and old != folder:
                shutil.rmtree(old, ignore_errors=True)  # Processes that have it mapped keep reading it.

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

    def _open(self, name: str) -> Published:
        from ..engine import storage

        manifest = json.loads((self.folder / name / "manifest.json").read_text())
        if manifest["format"] != FORMAT_VERSION:
            formats = f"The model has format {manifest['format']}, and this apiloom reads {FORMAT_VERSION}."
            raise NotTrained(f"{formats} Run `apiloom train`.")
        return Published(name, Manifest(**manifest), storage.load(self.folder / name))
