"""How long it takes to write what was learned to the graph, and to run each query of the library."""

import time
from itertools import islice

import numpy as np
from common import library_cases, median_ms, parser, registry
from neo4j_graphrag.indexes import create_vector_index, upsert_vectors

from apiloom.app.learned import write_model_to_graph
from apiloom.app.queries import run_library_query
from apiloom.app.status import status
from apiloom.app.training import train
from apiloom.cli.output import print_table
from apiloom.engine.arrays import unit_rows
from apiloom.engine.system_links import stored_requirement, system_links
from apiloom.graph.queries import busiest

RUNS = 20
SAMPLE = 500


def forget(workspace):
    """Leave the graph as an import does."""
    run = workspace.graph.driver.execute_query
    for (name,) in run("SHOW INDEXES YIELD name, type WHERE type IN ['VECTOR', 'FULLTEXT'] RETURN name").records:
        run("DROP INDEX $name", {"name": name})
    run("MATCH (content:Content) SET content = {text: content.text}")
    run("MATCH ()-[similar:SIMILAR_TO]->() DELETE similar")
    run("MATCH (node:Word|Topic|MetaPath) DELETE node")


def time_writing(workspace):
    published = workspace.models.current()

    def write(case):
        started = time.perf_counter()
        written = write_model_to_graph(workspace, published.model, published.manifest)
        return {"writing": case, "seconds": time.perf_counter() - started, **written}

    forget(workspace)
    workspace.close()
    workspace.server.stop()
    workspace.graph.claim()
    yield write("everything, on a freshly started server")
    yield write("again, unchanged")
    # What a training after an import finds: other topics and weights, and the same sentence vectors.
    workspace.graph.driver.execute_query("MATCH (n:Content|Word) SET n.topics_digest = 0")
    workspace.graph.driver.execute_query("MATCH (n:Word) SET n.vector_digest = 0")
    workspace.graph.driver.execute_query("MATCH ()-[similar:SIMILAR_TO]->() SET similar.score = 0")
    yield write("all but the sentence vectors")
    forget(workspace)
    yield write("everything, warm")


def time_peer(workspace):
    """The same Content vectors and their two indexes through neo4j-graphrag: no words, SIMILAR_TO or full text."""
    driver = workspace.graph.driver
    stored = {}
    for name in ("topics", "embedding"):
        text = "MATCH (n:Content) WHERE n[$name] IS NOT NULL RETURN elementId(n), n[$name]"
        stored[name] = driver.execute_query(text, {"name": name}).records
    forget(workspace)
    started = time.perf_counter()
    for name, rows in stored.items():
        for start in range(0, len(rows), 1000):
            ids, vectors = zip(*rows[start : start + 1000], strict=True)
            upsert_vectors(driver, list(ids), name, list(vectors))
        create_vector_index(driver, f"peer_{name}", "Content", name, len(rows[0][1]), "cosine")
    driver.execute_query("CALL db.awaitIndexes(3600)")
    seconds = time.perf_counter() - started
    vectors = sum(map(len, stored.values()))
    return {"writing": "neo4j-graphrag, Content vectors only", "seconds": seconds, "vectors": vectors, "systems": 0}


def scans(plan):
    found = (
        [plan["args"]["Details"]] if "LabelScan" in plan["operatorType"] or "AllNodes" in plan["operatorType"] else []
    )
    return found + [scan for child in plan.get("children", ()) for scan in scans(child)]


def time_library(workspace):
    print(f"Parameters: {busiest(workspace.graph)}")
    for name, query, values in library_cases(workspace):

        def run(_, name=name, values=values):
            return run_library_query(workspace, name, values)

        median_ms(run, range(RUNS))  # Warms the JVM.
        plan = workspace.graph.driver.execute_query(f"EXPLAIN {query.text}", values).summary.plan
        yield {
            "query": name,
            "ms": median_ms(run, range(RUNS)),
            "rows": len(run(0)["rows"]),
            "label scans": scans(plan),
        }


def recall_of_links(model):
    """The share of the exact nearest systems that the rescored candidates hold."""
    found = []
    for row, links in islice(enumerate(system_links(model)), 0, None, max(1, len(model.catalogue.systems) // SAMPLE)):
        exact = model.isrec.overall(stored_requirement(model, row), model.isrec.every_system)
        exact[row] = 0
        found.extend(exact[links.systems] >= np.sort(exact)[-model.isrec.neighbours] - 1e-6)
    return np.mean(found)


def recall_of_index(workspace, model):
    """The share of the exact ten nearest services that similar_services finds through the vector index."""
    services, found = model.catalogue.services, []
    vectors = unit_rows(model.sentence_vectors.services[:])
    for row in np.random.default_rng(0).permutation(len(services))[:SAMPLE]:
        exact = np.where(model.catalogue.retired, -1, vectors @ vectors[row])
        exact[row] = -1
        hits = run_library_query(workspace, "similar_services", {"service": services.ids[row]})["rows"]
        found.append(sum(exact[services.rows[hit["id"]]] >= np.sort(exact)[-10] - 1e-5 for hit in hits) / 10)
    return np.mean(found)


def main():
    arguments = parser(__doc__).parse_args()
    with registry(arguments.data / "programmableweb", arguments.homes) as workspace:
        if status(workspace)["stale"] or not workspace.graph.claim()["model"]:
            train(workspace)
        model = workspace.models.current().model
        peer = time_peer(workspace)
        print_table([*time_writing(workspace), peer])
        print_table(list(time_library(workspace)))
        print(f"SIMILAR_TO holds {recall_of_links(model):.2%} of the exact nearest systems.")
        print(f"similar_services finds {recall_of_index(workspace, model):.2%} of the exact ten nearest.")


if __name__ == "__main__":
    main()
