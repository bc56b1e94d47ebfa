"""Each stored system's nearest systems by iSRec's overall similarity, for the graph's SIMILAR_TO."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import row_columns, top_k
from .model import Model
from .requirement import Requirement
from .similarities import OwnText, Similarity
from .text_measures import WordCosine

MAX_LINKS = 50
CANDIDATES_PER_LINK = 20
_COSTLY = ("-esim", "-lda", "-swtm")
"""The other similarities read an inverted index, so they cost little whatever is asked of them."""


@dataclass
class Links:
    systems: np.ndarray
    """Rows, nearest first."""
    shares: np.ndarray
    """systems x mix: each similarity times its weight. A row adds up to the overall similarity."""


def stored_requirement(model: Model, row: int) -> Requirement:
    """A stored system, asked as a request that names all of its categories and services."""
    categories, services = (row_columns(of, row) for of in (model.catalogue.system_categories, model.catalogue.uses))
    system = model.catalogue.system(row)
    text = system.get("description") or system["name"]
    return Requirement(text, model.corpus.systems[row], categories.astype(np.int64), services.astype(np.int64))


def system_links(model: Model) -> Iterator[Links]:
    """In the order of the systems. Costly similarities only rescore the candidates that the others put forward."""
    isrec = model.isrec
    count = min(isrec.neighbours, MAX_LINKS)
    costly = np.array([name.endswith(_COSTLY) for name in isrec.similarities])
    similarities = list(isrec.similarities.values())
    shared_words = OwnText(WordCosine.of(model.corpus.system_counts, idf=True))
    everyone = np.arange(len(model.catalogue.systems))
    for row in everyone.tolist():
        requirement = stored_requirement(model, row)
        weights = isrec.weights[requirement.scenario]
        shares = _shares(similarities, weights * ~costly, requirement, everyone)
        # TF-IDF stands in for the costly ones, which all compare the words.
        guess = shares.sum(axis=0) + weights[costly].sum() * shared_words.scores(requirement, everyone)
        guess[row] = -np.inf
        candidates = np.sort(top_k(guess.astype(np.float32), CANDIDATES_PER_LINK * count))
        shares = shares[:, candidates] + _shares(similarities, weights * costly, requirement, candidates)
        best = top_k(shares.sum(axis=0), count, 0.0)
        yield Links(candidates[best], shares[:, best].T)


def _shares(
    similarities: list[Similarity], weights: np.ndarray, requirement: Requirement, systems: np.ndarray
) -> np.ndarray:
    shares = np.zeros((len(similarities), len(systems)), np.float32)
    for position in np.flatnonzero(weights):
        shares[position] = weights[position] * similarities[position].scores(requirement, systems)
    return shares
