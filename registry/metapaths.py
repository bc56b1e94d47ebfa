"""Meta-paths: the typed walks through the registry's graph along which two systems, or two services, are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise
from typing import TYPE_CHECKING

from .errors import InvalidInput

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RELATIONSHIPS = {
    frozenset(("System", "Service")): "USES",
    frozenset(("System", "Category")): "LABELED_WITH",
    frozenset(("Service", "Category")): "LABELED_WITH",
    frozenset(("Provider", "Service")): "PROVIDES",
    frozenset(("Provider", "System")): "OWNS",
}
LABELS = ("System", "Service", "Category", "Provider")
PAPER_PATHS = {
    "p1": "System-Category-System",
    "p3": "System-Service-System",
    "p4": "System-Service-Category-Service-System",
    "p6": "System-Service-Provider-Service-System",
}
MAX_LABELS = 21
MAX_COUNTS = 100_000_000
"""Pairs of nodes that half of one path may join. Each takes 8 bytes, in several copies."""


@dataclass(frozen=True)
class MetaPath:
    labels: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "MetaPath":
        """A path to train on: one of the paper's names, such as `p4`, or a pattern, such as `System-Service-System`."""
        path = cls.parse_any(text)
        if path.labels[0] != "System":
            raise _refusal(text, "to train on, it must start and end with System")
        if "System" in path.labels[1:-1]:
            # A training system would reach its own services through itself, which no new requirement can.
            raise _refusal(text, "to train on, it may have no System inside it")
        return path

    @classmethod
    def parse_any(cls, text: str) -> "MetaPath":
        """Any symmetric path between two systems or two services."""
        pattern = PAPER_PATHS.get(text.strip().lower(), text)
        labels = tuple(label.strip().capitalize() for label in pattern.split("-"))
        if fault := _fault(labels):
            raise _refusal(text, fault)
        return cls(labels)

    @property
    def pattern(self) -> str:
        return "-".join(self.labels)

    @property
    def half(self) -> tuple[str, ...]:
        """The labels from one end to the middle."""
        return self.labels[: len(self.labels) // 2 + 1]

    def join(self, legs: Sequence["csr_array"], most: int = MAX_COUNTS) -> "csr_array":
        """The path counts along several legs in a row, from the counts along each."""
        return reduce(partial(self._product, most), legs)

    def _product(self, most: int, first: "csr_array", second: "csr_array") -> "csr_array":
        walks = int((second.indptr[1:] - second.indptr[:-1])[first.indices].sum(dtype="int64"))
        if min(walks, first.shape[0] * second.shape[1]) > most:
            limit = f"Half of {self.pattern} may join over {most:,} pairs of nodes in this registry."
            raise InvalidInput(f"{limit} Choose a shorter path.", "path")
        return first @ second


def _fault(labels: tuple[str, ...]) -> str | None:
    if len(labels) < 3:
        return f"write a pattern such as {PAPER_PATHS['p6']}, or one of {', '.join(PAPER_PATHS)}"
    if len(labels) > MAX_LABELS:
        return f"it has more than {MAX_LABELS} labels"
    if "Content" in labels:
        return "no two records share a Content; the similarities p2-* and p5-* compare texts"
    if unknown := [label for label in labels if label not in LABELS]:
        return f"{unknown[0]!r} is none of {', '.join(LABELS)}"
    if unlinked := [pair for pair in pairwise(labels) if frozenset(pair) not in RELATIONSHIPS]:
        return f"no relationship joins {' and '.join(unlinked[0])}"
    if labels != labels[::-1]:
        return f"it must read the same in both directions, as {'-'.join(labels + labels[-2::-1])} does"
    if labels[0] not in ("System", "Service"):
        return "it must start and end with System or Service"
    return None


def _refusal(text: str, fault: str) -> InvalidInput:
    return InvalidInput(f"{text!r} is not a usable meta-path: {fault}.", "path")
