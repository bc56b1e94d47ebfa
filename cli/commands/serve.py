"""serve and demo."""

from typing import Annotated

import typer

from ..common import app, open_workspace, show_progress

Port = Annotated[int, typer.Option(min=0, max=65535)]


@app.command()
def serve(port: Port = 8080) -> None:
    """Serve the HTTP API on this machine."""
    from ...web.server import run

    run(open_workspace().settings, port)


@app.command()
def demo(port: Port = 8080) -> None:
    """Import, train and serve the example registry, in a home of its own."""
    from ...app.demo import prepare_demo
    from ...web.server import run

    workspace = prepare_demo(show_progress)
    print(f"The example lives in {workspace.settings.home}. Set APILOOM_HOME to that to use other commands on it.")
    workspace.close()
    run(workspace.settings, port)
