"""A query as typed, and in the numbers of one model."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .. import text
from ..model import Model
from ..topics.model import Grain

LONGEST_REPAIRED = 8
"""In words. A longer query has enough to go on, and was not typed into a search box letter by letter."""
RARE = 3
REPAIR_LEAD = 20
"""A word that fewer than RARE services hold is still repaired if this many times more hold the other."""
SHORT_WORD = 4

# Punkt would be more exact, but takes a second to import, and only the grain depends on this.
_SENTENCE_END = re.compile(r"(?<=[^\W_A-Z]{2}[.!?])\s+(?=[^\Wa-z])|(?<=[A-Z]{2}[.!?])\s+(?=[A-Z])|\n|(?<=[。！？])")


@dataclass
class Query:
    model: Model
    typed: str
    sentences: list[list[int]] = field(default_factory=list)
    """The vocabulary numbers of the words that the registry has, repairs included."""
    strange: list[str] = field(default_factory=list)
    """The tokens that it does not have."""
    repairs: dict[str, str] = field(default_factory=dict)
    """What half-typed and mistyped tokens were taken for."""
    may_be_mistyped: bool = False
    """False if every word is an ordinary one, which means itself: "send SMS" is no slip for the name "Send MMS"."""

    @classmethod
    def of(cls, model: Model, typed: str, repair: bool = True) -> "Query":
        query = cls(model, typed)
        parts = [text.tokens(part) for part in _SENTENCE_END.split(text.plain(typed))]
        repair = repair and sum(map(len, parts)) <= LONGEST_REPAIRED
        for tokens in parts:
            query.sentences.append([])
            for position, token in enumerate(tokens, start=1):
                unfinished = tokens is parts[-1] and position == len(tokens) and typed[-1].isalnum()
                query._read(token, repair, unfinished)
        if query.repairs and len(query.strange) >= len(query.words) and not query.is_language:
            return cls.of(model, typed, repair=False)  # Among nonsense, a near miss is chance.
        return query

    def _read(self, token: str, repair: bool, unfinished: bool) -> None:
        if not (word := text.lemma(token)):
            return
        search, number = self.model.search, self.model.corpus.vocabulary.numbers.get(word)
        holders = search.bm25.holders
        held = 0 if number is None else holders[number]
        if number is not None:
            self.sentences[-1].append(number)
        meant = search.spelling.repair(token, unfinished, holders) if repair and held < RARE else None
        if meant and meant[1] != number and holders[meant[1]] > REPAIR_LEAD * held:
            self.sentences[-1].append(meant[1])
            self.repairs[token] = meant[0]
            if meant[0].startswith(token):
                held = holders[meant[1]]
        elif number is None:
            self.strange.append(token)
        if held < RARE and not self.may_be_mistyped:
            # In a small registry most words are rare, so a short one passes if any service or the dictionary has it.
            self.may_be_mistyped = len(token) > SHORT_WORD or not (held or text.is_english(token))

    @cached_property
    def words(self) -> np.ndarray:
        return np.array([word for sentence in self.sentences for word in sentence], np.int32)

    @cached_property
    def meant(self) -> str:
        """The text with its repairs made."""
        return (
            " ".join(self.repairs.get(token, token) for token in text.tokens(self.typed))
            if self.repairs
            else self.typed
        )

    @property
    def is_language(self) -> bool:
        """Whether most words are the registry's or the dictionary's. An encoder finds neighbours for nonsense too."""
        if len(self.words) > len(self.strange):
            return True
        real = len(self.words) + sum(len(token) > 2 and text.is_english(token) for token in self.strange)
        return 2 * real > len(self.words) + len(self.strange)

    @cached_property
    def reading(self) -> tuple[Grain | None, np.ndarray]:
        return self.model.parameters.topics.read(self.sentences)

    @property
    def topics(self) -> np.ndarray:
        return self.reading[1]

    @cached_property
    def embedding(self) -> np.ndarray | None:
        vectors = self.model.sentence_vectors
        return vectors.encode(self.meant) if vectors else None
