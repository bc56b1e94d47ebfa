"""Write graph/jars.txt, the Maven path and SHA-256 of each jar of the private Neo4j server.

python tools/pin_neo4j.py 5.26.30 5.24.0      # the server's version, then Browser's
"""

import sys
import tomllib
from pathlib import Path

import jgo


def pins(coordinates: str) -> list[str]:
    lock = tomllib.loads((Path(jgo.build(coordinates).path) / "jgo.lock.toml").read_text())
    return [pin(jar) for jar in lock["dependencies"]]


def pin(jar: dict[str, str]) -> str:
    name = "-".join(filter(None, (jar["artifactId"], jar["version"], jar.get("classifier"))))
    return f"{jar['groupId'].replace('.', '/')}/{jar['artifactId']}/{jar['version']}/{name}.jar {jar['sha256']}\n"


if __name__ == "__main__":
    server, browser = sys.argv[1:]
    lines = {*pins(f"org.neo4j:neo4j:{server}"), *pins(f"org.neo4j.client:neo4j-browser:{browser}")}
    (Path(__file__).parents[1] / "graph" / "jars.txt").write_text("".join(sorted(lines)))
