"""`best`, as a model holds it."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..ranking import Hit, Ranking
from ..requirement import Requirement
from .mentions import Mentions
from .scoring import CALIBRATED_FROM, Scored
from .signals import Signals
from .sources import Knowledge, Sources
from .training import MIN_SYSTEMS, BestParameters

NO_KNOWN_WORD = "No word of the description occurs in the registry."
FITTING_SERVICE = 0.22
FITTING_PER_TENFOLD = 0.065
FITTING_SYSTEM = 0.4
FITTING_WITHOUT_WORDS = 0.5
"""Cosines below which the nearest text is no nearer than it would be by chance."""


@dataclass
class Best:
    sources: Sources
    known: Knowledge
    parameters: BestParameters

    @classmethod
    def of(cls, parameters: BestParameters, sources: Sources) -> "Best":
        mentions = Mentions.of(sources.catalogue, sources.corpus.vocabulary, parameters.name_likeness)
        history = sources.history(sources.systems_with_uses, parameters.terms.matrix(sources.system_keys()))
        return cls(
            sources, Knowledge.of(sources.catalogue, mentions, parameters.terms, history, parameters.direct), parameters
        )

    def recommend(self, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
        signals = self.signals(requirement)
        rows = signals.candidates(allowed, limit)
        answerable, notes = self.assess(signals, rows)
        if not answerable:
            return Ranking(notes=notes)
        scored = self.score(signals, rows)
        hits: list[Hit] = []
        for pick in islice(scored.picks(), limit):
            hits.append(scored.hit(pick, hits[-1].score if hits else np.inf))
        return Ranking([hit for hit in hits if hit.reasons], notes)

    def signals(self, requirement: Requirement) -> Signals:
        return Signals.of(self.sources, self.known, requirement, self.sources.encode(requirement.text))

    def score(self, signals: Signals, rows: np.ndarray) -> Scored:
        return Scored(self.sources, self.known, self.parameters, signals, rows)

    def assess(self, signals: Signals, rows: np.ndarray) -> tuple[bool, list[str]]:
        """Whether there is anything to recommend, and what the user should know."""
        requirement = signals.requirement
        notes = []
        if not self._fits(signals):
            misfit = "Nothing in the catalogue fits the description." if len(requirement.words) else NO_KNOWN_WORD
            if not (len(requirement.categories) or len(requirement.services)):
                return False, [f"{misfit} Try other words."]
            notes.append(f"{misfit} The list rests on the given categories and services.")
        if len(rows) == 0:
            return False, [*notes, "No further service fits."]
        return True, notes + history_notes(self.parameters)

    def _fits(self, signals: Signals) -> bool:
        has_words = len(signals.requirement.words) > 0
        if not self.sources.sentence_vectors or signals.named.max(initial=0) > 0.5:
            return has_words or bool(signals.named.any())
        service, system = signals.meaning.max(initial=0), signals.neighbours["meaning"].likeness.max(initial=0)
        if not has_words:
            return service >= FITTING_WITHOUT_WORDS
        # The more services there are, the nearer the nearest comes to any text.
        tenfolds = max(0.0, np.log10(max(len(signals.meaning), 1) / 300))
        return service >= FITTING_SERVICE + FITTING_PER_TENFOLD * tenfolds or system >= FITTING_SYSTEM


def history_notes(parameters: BestParameters) -> list[str]:
    systems = parameters.systems
    if systems == 0:
        return ["The model was trained without systems, so services are ranked by their text alone."]
    if systems < MIN_SYSTEMS or parameters.network is None:
        return [f"With only {systems} systems to learn from, a fixed blend of text and use ranks the services."]
    if systems < CALIBRATED_FROM:
        return [
            f"With only {systems} systems to learn from, ranking stays near a fixed blend and gives no probability."
        ]
    return []
