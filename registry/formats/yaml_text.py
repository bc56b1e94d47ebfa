"""YAML as plain data, built from the parser's events so that depth and aliases are limited before they cost anything.

Scalars stay text: YAML 1.1 would turn the version 1.10 into 1.1, and the name `no` into false.
"""

from dataclasses import dataclass
from typing import Any

import yaml

from ..errors import InvalidInput
from .documents import Located

MAX_DEPTH = 200
MAX_ALIASED_CHARACTERS = 50_000_000
"""How much text aliases may stand for in one file."""
NODE_CHARACTERS = 20
UNIQUE_KEY_DEPTH = 2
"""A repeated key is an error this near the top, where it means a lost `---`. Deep in a schema it harms nothing."""
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_ADVICE = {
    "\t": "indent with spaces, not tabs",
    ":\xa0": "a colon is followed by a no-break space",
    "```": "remove the ``` lines",
    "{{": "a template must be rendered first",
}
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(slots=True)
class _Open:
    """A mapping or sequence whose end has not been reached."""

    anchor: str | None
    line: int
    is_mapping: bool
    size_before: int
    items: list[Any]


def parse_yaml(content: str, file: str) -> list[Any]:
    """Each document that is not empty."""
    builder = _Builder(file)
    try:
        for event in yaml.parse(content, _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        context = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        nearby = "\n".join(content.split("\n", line)[max(0, line - 2) : line])
        advice = "".join(f"; {advice}" for sign, advice in _ADVICE.items() if sign in nearby)
        raise InvalidInput(f"{file}:{line}: not valid YAML: {error.problem}{context}{advice}") from None
    except yaml.reader.ReaderError as error:
        line = content.encode()[: error.position].count(b"\n") + 1
        raise InvalidInput(f"{file}:{line}: not valid YAML: {error.reason}") from None
    except UnicodeError:
        raise InvalidInput(f"{file}: not valid YAML: it holds half of a Unicode character") from None
    return [document for document in builder.stack[0].items if document is not None]


class _Builder:
    def __init__(self, file: str) -> None:
        self.file = file
        self.stack = [_Open(None, 1, False, 0, [])]
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = self.aliased = 0

    def take(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            before = self.size
            self.size += NODE_CHARACTERS + len(event.value)
            self.add(None if not event.style and event.value in _NULLS else event.value, event.anchor, before)
        elif isinstance(event, yaml.CollectionStartEvent):
            line = event.start_mark.line + 1  # type: ignore[union-attr]
            if len(self.stack) > MAX_DEPTH:
                raise InvalidInput(f"{self.file}:{line}: nested more than {MAX_DEPTH} levels deep")
            self.stack.append(_Open(event.anchor, line, isinstance(event, yaml.MappingStartEvent), self.size, []))
            self.size += NODE_CHARACTERS
        elif isinstance(event, yaml.CollectionEndEvent):
            ended = self.stack.pop()
            self.add(self.mapping(ended) if ended.is_mapping else ended.items, ended.anchor, ended.size_before)
        elif isinstance(event, yaml.AliasEvent):
            self.repeat(str(event.anchor), event.start_mark.line + 1)  # type: ignore[union-attr]

    def add(self, value: Any, anchor: str | None, size_before: int) -> None:
        self.stack[-1].items.append(value)
        if anchor:
            self.anchors[anchor] = value, self.size - size_before

    def repeat(self, anchor: str, line: int) -> None:
        if anchor not in self.anchors:
            raise InvalidInput(f"{self.file}:{line}: the alias *{anchor} is not defined before it, or contains itself")
        value, size = self.anchors[anchor]
        self.size += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_CHARACTERS:
            raise InvalidInput(f"{self.file}:{line}: aliases expand to over {MAX_ALIASED_CHARACTERS // 10**6} MB")
        self.stack[-1].items.append(value)

    def mapping(self, ended: _Open) -> Located:
        built = Located()
        built.line = ended.line
        merged = []
        for key, value in zip(ended.items[::2], ended.items[1::2], strict=True):
            if key == "<<":
                merged += value if isinstance(value, list) else [value]
            elif isinstance(key, str):
                if key in built and len(self.stack) <= UNIQUE_KEY_DEPTH:
                    advice = "Remove one, or put --- between documents."
                    raise InvalidInput(f"{self.file}:{ended.line}: the key {key[:60]!r} is given twice. {advice}")
                built[key.strip()] = value
        for other in merged:
            if isinstance(other, dict):
                built.update({key: value for key, value in other.items() if key not in built})
        return built
