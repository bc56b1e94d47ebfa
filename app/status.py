"""How the registry and the model stand."""

from typing import Any

from ..graph.snapshots import read_snapshot
from ..registry.errors import NotTrained
from ..registry.snapshot import Snapshot
from .models import Manifest
from .workspace import Workspace

NODES_NAMED = 20
STATES = {
    "missing": "There is no usable model. Run `apiloom train`.",
    "foreign": "The model was trained on another graph. Run `apiloom train`.",
    "outdated": "The model is older than the graph, which has changed since. Run `apiloom train`.",
    "refreshed": "The model answers with the latest records, but its training is older than the graph. "
    "Run `apiloom train` to learn from them.",
    "current": "The model is up to date.",
}


def status(workspace: Workspace) -> dict[str, Any]:
    """Reads the whole registry, because an edit in Cypher or Browser leaves no other trace."""
    graph = workspace.graph
    snapshot = read_snapshot(graph)
    notes = []
    try:
        manifest = workspace.models.verified().manifest
    except NotTrained as error:
        manifest = None
        notes += [error.message] if workspace.models.exists() else []
    state = _state(manifest, snapshot)
    in_graph = manifest is not None and graph.claim()["model"] == manifest.training
    if state in ("current", "refreshed") and not in_graph:
        notes.append("The graph's copy of this model is incomplete. Run `apiloom train`, or let it end.")
    return {
        "home": str(workspace.settings.home),
        "graph": {"uri": graph.uri, "id": snapshot.graph_id, "revision": snapshot.revision},
        "services": len(snapshot.services),
        "systems": len(snapshot.systems),
        "categories": len(snapshot.categories),
        "providers": len(snapshot.providers),
        "placeholders": sum(service.placeholder for service in snapshot.services),
        "model": manifest and {"id": manifest.training, "trained_at": manifest.trained_at, "in_graph": in_graph},
        "state": state,
        "stale": state != "current",
        "notes": [STATES[state], *notes],
        "problems": [row.data() for row in graph.run("schema/faults", limit=NODES_NAMED)],
    }


def _state(manifest: Manifest | None, snapshot: Snapshot) -> str:
    if manifest is None:
        return "missing"
    if manifest.graph_id != snapshot.graph_id:
        return "foreign"
    if manifest.fingerprint != snapshot.fingerprint:
        return "outdated"
    return "current" if manifest.trained_fingerprint == snapshot.fingerprint else "refreshed"
