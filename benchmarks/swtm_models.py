"""bi-SWTM and the libraries that its paper compares it with, behind one interface. All have 100 dimensions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from gensim.models import Doc2Vec, FastText, Word2Vec
from gensim.models.doc2vec import TaggedDocument

from apiloom.engine.arrays import unit_rows
from apiloom.engine.corpus import Documents, Vocabulary
from apiloom.engine.topics.evaluation import lda_topic_counts
from apiloom.engine.topics.inference import expect
from apiloom.engine.topics.model import TopicModel
from apiloom.engine.topics.sentences import Sentences

GENSIM = {"vector_size": 100, "min_count": 5, "epochs": 10, "workers": 1, "seed": 0}


@dataclass
class Representation:
    vectors: Callable[[Documents], np.ndarray]

    def queries(self, documents: Documents) -> np.ndarray:
        return self.vectors(documents)

    def in_context(self, documents: Documents, sentences: np.ndarray) -> np.ndarray:
        """One sentence of each document. These models know no neighbours, so they get the three sentences as one."""
        first = np.maximum(sentences - 1, documents.document_starts[:-1])
        last = np.minimum(sentences + 2, documents.document_starts[1:])
        spans = zip(documents.sentence_starts[first], documents.sentence_starts[last], strict=True)
        return self.vectors(Documents.of([[documents.tokens[start:end]] for start, end in spans], documents.digests))


class Swtm(Representation):
    def __init__(self, model: TopicModel) -> None:
        super().__init__(model.infer_all)
        self.model = model

    def queries(self, documents: Documents) -> np.ndarray:
        """Each at the grain that its length suggests."""
        sentences = np.split(documents.tokens, documents.sentence_starts[1:-1])
        spans = zip(documents.document_starts[:-1], documents.document_starts[1:], strict=True)
        return np.array([self.model.infer(sentences[start:end]) for start, end in spans])

    def in_context(self, documents: Documents, sentences: np.ndarray) -> np.ndarray:
        known = Sentences.of(documents, self.model.rows)
        theta = np.zeros((len(documents.sentence_starts), len(self.model.emphasis)), np.float32)
        theta[known.origins] = expect(self.model.tables, known).theta
        return self.model.vector(theta[sentences])


def lda(model: TopicModel) -> Representation:
    """Square roots of topic counts, like bi-SWTM's. With its prior added, LDA does far worse on short texts."""
    return Representation(lambda documents: unit_rows(np.sqrt(lda_topic_counts(model, documents))))


def word_mean(kind: type[Word2Vec], training: Documents, vocabulary: Vocabulary) -> Representation:
    options = {"bucket": 200_000} if kind is FastText else {}
    learned = kind(_spelt(training, vocabulary), sg=1, **GENSIM, **options).wv
    table = np.array([learned[word] if word in learned else np.zeros(100, np.float32) for word in vocabulary.words])
    return Representation(lambda documents: unit_rows(documents.counts(len(vocabulary)) @ table))


def doc2vec(training: Documents, vocabulary: Vocabulary) -> Representation:
    tagged = [TaggedDocument(words, [row]) for row, words in enumerate(_spelt(training, vocabulary))]
    model = Doc2Vec(tagged, dm=0, **GENSIM | {"epochs": 20})
    return Representation(lambda texts: unit_rows(np.array(list(map(model.infer_vector, _spelt(texts, vocabulary))))))


def _spelt(documents: Documents, vocabulary: Vocabulary) -> list[list[str]]:
    return [[vocabulary.words[word] for word in documents[row]] for row in range(len(documents))]
