"""A model: the parameters that `fit` learned, and what `index` builds from them for the scorers to read."""

from dataclasses import dataclass

import numpy as np

from ..registry.snapshot import Snapshot
from . import text
from .best.recommender import Best
from .best.sources import Sources
from .best.training import BestParameters
from .catalogue import Catalogue
from .corpus import Corpus
from .isrec import Clusters, Isrec, build_similarities
from .lda import Lda
from .requirement import Requirement
from .search.categories import CategoryMembers, Classifier
from .search.index import SearchIndex, index_services
from .sentence_vectors import SentenceVectors
from .similarities import Ingredients
from .topics.model import TopicModel
from .topics.vectors import TopicVectors
from .workbench import Workbench


@dataclass
class Origin:
    """The last training that learned everything anew."""

    settings: str
    services: np.ndarray
    """A hash of each record, as in `systems`."""
    systems: np.ndarray


@dataclass
class Parameters:
    origin: Origin
    word_vectors: np.ndarray
    lda: Lda | None
    topics: TopicModel
    classifier: Classifier | str
    """Or why there is none."""
    mix: list[str]
    weights: np.ndarray
    """scenarios x mix"""
    neighbours: int
    clusters: int
    notes: list[str]
    """What training has to tell the user."""
    best: BestParameters | None = None


@dataclass
class Analysed:
    """Work on single texts, found again by their hashes. Its corpus gives the words the parameters' numbers."""

    corpus: Corpus
    sentence_vectors: SentenceVectors | None
    topic_vectors: TopicVectors
    search: SearchIndex | None = None
    category_members: CategoryMembers | None = None


@dataclass
class Model:
    parameters: Parameters
    catalogue: Catalogue
    corpus: Corpus
    sentence_vectors: SentenceVectors | None
    topic_vectors: TopicVectors
    search: SearchIndex
    category_members: CategoryMembers | None
    isrec: Isrec
    best: Best | None = None

    def sources(self) -> Sources:
        texts = (self.corpus, self.sentence_vectors, self.parameters.topics, self.topic_vectors, self.search.bm25)
        return Sources.of(self.catalogue, *texts, self.isrec)

    def requirement(self, description: str, categories: np.ndarray, services: np.ndarray) -> Requirement:
        words = self.corpus.vocabulary.known(text.words(text.plain(description)))
        return Requirement(description, words, categories, services)


def index(parameters: Parameters, snapshot: Snapshot, bench: Workbench, earlier: Model | Analysed) -> Model:
    """`earlier` was made with the same parameters; its work on unchanged records is not done again."""
    bench.progress("Indexing")
    corpus = Corpus.of(snapshot, earlier.corpus)
    search, corpus = index_services(snapshot, corpus, parameters.topics, earlier.search)
    topic_vectors = TopicVectors.of(parameters.topics, corpus, earlier.topic_vectors)
    vectors = earlier.sentence_vectors
    if vectors:
        vectors = SentenceVectors.of(vectors.files, snapshot, corpus, bench, vectors)
    catalogue = Catalogue.of(snapshot)
    members = None
    if isinstance(parameters.classifier, Classifier):
        guessed = earlier.category_members
        members = CategoryMembers.of(parameters.classifier, snapshot.services, corpus, topic_vectors, vectors, guessed)
    word_vectors, topics = parameters.word_vectors, parameters.topics
    ingredients = Ingredients(snapshot, corpus, word_vectors, parameters.lda, topics, topic_vectors)
    similarities = build_similarities(parameters.mix, ingredients, bench.similarities)
    clusters = Clusters.of(corpus, ingredients.lda, parameters.clusters) if parameters.clusters else None
    isrec = Isrec(similarities, parameters.weights, parameters.neighbours, catalogue.uses, clusters)
    model = Model(parameters, catalogue, corpus, vectors, topic_vectors, search, members, isrec)
    if parameters.best:
        model.best = Best.of(parameters.best, model.sources())
    return model
