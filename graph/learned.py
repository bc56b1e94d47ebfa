"""The graph's copy of what training learned. It is derived, so only what differs is written, in batches."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import neo4j
import numpy as np

from .. import cypher
from .connection import Graph
from .vectors import VectorProperty, changes_at, create_indexes, drop_unfit_indexes, indexed_dimensions

BATCH = 1000
WRITERS = 2  # One packs a batch while Neo4j stores the other's.
INDEX_SECONDS = 3600
TEXT_INDEXES = ["service_status", "content_text", "record_names", "word_forms"]
T = TypeVar("T")
Link = tuple[str, dict[str, float]]
"""The other system's id, and the properties of SIMILAR_TO."""


class Described(NamedTuple):
    """A record as the model read it."""

    kind: str
    id: str
    name: str
    text: str


@dataclass
class Learned:
    model: str
    meta_paths: list[dict[str, Any]]
    topics: list[dict[str, Any]]
    records: list[Described]
    record_topics: np.ndarray
    """A row for each record, as has `record_embeddings`. An array has no columns if the model lacks it."""
    record_embeddings: np.ndarray
    words: dict[str, dict[str, Any]]
    """The plain properties of each word."""
    word_topics: np.ndarray
    word_vectors: np.ndarray
    links: Iterable[tuple[str, list[Link]]]
    """For each system. It is read on another thread, while the vectors are written."""


def write_copy(graph: Graph, learned: Learned) -> dict[str, int]:
    """Gives how many vectors were written, and how many systems' links."""
    graph.run("learned/mark_model", model=None)
    graph.define("learned/indexes")
    with ThreadPoolExecutor(1) as background:
        links = background.submit(dict, learned.links)
        contents = _write_contents(graph, learned)
        indexes = create_indexes(graph, contents)
        words = _write_words(graph, learned)
        indexes += create_indexes(graph, words)
        graph.define("learned/text_indexes")
        relinked = _write_links(graph, links.result())
    graph.run("learned/topics", topics=learned.topics)
    graph.run("learned/meta_paths", paths=learned.meta_paths)
    graph.run("learned/await_indexes", names=indexes + TEXT_INDEXES, seconds=INDEX_SECONDS)
    graph.run("learned/mark_model", model=learned.model)
    return {"vectors": sum(len(each.changed) for each in (*contents, *words)), "systems": relinked}


def _write_contents(graph: Graph, learned: Learned) -> list[VectorProperty]:
    stored = graph.run("learned/stored_contents")[0]["contents"]
    known = {(record.kind, record.id): row for row, record in enumerate(learned.records)}
    rows = [known.get((kind, id), -1) for _, kind, id, *_ in stored]
    topics = VectorProperty("Content", "topics", learned.record_topics)
    embedding = VectorProperty("Content", "embedding", learned.record_embeddings)
    topics.compare(rows, (content[3] for content in stored))
    embedding.compare(rows, (content[4] for content in stored))

    def change(position: int) -> dict[str, Any]:
        record = learned.records[rows[position]] if rows[position] >= 0 else None
        unedited = {"name": record.name, "text": record.text} if record else {}
        return {"node": stored[position][0], **unedited, **changes_at(position, (topics, embedding))}

    drop_unfit_indexes(graph, (topics, embedding), indexed_dimensions(graph))
    _in_batches(graph, "learned/contents", sorted({*topics.changed, *embedding.changed}), change)
    return [topics, embedding]


def _write_words(graph: Graph, learned: Learned) -> list[VectorProperty]:
    stored = {text: held for text, *held in graph.run("learned/stored_words")[0]["words"]}
    texts = list(learned.words)
    held = [stored.get(text, [None] * 3) for text in texts]
    topics = VectorProperty("Word", "topics", learned.word_topics)
    vector = VectorProperty("Word", "vector", learned.word_vectors)
    topics.compare(range(len(texts)), (word[1] for word in held))
    vector.compare(range(len(texts)), (word[2] for word in held))
    otherwise_changed = (position for position, text in enumerate(texts) if held[position][0] != learned.words[text])

    def change(position: int) -> dict[str, Any]:
        row = changes_at(position, (topics, vector))
        row["properties"] |= learned.words[texts[position]]
        return {"text": texts[position], **row}

    drop_unfit_indexes(graph, (topics, vector), indexed_dimensions(graph))
    _in_batches(graph, "learned/delete_words", [text for text in stored if text not in learned.words], str)
    _in_batches(graph, "learned/words", sorted({*topics.changed, *vector.changed, *otherwise_changed}), change)
    return [topics, vector]


def _write_links(graph: Graph, links: dict[str, list[Link]]) -> int:
    changed = [
        id
        for id, stored in graph.run("learned/stored_links")
        if len(stored) != len(links.get(id, ())) or dict(stored) != dict(links.get(id, ()))
    ]
    _in_batches(graph, "learned/links", changed, lambda id: {"id": id, "links": links.get(id, [])})
    return len(changed)


def _in_batches(graph: Graph, query: str, items: Sequence[T], as_row: Callable[[T], Any]) -> None:
    def store(transaction: neo4j.ManagedTransaction, rows: list[Any]) -> None:
        transaction.run(cypher.load("learned/mark_model"), model=None).consume()
        transaction.run(cypher.load(query), rows=rows).consume()

    def write(start: int) -> None:
        rows = [as_row(item) for item in items[start : start + BATCH]]
        with graph.session() as session:
            session.execute_write(store, rows)  # It is tried again if it deadlocks with an edit in Browser.

    with ThreadPoolExecutor(WRITERS) as writers:
        list(writers.map(write, range(0, len(items), BATCH)))
