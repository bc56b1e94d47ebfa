"""Recommending services for a requirement."""

import time
from typing import Any

import numpy as np
from pydantic import Field

from ..engine.recommenders import RECOMMENDERS, best_stack
from ..registry.errors import InvalidInput
from .answers import Limit, NameList, Request, RequestText, choose, respond
from .workspace import Workspace


class RecommendRequest(Request):
    description: RequestText = Field(description="What the system should do.")
    categories: NameList = Field([], description="Categories of the system, in any letter case.")
    services: NameList = Field(
        [], description="Services already chosen, by id, name or alias. They are never returned."
    )
    exclude: NameList = Field([], description="Services not to return.")
    stack: bool = Field(False, description="A small set that covers the needs, with rivals as `alternatives`.")
    limit: Limit = 10
    method: str = Field("best", max_length=50, json_schema_extra={"enum": [*RECOMMENDERS]})
    include_retired: bool = False


def recommend(workspace: Workspace, request: RecommendRequest) -> dict[str, Any]:
    recommender = choose(RECOMMENDERS, request.method)
    if request.stack:
        if request.method.lower() != "best":
            raise InvalidInput("Only the method `best` makes stacks.", "stack")
        recommender = best_stack
    model = workspace.models.current().model
    started = time.perf_counter()
    catalogue = model.catalogue
    given = catalogue.services.rows_of(request.services, "services")
    allowed = np.ones(len(catalogue.services), bool) if request.include_retired else ~catalogue.retired
    allowed[given] = allowed[catalogue.services.rows_of(request.exclude, "exclude")] = False
    requirement = model.requirement(
        request.description, catalogue.categories.rows_of(request.categories, "categories"), given
    )
    ranking = recommender(model, requirement, allowed, request.limit)
    for hit in ranking.hits:
        hit.details.setdefault("probability", None)
    return respond(workspace, catalogue, ranking, request.method.lower(), started)
