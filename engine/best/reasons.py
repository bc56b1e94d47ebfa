"""Why a service is in the list: facts that a person can check, each with its share of the score."""

import re
from functools import cached_property

import numpy as np

from .. import text
from ..arrays import row_columns, top_k
from ..isrec import users_among
from ..ranking import Reason
from .signals import Signals
from .sources import Knowledge, Sources

MIN_SHARE = 0.05
NAMED = 3
WORDS_SHOWN = 6
USERS_COMPARED = 300


class Explainer:
    """Each kind of reason has a method of that name, which gives the text and its refs, or None for lack of facts."""

    def __init__(self, sources: Sources, known: Knowledge, signals: Signals) -> None:
        self.sources, self.known, self.signals = sources, known, signals
        self.catalogue = sources.catalogue

    def reasons(self, row: int, parts: dict[str, float]) -> list[Reason]:
        """`parts` is what each kind of evidence adds to the score."""
        total = sum(parts.values()) or 1.0
        reasons: list[Reason] = []
        for kind in sorted(parts, key=parts.__getitem__, reverse=True):
            share = parts[kind] / total
            # Someone who gave services wants to know how they bear on the list, however little.
            worth_saying = share >= MIN_SHARE or not reasons or (kind == "used_with" and share > 0)
            if worth_saying and (fact := getattr(self, kind)(row)):
                reasons.append(Reason(kind, fact[0], fact[1], share))
        return reasons

    def named(self, row: int) -> tuple[str, list[str]] | None:
        name = self.catalogue.services.names[row]
        if self.signals.mentioned.whole[row]:
            return f"The description names {name}", [self.catalogue.services.ids[row]]
        written = [self.written[word] for word in dict.fromkeys(text.words(name)) if word in self.written]
        return (f"Its name matches: {', '.join(written)}", written) if written else None

    def words(self, row: int) -> tuple[str, list[str]] | None:
        corpus = self.sources.corpus
        held = set(corpus.services[row].tolist())
        shared = [written for word, written in self.telling_words if word in held][:WORDS_SHOWN]
        if shared:
            return f"Its description matches: {', '.join(shared)}", shared
        if (cosine := self.signals.meaning[row]) > 0:
            return f"Its description is {'close' if cosine >= 0.3 else 'loosely related'} in meaning ({cosine:.2f})", []
        return None

    def similar_systems(self, row: int) -> tuple[str, list[str]] | None:
        systems, nearest = self.catalogue.systems, len(self.signals.neighbours["overall"].systems)
        if users := self.users_nearby.get(row):
            lead = f"Used by {len(users)} of the {nearest} most similar systems"
        elif len(others := row_columns(self.catalogue.users, row)[:USERS_COMPARED]):
            users = others[top_k(self.sources.system_vectors[others] @ self.signals.vector, NAMED)].tolist()
            lead = "The most similar of its users"
        else:
            return None
        names = ", ".join(systems.names[user] for user in users[:NAMED]) + (", ..." if len(users) > NAMED else "")
        return f"{lead}: {names}", [systems.ids[user] for user in users]

    def used_with(self, row: int) -> tuple[str, list[str]] | None:
        services, history = self.catalogue.services, self.known.history
        shared = [(given, together[row]) for given, together in self.together.items() if row in together]
        if shared:
            facts = (
                f"{services.names[given]} in {n:.0f} of its {history.counts[given]:.0f} systems" for given, n in shared
            )
            return f"Used with {'; '.join(facts)}", [services.ids[given] for given, _ in shared]
        provider = self.catalogue.provider
        if siblings := [given for given in self.together if provider[given] == provider[row] >= 0]:
            names = ", ".join(services.names[given] for given in siblings)
            return f"From the same provider as {names}", [services.ids[given] for given in siblings]
        return None

    def category(self, row: int) -> tuple[str, list[str]] | None:
        catalogue, asked = self.catalogue, self.signals.requirement.categories.tolist()
        own = row_columns(catalogue.service_categories, row).tolist()
        if names := [catalogue.categories.names[category] for category in asked if category in own]:
            return f"Listed under {', '.join(names)}", names
        if self.signals.by_categories[0, row] > 0:
            names = [catalogue.categories.names[category] for category in asked]
            return f"Used by systems in {' or '.join(names)}", names
        return None

    def popularity(self, row: int) -> tuple[str, list[str]] | None:
        count = int(self.known.history.counts[row])
        return (use_text(count), []) if count else None

    @cached_property
    def written(self) -> dict[str, str]:
        """The requirement's own spelling of each of its words."""
        spellings = re.findall(r"[^\W_]+", text.plain(self.signals.requirement.text))
        return {word: spelling for spelling in reversed(spellings) for word in text.words(spelling)}

    @cached_property
    def telling_words(self) -> list[tuple[int, str]]:
        """The requirement's words, the rarest in the catalogue first."""
        numbers = np.unique(self.signals.requirement.words)
        words = self.sources.corpus.vocabulary.words
        rarest = numbers[np.argsort(-self.sources.bm25.idf[numbers], kind="stable")].tolist()
        return [(number, self.written.get(words[number], words[number])) for number in rarest]

    @cached_property
    def users_nearby(self) -> dict[int, list[int]]:
        return users_among(self.catalogue.uses, self.signals.neighbours["overall"].systems)

    @cached_property
    def together(self) -> dict[int, dict[int, float]]:
        """For each given service, the services used with it and how often."""
        matrix = self.known.history.together
        spans = {
            given: slice(*matrix.indptr[given : given + 2]) for given in self.signals.requirement.services.tolist()
        }
        return {
            given: dict(zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True))
            for given, span in spans.items()
        }


def use_text(systems: int) -> str:
    return f"Used by {systems:,} {'system' if systems == 1 else 'systems'} in the registry"
