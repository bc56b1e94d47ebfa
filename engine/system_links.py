"""Each stored system's nearest systems by iSRec's overall similarity, for the graph's SIMILAR_TO."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import row_columns, shortlist, top_k
from .model import Model
from .requirement import Requirement
from .similarities import OwnText
from .text_measures import WordCosine

MAX_LINKS = 50
CANDIDATES_PER_LINK = 20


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
    costly, everyone = isrec.costly, isrec.every_system
    shared_words = OwnText(WordCosine.of(model.corpus.system_counts, idf=True))
    for row in everyone.tolist():
        requirement = stored_requirement(model, row)
        weights = isrec.weights[requirement.scenario]
        shares = isrec.shares(requirement, everyone, ~costly)
        # TF-IDF stands in for the costly ones, which all compare the words.
        guess = shares.sum(axis=0) + weights[costly].sum() * shared_words.scores(requirement, everyone)
        candidates = shortlist(guess, CANDIDATES_PER_LINK * count + 1)
        candidates = candidates[candidates != row]
        shares = shares[:, candidates] + isrec.shares(requirement, candidates, costly)
        best = top_k(shares.sum(axis=0), count, 0.0)
        yield Links(candidates[best], shares[:, best].T)
