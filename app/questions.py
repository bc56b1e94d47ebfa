"""The questions of a catalogue's owners: alternatives, duplicates and impact."""

import time
from contextlib import suppress
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ..engine.alternatives import Alternatives
from ..engine.catalogue import Catalogue
from ..engine.duplicates import Group, find_duplicates
from ..engine.impact import Affected, Dependencies
from ..registry.drafts import Name
from ..registry.errors import InvalidInput, NotTrained, UnknownName
from .answers import Limit, Request, kept_with, respond
from .workspace import Workspace

DEFAULT_GROUPS = 50


class AlternativesRequest(Request):
    id: Name = Field(description="The service to replace, by id, name or alias.")
    limit: Limit = 10


class DuplicatesRequest(Request):
    limit: Annotated[int, Field(ge=1, le=100_000)] = DEFAULT_GROUPS


class ImpactRequest(Request):
    id: Name = Field(description="A service, a provider, or a system that exposes services.")
    kind: Literal["service", "provider", "system"] | None = Field(None, description="For a name that several have.")


def alternatives(workspace: Workspace, service: str, limit: int | None = 10) -> dict[str, Any]:
    """Active services that do the same job."""
    request = AlternativesRequest.parse({"id": service, "limit": limit})
    model = workspace.models.current().model
    started = time.perf_counter()
    row = model.catalogue.services.row(request.id, "id")
    ranking = kept_with(model, Alternatives).rank(row, request.limit)
    response = respond(workspace, model.catalogue, ranking, "alternatives", started)
    return {"service": _summary(model.catalogue, row), **response}


def duplicates(workspace: Workspace, limit: int | None = DEFAULT_GROUPS) -> dict[str, Any]:
    """Groups of services that are probably the same, the surest first. `total` counts them all."""
    request = DuplicatesRequest.parse({"limit": limit})
    catalogue = _latest_catalogue(workspace)
    groups = kept_with(catalogue, _duplicate_groups)
    return {
        "groups": [
            {
                "services": [_summary(catalogue, row) for row in group.rows],
                "score": round(group.score, 3),
                "evidence": [
                    {"kind": reason.kind, "text": reason.text, "refs": reason.refs}
                    for match in group.matches
                    for reason in match.evidence
                ],
            }
            for group in groups[: request.limit]
        ],
        "total": len(groups),
    }


def impact(workspace: Workspace, name: str, kind: str | None = None) -> dict[str, Any]:
    """The systems that depend on a service or provider, directly or through what other systems expose."""
    request = ImpactRequest.parse({"id": name, "kind": kind})
    catalogue = _latest_catalogue(workspace)
    (kind, row), *others = _subjects(catalogue, request)
    dependencies = kept_with(catalogue, Dependencies)
    if kind == "provider":
        names, failing = catalogue.providers, np.flatnonzero(catalogue.provider == row).tolist()
    elif kind == "system":
        names, failing = catalogue.systems, dependencies.exposed_by(row)
    else:
        names, failing = catalogue.services, [row]
    systems = [_affected(catalogue, found) for found in dependencies.affected_by(failing)]
    owned: dict[str, list[str]] = {}
    for system in systems:
        if system["owner"]:
            owned.setdefault(system["owner"], []).append(system["id"])
    return {
        "subject": {"kind": kind, "id": names.ids[row], "name": names.names[row]},
        "services": [catalogue.services.ids[service] for service in failing],
        "systems": systems,
        "owners": [{"name": o, "systems": owned[o]} for o in sorted(owned, key=lambda o: (-len(owned[o]), o))],
        "notes": [f"A {other} has this name too. Ask for it with --kind {other}." for other, _ in others],
    }


def _latest_catalogue(workspace: Workspace) -> Catalogue:
    """The model's, if it has taken in every change. Otherwise it is read from the graph."""
    if not workspace.models.is_outdated():
        with suppress(NotTrained):
            return workspace.models.current().model.catalogue
    from ..graph.snapshots import read_snapshot

    return Catalogue.of(read_snapshot(workspace.graph))


def _duplicate_groups(catalogue: Catalogue) -> list[Group]:
    return find_duplicates([catalogue.service(row) for row in range(len(catalogue.services))])


def _subjects(catalogue: Catalogue, request: ImpactRequest) -> list[tuple[str, int]]:
    """What the name may mean: a service before a provider, and a system only if it is neither."""
    tables = [catalogue.services, catalogue.providers, catalogue.systems]
    tables = [names for names in tables if request.kind in (None, names.kind)]
    found: list[tuple[str, int]] = []
    ambiguity = None
    for names in tables:
        if names.kind == "system" and (found or ambiguity):
            break
        try:
            if (id := names.find(request.id, "id")) is not None:
                found.append((names.kind, names.rows[id]))
        except InvalidInput as error:
            ambiguity = error
    if not found:
        known = (name for names in tables for name in names.names)
        raise ambiguity or UnknownName(request.kind or "service or provider", request.id, known, "id")
    return found


def _affected(catalogue: Catalogue, found: Affected) -> dict[str, Any]:
    system = catalogue.system(found.system)
    return {
        "id": system["id"],
        "name": system["name"],
        "owner": system.get("owner"),
        "depth": found.depth,
        "uses": catalogue.services.ids[found.service],
        "through": None if found.through is None else catalogue.systems.ids[found.through],
    }


def _summary(catalogue: Catalogue, row: int) -> dict[str, Any]:
    service = catalogue.service(row)
    fields = {name: service.get(name) for name in ("id", "name", "status", "provider", "url", "source")}
    return fields | {
        "description": service.get("description", ""),
        "placeholder": service.get("placeholder", False),
        "uses": int(catalogue.use_counts[row]),
    }
