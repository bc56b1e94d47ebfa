"""Services that do the same job as a given one."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from ..registry.errors import InvalidInput
from . import text
from .arrays import compact, inverse_document_frequency, row_columns, sum_rows, top_k, unit_rows, unit_sparse_rows
from .catalogue import STATUSES, Names
from .dense import Dense
from .model import Model
from .ranking import Hit, Ranking, Reason
from .sameness import name_words

MEANING, WORDS, CATEGORIES, POPULARITY = 0.55, 0.3, 0.15, 0.08
"""The weight of each signal in the score."""
SIBLING = 0.8
"""One maker's products share their wording whatever their jobs, so their likeness counts for less."""
FLOOR, DOUBTFUL = 0.2, 0.33
WITHOUT_VECTORS = 0.4
"""Likeness is lower when words and categories are all there is, and so are its thresholds."""
NEAR_BEST, CLOSE = 0.6, 0.45
"""A result needs this share of the best likeness, which counts up to CLOSE: a twin must not hide all others."""
NO_CLOSE_MATCH = "None of these is a close match."
CENTRE_SAMPLE = 2000
COMMON_SHARE, COMMON_COUNT = 0.1, 50
"""A word is common once this share of the services, and this many, use it."""
_INSTEAD = re.compile(
    r"\b(?:(?:replaced|superseded) (?:by|with)|in favou?r of|(?:moved?|migrated?|switch) to|now exists as|successor is"
    r"|use(?=[^\n]{1,80} instead))\s+(?:the )?(?:new )?(?=([^\n]{1,80}))",
    re.IGNORECASE,
)


