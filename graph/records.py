"""Reading and writing services and systems."""

from operator import attrgetter

from ..registry.changes import Changes, Holdings, mentioned_names
from ..registry.drafts import Draft
from ..registry.progress import Progress, silent
from ..registry.records import Record, Service, System
from .connection import Transaction
from .nodes import links_of, node_of, provider_of, service_from, system_from

BATCH = 5000
"""Records in one query. All go in one transaction, but Neo4j holds a query's rows in memory beside its changes."""


def read_services(transaction: Transaction, keys: list[str] | None = None, source: str | None = None) -> list[Service]:
    """All services, or those of `source` and those whose id, name or alias has its `name_key` among `keys`."""
    rows = transaction.run("read/services", keys=keys, source=source)
    return sorted((service_from(row[0]) for row in rows), key=attrgetter("id"))


def read_systems(transaction: Transaction, keys: list[str] | None = None, source: str | None = None) -> list[System]:
    rows = transaction.run("read/systems", keys=keys, source=source)
    return sorted((system_from(row[0]) for row in rows), key=attrgetter("id"))


def read_names(transaction: Transaction) -> tuple[list[str], list[str]]:
    """Categories and providers."""
    (names,) = transaction.run("read/names")
    return sorted(names["categories"]), sorted(names["providers"])


def read_holdings(transaction: Transaction, drafts: list[Draft], source: str | None) -> Holdings:
    """The records that these drafts mention, and all those of `source`."""
    records = [
        *read_services(transaction, mentioned_names(drafts, "service"), source),
        *read_systems(transaction, mentioned_names(drafts, "system"), source),
    ]
    return Holdings({(record.kind, record.id): record for record in records}, *read_names(transaction))


def write_changes(transaction: Transaction, changes: Changes, stored: Holdings, progress: Progress = silent) -> None:
    """A removed service becomes a placeholder first, and goes only if nothing uses it afterwards."""
    emptied = [
        Service.placeholder_for(record.id, record.name) for record in changes.removed if record.kind == "service"
    ]
    updated = [*changes.updated, *emptied]
    written = [*changes.created, *updated]
    transaction.run("write/names", **_names_in(written))
    for kind in ("service", "system"):
        if count := sum(record.kind == kind for record in written):
            progress(f"Writing {count:,} {kind}s")
        for action, records in (("create", changes.created), ("update", updated)):
            for batch in _batches([record for record in records if record.kind == kind]):
                transaction.run(f"write/{action}_{kind}s", records=list(map(node_of, batch)))
                transaction.run(f"write/link_{kind}s", links=list(map(links_of, batch)))
    replaced = [stored.records[record.kind, record.id] for record in (*changes.updated, *changes.removed)]
    if replaced:
        transaction.run(
            "write/delete_systems", ids=[record.id for record in changes.removed if record.kind == "system"]
        )
        once_used = {id for record in replaced if isinstance(record, System) for id in record.services + record.exposes}
        in_doubt = once_used | {service.id for service in emptied}
        (gone,) = transaction.run("write/delete_unused_placeholders", ids=list(in_doubt))
        changes.placeholders = sorted(
            {*changes.placeholders, *(service.id for service in emptied)} - {*gone["deleted"]}
        )
        transaction.run("write/delete_unused_names", **_names_in(replaced))


def _batches(records: list[Record]) -> list[list[Record]]:
    return [records[start : start + BATCH] for start in range(0, len(records), BATCH)]


def _names_in(records: list[Record]) -> dict[str, list[str]]:
    return {
        "categories": list({name for record in records for name in record.categories}),
        "providers": list({name for record in records if (name := provider_of(record))}),
    }
