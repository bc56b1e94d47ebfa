"""The records inside a model, so that answering needs no database."""

import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
from scipy.sparse import csr_array

from ..registry.directory import Directory
from ..registry.errors import UnknownName
from ..registry.records import Record, Status, name_key
from ..registry.snapshot import Snapshot, incidence
from .arrays import compact
from .storage import Texts

STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass
class Names:
    """Nodes of one label, and the row of each."""

    kind: str
    ids: list[str]
    names: list[str]
    aliases: dict[str, list[str]]
    keys: np.ndarray
    """Sorted hashes of every id, name and alias, so that no process has to index them all to look up one."""
    key_rows: np.ndarray

    @classmethod
    def of(cls, kind: str, ids: list[str], names: list[str], aliases: dict[str, list[str]]) -> "Names":
        spellings = [*ids, *names, *(alias for id in ids for alias in aliases.get(id, ()))]
        rows = [*range(len(ids)), *range(len(ids)), *(row for row, id in enumerate(ids) for _ in aliases.get(id, ()))]
        keys = np.fromiter(map(_key, spellings), np.int64)
        order = np.argsort(keys, kind="stable")
        return cls(kind, ids, names, aliases, keys[order], np.array(rows, np.int32)[order])

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.ids)}

    def find(self, reference: str, field: str | None = None) -> str | None:
        """The id that an id, name or alias stands for."""
        key = _key(reference)
        rows = self.key_rows[self.keys.searchsorted(key) : self.keys.searchsorted(key, "right")].tolist()
        names = {self.ids[row]: [self.names[row], *self.aliases.get(self.ids[row], ())] for row in rows}
        return Directory(self.kind, names).find(reference, field)

    def row(self, reference: str, field: str | None = None) -> int:
        """By id, name or alias. An unknown one raises an error that offers the closest names."""
        if (id := self.find(reference, field)) is None:
            raise UnknownName(self.kind, reference, self.names, field)
        return self.rows[id]

    def rows_of(self, references: list[str], field: str | None = None) -> np.ndarray:
        return np.array(list(dict.fromkeys(self.row(reference, field) for reference in references)), np.int64)


@dataclass
class Catalogue:
    services: Names
    systems: Names
    categories: Names
    providers: Names
    service_records: Texts
    system_records: Texts
    uses: csr_array
    """systems x services"""
    users: csr_array
    """services x systems"""
    service_categories: csr_array
    system_categories: csr_array
    primary_category: np.ndarray
    """Of each service, or -1; likewise `provider`."""
    provider: np.ndarray
    status: np.ndarray
    """Positions in STATUSES."""
    placeholder: np.ndarray

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Catalogue":
        services, systems = snapshot.services, snapshot.systems
        categories = Names.of("category", snapshot.categories, snapshot.categories, {})
        providers = Names.of("provider", snapshot.providers, snapshot.providers, {})
        aliases = {service.id: service.aliases for service in services if service.aliases}
        return cls(
            services=Names.of("service", snapshot.keys("Service"), [service.name for service in services], aliases),
            systems=Names.of("system", snapshot.keys("System"), [system.name for system in systems], {}),
            categories=categories,
            providers=providers,
            service_records=Texts.of(map(_as_json, services)),
            system_records=Texts.of(map(_as_json, systems)),
            uses=compact(snapshot.uses),
            users=compact(snapshot.uses.T),
            service_categories=compact(incidence([service.categories for service in services], snapshot.categories)),
            system_categories=compact(incidence([system.categories for system in systems], snapshot.categories)),
            primary_category=np.array(
                [categories.rows[s.categories[0]] if s.categories else -1 for s in services], int
            ),
            provider=np.array([providers.rows[s.provider] if s.provider else -1 for s in services], int),
            status=np.array([STATUSES.index(service.status) for service in services], np.int8),
            placeholder=np.array([service.placeholder for service in services], bool),
        )

    def service(self, row: int) -> dict[str, Any]:
        """The record in the JSON Lines format."""
        return json.loads(self.service_records[row])

    def system(self, row: int) -> dict[str, Any]:
        return json.loads(self.system_records[row])

    @cached_property
    def use_counts(self) -> np.ndarray:
        return np.diff(self.users.indptr).astype(np.float32)

    @cached_property
    def retired(self) -> np.ndarray:
        return self.status == STATUSES.index("retired")


def _as_json(record: Record) -> str:
    return json.dumps(record.as_json())


def _key(name: str) -> int:
    return zlib.crc32(name_key(name.strip()).encode(errors="replace"))
