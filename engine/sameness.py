"""Whether two services are the same one.

Alike descriptions are not enough: a maker's products often share all but a word of theirs. So the names decide how
much the descriptions must agree.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz import fuzz

from . import text
from .ranking import Reason

_FILLER = "api apis app com copy dupe inc io legacy mcp new official old rest server service services the web"
FILLER = frozenset(_FILLER.split())
MAX_SHARERS = 4
"""A description or address that more services have is a template, or their maker's home."""
MIN_WORDS = 4
LONG_TEXT_WORDS = 20
MIN_OPERATIONS = 3
_VERSION = re.compile(r"\b(?:v|version )\d+(?:\.\d+)*\b|\s\d+(?:\.\d+)+$", re.IGNORECASE)
_NAMESPACED = re.compile(r"[\w-]+(?:\.[\w-]+)+/([\w.-]+)")
_ADDRESS_NOISE = re.compile(r"^\w+://(?:www\.)?|(?:\.git)?/?$")
_PARAMETER = re.compile(r"\{[^{}]*\}|^/(?:api/)?v\d+(?=/)")
_HOUSEKEEPING = re.compile(r"(?:health|ready|live)\w*$|/(?:metrics|ping|status|version|info)?$")


class Profile:
    """What is compared of one service."""

    def __init__(self, service: dict[str, Any]) -> None:
        self.id: str = service["id"]
        self.provider: str | None = service.get("provider")
        self.name_words = name_words(service["name"])
        self.name = "".join(self.name_words)
        self.tokens = text.tokens(text.without_notices(text.plain(service.get("description", ""))))
        self.words = set(self.tokens) - text.STOP_WORDS
        self.addresses = set(_addresses(service))
        self.operations = set(_operations(service))
        self.is_template = False


class Judge:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.frequency = frequency = Counter(word for profile in profiles for word in profile.words)
        self.weight = {word: math.log(2 + len(profiles) / count) ** 2 for word, count in frequency.items()}
        self.sharers = Counter(address for profile in profiles for address in profile.addresses)

    def compare(self, first: Profile, second: Profile) -> tuple[float, list[Reason]] | None:
        """A score between 0 and 1 with its evidence, or None if they are different services."""
        addresses = sorted(a for a in first.addresses & second.addresses if self.sharers[a] <= MAX_SHARERS)
        operations = len(first.operations & second.operations)
        same_interface = operations >= max(MIN_OPERATIONS, 0.8 * max(len(first.operations), len(second.operations)))
        same_name = first.name == second.name or sorted(first.name_words) == sorted(second.name_words)
        overlaps = 2 * len(first.words & second.words) > max(len(first.words), len(second.words))
        if not (same_name or addresses or same_interface or overlaps):
            return None
        names = "same" if same_name else _relation(first, second)
        likeness = self.cosine(first.words, second.words)
        if not (same_interface or self.agree(first, second, names, likeness, bool(addresses))):
            return None
        signs = [
            ("name", 0.6 * same_name, "the same name"),
            ("name", 0.3 * (names in ("respelt", "longer")), "nearly the same name"),
            ("description", 0.8 * likeness * (likeness >= 0.1), f"descriptions that are {likeness:.0%} alike"),
            ("url", 0.6 * bool(addresses), f"the same address, {''.join(addresses[:1])}"),
            ("operations", 0.8 * same_interface, f"{operations} operations in common"),
            ("provider", 0.15 * bool(first.provider and first.provider == second.provider), "the same provider"),
        ]
        score = 1 - math.prod(1 - strength for _, strength, _ in signs)
        ids = [first.id, second.id]
        return score, [Reason(kind, said[0].upper() + said[1:], ids) for kind, strength, said in signs if strength]

    def agree(self, first: Profile, second: Profile, names: str, likeness: float, same_address: bool) -> bool:
        if same_address and names in ("same", "respelt", "longer"):
            return True
        rivals = bool(first.provider and second.provider and first.provider != second.provider)
        if names == "same":
            if not (first.words and second.words):
                return not rivals
            if self.frequency[first.name] > MAX_SHARERS:  # Two things called Flow both speak of flow.
                likeness = self.cosine(first.words - {first.name}, second.words - {first.name})
            return likeness >= (0.6 if rivals else 0.08)
        if first.is_template or second.is_template or min(len(first.words), len(second.words)) < MIN_WORDS:
            return False
        if names == "respelt":
            return likeness >= 0.7
        if _told_apart(first, second) or _told_apart(second, first):
            same_maker = bool(first.provider and first.provider == second.provider)
            return names == "unrelated" and not same_maker and self.is_renamed(first, second)
        return likeness >= {"longer": 0.8, "siblings": 0.99, "unrelated": 0.5 if same_address else 0.85}[names]

    def is_renamed(self, first: Profile, second: Profile) -> bool:
        """The descriptions differ only in the names, and say more than any service of their kind would."""
        named = {*first.name_words, *second.name_words}
        mine, theirs = first.words - named, second.words - named
        rare = sum(self.frequency[word] <= MAX_SHARERS for word in mine & theirs)
        return (rare >= MIN_WORDS or len(mine) >= LONG_TEXT_WORDS) and self.cosine(mine, theirs) >= 0.9

    def cosine(self, first: set[str], second: set[str]) -> float:
        both, mine, theirs = (math.fsum(map(self.weight.__getitem__, s)) for s in (first & second, first, second))
        return both / math.sqrt(mine * theirs) if both else 0.0


