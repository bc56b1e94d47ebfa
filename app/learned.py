"""Copying what a model learned to the graph, where Browser and Cypher can read it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ..engine import text
from ..engine.arrays import unit_rows
from ..engine.model import Model
from ..engine.requirement import SCENARIOS
from ..engine.similarities import pattern
from ..engine.system_links import system_links
from ..graph.learned import Described, Learned, Link, write_copy
from .browser import refresh_tour
from .models import Manifest
from .workspace import Workspace

MAX_WORD_LENGTH = 200  # Neo4j's indexes refuse very long keys.
DECIMALS = 6
AT_ONCE = 10_000  # All vectors at once would need three times their memory.


def write_model_to_graph(workspace: Workspace, model: Model, manifest: Manifest) -> dict[str, int]:
    """Gives how many vectors, and how many systems' SIMILAR_TO, differed and were written."""
    records = _records(model)
    topics, corpus = model.parameters.topics, model.corpus
    vocabulary = corpus.vocabulary.words
    # Topics that were kept from an earlier training may know words that no text holds any more.
    held = topics.words[np.isin(topics.words, np.concatenate((corpus.services.tokens, corpus.systems.tokens)))]
    words = [number for number in held.tolist() if len(vocabulary[number]) <= MAX_WORD_LENGTH]
    phi = topics.phi[topics.rows[words]]
    # Scaling a word's vector to length one loses its weight in a phrase, so that is stored beside it.
    weights = (phi @ np.square(topics.emphasis)).tolist()
    forms = _forms([vocabulary[number] for number in words], records)
    learned = Learned(
        model=manifest.training,
        meta_paths=path_weights(model),
        topics=[{"name": name, "emphasis": float(e)} for name, e in zip(topics.names, topics.emphasis, strict=True)],
        records=records,
        record_topics=_stacked(model.topic_vectors, len(records)),
        record_embeddings=_stacked(model.sentence_vectors, len(records)),
        words={word: {"forms": forms[word], "weight": weight} for word, weight in zip(forms, weights, strict=True)},
        word_topics=topics.vector(phi),
        word_vectors=model.parameters.word_vectors[words],
        links=_links(model),
    )
    with threadpool_limits(1):  # Idle BLAS threads spin, on cores that Neo4j needs.
        written = write_copy(workspace.graph, learned)
    refresh_tour(workspace)
    return written


def path_weights(model: Model) -> list[dict[str, Any]]:
    return [
        {"name": name, "pattern": pattern(name), "scenario": scenario, "weight": round(float(weight), DECIMALS)}
        for scenario, weights in zip(SCENARIOS, model.parameters.weights, strict=True)
        for name, weight in zip(model.parameters.mix, weights, strict=True)
    ]


def _records(model: Model) -> list[Described]:
    catalogue = model.catalogue
    return [
        Described(names.kind, record["id"], record["name"], record.get("description", ""))
        for names, read in ((catalogue.services, catalogue.service), (catalogue.systems, catalogue.system))
        for record in map(read, range(len(names)))
    ]


def _stacked(vectors: Any, count: int) -> np.ndarray:
    """The services' vectors, then the systems'."""
    if vectors is None:
        return np.empty((count, 0), np.float32)
    stacked = vectors.services + vectors.systems
    units = np.empty(stacked.codes.shape, np.float32)
    for start in range(0, count, AT_ONCE):
        units[start : start + AT_ONCE] = unit_rows(stacked[start : start + AT_ONCE])
    return units


def _forms(words: list[str], records: list[Described]) -> dict[str, list[str]]:
    """Cypher has no lemmatiser, so each word lists the spellings that lead to it."""
    forms = {word: {word} for word in words}
    texts = (f"{record.name} {record.text[: text.MAX_MODELLED_CHARACTERS]}" for record in records)
    for token in {token for content in texts for token in text.tokens(content)}:
        if (word := text.lemma(token)) in forms:
            forms[word].add(token)
    # A word can itself be a form of another. It is then looked up as that one, as the engine reads it.
    return {word: sorted(form for form in found if text.lemma(form) == word) for word, found in forms.items()}


def _links(model: Model) -> Iterator[tuple[str, list[Link]]]:
    ids, names = model.catalogue.systems.ids, ["score", *model.isrec.similarities]
    for id, links in zip(ids, system_links(model), strict=True):
        values = np.column_stack((links.shares.sum(axis=1), links.shares)).astype(float).round(DECIMALS).tolist()
        yield (
            id,
            [(ids[row], dict(zip(names, each, strict=True))) for row, each in zip(links.systems, values, strict=True)],
        )
