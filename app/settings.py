"""Where state lives, which Neo4j is used and who may call (from the environment); how to train (settings.toml)."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import ValidationError

from ..engine.options import Options
from ..registry.errors import InvalidInput

_NEO4J_NAMES = ("neo4j_uri", "neo4j_user", "neo4j_password", "neo4j_database", "neo4j_heap")
_NAMES = (*_NEO4J_NAMES, "admin_key", "read_key", "allowed_hosts")


def _variable(name: str) -> str:
    return f"APILOOM_{name.upper()}"


def default_cache() -> Path:
    return Path(os.environ.get("APILOOM_CACHE") or platformdirs.user_cache_path("apiloom")).expanduser()


@dataclass(frozen=True)
class Settings:
    home: Path
    cache: Path = field(default_factory=default_cache)
    """Downloads, shared by all homes."""
    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: str = field(default="", repr=False)
    neo4j_database: str | None = None
    neo4j_heap: str | None = None
    maven_url: str | None = field(default_factory=lambda: os.environ.get("APILOOM_MAVEN_URL"))
    admin_key: str | None = field(default=None, repr=False)
    """Replaces the generated key that writes over HTTP need."""
    read_key: str | None = field(default=None, repr=False)
    allowed_hosts: str = ""
    """Further names by which the HTTP server may be addressed, with commas between them."""

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        given: dict[str, Any] = {name: value for name in _NAMES if (value := environment.get(_variable(name)))}
        home = Path(environment.get("APILOOM_HOME") or platformdirs.user_data_path("apiloom"))
        return cls(home.expanduser().absolute(), **given)

    def environment(self) -> dict[str, str]:
        """For a process that should have these settings, whatever this one's environment says. It gets no keys."""
        names = ("home", "cache", "maven_url", *_NEO4J_NAMES)
        ours = {_variable(name) for name in (*names, *_NAMES)}
        inherited = {name: value for name, value in os.environ.items() if name not in ours}
        return inherited | {_variable(name): str(value) for name in names if (value := getattr(self, name))}

    def options(self, **overrides: Any) -> Options:
        """The training options of settings.toml, with any overrides that are not None."""
        file = self.home / "settings.toml"
        try:
            saved = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
            Options.model_validate(saved)
        except ValidationError as error:
            raise InvalidInput(f"{file}: {InvalidInput.from_validation(error)}") from None
        except ValueError as error:
            raise InvalidInput(f"{file}: {error}") from None
        try:
            return Options.model_validate(
                saved | {name: value for name, value in overrides.items() if value is not None}
            )
        except ValidationError as error:
            raise InvalidInput.from_validation(error) from None
