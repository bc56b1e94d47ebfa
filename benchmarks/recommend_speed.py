"""The time to train iSRec and to recommend on ProgrammableWeb, beside iSRec as a plain NumPy loop over systems.

python benchmarks/recommend_speed.py --data DIR
"""

import json
import statistics
from collections import Counter

import numpy as np
from common import median_ms, parser, registry, run_command

from apiloom.app.recommending import RecommendRequest, recommend
from apiloom.app.workspace import Workspace
from apiloom.cli.output import print_table
from apiloom.engine.arrays import inverse_document_frequency, row_columns
from apiloom.engine.model import Model
from apiloom.engine.requirement import Requirement, no_rows
from apiloom.engine.threads import blas_on_one_thread

REQUESTS = 300
LOOPED = 20


class Loop:
    """The default mix, one system at a time, with each system's vectors and weights prepared beforehand."""

    def __init__(self, model: Model) -> None:
        self.model, self.idf = model, inverse_document_frequency(model.corpus.system_counts)
        labels = model.catalogue.system_categories
        self.systems = [
            self.prepare(model.corpus.systems[row], row_columns(labels, row)) for row in range(labels.shape[0])
        ]

    def prepare(self, words: np.ndarray, categories: np.ndarray) -> tuple[set, dict, np.ndarray]:
        weights = {word: count * float(self.idf[word]) for word, count in Counter(words.tolist()).items()}
        length = np.linalg.norm(list(weights.values())) or 1
        vectors = self.model.parameters.word_vectors
        held = vectors[[word for word in weights if word < len(vectors)]]
        return set(categories.tolist()), {word: weight / length for word, weight in weights.items()}, held

    def nearest(self, requirement: Requirement) -> np.ndarray:
        categories, weights, vectors = self.prepare(requirement.words, requirement.categories)
        scores = []
        for its_categories, its_weights, its_vectors in self.systems:
            cosines = vectors @ its_vectors.T
            esim = (cosines.max(axis=0).sum() + cosines.max(axis=1).sum()) / sum(cosines.shape) if cosines.size else 0
            tfidf = sum(weight * its_weights.get(word, 0) for word, weight in weights.items())
            scores.append(
                (2 * len(categories & its_categories) / max(len(categories) + len(its_categories), 1), tfidf, esim)
            )
        return np.sort(np.array(scores) @ self.model.isrec.weights[0])[::-1][: self.model.isrec.neighbours]


def answering(workspace: Workspace) -> dict[str, float]:
    model = workspace.models.current().model
    rows = np.random.default_rng(0).permutation(len(model.catalogue.systems))[:REQUESTS]
    systems = [model.catalogue.system(row) for row in rows]
    bodies = [{"description": s.get("description") or s["name"], "categories": s.get("categories")} for s in systems]

    def ms(**more: object) -> float:
        return median_ms(lambda body: json.dumps(recommend(workspace, RecommendRequest.parse(body | more))), bodies)

    def beyond_encoder(body: dict) -> float:
        whole = median_ms(lambda body: json.dumps(recommend(workspace, RecommendRequest.parse(body))), [body])
        return whole - median_ms(model.sentence_vectors.encode, [body["description"]])

    loop, categories = Loop(model), model.catalogue.categories
    looped = [
        model.requirement(b["description"], categories.rows_of(b["categories"] or []), no_rows())
        for b in bodies[:LOOPED]
    ]
    np.testing.assert_allclose(loop.nearest(looped[0]), model.isrec.nearest(looped[0])[1], rtol=1e-4)
    return {
        "iSRec as a NumPy loop, neighbours only (ms)": median_ms(loop.nearest, looped),
        "isrec, whole response (ms)": ms(method="isrec"),
        "best, whole response (ms)": ms(),
        "best, less the encoder's call (ms)": statistics.median(map(beyond_encoder, bodies)),
        "stack, whole response (ms)": ms(stack=True),
    }


if __name__ == "__main__":
    arguments = parser(__doc__).parse_args()
    with registry(arguments.data / "programmableweb", arguments.homes) as workspace:
        settings = workspace.settings.home / "settings.toml"
        settings.write_text('ranker = false\nsearch = false\nsentence_model = "off"')
        try:
            times = {"train, iSRec only (s)": run_command(workspace, "train", "--full").seconds}
        finally:
            settings.unlink()
        run_command(workspace, "train")
    with blas_on_one_thread():
        times |= answering(workspace)
    print_table([{"what": what, "time": value} for what, value in times.items()])
