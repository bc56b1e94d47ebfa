"""Every failure as the one JSON error shape or, for a browser that asked for a page, as a page."""

import logging

from flask import Flask, Response, g, make_response, render_template, request
from werkzeug.exceptions import BadRequest, HTTPException, MethodNotAllowed

from ..registry.errors import ApiloomError
from .operations import API_ROOT, json_response

RETRY_SECONDS = 2
_CODES = {413: "too_large", 416: "range_not_satisfiable"}
_TITLES = {403: "Not allowed", 404: "Not found", 500: "Something went wrong", 503: "Not available just now"}

log = logging.getLogger("apiloom")


def install_error_handlers(app: Flask) -> None:
    app.register_error_handler(ApiloomError, error_response)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Exception, _unexpected_error)


def _error_of(status: int, code: str, message: str) -> ApiloomError:
    error = ApiloomError(message)
    error.status, error.code = status, code
    return error


def error_response(error: ApiloomError) -> Response:
    response = _page(error) if _wants_page() else json_response(error.body(), error.status)
    if error.status == 503:
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    return response


def _wants_page() -> bool:
    if isinstance(request.routing_exception, BadRequest):  # Flask can build no link for a malformed Host.
        return False
    return not request.path.startswith(API_ROOT) and "text/html" in request.headers.get("Accept", "")


def _page(error: ApiloomError) -> Response:
    if error.status == 401:
        return make_response(render_template("sign_in.html", next=request.full_path), 401)
    title = _TITLES.get(error.status, "That request was refused")
    return make_response(render_template("error.html", title=title, error=error), error.status)


def _http_error(cause: HTTPException) -> Response:
    status = cause.code or 500
    message = "Nothing is at this address. /docs lists the routes." if status == 404 else cause.description or ""
    code = _CODES.get(status) or cause.name.lower().replace(" ", "_")
    response = error_response(_error_of(status, code, message))
    if isinstance(cause, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(cause.valid_methods or ()))
    return response


def _unexpected_error(cause: Exception) -> Response:
    log.error("Request %s to %s failed", g.request_id, request.url_rule, exc_info=cause)
    message = f"apiloom failed to answer. The server's log has the cause, under the request id {g.request_id}."
    return error_response(_error_of(500, "internal_error", message))
