"""The records inside a model, so that answering needs no database."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
from scipy.sparse import csr_array

from ..registry.directory import Directory
from ..registry.records import Record, Status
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

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.ids)}

    @cached_property
    def directory(self) -> Directory:
        names = {id: [name, *self.aliases.get(id, ())] for id, name in zip(self.ids, self.names, strict=True)}
        return Directory(self.kind, names)

    def row(self, reference: str, field: str | None = None) -> int:
        """By id, name or alias. An unknown one raises an error that offers the closest names."""
        return self.rows[reference if reference in self.rows else self.directory.require(reference, field)]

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
        categories = Names("category", snapshot.categories, snapshot.categories, {})
        providers = Names("provider", snapshot.providers, snapshot.providers, {})
        aliases = {service.id: service.aliases for service in services if service.aliases}
        return cls(
            services=Names("service", snapshot.keys("Service"), [service.name for service in services], aliases),
            systems=Names("system", snapshot.keys("System"), [system.name for system in systems], {}),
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
