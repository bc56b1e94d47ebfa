"""Every query, as a commented `.cypher` file that also runs in Neo4j Browser."""

import json
import re
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
_EXAMPLE = re.compile(r":param (\w+) => (.+)")
_NEEDS_TRAINING = "Needs `apiloom train`."


@cache
def load(name: str) -> str:
    """The text of a query, by folder and name, such as `read/services`."""
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def exists(name: str) -> bool:
    return (FOLDER / f"{name}.cypher").is_file()


def statements(name: str) -> list[str]:
    """The parts of a file that holds several statements, each ended by a semicolon and a line break."""
    return [statement for statement in load(name).split(";\n") if statement.strip()]


@dataclass(frozen=True)
class LibraryQuery:
    """A file of `library/`. Its opening comment gives a purpose, details, and a `:param` line for each parameter."""

    name: str
    purpose: str
    details: str
    examples: dict[str, Any]
    needs_training: bool
    body: str

    @classmethod
    def read(cls, name: str) -> "LibraryQuery":
        lines = load(f"library/{name}").splitlines()
        header = [line.removeprefix("// ") for line in takewhile(lambda line: line.startswith("//"), lines)]
        header = header[: max((end for end, line in enumerate(header, 1) if _EXAMPLE.match(line)), default=len(header))]
        examples = {found[1]: json.loads(found[2]) for line in header if (found := _EXAMPLE.match(line))}
        purpose, *details = (line for line in header if not _EXAMPLE.match(line))
        return cls(
            name, purpose, " ".join(details), examples, _NEEDS_TRAINING in details, "\n".join(lines[len(header) :])
        )

    @property
    def text(self) -> str:
        return load(f"library/{self.name}")

    def with_values(self, values: dict[str, Any]) -> str:
        """The query with these values, or else its examples, written in, to run without setting parameters."""
        chosen = self.examples | values
        return re.sub(r"\$(\w+)", lambda found: literal(chosen[found[1]]), self.body)


@cache
def library() -> dict[str, LibraryQuery]:
    return {file.stem: LibraryQuery.read(file.stem) for file in sorted((FOLDER / "library").glob("*.cypher"))}


def literal(value: str | int) -> str:
    """Cypher reads JSON's strings and numbers. It expands \\u first, so a text's own backslashes are kept from a u."""
    return json.dumps(value, ensure_ascii=False).replace("\\\\u", "\\\\\\u0075")
