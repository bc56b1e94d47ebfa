"""Turning the classifier's scores into probabilities, on services that it has not seen."""

import numpy as np
from scipy.sparse import csr_array

from .linear import Examples, learn_linear

FOLDS = 5
ENOUGH_HELD_OUT = 1000
MAX_EXAMPLES = 8000
MIN_GAIN = 0.05
"""In nats a service, over guessing from the sizes of the categories alone."""


def calibrate(examples: Examples, initial: np.ndarray, seed: int) -> tuple[float, np.ndarray] | None:
    """The factor and the offsets that make the scores log-probabilities. None if the scores tell nothing."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    scores, labels = _held_out_scores(examples, initial, seed)
    sizes = np.bincount(examples.labels)
    by_size = np.log(sizes / sizes.sum())
    own = np.arange(len(labels)), labels

    def likelihoods(factors: np.ndarray) -> np.ndarray:
        return log_softmax(factors[0] * scores + factors[1] * by_size, axis=1)[own]

    def loss(factors: np.ndarray) -> float:
        # The penalty keeps a few cleanly separated services from making every answer certain.
        return float(((factors - [0.5, 0]) ** 2).sum() - likelihoods(factors).sum())

    best = minimize(loss, np.array([0.5, 0.0]), bounds=[(0, 3), (-1, 1)]).x
    gains = likelihoods(best) - by_size[labels]
    if gains.mean() < max(MIN_GAIN, 1.5 * gains.std() / np.sqrt(len(gains))):
        return None
    return float(best[0]), best[1] * by_size


def _held_out_scores(examples: Examples, initial: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    sample = np.random.default_rng(seed).permutation(len(examples.labels))[:MAX_EXAMPLES]
    sample = sample[np.argsort(examples.labels[sample], kind="stable")]  # Spreads each category over the folds.
    sparse = len(initial) - examples.dense.shape[1]
    terms = csr_array(examples[:3], shape=(len(examples.labels), sparse))
    scores, labels = [], []
    for fold in range(min(FOLDS, 1 + ENOUGH_HELD_OUT * FOLDS // len(sample))):
        held = sample[fold::FOLDS]
        seen = np.setdiff1d(sample, held)
        held = held[np.isin(examples.labels[held], examples.labels[seen])]
        weights = learn_linear(examples, seen, initial, seed)
        scores.append(terms[held] @ weights[:sparse] + examples.dense[held] @ weights[sparse:])
        labels.append(examples.labels[held])
    return np.concatenate(scores).astype(float), np.concatenate(labels)
