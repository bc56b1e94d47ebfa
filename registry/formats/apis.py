"""OpenAPI and AsyncAPI documents, and the APIs.guru list. All versions of an API make one service."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ..drafts import Reading, composed
from .disk import References, real
from .documents import Document, at, is_true, listed, mapping, names_in, short_digest, slug, string, version_key
from .operations import read_operations

SUPPORTED = {"swagger": ("2",), "openapi": ("3",), "asyncapi": ("2", "3")}
_TITLE_VERSION = re.compile(r"[\s(]\(?(?:v|version )\d+(?:\.\d+)*\)?|\s\d+(?:\.\d+)+$", re.IGNORECASE)
_HOST = re.compile(r"(?:[\w+.{}-]+://)?(?:[^/@]*@)?([^/:?#]*)")
_DOMAIN = re.compile(r"(?:^|\.)([a-z0-9-]+\.(?:(?:ac|co|com|edu|gov|net|org)\.[a-z]{2}|[a-z]{2,}))$")


@dataclass
class Version:
    record: dict[str, Any]
    where: str
    preferred: bool

    @property
    def rank(self) -> tuple[Any, ...]:
        """The digest settles ties, so the order of the files plays no part."""
        record = self.record
        return self.preferred, version_key(record["version"]), len(record.get("operations", ())), short_digest(record)

    def is_form_of(self, other: "Version") -> bool:
        """Whether two documents with one id and version describe one API, as its Swagger and OpenAPI forms do."""
        mine, theirs = ({item["path"] for item in v.record.get("operations", ())} for v in (self, other))
        shares_paths = not (mine and theirs) or 2 * len(mine & theirs) >= min(len(mine), len(theirs))
        return shares_paths and self.record["name"] == other.record["name"]


def is_api(body: dict[str, Any]) -> bool:
    """A package.json may have a `swagger` script, and a table an `openapi` column. Both have a name at the top."""
    if "name" in body and "info" not in body:
        return False
    return "swaggerVersion" in body or any(string(body, key)[:1].isdigit() for key in SUPPORTED)


def is_guru_list(body: dict[str, Any]) -> bool:
    first = next(iter(body.values()), None)
    return at(first, "preferred") is not None and isinstance(at(first, "versions"), dict)


def read_apis(documents: list[Document], reading: Reading, references: References) -> None:
    definitions = set(references.included)
    versions = defaultdict(list)
    for document in documents:
        if real(document.file) in definitions:
            reading.notes.append(f"{document.where}: read as the definition of a Backstage API")
            continue
        found = _document(document, reading, references) if is_api(document.body) else _guru_list(document, reading)
        for version in found:
            versions[version.record["id"]].append(version)
    for group in versions.values():
        latest, *others = sorted(group, key=lambda version: version.rank, reverse=True)
        for other in list(others):
            if other.record["version"] == latest.record["version"] and not other.is_form_of(latest):
                reading.add_foreign(other.record, other.where, "service")
                others.remove(other)
        reading.add_foreign(_merged(latest, others), latest.where, "service")
    if (merged := sum(map(len, versions.values())) - len(versions)) > 0:
        reading.notes.append(f"{merged:,} API descriptions share their id with another; the latest version is kept")


def _merged(latest: Version, others: list[Version]) -> dict[str, Any]:
    """The APIs.guru list has no operations, so a document beside it supplies them."""
    records = [version.record for version in (latest, *others)]
    operations = next(({"operations": record["operations"]} for record in records if "operations" in record), {})
    versions = sorted({record["version"] for record in records} - {""}, key=lambda v: (version_key(v), v))
    return latest.record | operations | {"versions": versions if len(versions) > 1 else None}


def _document(document: Document, reading: Reading, references: References) -> list[Version]:
    body = document.body
    info = references.resolve(body.get("info"), document)[0]
    if not any(string(body, key).partition(".")[0] in majors for key, majors in SUPPORTED.items()):
        reading.problems.append(f"{document.where}: only OpenAPI 2 and 3, and AsyncAPI 2 and 3, can be read")
    elif not string(info, "title"):
        reading.problems.append(f"{document.where}: an API document needs info.title")
    else:
        record = _record(body, info) | {"operations": read_operations(document, references)}
        return [Version(record, document.where, is_true(info.get("x-preferred", True)))]
    return []


def _guru_list(document: Document, reading: Reading) -> list[Version]:
    found = []
    for key, api in document.body.items():
        where = document.part(api, key).where
        if not mapping(api, "versions"):
            reading.problems.append(f"{where}: an entry of the APIs.guru list needs `versions`")
        for number, entry in mapping(api, "versions").items():
            record = _record(mapping(entry), mapping(entry, "info"))
            record |= {"id": key, "version": number, "provider": record["provider"] or key.partition(":")[0]}
            record["url"] = record["url"] or string(entry, "swaggerUrl")
            found.append(Version(record, where, number == string(api, "preferred")))
    return found


def _record(body: dict[str, Any], info: dict[str, Any]) -> dict[str, Any]:
    title, provider = composed(string(info, "title")), _provider(body, info)
    documentation = string(body, "externalDocs", "url") or string(info, "externalDocs", "url")
    # OpenAPI's own tags group operations, so they are no categories. AsyncAPI's label the application.
    tags = names_in(body, "tags") if "asyncapi" in body else []
    return {
        "id": _id(body, info, provider, title),
        "name": title,
        "description": "\n\n".join(filter(None, (string(info, "summary"), string(info, "description")))),
        "categories": [
            *names_in(info, "x-apisguru-categories"),
            *names_in(info, "x-tags"),
            *names_in(info, "tags"),
            *tags,
        ],
        "provider": provider,
        "version": string(info, "version"),
        "status": "deprecated" if is_true(info.get("x-deprecated")) else "active",
        "url": documentation or string(info, "contact", "url"),
    }


def _id(body: dict[str, Any], info: dict[str, Any], provider: str, title: str) -> str:
    if stated := string(body, "id") or string(info, "x-api-id"):
        return stated
    if string(info, "x-providerName") and ("x-origin" in info or "x-serviceName" in info):
        return ":".join(filter(None, (provider, string(info, "x-serviceName"))))  # Its key in the APIs.guru list.
    return ":".join(filter(None, ("-".join(provider.lower().split()), slug(_TITLE_VERSION.sub("", title)))))


def _provider(body: dict[str, Any], info: dict[str, Any]) -> str:
    """Of a server only the domain counts, which stays the same from staging to production and from v1 to v2."""
    servers = list(mapping(body, "servers").values()) or listed(body, "servers")
    addresses = [string(body, "host"), *(string(server, "url") or string(server, "host") for server in servers)]
    domains = (_domain(address) for address in addresses)
    return (
        string(info, "x-providerName")
        or next(filter(None, domains), "")
        or string(info, "contact", "name")
        or _domain(string(info, "contact", "url"))
    )


def _domain(address: str) -> str:
    found = _DOMAIN.search(_HOST.match(address[:300].lower())[1])  # type: ignore[index]
    return found[1] if found else ""
