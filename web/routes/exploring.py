"""The registry from above: its categories, providers and figures, and the Cypher library."""

from pydantic import Field, create_model

from ...app import listing, neighbourhoods, queries, responses, statistics
from ..operations import Json, route
from ..site import workspace

_PARAMETERS: Json = {name: (kind, Field(None, description=text)) for name, (kind, text) in queries.PARAMETERS.items()}
_QUERIES = tuple(query["name"] for query in queries.list_queries())
QueryParameters = create_model("QueryParameters", __doc__="Each query takes some of these.", **_PARAMETERS)


@route("GET /categories", "Explore", responses.Groups, takes=listing.GroupsRequest)
def list_categories(request: listing.GroupsRequest) -> Json:
    """List categories, with how many services and systems each has."""
    return listing.list_groups(workspace(), "category", request)


@route("GET /providers", "Explore", responses.Groups, takes=listing.GroupsRequest)
def list_providers(request: listing.GroupsRequest) -> Json:
    """List providers, with how many services each provides and systems it owns."""
    return listing.list_groups(workspace(), "provider", request)


@route(
    "GET /neighbourhood",
    "Explore",
    responses.Neighbourhood,
    takes=neighbourhoods.NeighbourhoodRequest,
    statuses=(200, 404),
)
def get_neighbourhood(request: neighbourhoods.NeighbourhoodRequest) -> Json:
    """What is linked to a service, system, category or provider."""
    return neighbourhoods.neighbourhood(workspace(), request)


@route("GET /stats", "Explore", responses.Statistics)
def get_statistics() -> Json:
    """Counts, the model's age and weights, the last evaluations, and retired services in use."""
    return statistics.statistics(workspace())


@route("GET /queries", "Explore", responses.Library)
def list_queries() -> Json:
    """List the Cypher library's queries and their parameters."""
    return {"results": queries.list_queries()}


@route("GET /queries/<query>", "Explore", responses.QueryRows, takes=QueryParameters, choices=_QUERIES)
def run_query(parameters: Json, query: str) -> Json:
    """Run a query of the library.

    Cypher of your own is never accepted over HTTP. Use `apiloom cypher` or Neo4j Browser.
    """
    return queries.run_library_query(workspace(), query, parameters)


@route(
    "POST /queries/<query>",
    "Explore",
    responses.QueryRows,
    takes=QueryParameters,
    choices=_QUERIES,
    example={"limit": 5},
)
def run_query_with_body(parameters: Json, query: str) -> Json:
    """The same, with its parameters in the body."""
    return queries.run_library_query(workspace(), query, parameters)
