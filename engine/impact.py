"""What stops working when services do."""

from collections.abc import Iterable
from dataclasses import dataclass

from .arrays import row_columns
from .catalogue import Catalogue


@dataclass(slots=True)
class Affected:
    system: int
    depth: int
    """1 if it uses one of the failing services itself."""
    service: int
    """The service by which the failure first reaches it."""
    through: int | None
    """The affected system that exposes that service, or that the service rests on."""


class Dependencies:
    """The links along which a failure travels."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.dependants: dict[int, list[int]] = {}
        """Services that name another in `depends_on`, as Backstage's Resources do."""
        rows = catalogue.services.rows
        for row, record in enumerate(catalogue.service_records):
            needs = catalogue.service(row).get("depends_on") if '"depends_on"' in record else None
            for id in needs if isinstance(needs, list) else ():
                if isinstance(id, str) and id in rows:
                    self.dependants.setdefault(rows[id], []).append(row)

    def exposed_by(self, system: int) -> list[int]:
        """A placeholder with a system's id stands for that system: another import named it as a dependency."""
        record, rows = self.catalogue.system(system), self.catalogue.services.rows
        exposed = [rows[id] for id in record.get("exposes", ())]
        namesake = rows.get(record["id"])
        if namesake is not None and self.catalogue.placeholder[namesake] and ":" in record["id"]:
            exposed.append(namesake)
        return exposed

    def affected_by(self, services: Iterable[int]) -> list[Affected]:
        """Breadth first, so each system appears once, at its shortest distance, and cycles end."""
        affected: dict[int, Affected] = {}
        failing: dict[int, int | None] = dict.fromkeys(services)
        level, depth = list(failing), 1
        while level:
            following = []
            for service in level:
                reached = [(dependant, failing[service]) for dependant in self.dependants.get(service, ())]
                for system in row_columns(self.catalogue.users, service).tolist():
                    if system not in affected:
                        affected[system] = Affected(system, depth, service, failing[service])
                        reached += [(exposed, system) for exposed in self.exposed_by(system)]
                for row, cause in reached:
                    if row not in failing:
                        failing[row] = cause
                        following.append(row)
            level, depth = following, depth + 1
        return sorted(affected.values(), key=lambda found: (found.depth, found.system))
