"""Cheap scores of every service for one requirement, and the candidates that they nominate."""

from dataclasses import dataclass

import numpy as np

from .. import text
from ..arrays import shortlist, sum_rows, top_k
from ..requirement import Requirement
from .mentions import Mentioned
from .sources import Knowledge, Sources
from .terms import term_keys

NEIGHBOURS = 50
RESCORED = 300
"""The costly similarities are computed only for this many systems, the nearest by all the others."""
MEANING_WEIGHT = 0.7
LITTLE_HISTORY = 50
"""Around this many systems, the text and the size of a brand stop standing in for use."""
NAME_WEIGHT = 0.4
USERS_WEIGHT = 0.6


@dataclass
class Neighbours:
    systems: np.ndarray
    """The nearest first."""
    likeness: np.ndarray
    weights: np.ndarray
    votes: np.ndarray
    """For every service, the share of these systems that use it, the nearer weighing more."""

    @classmethod
    def of(cls, sources: Sources, systems: np.ndarray, likeness: np.ndarray, temperature: float) -> "Neighbours":
        best = top_k(likeness, NEIGHBOURS, 0.0)
        weights = np.exp((likeness[best] - likeness[best[:1]]) / temperature)
        weights /= weights.sum()
        return cls(systems[best], likeness[best], weights, sum_rows(sources.catalogue.uses, systems[best], weights))


@dataclass
class Signals:
    """Each array has a number for every service."""

    requirement: Requirement
    vector: np.ndarray
    topics: np.ndarray
    terms: np.ndarray
    meaning: np.ndarray
    keywords: np.ndarray
    like_users: np.ndarray
    mentioned: Mentioned
    named: np.ndarray
    direct: np.ndarray
    shift: np.ndarray
    by_terms: np.ndarray
    by_categories: np.ndarray
    by_services: np.ndarray
    neighbours: dict[str, Neighbours]
    blend_parts: dict[str, np.ndarray]
    """By the kind of reason that each gives."""
    blend: np.ndarray
    """The fixed blend, which needs no ranker."""
    by_text: np.ndarray
    """The match with the service's own name and description, which is all that speaks for an unused one."""
    need: np.ndarray
    """How well the service's job answers the text, with little regard to popularity."""

    @classmethod
    def of(cls, sources: Sources, known: Knowledge, requirement: Requirement, vector: np.ndarray) -> "Signals":
        history, given = known.history, requirement.services
        terms = known.terms.find(term_keys(requirement.words, sources.category_keys[requirement.categories]))
        is_category = known.terms.keys[terms] < 0
        topics = sources.topics.infer([requirement.words])
        meaning, like_users = sources.service_vectors.dot(vector), history.like_users(vector)
        keywords = scaled_keywords(sources, requirement.words)
        mentioned = known.mentions.find(text.plain(requirement.text), sources.corpus.vocabulary)
        named = mentioned.strength()
        predicted = known.direct.predict(terms, vector)
        columns = known.direct_rows[given]
        direct, shift = known.spread(predicted), known.spread(known.direct.shift(predicted, columns[columns >= 0]))
        scarcity = LITTLE_HISTORY / (LITTLE_HISTORY + len(history.systems))
        parts = {
            "named": NAME_WEIGHT * named + 0.1 * named * (mentioned.whole == 1),
            "words": (0.1 + 0.2 * scarcity) * keywords + (0.3 + scarcity * known.mentions.standing) * meaning,
            "similar_systems": direct,
            "used_with": 0.5 * shift,
        }
        return cls(
            requirement=requirement,
            vector=vector,
            topics=topics,
            terms=terms,
            meaning=meaning,
            keywords=keywords,
            like_users=like_users,
            mentioned=mentioned,
            named=named,
            direct=direct,
            shift=shift,
            by_terms=history.given_terms(terms[~is_category]),
            by_categories=history.given_terms(terms[is_category]),
            by_services=history.given_services(given),
            neighbours=_neighbours(sources, known, requirement, vector, topics),
            blend_parts=parts,
            blend=sum(parts.values(), np.zeros_like(direct)),
            by_text=meaning + 0.3 * keywords + 0.5 * named,
            need=need_scores(meaning, keywords, like_users, history.log_counts),
        )

    def candidates(self, allowed: np.ndarray, at_least: int = 0) -> np.ndarray:
        nominations = (
            (self.blend, max(30, at_least)),
            (self.need, max(20, at_least)),
            (self.neighbours["overall"].votes, 25),
            (self.mentioned.share + self.mentioned.whole + self.named + 0.5 * self.meaning, 12),
            (self.by_text, 15),
            (self.by_terms[0], 10),
            (self.by_services[0], 10),
        )
        return np.unique(np.concatenate([top_k(scores * allowed, count, 0.0) for scores, count in nominations]))


def scaled_keywords(sources: Sources, words: np.ndarray) -> np.ndarray:
    scores = sources.bm25.scores(words)
    return scores / max(scores.max(initial=0), 1e-6)


def need_scores(meaning: np.ndarray, keywords: np.ndarray, like_users: np.ndarray, log_uses: np.ndarray) -> np.ndarray:
    return meaning + 0.1 * keywords + USERS_WEIGHT * like_users + 0.015 * log_uses


def _neighbours(
    sources: Sources, known: Knowledge, requirement: Requirement, vector: np.ndarray, topics: np.ndarray
) -> dict[str, Neighbours]:
    systems, isrec = known.history.systems, sources.isrec
    scale = 1 / float(isrec.weights[requirement.scenario].sum())
    cheap = scale * isrec.overall(requirement, systems, ~isrec.costly)
    meaning = sources.system_vectors.dot(vector)[systems]
    in_topics = sources.topic_vectors.systems.dot(topics)[systems]
    shared = sum_rows(sources.catalogue.users, requirement.services)[systems] / max(len(requirement.services), 1)
    boost = 1 + 0.25 * shared
    near = shortlist((cheap + MEANING_WEIGHT * meaning + 0.1 * in_topics) * boost, RESCORED)
    whole = cheap[near] + scale * isrec.overall(requirement, systems[near], isrec.costly)
    overall = (whole + MEANING_WEIGHT * meaning[near]) * boost[near]
    return {
        "isrec": Neighbours.of(sources, systems[near], whole, 0.04),
        "meaning": Neighbours.of(sources, systems, meaning, 0.05),
        "topics": Neighbours.of(sources, systems, in_topics, 0.05),
        "overall": Neighbours.of(sources, systems[near], overall, 0.12),
    }
