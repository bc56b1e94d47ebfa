"""The candidates of one requirement with their chance of use, and the making of a result from a pick."""

from collections.abc import Iterator

import numpy as np

from ..ranking import Hit
from .features import Candidates
from .reasons import Explainer
from .selection import REDUNDANCY, Pick, bonus_weight, overlooked_bonus, picks
from .signals import USERS_WEIGHT, Signals
from .sources import Knowledge, Sources
from .training import BestParameters, prior_log_odds

CALIBRATED_FROM = 200
"""With fewer systems than this, the chance still orders the list but is not shown as a probability."""


class Scored:
    def __init__(
        self, sources: Sources, known: Knowledge, parameters: BestParameters, signals: Signals, rows: np.ndarray
    ) -> None:
        self.signals, self.rows = signals, rows
        self.calibrated = parameters.network is not None and parameters.systems >= CALIBRATED_FROM
        self.uses = known.history.counts[rows]
        self.explainer = Explainer(sources, known, signals)
        candidates = Candidates.of(sources, known, signals, rows)
        self.alike = candidates.alike
        self.kinds = [kind for kind in candidates.groups if kind != "context"]
        log_odds = self._log_odds(candidates, parameters)
        self.chance = 1 / (1 + np.exp(-np.clip(log_odds[-1], -30, 30)))
        self.gains = np.maximum(log_odds[-1] - log_odds[:-1], 0)
        """kinds x candidates: how far the log-odds fall without that kind of evidence."""
        given = sources.jobs(signals.requirement.services)
        self.like_given = (sources.jobs(rows) @ given.T).max(axis=1, initial=0)

    def _log_odds(self, candidates: Candidates, parameters: BestParameters) -> np.ndarray:
        """One row without each kind of evidence in turn, then one with all of it."""
        features = np.repeat(candidates.features[None], len(self.kinds) + 1, axis=0)
        blend = np.repeat(self.signals.blend[self.rows][None], len(features), axis=0)
        for version, kind in enumerate(self.kinds):
            features[version, :, candidates.groups[kind]] = 0
            if kind in self.signals.blend_parts:
                blend[version] -= self.signals.blend_parts[kind][self.rows]
        prior = prior_log_odds(blend)
        return parameters.network.log_odds(features, prior) if parameters.network else prior

    def picks(self) -> Iterator[Pick]:
        signals = self.signals
        weight = bonus_weight(signals.requirement, self.chance, signals.named[self.rows])
        overlooked = overlooked_bonus(signals.by_text[self.rows], self.uses)
        return picks(
            self.chance, signals.need[self.rows] - REDUNDANCY * self.like_given, self.alike, weight, overlooked
        )

    def hit(self, pick: Pick, ceiling: float = np.inf) -> Hit:
        """Bonuses move as the list grows; the `ceiling` of the score before keeps scores in the list's order."""
        row = int(self.rows[pick.position])
        gains = self.gains[:, pick.position].tolist()
        parts = {kind: pick.by_chance * gain / (sum(gains) or 1) for kind, gain in zip(self.kinds, gains, strict=True)}
        by_users = USERS_WEIGHT * max(float(self.signals.like_users[row]), 0)
        by_users /= max(float(self.signals.need[row]), by_users, 1e-6)
        parts["similar_systems"] += pick.by_need * by_users
        parts["words"] += pick.by_need * (1 - by_users)
        probability = round(float(self.chance[pick.position]), 4) if self.calibrated else None
        score = min(pick.by_chance + pick.by_need, ceiling)
        return Hit(row, score, self.explainer.reasons(row, parts), {"probability": probability})
