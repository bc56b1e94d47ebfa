"""What requests and responses have in common, on every interface."""

import time
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from ..engine.catalogue import Catalogue
from ..engine.ranking import Hit, Ranking, Reason
from ..registry.drafts import Name
from ..registry.errors import InvalidInput
from .workspace import Workspace

MAX_TEXT_LENGTH = 10_000
MAX_LIMIT = 100
MAX_NAMES = 100

RequestText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_LENGTH)]
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT)]
NameList = Annotated[list[Name], Field(max_length=MAX_NAMES)]
T = TypeVar("T")


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def parse(cls, body: Any) -> Self:
        """From JSON text, or from the object that it holds. A null stands for the field's default."""
        try:
            if isinstance(body, str | bytes):
                body = json_object(body)
            return cls.model_validate(
                {name: value for name, value in body.items() if value is not None or name not in cls.model_fields}
            )
        except ValidationError as error:
            raise InvalidInput.from_validation(error) from None


def json_object(text: str | bytes) -> dict[str, Any]:
    from pydantic_core import from_json

    try:
        body = from_json(text, allow_inf_nan=False)
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"The request is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise InvalidInput("The request must be a JSON object.")
    return body


def choose(methods: Mapping[str, T], name: str) -> T:
    if name.lower() not in methods:
        raise InvalidInput(f"Unknown method {name!r}. Choose from {', '.join(methods)}.", "method")
    return methods[name.lower()]


def kept_with(owner: Any, build: Callable[[Any], T]) -> T:
    """What is derived from a model is built once, and lives as long as the model."""
    derived = vars(owner).setdefault("_derived", {})
    if build not in derived:
        derived[build] = build(owner)
    return derived[build]


def respond(
    workspace: Workspace, catalogue: Catalogue, ranking: Ranking, method: str, started: float
) -> dict[str, Any]:
    """`started` is the `time.perf_counter()` at which work on the request began."""
    outdated = ["The latest changes are not in the model yet. Unless a server is taking them in, run `apiloom train`."]
    notes = ranking.notes + (outdated if workspace.models.is_outdated() else [])
    return timed_response(started, method, notes, results=[result(catalogue, hit) for hit in ranking.hits])


def timed_response(started: float, method: str, notes: list[str], **content: Any) -> dict[str, Any]:
    return content | {"notes": notes, "method": method, "took_ms": round(1000 * (time.perf_counter() - started), 2)}


def result(catalogue: Catalogue, hit: Hit) -> dict[str, Any]:
    service = catalogue.service(hit.row)
    details = {
        name: [result(catalogue, other) for other in value] if name == "alternatives" else value
        for name, value in hit.details.items()
    }
    return {
        "id": service["id"],
        "name": service["name"],
        "description": service.get("description", ""),
        "url": service.get("url"),
        "status": service["status"],
        "placeholder": service.get("placeholder", False),
        "categories": service.get("categories", []),
        "provider": service.get("provider"),
        "score": round(hit.score, 6),
        "reasons": [_reason(reason) for reason in hit.reasons],
        **details,
    }


def _reason(reason: Reason) -> dict[str, Any]:
    share = {} if reason.share is None else {"share": round(reason.share, 4)}
    return {"kind": reason.kind, "text": reason.text, "refs": reason.refs, **share}
