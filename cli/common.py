"""The Typer application, and what its commands share."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..registry.errors import InvalidInput

if TYPE_CHECKING:
    from ..app.workspace import Workspace

app = typer.Typer(
    help="Describe what you want to build; apiloom names the services to build it with, and says why.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
evaluate = typer.Typer(help="Score apiloom's methods on your own registry.", no_args_is_help=True)
app.add_typer(evaluate, name="evaluate")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Limit = Annotated[int | None, typer.Option(help="How many results, at most 100.")]
Batch = Annotated[
    Path | None,
    typer.Option(
        exists=True,
        dir_okay=False,
        allow_dash=True,
        help="A file with one JSON request a line, or - for standard input. Prints one response a line.",
    ),
]
IncludeRetired = Annotated[bool, typer.Option("--include-retired", help="Also return retired services.")]

_STARTED = time.monotonic()


def show_progress(step: str) -> None:
    print(f"[{time.monotonic() - _STARTED:5.1f} s] {step}", file=sys.stderr, flush=True)


def open_workspace() -> "Workspace":
    import atexit

    from ..app.workspace import Workspace

    workspace = Workspace(progress=show_progress)
    atexit.register(workspace.close)
    return workspace


def answer_requests(
    answer: Callable[[Any], dict[str, Any]],
    text_field: str,
    body: dict[str, Any],
    batch: Path | None,
    as_json: bool,
    show: Callable[[dict[str, Any]], None],
) -> None:
    """Answer the request that the options spell out, or each line of `batch` with those options as its defaults."""
    from .output import print_json

    if (batch is None) == (body[text_field] is None):
        raise InvalidInput("Give either a text or --batch FILE.")
    if batch is None:
        (print_json if as_json else show)(answer(body))
        return
    import json

    from ..app.answers import json_object

    source = sys.stdin.fileno() if str(batch) == "-" else batch
    # Only a line feed ends a line: a stray carriage return would put the answers out of step with the requests.
    with open(source, encoding="utf-8-sig", errors="replace", newline="\n") as lines:
        for line in filter(str.strip, lines):
            try:
                response = answer(body | json_object(line))
            except InvalidInput as error:
                response = error.body()
            print(json.dumps(response), flush=True)
