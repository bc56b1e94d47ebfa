"""serve and demo."""

from typing import Annotated

import typer

from ..common import app, show_progress

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="Any but loopback needs APILOOM_READ_KEY or --public.")] = "127.0.0.1",
    port: Port = 8080,
    workers: Annotated[int | None, typer.Option(min=1, max=64, help="Default: one a core, at most 4.")] = None,
    public: Annotated[bool, typer.Option("--public", help="Let anyone who can reach the address read.")] = False,
    access_log: Annotated[bool, typer.Option("--access-log", help="Log a line for each request.")] = False,
) -> None:
    """Serve the HTTP API and the pages."""
    from ...app.settings import Settings
    from ...web.server import ServerOptions, reserve_address, run

    settings, options = Settings.from_environment(), ServerOptions(host, port, workers, public, access_log)
    run(settings, options, reserve_address(settings, options))


@app.command()
def demo(port: Port = 8080) -> None:
    """Import, train and serve the example registry, in a home of its own."""
    from ...app.demo import demo_settings, running_demo
    from ...web.server import ServerOptions, reserve_address, run

    settings, options = demo_settings(), ServerOptions(port=port)
    listener = reserve_address(settings, options)
    with running_demo(settings, show_progress) as neo4j:
        print(f"The example lives in {settings.home}. Set APILOOM_HOME to that to use other commands on it.")
        print(f"Neo4j Browser: {neo4j['browser_url']} (as {neo4j['user']}, password in {neo4j['password_file']})")
        run(settings, options, listener)
