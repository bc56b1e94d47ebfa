"""Groups of services that are probably the same. Only services that share a key are compared, a few at a time."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from . import text
from .ranking import Reason

WINDOW = 8
"""Among services that share a key, each is compared with this many others, so the work stays linear."""
SKETCH = 4
MIN_PHRASES = 4
_FILLER = "api apis app com copy inc io legacy mcp new official old rest server service services the web"
FILLER = frozenset(_FILLER.split())
_VERSION = re.compile(r"\b(?:v|version )\d+(?:\.\d+)*\b|\b\d+\.\d+(?:\.\d+)*\b", re.IGNORECASE)
_ADDRESS_NOISE = re.compile(r"^\w+://(?:www\.)?|(?:\.git|/)+$")
_PARAMETER = re.compile(r"\{[^{}]*\}")


@dataclass(slots=True)
class Match:
    rows: tuple[int, int]
    score: float
    evidence: list[Reason]


@dataclass(slots=True)
class Group:
    rows: list[int]
    matches: list[Match]
    """Those that joined the group, the surest first."""

    @property
    def score(self) -> float:
        return sum(match.score for match in self.matches) / len(self.matches)


class Profile:
    """What is compared of one service."""

    def __init__(self, service: dict[str, Any]) -> None:
        self.id: str = service["id"]
        tokens = text.tokens(_VERSION.sub(" ", text.plain(service["name"])))
        self.name_words = [token for token in tokens if token not in FILLER] or tokens
        self.name = "".join(self.name_words)
        self.tokens = text.tokens(text.plain(service.get("description", "")))
        self.addresses = set(_addresses(service))
        operations = (operation for operation in service.get("operations", ()) if isinstance(operation, dict))
        self.operations = {_PARAMETER.sub("{}", f"{o.get('method')} {o.get('path')}".lower()) for o in operations}

    def phrases(self) -> set[str]:
        return set(map(" ".join, zip(self.tokens, self.tokens[1:], self.tokens[2:], strict=False)))

    def keys(self) -> Iterator[tuple[str, Any]]:
        """Two sets that mostly overlap very probably share one of their smallest hashes."""
        yield "name", self.name
        yield "name", "".join(sorted(self.name_words))
        yield from (("address", address) for address in self.addresses)
        for kind, items in (("text", self.phrases()), ("operation", self.operations)):
            yield from ((kind, value) for value in sorted(map(zlib.crc32, map(str.encode, items)))[:SKETCH])


def find_duplicates(services: Sequence[dict[str, Any]]) -> list[Group]:
    """`services` are records in the JSON Lines format. The surest group comes first."""
    profiles = [Profile(service) for service in services]
    judge = Judge(profiles)
    matches = [match for pair in candidate_pairs(profiles) if (match := judge.compare(*pair))]
    return sorted(_join(matches), key=lambda group: (-group.score, group.rows))


def candidate_pairs(profiles: Sequence[Profile]) -> set[tuple[int, int]]:
    blocks = defaultdict(list)
    for row in sorted(range(len(profiles)), key=lambda row: (profiles[row].name, profiles[row].tokens)):
        for key in set(profiles[row].keys()):
            blocks[key].append(row)
    return {
        (min(row, other), max(row, other))
        for rows in blocks.values()
        for position, row in enumerate(rows[:-1], start=1)
        for other in rows[position : position + WINDOW]
    }


class Judge:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles = profiles
        self.frequency = Counter(token for profile in profiles for token in set(profile.tokens))

    def compare(self, row: int, other: int) -> Match | None:
        first, second = self.profiles[row], self.profiles[other]
        if first.name != second.name or not first.name:
            return None
        return Match((row, other), 0.5, [Reason("name", "The same name", [first.id, second.id])])


def _addresses(service: dict[str, Any]) -> Iterator[str]:
    """Its page, and for an MCP server its packages and endpoints."""
    found = [service.get("url")]
    for name, key in (("packages", "identifier"), ("remotes", "url")):
        if isinstance(entries := service.get(name), list):
            found += [entry.get(key) for entry in entries if isinstance(entry, dict)]
    return (_ADDRESS_NOISE.sub("", address[:500].lower()) for address in found if address and isinstance(address, str))


def _join(matches: Iterable[Match]) -> list[Group]:
    group_of: dict[int, Group] = {}
    for match in sorted(matches, key=lambda match: (-match.score, match.rows)):
        groups = (group_of.setdefault(row, Group([row], [])) for row in match.rows)
        small, large = sorted(groups, key=lambda group: len(group.rows))
        if small is not large:
            large.rows += small.rows
            large.matches += [*small.matches, match]
            group_of.update(dict.fromkeys(small.rows, large))
    groups_by_identity = {id(group): group for group in group_of.values()}
    return [
        Group(sorted(group.rows), sorted(group.matches, key=lambda match: -match.score))
        for group in groups_by_identity.values()
    ]
