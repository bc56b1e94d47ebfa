"""The Python API: one object over the same use cases as the command line and HTTP."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..registry.progress import Progress, silent
from .settings import Settings
from .workspace import Workspace

if TYPE_CHECKING:
    from ..engine.similarities import Builder
    from ..engine.splits import Split, SplitKind
    from ..engine.workbench import Workbench
    from ..registry.snapshot import Snapshot


class Registry:
    """A registry and its model. Without `home`, the one that the command line would use.

    Keyword arguments of `recommend`, `search` and `classify` are the fields of their HTTP requests.
    Those of `train`, `experiment` and `evaluate` are the names in settings.toml.
    """

    def __init__(self, home: str | Path | None = None, progress: Progress = silent) -> None:
        settings = Settings.from_environment()
        self.workspace = Workspace(
            replace(settings, home=Path(home).expanduser().absolute()) if home else settings, progress
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.workspace.close()

    def import_files(self, *paths: str | Path, source: str | None = None, prune: bool = False) -> dict[str, Any]:
        from ..registry.files import read_paths
        from .editing import import_records

        return import_records(self.workspace, read_paths([Path(path) for path in paths]), source, prune)

    def train(self, full: bool = False, **settings: Any) -> dict[str, Any]:
        """Train and publish the model that commands and servers answer from."""
        from .training import train

        return train(self.workspace, self.workspace.settings.options(**settings), full)

    def recommend(self, description: str, **fields: Any) -> dict[str, Any]:
        from .recommending import RecommendRequest, recommend

        return recommend(self.workspace, RecommendRequest.parse({"description": description, **fields}))

    def search(self, query: str, **fields: Any) -> dict[str, Any]:
        from .searching import SearchRequest, search

        return search(self.workspace, SearchRequest.parse({"query": query, **fields}))

    def classify(self, description: str, **fields: Any) -> dict[str, Any]:
        from .searching import ClassifyRequest, classify

        return classify(self.workspace, ClassifyRequest.parse({"description": description, **fields}))

    def snapshot(self, meta_paths: Sequence[str] = ("p1", "p3", "p4", "p6")) -> "Snapshot":
        """The records, and the half-path matrices of these meta-paths."""
        from ..graph.snapshots import read_snapshot
        from ..registry.metapaths import MetaPath

        return read_snapshot(self.workspace.graph, [MetaPath.parse(path) for path in meta_paths])

    def split(self, kind: "SplitKind" = "random", seed: int = 0) -> "Split":
        """The split that `evaluate` makes for this seed: a training Snapshot and the held-out systems."""
        from ..engine.splits import split_systems

        return split_systems(self.snapshot(), kind, seed)

    def experiment(self, extra: "Mapping[str, Builder] | None" = None, **settings: Any) -> "Registry":
        """A Registry that answers from a model trained in memory, with `extra` similarities in iSRec's mix.

        Nothing is published or written to the graph.
        """
        from .experiments import train_in_memory

        experiment = Registry(self.workspace.settings.home)
        options = self.workspace.settings.options(**settings)
        experiment.workspace = train_in_memory(self.workspace, options, self._bench(extra))
        return experiment

    def evaluate(
        self,
        extra: "Mapping[str, Builder] | None" = None,
        methods: Sequence[str] = (),
        split: "SplitKind" = "random",
        splits: int = 3,
        **settings: Any,
    ) -> dict[str, Any]:
        """The report of `apiloom evaluate recommend --json`, with `extra` similarities in iSRec's mix."""
        from .evaluating import evaluate_recommenders

        options = self.workspace.settings.options(**settings)
        return evaluate_recommenders(self.workspace, options, methods, split, splits, bench=self._bench(extra))

    def _bench(self, extra: "Mapping[str, Builder] | None") -> "Workbench":
        from .training import workbench

        return replace(
            workbench(self.workspace), similarities={name.lower(): build for name, build in (extra or {}).items()}
        )