class Alternatives:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.catalogue = catalogue = model.catalogue
        self.counts = model.corpus.service_counts
        self.idf = inverse_document_frequency(self.counts)
        self.by_word = compact(unit_sparse_rows(self.counts.sqrt().multiply(self.idf)).T)
        is_common = np.diff(self.by_word.indptr) > max(COMMON_COUNT, COMMON_SHARE * len(catalogue.services))
        self.common = {model.corpus.vocabulary.words[word] for word in np.flatnonzero(is_common)}
        labels = catalogue.service_categories
        self.categories = unit_sparse_rows(labels.multiply(inverse_document_frequency(labels)))
        self.by_category = compact(self.categories.T)
        self.active = (catalogue.status == STATUSES.index("active")) & ~catalogue.placeholder
        self.popularity = np.log1p(catalogue.use_counts) / np.log1p(max(catalogue.use_counts.max(initial=0), 20))

    def rank(self, row: int, limit: int) -> Ranking:
        service = self.catalogue.service(row)
        brand, family = self._brand(row, service)
        successors = self._successors(service, family)
        job = _job(service["name"], service.get("description", ""), brand)
        likeness, words = self._likeness(row, job, np.setdiff1d(family, list(successors)).astype(np.int64))
        scale = 1 if self.model.sentence_vectors else WITHOUT_VECTORS
        floor = max(scale * FLOOR, NEAR_BEST * min(likeness.max(), CLOSE))
        scores = np.where(likeness > floor, likeness + POPULARITY * self.popularity, 0).astype(np.float32)
        best = scores.max()
        for other, reason in successors.items():
            if other != row and self.active[other] and (reason.kind == "successor" or scores[other]):
                scores[other] = best + POPULARITY * (1 + likeness[other])
        ranking = Ranking()
        for other in top_k(scores, limit, 0.0).tolist():
            lineage = [successors[other]] if other in successors else []
            ranking.hits.append(Hit(other, float(scores[other]), [*lineage, *self._reasons(row, other, words)]))
        if "description" not in service:
            ranking.notes.append(f"{service['name']} has no description, so only its name was compared.")
        if not ranking.hits:
            ranking.notes.append(f"No active service seems to do the job of {service['name']}.")
        elif likeness.max() < scale * DOUBTFUL and ranking.hits[0].row not in successors:
            ranking.notes.append(NO_CLOSE_MATCH)
        return ranking

    def _likeness(self, row: int, job: str, siblings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of each other active service to this job. Also the job's words, the most telling first."""
        gist = self._without_common_words(job)
        words, counts = np.unique(self.model.corpus.vocabulary.known(text.words(gist)), return_counts=True)
        weights = unit_rows(np.sqrt(counts) * self.idf[words])
        likeness = WORDS * sum_rows(self.by_word, words, weights)
        if vectors := self.model.sentence_vectors:
            # The gist alone has lost its grammar, and the whole text is crowded with what every service says.
            likeness += MEANING * _closeness(vectors.services, unit_rows(vectors.encode(job) + vectors.encode(gist)))
        likeness[siblings] *= SIBLING
        labels = self.categories[[row]]
        likeness += CATEGORIES * sum_rows(self.by_category, labels.indices, labels.data)
        likeness[row] = likeness[~self.active] = 0
        return likeness, words[np.argsort(-weights, kind="stable")]

    def _without_common_words(self, job: str) -> str:
        """Such as "API" or "MCP server", which say what kind of catalogue this is and not what the service does."""
        kept = re.sub(r"[A-Za-z]+", lambda word: "" if text.lemma(word[0].lower()) in self.common else word[0], job)
        return kept if text.words(kept) else job

    def _successors(self, service: dict[str, Any], family: np.ndarray) -> dict[int, Reason]:
        """Its maker's services of the same name, and any that its description says to use instead."""
        services, name = self.catalogue.services, name_words(service["name"])
        namesakes = (row for row in family.tolist() if name[-1] in services.names[row].lower())
        found = {
            row: Reason("name", "Another version or edition of it")
            for row in namesakes
            if name_words(services.names[row]) == name
        }
        if service["status"] != "active":
            for said in _INSTEAD.findall(text.plain(service.get("description", ""))):
                if (id := _named_first(said, services)) and service["id"] != id:
                    found[services.rows[id]] = Reason("successor", "Its description names this as the successor")
        return found

    def _brand(self, row: int, service: dict[str, Any]) -> tuple[str, np.ndarray]:
        """The first word of the name, if it says who makes the service and not what it does, and who else bears it."""
        names, provider = self.catalogue.services.names, self.catalogue.provider
        family = np.flatnonzero((provider == provider[row]) & (provider >= 0))
        first = text.tokens(text.plain(names[row]))[:1]
        known = self.model.corpus.vocabulary.known(map(text.lemma, first))
        # A server for Gmail by someone else is named for its job. And a name with no description is all there is.
        if not len(known) or first[0] not in service.get("provider", first[0]).lower() or "description" not in service:
            return "", family
        users = row_columns(self.by_word, known[0])
        bearers = [user for user in users.tolist() if first[0] in names[user].lower()]
        if len(users) > 2 * len(bearers) and "provider" not in service and text.is_english(first[0]):
            return "", family
        return first[0], np.union1d(family, bearers).astype(np.int64)

    def _reasons(self, row: int, other: int, telling: np.ndarray) -> list[Reason]:
        catalogue = self.catalogue
        shared = telling[np.isin(telling, row_columns(self.counts, other))][:5]
        words = [self.model.corpus.vocabulary.words[word] for word in shared]
        said = f"Both descriptions speak of {', '.join(words)}" if words else "The descriptions are close in meaning"
        reasons = [Reason("description", said, words)] if words or self.model.sentence_vectors else []
        labels = np.intersect1d(row_columns(self.categories, row), row_columns(self.categories, other))
        if names := [catalogue.categories.names[label] for label in labels]:
            reasons.append(Reason("category", f"Both are in {', '.join(names)}", names))
        if uses := int(catalogue.use_counts[other]):
            reasons.append(Reason("popularity", f"Used by {uses:,} system{'s' * (uses > 1)}"))
        return reasons


def _closeness(services: Dense, query: np.ndarray) -> np.ndarray:
    """The cosine around the catalogue's centre, which leaves out what all its services say."""
    sample = services[:: 1 + len(services) // CENTRE_SAMPLE]
    centre = sample.sum(axis=0) / (len(sample) + 50)  # In a small catalogue the centre is one of the topics.
    direction = unit_rows(query - centre)
    along, central = services.dot(np.stack((direction, centre)))
    return (along - direction @ centre) / np.sqrt(np.maximum(1 - 2 * central + centre @ centre, 0.1))


def _named_first(said: str, services: Names) -> str | None:
    """The id of the service whose name is the longest beginning of this text."""
    words = said.split()[:8]
    for length in range(len(words), 0, -1):
        with suppress(InvalidInput):
            if id := services.find(" ".join(words[:length]).strip(".,;:()[]\"'")):
                return id
    return None


def _job(name: str, description: str, brand: str) -> str:
    """What a service does: its text without the brand, and without notices that it has closed."""
    job = f"{text.plain(name)}. {text.without_notices(text.plain(description))}"
    unbranded = re.sub(rf"\b{re.escape(brand)}(?:'s|\.com|\.io)?\b", "", job, flags=re.I) if brand else job
    return unbranded.strip(" .") if text.words(unbranded) else job
