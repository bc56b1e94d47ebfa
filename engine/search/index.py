"""What search reads of the services, beside their vectors."""

from dataclasses import dataclass

from ...registry.snapshot import Snapshot
from ..corpus import Corpus, Vocabulary
from ..topics.model import TopicModel
from .bm25 import Bm25
from .names import NameIndex
from .passages import Passages
from .spelling import Spelling


@dataclass
class SearchIndex:
    passages: Passages
    bm25: Bm25
    names: NameIndex
    spelling: Spelling


def index_services(
    snapshot: Snapshot, corpus: Corpus, topics: TopicModel, earlier: SearchIndex | None
) -> tuple[SearchIndex, Corpus]:
    """Also gives the corpus, its vocabulary extended by the words that only aliases, labels and operations have."""
    numbers = dict(corpus.vocabulary.numbers)
    passages, spellings = Passages.of(snapshot.services, numbers, topics, earlier.passages if earlier else None)
    spelling = Spelling.of(spellings, earlier.spelling if earlier else None)
    search = SearchIndex(passages, Bm25.of(passages, len(numbers)), NameIndex.of(snapshot.services), spelling)
    return search, Corpus(Vocabulary(list(numbers)), corpus.services, corpus.systems)
