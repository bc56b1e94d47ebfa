"""What every method returns: services in order, each with its reasons."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Reason:
    kind: str
    text: str
    refs: list[str] = field(default_factory=list)
    """The ids or words that the text speaks of."""
    share: float | None = None
    """How much of the score this accounts for."""


@dataclass(slots=True)
class Hit:
    row: int
    score: float
    reasons: list[Reason] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    """Further fields of the result, particular to a method."""


@dataclass(slots=True)
class Ranking:
    hits: list[Hit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the user should know about this list, such as why it is empty."""
