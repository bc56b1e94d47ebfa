"""Variational EM for bi-SWTM (section 3.2). The paper's schedule and the default are two Recipes."""

import os
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from ..corpus import Documents, Vocabulary
from ..lda import GibbsSampler
from ..options import Options
from .inference import Posterior, expect
from .model import TopicModel
from .sentences import Sentences, only_tokens

SMOOTHING = 0.01
LDA_ALPHA = 0.1
PRIOR_RANGE = (0.01, 1000.0)
MIN_ITERATIONS = 10
CONVERGED = 1e-4
MAX_TOPICS = 100
DOCUMENTS_PER_TOPIC = 10
MAX_MIN_COUNT = 5
TOKENS_PER_MIN_COUNT = 50_000
MAX_DOCUMENTS = 60_000
START_SAMPLES = 16
MAX_EMPHASIS = 2.0
WORDS_IN_NAME = 4


@dataclass(frozen=True)
class Recipe:
    lda_sweeps: int
    """Of the Gibbs LDA that gives the start. 0 starts from a random phi and a uniform beta."""
    learn_beta: bool
    iterations: int
    """At most: training also ends when the bound has converged."""


# Run to convergence, the paper's updates put nearly all of a sentence's attention on one source.
RECIPES = {"default": Recipe(200, False, 20), "paper": Recipe(0, True, 100)}


def learn_topics_as_set(documents: Documents, vocabulary: Vocabulary, options: Options) -> TopicModel:
    recipe = RECIPES[options.topic_recipe]
    return learn_topics(documents, vocabulary, options.topics, options.topic_context, recipe, options.seed)


def learn_topics(
    documents: Documents,
    vocabulary: Vocabulary,
    topics: int | None = None,
    context: int = 1,
    recipe: Recipe = RECIPES["default"],
    seed: int = 0,
) -> TopicModel:
    """`context` is the paper's C. Without a number of `topics`, a small registry gets fewer than the paper's 100."""
    if len(documents) > MAX_DOCUMENTS:
        documents = documents.take(np.random.default_rng(seed).permutation(len(documents))[:MAX_DOCUMENTS])
    topics = topics or int(np.clip(len(documents) // DOCUMENTS_PER_TOPIC, 2, MAX_TOPICS))
    model = start(documents, len(vocabulary), topics, context, recipe, seed)
    sentences = Sentences.of(documents, model.rows)
    previous = -np.inf
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for iteration in range(1, 1 + (recipe.iterations if len(sentences) else 0)):
            model, bound = iterate(model, sentences, recipe.learn_beta, pool)
            if iteration >= MIN_ITERATIONS and abs(bound - previous) < CONVERGED * abs(bound):
                break
            previous = bound
    tops = (model.top_words(topic, WORDS_IN_NAME) for topic in range(topics))
    names = [", ".join(vocabulary.words[word] for word in top) for top in tops]
    return replace(model, emphasis=_emphasis(model.infer_all(documents) ** 2), names=names)


def _emphasis(shares: np.ndarray) -> np.ndarray:
    """High for a topic that is the subject of some texts, low for one that is a little of all, such as formats."""
    burstiness = (np.linalg.norm(shares, axis=0) + 1e-6) / (shares.sum(axis=0) + 1e-6)
    return np.minimum(burstiness / np.median(burstiness), MAX_EMPHASIS)


def start(
    documents: Documents, vocabulary_size: int, topics: int, context: int, recipe: Recipe, seed: int
) -> TopicModel:
    min_count = np.clip(len(documents.tokens) // TOKENS_PER_MIN_COUNT, 1, MAX_MIN_COUNT)
    modelled = np.bincount(documents.tokens, minlength=vocabulary_size) >= min_count
    rows = np.where(modelled, np.cumsum(modelled) - 1, -1).astype(np.int32)
    if recipe.lda_sweeps:
        sampler = GibbsSampler(only_tokens(documents, modelled[documents.tokens]), topics, LDA_ALPHA, SMOOTHING, seed)
        lag = recipe.lda_sweeps // (2 * START_SAMPLES)
        sampler.sweep(recipe.lda_sweeps - lag * START_SAMPLES)
        for_phi = for_beta = np.zeros((modelled.sum(), topics))
        for _ in range(START_SAMPLES):  # One sample alone puts a rare word in whichever topic it last drew.
            sampler.sweep(lag)
            for_phi += sampler.counts(vocabulary_size)[modelled] / START_SAMPLES
    else:
        for_phi = np.random.default_rng(seed).random((modelled.sum(), topics))
        for_beta = np.zeros_like(for_phi)
    priors = np.ones(len(for_phi), np.float32), np.ones(2 * context, np.float32)
    phi, beta = _normalise(for_phi, axis=1), _normalise(for_beta, axis=0)
    return TopicModel(rows, phi, beta, *priors, emphasis=np.ones(topics, np.float32), names=[])


def iterate(
    model: TopicModel, sentences: Sentences, learn_beta: bool, pool: Executor | None = None
) -> tuple[TopicModel, float]:
    """One E-step and M-step. The bound is that of the model given, with its smoothing terms."""
    posterior = expect(model.tables, sentences, pool)
    bound = posterior.bounds.sum(dtype=float) + SMOOTHING * model.tables.log_phi.sum(dtype=float)
    words, sources = len(model.phi), _sources(sentences, len(model.phi), len(model.neighbour_priors))
    # Eq. 6 credits a word with its own token's topic. The bound credits it with the whole sentence's, by its attention.
    credit = sentences.matrix(posterior.attention[sources < words], words).T @ posterior.topic_counts
    beta = model.beta
    if learn_beta:
        bound += SMOOTHING * np.log(beta).sum(dtype=float)
        tokens = sentences.matrix(sentences.counts / posterior.normalisers, words)
        beta = _normalise(beta * (tokens.T @ posterior.topic_weights), axis=0)
    priors = _priors(sources, posterior, words + len(model.neighbour_priors))
    phi = _normalise(credit, axis=1)
    return replace(model, phi=phi, beta=beta, word_priors=priors[:words], neighbour_priors=priors[words:]), float(bound)


def _sources(sentences: Sentences, words: int, around: int) -> np.ndarray:
    """For each source of each sentence, its entry of pi: a word's row, or `words` plus a neighbour's position."""
    neighbours = np.tile(words + np.arange(around), len(sentences))
    return np.insert(sentences.words, np.repeat(sentences.starts[:-1], around), neighbours)


def _priors(sources: np.ndarray, posterior: Posterior, size: int) -> np.ndarray:
    """A fixed-point step, shrunk towards 1. Sentences differ in their sources, so the paper's Newton step fails."""
    from scipy.special import digamma, polygamma

    sums = np.bincount(sources, posterior.prior_targets, size)
    targets = (digamma(1) + sums) / (1 + np.bincount(sources, minlength=size))
    # Newton's method inverts the digamma function, starting from its two asymptotes.
    priors = np.where(targets >= -2.22, np.exp(targets) + 0.5, -1 / (np.minimum(targets, -2.22) - digamma(1)))
    for _ in range(4):
        priors -= (digamma(priors) - targets) / polygamma(1, priors)
    return np.clip(priors, *PRIOR_RANGE).astype(np.float32)


def _normalise(counts: np.ndarray, axis: int) -> np.ndarray:
    smoothed = np.ascontiguousarray(counts + SMOOTHING, np.float32)
    return smoothed / smoothed.sum(axis=axis, keepdims=True, dtype=float).astype(np.float32)
