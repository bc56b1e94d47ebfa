"""cypher, similar, status and browser."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ...registry.errors import InvalidInput
from ..common import AsJson, Limit, app, open_workspace
from ..output import print_json, print_notes, print_table, service_label


@app.command()
def cypher(
    query: Annotated[
        str | None,
        typer.Argument(help="A library query's name, Cypher, a .cypher file, or - for standard input. None: list."),
    ] = None,
    params: Annotated[list[str] | None, typer.Option("--param", metavar="KEY=VALUE", help="Repeatable.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Let the query change the graph.")] = False,
    timeout: Annotated[float, typer.Option(help="The time limit in seconds.")] = 30,
    show: Annotated[bool, typer.Option("--show", help="Print a library query instead of running it.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV instead of a table.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a query of the library, or your own. Without one, list the library."""
    from ...app import queries
    from ..rows import print_csv, print_rows

    if as_csv and as_json:
        raise InvalidInput("Choose either --csv or --json.")
    if query is None:
        (print_json if as_json else _print_library)(queries.list_queries())
        return
    if show:
        print(queries.find_query(query).text, end="")
        return
    given, text = _parameters(params or []), _own_text(query)
    if text is None:
        report = queries.run_library_query(open_workspace(), query, given, timeout)
    else:
        values = {name: _json_or_text(value) for name, value in given.items()}
        report = queries.run_cypher(open_workspace(), text, values, write, timeout)
    if as_json:
        print_json(report["rows"])
    elif as_csv:
        print_csv(report["columns"], report["rows"])
    else:
        print_rows(report["columns"], report["rows"], captions=text is None)
    if write:
        changes = ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in report.get("changes", {}).items())
        print(f"{changes.capitalize() or 'No changes'}.", file=sys.stderr)


@app.command()
def similar(
    name: Annotated[str, typer.Argument(help="A system or a service, by id, name or alias.")],
    path: Annotated[str | None, typer.Option(help="p1, p3, p4, p6, or such as Service-System-Service.")] = None,
    kind: Annotated[Literal["system", "service"] | None, typer.Option(help="If both have this name.")] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """List the systems or services most like one, by PathSim."""
    from ...app import similar

    response = similar.similar(open_workspace(), name, path, kind, limit)
    if as_json:
        print_json(response)
        return
    print_notes([f"Like {response['name']}, along {response['path']}:"] if response["results"] else [])
    print_table(
        [
            {"#": rank, response["kind"]: service_label({"status": "active"} | result), "id": result["id"]}
            | {"score": result["score"], "why": result["reasons"][0]["text"]}
            for rank, result in enumerate(response["results"], start=1)
        ]
    )
    print_notes(response["notes"])


@app.command()
def status(as_json: AsJson = False) -> None:
    """Say what the registry holds, whether the model is up to date, and what breaks the schema."""
    from ...app import status

    report = status.status(open_workspace())
    if as_json:
        print_json(report)
        return
    counts = ", ".join(f"{report[name]:,} {name}" for name in ("services", "systems", "categories", "providers"))
    model = report["model"]
    print(f"Home:      {report['home']}\nGraph:     {report['graph']['uri']}\nRegistry:  {counts}")
    print(f"Model:     {model['id']}, trained {model['trained_at']}" if model else "Model:     none")
    print_notes(report["notes"])
    print("These nodes break the schema:" if report["problems"] else "Every node keeps to the schema.")
    for problem in report["problems"]:
        nodes = [f"{node['label'] or 'Node'} {node['key'] or node['element_id']!r}" for node in problem["nodes"]]
        more = f"... and {problem['count'] - len(nodes):,} more that" if problem["count"] > len(nodes) else None
        print_notes(f"  {node} {problem['fault']}" for node in [*nodes, more] if node)


@app.command()
def browser(
    open_page: Annotated[bool, typer.Option("--open/--no-open", help="Open it in your web browser.")] = True,
    host: Annotated[str, typer.Option(help="With your own Neo4j: the address to serve Browser on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="With your own Neo4j: the port for that.")] = 7475,
    connect: Annotated[str | None, typer.Option(help="With your own Neo4j: its address as the page sees it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Open Neo4j Browser on the registry, with a style sheet and a guided tour."""
    import threading
    import webbrowser

    from ...app.browser import open_browser

    with open_browser(open_workspace(), host, port, connect) as page:
        if as_json:
            print_json({"url": page.url, "user": page.user, "password_file": page.password_file})
        else:
            password = f"the password in {page.password_file}" if page.password_file else "your Neo4j password"
            print(f"Neo4j Browser: {page.url}\nLog in as {page.user} with {password}")
        sys.stdout.flush()
        if open_page and _has_screen():
            webbrowser.open(page.url)
        if page.served_here:
            print("Serving Browser until Ctrl-C.", file=sys.stderr)
            threading.Event().wait()


def _has_screen() -> bool:
    """Without one, Python would start a text browser, in which Neo4j Browser cannot run."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _own_text(query: str) -> str | None:
    """None for what can only be a name: no Cypher statement is a single word."""
    if query == "-":
        return sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    if query.endswith(".cypher"):
        return Path(query).read_text(encoding="utf-8-sig", errors="replace")
    return None if re.fullmatch(r"[\w.-]+", query) else query


def _parameters(pairs: list[str]) -> dict[str, str]:
    if malformed := [pair for pair in pairs if "=" not in pair[1:]]:
        raise InvalidInput(f"Write --param as KEY=VALUE, not {malformed[0]!r}.")
    return {key.strip().removeprefix("$"): value for key, _, value in (pair.partition("=") for pair in pairs)}


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value, parse_constant=str)
    except (ValueError, RecursionError):
        return value


def _print_library(queries: list[dict[str, Any]]) -> None:
    print_table(
        [
            {"name": query["name"], "parameters": [each["name"] for each in query["parameters"]]}
            | {"purpose": query["purpose"]}
            for query in queries
        ]
    )
