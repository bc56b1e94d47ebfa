"""`fit` learns parameters from a Snapshot; `index` builds from them what the scorers read."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ..registry.errors import Unavailable
from ..registry.progress import Progress
from ..registry.snapshot import Snapshot
from . import text
from .best.recommender import Best, history_notes
from .best.sources import Sources
from .best.training import BestParameters, fit_best
from .catalogue import Catalogue
from .corpus import Corpus
from .encoder import EncoderFiles
from .isrec import Clusters, Isrec, build_similarities, learn_scenario_weights
from .lda import Lda, learn_lda, select_lda
from .options import DEFAULT_SENTENCE_MODEL, Options
from .requirement import Requirement, no_rows
from .search.categories import CategoryMembers, Classifier, learn_classifier
from .search.index import SearchIndex, index_services
from .sentence_vectors import SentenceVectors
from .similarities import Ingredients, builder, needs_lda, needs_swtm
from .threads import blas_on_one_thread
from .topics.model import TopicModel
from .topics.training import learn_topics_as_set
from .topics.vectors import TopicVectors
from .word_vectors import learn_word_vectors
from .workbench import Workbench


@dataclass
class Parameters:
    corpus: Corpus
    sentence_vectors: SentenceVectors | None
    word_vectors: np.ndarray
    lda: Lda | None
    topics: TopicModel
    topic_vectors: TopicVectors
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


@blas_on_one_thread()
def fit(snapshot: Snapshot, options: Options, bench: Workbench) -> Parameters:
    parameters = _fit_signals(snapshot, options, bench)
    if options.ranker:
        parameters.best = fit_best(index(parameters, snapshot, bench).sources(), snapshot, options.seed, bench.progress)
        parameters.notes += history_notes(parameters.best)
    return parameters


def _fit_signals(snapshot: Snapshot, options: Options, bench: Workbench) -> Parameters:
    mix = list(dict.fromkeys([*options.mix, *bench.similarities]))
    for name in mix:
        builder(name, bench.similarities)  # A misspelt name fails now, not after minutes of work.
    notes: list[str] = []
    encoder = _find_encoder(options.sentence_model, notes)
    bench.progress("Reading the descriptions")
    corpus = Corpus.of(snapshot)
    vectors = SentenceVectors.of(encoder, snapshot, corpus, bench, None) if encoder else None
    bench.progress("Learning word vectors and topics")
    with ThreadPoolExecutor(1) as pool:  # Each takes one core for most of its time.
        learning_words = pool.submit(learn_word_vectors, corpus, options.seed)
        topics = _learn_topics(corpus, options, wanted=options.search or options.ranker or needs_swtm(mix))
        word_vectors = learning_words.result()
    topic_vectors = TopicVectors.of(topics, corpus)
    classifier: Classifier | str = "The model was trained with search = false, so it has no classifier."
    if options.search:
        bench.progress("Learning the categories")
        classifier = learn_classifier(snapshot.services, corpus.services, topics, vectors, options.seed)
    lda = _learn_lda(corpus, options, bench.progress) if options.clusters or needs_lda(mix) else None
    bench.progress("Learning the weights of the similarities")
    ingredients = Ingredients(snapshot, corpus, word_vectors, lda, topics, topic_vectors)
    similarities = build_similarities(mix, ingredients, bench.similarities)
    return Parameters(
        corpus=corpus,
        sentence_vectors=vectors,
        word_vectors=word_vectors,
        lda=lda,
        topics=topics,
        topic_vectors=topic_vectors,
        classifier=classifier,
        mix=mix,
        weights=learn_scenario_weights(similarities, ingredients, options.neighbours, options.seed),
        neighbours=options.neighbours,
        clusters=options.clusters,
        notes=notes,
    )


def index(parameters: Parameters, snapshot: Snapshot, bench: Workbench, earlier: Model | None = None) -> Model:
    """`earlier` is a model with the same parameters; its work on unchanged records is not done again."""
    bench.progress("Indexing")
    known = earlier or parameters
    corpus = Corpus.of(snapshot, known.corpus)
    search, corpus = index_services(snapshot, corpus, parameters.topics, earlier.search if earlier else None)
    topic_vectors = TopicVectors.of(parameters.topics, corpus, known.topic_vectors)
    vectors = known.sentence_vectors
    if vectors:
        vectors = SentenceVectors.of(vectors.files, snapshot, corpus, bench, vectors)
    catalogue = Catalogue.of(snapshot)
    members = None
    if isinstance(parameters.classifier, Classifier):
        guessed = earlier.category_members if earlier else None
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


def _find_encoder(name: str, notes: list[str]) -> EncoderFiles | None:
    """Behind a firewall training goes on without the default model. One that the user named must be there."""
    if name.lower() == "off":
        return None
    try:
        return EncoderFiles.find(name)
    except Unavailable as error:
        if name != DEFAULT_SENTENCE_MODEL:
            raise
        advice = 'Set sentence_model in settings.toml to a folder that holds it, or to "off".'
        notes.append(f"{error} Trained without sentence vectors, so results are less accurate. {advice}")
        return None


def _learn_topics(corpus: Corpus, options: Options, wanted: bool) -> TopicModel:
    """If they are not wanted they are learned from no text, which gives every text a zero vector."""
    documents = corpus.services + corpus.systems if wanted else corpus.services.take(no_rows())
    return learn_topics_as_set(documents, corpus.vocabulary, options)


def _learn_lda(corpus: Corpus, options: Options, progress: Progress) -> Lda:
    if options.lda_topics == "auto":
        progress("Choosing the number of LDA topics")
        return select_lda(corpus.systems, len(corpus.vocabulary), options.lda_sweeps, options.seed)
    progress("Learning LDA topics")
    return learn_lda(corpus.systems, len(corpus.vocabulary), options.lda_topics, options.lda_sweeps, options.seed)
