"""The overview: the registry and its model at a glance."""

from collections.abc import Iterator
from typing import Any

from flask import Blueprint, render_template

from ...app.browser import browser_link
from ...app.searching import list_topics
from ...app.statistics import statistics
from ...app.tasks import list_tasks
from ..site import workspace

pages = Blueprint("overview", __name__)


@pages.get("/overview")
def page() -> str:
    stats = statistics(workspace())
    model = stats["model"]
    return render_template(
        "overview.html",
        stats=stats,
        model=model,
        weights=_weights_by_name(model["weights"]) if model else {},
        topics=list_topics(workspace())["results"] if model else [],
        evaluations={subject: (report, dict(_tables(report))) for subject, report in stats["evaluations"].items()},
        task=next(iter(list_tasks(workspace(), limit=1)["results"]), None),
        browser=browser_link(workspace()),
    )


def _weights_by_name(weights: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    largest = max((abs(weight["weight"]) for weight in weights), default=0) or 1
    rows: dict[str, list[dict[str, Any]]] = {}
    for weight in weights:
        rows.setdefault(weight["name"], []).append(weight | {"share": abs(weight["weight"]) / largest})
    return rows


def _tables(report: dict[str, Any]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Each list of rows in a report. The weights have a panel of their own."""
    for name, rows in report.items():
        if name != "weights" and isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows):
            yield name, rows
