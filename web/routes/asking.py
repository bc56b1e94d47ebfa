"""Questions that the model answers, with no database."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from ...app import questions, recommending, responses, searching, similar
from ...app.answers import Request, RequestText
from ...app.workspace import Workspace
from ..operations import Json, route
from ..site import site, workspace


class SearchQuery(searching.SearchRequest):
    query: RequestText = Field(alias="q", description="A name, a few words or a paragraph.")


@route(
    "POST /recommend",
    "Ask",
    responses.Recommendations,
    takes=recommending.RecommendRequest,
    example={"description": "Sell concert tickets and text them to the buyer", "stack": True},
)
def recommend(request: recommending.RecommendRequest) -> Json:
    """Name the services to build a system with.

    With `stack`, each part of the requirement gets one service, and alternatives to it.
    """
    return _in_turn(recommending.recommend, request)


@route("POST /search", "Ask", responses.SearchHits, takes=searching.SearchRequest, example={"query": "send email"})
def search(request: searching.SearchRequest) -> Json:
    """Find services by a name, words or a paragraph."""
    return _in_turn(searching.search, request)


@route("GET /search", "Ask", responses.SearchHits, takes=SearchQuery)
def search_by_address(request: SearchQuery) -> Json:
    """The same search, with its query in the address."""
    return _in_turn(searching.search, request)


@route(
    "POST /classify",
    "Ask",
    responses.Classification,
    takes=searching.ClassifyRequest,
    example={"description": "Charges credit cards and pays out to sellers"},
)
def classify(request: searching.ClassifyRequest) -> Json:
    """The likely categories of a description."""
    return _in_turn(searching.classify, request)


@route("POST /nearest", "Ask", responses.Nearest, takes=searching.NearestRequest, example={"text": "weather forecast"})
def nearest(request: searching.NearestRequest) -> Json:
    """The registry's sentences and words that are nearest to a text."""
    return _in_turn(searching.nearest, request)


@route("GET /similar", "Ask", responses.Similar, takes=similar.SimilarRequest)
def find_similar(request: similar.SimilarRequest) -> Json:
    """The systems or services most like one, along a meta-path."""
    return similar.similar(workspace(), request.id, request.path, request.kind, request.limit)


@route("GET /alternatives", "Ask", responses.Alternatives, takes=questions.AlternativesRequest)
def find_alternatives(request: questions.AlternativesRequest) -> Json:
    """Active services that do the same job as one."""
    return questions.alternatives(workspace(), request.id, request.limit)


@route("GET /impact", "Ask", responses.Impact, takes=questions.ImpactRequest)
def find_impact(request: questions.ImpactRequest) -> Json:
    """The systems and owners affected if a service or provider goes away."""
    return questions.impact(workspace(), request.id, request.kind)


@route("GET /duplicates", "Ask", responses.Duplicates, takes=questions.DuplicatesRequest)
def find_duplicates(request: questions.DuplicatesRequest) -> Json:
    """Groups of services that are probably the same, with the evidence."""
    return questions.duplicates(workspace(), request.limit)


def _in_turn(answer: Callable[[Workspace, Any], Json], request: Request) -> Json:
    with site().turn:
        return answer(workspace(), request)
