"""The lists, and the page of each service, system, category and provider."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, render_template, request

from ...app.browser import browser_link
from ...app.listing import (
    GroupsRequest,
    ServicesRequest,
    SystemsRequest,
    get_record,
    list_groups,
    list_records,
    read_records,
    use_counts,
)
from ...app.neighbourhoods import NeighbourhoodRequest, NodeKind, browser_query, neighbourhood
from ...app.questions import alternatives, impact
from ...app.similar import similar
from ...registry.errors import ApiloomError
from ..site import workspace
from .pictures import picture_of
from .wording import PLURALS

PAGE_SIZE = 25
SHOWN = 6
_KINDS = {plural: kind for kind, plural in PLURALS.items()}

pages = Blueprint("records", __name__)


@pages.get("/<any(services, systems, categories, providers):plural>")
def listing(plural: str) -> str:
    given = {name: value for name, value in request.args.items() if value.strip()} | {"limit": PAGE_SIZE}
    return render_template("listing.html", kind=_KINDS[plural], page=_list(_KINDS[plural], **given))


@pages.get("/services/<id:id>")
def service(id: str) -> str:
    record = get_record(workspace(), "service", id)
    return _render(
        "service",
        id,
        record=record,
        alternatives=_optional(lambda: alternatives(workspace(), id, SHOWN)),
        impact=_optional(lambda: impact(workspace(), id, "service")),
    )


@pages.get("/systems/<id:id>")
def system(id: str) -> str:
    record = get_record(workspace(), "system", id)
    fields = record.as_json()
    return _render(
        "system",
        id,
        record=record,
        services=[service.as_json() for service in read_records(workspace(), "service", fields["services"])],
        similar=_optional(lambda: similar(workspace(), id, kind="system", limit=SHOWN)),
        impact=_optional(lambda: impact(workspace(), id, "system")) if fields.get("exposes") else None,
    )


@pages.get("/categories/<id:id>")
def category(id: str) -> str:
    return _render(
        "category",
        id,
        services=_list("service", category=id, limit=SHOWN),
        systems=_list("system", category=id, limit=SHOWN),
    )


@pages.get("/providers/<id:id>")
def provider(id: str) -> str:
    return _render(
        "provider",
        id,
        services=_list("service", provider=id, limit=SHOWN),
        systems=_list("system", owner=id, limit=SHOWN),
        impact=_optional(lambda: impact(workspace(), id, "provider")),
    )


def _list(kind: str, /, **given: Any) -> dict[str, Any]:
    if kind == "system":
        return list_records(workspace(), "system", SystemsRequest.parse({"sort": "created"} | given))
    if kind != "service":
        return list_groups(workspace(), "category" if kind == "category" else "provider", GroupsRequest.parse(given))
    page = list_records(workspace(), "service", ServicesRequest.parse({"sort": "uses"} | given))
    return page | {"uses": use_counts(workspace(), [service["id"] for service in page["results"]])}


def _render(kind: NodeKind, id: str, **view: Any) -> str:
    around = neighbourhood(workspace(), NeighbourhoodRequest.parse({"kind": kind, "id": id}))
    return render_template(
        f"{kind}.html",
        kind=kind,
        name=around["name"],
        picture=picture_of(around),
        browser=browser_link(workspace(), browser_query(kind, around["id"])),
        **view,
    )


def _optional(ask: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The record is worth showing even if there is no model, or the model has not taken it in yet."""
    try:
        return ask()
    except ApiloomError as error:
        return {"error": "The model has not taken in this record yet." if error.status == 400 else error.message}
