"""Groups of services that are probably the same. Only services that share a key are compared, a few at a time."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .ranking import Reason
from .sameness import MAX_SHARERS, Judge, Profile

WINDOW = 8
"""Among services that share a key, each is compared with this many others, so the work stays linear."""
SKETCH = 4
Key = tuple[str, str | int]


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


def find_duplicates(services: Sequence[dict[str, Any]]) -> list[Group]:
    """`services` are records in the JSON Lines format. The surest group comes first."""
    profiles = [Profile(service) for service in services]
    judge = Judge(profiles)
    verdicts = ((pair, judge.compare(profiles[pair[0]], profiles[pair[1]])) for pair in candidate_pairs(profiles))
    groups = _join(Match(pair, *verdict) for pair, verdict in verdicts if verdict)
    return sorted(groups, key=lambda group: (-group.score, group.rows))


def candidate_pairs(profiles: Sequence[Profile]) -> set[tuple[int, int]]:
    """Also marks the descriptions that are templates: those whose every sampled phrase is common."""
    keys = [_keys(profile) for profile in profiles]
    blocks = defaultdict(list)
    for row in sorted(range(len(profiles)), key=lambda row: (profiles[row].name, profiles[row].tokens)):
        for key in keys[row]:
            blocks[key].append(row)
    for profile, own in zip(profiles, keys, strict=True):
        profile.is_template = all(len(blocks[key]) > MAX_SHARERS for key in own if key[0] == "phrase")
    return {
        (min(row, other), max(row, other))
        for rows in blocks.values()
        for position, row in enumerate(rows[:-1], start=1)
        for other in rows[position : position + WINDOW]
    }


def _keys(profile: Profile) -> set[Key]:
    """Two sets that mostly overlap very probably share one of their smallest hashes."""
    keys: set[Key] = {("name", profile.name), ("name", "".join(sorted(profile.name_words)))}
    keys.update(("address", address) for address in profile.addresses)
    phrases = map(" ".join, zip(profile.tokens, profile.tokens[1:], profile.tokens[2:], strict=False))
    for kind, items in (("phrase", phrases), ("operation", profile.operations)):
        keys.update((kind, value) for value in sorted(set(map(zlib.crc32, map(str.encode, items))))[:SKETCH])
    return keys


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
