"""What lies around one node of the registry: the heaviest neighbours of each relation, and how many there are."""

from typing import Any, Literal

from pydantic import Field

from .. import cypher
from ..registry.drafts import Name
from .answers import Limit, Request
from .listing import get_record, spelling_of
from .workspace import Workspace

NodeKind = Literal["service", "system", "category", "provider"]
_LINKS = ":USES|EXPOSES|LABELED_WITH|PROVIDES|OWNS"

RELATIONS: dict[NodeKind, dict[str, tuple[NodeKind, str, str]]] = {
    # The neighbours' kind, the relation's title, and what a neighbour's weight counts.
    "service": {
        "used_by": ("system", "Used by", "services used"),
        "used_with": ("service", "Used together with", "systems that use both"),
        "exposed_by": ("system", "Exposed by", "services used"),
        "provider": ("provider", "Provided by", ""),
        "categories": ("category", "In the categories", ""),
    },
    "system": {
        "uses": ("service", "Uses", "systems that use it"),
        "shares_services": ("system", "Shares services with", "services in common"),
        "exposes": ("service", "Exposes", "systems that use it"),
        "owner": ("provider", "Owned by", ""),
        "categories": ("category", "In the categories", ""),
    },
    "category": {
        "services": ("service", "Services", "systems that use it"),
        "systems": ("system", "Systems", "services used"),
        "providers": ("provider", "Providers", "services in this category"),
        "categories": ("category", "Often labelled with", "records in both"),
    },
    "provider": {
        "provides": ("service", "Provides", "systems that use it"),
        "used_by": ("system", "Its services are used by", "of its services used"),
        "owns": ("system", "Owns", "services used"),
        "categories": ("category", "Works in", "of its services"),
    },
}


class NeighbourhoodRequest(Request):
    id: Name = Field(description="The id of a service or system, or the name of a category or provider.")
    kind: NodeKind = "service"
    limit: Limit = Field(8, description="How many neighbours of each relation.")


def neighbourhood(workspace: Workspace, request: NeighbourhoodRequest) -> dict[str, Any]:
    if request.kind == "service" or request.kind == "system":
        id, name = request.id, get_record(workspace, request.kind, request.id).name
    else:
        id = name = spelling_of(workspace, request.kind, request.id)
    rows = workspace.graph.run(f"browse/around_{request.kind}", id=id, limit=request.limit)
    found = {row["relation"]: {"total": row["total"], "nodes": row["nodes"]} for row in rows}
    groups = [
        {"relation": relation, "kind": kind, "title": title, "weighed_by": weighed_by, **found[relation]}
        for relation, (kind, title, weighed_by) in RELATIONS[request.kind].items()
        if relation in found
    ]
    return {"kind": request.kind, "id": id, "name": name, "groups": groups}


def browser_query(kind: NodeKind, id: str) -> str:
    """Cypher for a person to run in Neo4j Browser. An address cannot carry parameters, so the id is written in."""
    key = "id" if kind in ("service", "system") else "name"
    return f"MATCH path = (:{kind.title()} {{{key}: {cypher.literal(id)}}})-[{_LINKS}]-()\nRETURN path LIMIT 100"
