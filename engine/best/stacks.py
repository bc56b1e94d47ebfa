"""Stacks: a small set of services that covers the different needs in a requirement, with rivals under each pick."""

import re
from dataclasses import dataclass, replace

import numpy as np

from .. import text
from ..arrays import top_k
from ..ranking import Hit, Ranking
from ..requirement import Requirement
from .recommender import Best
from .scoring import Scored
from .selection import Pick
from .signals import Signals, need_scores, scaled_keywords

MAX_PHRASES = 8
NOMINATED_BY_PHRASE = 8
PHRASE_WEIGHT = 0.35
EMPHASIS = 1.5
"""A stack leans further towards the needs than a list does."""
USUAL_SIZE = 5
WEAKEST_FIT = 0.55
"""A pick that history does not vouch for must fit its phrase at least this well, relative to the best fit."""
LIKELY = 0.5
RIVAL = 0.45
MAX_ALTERNATIVES = 4

_JOINTS = (
    "and|then|plus|but|also|when|whenever|if|once|after|before|while|as soon as|so that|so|that|which|who|"
    "from|into|onto|to|for|with|using|via|through|by|in|on|as|about"
)
_JOINT = re.compile(rf"[,;:!?\n&+|→]|\.(?!\w)|(?<![\w-])(?:{_JOINTS})(?![\w-])", re.IGNORECASE)


def phrases(requirement: str) -> list[str]:
    """The text cut at punctuation, conjunctions and prepositions. In a long text, the shortest neighbours are joined."""
    plain = text.plain(requirement)
    cuts = [0, *(edge for joint in _JOINT.finditer(plain) for edge in joint.span()), len(plain)]
    spans = [(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True) if text.words(plain[start:end])]
    while len(spans) > MAX_PHRASES:
        first = min(range(len(spans) - 1), key=lambda n: spans[n + 1][1] - spans[n][0])
        spans[first : first + 2] = [(spans[first][0], spans[first + 1][1])]
    return [plain[start:end].strip() for start, end in spans] or [plain]


def stack(best: Best, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    signals = best.signals(requirement)
    parts = phrases(requirement.text)
    fits = np.array([_fit(best, signals, part) for part in parts])
    nominated = [top_k((signals.need + fit) * allowed, NOMINATED_BY_PHRASE, 0.0) for fit in fits]
    rows = np.unique(np.concatenate([signals.candidates(allowed), *nominated]))
    answerable, notes = best.assess(signals, rows)
    if not answerable:
        return Ranking(notes=notes)
    return Ranking(_Stacker(best.score(signals, rows), parts, fits[:, rows]).build(limit), notes)


def _fit(best: Best, signals: Signals, phrase: str) -> np.ndarray:
    """How well every service answers one phrase."""
    sources, history = best.sources, best.known.history
    vector, vocabulary = sources.encode(phrase), sources.corpus.vocabulary
    keywords = scaled_keywords(sources, vocabulary.known(text.words(phrase)))
    named = np.minimum(best.known.mentions.find(phrase, vocabulary).strength, signals.named)
    meaning = sources.service_vectors.dot(vector)
    return need_scores(meaning, keywords, history.like_users(vector), history.log_counts) + 0.3 * named


@dataclass
class _Stacker:
    scored: Scored
    phrases: list[str]
    fits: np.ndarray
    """phrases x candidates"""

    def build(self, limit: int) -> list[Hit]:
        scored = self.scored
        whole = scored.signals.need[scored.rows]
        need = (1 - PHRASE_WEIGHT) * whole + PHRASE_WEIGHT * self.fits.max(axis=0)
        answers = (self.fits - 0.5 * self.fits.max(axis=1, keepdims=True)).argmax(axis=0)
        sure = (scored.chance >= LIKELY) & (scored.signals.named[scored.rows] >= LIKELY)
        free = (scored.like_given < RIVAL) | (scored.chance >= LIKELY)
        fitting = (need >= WEAKEST_FIT * need.max()) | (scored.chance >= LIKELY)
        free &= fitting
        hits: list[Hit] = []
        for pick in scored.picks(need, free, EMPHASIS):
            is_new = all(hit.details["answers"] != self.phrases[answers[pick.position]] for hit in hits)
            if len(hits) >= USUAL_SIZE and not (sure[pick.position] or is_new):
                break
            rivals = free & ~sure & (scored.alike[pick.position] >= RIVAL) & (answers == answers[pick.position])
            free[rivals] = False
            hit = scored.hit(pick, hits[-1].score if hits else np.inf)
            hit.details["answers"] = self.phrases[answers[pick.position]]
            hit.details["alternatives"] = self._alternatives(pick, hit.score, rivals, need)
            hits.append(hit)
            if len(hits) == limit:
                break
        return hits

    def _alternatives(self, pick: Pick, ceiling: float, rivals: np.ndarray, need: np.ndarray) -> list[Hit]:
        chance = self.scored.chance
        bonus = pick.bonus * np.clip(need / max(need[pick.position], 1e-6), 0, 1)
        best = top_k((chance + bonus) * rivals, MAX_ALTERNATIVES, 0.0).tolist()
        others = (
            replace(pick, position=rival, chance=float(chance[rival]), bonus=float(bonus[rival])) for rival in best
        )
        return [self.scored.hit(other, ceiling) for other in others]
