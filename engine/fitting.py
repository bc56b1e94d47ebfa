"""Learning a model from a Snapshot: all of it, or after a few edits only the parts that are quick to learn."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..registry.errors import Unavailable
from ..registry.progress import Progress
from ..registry.snapshot import Snapshot
from .best.recommender import Best, history_notes
from .best.training import fit_best
from .corpus import Corpus, digest
from .encoder import EncoderFiles
from .isrec import build_similarities, learn_scenario_weights
from .lda import Lda, learn_lda, select_lda
from .model import Analysed, Model, Origin, Parameters, index
from .options import DEFAULT_SENTENCE_MODEL, Options
from .requirement import no_rows
from .search.categories import Classifier, learn_classifier
from .sentence_vectors import SentenceVectors
from .similarities import Ingredients, builder, needs_lda, needs_swtm
from .threads import blas_on_one_thread
from .topics.model import TopicModel
from .topics.training import learn_topics_as_set
from .topics.vectors import TopicVectors
from .word_vectors import learn_word_vectors
from .workbench import Workbench

FEW_CHANGES = 0.01
"""Of the services, and of the systems, since everything was last learned."""
ALWAYS_IN_FULL = 2000
"""Up to this many records, learning everything is quick, and one record can matter to every part."""
KEPT = (
    "Few records have changed, so the word vectors, the topics and the ranker's network were kept. "
    "`apiloom train --full` learns them anew."
)


@blas_on_one_thread()
def fit(snapshot: Snapshot, options: Options, bench: Workbench, earlier: Model | None = None) -> Model:
    """If `earlier` was learned from nearly the same records, its slowest parts are kept."""
    mix = list(dict.fromkeys([*options.mix, *bench.similarities]))
    for name in mix:
        builder(name, bench.similarities)  # A misspelt name fails now, not after minutes of work.
    notes: list[str] = []
    encoder = _find_encoder(options.sentence_model, notes)
    origin = _origin(snapshot, options, encoder)
    kept = earlier if earlier and _still_holds(earlier.parameters.origin, origin) else None
    bench.progress("Reading the descriptions")
    corpus = Corpus.of(snapshot, kept.corpus if kept else None)
    vectors = None
    if encoder:
        vectors = SentenceVectors.of(encoder, snapshot, corpus, bench, kept.sentence_vectors if kept else None)
    if kept:
        old = kept.parameters
        origin, word_vectors, topics, lda = old.origin, old.word_vectors, old.topics, old.lda
        notes.append(KEPT)
    else:
        word_vectors, topics, lda = _learn_language(corpus, options, mix, bench.progress)
    topic_vectors = TopicVectors.of(topics, corpus, kept.topic_vectors if kept else None)
    classifier: Classifier | str = "The model was trained with search = false, so it has no classifier."
    if options.search:
        bench.progress("Learning the categories")
        classifier = learn_classifier(snapshot.services, corpus.services, topics, vectors, options.seed)
    bench.progress("Learning the weights of the similarities")
    ingredients = Ingredients(snapshot, corpus, word_vectors, lda, topics, topic_vectors)
    similarities = build_similarities(mix, ingredients, bench.similarities)
    weights = learn_scenario_weights(similarities, ingredients, options.neighbours, options.seed)
    parameters = Parameters(
        origin, word_vectors, lda, topics, classifier, mix, weights, options.neighbours, options.clusters, notes
    )
    model = index(parameters, snapshot, bench, Analysed(corpus, vectors, topic_vectors, kept.search if kept else None))
    if options.ranker:
        sources, network = model.sources(), kept.parameters.best.network if kept and kept.parameters.best else None
        parameters.best = fit_best(sources, snapshot, options.seed, bench.progress, network)
        parameters.notes += history_notes(parameters.best)
        model.best = Best.of(parameters.best, sources)
    return model


def _origin(snapshot: Snapshot, options: Options, encoder: EncoderFiles | None) -> Origin:
    settings = f"{options.model_dump_json()} {encoder.checksum if encoder else ''}"
    services, systems = (
        np.array([digest(repr(record)) for record in records], np.int64)
        for records in (snapshot.services, snapshot.systems)
    )
    return Origin(settings, services, systems)


def _still_holds(then: Origin, now: Origin) -> bool:
    if then.settings != now.settings or len(now.services) + len(now.systems) <= ALWAYS_IN_FULL:
        return False
    # An edited record is both one that went and one that came, and counts once.
    return all(
        max(len(old), len(new)) - len(np.intersect1d(old, new)) <= FEW_CHANGES * len(old)
        for old, new in ((then.services, now.services), (then.systems, now.systems))
    )


def _learn_language(
    corpus: Corpus, options: Options, mix: list[str], progress: Progress
) -> tuple[np.ndarray, TopicModel, Lda | None]:
    progress("Learning word vectors and topics")
    with ThreadPoolExecutor(1) as pool:  # Each takes one core for most of its time.
        learning_words = pool.submit(learn_word_vectors, corpus, options.seed)
        topics = _learn_topics(corpus, options, wanted=options.search or options.ranker or needs_swtm(mix))
        word_vectors = learning_words.result()
    return word_vectors, topics, _learn_lda(corpus, options, progress) if options.clusters or needs_lda(mix) else None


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
