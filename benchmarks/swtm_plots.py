"""The figures of the bi-SWTM experiments."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

Rows = list[dict[str, Any]]


def _save(figure: Figure, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(file, dpi=80)


def _lines(axes: Any, rows: Rows, x: str, y: str) -> None:
    for model in dict.fromkeys(row["model"] for row in rows):
        own = [row for row in rows if row["model"] == model]
        axes.plot([str(row[x]) for row in own], [row[y] for row in own], marker="o", label=model)
    axes.set(xlabel=x, ylabel=y)


def classification(by_categories: Rows, by_length: Rows, file: Path) -> None:
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    left, middle, right = figure.subplots(1, 3)
    _lines(left, by_categories, "categories", "accuracy")
    _lines(middle, by_categories, "categories", "macro-F1")
    _lines(right, by_length, "words", "accuracy")
    for axes, title in ((left, "Sentence in context"), (middle, "Sentence in context"), (right, "Paragraph")):
        axes.set_title(title)
    figure.legend(*left.get_legend_handles_labels(), loc="outside right center", frameon=False)
    _save(figure, file)


def precision_recall(curves: dict[str, dict[str, np.ndarray]], file: Path) -> None:
    """`curves[grain][model]` holds the recall and the precision at each depth."""
    figure = Figure(figsize=(13, 3), layout="constrained")
    panels = figure.subplots(1, len(curves), sharey=True)
    for axes, (grain, by_model) in zip(panels, curves.items(), strict=True):
        for model, (recall, precision) in by_model.items():
            axes.plot(recall, precision, label=model)
        axes.set(title=grain.capitalize(), xlabel="recall")
    panels[0].set_ylabel("precision")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    _save(figure, file)


def perplexity(rows: Rows, file: Path) -> None:
    figure = Figure(figsize=(7, 2.8), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(rows))
    for shift, measure in ((-0.2, "paper's way"), (0.2, "completion")):
        axes.bar_label(axes.bar(places + shift, [row[measure] for row in rows], 0.4, label=measure), fmt="%.0f")
    axes.set(xticks=places, xticklabels=[row["model"] for row in rows], ylabel="perplexity", ymargin=0.15)
    figure.legend(loc="outside right center", frameon=False)
    _save(figure, file)


def neighbourhoods(services: np.ndarray, categories: np.ndarray, queries: dict[str, np.ndarray], file: Path) -> None:
    """Services and queries of any grain in one t-SNE picture."""
    points = TSNE(metric="cosine", random_state=0).fit_transform(np.vstack([services, *queries.values()]))
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.subplots()
    for category in np.unique(categories):
        axes.scatter(*points[: len(services)][categories == category].T, s=9, linewidths=0, label=category)
    for query, point in zip(queries, points[len(services) :], strict=True):
        axes.scatter(*point, marker="*", s=130, color="black")
        box = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
        axes.annotate(query, point, xytext=(0, 9), textcoords="offset points", ha="center", bbox=box)
    axes.set_axis_off()
    figure.legend(loc="outside right center", frameon=False, markerscale=2)
    _save(figure, file)
