"""Records that come with the same id. Identical ones collapse, and each differing one gets an id that lasts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from typing import Any

from .directory import original_id
from .drafts import MAX_NAME_LENGTH, Draft
from .formats.documents import short_digest
from .records import Kind, Record

MAX_COMPARISONS = 2500


def settle_repeats(
    drafts: list[Draft], stored: Iterable[Record], id_of: Callable[[Draft], str]
) -> tuple[list[Draft], list[dict[str, Any]]]:
    """The drafts with their final ids, and a report of each id that was repeated."""
    groups: dict[tuple[Kind, str], list[Draft]] = defaultdict(list)
    for draft in drafts:
        if draft.foreign:
            groups[draft.kind, id_of(draft)].append(draft)
    families: dict[tuple[Kind, str], dict[str, Record]] = defaultdict(dict)
    for record in stored:
        if (key := (record.kind, record.id)) not in groups:
            key = (record.kind, original_id(record.id))
        families[key][record.id] = record
    settled: dict[int, str] = {}
    report = []
    for (kind, stated), group in groups.items():
        ids = _assign(stated, group, families[kind, stated])
        settled.update(zip(map(id, group), ids, strict=True))
        if len(group) > 1:
            report.append({"kind": kind, "id": stated, "ids": sorted(set(ids)), "where": [d.where for d in group]})
    return [_with_id(draft, settled) if draft.foreign else draft for draft in drafts], report


def _with_id(draft: Draft, settled: dict[int, str]) -> Draft:
    fields = draft.fields | {"id": settled[id(draft)]}
    if draft.implements:
        fields["exposes"] = [*fields["exposes"], settled[id(draft.implements)]]
    return replace(draft, fields=fields)


def _assign(plain: str, group: list[Draft], family: dict[str, Record]) -> list[str]:
    """One keeps the plain id, which references mean. The others get a digest of what they first said.

    A stored record keeps its id when it is edited, and when other repeats come or go.
    """
    if len(group) == 1 and family.keys() <= {plain}:
        return [plain]
    suffixed = [f"{plain[: MAX_NAME_LENGTH - 9]}~{digest}" for digest in _digests(group)]
    variants = dict(sorted(zip(suffixed, group, strict=True), key=lambda pair: (_is_ending(pair[1]), pair[0])))
    ids = {variant: variant for variant in variants if variant in family}
    new, vacant = [v for v in variants if v not in ids], sorted(family.keys() - ids.keys())
    pairs = product(new, vacant) if len(new) * len(vacant) <= MAX_COMPARISONS else zip(new, vacant, strict=False)
    taken = set(ids)
    for variant, stored_id in sorted(pairs, key=lambda pair: -_likeness(variants[pair[0]], family[pair[1]])):
        if variant not in ids and stored_id not in taken:
            ids[variant] = stored_id
            taken.add(stored_id)
    if plain not in taken and (unplaced := [variant for variant in new if variant not in ids]):
        ids[unplaced[0]] = plain
    return [ids.get(variant, variant) for variant in suffixed]


def _digests(group: list[Draft]) -> list[str]:
    """A system takes that of the service it implements, where this tells the same repeats apart, so their ids agree."""
    own = [short_digest([draft.fields, draft.extra]) for draft in group]
    shared = [short_digest([draft.fields, draft.extra]) for draft in (one.implements or one for one in group)]
    return shared if len(set(shared)) == len(set(own)) == len(set(zip(own, shared, strict=True))) else own


def _is_ending(draft: Draft) -> bool:
    return (draft.implements or draft).fields.get("status") in ("deprecated", "retired")


def _likeness(draft: Draft, record: Record) -> float:
    from rapidfuzz import fuzz

    def same(given: Any, stored: Any) -> bool:
        if isinstance(given, list) and isinstance(stored, list):
            return sorted(str(item).lower() for item in given) == sorted(str(item).lower() for item in stored)
        return (given or None) == (stored or None)

    fields = sum(same(value, getattr(record, name)) for name, value in draft.fields.items() if name != "id")
    extras = sum(same(value, record.extra.get(name)) for name, value in draft.extra.items())
    return fields + extras + fuzz.ratio((draft.fields.get("description") or "")[:1000], record.description[:1000]) / 50
