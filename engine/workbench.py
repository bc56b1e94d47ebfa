"""What `fit` and `index` work with, beside the registry. None of it is saved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..registry.progress import Progress, silent


@dataclass
class Workbench:
    progress: Progress = silent
    vector_cache: Path | None = None
    """A folder that keeps sentence vectors by text."""
    similarities: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    """Builders of the user's own similarities, by lower-case name. They join the mix."""
