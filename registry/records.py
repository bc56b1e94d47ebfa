"""Services and systems as the registry holds them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

DEFAULT_SOURCE = "default"
Status = Literal["active", "deprecated", "retired"]
Kind = Literal["service", "system"]


def name_key(name: str) -> str:
    """What two spellings of one name have in common. Cypher's `toLower` gives the same."""
    return name.lower()


@dataclass(slots=True)
class Record:
    kind: ClassVar[Kind]

    id: str
    name: str
    description: str = ""
    categories: list[str] = field(default_factory=list)
    url: str | None = None
    source: str | None = DEFAULT_SOURCE
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields that apiloom does not know, kept as they came."""

    def as_json(self) -> dict[str, Any]:
        """The record in the JSON Lines format, without its empty fields."""
        values = ((name, getattr(self, name)) for name in self.__dataclass_fields__ if name not in ("extra", "kind"))
        return {name: value for name, value in values if value or name == "services"} | self.extra


@dataclass(slots=True)
class Service(Record):
    kind: ClassVar[Kind] = "service"

    provider: str | None = None
    status: Status = "active"
    version: str | None = None
    aliases: list[str] = field(default_factory=list)
    operations: list[dict[str, Any]] = field(default_factory=list)
    placeholder: bool = False
    """Used by a system, but described by no source."""

    @classmethod
    def placeholder_for(cls, id: str, name: str | None = None) -> "Service":
        return cls(id, name or id, source=None, placeholder=True)


@dataclass(slots=True)
class System(Record):
    kind: ClassVar[Kind] = "system"

    services: list[str] = field(default_factory=list)
    exposes: list[str] = field(default_factory=list)
    owner: str | None = None
    created: str | None = None
    """An ISO date."""
