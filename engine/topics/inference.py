"""The E-step. A sentence's sources are its 2C neighbours and then its distinct words; each source has a topic row."""

from concurrent.futures import Executor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from .attention import DIGAMMA, XI, ascend, complete, gamma_functions
from .sentences import Sentences

SWEEPS = 2
ROUNDS = 2
STEPS = 2
DOCUMENTS_PER_TASK = 256

kernel = njit(nogil=True, cache=True, fastmath=True, error_model="numpy")


class Tables(NamedTuple):
    """What the E-step reads of a model. All but the last have a row for each modelled word."""

    phi: np.ndarray
    log_phi: np.ndarray
    beta: np.ndarray
    word_priors: np.ndarray
    neighbour_priors: np.ndarray


class Posterior(NamedTuple):
    theta: np.ndarray
    """sentences x topics, as are the next two."""
    topic_counts: np.ndarray
    """The expected number of tokens of each topic."""
    topic_weights: np.ndarray
    """exp E[log theta] under the bound. A token's topic has probability topic_weights * beta / normaliser."""
    normalisers: np.ndarray
    """For each entry of `Sentences.words`."""
    attention: np.ndarray
    """The mean weight of each source, sentence after sentence."""
    prior_targets: np.ndarray
    """For each source, the digamma of the prior that would suit this sentence best."""
    bounds: np.ndarray
    """For each sentence."""


def expect(tables: Tables, sentences: Sentences, pool: Executor | None = None) -> Posterior:
    """Documents are independent and write to their own rows, so threads cannot change the result."""
    by_topic = (len(sentences), tables.phi.shape[1])
    sources = len(sentences.words) + len(sentences) * len(tables.neighbour_priors)
    shapes = (by_topic, by_topic, by_topic, len(sentences.words), sources, sources, len(sentences))
    posterior = Posterior(*(np.empty(shape, np.float32) for shape in shapes))

    def run(span: tuple[int, int]) -> None:
        for_documents = sentences.document_starts[span[0] : span[1] + 1]
        _expect(tables, sentences.words, sentences.counts, sentences.starts, for_documents, posterior)

    spans = pairwise([*range(0, sentences.documents, DOCUMENTS_PER_TASK), sentences.documents])
    list((pool.map if pool else map)(run, spans))
    return posterior


@kernel
def _expect(
    tables: Tables, words: np.ndarray, counts: np.ndarray, starts: np.ndarray, documents: np.ndarray, out: Posterior
) -> None:
    around, topics = len(tables.neighbour_priors), tables.phi.shape[1]
    for document in range(len(documents) - 1):
        first, length = documents[document], documents[document + 1] - documents[document]
        widest = around + 1
        for sentence in range(first, first + length):
            widest = max(widest, around + 1 + starts[sentence + 1] - starts[sentence])
        priors, posteriors = np.empty((length, widest)), np.empty((length, 3, widest))
        constants, divergences = np.empty(length), np.empty(length)
        log_theta = np.empty((length, topics), np.float32)
        rows, log_rows = np.empty((widest, topics), np.float32), np.empty((widest, topics), np.float32)
        fit, scratch = np.empty(widest), np.empty((4, widest))
        for sweep in range(SWEEPS + 1):  # Sweep 0 only sets each theta from the sentence's own words.
            for place in range(length):
                sentence, posterior = first + place, posteriors[place]
                begin, end = starts[sentence], starts[sentence + 1]
                own, size = words[begin:end], around + end - begin
                prior, theta = priors[place, :size], out.theta[sentence]
                for entry in range(len(own)):
                    _copy(tables.phi[own[entry]], rows[around + entry])
                    _copy(tables.log_phi[own[entry]], log_rows[around + entry])
                if sweep == 0:
                    _set_prior(tables, own, prior, posterior)
                    constants[place] = divergences[place] = complete(posterior, prior)
                    _average(rows[around:size], prior[around:], theta)
                else:
                    for source in range(around):
                        other = place + source - around // 2 + (source >= around // 2)
                        other = other if 0 <= other < length else place
                        _copy(out.theta[first + other], rows[source])
                        _copy(log_theta[other], log_rows[source])
                    for turn in range(ROUNDS + 1):
                        _average(log_rows[:size], posterior[XI], out.topic_weights[sentence])
                        _assign_topics(tables.beta, own, counts[begin:end], begin, sentence, out)
                        if turn < ROUNDS:
                            for source in range(size):
                                fit[source] = _dot(log_rows[source], out.topic_counts[sentence])
                            divergences[place] = ascend(posterior, divergences[place], prior, fit, STEPS, scratch)
                    _average(rows[:size], posterior[XI], theta)
                for topic in range(topics):
                    log_theta[place, topic] = np.log(theta[topic])
                if sweep == SWEEPS:
                    _record(posterior, prior, begin + sentence * around, out)
                    out.bounds[sentence] = constants[place] - divergences[place]
                    for entry in range(begin, end):
                        out.bounds[sentence] += counts[entry] * np.log(out.normalisers[entry])


@kernel
def _set_prior(tables: Tables, words: np.ndarray, prior: np.ndarray, posterior: np.ndarray) -> None:
    around = len(tables.neighbour_priors)
    for source in range(len(prior)):
        given = tables.neighbour_priors[source] if source < around else tables.word_priors[words[source - around]]
        posterior[XI, source] = prior[source] = given


@kernel
def _assign_topics(
    beta: np.ndarray, words: np.ndarray, counts: np.ndarray, begin: int, sentence: int, out: Posterior
) -> None:
    """The topics of the tokens, from the mean log row that `topic_weights` holds on entry."""
    weights, topic_counts = out.topic_weights[sentence], out.topic_counts[sentence]
    for topic in range(len(weights)):
        weights[topic] = _exp(weights[topic])
        topic_counts[topic] = 0
    for entry in range(len(words)):
        row = beta[words[entry]]
        out.normalisers[begin + entry] = _dot(weights, row)
        scale = counts[entry] / out.normalisers[begin + entry]
        for topic in range(len(weights)):
            topic_counts[topic] += scale * weights[topic] * row[topic]


@kernel
def _record(posterior: np.ndarray, prior: np.ndarray, offset: int, out: Posterior) -> None:
    size = len(prior)
    of_prior_sum = gamma_functions(prior.sum())[1]
    for source in range(size):
        out.attention[offset + source] = posterior[XI, source] / posterior[XI, size]
        out.prior_targets[offset + source] = of_prior_sum + posterior[DIGAMMA, source] - posterior[DIGAMMA, size]


@kernel
def _average(rows: np.ndarray, weights: np.ndarray, mean: np.ndarray) -> None:
    total = weights[: len(rows)].sum()
    mean[:] = 0
    for row in range(len(rows)):
        weight = np.float32(weights[row] / total)
        for column in range(len(mean)):
            mean[column] += weight * rows[row, column]


@kernel
def _dot(left: np.ndarray, right: np.ndarray) -> np.float32:
    total = np.float32(0)
    for column in range(len(left)):
        total += left[column] * right[column]
    return total


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    """Slice assignment checks for overlap and broadcasts, which costs more than the copy."""
    for column in range(len(source)):
        target[column] = source[column]


@kernel
def _exp(x: np.float32) -> np.float32:
    """For the logarithm of a probability. Unlike libm's, it compiles to vector instructions."""
    y = np.float64(x) / 256
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y / 720)))))
    for _ in range(8):
        y *= y
    return np.float32(y)
