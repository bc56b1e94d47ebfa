"""The learned ranker: a small network that corrects the fixed blend, seeing each candidate among the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..threads import torch_on_one_thread

HIDDEN = 128
EPOCHS = 6
BATCH = 64
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.05
CLIP = 6.0


@dataclass
class Lists:
    """Candidate lists with their outcomes, padded to one length."""

    features: np.ndarray
    """lists x candidates x features"""
    prior: np.ndarray
    """The fixed blend's log-odds."""
    used: np.ndarray
    present: np.ndarray


@dataclass
class Network:
    centre: np.ndarray
    spread: np.ndarray
    layers: list[np.ndarray]

    def log_odds(self, features: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """Of use, for each candidate of one list. `features` may stack several versions of the list."""
        inputs = _standardised(features, self.centre, self.spread)
        return _forward(self.layers, inputs, prior, np.ones_like(prior), np)


def _standardised(features: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return np.clip((features - centre) / spread, -CLIP, CLIP)


def _centre_and_spread(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return features.mean(axis=0), features.std(axis=0) + 0.02


def _forward(layers: list[Any], inputs: Any, prior: Any, present: Any, library: Any) -> Any:
    """Written once for NumPy and torch."""
    first, first_bias, second, context, second_bias, last, linear, bias = layers
    hidden = (inputs @ first + first_bias).clip(0)
    rivals = library.amax(hidden * present[..., None], -2)[..., None, :]
    hidden = (hidden @ second + (rivals @ context + second_bias)).clip(0)
    return prior + hidden @ last + inputs @ linear + bias


@torch_on_one_thread()
def train_network(lists: Lists, seed: int) -> Network:
    """The corrections start at zero, and little history allows few steps, so the result then stays near the blend."""
    import torch

    random = np.random.default_rng(seed)
    centre, spread = _centre_and_spread(lists.features[lists.present])
    prior, used, present = (torch.from_numpy(a.astype(np.float32)) for a in (lists.prior, lists.used, lists.present))
    layers = [torch.tensor(layer, requires_grad=True) for layer in _initial_layers(len(centre), random)]
    batches = [rows for _ in range(EPOCHS) for rows in _batches(len(prior), random)]
    optimiser = torch.optim.AdamW(layers, weight_decay=WEIGHT_DECAY)
    for step, rows in enumerate(batches):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / 20, 1 - step / len(batches))
        inputs = torch.from_numpy(_standardised(lists.features[rows], centre, spread))
        log_odds = _forward(layers, inputs, prior[rows], present[rows], torch)
        losses = torch.nn.functional.binary_cross_entropy_with_logits(log_odds, used[rows], reduction="none")
        optimiser.zero_grad()
        ((losses * present[rows]).sum() / len(rows)).backward()
        optimiser.step()
    return Network(centre, spread, [layer.detach().numpy() for layer in layers])


def _initial_layers(features: int, random: np.random.Generator) -> list[np.ndarray]:
    def weights(rows: int) -> np.ndarray:
        return random.normal(0, rows**-0.5, (rows, HIDDEN))

    zeros = np.zeros(HIDDEN)
    layers = [
        weights(features),
        zeros,
        weights(HIDDEN),
        weights(HIDDEN) / 10,
        zeros,
        zeros,
        np.zeros(features),
        np.zeros(1),
    ]
    return [layer.astype(np.float32) for layer in layers]


def _batches(count: int, random: np.random.Generator) -> list[np.ndarray]:
    return np.array_split(random.permutation(count), -(-count // BATCH))
