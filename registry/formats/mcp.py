"""Listings of an MCP registry, and server.json files. Each server is a service, in its latest version."""

import re
from collections import defaultdict
from typing import Any

from ..drafts import Reading
from .disk import References
from .documents import Document, at, is_true, listed, mapping, names_in, short_digest, string, version_key

OFFICIAL = "io.modelcontextprotocol.registry/official"
PUBLISHER = "io.modelcontextprotocol.registry/publisher-provided"
INSTALL_DATA = ("packages", "remotes", "repository")
STATUSES = {"deprecated": "deprecated", "deleted": "retired"}
_OWN_FIELDS = {"id", "categories", "provider", "services", "url"}
"""A record with one of these is in apiloom's format, whatever its name looks like."""
_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)+/[\w.-]+")
_SEMANTIC_VERSION = re.compile(r"\d+\.\d+\.\d+(?:[-+].*)?")


def is_server(body: dict[str, Any]) -> bool:
    server = _server(body)
    if OFFICIAL in mapping(body, "_meta") or "modelcontextprotocol" in string(server, "$schema"):
        return True
    is_named = _NAME.fullmatch(string(server, "name")[:300])
    return (
        bool(is_named)
        and not body.keys() & _OWN_FIELDS
        and ("server" in body or "version" in server or "version_detail" in server)
    )


def read_servers(documents: list[Document], reading: Reading, _references: References) -> None:
    versions = defaultdict(list)
    for document in documents:
        if name := string(_server(document.body), "name"):
            versions[name].append(document)
        else:
            reading.problems.append(f"{document.where}: an MCP server needs a name")
    for group in versions.values():
        latest = _latest(group)
        reading.add_foreign(_record(latest.body), latest.where, "service")
        if len(group) > 1:
            reading.skipped["earlier MCP server version"] += len(group) - 1


def _server(entry: dict[str, Any]) -> dict[str, Any]:
    """A listing wraps each server; before October 2025 it did not."""
    return mapping(entry, "server") or entry


def _official(entry: dict[str, Any], camel_case: str, snake_case: str) -> Any:
    found = mapping(entry, "_meta", OFFICIAL) or mapping(entry, "version_detail")
    return found.get(camel_case, found.get(snake_case))


def _version(entry: dict[str, Any]) -> str:
    return string(_server(entry), "version") or string(entry, "version_detail", "version")


def _latest(documents: list[Document]) -> Document:
    """The registry's own mark, and failing that its rule: the highest semantic version, else the last published."""

    def rank(document: Document) -> tuple[Any, ...]:
        entry, version = document.body, _version(document.body)
        marked = _official(entry, "isLatest", "is_latest")
        semantic = [version_key(version)] if _SEMANTIC_VERSION.fullmatch(version) else []
        published = string(_official(entry, "publishedAt", "published_at"))
        contents = short_digest([string(_server(entry), name) for name in ("title", "description")])
        return marked is None or is_true(marked), semantic, published, version_key(version), contents

    return max(documents, key=rank)


def _record(entry: dict[str, Any]) -> dict[str, Any]:
    server = _server(entry)
    name, details = string(server, "name"), mapping(server, "_meta", PUBLISHER)
    status = string(_official(entry, "status", "status")) or string(server, "status")
    tools = [(string(tool) or string(tool, "name"), string(tool, "description")) for tool in listed(details, "tools")]
    return {
        "id": name,
        "name": string(server, "title") or name,
        "description": string(server, "description"),
        "categories": [*names_in(details, "categories"), *names_in(details, "tags")],
        "provider": _provider(name),
        "status": STATUSES.get(status.lower(), "active"),
        "version": _version(entry),
        "url": string(server, "websiteUrl") or string(server, "website_url") or string(server, "repository", "url"),
        "operations": [{"method": "TOOL", "path": tool, "summary": summary} for tool, summary in tools if tool],
    } | {field: at(server, field) or None for field in INSTALL_DATA}


def _provider(name: str) -> str:
    """A namespace is a domain in reverse, or a GitHub account."""
    namespace = name.rpartition("/")[0]
    account = namespace.removeprefix("io.github.")
    return account if account != namespace else ".".join(reversed(namespace.split(".")))
