"""LDA by collapsed Gibbs sampling, the choice of its topic count, and folding-in (iSRec, sections 4.2 and 5.2)."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from .corpus import Documents

BETA = 0.1
TOPIC_COUNTS = range(10, 101, 5)
LIKELIHOOD_SAMPLES = 10
FOLD_IN_SWEEPS = 40


class GibbsSampler:
    """tomotopy's sampler over word numbers, with fixed priors and one thread, so that a seed decides the result."""

    def __init__(self, documents: Documents, topics: int, alpha: float, beta: float, seed: int) -> None:
        import tomotopy

        self.topics = topics
        self._model: Any = tomotopy.LDAModel(k=topics, alpha=alpha, eta=beta, seed=seed)
        self._model.optim_interval = 0
        for row in range(len(documents)):
            if len(documents[row]):
                self._model.add_doc(list(map(str, documents[row].tolist())))
        self._beta = beta
        self._empty = len(documents.tokens) == 0

    def sweep(self, times: int) -> None:
        if not self._empty:
            self._model.train(times, workers=1)

    def counts(self, vocabulary_size: int) -> np.ndarray:
        """words x topics: how many tokens of each word each topic holds now."""
        counts = np.zeros((vocabulary_size, self.topics), np.float32)
        if not self._empty:
            smoothed = [self._model.get_topic_word_dist(topic, normalize=False) for topic in range(self.topics)]
            counts[list(map(int, self._model.used_vocabs))] = np.rint(np.array(smoothed).T - self._beta)
        return counts


@dataclass
class Lda:
    word_given_topic: np.ndarray
    """words x topics (Eq. 3), zero for words that no training system holds."""
    alpha: float
    log_evidence: float
    """The harmonic-mean estimate of log p(w | T)."""

    @property
    def topics(self) -> int:
        return self.word_given_topic.shape[1]

    def fold_in(self, counts: csr_array) -> np.ndarray:
        """documents x topics (Eq. 2), with the topics held fixed. A document with no known word gets zeros."""
        return _fold_in(counts.indptr, counts.indices, counts.data, self.word_given_topic, self.alpha)


def learn_lda(documents: Documents, vocabulary_size: int, topics: int, sweeps: int, seed: int) -> Lda:
    alpha = 50 / topics
    sampler = GibbsSampler(documents, topics, alpha, BETA, seed)
    lag = max(1, sweeps // (5 * LIKELIHOOD_SAMPLES))
    sampler.sweep(sweeps - lag * LIKELIHOOD_SAMPLES)
    seen = np.unique(documents.tokens)
    samples = []
    for _ in range(LIKELIHOOD_SAMPLES):
        sampler.sweep(lag)
        counts = sampler.counts(vocabulary_size)[seen]
        samples.append(log_likelihood(counts, BETA) if len(seen) else 0.0)
    word_given_topic = np.zeros((vocabulary_size, topics), np.float32)
    word_given_topic[seen] = (counts + BETA) / (counts + BETA).sum(axis=0)
    return Lda(word_given_topic, alpha, float(np.log(len(samples)) - np.logaddexp.reduce(-np.array(samples))))


def select_lda(
    documents: Documents, vocabulary_size: int, sweeps: int, seed: int, topic_counts: Iterable[int] = TOPIC_COUNTS
) -> Lda:
    """Bayesian model selection (Griffiths and Steyvers, 2004): the topic count with the highest evidence."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        models = pool.map(lambda topics: learn_lda(documents, vocabulary_size, topics, sweeps, seed), topic_counts)
        return max(models, key=lambda model: model.log_evidence)


def log_likelihood(counts: np.ndarray, beta: float) -> float:
    """log p(w | z, T) from words x topics counts."""
    from scipy.special import gammaln

    counts = counts.astype(np.float64)
    prior = len(counts) * beta
    by_word = (gammaln(counts + beta) - gammaln(beta)).sum()
    return float(by_word + (gammaln(prior) - gammaln(counts.sum(axis=0) + prior)).sum())


def top_topics(distributions: np.ndarray, count: int) -> csr_array:
    """documents x topics, 1 for each document's likeliest topics."""
    marks = np.zeros(distributions.shape, np.float32)
    np.put_along_axis(marks, np.argsort(-distributions, axis=1, kind="stable")[:, :count], 1, axis=1)
    return csr_array(marks * distributions.any(axis=1, keepdims=True))


@njit(nogil=True, cache=True)
def _fold_in(
    starts: np.ndarray, words: np.ndarray, counts: np.ndarray, word_given_topic: np.ndarray, alpha: float
) -> np.ndarray:
    known, topics = word_given_topic.shape
    result = np.zeros((len(starts) - 1, topics), np.float32)
    cumulative = np.empty(topics)
    for document in range(len(starts) - 1):
        tokens = [
            words[entry]
            for entry in range(starts[document], starts[document + 1])
            if words[entry] < known and word_given_topic[words[entry], 0] > 0
            for _ in range(int(counts[entry]))
        ]
        if not tokens:
            continue
        state = 1  # Restarted for each document, so that a text always gets the same topics.
        assigned = np.full(len(tokens), -1)
        held = np.zeros(topics)
        for sweep in range(FOLD_IN_SWEEPS):
            for position, word in enumerate(tokens):
                if assigned[position] >= 0:
                    held[assigned[position]] -= 1
                total = 0.0
                for topic in range(topics):
                    total += word_given_topic[word, topic] * (held[topic] + alpha)
                    cumulative[topic] = total
                state = state * 48271 % 2147483647
                assigned[position] = min(np.searchsorted(cumulative, total * state / 2147483647), topics - 1)
                held[assigned[position]] += 1
            if sweep >= FOLD_IN_SWEEPS // 2:
                result[document] += (held + alpha) / (len(tokens) + topics * alpha)
        result[document] /= result[document].sum()
    return result
