"""iSRec's formulas against slow, obvious versions of them."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import ndcg_score

from apiloom.engine import bpr, lda, metrics, text
from apiloom.engine.arrays import shortlist, top_k, unit_rows
from apiloom.engine.corpus import Documents
from apiloom.engine.text_measures import Bag, ESim, WordCosine
from apiloom.registry.snapshot import count_matrix

WORDS = 60


def random_documents(random, count=25):
    return [random.integers(WORDS, size=random.integers(0, 40)).tolist() for _ in range(count)]


def test_preprocessing_lemmatises_and_drops_stop_words():
    assert text.words("She creates, created and is creating the Maps of AWS") == ["create"] * 3 + ["map", "aws"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("scored", [3, 20])
def test_esim_is_equation_5(seed, scored):
    random = np.random.default_rng(seed)
    vectors = unit_rows(random.normal(size=(WORDS - 5, 8)))
    vectors[:5] = 0
    *systems, asked = random_documents(random)

    def esim(first, second):
        first, second = ([vectors[word] for word in set(side) if 5 <= word < WORDS - 5] for side in (first, second))
        if not first or not second:
            return 0
        one_way = [sum(max(x @ y for y in b) for x in a) for a, b in ((first, second), (second, first))]
        return sum(one_way) / (len(first) + len(second))

    rows = random.permutation(len(systems))[:scored]
    found = ESim.of(count_matrix(systems, WORDS), vectors).scores(Bag.of(np.array(asked, int)), rows)
    np.testing.assert_allclose(found, [esim(asked, systems[row]) for row in rows], atol=1e-5)


@pytest.mark.parametrize("idf", [True, False])
def test_word_cosines_match_scikit_learn(idf):
    *systems, asked = random_documents(np.random.default_rng(1))
    counts = count_matrix(systems, WORDS)
    transformer = TfidfTransformer(use_idf=idf).fit(counts)
    expected = (transformer.transform(counts) @ transformer.transform(count_matrix([asked], WORDS)).T).toarray()[:, 0]
    found = WordCosine.of(counts, idf).scores(Bag.of(np.array(asked)), np.arange(len(systems)))
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("k", [0, 1, 7, 500])
def test_top_k_breaks_ties_by_position(k):
    scores = np.random.default_rng(k).integers(-3, 9, 200).astype(np.float32)
    expected = sorted((row for row in range(200) if scores[row] > 0), key=lambda row: (-scores[row], row))[:k]
    assert top_k(scores, k, 0.0).tolist() == expected
    assert k == 0 or shortlist(scores, k).tolist() == sorted(top_k(scores, k))


def test_metrics():
    ranked, wanted = list("abcdef"), {"a", "c", "f", "z"}
    assert metrics.average_precision(ranked, wanted, 5) == pytest.approx((1 + 2 / 3) / 4)
    assert metrics.ndcg(ranked, wanted, 5) == pytest.approx(ndcg_score([[1, 0, 1, 0, 0, 1, 1]], [range(7, 0, -1)], k=5))
    assert (metrics.precision(ranked, wanted, 1), metrics.recall(ranked, wanted, 5)) == (1, 0.5)


def planted_examples(random, systems=120):
    """The first similarity knows which systems share a service; the second is noise; the third is silent."""
    group = np.arange(systems) % 6
    uses = csr_array(np.eye(6, dtype=np.float32)[group])
    telling = (group[:, None] == group) * 0.3 + 0.1 * random.random((systems, systems))
    similarities = np.stack([telling, random.random(telling.shape), 0 * telling], axis=2).astype(np.float32)
    similarities[np.arange(systems), np.arange(systems)] = 0
    return bpr.Examples(np.arange(systems), uses, np.tile(np.arange(systems), (systems, 1)), similarities), uses


def test_ratings_are_equation_8():
    examples, uses = planted_examples(np.random.default_rng(0))
    weights = np.array([0.7, 0.3, 0], np.float32)
    for system, service in [(0, 0), (5, 2), (17, 5)]:
        overall = examples.similarities[system] @ weights
        expected = sum(overall[other] * uses[other, service] for other in np.argsort(-overall)[:15])
        parts = bpr.rating_parts(examples, uses, weights, 15, np.array([system]), np.array([service]))
        assert parts[0] @ weights == pytest.approx(expected, rel=1e-5)


def test_bpr_finds_the_similarity_that_predicts_use():
    examples, uses = planted_examples(np.random.default_rng(0))
    telling, noise, silent = weights = bpr.learn_weights(examples, uses, 15, seed=0)
    assert telling > noise and silent == 0

    def loss(weights):
        margins = bpr.sample_margins(examples, uses, weights, 15, 5000, np.random.default_rng(1))
        return np.logaddexp(0, -margins @ weights).mean()

    # Beside equal weights of the same total, so that the gain comes from the balance and not from the scale.
    assert loss(weights) < 0.8 * loss(weights.sum() * np.array([0.5, 0.5, 0]))
    assert (weights == bpr.learn_weights(examples, uses, 15, seed=0)).all()


def test_the_likelihood_is_that_of_drawing_the_tokens_one_by_one():
    tokens = np.random.default_rng(0).integers((7, 3), size=(50, 2)).tolist()
    seen, expected = Counter(), 0
    counts = np.zeros((7, 3))
    for word, topic in tokens:
        expected += math.log((counts[word, topic] + 0.1) / (seen[topic] + 7 * 0.1))
        counts[word, topic] += 1
        seen[topic] += 1
    assert lda.log_likelihood(counts, 0.1) == pytest.approx(expected)


def test_model_selection_and_folding_in_recover_planted_topics():
    random = np.random.default_rng(0)
    texts = [(10 * (n % 4) + random.integers(10, size=100)).tolist() for n in range(80)]
    documents = Documents.of([[words] for words in texts], np.arange(80))
    model = lda.select_lda(documents, 41, sweeps=200, seed=0, topic_counts=(2, 4, 3))
    assert model.topics == 4
    topics = model.fold_in(count_matrix([*texts[:8], [40]], 41))
    assert len(set(topics[:4].argmax(axis=1))) == 4
    assert (topics[:4].argmax(axis=1) == topics[4:8].argmax(axis=1)).all()
    # Eq. 2 for a document whose 100 tokens all go to one topic.
    assert topics[0].max() == pytest.approx((100 + 12.5) / (100 + 50), abs=0.02)
    assert not topics[8].any()
