"""How well a topic model predicts unseen text, and whether it has collapsed."""

from collections.abc import Callable

import numpy as np

from ..corpus import Documents
from .inference import expect
from .model import TopicModel
from .sentences import Sentences, only_tokens
from .training import LDA_ALPHA, RECIPES, start

FOLD_IN_STEPS = 30

Predictor = Callable[[Documents, Documents], np.ndarray]
"""From the tokens shown and the tokens asked for, in the same sentences, to the probability of each one asked for."""


def perplexities(predict: Predictor, model: TopicModel, test: Documents, seed: int) -> dict[str, float]:
    """Over the words that `model` has.

    The paper scores the very words that the topics were inferred from, which rewards a model for copying them.
    Completion hides half of each sentence first, and scores only that half.
    """
    test = only_tokens(test, np.isin(test.tokens, model.words))
    hidden = _half_of_each_sentence(test, seed)
    halves = only_tokens(test, ~hidden), only_tokens(test, hidden)
    return {"paper's way": _perplexity(predict(test, test)), "completion": _perplexity(predict(*halves))}


def _half_of_each_sentence(documents: Documents, seed: int) -> np.ndarray:
    lengths = np.diff(documents.sentence_starts)
    sentence = _sentence_of_tokens(documents)
    shuffled = np.lexsort((np.random.default_rng(seed).random(len(sentence)), sentence))
    return shuffled - documents.sentence_starts[sentence] < lengths[sentence] // 2


def _sentence_of_tokens(documents: Documents) -> np.ndarray:
    return np.repeat(np.arange(len(documents.sentence_starts) - 1), np.diff(documents.sentence_starts))


def _perplexity(probabilities: np.ndarray) -> float:
    return round(float(np.exp(-np.log(probabilities).mean(dtype=float))), 1)


def swtm_predictor(model: TopicModel) -> Predictor:
    def predict(shown: Documents, asked: Documents) -> np.ndarray:
        sentences = Sentences.of(shown, model.rows)
        theta = expect(model.tables, sentences).theta[np.searchsorted(sentences.origins, _sentence_of_tokens(asked))]
        return np.einsum("nk,nk->n", theta, model.beta[model.rows[asked.tokens]])

    return predict


def lda_like(model: TopicModel, training: Documents, seed: int) -> TopicModel:
    """LDA with the same words and number of topics: the start of the default recipe."""
    return start(training, len(model.rows), model.phi.shape[1], 0, RECIPES["default"], seed)


def lda_topic_counts(lda: TopicModel, documents: Documents) -> np.ndarray:
    """documents x topics: the expected number of tokens, by EM with the topics held fixed."""
    counts = documents.counts(max(documents.tokens.max(initial=0) + 1, len(lda.rows)))[:, lda.words]
    owners = np.repeat(np.arange(len(documents)), np.diff(counts.indptr))
    beta, tokens = lda.beta[counts.indices], counts.data.copy()
    theta = np.ones((len(documents), beta.shape[1]), np.float32)
    for _ in range(FOLD_IN_STEPS):
        counts.data = tokens / np.einsum("nk,nk->n", theta[owners], beta)
        expected = theta * (counts @ lda.beta)
        theta = expected + LDA_ALPHA
    return expected


def lda_predictor(lda: TopicModel) -> Predictor:
    def predict(shown: Documents, asked: Documents) -> np.ndarray:
        theta = lda_topic_counts(lda, shown) + LDA_ALPHA
        theta = np.repeat(theta / theta.sum(axis=1, keepdims=True), np.diff(asked.token_starts), axis=0)
        return np.einsum("nk,nk->n", theta, lda.beta[lda.rows[asked.tokens]])

    return predict


def unigram_predictor(model: TopicModel, training: Documents) -> Predictor:
    counts = np.bincount(training.tokens, minlength=len(model.rows)) * (model.rows >= 0)
    return lambda shown, asked: counts[asked.tokens] / counts.sum()


def collapse(model: TopicModel, documents: Documents) -> dict[str, float]:
    """Means that near 1 when a sentence attends to one source alone, and when a word has one topic alone."""
    sentences = Sentences.of(documents, model.rows)
    first_sources = sentences.starts[:-1] + len(model.neighbour_priors) * np.arange(len(sentences))
    strongest = np.maximum.reduceat(expect(model.tables, sentences).attention, first_sources)
    return {
        "top attention": round(float(strongest.mean()), 3),
        "top word topic": round(float(model.phi.max(axis=1).mean()), 3),
    }


def compare(model: TopicModel, training: Documents, test: Documents, seed: int) -> list[dict[str, object]]:
    """The perplexities of a model that learned from `training`, and of two simpler ones."""
    predictors = {
        "bi-SWTM": swtm_predictor(model),
        "LDA": lda_predictor(lda_like(model, training, seed)),
        "word frequencies": unigram_predictor(model, training),
    }
    return [{"model": name, **perplexities(predict, model, test, seed)} for name, predict in predictors.items()]
