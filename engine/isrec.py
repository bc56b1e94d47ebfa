"""iSRec (Xie et al., 2019): collaborative filtering over the systems most like a requirement."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..registry.snapshot import count_matrix
from .arrays import compact, row_columns, sum_rows, top_k
from .bpr import Examples, learn_weights
from .catalogue import Catalogue
from .corpus import Corpus, record_text
from .lda import Lda, top_topics
from .ranking import Hit, Ranking, Reason
from .requirement import SCENARIOS, Requirement
from .similarities import Builder, Ingredients, Similarity, builder
from .text_measures import Bag

MAX_EXAMPLES = 1500
POOL_PER_NEIGHBOUR = 4
SYSTEMS_NAMED = 3


@dataclass
class Clusters:
    """One cluster for each topic. Systems and requirements join their likeliest few (sections 4.2 and 5.2)."""

    lda: Lda
    joined: int
    members: csr_array
    """topics x systems"""

    @classmethod
    def of(cls, corpus: Corpus, lda: Lda, joined: int) -> "Clusters":
        return cls(lda, joined, compact(top_topics(lda.fold_in(corpus.system_counts), joined).T))

    def search_space(self, requirement: Requirement) -> np.ndarray:
        topics = self.lda.fold_in(Bag.of(requirement.words).as_row(len(self.lda.word_given_topic)))[0]
        if not topics.any():
            return np.arange(self.members.shape[1])
        return np.flatnonzero(sum_rows(self.members, top_k(topics, self.joined)))


@dataclass
class Isrec:
    similarities: dict[str, Similarity]
    weights: np.ndarray
    """scenarios x similarities"""
    neighbours: int
    uses: csr_array
    clusters: Clusters | None

    @cached_property
    def every_system(self) -> np.ndarray:
        return np.arange(self.uses.shape[0])

    @cached_property
    def costly(self) -> np.ndarray:
        """For each similarity. The others read an inverted index, so they cost little whatever is asked of them."""
        return np.array([name.endswith(("-esim", "-lda", "-swtm")) for name in self.similarities])

    def shares(self, requirement: Requirement, systems: np.ndarray, chosen: np.ndarray | bool = True) -> np.ndarray:
        """similarities x systems: each of the `chosen` times its weight, and zero for the others."""
        weights = self.weights[requirement.scenario] * chosen
        shares = np.zeros((len(weights), len(systems)), np.float32)
        for share, weight, similarity in zip(shares, weights, self.similarities.values(), strict=True):
            if weight:
                np.multiply(weight, similarity.scores(requirement, systems), out=share)
        return shares

    def overall(self, requirement: Requirement, systems: np.ndarray, chosen: np.ndarray | bool = True) -> np.ndarray:
        """The weighted sum of the similarities (Eq. 11)."""
        return self.shares(requirement, systems, chosen).sum(axis=0)

    def nearest(self, requirement: Requirement) -> tuple[np.ndarray, np.ndarray]:
        """The most similar systems, and their overall similarity."""
        systems = self.clusters.search_space(requirement) if self.clusters else self.every_system
        overall = self.overall(requirement, systems)
        best = top_k(overall, self.neighbours, 0.0)
        return systems[best], overall[best]

    def recommend(self, requirement: Requirement, catalogue: Catalogue, allowed: np.ndarray, limit: int) -> Ranking:
        systems, likeness = self.nearest(requirement)
        ratings = sum_rows(self.uses, systems, likeness) * allowed  # Eq. 12
        users = users_among(self.uses, systems)
        hits = [
            Hit(service, float(ratings[service]), [similar_systems_reason(users[service], catalogue)])
            for service in top_k(ratings, limit, 0.0).tolist()
        ]
        if hits:
            return Ranking(hits)
        if len(self.every_system) == 0:
            return Ranking(notes=["iSRec recommends what similar systems use, and the registry has no systems."])
        return Ranking(notes=["No similar system uses a further service."])


def users_among(uses: csr_array, systems: np.ndarray) -> dict[int, list[int]]:
    """For each service, which of these systems use it, in the order given."""
    users: dict[int, list[int]] = {}
    for system in systems.tolist():
        for service in row_columns(uses, system).tolist():
            users.setdefault(service, []).append(system)
    return users


def similar_systems_reason(systems: list[int], catalogue: Catalogue) -> Reason:
    names = ", ".join(catalogue.systems.names[system] for system in systems[:SYSTEMS_NAMED])
    more = f" and {len(systems) - SYSTEMS_NAMED} more" if len(systems) > SYSTEMS_NAMED else ""
    text = f"Used by {'a similar system' if len(systems) == 1 else f'{len(systems)} similar systems'}: {names}{more}"
    return Reason("similar_systems", text, [catalogue.systems.ids[system] for system in systems])


def build_similarities(
    names: list[str], ingredients: Ingredients, custom: Mapping[str, Builder]
) -> dict[str, Similarity]:
    return {name: builder(name, custom)(ingredients) for name in names}


def learn_scenario_weights(
    similarities: dict[str, Similarity], ingredients: Ingredients, neighbours: int, seed: int
) -> np.ndarray:
    """scenarios x similarities"""
    uses = ingredients.snapshot.uses
    examples = (pose_examples(similarities, ingredients, given, neighbours, seed) for given in range(len(SCENARIOS)))
    return np.array([learn_weights(scenario, uses, neighbours, seed) for scenario in examples])


def pose_examples(
    similarities: dict[str, Similarity], ingredients: Ingredients, given: int, neighbours: int, seed: int
) -> Examples:
    """A sample of systems as requirements with `given` of their services. All of them would give the answer away."""
    snapshot, uses = ingredients.snapshot, ingredients.snapshot.uses
    random = np.random.default_rng([seed, given])
    sample = random.permutation(np.flatnonzero(np.diff(uses.indptr) > given))[:MAX_EXAMPLES]
    everyone = np.arange(len(snapshot.systems))
    category_rows = {name: row for row, name in enumerate(snapshot.categories)}
    depth = POOL_PER_NEIGHBOUR * neighbours
    width = min(len(everyone), depth * (len(similarities) + 1))
    pool = np.zeros((len(sample), width), np.int64)
    pooled = np.zeros((len(sample), width, len(similarities)), np.float32)
    wanted = []
    for example, row in enumerate(sample):
        system = snapshot.systems[row]
        services = random.permutation(row_columns(uses, row)).astype(np.int64)
        categories = np.array([category_rows[name] for name in system.categories], np.int64)
        requirement = Requirement(record_text(system), ingredients.corpus.systems[row], categories, services[:given])
        scores = np.array(
            [similarity.scores(requirement, everyone) for similarity in similarities.values()], np.float32
        )
        scores[:, row] = 0  # A system is never its own neighbour.
        # Whatever the weights, the neighbours are near the top by one similarity or by their sum.
        near = np.unique(np.concatenate([top_k(by, depth, 0.0) for by in (*scores, scores.sum(axis=0))]))
        pool[example, : len(near)], pooled[example, : len(near)] = near, scores[:, near].T
        wanted.append(services[given:].tolist())
    return Examples(sample, count_matrix(wanted, uses.shape[1]), pool, pooled)
