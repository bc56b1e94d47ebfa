"""Predicting a text's category from its words, its topics and its sentence vector."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ...registry.records import Service, name_key
from ..arrays import compact
from ..corpus import Corpus, Documents, reuse_rows
from ..sentence_vectors import SentenceVectors
from ..topics.model import TopicModel
from ..topics.sentences import each_sentence
from ..topics.vectors import TopicVectors
from .calibration import find_sharpness
from .features import Terms
from .linear import Examples, Linear, learn_softmax

MIN_SERVICES = 3
MAX_CATEGORIES = 500
MAX_SERVICES = 50_000
MAX_WEIGHTS = 10_000_000
TOPIC_WEIGHT = 0.6
NAME_WEIGHT = 4.5
SIZE_DISCOUNT = 0.2
"""Each of the three opinions favours large categories, which would otherwise be favoured three times."""
SHORT_AND_LONG = (10, 30)
OPINION_WEIGHTS = ((0.35, 0.56), (0.44, 0.25), (0.22, 0.26))
"""Of the model of descriptions, the model of sentences and the votes, for a short and for a long text."""
VOTE_SMOOTHING = 0.03
SECONDARY_MEMBERSHIP = 0.6

TOO_FEW = f"The registry has too few categories to learn from: it needs two with {MIN_SERVICES} services each."
UNINFORMATIVE = "The registry's categories cannot be told from the descriptions: too few services share a subject."


@dataclass
class Classifier:
    """One model has learned from whole descriptions, and one from their sentences alone, as queries come."""

    names: list[str]
    terms: Terms
    of_texts: Linear
    sharpness: float
    of_sentences: Linear

    @cached_property
    def labels(self) -> dict[str, int]:
        """By `name_key`."""
        return {name_key(name): label for label, name in enumerate(self.names)}

    def probabilities(
        self, words: np.ndarray, topics: np.ndarray, embedding: np.ndarray | None, votes: np.ndarray
    ) -> np.ndarray:
        """In the order of `names`. `votes` are the shares of the categories among the services nearest to the text."""
        values, columns, _ = self.terms.rows(words, np.array([0, len(words)]))
        opinions = (
            self.sharpness * self.of_texts.scores(values, columns, _dense(topics, embedding)),
            self.of_sentences.scores(values, columns, _dense(topics, None)),
            np.log(votes + VOTE_SMOOTHING),
        )
        scores = np.array([np.interp(len(words), SHORT_AND_LONG, weights) for weights in OPINION_WEIGHTS]) @ opinions
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()

    def guess(self, documents: Documents, topics: np.ndarray, embeddings: np.ndarray | None) -> np.ndarray:
        """The likeliest label of each description."""
        return self.of_texts.all_scores(self.terms.matrix(documents), _dense(topics, embeddings)).argmax(axis=1)


def _dense(topics: np.ndarray, embeddings: np.ndarray | None) -> np.ndarray:
    return np.concatenate([TOPIC_WEIGHT * topics, *([] if embeddings is None else [embeddings])], axis=-1)


def learn_classifier(
    services: Sequence[Service], documents: Documents, topics: TopicModel, vectors: SentenceVectors | None, seed: int
) -> Classifier | str:
    """Of primary categories. If they cannot be learned, gives the reason."""
    sizes = Counter(service.categories[0] for service in services if service.categories)
    if sum(size >= MIN_SERVICES for size in sizes.values()) < 2:
        return TOO_FEW
    classes = {name: label for label, (name, _) in enumerate(sizes.most_common(MAX_CATEGORIES))}
    rows = np.flatnonzero([bool(service.categories) and service.categories[0] in classes for service in services])
    labels = np.array([classes[services[row].categories[0]] for row in rows.tolist()])
    if len(rows) > MAX_SERVICES:
        # Evenly through the services in order of category, and the first of each, so that none goes missing.
        order = np.argsort(labels, kind="stable")
        spread = order[np.linspace(0, len(rows) - 1, MAX_SERVICES).astype(int)]
        sample = np.union1d(spread, np.unique(labels, return_index=True)[1])
        rows, labels = rows[sample], labels[sample]
    documents = documents.take(rows)
    terms = Terms.of(documents, MAX_WEIGHTS // len(classes))
    if len(terms) == 0:
        return UNINFORMATIVE

    def examples(texts: Documents, labels: np.ndarray, embeddings: np.ndarray | None = None) -> Examples:
        return Examples(terms.matrix(texts), _dense(topics.infer_all(texts), embeddings), labels, len(classes))

    texts = examples(documents, labels, vectors.services[rows] if vectors else None)
    sharpness = find_sharpness(texts, seed)
    if sharpness is None:
        return UNINFORMATIVE
    sentences = examples(each_sentence(documents), np.repeat(labels, np.diff(documents.document_starts)))
    with ThreadPoolExecutor(1) as pool:
        of_sentences = pool.submit(learn_softmax, sentences, seed)
        of_texts = learn_softmax(texts, seed)
        of_texts.offsets -= SIZE_DISCOUNT * np.log(np.bincount(labels), dtype=np.float32)
        if vectors:
            _credit_names(of_texts, np.array([vectors.encode(name) for name in classes]), texts.dense.mean(axis=0))
        return Classifier(list(classes), terms, of_texts, sharpness, of_sentences.result())


def _credit_names(linear: Linear, name_vectors: np.ndarray, centre: np.ndarray) -> None:
    """A text close in meaning to a category's name is likelier to be in it, which helps most where examples are few."""
    weights = NAME_WEIGHT * name_vectors.T
    linear.dense_weights[-len(weights) :] += weights
    linear.offsets -= centre[-len(weights) :] @ weights


@dataclass
class CategoryMembers:
    """A service in none of the classifier's categories is put in its likeliest, so that search does not bury it."""

    services: csr_array
    """The classifier's categories x services."""
    labels: np.ndarray
    """Of each service's own primary category, or -1."""
    guesses: np.ndarray
    guessed_digests: np.ndarray

    @classmethod
    def of(
        cls,
        classifier: Classifier,
        services: Sequence[Service],
        corpus: Corpus,
        topics: TopicVectors,
        vectors: SentenceVectors | None,
        earlier: "CategoryMembers | None",
    ) -> "CategoryMembers":
        classes = classifier.labels
        entries = [
            (SECONDARY_MEMBERSHIP if position else 1, label, row)
            for row, service in enumerate(services)
            for position, name in enumerate(service.categories)
            if (label := classes.get(name_key(name))) is not None
        ]
        outside = np.setdiff1d(np.arange(len(services)), [row for _, _, row in entries])
        digests = corpus.services.digests[outside]
        rows, new = reuse_rows(earlier.guessed_digests if earlier else digests[:0], digests)
        new = outside[new]
        embeddings = vectors.services[new] if vectors else None
        guesses = classifier.guess(corpus.services.take(new), topics.services[new], embeddings)
        guesses = np.concatenate((earlier.guesses, guesses))[rows] if earlier else guesses
        entries += [(1, label, row) for label, row in zip(guesses, outside, strict=True)]
        weights, labels, members = np.array(entries).reshape(-1, 3).T
        matrix = csr_array((weights, (labels.astype(int), members.astype(int))), shape=(len(classes), len(services)))
        primary = [classes.get(name_key(s.categories[0]), -1) if s.categories else -1 for s in services]
        return cls(compact(matrix), np.array(primary, np.int64), guesses, digests)
