"""The Dirichlet posterior over a sentence's sources (Eq. 4 and 5), by natural-gradient steps that cost O(sources).

The paper's equations lack the logarithm of phi and say "minimise"; the bound that they come from is maximised here.
"""

from math import exp, log, pi

import numpy as np
from numba import njit

XI, DIGAMMA, TRIGAMMA = range(3)
"""The rows of a posterior. Each has a column for every source, and then one for their sum."""
TOLERANCE = 1e-3
HALVINGS = 8
_HALF_LOG_TWO_PI = log(2 * pi) / 2


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def gamma_functions(x: float) -> tuple[float, float, float]:
    """log Gamma, digamma and trigamma, which share their logarithms: Stirling's series at x + 4, stepped back."""
    a, b, c, d, y = 1 / x, 1 / (x + 1), 1 / (x + 2), 1 / (x + 3), x + 4
    log_y, r = log(y), 1 / y
    s = r * r
    log_gamma = (y - 0.5) * log_y - y + _HALF_LOG_TWO_PI + r * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s / 1680)))
    digamma = log_y - r / 2 - s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s / 240)))
    trigamma = r + s / 2 + r * s * (1 / 6 - s * (1 / 30 - s * (1 / 42 - s / 30)))
    return log_gamma + log(a * b * c * d), digamma - (a + b + c + d), trigamma + a * a + b * b + c * c + d * d


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def complete(posterior: np.ndarray, prior: np.ndarray) -> float:
    """Fill in a posterior from its xi. Gives KL(posterior || prior), less the prior's own normalising constant."""
    size = len(prior)
    total = excess = divergence = 0.0
    for source in range(size):
        xi = posterior[XI, source]
        log_gamma, posterior[DIGAMMA, source], posterior[TRIGAMMA, source] = gamma_functions(xi)
        divergence += (xi - prior[source]) * posterior[DIGAMMA, source] - log_gamma
        excess += xi - prior[source]
        total += xi
    posterior[XI, size] = total
    log_gamma, posterior[DIGAMMA, size], posterior[TRIGAMMA, size] = gamma_functions(total)
    return divergence + log_gamma - excess * posterior[DIGAMMA, size]


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def ascend(
    posterior: np.ndarray, divergence: float, prior: np.ndarray, fit: np.ndarray, steps: int, scratch: np.ndarray
) -> float:
    """Raise E[attention] . fit - KL in place. Takes and gives the posterior's value of `complete`."""
    size = len(prior)
    direction = scratch[3]
    for _ in range(steps if size > 1 else 0):
        mean_fit = _mean(posterior, fit, size)
        weighted = spread = longest = 0.0
        for source in range(size):
            direction[source] = (fit[source] - mean_fit) / posterior[XI, size]
            weighted += direction[source] / posterior[TRIGAMMA, source]
            spread += 1 / posterior[TRIGAMMA, source]
        shift = weighted / (1 / posterior[TRIGAMMA, size] - spread)
        for source in range(size):
            target = prior[source] + (direction[source] + shift) / posterior[TRIGAMMA, source]
            direction[source] = target / posterior[XI, source] - 1
            longest = max(longest, abs(direction[source]))
        if longest < TOLERANCE:
            break
        rate = min(1.0, 1 / longest)
        for _ in range(HALVINGS):
            for source in range(size):
                scratch[XI, source] = posterior[XI, source] * exp(rate * direction[source])
            tried = complete(scratch, prior)
            if _mean(scratch, fit, size) - tried >= mean_fit - divergence:
                for row in range(3):
                    for source in range(size + 1):
                        posterior[row, source] = scratch[row, source]
                divergence = tried
                break
            rate /= 2
    return divergence


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def _mean(posterior: np.ndarray, values: np.ndarray, size: int) -> float:
    total = 0.0
    for source in range(size):
        total += posterior[XI, source] * values[source]
    return total / posterior[XI, size]
