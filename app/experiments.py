"""Models that live in memory only, for trying an idea without touching what is served."""

from ..engine.fitting import fit
from ..engine.model import Model
from ..engine.options import Options
from ..engine.workbench import Workbench
from ..registry.errors import Conflict
from .models import Manifest, ModelStore, Published
from .training import new_manifest, take_snapshot
from .workspace import Workspace


class _InMemory(ModelStore):
    def __init__(self, served: ModelStore, published: Published) -> None:
        super().__init__(served.folder)
        self._published = published

    def _newest(self, thorough: bool) -> Published:
        return self._published

    def is_outdated(self) -> bool:
        return False

    def publish(self, model: Model, manifest: Manifest) -> None:
        raise Conflict("An experiment publishes no model. Use the Registry that it was made from.")


def train_in_memory(workspace: Workspace, options: Options, bench: Workbench) -> Workspace:
    """A workspace over the same graph, which answers from the new model."""
    snapshot = take_snapshot(workspace, options.mix)
    model = fit(snapshot, options, bench)
    experiment = Workspace(workspace.settings, workspace.progress)
    experiment.models = _InMemory(workspace.models, Published("", new_manifest(snapshot), model))
    return experiment
