"""Search as you type."""

import re
from collections import Counter
from typing import Any

from flask import Blueprint, render_template, request

from ...app.answers import MAX_LIMIT
from ...app.searching import SearchRequest, search
from ...registry.errors import ApiloomError
from ..site import workspace

SHOWN = 20
FILTERS_OFFERED = 8
_PARAMETERS = ("category", "provider", "method", "include_retired")

pages = Blueprint("search", __name__)


@pages.get("/search")
def page() -> tuple[str, int]:
    query = request.args.get("q", "").strip()
    chosen = {name: value for name in _PARAMETERS if (value := request.args.get(name))}
    view: dict[str, Any] = {"query": query, "chosen": chosen}
    try:
        view["size"] = len(workspace().models.current().model.catalogue.services)
        if query:
            body = {"query": query, "limit": request.args.get("limit") or SHOWN, **chosen}
            view |= _hits(SearchRequest.parse(body))
    except ApiloomError as error:
        return render_template("search.html", error=error, **view), error.status
    return render_template("search.html", **view), 200


def _hits(asked: SearchRequest) -> dict[str, Any]:
    response = search(workspace(), asked)
    results = response["results"]
    typed = re.findall(r"[^\W_]+", asked.query)  # A name's words may be unfinished, and so unknown to the index.
    for result in results:
        refs = {reason["kind"]: reason["refs"] for reason in result["reasons"]}
        result["words"] = refs.get("keywords", []) + (typed if "name" in refs else [])
    offered = {
        "category": Counter(name for result in results for name in result["categories"]),
        "provider": Counter(result["provider"] for result in results if result["provider"]),
    }
    return response | {
        "offered": {name: counts.most_common(FILTERS_OFFERED) for name, counts in offered.items()},
        "may_have_more": len(results) == asked.limit < MAX_LIMIT,
    }
