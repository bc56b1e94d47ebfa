"""The graph's copy of what training learned. It is derived, so it may be replaced at any time."""

from typing import Any

from .connection import Graph


def write_learned(graph: Graph, model: str, meta_paths: list[dict[str, Any]]) -> None:
    graph.run("write/mark_model", model=None)
    graph.run("write/meta_paths", paths=meta_paths)
    graph.run("write/mark_model", model=model)
