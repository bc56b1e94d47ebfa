"""docker-compose.yml keeps the private server's guards. No container is started."""

from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_ports_are_on_loopback_and_every_service_is_checked_and_kept():
    for service in SERVICES.values():
        assert all(port.startswith("127.0.0.1:") for port in service["ports"])
        assert service["healthcheck"]["test"] and service["volumes"]


def test_no_secret_has_a_default():
    values = [pair for service in SERVICES.values() for pair in service["environment"].items()]
    secrets = [value for name, value in values if name.endswith(("_AUTH", "_PASSWORD", "_KEY"))]
    assert len(secrets) == 5 and all(":?" in value for value in secrets)


def test_neo4j_has_the_guards_of_the_private_server():
    lines = (ROOT / "graph" / "neo4j.conf").read_text().splitlines()
    private = dict(line.split("=", 1) for line in lines if line and not line.startswith("#"))
    guards = [
        name for name in private if any(word in name for word in ("report", "telemetry", "policy_", "csv", "block"))
    ]
    assert len(guards) == 5
    for name in guards:
        assert SERVICES["neo4j"]["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == private[name]
