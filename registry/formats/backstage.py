"""Backstage's software catalogue. An entity's id is its full reference, such as `api:default/petstore`."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from ..drafts import Mention, Reading
from ..errors import InvalidInput
from .apis import is_api
from .columns import STATUSES
from .disk import NotFollowed, References, parse, read_text
from .documents import Document, at, keyword, listed, mapping, names_in, string
from .operations import read_operations, spell_out

KINDS = ("api", "resource", "component")
OFFERED_TYPES = ("service", "library")
"""Components of these types are there to be used, whether or not they declare an API."""
RELATIONS = {
    # field of the spec: relation, whether it points at the entity that states it, kind of a short reference
    "consumesApis": ("uses", False, "api"),
    "dependsOn": ("uses", False, None),
    "providesApis": ("provides", False, "api"),
    "dependencyOf": ("uses", True, None),
    "apiConsumedBy": ("uses", True, "component"),
    "apiProvidedBy": ("provides", True, "component"),
}
_COMPUTED = {"consumesApi": "consumesApis", "providesApi": "providesApis"}
_REFERENCE = re.compile(r"(?:([^:/]+):)?(?:([^/]+)/)?(.+)", re.DOTALL)
_SUBSTITUTIONS = ("$text", "$json", "$yaml", "$openapi", "$asyncapi")


@dataclass
class Entity:
    document: Document
    kind: str
    namespace: str
    name: str

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.namespace}/{self.name.lower()}"


def is_entity(body: dict[str, Any]) -> bool:
    """Kubernetes manifests have the same shape under another apiVersion."""
    version = keyword(body, "apiVersion")
    return "backstage.io/" in version or (not version and keyword(body, "kind") in KINDS and "metadata" in body)


def location_targets(body: dict[str, Any]) -> list[str]:
    """The catalogue API's own Locations record where it read from; what they held is in the same answer."""
    if keyword(body, "kind") != "location" or at(body, "metadata", "uid"):
        return []
    return [*names_in(body, "spec", "target"), *names_in(body, "spec", "targets")]


def read_entities(documents: list[Document], reading: Reading, references: References) -> None:
    entities = []
    for document in documents:
        kind, name = keyword(document.body, "kind"), string(document.body, "metadata", "name")
        if kind and kind not in KINDS:
            reading.skipped[f"Backstage {kind.capitalize()}"] += 1
        elif not (kind and name):
            reading.problems.append(f"{document.where}: a Backstage entity needs kind and metadata.name")
        else:
            document = _substituted(document, references)
            namespace = string(document.body, "metadata", "namespace").lower() or "default"
            entities.append(Entity(document, kind, namespace, name))
    catalogue = _Catalogue(entities, reading, references)
    for entity in entities:
        catalogue.add(entity)


class _Catalogue:
    def __init__(self, entities: list[Entity], reading: Reading, references: References) -> None:
        self.reading, self.references = reading, references
        self.known = {entity.id for entity in entities}
        self.stated: dict[tuple[int, str], set[str]] = defaultdict(set)
        """By entity, not by its id: repeats of one name each have their own."""
        self.implied: dict[tuple[str, str], set[str]] = defaultdict(set)
        self.used: set[str] = set()
        for entity in entities:
            self.relate(entity)

    def relate(self, entity: Entity) -> None:
        body = entity.document.body
        links = [(field, target) for field in RELATIONS for target in listed(body, "spec", field)]
        for relation in listed(body, "relations"):
            field = _COMPUTED.get(string(relation, "type"), string(relation, "type"))
            if field in RELATIONS:
                links.append((field, at(relation, "targetRef") or at(relation, "target")))
        for field, target in links:
            relation, inward, kind = RELATIONS[field]
            other = self.full_reference(target, kind, entity)
            if other is None or other.partition(":")[0] not in KINDS:
                self.references.report(entity.document, other or field, "it names no API, Resource or Component")
            elif other != entity.id:
                if inward:
                    self.implied[other, relation].add(entity.id)
                else:
                    self.stated[id(entity), relation].add(other)
                if relation == "uses":
                    self.used.add(entity.id if inward else other)

    def full_reference(self, target: Any, default_kind: str | None, entity: Entity) -> str | None:
        """Backstage wants a kind in `dependsOn`. People leave it out, so the name is looked up."""
        kind, namespace, name = _parts(target)
        if not name:
            return None
        rest = f"{namespace or entity.namespace}/{name}".lower()
        others = (k for k in ("component", "resource", "api") if f"{k}:{rest}" != entity.id)
        found = (k for k in others if f"{k}:{rest}" in self.known)
        return f"{(kind or default_kind or next(found, 'component')).lower()}:{rest}"

    def related(self, entity: Entity, relation: str) -> list[str]:
        return sorted(self.stated[id(entity), relation] | self.implied[entity.id, relation])

    def add(self, entity: Entity) -> None:
        body, where = entity.document.body, entity.document.where
        record, owner = _common(entity), _owner(entity)
        uses, provides = self.related(entity, "uses"), self.related(entity, "provides")
        status = STATUSES.get(keyword(body, "spec", "lifecycle"), "active")
        aliases = [entity.name] if entity.name != record["name"] else []
        service = record | {"provider": owner, "status": status, "aliases": aliases}
        if entity.kind != "component":
            self.reading.add_foreign(
                self.with_definition(service, entity) | {"depends_on": uses or None}, where, "service"
            )
            return
        offered = entity.id in self.used or (not provides and keyword(body, "spec", "type") in OFFERED_TYPES)
        own = self.reading.add_foreign(service, where, "service") if offered else None
        system = record | {"owner": owner, "services": uses, "exposes": provides}
        if draft := self.reading.add_foreign(system, where, "system"):
            draft.implements = own
            draft.mentions = {reference: _mention(reference) for reference in (*uses, *provides)}

    def with_definition(self, service: dict[str, Any], entity: Entity) -> dict[str, Any]:
        """The operations of an API, and its description if the entity has none."""
        document, api_type = entity.document, keyword(entity.document.body, "spec", "type")
        definition = at(document.body, "spec", "definition")
        try:
            if target := _substitution(definition):
                file = self.references.include(target, document)
                document, definition = replace(document, file=file), read_text(file)
            if api_type == "grpc":
                return service | {"operations": _procedures(string(definition))}
            if isinstance(definition, str) and re.search(r"\b(?:openapi|swagger|asyncapi)\b", definition):
                definition = next(iter(parse(definition, "definition")), None)
        except (NotFollowed, InvalidInput) as why:
            self.references.report(entity.document, target or "spec.definition", why)
        if not (isinstance(definition, dict) and is_api(definition)):
            return service | {"operations": []}
        return service | {
            "operations": read_operations(replace(document, body=definition), self.references),
            "description": service["description"] or string(definition, "info", "description"),
            "version": string(definition, "info", "version"),
        }


