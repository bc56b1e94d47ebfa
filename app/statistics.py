"""The registry and its model in figures."""

import json
from datetime import UTC, datetime
from typing import Any

from ..registry.errors import NotTrained
from .learned import path_weights
from .workspace import Workspace

RETIRED_SHOWN = 10


def statistics(workspace: Workspace) -> dict[str, Any]:
    graph = workspace.graph
    state = graph.claim()
    model = model_summary(workspace)
    if model:
        model["up_to_date"] = (model["graph_id"], model["revision"]) == (state["id"], state["revision"])
    return {
        **graph.run("browse/counts")[0].data(),
        "revision": state["revision"],
        "retired_in_use": [row.data() for row in graph.run("browse/retired_in_use", limit=RETIRED_SHOWN)],
        "model": model,
        "evaluations": last_evaluations(workspace),
    }


def model_summary(workspace: Workspace) -> dict[str, Any] | None:
    """Needs no database. None before the first training."""
    try:
        published = workspace.models.current()
    except NotTrained:
        return None
    manifest, catalogue = published.manifest, published.model.catalogue
    return {
        "id": manifest.training,
        "trained_at": manifest.trained_at,
        "age_seconds": int((datetime.now(UTC) - datetime.fromisoformat(manifest.trained_at)).total_seconds()),
        "graph_id": manifest.graph_id,
        "revision": manifest.revision,
        "edited_since_training": manifest.fingerprint != manifest.trained_fingerprint,
        "services": len(catalogue.services),
        "systems": len(catalogue.systems),
        "weights": path_weights(published.model),
    }


def last_evaluations(workspace: Workspace) -> dict[str, Any]:
    """The last report of `apiloom evaluate` on each subject."""
    files = sorted((workspace.settings.home / "evaluations").glob("*.json"))
    return {file.stem: json.loads(file.read_text()) for file in files}
