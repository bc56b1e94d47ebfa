"""The bundled example registry, in a home of its own."""

from pathlib import Path

import platformdirs

from ..registry.errors import NotTrained
from ..registry.files import read_paths
from ..registry.progress import Progress
from .editing import import_records
from .settings import Settings
from .workspace import Workspace

EXAMPLE = Path(__file__).with_name("example")


def prepare_demo(progress: Progress) -> Workspace:
    """Import and train the example unless that was done before. The user's own settings play no part."""
    workspace = Workspace(Settings(platformdirs.user_data_path("apiloom-demo")), progress)
    try:
        workspace.models.current()
    except NotTrained:
        from .training import train

        import_records(workspace, read_paths(sorted(EXAMPLE.glob("*.jsonl"))))
        train(workspace)
    return workspace
