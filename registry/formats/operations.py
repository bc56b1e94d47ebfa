"""The operations of OpenAPI and AsyncAPI documents."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..drafts import MAX_LIST_LENGTH
from .disk import References
from .documents import Document, listed, mapping, string

HTTP_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
MAX_SUMMARY_LENGTH = 300
MAX_PATH_LENGTH = 1000
"""Of a method too. Many operations can share one, and each stores it."""
MESSAGES_NAMED = 50
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_.-]+")


def read_operations(document: Document, references: References) -> list[dict[str, Any]]:
    body = document.body
    reader = _http if "asyncapi" not in body else _channels_v2 if string(body, "asyncapi") < "3" else _operations_v3
    found = [
        {
            "method": method[:MAX_PATH_LENGTH].upper(),
            "path": path[:MAX_PATH_LENGTH],
            "summary": summary[:MAX_SUMMARY_LENGTH],
        }
        for method, path, summary in islice(reader(document, references), MAX_LIST_LENGTH + 1)
    ]
    if len(found) > MAX_LIST_LENGTH:
        references.notes.append(f"{document.where}: kept the first {MAX_LIST_LENGTH:,} of its operations")
    return found[:MAX_LIST_LENGTH]


def spell_out(identifier: str) -> str:
    """`listPets` and `list_pets` as "list Pets" and "list pets"."""
    return _WORD_BREAK.sub(" ", identifier[:MAX_SUMMARY_LENGTH])[:MAX_SUMMARY_LENGTH].strip()


def _http(document: Document, references: References) -> Iterator[tuple[str, str, str]]:
    for section in ("paths", "webhooks", "x-webhooks"):
        for path, value in references.resolve(document.body.get(section), document)[0].items():
            if path.startswith("x-"):
                continue
            item, origin = references.resolve(value, document)
            operations = {method: item[method] for method in item if method.lower() in HTTP_METHODS}
            for method, operation in sorted((operations | mapping(item, "additionalOperations")).items()):
                operation = references.resolve(operation, origin)[0]
                yield method, path, _summary(operation) or _summary(item) or _from_id(operation)


def _channels_v2(document: Document, references: References) -> Iterator[tuple[str, str, str]]:
    for address, value in mapping(document.body, "channels").items():
        channel, origin = references.resolve(value, document)
        for action in ("publish", "subscribe"):
            if action in channel:
                operation = mapping(channel, action)
                messages = listed(operation, "message", "oneOf") or listed(operation, "message")
                said = _summary(operation) or _summary(channel) or _messages(messages, origin, references)
                yield action, address, said or _from_id(operation)


def _operations_v3(document: Document, references: References) -> Iterator[tuple[str, str, str]]:
    operations = mapping(document.body, "operations")
    for name, value in operations.items():
        operation, origin = references.resolve(value, document)
        channel, channel_origin = references.resolve(operation.get("channel"), origin)
        address = string(channel, "address") or string(operation, "channel", "$ref").rpartition("/")[2]
        said = (
            _summary(operation)
            or _summary(channel)
            or _messages(listed(operation, "messages"), origin, references)
            or _messages(list(mapping(channel, "messages").values()), channel_origin, references)
        )
        yield string(operation, "action"), address, said or spell_out(name)
    if not operations:
        for name, value in mapping(document.body, "channels").items():
            channel = references.resolve(value, document)[0]
            yield "channel", string(channel, "address") or name, _summary(channel)


def _messages(messages: list[Any], origin: Document, references: References) -> str:
    resolved = (references.resolve(message, origin)[0] for message in messages[:MESSAGES_NAMED])
    return " ".join(filter(None, (_summary(message) or spell_out(string(message, "name")) for message in resolved)))


def _summary(item: dict[str, Any]) -> str:
    said = string(item, "summary") or string(item, "title") or string(item, "description")
    return " ".join(said[: 2 * MAX_SUMMARY_LENGTH].partition("\n\n")[0].split())


def _from_id(operation: dict[str, Any]) -> str:
    return spell_out(string(operation, "operationId"))
