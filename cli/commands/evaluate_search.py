"""evaluate search, classify and topics."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..common import AsJson, evaluate, open_workspace
from ..output import print_json, print_notes, print_table
from .train import Seed

Test = Annotated[Path | None, typer.Option(help="Test on the services of this file instead of a random fifth.")]


@evaluate.command("search")
def evaluate_search(
    methods: Annotated[list[str] | None, typer.Option("--method", help="Repeatable. Default: all.")] = None,
    test: Test = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Hold out services, train on the rest, and score searches by category and for known services."""
    from ...app import search_evaluating

    workspace = open_workspace()
    options = workspace.settings.options(seed=seed)
    report = search_evaluating.evaluate_search(workspace, options, methods or (), test)
    headings = {"results": "Hits in the query's category", "known_items": "Finding one known service"}
    _print(report, headings, as_json)


@evaluate.command("classify")
def evaluate_classify(test: Test = None, seed: Seed = None, as_json: AsJson = False) -> None:
    """Hold out services, train on the rest, and score the predicted categories."""
    from ...app import search_evaluating

    workspace = open_workspace()
    report = search_evaluating.evaluate_classifier(workspace, workspace.settings.options(seed=seed), test)
    _print(report, {"results": "Predicting the primary category"}, as_json)


@evaluate.command("topics")
def evaluate_topics(test: Test = None, seed: Seed = None, as_json: AsJson = False) -> None:
    """Hold out services, learn topics from the rest, and measure how well they predict the held-out words."""
    from ...app import search_evaluating

    workspace = open_workspace()
    report = search_evaluating.evaluate_topics(workspace, workspace.settings.options(seed=seed), test)
    headings = {"results": "Perplexity (lower is better)", "collapse": "Collapse (near 1 is bad)"}
    _print(report, headings, as_json)


def _print(report: dict[str, Any], headings: dict[str, str], as_json: bool) -> None:
    if as_json:
        print_json(report)
        return
    print(f"Trained on {report['training_services']:,} services and tested on {report['test_services']:,}.")
    for name, heading in headings.items():
        if report[name]:
            print(f"\n{heading}")
            print_table(report[name])
    print_notes(report.get("notes", ()))
