"""The record rules: what a set of drafts changes in what is stored."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from .directory import Directory, original_id
from .drafts import Draft, Mention
from .errors import InvalidInput
from .records import DEFAULT_SOURCE, Kind, Record, Service, System, name_key
from .repeats import settle_repeats

REFERENCE_FIELDS = ("services", "exposes")
RECORD_TYPES: dict[Kind, type[Record]] = {"service": Service, "system": System}
Key = tuple[Kind, str]


@dataclass
class Holdings:
    """The stored records that a change may touch, and the spelling of every category and provider."""

    records: dict[Key, Record]
    categories: list[str]
    providers: list[str]


@dataclass
class Changes:
    created: list[Record] = field(default_factory=list)
    updated: list[Record] = field(default_factory=list)
    removed: list[Record] = field(default_factory=list)
    unchanged: list[Record] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """One message for each record that belongs to another source."""
    placeholders: list[str] = field(default_factory=list)
    """Ids of the services that these records use and nothing describes."""
    repeats: list[dict[str, Any]] = field(default_factory=list)
    """Each id that several records of a foreign format came with, and the ids that they have now."""

    def __bool__(self) -> bool:
        return bool(self.created or self.updated or self.removed)

    def counts(self, kind: Kind) -> dict[str, int]:
        """Placeholders are reported apart, so they are not counted here."""
        groups = {
            "created": self.created,
            "updated": self.updated,
            "unchanged": self.unchanged,
            "removed": self.removed,
        }
        return {
            outcome: sum(record.kind == kind and not is_placeholder(record) for record in records)
            for outcome, records in groups.items()
        }


def is_placeholder(record: Record | None) -> bool:
    return isinstance(record, Service) and record.placeholder


def id_from_name(name: str) -> str:
    return name_key(name).replace(" ", "-")


def mentioned_names(drafts: Iterable[Draft], kind: Kind) -> list[str]:
    """The ids and names, as keys, of every record of this kind that planning these drafts may look up."""
    names: set[str] = set()
    for draft in drafts:
        if draft.kind == kind:
            id, name = draft.fields.get("id"), draft.fields.get("name")
            names.update([id] if id else [name, id_from_name(name)])  # type: ignore[list-item, arg-type]
            if draft.foreign and name:
                names.add(name)  # Finds its repeats, whose ids are not known yet.
        elif kind == "service":
            names.update(reference for name in REFERENCE_FIELDS for reference in draft.fields.get(name) or ())
            names.update(id for mention in (draft.mentions or {}).values() for id in mention.other_ids)
    return list({name_key(name) for name in names})


def plan_changes(drafts: list[Draft], stored: Holdings, source: str | None = None, prune: bool = False) -> Changes:
    """`source` overrides the records' own. With `prune`, its stored records that no draft lists are removed."""
    return _Planner(stored, source).plan(drafts, prune)


