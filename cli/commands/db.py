"""db start, stop and status."""

import typer

from ..common import AsJson, app, open_workspace
from ..output import print_json

db = typer.Typer(help="Manage the private Neo4j server.", no_args_is_help=True)
app.add_typer(db, name="db")


@db.command()
def start(as_json: AsJson = False) -> None:
    """Start it. It keeps running until `db stop`."""
    workspace = open_workspace()
    workspace.server.start(workspace.progress)
    workspace.graph.claim()
    status(as_json)


@db.command()
def stop() -> None:
    """Stop it. The registry stays on disk."""
    open_workspace().server.stop()
    print("Neo4j is stopped.")


@db.command()
def status(as_json: AsJson = False) -> None:
    """Say whether it runs, and where."""
    state = open_workspace().server.status()
    if as_json:
        print_json(state)
    elif state["running"]:
        print(
            f"Neo4j is running (pid {state['pid']}).\nBolt:     {state['bolt_uri']}\nBrowser:  {state['browser_url']}"
        )
        print(f"Log in as {state['user']} with the password in {state['password_file']}")
    else:
        print("Neo4j is stopped.")
