"""Signing a browser in, on a server that has a read key. The cookie lets it read, never write."""

import re

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from ...app.keys import Role
from ..guards import PASS_COOKIE
from ..site import site

PASS_SECONDS = 30 * 86_400
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]*")

pages = Blueprint("session", __name__)


@pages.post("/sign-in")
def sign_in() -> Response | tuple[str, int]:
    keys, target = site().keys, request.form.get("next", "")
    if keys.role(request.form.get("key", "").strip()) < Role.READER:
        return render_template("sign_in.html", next=target, refused=True), 401
    response = redirect(target if _LOCAL_PATH.fullmatch(target) else url_for("compose.page"), 303)
    if keys.read:
        secure = request.is_secure or request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(PASS_COOKIE, keys.browser_pass, PASS_SECONDS, secure=secure, httponly=True, samesite="Lax")
    return response


@pages.post("/sign-out")
def sign_out() -> Response:
    response = redirect(url_for("compose.page"), 303)
    response.delete_cookie(PASS_COOKIE)
    return response
