"""The PathSim neighbours of a system or a service. It reads the model, not the graph."""

import time
from typing import Any

from pydantic import Field

from ..engine.catalogue import Catalogue, Names
from ..engine.lookalikes import Lookalikes
from ..engine.ranking import Hit, Ranking
from ..registry.drafts import Name
from ..registry.errors import InvalidInput, UnknownName
from ..registry.metapaths import PAPER_PATHS, MetaPath
from ..registry.records import Kind
from .answers import Limit, Request, respond
from .workspace import Workspace

DEFAULT_PATHS = {"system": ("p3", "p1"), "service": ("p3", "p1", "p6")}
"""The first that finds a neighbour is taken: most services have no system."""
SERVICE_PATHS = {
    "p1": "Service-Category-Service",
    "p3": "Service-System-Service",
    "p4": "Service-System-Category-System-Service",
    "p6": "Service-Provider-Service",
}


class SimilarRequest(Request):
    id: Name = Field(description="A system or a service, by id, name or alias.")
    path: Name | None = Field(None, description="p1, p3, p4, p6, or a pattern such as Service-System-Service.")
    kind: Kind | None = Field(None, description="Needed only when a system and a service have the same name.")
    limit: Limit = 10


def similar(
    workspace: Workspace, name: str, path: str | None = None, kind: str | None = None, limit: int | None = 10
) -> dict[str, Any]:
    request = SimilarRequest.parse({"id": name, "path": path, "kind": kind, "limit": limit})
    catalogue = workspace.models.current().model.catalogue
    started = time.perf_counter()
    names, row, notes = _find(catalogue, request)
    for choice in [request.path] if request.path else DEFAULT_PATHS[names.kind]:
        along = MetaPath.parse_any(SERVICE_PATHS.get(choice.lower(), choice) if names.kind == "service" else choice)
        if hits := Lookalikes.along(along, catalogue).nearest(row, request.limit):
            break
    else:
        notes.append(f"No other {names.kind} is linked to {names.names[row]} along {along.pattern}.")
    is_service = names.kind == "service"
    response = respond(workspace, catalogue, Ranking(hits if is_service else [], notes), "pathsim", started)
    if not is_service:
        response["results"] = [_system_result(catalogue, hit) for hit in hits]
    return {"id": names.ids[row], "name": names.names[row], "kind": names.kind, "path": along.pattern, **response}


def _find(catalogue: Catalogue, request: SimilarRequest) -> tuple[Names, int, list[str]]:
    """An id wins over a name. After that the paper's paths mean a system, and no path means a service."""
    everything = [catalogue.systems, catalogue.services] if request.path else [catalogue.services, catalogue.systems]
    kind = _kind(request)
    searched = [names for names in everything if kind in (None, names.kind)]
    found = [names for names in searched if request.id in names.rows]
    found = found or [names for names in searched if names.find(request.id, "id")]
    if not found:
        known = (name for names in searched for name in names.names)
        raise UnknownName(kind or "system or service", request.id, known, "id")
    notes = [f"{request.id!r} is also a {other.kind}; set the kind to {other.kind} for that." for other in found[1:]]
    return found[0], found[0].row(request.id, "id"), notes


def _kind(request: SimilarRequest) -> str | None:
    if not request.path or request.path.lower() in PAPER_PATHS:
        return request.kind
    kind = MetaPath.parse_any(request.path).labels[0].lower()
    if request.kind not in (None, kind):
        raise InvalidInput(f"{request.path} compares {kind}s, not {request.kind}s.", "path")
    return kind


def _system_result(catalogue: Catalogue, hit: Hit) -> dict[str, Any]:
    system = catalogue.system(hit.row)
    return {
        "id": system["id"],
        "name": system["name"],
        "description": system.get("description", ""),
        "url": system.get("url"),
        "categories": system.get("categories", []),
        "services": system["services"],
        "score": round(hit.score, 6),
        "reasons": [{"kind": reason.kind, "text": reason.text, "refs": reason.refs} for reason in hit.reasons],
    }