class _Planner:
    def __init__(self, stored: Holdings, source: str | None) -> None:
        self.stored = stored.records
        self.source = source
        self.categories = {name_key(name): name for name in reversed(stored.categories)}
        self.providers = {name_key(name): name for name in reversed(stored.providers)}
        self.planned: dict[Key, Record] = {}
        self.first_draft: dict[Key, Draft] = {}
        self.problems: list[str] = []
        self.changes = Changes()
        named = [record for record in self.stored.values() if record.source in (None, source or DEFAULT_SOURCE)]
        uses = Counter((record.kind, name_key(record.name)) for record in named)
        self.ids_by_name = {(r.kind, name_key(r.name)): r.id for r in named if uses[r.kind, name_key(r.name)] == 1}

    def plan(self, drafts: list[Draft], prune: bool) -> Changes:
        if any(draft.foreign for draft in drafts):
            owned = (record for record in self.stored.values() if record.source == (self.source or DEFAULT_SOURCE))
            drafts, self.changes.repeats = settle_repeats(drafts, owned, self.stated_id)
        for draft in drafts:
            self.merge(draft)
        if prune:
            self.changes.removed = [
                record
                for key, record in self.stored.items()
                if record.source == self.source and key not in self.planned
            ]
        self.resolve_references()
        if self.problems:
            raise InvalidInput.from_problems(self.problems)
        for key, record in self.planned.items():
            before = self.stored.get(key)
            if before is None:
                self.changes.created.append(record)
            else:
                (self.changes.unchanged if before == record else self.changes.updated).append(record)
        return self.changes

    def merge(self, draft: Draft) -> None:
        fields = dict(draft.fields)
        id = fields.pop("id", None) or self.id_for(draft.kind, fields["name"])
        key = (draft.kind, id)
        if fields.pop("placeholder", False):
            if key not in self.stored:
                self.planned.setdefault(key, Service.placeholder_for(id, fields.get("name")))
            return
        first = self.first_draft.setdefault(key, draft)
        if first is not draft:
            if (first.fields, first.extra) != (draft.fields, draft.extra):
                self.problems.append(
                    f"{draft.where}: the {draft.kind} {id!r} is described differently at {first.where}"
                )
            return
        fields["source"] = self.source or fields.get("source") or DEFAULT_SOURCE
        before = self.stored.get(key)
        if before is None or is_placeholder(before):
            before = RECORD_TYPES[draft.kind](id, id)
        elif before.source != fields["source"]:
            self.changes.refused.append(
                f"{draft.where}: the {draft.kind} {id!r} belongs to the source {before.source!r} and was left as it is"
            )
            return
        extra = before.extra | draft.extra
        if draft.foreign:
            extra = {name: value for name, value in extra.items() if value is not None or name not in draft.extra}
        self.planned[key] = replace(before, **self.normalise(fields, draft.kind, id), extra=extra)

    def stated_id(self, draft: Draft) -> str:
        return draft.fields.get("id") or original_id(self.id_for(draft.kind, draft.fields["name"]))

    def id_for(self, kind: Kind, name: str) -> str:
        return self.ids_by_name.get((kind, name_key(name))) or id_from_name(name)

    def normalise(self, fields: dict[str, Any], kind: Kind, id: str) -> dict[str, Any]:
        for name, value in fields.items():
            if value is None:
                fields[name] = getattr(RECORD_TYPES[kind](id, id), name)
            elif name == "categories":
                fields[name] = list(dict.fromkeys(self.categories.setdefault(name_key(c), c) for c in value))
            elif name in ("provider", "owner"):
                fields[name] = self.providers.setdefault(name_key(value), value)
        return fields

    def resolve_references(self) -> None:
        services = {r.id: r for r in (self.stored | self.planned).values() if isinstance(r, Service)}
        leaving = {record.id for record in self.changes.removed if record.kind == "service"}
        # A service on its way out, or a placeholder, must not make its successor's name ambiguous.
        described = {id: [s.name, *s.aliases] for id, s in services.items() if not s.placeholder and id not in leaving}
        directory = Directory("service", described)
        spellings = {name_key(id): id for id in services}
        repeats = {original_id(id): id for id in sorted(described, reverse=True) if "~" in id}
        placeholders: dict[str, str] = {}

        def resolve(reference: str, mention: Mention | None) -> str:
            if mention:
                others = (spellings.get(name_key(id)) for id in (reference, *mention.other_ids))
                found = next((id for id in (reference, repeats.get(reference), *others) if id in described), None)
            else:
                found = reference if reference in services else directory.find(reference)
            id = found or spellings.setdefault(name_key(reference), reference)
            if id not in described:
                placeholders.setdefault(id, mention.name if mention else id)
            return id

        for key, draft in self.first_draft.items():
            system = self.planned.get(key)
            for name in REFERENCE_FIELDS:
                if system is None or not draft.fields.get(name):
                    continue
                try:
                    ids = {resolve(ref, (draft.mentions or {}).get(ref)) for ref in draft.fields[name]}
                except InvalidInput as error:
                    self.problems.append(f"{draft.where}: {error}")
                    continue
                setattr(system, name, sorted(ids))
        for id in sorted(placeholders.keys() - services.keys()):
            self.planned["service", id] = Service.placeholder_for(id, placeholders[id])
        self.changes.placeholders = sorted(placeholders)
