"""Validation: from what a file or a request says about a record to a Draft."""

import json
import re
import string
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError

from .errors import InvalidInput
from .records import Kind, Status, name_key

MAX_NAME_LENGTH = 500  # Neo4j's indexes refuse keys over about 8 kB.
MAX_TEXT_LENGTH = 1_000_000
MAX_LIST_LENGTH = 10_000
MAX_NESTING = 64
_FULL_WIDTH = {ord(letter) + 0xFEE0: letter for letter in string.ascii_letters + string.digits}
_BREAKS = re.compile(r"(?:[\s\x00-\x1a\x1c-\x1f\x7f\u200b\ufeff]|\x1b(?:\[[0-9;]*m)?)+")
_HEAPED_MARKS = re.compile(r"([^\w\s\x00-\x7f]{31,})")


def _lower(value: Any) -> Any:
    return value.strip().lower() or None if isinstance(value, str) else value


def _number_as_text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


def _blank_as_none(value: Any) -> Any:
    return None if isinstance(value, str) and not value.strip() else value


def _without_blanks(value: Any) -> Any:
    return [item for item in value if _blank_as_none(item) is not None] if isinstance(value, list) else value


def _iso_date(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()[:10]
    if not isinstance(value, str):
        return value
    try:
        return datetime.fromisoformat(value.strip()).date().isoformat()
    except ValueError:
        raise ValueError(f"{value[:40]!r} is not a date; write it as YYYY-MM-DD") from None


def _one_line(name: str) -> str:
    if not (line := composed(_BREAKS.sub(" ", name)).strip()):
        raise ValueError("holds nothing but control characters")
    return _at_most(MAX_NAME_LENGTH, line)


def _description(text: str) -> str:
    return _at_most(MAX_TEXT_LENGTH, composed(text))


def _at_most(length: int, text: str) -> str:
    """Composing makes a few letters longer, and what is stored must pass again when its export is imported."""
    if len(text) > length:
        raise ValueError(f"String should have at most {length} characters")
    return text


def _half_width(names: list[str] | None) -> list[str] | None:
    """East Asian keyboards type Latin letters and digits in a full-width form."""
    return names and [name if name.isascii() else name.translate(_FULL_WIDTH) for name in names]


def composed(text: str) -> str:
    """macOS stores an accent apart from its letter. A heap of accents is left alone: ordering it is quadratic."""
    if text.isascii():
        return text
    parts = _HEAPED_MARKS.split(text)
    parts[::2] = [unicodedata.normalize("NFC", part) for part in parts[::2]]
    return "".join(parts)


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH),
    BeforeValidator(_number_as_text),
    AfterValidator(_one_line),
]
OptionalName = Annotated[Name | None, BeforeValidator(_blank_as_none)]
Names = Annotated[Annotated[list[Name], Field(max_length=MAX_LIST_LENGTH)] | None, BeforeValidator(_without_blanks)]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_LENGTH)]


class Operation(BaseModel):
    model_config = ConfigDict(extra="allow")

    method: Text | None = None
    path: Text | None = None
    summary: Text | None = None


class RecordFields(BaseModel):
    """An absent field keeps its stored value; null clears it."""

    model_config = ConfigDict(extra="allow")

    id: OptionalName = None
    name: OptionalName = None
    description: Annotated[Text, AfterValidator(_description)] | None = None
    categories: Annotated[Names, AfterValidator(_half_width)] = None
    url: Annotated[Text | None, BeforeValidator(_blank_as_none)] = None
    source: OptionalName = None


class ServiceFields(RecordFields):
    provider: OptionalName = None
    status: Annotated[Status | None, BeforeValidator(_lower)] = None
    version: OptionalName = None
    aliases: Names = None
    operations: Annotated[list[Operation], Field(max_length=MAX_LIST_LENGTH)] | None = None
    placeholder: bool | None = None


class SystemFields(RecordFields):
    services: Names = None
    exposes: Names = None
    owner: OptionalName = None
    created: Annotated[str | None, BeforeValidator(_iso_date), BeforeValidator(_blank_as_none)] = None


FIELDS: dict[Kind, type[RecordFields]] = {"service": ServiceFields, "system": SystemFields}
_KNOWN_FIELDS = {kind: frozenset(fields.model_fields) for kind, fields in FIELDS.items()}


@dataclass(frozen=True, slots=True)
class Mention:
    """What a format knows of a service that it refers to by id."""

    name: str
    """For its placeholder."""
    other_ids: tuple[str, ...] = ()
    """What another source may have called it."""


@dataclass(slots=True)
class Draft:
    """The fields that one input record sets."""

    kind: Kind
    fields: dict[str, Any]
    extra: dict[str, Any]
    where: str
    """File and line, for messages."""
    foreign: bool = False
    """From another tool's format, in which ids may repeat and an empty extra field is an absent one."""
    mentions: dict[str, Mention] | None = None
    implements: "Draft | None" = None
    """A service that this system exposes, whatever id that service gets."""


@dataclass
class Reading:
    """What was found in a set of files."""

    drafts: list[Draft] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """Files that should have held records and gave none. Pruning would take that for their removal."""
    skipped: Counter[str] = field(default_factory=Counter)
    """Things that were understood and are neither services nor systems."""

    def add(self, raw: Any, where: str, kind: Kind | None = None) -> Draft | None:
        try:
            self.drafts.append(make_draft(raw, where, kind))
        except InvalidInput as error:
            self.problems.append(f"{where}: {error}")
            return None
        return self.drafts[-1]

    def add_foreign(self, raw: Any, where: str, kind: Kind) -> Draft | None:
        if draft := self.add(raw, where, kind):
            draft.foreign = True
            if description := draft.fields.get("description"):
                draft.fields["description"] = description.replace("\xa0", " ")
        return draft


def make_draft(raw: Any, where: str, kind: Kind | None = None) -> Draft:
    """Check one record. Unless `kind` says otherwise, one with a `services` field is a system."""
    if not isinstance(raw, dict):
        raise InvalidInput('a record must be an object, such as {"name": "Stripe"}')
    kind = kind or ("system" if any(key.strip().lower() == "services" for key in raw) else "service")
    known: dict[str, Any] = {}
    extra = {}
    for key, value in raw.items():
        spelling = key.strip().lower()
        if spelling not in _KNOWN_FIELDS[kind]:
            extra[key] = value
        elif spelling in known:
            raise InvalidInput(f"the field {spelling!r} is given twice", spelling)
        else:
            known[spelling] = value
    try:
        fields = FIELDS[kind].model_validate(known).model_dump(exclude_unset=True)
    except ValidationError as error:
        raise InvalidInput.from_validation(error) from None
    if not (fields.get("id") or fields.get("name")):
        raise InvalidInput("a record needs a name or an id", "name")
    if not fields.get("id") and len(name_key(fields["name"])) > MAX_NAME_LENGTH:
        raise InvalidInput("the name is too long to make an id from; give the record an id", "name")
    if extra or fields.get("operations"):
        _check_storable([extra, fields.get("operations")])
    return Draft(kind, fields, extra, where)


def _check_storable(value: Any) -> None:
    """Free-form values are stored as JSON text, and must come back from it unchanged."""
    level = [value]
    for _ in range(MAX_NESTING):
        containers = (item for item in level if isinstance(item, dict | list))
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
        if not level:
            break
    else:
        raise InvalidInput(f"a field is nested more than {MAX_NESTING} levels deep")
    try:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"a field is not valid JSON: {error}") from None
