"""The keys that let a caller read or change the registry over HTTP."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from ..registry.errors import InvalidInput
from ..registry.writing import replace_files
from .workspace import Workspace


class Role(IntEnum):
    """Each may do all that the ones before it may."""

    ANYONE = 0
    READER = 1
    ADMIN = 2


@dataclass(frozen=True)
class Keys:
    admin: str = field(repr=False)
    read: str | None = field(default=None, repr=False)
    """Without one, everybody is a reader."""
    admin_file: Path | None = None
    """Where the admin key is kept, if it was generated."""

    @classmethod
    def of(cls, workspace: Workspace) -> "Keys":
        settings = workspace.settings
        admin, read = _checked(settings.admin_key, "APILOOM_ADMIN_KEY"), _checked(settings.read_key, "APILOOM_READ_KEY")
        file = None if admin else settings.home / "admin-key"
        keys = cls(admin or _stored_key(workspace, settings.home / "admin-key"), read, file)
        if keys.admin == keys.read:
            raise InvalidInput("APILOOM_READ_KEY is the same as the admin key, which would let every reader write.")
        return keys

    def role(self, key: str, browser_pass: str = "") -> Role:
        if _same(key, self.admin):
            return Role.ADMIN
        if self.read is None or _same(key, self.read) or _same(browser_pass, self.browser_pass):
            return Role.READER
        return Role.ANYONE

    @property
    def browser_pass(self) -> str:
        """What a signed-in browser holds. It only reads, reveals neither key, and ends when either one changes."""
        return hmac.new(self.admin.encode(), f"read:{self.read}".encode(), "sha256").hexdigest()


def _same(given: str, expected: str) -> bool:
    """In constant time. Hashing first hides the expected length too."""
    return hmac.compare_digest(hashlib.sha256(given.encode()).digest(), hashlib.sha256(expected.encode()).digest())


def _checked(key: str | None, origin: str) -> str | None:
    if key is None:
        return None
    key = key.strip()
    if not (key and key.isascii() and key.isprintable()):
        raise InvalidInput(f"{origin} must hold one line of printable ASCII, because it travels in an HTTP header.")
    return key


def _stored_key(workspace: Workspace, file: Path) -> str:
    with workspace.lock("keys"):
        if not file.exists() or not file.stat().st_size:
            replace_files({file: [f"{secrets.token_hex(24)}\n"]}, 0o600)
        return _checked(file.read_text(encoding="utf-8-sig", errors="replace"), str(file)) or ""
