"""The sentences and the words that lie nearest to a text in topic space (bi-SWTM, section 5.5)."""

from typing import Any

import numpy as np

from .. import text
from ..arrays import top_k
from .passages import SENTENCE
from .query import Query

SPARE = 5
"""Times the limit are looked at, since providers repeat a sentence in many services."""


def nearest_sentences(query: Query, allowed: np.ndarray, limit: int) -> list[dict[str, Any]]:
    catalogue, passages = query.model.catalogue, query.model.search.passages
    cosines = passages.topics.dot(query.topics) * ((passages.kinds == SENTENCE) & allowed[passages.owners])
    found: dict[str, dict[str, Any]] = {}
    for passage in top_k(cosines, SPARE * limit, 0.0).tolist():
        service = catalogue.service(passages.owners[passage])
        sentence = passages.sentence(passage, text.plain(service["description"]))
        entry = {"sentence": sentence, "id": service["id"], "name": service["name"], "score": _score(cosines[passage])}
        found.setdefault(sentence, entry)
    return list(found.values())[:limit]


def nearest_words(query: Query, limit: int) -> list[dict[str, Any]]:
    """Other than the text's own."""
    topics, words = query.model.parameters.topics, query.model.corpus.vocabulary.words
    cosines = (topics.vector(topics.phi) @ query.topics) * ~np.isin(topics.words, query.words)
    return [{"word": words[topics.words[row]], "score": _score(cosines[row])} for row in top_k(cosines, limit, 0.0)]


def _score(cosine: float) -> float:
    """Rounding to int8 can lift a cosine just over one."""
    return round(min(float(cosine), 1.0), 4)
