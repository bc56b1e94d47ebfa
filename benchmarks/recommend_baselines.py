"""The methods that iSRec's paper compares with (section 6.2), and plain sentence-vector search."""

from dataclasses import dataclass, field, replace

import numpy as np
from implicit.bpr import BayesianPersonalizedRanking
from implicit.nearest_neighbours import CosineRecommender
from scipy.sparse import csr_matrix, vstack
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics.pairwise import cosine_similarity

from apiloom.engine.evaluation import Case
from apiloom.engine.isrec import learn_scenario_weights
from apiloom.engine.lda import learn_lda
from apiloom.engine.model import Model
from apiloom.engine.options import Options
from apiloom.engine.requirement import Requirement
from apiloom.engine.similarities import SIMILARITIES, Ingredients, Similarity
from apiloom.engine.splits import Split
from apiloom.registry.snapshot import count_matrix

MEASURES = ["topics", "tf", "lda", "tfidf", "esim"]
FACTORS = 16


def all_paths(*measures: str) -> list[str]:
    return ["p1", *(f"p2-{m}" for m in measures), "p3", "p4", *(f"p5-{m}" for m in measures), "p6"]


VARIANTS = {
    "PaSRec": all_paths("topics"),
    "iSRec (LDACS)": all_paths("lda"),
    "iSRec (TFCS)": all_paths("tf"),
    "iSRec (TFIDFCS)": all_paths("tfidf"),
    "iSRec (six paths)": all_paths("esim"),
}

TABLE_9 = [
    ["p1"],
    *([f"p2-{m}"] for m in MEASURES),
    ["p3"],
    ["p4"],
    *([f"p5-{m}"] for m in MEASURES),
    ["p6"],
    *(["p1", f"p2-{m}"] for m in MEASURES),
    *(["p1", f"p2-{m}", "p2-esim"] for m in MEASURES[:-1]),
    ["p1", *(f"p2-{m}" for m in MEASURES)],
    *(all_paths(m)[:size] for m in MEASURES for size in (4, 5, 6)),
    *(all_paths(m, "esim") for m in MEASURES[:-1]),
    all_paths(*MEASURES),
]
"""C1 to C44, in order. Table 8 is those of them that use only P1 and P2."""


@dataclass
class Remembered:
    """A similarity that scores each requirement once, however many mixes it is in."""

    similarity: Similarity
    reads_services: bool
    scored: dict[tuple[bytes, bytes], np.ndarray] = field(default_factory=dict)

    def scores(self, requirement: Requirement, systems: np.ndarray) -> np.ndarray:
        own = (requirement.words.tobytes(), requirement.categories.tobytes())
        key = (requirement.services.tobytes(), b"") if self.reads_services else own
        if key not in self.scored:
            self.scored[key] = self.similarity.scores(requirement, systems)
        return self.scored[key]


class Mixer:
    """iSRec with any mix over one trained model's word vectors, with the weights learned anew for each."""

    def __init__(self, split: Split, model: Model) -> None:
        options, corpus, learned = Options(), model.corpus, model.parameters
        self.model, self.seed = model, split.seed
        self.lda = learn_lda(corpus.systems, len(corpus.vocabulary), 55, options.lda_sweeps, split.seed)
        self.ingredients = Ingredients(
            split.training, corpus, learned.word_vectors, self.lda, learned.topics, model.topic_vectors
        )
        self.built: dict[str, Remembered] = {}

    def with_mix(self, mix: list[str]) -> Model:
        for name in set(mix) - set(self.built):
            self.built[name] = Remembered(SIMILARITIES[name](self.ingredients), name[:2] not in ("p1", "p2"))
        similarities: dict[str, Similarity] = {name: self.built[name] for name in mix}
        weights = learn_scenario_weights(similarities, self.ingredients, self.model.isrec.neighbours, self.seed)
        return replace(self.model, isrec=replace(self.model.isrec, similarities=similarities, weights=weights))


def collaborative_scores(model: Model, cases: list[Case], seed: int) -> dict[str, np.ndarray]:
    """cases x services for each method that knows only who uses what. As in the paper, given services are rows too."""
    uses = csr_matrix(model.catalogue.uses)
    given = csr_matrix(count_matrix([case.requirement.services.tolist() for case in cases], uses.shape[1]))
    alike = cosine_similarity(given, uses)
    np.put_along_axis(alike, np.argsort(-alike, axis=1, kind="stable")[:, model.isrec.neighbours :], 0, axis=1)
    items = CosineRecommender(K=50)
    items.fit(uses.astype(np.float64), show_progress=False)
    svd = TruncatedSVD(FACTORS, random_state=seed).fit(uses)
    bpr = BayesianPersonalizedRanking(FACTORS, learning_rate=0.05, iterations=200, num_threads=1, random_state=seed)
    bpr.fit(vstack([given, uses]).tocsr(), show_progress=False)
    used = model.catalogue.use_counts > 0
    return {
        "user CF": csr_matrix(alike).dot(uses).toarray(),
        "item CF": (given @ items.similarity).toarray(),
        "SVD": svd.inverse_transform(svd.transform(given)),
        "BPR-SVD": np.where(used, bpr.user_factors[: len(cases)] @ bpr.item_factors.T, -np.inf),
    }


def sentence_vector_scores(model: Model, cases: list[Case]) -> np.ndarray:
    vectors = model.sentence_vectors
    return vectors.services.dot(np.array([vectors.encode(case.requirement.text) for case in cases]))
