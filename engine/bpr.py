"""The weights of a mix of similarities, learned by Bayesian personalised ranking (iSRec, section 4.4)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from .threads import torch_on_one_thread

REGULARISATION = 0.001
ROUNDS = 10
STEPS_A_ROUND = 100
BATCH = 256
LEARNING_RATE = 0.1


@dataclass
class Examples:
    """Training systems posed as requirements, each with the other systems that could become its neighbours."""

    systems: np.ndarray
    wanted: csr_array
    """examples x services: what each system uses, less the services given."""
    pool: np.ndarray
    """examples x pool size: rows of systems."""
    similarities: np.ndarray
    """examples x pool size x similarities. Zero where a pool is padded."""


@torch_on_one_thread()
def learn_weights(examples: Examples, uses: csr_array, neighbours: int, seed: int) -> np.ndarray:
    """Minimise Eq. 10 by SGD. Weights stay non-negative, so being more alike never counts against a system."""
    import torch

    random = np.random.default_rng(seed)
    start = equal_weights(examples.similarities)
    weights = torch.tensor(start, requires_grad=True)
    for _ in range(ROUNDS):
        # Who the neighbours are depends on the weights, so they are found again as the weights move.
        margins = sample_margins(examples, uses, weights.detach().numpy(), neighbours, STEPS_A_ROUND * BATCH, random)
        if len(margins) == 0:
            return start
        for batch in torch.from_numpy(margins).chunk(STEPS_A_ROUND):
            loss = torch.nn.functional.softplus(-batch @ weights).mean() + REGULARISATION / 2 * weights @ weights
            (gradient,) = torch.autograd.grad(loss, weights)
            with torch.no_grad():
                weights.sub_(LEARNING_RATE * gradient).clamp_(min=0)
    learned = weights.detach().numpy()
    return learned if learned.any() else start


def equal_weights(similarities: np.ndarray) -> np.ndarray:
    """Equal shares for the similarities that say anything in this scenario (P3 to P6 do not in SRec-1)."""
    active = similarities.any(axis=(0, 1))
    active |= not active.any()
    return (active / active.sum()).astype(np.float32)


def sample_margins(
    examples: Examples, uses: csr_array, weights: np.ndarray, neighbours: int, count: int, random: np.random.Generator
) -> np.ndarray:
    """For random (service, user, non-user) triples, each similarity's part in the difference of the two ratings."""
    users, services = examples.wanted.nonzero()
    if len(users) == 0:
        return np.empty((0, len(weights)), np.float32)
    picks = random.integers(len(users), size=count)
    users, services, others = users[picks], services[picks], random.integers(len(examples.systems), size=count)
    valid = uses[examples.systems[others], services] == 0
    users, services, others = users[valid], services[valid], others[valid]
    return rating_parts(examples, uses, weights, neighbours, users, services) - rating_parts(
        examples, uses, weights, neighbours, others, services
    )


def rating_parts(
    examples: Examples, uses: csr_array, weights: np.ndarray, neighbours: int, rows: np.ndarray, services: np.ndarray
) -> np.ndarray:
    """Eq. 8 is linear in the weights once the neighbours are fixed: it is `weights @` each row returned."""
    if len(rows) == 0:
        return np.empty((0, len(weights)), np.float32)
    nearest = np.argsort(-(examples.similarities @ weights), axis=1, kind="stable")[:, :neighbours]
    systems = np.take_along_axis(examples.pool, nearest, axis=1)[rows]
    similarities = np.take_along_axis(examples.similarities, nearest[:, :, None], axis=1)[rows]
    used = uses[systems.ravel(), np.repeat(services, systems.shape[1])].reshape(systems.shape)
    return np.einsum("tn,tns->ts", used, similarities)
