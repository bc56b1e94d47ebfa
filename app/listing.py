"""Reading the registry, a page at a time. It comes from Neo4j, so a write shows at once and no model is needed."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ..graph.nodes import service_from, system_from
from ..registry.drafts import Name
from ..registry.errors import NotFound
from ..registry.records import Kind, Record, Status, name_key
from .answers import Limit, Request
from .workspace import Workspace

MAX_OFFSET = 10**9
Group = Literal["category", "provider"]


class PageRequest(Request):
    q: Name | None = Field(None, description="A part of the name or id, in any letter case.")
    limit: Limit = 20
    offset: Annotated[int, Field(ge=0, le=MAX_OFFSET)] = 0

    def query_parameters(self) -> dict[str, Any]:
        names = ("q", "category", "provider", "owner", "source")
        return {field: name_key(value) if value and field in names else value for field, value in self}


class ServicesRequest(PageRequest):
    category: Name | None = None
    provider: Name | None = None
    status: Status | None = None
    source: Name | None = None
    sort: Literal["id", "name", "uses"] = Field("id", description="`uses` puts the most used first.")


class SystemsRequest(PageRequest):
    category: Name | None = None
    owner: Name | None = None
    service: Name | None = Field(None, description="The id of a service that they use.")
    source: Name | None = None
    sort: Literal["id", "name", "created"] = Field("id", description="`created` puts the newest first.")


class GroupsRequest(PageRequest):
    limit: Limit = 100
    sort: Literal["size", "name"] = Field("size", description="`size` puts those with the most records first.")


def list_records(workspace: Workspace, kind: Kind, request: ServicesRequest | SystemsRequest) -> dict[str, Any]:
    ((total, ids),) = workspace.graph.run(f"browse/{kind}_page", **request.query_parameters())
    return _page([record.as_json() for record in read_records(workspace, kind, ids)], total, request)


def list_groups(workspace: Workspace, kind: Group, request: GroupsRequest) -> dict[str, Any]:
    ((total, rows),) = workspace.graph.run(f"browse/{kind}_page", **request.query_parameters())
    return _page(rows, total, request)


def get_record(workspace: Workspace, kind: Kind, id: str) -> Record:
    for record in read_records(workspace, kind, [id]):
        return record
    raise NotFound(f"There is no {kind} with the id {id[:500]!r}.")


def read_records(workspace: Workspace, kind: Kind, ids: list[str]) -> list[Record]:
    """In the order of `ids`, without those that do not exist."""
    record_from = service_from if kind == "service" else system_from
    found = {row["record"]["id"]: row["record"] for row in workspace.graph.run(f"browse/{kind}s", ids=ids)}
    return [record_from(found[id]) for id in ids if id in found]


def use_counts(workspace: Workspace, service_ids: list[str]) -> dict[str, int]:
    return {row["id"]: row["uses"] for row in workspace.graph.run("browse/use_counts", ids=service_ids)}


def spelling_of(workspace: Workspace, kind: Group, name: str) -> str:
    for row in workspace.graph.run("browse/spelling", label=kind.title(), key=name_key(name)):
        return row["name"]
    raise NotFound(f"There is no {kind} named {name[:500]!r}.")


def _page(results: list[dict[str, Any]], total: int, request: PageRequest) -> dict[str, Any]:
    following = request.offset + request.limit
    return {
        "results": results,
        "total": total,
        "limit": request.limit,
        "offset": request.offset,
        "next_offset": following if following < total else None,
    }
