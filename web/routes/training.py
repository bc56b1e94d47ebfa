"""Training in the background, and what it learned."""

from flask import Response, url_for

from ...app import responses, searching, tasks
from ...app.keys import Role
from ..operations import Json, json_response, route
from ..site import workspace


@route("POST /train", "Model", responses.Task, role=Role.ADMIN, statuses=(202,))
def train() -> Response:
    """Start training, with the options of the home's settings.toml.

    One training runs at a time. The present model answers until the new one replaces it.
    """
    task = tasks.start_training(workspace(), workspace().server_pid)
    return json_response(task, 202, {"Location": url_for("api.get_task", id=task["id"])})


@route("GET /tasks", "Model", responses.Tasks)
def list_tasks() -> Json:
    """List the latest tasks, the newest first."""
    return tasks.list_tasks(workspace())


@route("GET /tasks/<id>", "Model", responses.Task)
def get_task(id: str) -> Json:
    """A task's progress, and in the end its result or error."""
    return tasks.get_task(workspace(), id)


@route("GET /topics", "Model", responses.Topics)
def list_topics() -> Json:
    """List the topics that bi-SWTM found."""
    return searching.list_topics(workspace())
