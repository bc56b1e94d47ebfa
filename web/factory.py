"""The Flask application."""

from typing import Any

from flask import Flask, request
from werkzeug.exceptions import HTTPException

from ..app.recommending import RecommendRequest, recommend
from ..app.workspace import Workspace
from ..registry.errors import ApiloomError

MAX_BODY_BYTES = 1 << 20


def create_app(workspace: Workspace) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, TRUSTED_HOSTS=["localhost", "127.0.0.1"])

    @app.post("/api/v1/recommend")
    def post_recommend() -> dict[str, Any]:
        return recommend(workspace, RecommendRequest.parse(request.get_data()))

    @app.get("/readyz")
    def ready() -> dict[str, Any]:
        return {"ready": True, "model": workspace.models.current().manifest.training}

    @app.errorhandler(ApiloomError)
    def our_error(error: ApiloomError) -> tuple[dict[str, Any], int]:
        return error.body(), error.status

    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> tuple[dict[str, Any], int]:
        return {
            "error": {"code": error.name.lower().replace(" ", "_"), "message": error.description}
        }, error.code or 500

    return app
