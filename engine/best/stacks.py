"""Stacks: a small set of services that covers the different needs in a requirement, with rivals under each pick."""

import re

import numpy as np

from .. import text
from ..arrays import shortlist, top_k
from ..dense import Dense
from ..ranking import Hit, Ranking
from ..requirement import Requirement
from .recommender import Best
from .scoring import Scored
from .selection import REDUNDANCY, Pick
from .signals import Signals, need_scores, scaled_keywords

MAX_PHRASES = 10
POOL = 1000
"""Phrases are matched against this many services, the best for the whole text."""
NOMINATED_BY_PHRASE = 8
PHRASE_WEIGHT = 0.3
CHANCE_WEIGHT = 0.3
TURN = 0.05
USUAL_SIZE = 5
"""Past this size, only a phrase that nothing answers yet, or a name, adds a pick."""
WEAKEST_FIT = 0.4
FURTHER_FIT = 0.55
SURE, PLAUSIBLE = 0.5, 0.2
"""Once every phrase has a pick with a sure chance of use, a further pick needs a plausible chance."""
NAMED = 0.5
RIVAL = 0.38
MAX_ALTERNATIVES = 4

_BETWEEN_NEEDS = (
    "and|then|plus|but|when|whenever|if|once|after|before|while|as soon as|so that|from|into|onto|via|using"
)
_WITHIN_NEEDS = "to|for|with|through|by|in|on|as|about|that|which|who"
_JOINTS = [
    re.compile(rf"[,;:!?\n&+|→]|\.(?!\w)|(?<![\w-])(?:{words})(?![\w-])", re.IGNORECASE)
    for words in (_BETWEEN_NEEDS, f"{_BETWEEN_NEEDS}|{_WITHIN_NEEDS}")
]


