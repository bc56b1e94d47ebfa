"""iSRec's similarities between a requirement and each system (section 4.3), behind one interface."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from ..registry.errors import InvalidInput
from ..registry.metapaths import PAPER_PATHS, MetaPath
from ..registry.snapshot import Snapshot
from .arrays import compact, sum_rows
from .corpus import Corpus
from .lda import Lda, top_topics
from .pathsim import PathSim
from .requirement import Requirement, no_rows
from .text_measures import Bag, ESim, LdaCosine, TextMeasure, WordCosine
from .topics.model import TopicModel
from .topics.similarity import OwnTopics, ServicesTopics
from .topics.vectors import TopicVectors

LINKED_TOPICS = 3


class Similarity(Protocol):
    def scores(self, requirement: Requirement, systems: np.ndarray) -> np.ndarray:
        """One number for each of these rows of `Snapshot.systems`; higher is more alike."""


@dataclass
class Ingredients:
    """What similarities are built from."""

    snapshot: Snapshot
    corpus: Corpus
    word_vectors: np.ndarray
    learned_lda: Lda | None
    topics: TopicModel
    topic_vectors: TopicVectors

    @property
    def lda(self) -> Lda:
        assert self.learned_lda is not None, "LDA is learned whenever `needs_lda` says so"
        return self.learned_lda


Builder = Callable[[Ingredients], Similarity]


@dataclass
class AlongPath:
    """PathSim along a meta-path that leaves the system through its categories or its services."""

    through: str
    from_entries: csr_array
    pathsim: PathSim

    @classmethod
    def of(cls, path: MetaPath, ingredients: Ingredients) -> "AlongPath":
        half = ingredients.snapshot.half_paths[path.pattern]
        return cls(path.labels[1], compact(half.from_entries), PathSim.of(half.from_systems))

    def scores(self, requirement: Requirement, systems: np.ndarray) -> np.ndarray:
        entries = {"Category": requirement.categories, "Service": requirement.services}.get(self.through, no_rows())
        return self.pathsim.to(sum_rows(self.from_entries, entries))[systems]


@dataclass
class OwnText:
    """P2: the requirement's words against each system's."""

    measure: TextMeasure

    def scores(self, requirement: Requirement, systems: np.ndarray) -> np.ndarray:
        return self.measure.scores(Bag.of(requirement.words), systems)


@dataclass
class ServicesText:
    """P5: the words of the given services against the words of each system's services."""

    measure: TextMeasure
    service_counts: csr_array

    def scores(self, requirement: Requirement, systems: np.ndarray) -> np.ndarray:
        counts = sum_rows(self.service_counts, requirement.services)
        words = np.flatnonzero(counts).astype(np.int32)
        return self.measure.scores(Bag(words, counts[words]), systems)


@dataclass
class SharedTopics:
    """PaSRec's P2: PathSim along system-topic-system, each text linked to its three likeliest topics."""

    lda: Lda
    pathsim: PathSim

    @classmethod
    def of(cls, counts: csr_array, lda: Lda) -> "SharedTopics":
        return cls(lda, PathSim.of(top_topics(lda.fold_in(counts), LINKED_TOPICS)))

    def scores(self, bag: Bag, systems: np.ndarray) -> np.ndarray:
        topics = self.lda.fold_in(bag.as_row(len(self.lda.word_given_topic)))
        return self.pathsim.to(top_topics(topics, LINKED_TOPICS).toarray()[0])[systems]


MEASURES: dict[str, Callable[[csr_array, Ingredients], TextMeasure]] = {
    "esim": lambda counts, ingredients: ESim.of(counts, ingredients.word_vectors),
    "tfidf": lambda counts, _: WordCosine.of(counts, idf=True),
    "tf": lambda counts, _: WordCosine.of(counts, idf=False),
    "lda": lambda counts, ingredients: LdaCosine.of(counts, ingredients.lda),
    "topics": lambda counts, ingredients: SharedTopics.of(counts, ingredients.lda),
}


def _own_text(measure: str, ingredients: Ingredients) -> Similarity:
    return OwnText(MEASURES[measure](ingredients.corpus.system_counts, ingredients))


def _services_text(measure: str, ingredients: Ingredients) -> Similarity:
    counts = ingredients.corpus.service_counts
    return ServicesText(MEASURES[measure](compact(ingredients.snapshot.uses @ counts), ingredients), counts)


def _services_topics(ingredients: Ingredients) -> Similarity:
    """PaSRec's P5 is the path system-service-topic-service-system, not a measure of the joined texts."""
    links = compact(top_topics(ingredients.lda.fold_in(ingredients.corpus.service_counts), LINKED_TOPICS))
    return AlongPath("Service", links, PathSim.of(ingredients.snapshot.uses @ links))


SIMILARITIES: dict[str, Builder] = {
    **{name: partial(AlongPath.of, MetaPath.parse(name)) for name in PAPER_PATHS},
    **{f"p2-{measure}": partial(_own_text, measure) for measure in MEASURES},
    **{f"p5-{measure}": partial(_services_text, measure) for measure in MEASURES},
    "p5-topics": _services_topics,
    "p2-swtm": lambda ingredients: OwnTopics(ingredients.topics, ingredients.topic_vectors.systems),
    "p5-swtm": lambda ingredients: ServicesTopics.of(ingredients.topic_vectors.services, ingredients.snapshot.uses),
}
_TEXT_PATTERNS = {"p2": "System-Content-System", "p5": "System-Service-Content-Service-System"}


def builder(name: str, custom: Mapping[str, Builder]) -> Builder:
    """For a similarity of the user's, one of ours, or a meta-path pattern."""
    if found := custom.get(name) or SIMILARITIES.get(name):
        return found
    if name.startswith("system-"):
        return partial(AlongPath.of, MetaPath.parse(name))
    raise InvalidInput(f"Unknown similarity {name!r}. Choose from {', '.join(sorted(SIMILARITIES))}.", "similarities")


def meta_paths(names: list[str]) -> list[MetaPath]:
    """The paths that a Snapshot must count for this mix."""
    return [MetaPath.parse(name) for name in names if name in PAPER_PATHS or name.startswith("system-")]


def pattern(name: str) -> str:
    return next((path.pattern for path in meta_paths([name])), _TEXT_PATTERNS.get(name[:2], name))


def needs_lda(names: list[str]) -> bool:
    return any(name.endswith(("-lda", "-topics")) for name in names)


def needs_swtm(names: list[str]) -> bool:
    return any(name.endswith("-swtm") for name in names)
