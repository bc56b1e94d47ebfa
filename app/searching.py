"""Searching the services, classifying a description, and looking into the topics."""

import time
from typing import Any

import numpy as np
from pydantic import Field

from ..engine.arrays import top_k
from ..engine.catalogue import STATUSES, Catalogue
from ..engine.model import Model
from ..engine.search.methods import METHODS
from ..engine.search.nearest import nearest_sentences, nearest_words
from ..engine.search.query import Query
from ..engine.search.signals import Signals
from ..registry.drafts import Name
from ..registry.records import Status
from .answers import Limit, Request, RequestText, choose, kept_with, respond, timed_response
from .workspace import Workspace

TOPIC_WORDS = 10
TOPIC_EXAMPLES = 3
UNKNOWN_WORDS = "The registry knows too few of these words. Try others."


class SearchRequest(Request):
    query: RequestText = Field(description="A name, a word, a phrase, a sentence or a paragraph.")
    category: Name | None = Field(None, description="Only services in this category, in any letter case.")
    provider: Name | None = Field(None, description="Only services of this provider, in any letter case.")
    status: Status | None = Field(None, description="Only services with this status.")
    limit: Limit = 10
    method: str = Field("best", max_length=50, json_schema_extra={"enum": [*METHODS]})
    include_retired: bool = False


class ClassifyRequest(Request):
    description: RequestText = Field(description="What the service does. Its name may come first.")
    limit: Limit = 5


class NearestRequest(Request):
    text: RequestText = Field(description="A word, a phrase, a sentence or a paragraph.")
    limit: Limit = 10
    include_retired: bool = False


def search(workspace: Workspace, request: SearchRequest) -> dict[str, Any]:
    method = choose(METHODS, request.method)
    model = workspace.models.current().model
    started = time.perf_counter()
    catalogue = model.catalogue
    chosen = _filter(catalogue, request)
    allowed = chosen if request.include_retired or request.status else chosen & ~catalogue.retired
    query = Query.of(model, request.query)
    ranking = method(query, allowed, request.limit)
    return respond(workspace, catalogue, ranking, request.method.lower(), started)


def _filter(catalogue: Catalogue, request: SearchRequest) -> np.ndarray:
    chosen = np.ones(len(catalogue.services), bool)
    if request.category:
        wanted = np.arange(len(catalogue.categories)) == catalogue.categories.row(request.category, "category")
        chosen &= catalogue.service_categories @ wanted.astype(np.float32) > 0
    if request.provider:
        chosen &= catalogue.provider == catalogue.providers.row(request.provider, "provider")
    if request.status:
        chosen &= catalogue.status == STATUSES.index(request.status)
    return chosen


def classify(workspace: Workspace, request: ClassifyRequest) -> dict[str, Any]:
    """The score of a category is its probability."""
    model = workspace.models.current().model
    started = time.perf_counter()
    classifier = model.parameters.classifier
    if isinstance(classifier, str):
        return timed_response(started, "best", [classifier], results=[])
    probabilities = Signals.of(Query.of(model, request.description, repair=False)).categories
    if probabilities is None:
        return timed_response(started, "best", [UNKNOWN_WORDS], results=[])
    likeliest = top_k(probabilities, request.limit).tolist()
    results = [{"name": classifier.names[label], "score": round(float(probabilities[label]), 6)} for label in likeliest]
    return timed_response(started, "best", [], results=results)


def nearest(workspace: Workspace, request: NearestRequest) -> dict[str, Any]:
    model = workspace.models.current().model
    started = time.perf_counter()
    query = Query.of(model, request.text, repair=False)
    grain = query.reading[0]
    sentences = nearest_sentences(query, request.include_retired | ~model.catalogue.retired, request.limit)
    words = nearest_words(query, request.limit)
    return timed_response(
        started, "swtm", [] if grain else [UNKNOWN_WORDS], grain=grain, sentences=sentences, words=words
    )


def list_topics(workspace: Workspace) -> dict[str, Any]:
    """Largest first. A topic's `services` counts those whose main topic it is."""
    model = workspace.models.current().model
    started = time.perf_counter()
    results = kept_with(model, _topics)
    return timed_response(started, "swtm", [] if results else ["The model has no topics."], results=results)


def _topics(model: Model) -> list[dict[str, Any]]:
    topics, services = model.parameters.topics, model.catalogue.services
    shares = model.topic_vectors.services[:] ** 2
    sizes = np.bincount(shares.argmax(axis=1)[shares.any(axis=1)], minlength=len(topics.names))
    return [
        {
            "id": topic,
            "name": topics.names[topic],
            "words": [model.corpus.vocabulary.words[word] for word in topics.top_words(topic, TOPIC_WORDS)],
            "services": int(sizes[topic]),
            "examples": [
                {"id": services.ids[row], "name": services.names[row]}
                for row in top_k(shares[:, topic] * ~model.catalogue.placeholder, TOPIC_EXAMPLES, 0.0)
            ],
        }
        for topic in np.argsort(-sizes, kind="stable").tolist()
        if topics.names[topic]
    ]
