"""The checks before every request, and the headers on every response."""

from flask import Flask, Response, request

from ..app.keys import Role
from ..registry.errors import ApiloomError, InvalidInput
from .site import site

PASS_COOKIE = "apiloom_pass"
OPEN_ENDPOINTS = {"static", "health.live", "health.ready", "session.sign_in", "session.sign_out"}
"""All others need a reader, and those that write ask for more."""
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class Unauthorized(ApiloomError):
    code = "unauthorized"
    status = 401


class Forbidden(ApiloomError):
    code = "forbidden"
    status = 403


class UnknownHost(ApiloomError):
    code = "unknown_host"
    status = 400


def install_guards(app: Flask) -> None:
    app.before_request(_check_request)
    app.after_request(_add_headers)


def require(needed: Role) -> None:
    keys, key = site().keys, _bearer_key()
    if needed == Role.READER and keys.read is None:
        return
    if (role := keys.role(key, request.cookies.get(PASS_COOKIE, ""))) >= needed:
        return
    if role == Role.READER and keys.read and key and keys.role(key) == Role.READER:
        raise Forbidden("The read key cannot change anything. Use the admin key.")
    name = "admin" if needed == Role.ADMIN else "read"
    problem = f"That is not the {name} key." if key else f"This needs the {name} key."
    raise Unauthorized(f"{problem} Send it as `Authorization: Bearer KEY`.")


def _bearer_key() -> str:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def _check_request() -> None:
    hosts, headers = site().hosts, request.headers
    host = headers.get("Host", "localhost")  # Browsers always send one; a load balancer's probe may not.
    if not hosts.accepts(host):
        raise UnknownHost(f"This server does not answer to {host[:200]!r}. Add the name to APILOOM_ALLOWED_HOSTS.")
    if (origin := headers.get("Origin")) is not None and not hosts.accepts_origin(origin, host):
        raise Forbidden(f"Requests from pages of {origin[:200]!r} are refused.")
    try:
        request.query_string.decode()
    except UnicodeDecodeError:
        raise InvalidInput("The address is not UTF-8. Percent-encode its parameters.") from None
    if request.endpoint not in OPEN_ENDPOINTS:
        require(Role.READER)


def _add_headers(response: Response) -> Response:
    response.headers.extend(SECURITY_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
