"""Training a model from the registry, and bringing it up to date after an edit."""

import secrets
import time
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from filelock import Timeout

from ..engine.fitting import fit
from ..engine.model import Model, index
from ..engine.options import Options
from ..engine.similarities import meta_paths
from ..engine.workbench import Workbench
from ..graph.snapshots import read_snapshot
from ..registry.errors import Conflict, NotTrained
from ..registry.snapshot import Snapshot
from .learned import path_weights, write_model_to_graph
from .models import Manifest
from .warming import answer_samples
from .workspace import Workspace


def take_snapshot(workspace: Workspace, mix: list[str]) -> Snapshot:
    """With the meta-path counts that this mix of similarities reads."""
    paths = meta_paths(mix)
    graph = workspace.graph
    workspace.progress("Reading the graph")
    return read_snapshot(graph, paths)


def workbench(workspace: Workspace) -> Workbench:
    return Workbench(workspace.progress, workspace.settings.cache / "vectors")


def train(workspace: Workspace, options: Options | None = None, full: bool = False) -> dict[str, Any]:
    """Unless `full`, the published model lends its slowest parts if few records have changed."""
    options = options or workspace.settings.options()
    try:
        with workspace.lock("train", timeout=0):
            return _train(workspace, options, None if full else _usable_model(workspace))
    except Timeout:
        raise Conflict("Another training is running in this home. Wait for it to end.") from None


def _usable_model(workspace: Workspace) -> Model | None:
    try:
        return workspace.models.verified().model
    except NotTrained:
        return None


def _train(workspace: Workspace, options: Options, earlier: Model | None) -> dict[str, Any]:
    started = time.perf_counter()
    snapshot = take_snapshot(workspace, options.mix)
    model = fit(snapshot, options, workbench(workspace), earlier)
    parameters, manifest = model.parameters, new_manifest(snapshot)
    del snapshot  # Writing to the graph needs its room.
    workspace.progress("Saving the model")
    with workspace.lock("publish"):
        model = _publish_latest(workspace, model, manifest) or _publish(workspace, model, manifest)
    workspace.progress("Writing what was learned to the graph")
    write_model_to_graph(workspace, model, manifest)
    answer_samples(workspace)  # After a fresh install this compiles the kernels, so the first request need not.
    return {
        "model": manifest.training,
        "services": len(model.catalogue.services),
        "systems": len(model.catalogue.systems),
        "weights": path_weights(model),
        "lda_topics": parameters.lda.topics if parameters.lda else None,
        "notes": parameters.notes,
        "seconds": round(time.perf_counter() - started, 1),
    }


def new_manifest(snapshot: Snapshot) -> Manifest:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    fingerprint = snapshot.fingerprint
    return Manifest(secrets.token_hex(8), now, snapshot.graph_id, snapshot.revision, fingerprint, fingerprint)


def refresh(workspace: Workspace) -> bool:
    """Index the registry's latest records with the parameters already learned. False if there are none that fit it."""
    with workspace.lock("publish"):
        try:
            published = workspace.models.verified()
        except NotTrained:
            return False
        if published.manifest.graph_id != workspace.graph.claim()["id"]:
            return False
        if not _publish_latest(workspace, published.model, published.manifest):
            workspace.models.mark_current()
        return True


def _publish_latest(workspace: Workspace, model: Model, manifest: Manifest) -> Model | None:
    """If the registry was written to since this model was indexed, index it again and publish that."""
    if workspace.graph.claim()["revision"] == manifest.revision:
        return None
    snapshot = take_snapshot(workspace, model.parameters.mix)
    model = index(model.parameters, snapshot, workbench(workspace), earlier=model)
    return _publish(workspace, model, replace(manifest, revision=snapshot.revision, fingerprint=snapshot.fingerprint))


def _publish(workspace: Workspace, model: Model, manifest: Manifest) -> Model:
    workspace.models.publish(model, manifest)
    return model
