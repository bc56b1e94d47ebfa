"""Every query, as a commented `.cypher` file that also runs in Neo4j Browser."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def load(name: str) -> str:
    """The text of a query, by folder and name, such as `read/services`."""
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def statements(name: str) -> list[str]:
    """The parts of a file that holds several statements, each ended by a semicolon and a line break."""
    return [statement for statement in load(name).split(";\n") if statement.strip()]
