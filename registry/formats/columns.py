"""Which field each column of a table holds."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ..drafts import FIELDS
from ..errors import InvalidInput
from ..records import Kind

EXTRA = "extra"
SPELLINGS = {
    # Letters and digits only. Of several columns that could hold a field, the one listed first does.
    "id": "id identifier slug uid uuid",
    "name": "name title displayname",
    "description": "description desc summary shortdescription longdescription overview about purpose details",
    "categories": "primarycategory categories category classification secondarycategories secondarycategory tags tag "
    "labels keywords topics",
    "url": "url link homepage website websiteurl homepageurl docs docsurl documentation documentationurl portal",
    "provider": "provider providername vendor publisher company supplier organization organisation",
    "owner": "owner ownedby team ownerteam owningteam maintainer",
    "status": "status lifecycle",
    "version": "version",
    "aliases": "aliases alias alsoknownas aka",
    "services": "services apis relatedapis relatedapi relatedservices usedapis usedservices apisused servicesused uses "
    "usesapis consumes consumesapis consumedapis memberapis integrations dependencies dependson",
    "exposes": "exposes provides providesapis providedapis",
    "created": "created createdat createdon createddate datecreated creationdate submitteddate dateadded "
    "submitted date",
    "source": "source",
    "operations": "operations",
    "placeholder": "placeholder",
}
_STATUS_WORDS = {
    "active": "active,production,prod,live,stable,ga,beta,alpha,preview,experimental,development,in development,draft,"
    "planned,published,available,maintained,in use",
    "deprecated": "deprecated,legacy,obsolete,sunsetting,retiring",
    "retired": "retired,dead,deadpool,discontinued,decommissioned,inactive,archived,deleted,removed,sunset,shut down,"
    "end of life,end-of-life,eol",
}
STATUSES = {word: status for status, words in _STATUS_WORDS.items() for word in words.split(",")}
_RANKED = {word: (name, rank) for name, words in SPELLINGS.items() for rank, word in enumerate(words.split())}
_SERVICE_WORD = "service|api|tool|integration"
_SUBJECT = re.compile(rf"(?:({_SERVICE_WORD})|system|mashup|application|app|workflow|component|project|product)s?(.*)")
_PREFIXED_RANK = 100
"""Puts a header such as "API name" behind every plain one."""


@dataclass
class TableOptions:
    columns: Sequence[tuple[str, str]] = ()
    """The two sides of each `--map`."""
    date_order: str | None = None
    matched: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def parse(cls, mappings: Iterable[str], date_order: str | None) -> "TableOptions":
        pairs = [(left.strip(), right.strip()) for left, _, right in (text.rpartition("=") for text in mappings)]
        for pair in pairs:
            if not (all(pair) and any(side.lower() in (*SPELLINGS, EXTRA) for side in pair)):
                fields = ", ".join([*SPELLINGS, EXTRA])
                raise InvalidInput(f"Write --map as COLUMN=FIELD, not {'='.join(pair)!r}. The fields: {fields}.", "map")
        if date_order not in (None, "dmy", "mdy"):
            raise InvalidInput("--dates is dmy or mdy.", "dates")
        return cls(pairs, date_order)

    def mapped(self, header: str, headers: Sequence[str]) -> tuple[tuple[str, str], str] | None:
        """The `--map` that names this column, and its field. FIELD=COLUMN is understood too."""
        for pair in self.columns:
            forward = pair[1].lower() in (*SPELLINGS, EXTRA) and header_key(pair[0]) in map(header_key, headers)
            column, name = pair if forward else pair[::-1]
            if header_key(column) == header_key(header) and name.lower() in (*SPELLINGS, EXTRA):
                return pair, name.lower()
        return None


@dataclass
class Layout:
    headers: Sequence[str]
    fields: dict[str, list[int]]
    """The columns of each field. Only a list has several."""
    repeated: str | None = None
    """A header that two columns of one field have."""

    @property
    def score(self) -> int:
        """How much this row looks like a header. Without a name or an id it is none."""
        return len(self.fields) if self.fields.keys() & {"name", "id"} else 0

    def for_kind(self, kind: Kind) -> dict[str, list[int]]:
        """A service's owner is its provider, and a system's provider is its owner."""
        mine, other = ("provider", "owner") if kind == "service" else ("owner", "provider")
        fields = {mine: self.fields[other]} | self.fields if other in self.fields else self.fields
        return {name: columns for name, columns in fields.items() if name in FIELDS[kind].model_fields}


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """Without case, punctuation, or a remark such as "(comma separated)"."""
    folded = unicodedata.normalize("NFKC", header[:200]).casefold()
    return re.sub(r"(?<=\w)\s*\([^()]*\)|[\W_]", "", folded) or folded.strip()


def find_layout(headers: Sequence[str], options: TableOptions) -> Layout:
    candidates: dict[str, list[tuple[int, int]]] = {}
    for column, header in enumerate(headers):
        mapped = options.mapped(header, headers)
        name, rank = (mapped[1], -1) if mapped else _usual_field(header_key(header))
        if name != EXTRA:
            candidates.setdefault(name, []).append((rank, column))
    layout = Layout(headers, {})
    for name, found in candidates.items():
        columns = [column for rank, column in sorted(found) if rank < 0 or min(found)[0] >= 0]
        layout.fields[name] = (
            columns if name == "categories" or (name == "services" and min(found)[0] < 0) else columns[:1]
        )
        if name != "categories" and len({header_key(headers[column]) for column in columns}) < len(columns):
            layout.repeated = headers[columns[0]]
    return layout


def _usual_field(key: str) -> tuple[str, int]:
    if key in _RANKED:
        return _RANKED[key]
    if not (found := _SUBJECT.fullmatch(key)):
        return EXTRA, 0
    if found[1] and found[2] in ("names", "list", "ids"):
        return "services", _PREFIXED_RANK
    name, rank = _RANKED.get(found[2], (EXTRA, 0)) if found[2] else ("name", _PREFIXED_RANK)
    return name, rank + _PREFIXED_RANK
