"""recommend."""

from typing import Annotated

import typer

from ..common import AsJson, Batch, IncludeRetired, Limit, answer_requests, app, open_workspace
from ..output import print_results


@app.command()
def recommend(
    text: Annotated[str | None, typer.Argument(help="What the system should do.")] = None,
    categories: Annotated[list[str] | None, typer.Option("--category", help="Its category. Repeatable.")] = None,
    services: Annotated[list[str] | None, typer.Option("--with", help="A service already chosen. Repeatable.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(help="A service not to return. Repeatable.")] = None,
    stack: Annotated[bool, typer.Option("--stack", help="A small set that covers the needs, rivals grouped.")] = False,
    method: Annotated[str | None, typer.Option(help="best (the default), isrec or popular.")] = None,
    limit: Limit = None,
    include_retired: IncludeRetired = False,
    batch: Batch = None,
    as_json: AsJson = False,
) -> None:
    """Name the services to build a system with, and say why."""
    from ...app import recommending

    workspace = open_workspace()
    body = {
        "description": text,
        "categories": categories,
        "services": services,
        "exclude": exclude,
        "stack": stack,
        "method": method,
        "limit": limit,
        "include_retired": include_retired,
    }
    answer_requests(
        lambda body: recommending.recommend(workspace, recommending.RecommendRequest.parse(body)),
        "description",
        body,
        batch,
        as_json,
        print_results,
    )
