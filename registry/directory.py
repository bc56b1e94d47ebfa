"""Resolving what people call a record to its id."""

import re
from collections.abc import Iterable
from functools import cached_property

from .errors import InvalidInput, UnknownName
from .records import name_key

MAX_IDS_SHOWN = 10


def original_id(id: str) -> str:
    """Without the suffix that sets a repeat apart."""
    return re.sub(r"~[0-9a-f]{8}$", "", id)


class Directory:
    """A reference resolves by id, then by a unique name or alias, then by an id in another letter case."""

    def __init__(self, kind: str, names_by_id: dict[str, list[str]]) -> None:
        self.kind = kind
        self._names_by_id = names_by_id

    @cached_property
    def _ids_by_name(self) -> dict[str, list[str]]:
        by_name = _group((name, id) for id, names in self._names_by_id.items() for name in names)
        groups = _group((id, id) for id in self._names_by_id) | by_name
        return {name: _meant(ids) if len(ids) > 1 else ids for name, ids in groups.items()}

    def find(self, reference: str, field: str | None = None) -> str | None:
        if reference in self._names_by_id:
            return reference
        ids = self._ids_by_name.get(name_key(reference.strip()), [])
        if len(ids) > 1:
            choices = f"{ids[:MAX_IDS_SHOWN]}{' or others' if len(ids) > MAX_IDS_SHOWN else ''}"
            raise InvalidInput(f"The {self.kind} {reference!r} is ambiguous; use one of the ids {choices}.", field)
        return ids[0] if ids else None

    def require(self, reference: str, field: str | None = None) -> str:
        id = self.find(reference, field)
        if id is None:
            raise UnknownName(self.kind, reference, (names[0] for names in self._names_by_id.values()), field)
        return id


def _meant(ids: list[str]) -> list[str]:
    """Of the repeats of one record, references mean the one that has the plain id."""
    return [min(ids)] if {original_id(id) for id in ids} == {min(ids)} else sorted(ids)


def _group(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, id in pairs:
        ids = groups.setdefault(name_key(name), [])
        if id not in ids[-1:]:
            ids.append(id)
    return groups
