"""Recommendation accuracy: the comparison of iSRec's paper, with the default method beside it.

python benchmarks/recommend.py --data DIR [--only PART]...
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import median_ms, parser, registry
from recommend_baselines import TABLE_9, VARIANTS, Mixer, collaborative_scores, sentence_vector_scores
from recommend_plots import plot_clusters, plot_methods
from recommend_slices import METHODS, needs_met, slices

from apiloom.app.settings import default_cache
from apiloom.app.training import take_snapshot
from apiloom.cli.output import print_table
from apiloom.engine.arrays import top_k
from apiloom.engine.evaluation import mean_rows, measure, pose_cases, score_split
from apiloom.engine.fitting import fit
from apiloom.engine.isrec import Clusters
from apiloom.engine.model import Model
from apiloom.engine.options import Options
from apiloom.engine.recommenders import RECOMMENDERS, isrec
from apiloom.engine.requirement import SCENARIOS
from apiloom.engine.splits import Split, split_systems
from apiloom.engine.threads import blas_on_one_thread
from apiloom.engine.workbench import Workbench
from apiloom.registry.metapaths import PAPER_PATHS
from apiloom.registry.snapshot import Snapshot

SEEDS = (0, 1, 2)
CUTOFFS = (5, 10, 20, 30)
NEEDS = Path(__file__).with_name("needs")
IMAGES = Path(__file__).parents[1] / "docs" / "images"


def trained(snapshot: Snapshot, seed: int, ranker: bool = True) -> Model:
    bench = Workbench(vector_cache=default_cache() / "vectors")
    return fit(snapshot, Options(seed=seed, search=False, ranker=ranker), bench)


def show(title: str, rows: list[dict]) -> None:
    print(f"\n{title}")
    print_table(mean_rows(rows))


def by_scenario(rows: list[dict], metric: str = "MAP@5") -> list[dict]:
    table: dict[str, dict] = {}
    for row in mean_rows(rows):
        table.setdefault(row["method"], {"method": row["method"], **dict.fromkeys(SCENARIOS, np.nan)})
        table[row["method"]][row["scenario"]] = row[metric]
    return list(table.values())


def library_baselines(split: Split, model: Model) -> Iterator[dict]:
    for given, scenario in enumerate(SCENARIOS):
        cases = pose_cases(split, model, given)
        scores = {"sentence vectors": sentence_vector_scores(model, cases)}
        scores |= collaborative_scores(model, cases, split.seed) if given else {}
        for method, matrix in scores.items():
            masked = (np.where(case.allowed(model), row, -np.inf) for case, row in zip(cases, matrix, strict=True))
            lists = [[model.catalogue.services.ids[row] for row in top_k(row, max(CUTOFFS))] for row in masked]
            yield {"scenario": scenario, "method": method, "cases": len(cases), **measure(cases, lists, CUTOFFS)}


def comparison(snapshot: Snapshot, data: Path) -> None:
    rows, sliced, needs = [], [], []
    for seed in SEEDS:
        split = split_systems(snapshot, "random", seed)
        model = trained(split.training, seed)
        rows += score_split(split, model, {"popular": RECOMMENDERS["popular"]}, CUTOFFS)
        rows += library_baselines(split, model)
        mixer = Mixer(split, model)
        for name, mix in VARIANTS.items():
            rows += score_split(split, mixer.with_mix(mix), {name: isrec}, CUTOFFS)
        rows += score_split(split, model, METHODS, CUTOFFS)
        sliced += slices(split, model)
        needs += needs_met(model, NEEDS / "programmableweb.jsonl")
    for metric in ("MAP@5", "NDCG@5", "P@1", "recall@10"):
        show(f"ProgrammableWeb, {metric}, mean of three random splits", by_scenario(rows, metric))
    show("ProgrammableWeb, SRec-1 in slices", sliced)
    show("ProgrammableWeb, plain needs", needs)
    plot_methods(mean_rows(rows), CUTOFFS, IMAGES / "recommend-methods.png")


def by_date(snapshot: Snapshot, data: Path) -> None:
    split = split_systems(snapshot, "date")
    rows = score_split(split, trained(split.training, 0), {"popular": RECOMMENDERS["popular"]} | METHODS)
    show("ProgrammableWeb, MAP@5 on the newest fifth", by_scenario(rows))


def mixes(snapshot: Snapshot, data: Path) -> None:
    split = split_systems(snapshot, "random", 0)
    model = trained(split.training, 0, ranker=False)
    mixer, rows = Mixer(split, model), []
    for number, mix in enumerate(TABLE_9, start=1):
        rows += score_split(split, mixer.with_mix(mix), {f"C{number} {' '.join(mix)}": isrec})
    show("The mixes of Tables 8 and 9, MAP@5, one split", by_scenario(rows))
    requirements, sweep = [case.requirement for case in pose_cases(split, model, 0)], []
    for joined in (*range(1, 11), 0):
        clusters = Clusters.of(model.corpus, mixer.lda, joined) if joined else None
        pruned = replace(model, isrec=replace(model.isrec, clusters=clusters))
        (row,) = by_scenario(score_split(split, pruned, {str(joined or "all"): isrec}))
        sweep.append(row | {"ms": median_ms(pruned.isrec.nearest, requirements)})
    show("k_clu against MAP@5 and the time to find neighbours in SRec-1, one split", sweep)
    plot_clusters(sweep, IMAGES / "recommend-clusters.png")


def n8n(snapshot: Snapshot, data: Path) -> None:
    rows, little, needs = [], [], []
    for seed in SEEDS:
        split = split_systems(snapshot, "id", seed)
        model = trained(split.training, seed)
        rows += score_split(split, model, {"popular": RECOMMENDERS["popular"]} | METHODS)
        needs += needs_met(model, data / "plain-needs.jsonl") + needs_met(model, NEEDS / "n8n.jsonl")
        for size in (0, 30, 300):
            training = split.training.with_systems(
                np.random.default_rng(seed).permutation(len(split.training.systems))[:size]
            )
            little += score_split(
                replace(split, training=training), trained(training, seed), {f"best, {size} systems": METHODS["best"]}
            )
    show("n8n, MAP@5 on the last fifth by id, mean of three seeds", by_scenario(rows + little))
    show("n8n, plain needs", needs)


PARTS = {"comparison": comparison, "date": by_date, "mixes": mixes, "n8n": n8n}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", action="append", choices=PARTS)
    arguments = options.parse_args()
    snapshots: dict[str, Snapshot] = {}
    for part in arguments.only or PARTS:
        name = "n8n" if part == "n8n" else "programmableweb"
        if name not in snapshots:
            with registry(arguments.data / name, arguments.homes) as workspace:
                snapshots[name] = take_snapshot(workspace, list(PAPER_PATHS))
        with blas_on_one_thread():
            PARTS[part](snapshots[name], arguments.data)
