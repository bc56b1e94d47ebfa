"""The errors that users see. Each message says what is wrong and what to do about it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import ValidationError

MAX_PROBLEMS_SHOWN = 20
MAX_NAMES_SUGGESTED = 5


class ApiloomError(Exception):
    code = "error"
    status = 500

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    def body(self) -> dict[str, Any]:
        """The one error shape of the HTTP API and of `--batch`."""
        return {"error": {"code": self.code, "message": self.message} | ({"field": self.field} if self.field else {})}


class InvalidInput(ApiloomError):
    code = "invalid_input"
    status = 400

    @classmethod
    def from_validation(cls, error: "ValidationError") -> "InvalidInput":
        first = error.errors(include_url=False)[0]
        cause = first["msg"].removeprefix("Value error, ")
        if not first["loc"]:
            return cls(cause)
        return cls(f"{'.'.join(map(str, first['loc']))}: {cause}", str(first["loc"][0]))

    @classmethod
    def from_problems(cls, problems: list[str]) -> "InvalidInput":
        hidden = len(problems) - MAX_PROBLEMS_SHOWN
        more = [f"... and {hidden} more"] if hidden > 0 else []
        return cls("\n".join([*problems[:MAX_PROBLEMS_SHOWN], *more, "Nothing was written."]))


class UnknownName(InvalidInput):
    """A request mentions a service, category or provider that the registry does not have."""

    code = "unknown_name"

    def __init__(self, kind: str, name: str, known: Iterable[str], field: str | None = None) -> None:
        super().__init__(f"Unknown {kind} {name!r}.{closest_hint(name, known)}", field)


class NotFound(ApiloomError):
    code = "not_found"
    status = 404


class Conflict(ApiloomError):
    code = "conflict"
    status = 409


class NotTrained(ApiloomError):
    code = "not_trained"
    status = 503


class Unavailable(ApiloomError):
    """Neo4j, or something that must be downloaded, cannot be reached."""

    code = "unavailable"
    status = 503


def closest_hint(name: str, known: Iterable[str]) -> str:
    """A sentence to end a message with, or nothing if no name is close."""
    from rapidfuzz import fuzz, process, utils

    def likeness(typed: str, candidate: str, **_: Any) -> float:
        return max(fuzz.ratio(typed, candidate), 80 + 20 * len(typed) / len(candidate) if typed in candidate else 0)

    found = process.extract(
        name,
        sorted(set(known)),
        scorer=likeness,
        processor=lambda text: utils.default_process(text) or text or " ",
        limit=MAX_NAMES_SUGGESTED,
        score_cutoff=45,
    )
    return f" Closest: {', '.join(candidate for candidate, _, _ in found)}." if found else ""