def _relation(first: Profile, second: Profile) -> str:
    """How two different names relate: respelt, longer (by whole words), siblings or unrelated."""
    mine, theirs = (
        "".join(word for word in one.name_words if word not in other.name_words)
        for one, other in ((first, second), (second, first))
    )
    if re.findall(r"\d+", mine) != re.findall(r"\d+", theirs) and mine and theirs:
        return "siblings"
    if not (mine and theirs):
        return "longer"
    short, long = sorted((mine, theirs), key=len)
    if len(short) >= 5 and fuzz.ratio(short, long) > (70 if short in long else 82):
        return "respelt"
    same_start = first.name[:5] == second.name[:5]
    return "siblings" if same_start or set(first.name_words) & set(second.name_words) else "unrelated"


def _told_apart(one: Profile, other: Profile) -> bool:
    """Whether a word that only one has in its name is also what only its description speaks of."""
    return any(word in one.words and word not in other.words for word in {*one.name_words} - {*other.name_words})


def name_words(name: str) -> list[str]:
    """Of an MCP server's full name, the part after the namespace, unless that is just `mcp`."""
    local = found[1] if (found := _NAMESPACED.fullmatch(name)) else name
    for candidate in (local, name):
        spelt = _VERSION.sub(" ", text.plain(candidate)).replace("++", "pp").replace("#", "sharp")
        if words := [token for token in text.tokens(spelt) if token not in FILLER]:
            return words
    return text.tokens(name) or [name]


def _addresses(service: dict[str, Any]) -> Iterator[str]:
    """Its page, and for an MCP server its packages and endpoints."""
    found = [service.get("url")]
    for name, key in (("packages", "identifier"), ("remotes", "url")):
        if isinstance(entries := service.get(name), list):
            found += [entry.get(key) for entry in entries if isinstance(entry, dict)]
    return (_ADDRESS_NOISE.sub("", address[:500].lower()) for address in found if address and isinstance(address, str))


def _operations(service: dict[str, Any]) -> Iterator[str]:
    for operation in service.get("operations", ()):
        path = str(operation.get("path") or "")[:500].lower() if isinstance(operation, dict) else ""
        if path and not _HOUSEKEEPING.search(path):
            yield f"{str(operation.get('method')).lower()} {_PARAMETER.sub('', path)}"
