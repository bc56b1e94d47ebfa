"""Why each hit was found: every signal's share of its score, and its best-matching sentence and operation."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numba import njit

from ...registry.records import name_key
from .. import text
from ..arrays import slices
from ..ranking import Hit, Reason
from .categories import Classifier
from .lexicon import Match
from .passages import SENTENCE, Passages, operation_text
from .query import Query
from .signals import Signals

WORDS_NAMED = 6
TOPIC_TIE_BREAK = 0.1

_NAME_MATCHES = {
    Match.WHOLE: "Has this name",
    Match.BEGINNING: "Its name begins like this",
    Match.TYPO: "Its name differs by one letter",
    Match.LATER_WORD: "This is part of its name",
    Match.INSIDE_WORD: "This is part of its name",
}
_PLAIN_REASONS = {
    "phrase": "Has the query's words in their order",
    "coverage": "Has all or most of the query's words",
    "meaning": "Close in meaning",
}
_PUNCTUATION_TO_SPACE = bytes(code if chr(code).isalnum() else ord(" ") for code in range(128)).decode()
_WRITTEN_WORD = re.compile(r"(?:\b[eE]-)?[\w\u0300-\u036f\u0900-\u0dff]+")


def explain(query: Query, rows: np.ndarray, signals: Signals, weights: dict[str, float]) -> list[Hit]:
    model = query.model
    parts = {kind: (weights[kind] * values[rows]).tolist() for kind, values in signals.values.items()}
    words = {model.corpus.vocabulary.words[word] for word in query.words.tolist()}
    spellings = model.search.spelling.of_words(query.words)
    shared_topics = (model.topic_vectors.services[rows] * query.topics).argmax(axis=1).tolist()
    sentences, operations = _best_passages(query, rows)
    hits = []
    for place, row in enumerate(rows.tolist()):
        service = model.catalogue.service(row)
        description = model.search.passages.plain_description(row, service.get("description", ""))
        sentence = model.search.passages.sentence(sentences[place], description) if sentences[place] >= 0 else None
        details: dict[str, Any] = {"sentence": sentence}
        if operations[place] >= 0:
            operation = service["operations"][model.search.passages.kinds[operations[place]]]
            details["operation"] = {field: operation.get(field) for field in ("method", "path", "summary")}
        score = sum(values[place] for values in parts.values())
        reasons = []
        for kind, values in parts.items():
            if values[place] > 0:
                if kind == "keywords":
                    reason = _keyword_reason(service, description, details.get("operation"), words, spellings)
                else:
                    reason = _reason(kind, query, row, service, signals, shared_topics[place])
                reason.share = values[place] / score
                reasons.append(reason)
        hits.append(Hit(row, score, sorted(reasons, key=lambda reason: -(reason.share or 0)), details))
    return hits


def _reason(kind: str, query: Query, row: int, service: dict[str, Any], signals: Signals, topic: int) -> Reason:
    model = query.model
    if kind == "name" and signals.name_kinds is not None:
        return Reason(kind, _NAME_MATCHES[signals.name_kinds[row]])
    if kind == "topics":
        return Reason(kind, f"Shares the topic {model.parameters.topics.names[topic]}")
    if kind == "category":
        return _category_reason(model.parameters.classifier, signals.categories, service.get("categories", []))
    if kind == "popularity":
        systems = int(model.catalogue.use_counts[row])
        return Reason(kind, f"Used by {systems:,} {'system' if systems == 1 else 'systems'}")
    return Reason(kind, _PLAIN_REASONS[kind])


def _category_reason(classifier: Classifier | str, probabilities: np.ndarray | None, own: list[str]) -> Reason:
    assert isinstance(classifier, Classifier) and probabilities is not None
    labels = classifier.labels
    known = [(probabilities[labels[name_key(name)]], name) for name in own if name_key(name) in labels]
    if not known:
        return Reason("category", "Seems to belong to a category that the query suggests")
    probability, name = max(known)
    return Reason("category", f"In {name}, the query's category with probability {probability:.0%}")


def _keyword_reason(
    service: dict[str, Any], description: str, operation: dict[str, Any] | None, words: set[str], spellings: set[str]
) -> Reason:
    labels = *service.get("aliases", ()), service.get("provider", ""), *service.get("categories", ())
    content = " ".join((service["name"], description, operation_text(operation) if operation else "", *labels))
    refs: list[str] = []
    named: dict[str, str] = {}
    for written in _candidates(content, spellings):
        held = _words_of(written)
        if not words.isdisjoint(held):
            # Where no spaces mark off words, a run of letters holds many, and only those that match are shown.
            for word in filter(words.__contains__, held):
                refs.append(written if len(held) == 1 or word not in written else word)
                named.setdefault(word, refs[-1])
    more = f" and {len(named) - WORDS_NAMED} more" if len(named) > WORDS_NAMED else ""
    listed = ", ".join(list(named.values())[:WORDS_NAMED]) or "a word of the query"
    return Reason("keywords", f"Mentions {listed}{more}", list(dict.fromkeys(refs)))


def _candidates(content: str, spellings: set[str]) -> Iterable[str]:
    """The written words that may match. Looking up every word of every hit would be a fifth of a search's time."""
    if not content.isascii() or " e-" in f" {content.lower()}":
        return dict.fromkeys(_WRITTEN_WORD.findall(content))
    return [written for written in content.translate(_PUNCTUATION_TO_SPACE).split() if written.lower() in spellings]


@lru_cache(maxsize=1 << 16)
def _words_of(written: str) -> tuple[str, ...]:
    return tuple(text.words(written))


def _best_passages(query: Query, rows: np.ndarray) -> tuple[list[int], list[int]]:
    """For each service its best sentence, and its best operation if one has a word of the query; or -1."""
    passages: Passages = query.model.search.passages
    chosen, starts = slices(passages.words.document_starts, rows)
    words = np.unique(query.words)
    idf = query.model.search.bm25.idf[words]
    held = _weigh_held(words, idf / max(idf.sum(), 1e-9), chosen, passages.words.tokens, passages.words.sentence_starts)
    scores = held + TOPIC_TIE_BREAK * passages.topics.take(chosen).dot(query.topics)
    kinds = passages.kinds[chosen]
    sentences = _best_of_each(scores, kinds == SENTENCE, chosen, starts)
    return sentences.tolist(), _best_of_each(scores, (kinds >= 0) & (held > 0), chosen, starts).tolist()


@njit(nogil=True, cache=True)
def _weigh_held(
    words: np.ndarray, weights: np.ndarray, passages: np.ndarray, tokens: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    """The weight of the distinct sorted `words` that each passage holds. Of equals, the shorter is better."""
    totals = np.zeros(len(passages))
    last_seen = np.full(len(words), -1)
    for place, passage in enumerate(passages):
        for token in tokens[starts[passage] : starts[passage + 1]]:
            word = np.searchsorted(words, token)
            if word < len(words) and words[word] == token and last_seen[word] != place:
                last_seen[word] = place
                totals[place] += weights[word]
        totals[place] *= 1 + 0.2 / (starts[passage + 1] - starts[passage])
    return totals


@njit(nogil=True, cache=True)
def _best_of_each(scores: np.ndarray, eligible: np.ndarray, passages: np.ndarray, starts: np.ndarray) -> np.ndarray:
    best = np.full(len(starts) - 1, -1)
    for group in range(len(best)):
        highest = -1.0
        for place in range(starts[group], starts[group + 1]):
            if eligible[place] and scores[place] > highest:
                highest, best[group] = scores[place], passages[place]
    return best
