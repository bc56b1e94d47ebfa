"""The default search beside neo4j-graphrag's HybridRetriever, on one graph of ProgrammableWeb's services.

Each query is one sentence of a service. Category precision is over the other services that are returned.
"""

import json
import statistics
import subprocess
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from common import parser, registry

from apiloom.app.answers import respond
from apiloom.app.searching import SearchRequest, search
from apiloom.app.training import train
from apiloom.app.workspace import Workspace
from apiloom.cli.output import print_table
from apiloom.engine.arrays import top_k
from apiloom.engine.search.evaluation import DEPTH, Case, known_item_cases
from apiloom.engine.search.methods import WEIGHTS, best
from apiloom.engine.search.query import Query
from apiloom.engine.search.signals import Signals
from apiloom.graph.snapshots import read_snapshot

QUERIES = 500
WARM_UP = 1500
Job = list[tuple[str, list[float] | None]]
Answers = list[tuple[list[str], float]]


def ask_apiloom(workspace: Workspace, job: Job) -> Answers:
    answers = []
    for typed, vector in job:
        started = time.perf_counter()
        if vector is None:
            response = search(workspace, SearchRequest(query=typed, limit=DEPTH + 1, include_retired=True))
        else:
            model = workspace.models.current().model
            query = Query.of(model, typed)
            query.embedding = np.array(vector, np.float32)
            ranking = best(query, np.ones(len(model.catalogue.services), bool), DEPTH + 1)
            response = respond(workspace, model.catalogue, ranking, "best", started)
        answers.append(([hit["id"] for hit in response["results"]], 1000 * (time.perf_counter() - started)))
    return answers


def rank_only(workspace: Workspace, job: Job) -> Answers:
    """Without the reasons and best sentences, for which the peer has nothing."""
    model, answers = workspace.models.current().model, []
    for typed, vector in job:
        started = time.perf_counter()
        query = Query.of(model, typed)
        if vector is not None:
            query.embedding = np.array(vector, np.float32)
        rows = top_k(Signals.of(query).total(WEIGHTS), DEPTH + 1)
        answers.append(([model.catalogue.services.ids[row] for row in rows], 1000 * (time.perf_counter() - started)))
    return answers


class Peer:
    def __init__(self, python: str, workspace: Workspace) -> None:
        script = Path(__file__).with_name("search_peer.py")
        self.process = subprocess.Popen([python, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._send({"uri": workspace.graph.uri, "auth": ["neo4j", workspace.server.password], "depth": DEPTH + 1})
        described = "MATCH (service:Service)-[:DESCRIBED_BY]->(content) RETURN elementId(content), service.id"
        self.ids = dict(map(tuple, workspace.graph.driver.execute_query(described).records))

    def _send(self, message: Any) -> None:
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def ask(self, job: Job) -> Answers:
        self._send(job)
        answers = json.loads(self.process.stdout.readline())
        return [([self.ids[node] for node in answer["nodes"]], answer["ms"]) for answer in answers]


def measure(cases: list[Case], answers: Answers, categories: dict[str, list[str]]) -> dict[str, float]:
    first, same = [], []
    for case, (ids, _) in zip(cases, answers, strict=True):
        others = [id for id in ids if id != case.wanted][:DEPTH]
        first.append(ids[:1] == [case.wanted])
        same.append([categories[id] == categories[case.wanted] for id in others])
    return {
        "own service first": float(np.mean(first)),
        **{f"category P@{n}": float(np.mean([sum(marks[:n]) / n for marks in same])) for n in (1, DEPTH)},
        "median ms": statistics.median(took for _, took in answers),
    }


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--peer-python", required=True, help="One with neo4j-graphrag[sentence-transformers].")
    chosen = arguments.parse_args()
    # Without the systems, whose descriptions would share the peer's indexes and take places in its lists.
    with registry(chosen.data / "programmableweb" / "services.jsonl", chosen.homes) as workspace:
        if not workspace.models.exists():
            train(workspace)
        services = read_snapshot(workspace.graph, []).services
        cases = known_item_cases(services, seed=0, count=QUERIES + WARM_UP)["own sentence"]
        encode = workspace.models.current().model.sentence_vectors.encode
        with_vectors: Job = [(case.query, encode(case.query).tolist()) for case in cases]
        jobs = {"end to end": [(typed, None) for typed, _ in with_vectors], "vector given": with_vectors}
        peer = Peer(chosen.peer_python, workspace)
        sides = {
            "apiloom": partial(ask_apiloom, workspace),
            "apiloom, ranking only": partial(rank_only, workspace),
            "HybridRetriever": peer.ask,
        }
        for ask in sides.values():
            ask(jobs["vector given"][QUERIES:] + jobs["end to end"][-50:])
        categories = {service.id: service.categories[:1] for service in services}
        print_table(
            [
                {"timed": mode, "method": side, **measure(cases[:QUERIES], ask(job[:QUERIES]), categories)}
                for mode, job in jobs.items()
                for side, ask in sides.items()
            ]
        )
        peer.process.communicate()


if __name__ == "__main__":
    main()
