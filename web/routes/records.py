"""Reading and changing services and systems."""

from flask import Response, url_for

from ...app import editing, listing, responses
from ...app.keys import Role
from ...registry.drafts import ServiceFields, SystemFields
from ...registry.records import Kind
from ..operations import Json, json_response, route
from ..site import site, workspace

_SERVICE: Json = {
    "takes": ServiceFields,
    "role": Role.ADMIN,
    "example": {"name": "Tide Tables", "description": "High and low tides for any harbour.", "categories": ["Weather"]},
}
_SYSTEM: Json = {
    "takes": SystemFields,
    "role": Role.ADMIN,
    "example": {"name": "Surf Alert", "description": "Texts surfers when the tide is right.", "services": ["twilio"]},
}


@route("GET /services", "Services", responses.Services, takes=listing.ServicesRequest)
def list_services(request: listing.ServicesRequest) -> Json:
    """List services, a page at a time."""
    return listing.list_records(workspace(), "service", request)


@route("POST /services", "Services", responses.Service, statuses=(201,), **_SERVICE)
def create_service(body: Json) -> Response:
    """Create a service.

    Without an `id` it gets one from its name. If it exists already, the answer is 409.
    """
    return _put("service", None, body)


@route("GET /services/<id:id>", "Services", responses.Service)
def get_service(id: str) -> Json:
    """Read a service."""
    return listing.get_record(workspace(), "service", id).as_json()


@route("PUT /services/<id:id>", "Services", responses.Service, statuses=(200, 201), **_SERVICE)
def put_service(body: Json, id: str) -> Response:
    """Create or change a service.

    An absent field is kept, and null clears it. A record of another source than `default` needs its `source` named.
    """
    return _put("service", id, body)


@route("DELETE /services/<id:id>", "Services", responses.Deleted, role=Role.ADMIN)
def delete_service(id: str) -> Json:
    """Delete a service.

    One that systems still use stays as a placeholder.
    """
    return _delete("service", id)


@route("GET /systems", "Systems", responses.Systems, takes=listing.SystemsRequest)
def list_systems(request: listing.SystemsRequest) -> Json:
    """List systems, a page at a time."""
    return listing.list_records(workspace(), "system", request)


@route("POST /systems", "Systems", responses.System, statuses=(201,), **_SYSTEM)
def create_system(body: Json) -> Response:
    """Create a system.

    Without an `id` it gets one from its name. If it exists already, the answer is 409.
    """
    return _put("system", None, body)


@route("GET /systems/<id:id>", "Systems", responses.System)
def get_system(id: str) -> Json:
    """Read a system."""
    return listing.get_record(workspace(), "system", id).as_json()


@route("PUT /systems/<id:id>", "Systems", responses.System, statuses=(200, 201), **_SYSTEM)
def put_system(body: Json, id: str) -> Response:
    """Create or change a system.

    An absent field is kept, and null clears it. A service that the registry lacks becomes a placeholder.
    """
    return _put("system", id, body)


@route("DELETE /systems/<id:id>", "Systems", responses.Deleted, role=Role.ADMIN)
def delete_system(id: str) -> Json:
    """Delete a system."""
    return _delete("system", id)


def _put(kind: Kind, id: str | None, body: Json) -> Response:
    record, created = editing.put_record(workspace(), kind, id, body, only_new=id is None)
    site().after_write()
    if created:
        return json_response(record, 201, {"Location": url_for(f"api.get_{kind}", id=record["id"])})
    return json_response(record)


def _delete(kind: Kind, id: str) -> Json:
    outcome = editing.delete_record(workspace(), kind, id)
    site().after_write()
    return outcome