def phrases(requirement: str) -> list[str]:
    """The text cut at punctuation and conjunctions, or failing that at prepositions."""
    plain = text.plain(requirement)
    for joints in _JOINTS:
        cuts = [0, *(edge for joint in joints.finditer(plain) for edge in joint.span()), len(plain)]
        spans = [(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True) if text.words(plain[start:end])]
        if len(spans) > 1:
            break
    size = -(-len(spans) // (4 * MAX_PHRASES)) or 1  # Coarsely first, so that a long text costs no quadratic time.
    spans = [(spans[first][0], spans[first : first + size][-1][1]) for first in range(0, len(spans), size)]
    while len(spans) > MAX_PHRASES:
        first = min(range(len(spans) - 1), key=lambda n: spans[n + 1][1] - spans[n][0])
        spans[first : first + 2] = [(spans[first][0], spans[first + 1][1])]
    return [plain[start:end].strip() for start, end in spans] or [plain]


def stack(best: Best, requirement: Requirement, allowed: np.ndarray, limit: int) -> Ranking:
    signals = best.signals(requirement)
    parts, candidates = phrases(requirement.text), signals.candidates(allowed)
    pool = np.unique(np.concatenate((shortlist(signals.need * allowed, POOL), candidates, requirement.services)))
    vectors = best.sources.service_vectors.take(pool)
    fits = np.array([_fit(best, signals, part, pool, vectors) for part in parts])
    nominated = [pool[top_k((signals.need[pool] + fit) * allowed[pool], NOMINATED_BY_PHRASE, 0.0)] for fit in fits]
    rows = np.unique(np.concatenate([candidates, *nominated]))
    answerable, notes = best.assess(signals, rows)
    if not answerable:
        return Ranking(notes=notes)
    hits = _Stacker(best, best.score(signals, rows), parts, pool, fits).build(limit)
    return Ranking(hits, notes if hits else [*notes, "No further service answers a need in the description."])


def _fit(best: Best, signals: Signals, phrase: str, pool: np.ndarray, vectors: Dense) -> np.ndarray:
    """How well each service of the pool answers one phrase, read with the whole text that says what its words mean."""
    sources, history = best.sources, best.known.history
    vector, vocabulary = sources.encode(phrase), sources.corpus.vocabulary
    keywords = scaled_keywords(sources, vocabulary.known(text.words(phrase)))[pool]
    named = np.minimum(best.known.mentions.find(phrase, vocabulary).strength(pool), signals.named[pool])
    alone = need_scores(vectors.dot(vector), keywords, history.like_users(vector)[pool], history.log_counts[pool])
    return PHRASE_WEIGHT * (alone + named) + (1 - PHRASE_WEIGHT) * signals.need[pool]


class _Stacker:
    """Each candidate belongs to the phrase that it answers best. Picks go round the phrases, the least served first."""

    def __init__(self, best: Best, scored: Scored, parts: list[str], pool: np.ndarray, fits: np.ndarray) -> None:
        """`fits` is phrases x pool."""
        self.scored, self.phrases = scored, parts
        rows, given = scored.rows, scored.signals.requirement.services
        own_fits = fits[:, pool.searchsorted(rows)]
        self.phrase_of = own_fits.argmax(axis=0)
        self.merit = own_fits.max(axis=0) + CHANCE_WEIGHT * scored.chance
        self.named = scored.signals.named[rows] >= NAMED
        self.category = best.sources.catalogue.primary_category[rows]
        self.bar = np.full(len(parts), max(WEAKEST_FIT * self.merit.max(), 1e-6))
        """What a candidate of each phrase must reach."""
        self.served = np.zeros(len(parts))
        self.sure = np.zeros(len(parts), bool)
        self.overlap = np.maximum(scored.like_given, 0)
        self.free = np.ones(len(rows), bool)
        for service in pool.searchsorted(given).tolist():
            phrase = int(fits[:, service].argmax())
            if fits[phrase, service] >= FURTHER_FIT * fits[phrase].max():
                self._serve(phrase, np.inf)

    def build(self, limit: int) -> list[Hit]:
        hits: list[Hit] = []
        while len(hits) < limit and (pick := self._next(len(hits))) is not None:
            phrase = int(self.phrase_of[pick])
            rivals = self._rivals(pick)
            hit = self._hit(pick, hits[-1].score if hits else np.inf)
            others = top_k(self.merit * rivals, MAX_ALTERNATIVES, 0.0).tolist()
            hit.details["alternatives"] = [other for row in others if (other := self._hit(row, hit.score)).reasons]
            hits.append(hit)
            self.free[pick] = self.free[rivals] = False
            self.overlap += np.maximum(self.scored.alike[pick], 0)
            self._serve(phrase, FURTHER_FIT * self.merit[pick])
            self.sure[phrase] |= self.scored.chance[pick] >= SURE
        return hits

    def _serve(self, phrase: int, bar: float) -> None:
        """A phrase may hold a second need, but a further pick for it must fit nearly as well as the first."""
        self.served[phrase] += 1
        self.bar[phrase] = max(self.bar[phrase], bar)

    def _next(self, size: int) -> int | None:
        served = self.served[self.phrase_of]
        wanted = (self.merit >= self.bar[self.phrase_of]) & ((served == 0) | (size < USUAL_SIZE))
        if self.sure.all():
            wanted &= self.scored.chance >= PLAUSIBLE
        eligible = self.free & (wanted | self.named & (self.scored.chance >= NAMED / 2))
        worth = self.merit - REDUNDANCY * self.overlap - TURN * served
        return int(np.where(eligible, worth, -np.inf).argmax()) if eligible.any() else None

    def _rivals(self, pick: int) -> np.ndarray:
        """Services for the same words that are much alike, or somewhat alike and of one category."""
        alike = self.scored.alike[pick]
        kin = (self.category == self.category[pick]) & (self.category >= 0)
        rivals = self.free & ~self.named & (self.phrase_of == self.phrase_of[pick]) & (alike >= RIVAL - 0.25 * kin)
        rivals[pick] = False
        return rivals

    def _hit(self, position: int, ceiling: float) -> Hit:
        by_chance = CHANCE_WEIGHT * float(self.scored.chance[position])
        hit = self.scored.hit(Pick(position, by_chance, float(self.merit[position]) - by_chance), ceiling)
        hit.details["answers"] = self.phrases[self.phrase_of[position]]
        return hit
