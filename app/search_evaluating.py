"""Scoring search, classification and topics on the user's own registry. Nothing here reads or publishes a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.corpus import Corpus, analyse, record_text
from ..engine.options import Options
from ..engine.search import evaluation
from ..engine.search.methods import METHODS
from ..engine.topics.evaluation import collapse, compare
from ..engine.topics.sentences import Sentences
from ..engine.topics.training import learn_topics_as_set
from ..registry.changes import Holdings, plan_changes
from ..registry.errors import InvalidInput
from ..registry.files import read_paths
from ..registry.records import Service
from ..registry.snapshot import Snapshot
from .answers import choose
from .evaluating import remember_evaluation
from .training import take_snapshot, workbench
from .workspace import Workspace

NO_CATEGORIES = "No test service has a category, so only the search for known services was scored."


def evaluate_search(
    workspace: Workspace, options: Options, methods: Sequence[str] = (), test: Path | None = None
) -> dict[str, Any]:
    """`results` asks with held-out services' texts for others of their category, `known_items` for indexed services."""
    chosen = {name.lower(): choose(METHODS, name) for name in methods} or METHODS
    training, held_out = _split(workspace, options, test)
    model = evaluation.train_for_search(training, options, workbench(workspace))
    finders = {name: evaluation.finder(model, method) for name, method in chosen.items()}
    workspace.progress("Searching")
    results = evaluation.score_search(finders, training.services, held_out, options.seed)
    known_items = evaluation.score_known_items(finders, training.services, options.seed)
    notes = [] if results else [NO_CATEGORIES]
    report = _sizes(options, training, held_out) | {"results": results, "known_items": known_items, "notes": notes}
    remember_evaluation(workspace, "search", report)
    return report


def evaluate_classifier(workspace: Workspace, options: Options, test: Path | None = None) -> dict[str, Any]:
    training, held_out = _split(workspace, options, test)
    model = evaluation.train_for_search(training, options, workbench(workspace))
    workspace.progress("Classifying")
    report = _sizes(options, training, held_out) | {"results": evaluation.score_classifier(model, held_out)}
    remember_evaluation(workspace, "classify", report)
    return report


def evaluate_topics(workspace: Workspace, options: Options, test: Path | None = None) -> dict[str, Any]:
    training, held_out = _split(workspace, options, test)
    workspace.progress("Learning topics")
    corpus = Corpus.of(training)
    seen = corpus.services + corpus.systems
    unseen = analyse([record_text(service) for service in held_out], dict(corpus.vocabulary.numbers))
    model = learn_topics_as_set(seen, corpus.vocabulary, options)
    sentences = Sentences.of(unseen, model.rows)
    if np.sum(sentences.counts) == len(sentences):
        raise InvalidInput("No test sentence has two words that the other records use, so there is nothing to predict.")
    workspace.progress("Learning LDA to compare with")
    results = compare(model, seen, unseen, options.seed)
    report = _sizes(options, training, held_out) | {"topics": len(model.names), "results": results}
    report["collapse"] = [collapse(model, unseen)]
    remember_evaluation(workspace, "topics", report)
    return report


def _split(workspace: Workspace, options: Options, test: Path | None) -> tuple[Snapshot, list[Service]]:
    held_out = _read_test_services(test) if test else None
    snapshot = take_snapshot(workspace, [])
    held_out = held_out or evaluation.hold_out(snapshot, options.seed)
    training = evaluation.without(snapshot, held_out)
    if not training.services:
        raise InvalidInput("The registry has no service beside those to test on.", "test")
    return training, held_out


def _read_test_services(path: Path) -> list[Service]:
    drafts = [draft for draft in read_paths([path]).drafts if draft.kind == "service"]
    created = plan_changes(drafts, Holdings({}, [], [])).created
    if services := [record for record in created if isinstance(record, Service) and record.description]:
        return services
    raise InvalidInput(f"{path} holds no service with a description.", "test")


def _sizes(options: Options, training: Snapshot, held_out: list[Service]) -> dict[str, Any]:
    return {"seed": options.seed, "training_services": len(training.services), "test_services": len(held_out)}
