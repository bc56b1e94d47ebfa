"""PathSim from the engine, from one Cypher query, and from walking every path, on random graphs."""

import random

import numpy as np
import pytest
from support import import_dicts, query

from apiloom.engine.requirement import Requirement
from apiloom.engine.similarities import SIMILARITIES, Ingredients
from apiloom.graph.snapshots import read_snapshot
from apiloom.registry.metapaths import PAPER_PATHS, MetaPath

# One MATCH a hop, because a single MATCH never walks a relationship twice and would lose the self-paths.
WHOLE_PATHS = {
    "p1": "MATCH (a)-[:LABELED_WITH]->(c:Category) MATCH (c)<-[:LABELED_WITH]-(b)",
    "p3": "MATCH (a)-[:USES]->(s) MATCH (s)<-[:USES]-(b)",
    "p4": "MATCH (a)-[:USES]->(s) MATCH (s)-[:LABELED_WITH]->(c) MATCH (c)<-[:LABELED_WITH]-(t) MATCH (t)<-[:USES]-(b)",
    "p6": "MATCH (a)-[:USES]->(s) MATCH (s)<-[:PROVIDES]-(p) MATCH (p)-[:PROVIDES]->(t) MATCH (t)<-[:USES]-(b)",
}


def random_records(seed):
    chance = random.Random(seed)
    services = {
        f"s{n}": {
            "categories": chance.sample("ABCDE", chance.randint(0, 3)),
            "provider": chance.choice([None, "P", "Q"]),
        }
        for n in range(8)
    }
    systems = {
        f"m{n}": {
            "categories": chance.sample("ABCDE", chance.randint(0, 3)),
            "services": chance.sample(sorted(services), chance.randint(0, 4)),
            "exposes": chance.sample(sorted(services), 1),
        }
        for n in range(10)
    }
    return services, systems


def walked(name, services, a, b):
    if name == "p1":
        return sum(x == y for x in a["categories"] for y in b["categories"])
    pairs = [(s, t) for s in a["services"] for t in b["services"]]
    if name == "p3":
        return sum(s == t for s, t in pairs)
    if name == "p4":
        return sum(x == y for s, t in pairs for x in services[s]["categories"] for y in services[t]["categories"])
    return sum(services[s]["provider"] == services[t]["provider"] is not None for s, t in pairs)


def by_walking(name, services, systems):
    paths = np.array([[walked(name, services, a, b) for b in systems.values()] for a in systems.values()])
    return 2 * paths / np.maximum(paths.diagonal()[:, None] + paths.diagonal(), 1)


def by_cypher(name, workspace):
    def paths(a, b):
        return f"COUNT {{ {WHOLE_PATHS[name].replace('(a)', f'({a})').replace('(b)', f'({b})')} }}"

    text = f"""MATCH (x:System), (y:System)
               WITH x, y, {paths("x", "y")} AS between, {paths("x", "x")} + {paths("y", "y")} AS own
               RETURN CASE own WHEN 0 THEN 0 ELSE 2.0 * between / own END AS pathsim ORDER BY x.id, y.id"""
    return np.reshape([row["pathsim"] for row in query(workspace, text)], (10, 10))


def by_engine(name, snapshot):
    similarity = SIMILARITIES[name](Ingredients(snapshot, *[None] * 5))
    rows = []
    for system in snapshot.systems:
        categories = np.array([snapshot.categories.index(name) for name in system.categories], int)
        services = np.array([snapshot.keys("Service").index(id) for id in system.services], int)
        rows.append(similarity.scores(Requirement("", np.array([], int), categories, services), np.arange(10)))
    return np.array(rows)


@pytest.mark.parametrize("seed", range(3))
def test_three_ways_agree(workspace, seed):
    services, systems = random_records(seed)
    import_dicts(workspace, [{"id": id, **fields} for id, fields in (services | systems).items()])
    snapshot = read_snapshot(workspace.graph, map(MetaPath.parse, PAPER_PATHS))
    for name in PAPER_PATHS:
        expected = by_walking(name, services, systems)
        assert set(expected.diagonal()) <= {0, 1} and expected.diagonal().any()
        np.testing.assert_allclose(by_cypher(name, workspace), expected, err_msg=name)
        np.testing.assert_allclose(by_engine(name, snapshot), expected, rtol=1e-6, err_msg=name)
