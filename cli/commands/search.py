"""search, classify, nearest and topics."""

from typing import Annotated, Any

import typer

from ..common import AsJson, Batch, IncludeRetired, Limit, answer_requests, app, open_workspace
from ..output import print_json, print_notes, print_table, service_label


@app.command()
def search(
    text: Annotated[str | None, typer.Argument(help="A name, a word, a phrase, a sentence or a paragraph.")] = None,
    category: Annotated[str | None, typer.Option(help="Only services in this category.")] = None,
    provider: Annotated[str | None, typer.Option(help="Only services of this provider.")] = None,
    status: Annotated[str | None, typer.Option(help="Only active, deprecated or retired services.")] = None,
    method: Annotated[str | None, typer.Option(help="best (the default), swtm or keyword.")] = None,
    limit: Limit = None,
    include_retired: IncludeRetired = False,
    batch: Batch = None,
    as_json: AsJson = False,
) -> None:
    """Find services by name or by what they do."""
    from ...app import searching

    workspace = open_workspace()
    body = {
        "query": text,
        "category": category,
        "provider": provider,
        "status": status,
        "method": method,
        "limit": limit,
        "include_retired": include_retired,
    }
    parse = searching.SearchRequest.parse
    answer_requests(lambda body: searching.search(workspace, parse(body)), "query", body, batch, as_json, _print_hits)


@app.command()
def classify(
    text: Annotated[str | None, typer.Argument(help="What the service does. Its name may come first.")] = None,
    limit: Limit = None,
    batch: Batch = None,
    as_json: AsJson = False,
) -> None:
    """Give the likely categories of a description."""
    from ...app import searching

    workspace = open_workspace()
    answer_requests(
        lambda body: searching.classify(workspace, searching.ClassifyRequest.parse(body)),
        "description",
        {"description": text, "limit": limit},
        batch,
        as_json,
        _print_categories,
    )


@app.command()
def nearest(
    text: Annotated[str, typer.Argument(help="A word, a phrase, a sentence or a paragraph.")],
    limit: Limit = None,
    include_retired: IncludeRetired = False,
    as_json: AsJson = False,
) -> None:
    """Show the sentences and words whose topics are nearest to a text's."""
    from ...app import searching

    request = searching.NearestRequest.parse({"text": text, "limit": limit, "include_retired": include_retired})
    response = searching.nearest(open_workspace(), request)
    if as_json:
        print_json(response)
        return
    print_table([{key: found[key] for key in ("score", "name", "sentence")} for found in response["sentences"]])
    words = ", ".join(found["word"] for found in response["words"])
    print_notes([f"\nNearest words: {words}", *response["notes"]] if words else response["notes"])


@app.command()
def topics(as_json: AsJson = False) -> None:
    """List the topics that training found, largest first."""
    from ...app import searching

    response = searching.list_topics(open_workspace())
    if as_json:
        print_json(response)
        return
    print_table(
        [
            {key: topic[key] for key in ("id", "services", "words")}
            | {"examples": [service["name"] for service in topic["examples"]]}
            for topic in response["results"]
        ]
    )
    print_notes(response["notes"])


def _print_hits(response: dict[str, Any]) -> None:
    print_table(
        [
            {"#": rank, "service": service_label(hit), "id": hit["id"], "score": hit["score"]}
            | {"best match": _best_match(hit), "why": _shares(hit)}
            for rank, hit in enumerate(response["results"], start=1)
        ]
    )
    print_notes(response["notes"])


def _best_match(hit: dict[str, Any]) -> str:
    operation = " ".join(filter(None, hit.get("operation", {}).values()))
    return "\n".join(filter(None, (hit["sentence"], operation)))


def _shares(hit: dict[str, Any]) -> str:
    return ", ".join(f"{reason['kind']} {reason['share']:.0%}" for reason in hit["reasons"] if reason["share"] >= 0.005)


def _print_categories(response: dict[str, Any]) -> None:
    print_table([{"category": found["name"], "probability": found["score"]} for found in response["results"]])
    print_notes(response["notes"])
