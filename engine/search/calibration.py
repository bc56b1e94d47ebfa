"""How far the classifier's scores can be trusted, judged on services that it has not seen."""

import numpy as np

from .linear import Examples, learn_softmax

FOLDS = 5
ENOUGH_HELD_OUT = 1000
MAX_EXAMPLES = 8000
MIN_GAIN = 0.05
"""In nats a service, over guessing from the sizes of the categories alone."""


def find_sharpness(examples: Examples, seed: int) -> float | None:
    """The factor that turns scores into log-probabilities. None if the scores tell nothing."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    scores, labels = _held_out_scores(examples, seed)
    by_size = np.log(np.bincount(examples.labels) / len(examples.labels))

    def likelihoods(sharpness: float) -> np.ndarray:
        return log_softmax(sharpness * scores, axis=1)[np.arange(len(labels)), labels]

    # The penalty keeps a few cleanly separated services from making every answer certain.
    best = minimize_scalar(lambda sharpness: sharpness**2 - likelihoods(sharpness).sum(), bounds=(0, 2)).x
    gains = likelihoods(best) - by_size[labels]
    return float(best) if gains.mean() > max(MIN_GAIN, 1.5 * gains.std() / np.sqrt(len(gains))) else None


def _held_out_scores(examples: Examples, seed: int) -> tuple[np.ndarray, np.ndarray]:
    sample = np.random.default_rng(seed).permutation(len(examples.labels))[:MAX_EXAMPLES]
    sample = sample[np.argsort(examples.labels[sample], kind="stable")]  # Spreads each category over the folds.
    scores, labels = [], []
    for fold in range(min(FOLDS, 1 + ENOUGH_HELD_OUT * FOLDS // len(sample))):
        seen = examples.take(np.setdiff1d(sample, sample[fold::FOLDS]))
        held = examples.take(sample[fold::FOLDS][np.isin(examples.labels[sample[fold::FOLDS]], seen.labels)])
        scores.append(learn_softmax(seen, seed).all_scores(held.terms, held.dense))
        labels.append(held.labels)
    return np.concatenate(scores).astype(float), np.concatenate(labels)
