"""Records as the properties and links of nodes, and back."""

import json
from typing import Any, get_args

from ..registry.records import DEFAULT_SOURCE, Record, Service, Status, System

_STATUSES = {status: status for status in get_args(Status)}


def node_of(record: Record) -> dict[str, Any]:
    """Neo4j has no nested values, so unknown fields and operations are JSON text. A null removes its property."""
    properties: dict[str, Any] = {"id": record.id, "name": record.name, "url": record.url, "source": record.source}
    properties["extra"] = _as_json(record.extra)
    if isinstance(record, Service):
        properties |= {
            "status": record.status,
            "version": record.version,
            "aliases": record.aliases or None,
            "operations": _as_json(record.operations),
            "placeholder": record.placeholder or None,
        }
    elif isinstance(record, System):
        properties["created"] = record.created
    return {"properties": properties, "description": record.description}


def links_of(record: Record) -> dict[str, Any]:
    links = {"id": record.id, "categories": record.categories, "provider": provider_of(record)}
    return links | ({"services": record.services, "exposes": record.exposes} if isinstance(record, System) else {})


def provider_of(record: Record) -> str | None:
    return record.provider if isinstance(record, Service) else getattr(record, "owner", None)


# People edit the graph in Cypher, so a value of the wrong type is read as absent.


def service_from(node: dict[str, Any]) -> Service:
    placeholder = node["placeholder"] is True
    return Service(
        **_common(node, None if placeholder else DEFAULT_SOURCE),
        provider=_text(node["provider"]),
        status=_STATUSES.get(str(node["status"]).lower(), "active"),
        version=_text(node["version"]),
        aliases=_texts(node["aliases"]),
        operations=_from_json(node["operations"], list),
        placeholder=placeholder,
    )


def system_from(node: dict[str, Any]) -> System:
    return System(
        **_common(node, DEFAULT_SOURCE),
        services=sorted(_texts(node["services"])),
        exposes=sorted(_texts(node["exposes"])),
        owner=_text(node["owner"]),
        created=node["created"] and node["created"][:10],
    )


def _common(node: dict[str, Any], source: str | None) -> dict[str, Any]:
    labels = sorted(node["categories"], key=lambda label: (not isinstance(label[0], int), f"{label[0]!s:>9}{label[1]}"))
    return {
        "id": node["id"],
        "name": _text(node["name"]) or node["id"],
        "description": _text(node["description"]) or "",
        "categories": _texts([name for _, name in labels]),
        "url": _text(node["url"]),
        "source": _text(node["source"]) or source,
        "extra": _from_json(node["extra"], dict),
    }


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def _texts(values: Any) -> list[str]:
    return list(dict.fromkeys(value for value in values if isinstance(value, str))) if isinstance(values, list) else []


def _as_json(value: Any) -> str | None:
    return json.dumps(value, ensure_ascii=False) if value else None


def _from_json(text: Any, kind: type) -> Any:
    try:
        value = json.loads(text) if text else None
    except (TypeError, ValueError):
        value = None
    return value if isinstance(value, kind) else kind()
