"""Meta-paths: the typed walks through the registry's graph along which two systems are compared."""

from dataclasses import dataclass

from .errors import InvalidInput

RELATIONSHIPS = {
    frozenset(("System", "Service")): "USES",
    frozenset(("System", "Category")): "LABELED_WITH",
    frozenset(("Service", "Category")): "LABELED_WITH",
    frozenset(("Provider", "Service")): "PROVIDES",
    frozenset(("Provider", "System")): "OWNS",
}
PAPER_PATHS = {
    "p1": "System-Category-System",
    "p3": "System-Service-System",
    "p4": "System-Service-Category-Service-System",
    "p6": "System-Service-Provider-Service-System",
}


@dataclass(frozen=True)
class MetaPath:
    labels: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "MetaPath":
        """From one of the paper's names, such as `p4`, or a pattern, such as `System-Service-System`."""
        pattern = PAPER_PATHS.get(text.strip().lower(), text)
        labels = tuple(label.strip().capitalize() for label in pattern.split("-"))
        if "-".join(labels) not in PAPER_PATHS.values():
            raise InvalidInput(f"{text!r} is not a meta-path; use one of {', '.join(PAPER_PATHS)}.")
        return cls(labels)

    @property
    def pattern(self) -> str:
        return "-".join(self.labels)

    @property
    def half(self) -> tuple[str, ...]:
        """The labels from one end to the middle."""
        return self.labels[: len(self.labels) // 2 + 1]
