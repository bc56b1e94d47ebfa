"""bi-SWTM against slow, literal code, and on a corpus whose topics are known."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import digamma, gammaln, polygamma

from apiloom.engine.corpus import Documents, Vocabulary
from apiloom.engine.topics import attention, evaluation, inference
from apiloom.engine.topics.sentences import Sentences
from apiloom.engine.topics.training import RECIPES, iterate, learn_topics, start

THEMES, THEME_WORDS = 4, 15
VOCABULARY = Vocabulary([f"{theme}{word}" for theme in "abcd" for word in range(THEME_WORDS)])


def documents_of(texts):
    return Documents.of(texts, np.arange(len(texts)))


def planted(count, seed, purity=0.9):
    """Document n takes most of its words from theme n % THEMES."""
    random = np.random.default_rng(seed)

    def sentence(theme):
        size = random.integers(3, 10)
        themes = np.where(random.random(size) < purity, theme, random.integers(THEMES, size=size))
        return (THEME_WORDS * themes + random.integers(THEME_WORDS, size=size)).tolist()

    return [[sentence(n % THEMES) for _ in range(random.integers(1, 5))] for n in range(count)]


@pytest.fixture(scope="module")
def model():
    return learn_topics(documents_of(planted(600, 0)), VOCABULARY, THEMES)


def divergence(xi, prior):
    normalisers = gammaln(xi.sum()) - gammaln(xi).sum() - gammaln(prior.sum()) + gammaln(prior).sum()
    return normalisers + (xi - prior) @ (digamma(xi) - digamma(xi.sum()))


def objective(xi, prior, fit):
    return xi @ fit / xi.sum() - divergence(xi, prior)


def slow_ascent(xi, prior, fit):
    """The natural gradient by solving with the whole Fisher matrix."""
    for _ in range(inference.STEPS if len(xi) > 1 else 0):
        fisher = np.diag(polygamma(1, xi)) - polygamma(1, xi.sum())
        direction = (prior + np.linalg.solve(fisher, (fit - xi @ fit / xi.sum()) / xi.sum())) / xi - 1
        if abs(direction).max() < attention.TOLERANCE:
            break
        rates = min(1, 1 / abs(direction).max()) / 2.0 ** np.arange(attention.HALVINGS)
        tries = (xi * np.exp(rate * direction) for rate in rates)
        xi = next((new for new in tries if objective(new, prior, fit) >= objective(xi, prior, fit)), xi)
    return xi


def slow_e_step(model, text):
    """For each sentence: its words, prior, xi, expected topics of each word, theta and bound."""
    context = len(model.neighbour_priors) // 2
    words = [list(dict.fromkeys(sentence)) for sentence in text]
    priors = [np.concatenate((model.neighbour_priors, model.word_priors[own])).astype(float) for own in words]
    thetas = [np.average(model.phi[own], axis=0, weights=model.word_priors[own]) for own in words]
    xis, results = list(priors), {}
    for _ in range(inference.SWEEPS):
        for n, (own, prior) in enumerate(zip(words, priors, strict=True)):
            around = [other for other in range(n - context, n + context + 1) if other != n]
            rows = np.vstack([*(thetas[other if 0 <= other < len(text) else n] for other in around), model.phi[own]])
            counts = np.array([text[n].count(word) for word in own])
            for turn in range(inference.ROUNDS + 1):
                joint = np.exp(xis[n] @ np.log(rows) / xis[n].sum()) * model.beta[own]
                topics = counts[:, None] * joint / joint.sum(axis=1, keepdims=True)
                if turn < inference.ROUNDS:
                    xis[n] = slow_ascent(xis[n], prior, np.log(rows) @ topics.sum(axis=0))
            thetas[n] = xis[n] @ rows / xis[n].sum()
            bound = counts @ np.log(joint.sum(axis=1)) - divergence(xis[n], prior)
            results[n] = own, prior, xis[n], topics, thetas[n], bound
    return list(results.values())


@pytest.mark.parametrize("x", [0.001, 0.01, 0.5, 1, 3.7, 40, 5000])
def test_gamma_functions_agree_with_scipy(x):
    expected = gammaln(x), digamma(x), polygamma(1, x)
    np.testing.assert_allclose(attention.gamma_functions(float(x)), expected, atol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_ascent_reaches_the_optimum_that_lbfgs_finds(seed):
    random = np.random.default_rng(seed)
    prior, fit = random.uniform(0.2, 4, 7), -random.uniform(5, 30, 7)
    posterior = np.zeros((3, 8))
    posterior[attention.XI, :7] = prior
    attention.ascend(posterior, attention.complete(posterior, prior), prior, fit, 200, np.zeros((4, 8)))
    optimum = -minimize(lambda logs: -objective(np.exp(logs), prior, fit), np.log(prior), method="L-BFGS-B").fun
    assert objective(posterior[attention.XI, :7], prior, fit) == pytest.approx(optimum, abs=1e-3)


@pytest.mark.parametrize("context", [0, 1, 2])
def test_one_iteration_agrees_with_literal_code(model, context):
    model = replace(model, neighbour_priors=np.linspace(0.5, 3, 2 * context, dtype=np.float32))
    texts = [*planted(12, 1, purity=0.6), [[3]]]
    sentences = Sentences.of(documents_of(texts), model.rows)
    slow = [sentence for text in texts for sentence in slow_e_step(model, text)]
    posterior = inference.expect(model.tables, sentences)
    np.testing.assert_allclose(posterior.theta, [theta for *_, theta, _ in slow], atol=2e-3)
    np.testing.assert_allclose(posterior.bounds, [bound for *_, bound in slow], atol=5e-3)

    phi, beta = np.full(model.phi.shape, 0.01), np.full(model.phi.shape, 0.01)
    targets = [[digamma(1)] for _ in range(len(VOCABULARY) + 2 * context)]
    for own, prior, xi, topics, _, _ in slow:
        phi[own] += np.outer(xi[2 * context :] / xi.sum(), topics.sum(axis=0))
        beta[own] += topics
        for source, value in zip([*range(len(VOCABULARY), len(targets)), *own], xi, strict=True):
            targets[source].append(digamma(prior.sum()) + digamma(value) - digamma(xi.sum()))
    updated, _ = iterate(model, sentences, learn_beta=True)
    np.testing.assert_allclose(updated.phi, phi / phi.sum(axis=1, keepdims=True), atol=3e-3)
    np.testing.assert_allclose(updated.beta, beta / beta.sum(axis=0), atol=1e-3)
    priors = np.concatenate((updated.word_priors, updated.neighbour_priors))
    np.testing.assert_allclose(digamma(priors), [np.mean(values) for values in targets], rtol=0.01, atol=0.01)


@pytest.mark.parametrize("recipe", RECIPES.values())
def test_the_bound_rises_and_threads_change_nothing(recipe):
    documents = documents_of(planted(600, 2))
    alone = threaded = start(documents, len(VOCABULARY), THEMES, 1, recipe, seed=0)
    sentences, bounds = Sentences.of(documents, alone.rows), []
    with ThreadPoolExecutor(3) as pool:
        for _ in range(8):
            alone, bound = iterate(alone, sentences, recipe.learn_beta)
            threaded, _ = iterate(threaded, sentences, recipe.learn_beta, pool)
            bounds.append(bound)
    assert np.array_equal(alone.phi, threaded.phi) and np.array_equal(alone.word_priors, threaded.word_priors)
    assert bounds[-1] > bounds[0] and (np.diff(bounds) > 1e-3 * bounds[-1]).all()


def test_a_seed_decides_the_result(model):
    again, other = (learn_topics(documents_of(planted(600, 0)), VOCABULARY, THEMES, seed=seed) for seed in (0, 1))
    assert np.array_equal(again.phi, model.phi) and again.names == model.names
    assert not np.array_equal(other.phi, model.phi)


@pytest.mark.parametrize("recipe", RECIPES.values())
def test_planted_themes_are_found(recipe):
    learned = learn_topics(documents_of(planted(600, 0)), VOCABULARY, 2 * THEMES, recipe=recipe)
    vectors = learned.infer_all(documents_of(planted(80, 3)))
    nearest = (vectors @ vectors.T - 2 * np.eye(80)).argmax(axis=1)
    assert np.mean(nearest % THEMES == np.arange(80) % THEMES) > 0.95


def test_topics_are_named_by_one_theme_each(model):
    assert sorted("".join({word[0] for word in name.split(", ")}) for name in model.names) == list("abcd")


@pytest.mark.parametrize(
    ("text", "grain"),
    [
        ([[1]], "word"),
        ([[1, 999], [], [998]], "word"),
        ([[1, 2, 3, 4]], "phrase"),
        ([[1, 2, 3, 4, 5]], "sentence"),
        ([[1], [2]], "paragraph"),
    ],
)
def test_the_grain_follows_from_the_known_words(model, text, grain):
    found, vector = model.read(text)
    assert found == grain
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-5)
    assert model.names[vector.argmax()].startswith("a")


def test_a_phrase_is_the_mean_of_its_words(model):
    np.testing.assert_allclose(
        model.infer([[1, 20]]), model.vector(model.phi[model.rows[[1, 20]]].mean(axis=0)), atol=1e-6
    )


def test_a_text_without_known_words_has_no_topics(model):
    assert model.read([[999]])[0] is None
    assert model.infer_all(documents_of([[[999]], [[1]], []])).any(axis=1).tolist() == [False, True, False]


def test_completion_rewards_real_structure_and_not_noise(model):
    def scores(purity):
        rows = evaluation.compare(model, documents_of(planted(600, 0)), documents_of(planted(200, 4, purity)), 0)
        return {row["model"]: row["completion"] for row in rows}

    themed, noise = scores(0.9), scores(0.0)
    assert max(themed["bi-SWTM"], themed["LDA"]) < 0.6 * themed["word frequencies"]
    assert min(noise["bi-SWTM"], noise["LDA"]) > noise["word frequencies"] == pytest.approx(len(VOCABULARY), rel=0.05)


def test_the_measure_of_collapse_sees_it(model):
    documents = documents_of(planted(50, 5))
    fixated = replace(model, neighbour_priors=np.array([1000, 0.01], np.float32))
    assert evaluation.collapse(model, documents)["top attention"] < 0.6
    assert evaluation.collapse(fixated, documents)["top attention"] > 0.9
