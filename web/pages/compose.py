"""Compose: from a requirement to a saved system. The address holds all of its state."""

from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, render_template, request, url_for

from ...app.answers import MAX_LIMIT
from ...app.recommending import RecommendRequest, recommend
from ...app.searching import ClassifyRequest, classify
from ...engine.catalogue import Catalogue, Names
from ...registry.errors import ApiloomError, InvalidInput
from ..site import workspace
from .wording import query_string

FURTHER_SERVICES = 6
SUGGESTED_CATEGORIES = 5
MIN_CATEGORY_CHANCE = 0.1
EXAMPLES = 3

pages = Blueprint("compose", __name__)


@dataclass(frozen=True)
class Plan:
    text: str = ""
    picked: tuple[str, ...] = ()
    dismissed: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    @property
    def choices(self) -> list[tuple[str, str]]:
        groups = {"with": self.picked, "without": self.dismissed, "category": self.categories}
        return [(name, value) for name, values in groups.items() for value in values]

    @property
    def url(self) -> str:
        return url_for("compose.page") + query_string([("q", self.text), *self.choices])

    def adding(self, field: str, *values: str) -> str:
        return replace(self, **{field: (*getattr(self, field), *values)}).url  # type: ignore[arg-type]

    def removing(self, field: str, value: str) -> str:
        return replace(self, **{field: tuple(v for v in getattr(self, field) if v != value)}).url  # type: ignore[arg-type]


@pages.get("/")
def page() -> tuple[str, int]:
    plan = Plan(request.args.get("q", "").strip())
    try:
        catalogue = workspace().models.current().model.catalogue
        notes: list[str] = []
        plan = Plan(
            plan.text,
            _known(catalogue.services, "with", notes),
            _known(catalogue.services, "without", notes),
            _known(catalogue.categories, "category", notes),
        )
        view: dict[str, Any] = _advice(plan) if plan.text else {"examples": _examples(catalogue), "notes": []}
        view["notes"] = list(dict.fromkeys([*notes, *view["notes"]]))
        for field in ("picked", "dismissed"):
            view[field] = [catalogue.service(catalogue.services.rows[id]) for id in getattr(plan, field)]
    except ApiloomError as error:
        return render_template("compose.html", plan=plan, error=error), error.status
    return render_template("compose.html", plan=plan, **view), 200


def _known(names: Names, parameter: str, notes: list[str]) -> tuple[str, ...]:
    """An old address may name what has gone since. The rest of it still works."""
    ids = []
    for reference in request.args.getlist(parameter):
        try:
            if id := names.find(reference):
                ids.append(id)
            else:
                notes.append(f"The registry has no {names.kind} {reference!r}, so it was left out.")
        except InvalidInput as ambiguity:
            notes.append(ambiguity.message)
    return tuple(dict.fromkeys(ids))


def _advice(plan: Plan) -> dict[str, Any]:
    body = {
        "description": plan.text,
        "services": plan.picked,
        "exclude": plan.dismissed,
        "categories": plan.categories,
    }
    stack = recommend(workspace(), RecommendRequest.parse(body | {"stack": True}))
    shown = {result["id"] for pick in stack["results"] for result in (pick, *pick.get("alternatives", ()))}
    ranked = recommend(
        workspace(), RecommendRequest.parse(body | {"limit": min(FURTHER_SERVICES + len(shown), MAX_LIMIT)})
    )
    return {
        "stack": stack["results"],
        "further": [result for result in ranked["results"] if result["id"] not in shown][:FURTHER_SERVICES],
        "suggested": _suggested_categories(plan, stack["results"]),
        "notes": stack["notes"] + ranked["notes"],
    }


def _suggested_categories(plan: Plan, stack: list[dict[str, Any]]) -> list[str]:
    """The classifier names the main one. A requirement has several parts, and the stack's services speak for those."""
    likely = classify(workspace(), ClassifyRequest.parse({"description": plan.text}))["results"]
    names = [category["name"] for category in likely if category["score"] >= MIN_CATEGORY_CHANCE]
    names += [name for service in stack for name in service["categories"][:1]]
    return [name for name in dict.fromkeys(names) if name not in plan.categories][:SUGGESTED_CATEGORIES]


def _examples(catalogue: Catalogue) -> list[Plan]:
    """Short descriptions of systems of several services, from all over this registry."""
    rows = range(0, len(catalogue.systems), max(1, len(catalogue.systems) // 60))
    systems = (catalogue.system(row) for row in rows)
    fitting = [s["description"] for s in systems if len(s["services"]) > 2 and 50 < len(s.get("description", "")) < 140]
    return [Plan(text) for text in fitting[:: max(1, len(fitting) // EXAMPLES)]][:EXAMPLES]
