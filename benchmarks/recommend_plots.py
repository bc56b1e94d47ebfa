"""The plots of benchmarks/recommend.py."""

from pathlib import Path

from matplotlib import colormaps
from matplotlib.figure import Figure

from apiloom.engine.requirement import SCENARIOS


def plot_methods(rows: list[dict], cutoffs: tuple[int, ...], path: Path) -> None:
    """The paper's Figures 10 to 15."""
    figure = Figure(figsize=(11, 6), layout="constrained")
    colours = dict(zip(dict.fromkeys(row["method"] for row in rows), colormaps["tab20"].colors, strict=False))
    for metric, panels in zip(("MAP", "NDCG"), figure.subplots(2, 3, sharex=True, sharey="row"), strict=True):
        for scenario, panel in zip(SCENARIOS, panels, strict=True):
            for row in (row for row in rows if row["scenario"] == scenario and row["method"] != "ranker alone"):
                style = (
                    {"color": "black", "linewidth": 2.5}
                    if row["method"] == "best"
                    else {"color": colours[row["method"]]}
                )
                panel.plot(cutoffs, [row[f"{metric}@{n}"] for n in cutoffs], marker=".", label=row["method"], **style)
            panel.set(title=f"{metric}@N, {scenario}", xticks=cutoffs)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=80)


def plot_clusters(rows: list[dict], path: Path) -> None:
    figure = Figure(figsize=(9, 3), layout="constrained")
    accuracy, time = figure.subplots(1, 2)
    joined = [row["method"] for row in rows]
    for scenario in SCENARIOS:
        accuracy.plot(joined, [row[scenario] for row in rows], marker=".", label=scenario)
    accuracy.set(xlabel="k_clu", ylabel="MAP@5")
    figure.legend(loc="outside upper left", ncols=3, frameon=False)
    time.plot(joined, [row["ms"] for row in rows], marker=".", color="black")
    time.set(xlabel="k_clu", ylabel="ms to find the neighbours", ylim=0)
    figure.savefig(path, dpi=80)