def _common(entity: Entity) -> dict[str, Any]:
    metadata, spec = mapping(entity.document.body, "metadata"), mapping(entity.document.body, "spec")
    source = string(metadata, "annotations", "backstage.io/source-location")
    links = [*(string(link, "url") for link in listed(metadata, "links")), source.partition("url:")[2]]
    details = {name: string(spec, name) for name in ("type", "lifecycle", "system", "subcomponentOf")}
    return {
        "id": entity.id,
        "name": string(metadata, "title") or entity.name,
        "description": string(metadata, "description"),
        "categories": names_in(metadata, "tags"),
        "url": next(filter(None, links), None),
        "backstage": {name: value for name, value in details.items() if value}
        | {"annotations": {key: string(value) for key, value in mapping(metadata, "annotations").items()}},
    }


def _owner(entity: Entity) -> str:
    """`team-a`, `group:team-a` and `group:default/team-a` are one owner."""
    body = entity.document.body
    computed = (at(link, "targetRef") for link in listed(body, "relations") if string(link, "type") == "ownedBy")
    _kind, namespace, name = _parts(next(computed, None) or at(body, "spec", "owner"))
    namespace = (namespace or entity.namespace).lower()
    return name if namespace == "default" or not name else f"{namespace}/{name}"


def _parts(reference: Any) -> tuple[str, str, str]:
    if isinstance(reference, dict):
        return string(reference, "kind"), string(reference, "namespace"), string(reference, "name")
    found = _REFERENCE.fullmatch(string(reference))
    kind, namespace, name = (part.strip() for part in found.groups("")) if found else ("", "", "")
    return kind, namespace, name


def _mention(reference: str) -> Mention:
    """An API that the catalogue lacks may have come from another source under its bare name."""
    _kind, namespace, name = _parts(reference)
    return Mention(name, (name,) if namespace == "default" else ())


def _procedures(protobuf: str) -> list[dict[str, str]]:
    names = dict.fromkeys(re.findall(r"^[ \t]*rpc\s+(\w+)", protobuf, re.MULTILINE))
    return [{"method": "RPC", "path": name, "summary": spell_out(name)} for name in names]


def _substitution(value: Any) -> str:
    return next(filter(None, (string(value, key) for key in _SUBSTITUTIONS)), "")


def _substituted(document: Document, references: References) -> Document:
    """With `$text`, `$json` and `$yaml` filled in, in the two levels that are read. A definition is read later."""

    def fill(value: Any) -> Any:
        if not (target := _substitution(value)):
            return value
        try:
            as_text = "$text" in value
            return (
                read_text(references.include(target, document)) if as_text else references.load(target, document).body
            )
        except (NotFollowed, InvalidInput) as why:
            references.report(document, target, why)
            return None

    sections = {name: mapping(fill(document.body.get(name))) for name in ("metadata", "spec")}
    filled = {
        name: {key: value if key == "definition" else fill(value) for key, value in section.items()}
        for name, section in sections.items()
    }
    return replace(document, body=document.body | filled)
