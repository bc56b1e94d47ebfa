"""train, and evaluate recommend."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..common import AsJson, app, evaluate, open_workspace
from ..output import print_json, print_notes, print_table

if TYPE_CHECKING:
    from ...app.workspace import Workspace
    from ...engine.options import Options

Mix = Annotated[list[str] | None, typer.Option("--similarity", help="iSRec's mix, such as p1,p2-esim. Repeatable.")]
Clusters = Annotated[int | None, typer.Option(help="Let iSRec search only this many topic clusters; 0 searches all.")]
LdaTopics = Annotated[str | None, typer.Option(help="The number of LDA topics, or auto to search for it.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same result.")]


@app.command()
def train(
    full: Annotated[bool, typer.Option("--full", help="Learn everything anew, however little has changed.")] = False,
    mix: Mix = None,
    clusters: Clusters = None,
    lda_topics: LdaTopics = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Learn a model from the registry."""
    workspace = open_workspace()
    options = _options(workspace, mix, clusters=clusters, lda_topics=lda_topics, seed=seed)
    from ...app import training

    report = training.train(workspace, options, full)
    if as_json:
        print_json(report)
        return
    print(f"Trained on {report['services']:,} services and {report['systems']:,} systems in {report['seconds']} s.")
    if report["lda_topics"]:
        print(f"LDA has {report['lda_topics']} topics.")
    _print_weights(report["weights"])
    print_notes(report["notes"])


@evaluate.command("recommend")
def evaluate_recommend(
    methods: Annotated[list[str] | None, typer.Option("--method", help="Repeatable. Default: all.")] = None,
    split: Annotated[Literal["random", "date", "id"], typer.Option(help="Which fifth is held out.")] = "random",
    splits: Annotated[int, typer.Option(min=1, max=100, help="How many random splits are averaged.")] = 3,
    test: Annotated[Path | None, typer.Option(help="Test on the systems of this file instead.")] = None,
    mix: Mix = None,
    clusters: Clusters = None,
    lda_topics: LdaTopics = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Hold out systems, train on the rest, and score the recommendations."""
    from ...app.evaluating import evaluate_recommenders

    workspace = open_workspace()
    options = _options(workspace, mix, clusters=clusters, lda_topics=lda_topics, seed=seed)
    report = evaluate_recommenders(workspace, options, methods or (), split, splits, test)
    if as_json:
        print_json(report)
        return
    print(f"Trained on {report['training_systems']:,} systems and tested on {report['test_systems']:,}.")
    print_table(report["results"])
    print()
    _print_weights(report["weights"])


def _options(workspace: "Workspace", mix: list[str] | None, **overrides: Any) -> "Options":
    names = [name for listed in mix or () for name in listed.split(",") if name.strip()]
    return workspace.settings.options(similarities=names or None, **overrides)


def _print_weights(weights: list[dict[str, Any]]) -> None:
    rows: dict[str, dict[str, Any]] = {}
    for weight in weights:
        rows.setdefault(weight["name"], {"iSRec weight of": weight["name"]})[weight["scenario"]] = weight["weight"]
    print_table(list(rows.values()))
