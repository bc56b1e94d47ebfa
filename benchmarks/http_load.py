"""`apiloom serve` on ProgrammableWeb: start-up, memory, throughput, what HTTP adds, and how soon an edit is found.

The clients run on the same cores as the server. Each request is a different one, and nothing caches answers.
"""

import asyncio
import http.client
import json
import os
import random
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import psutil
from common import parser, registry

from apiloom.app.training import train
from apiloom.app.workspace import Workspace
from apiloom.cli.output import print_table
from apiloom.engine.catalogue import Catalogue
from apiloom.engine.text import plain

CONNECTIONS = 8
KEY = secrets.token_hex(8)
Body = dict[str, Any]


def recommendations(catalogue: Catalogue, generator: random.Random) -> list[Body]:
    """The registry's own descriptions, with none, one or two of their services given. One in five asks for a stack."""
    systems = [catalogue.system(row) for row in range(len(catalogue.systems))]
    return [
        {
            "description": system["description"],
            "categories": system.get("categories", [])[: generator.randrange(2)],
            "services": system["services"][: generator.randrange(3)],
            "stack": generator.random() < 0.2,
        }
        for system in generator.sample(systems, len(systems))
        if system.get("description", "").strip()
    ]


def searches(catalogue: Catalogue, generator: random.Random) -> list[Body]:
    """Names, phrases, sentences and paragraphs in equal parts."""
    queries = []
    for row in generator.sample(range(len(catalogue.services)), len(catalogue.services)):
        service = catalogue.service(row)
        words = plain(service.get("description", "")).split()
        queries.append(generator.choice([service["name"], *(" ".join(words[2:end]) for end in (5, 18, 62))]))
    return [{"query": query} for query in dict.fromkeys(queries) if query.strip()]


@contextmanager
def serving(workspace: Workspace, workers: int) -> Iterator[tuple[int, psutil.Process, float]]:
    """Gives the port, the process, and the seconds until it was ready."""
    command = [sys.executable, "-m", "apiloom.cli.main", "serve", "--port", "0", "--workers", str(workers)]
    environment = workspace.settings.environment() | {"APILOOM_ADMIN_KEY": KEY}
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stdout.readline().rpartition(":")[2])
            with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                call(connection, "GET", "/readyz")
            yield port, psutil.Process(process.pid), time.perf_counter() - started
        finally:
            process.terminate()


def call(connection: http.client.HTTPConnection, method: str, path: str, body: Body | None = None) -> bytes:
    connection.request(method, path, body and json.dumps(body).encode(), {"Authorization": f"Bearer {KEY}"})
    response = connection.getresponse()
    answer = response.read()
    assert response.status < 300, (path, answer)
    return answer


def unshared_megabytes(server: psutil.Process) -> tuple[float, float]:
    """Of the largest worker, and of the process that takes in edits, which leads a process group of its own."""
    own = {child: child.memory_full_info().uss / 2**20 for child in server.children()}
    follower = next(own.pop(child) for child in list(own) if os.getpgid(child.pid) == child.pid)
    return max(own.values()), follower


async def load(port: int, path: str, bodies: list[Body], connections: int, seconds: float) -> dict[str, Any]:
    """Each connection sends its next request as soon as it has the answer to the last."""
    waiting, times, added, errors = iter(bodies), [], [], 0
    started = time.perf_counter()

    async def client() -> None:
        nonlocal errors
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while time.perf_counter() < started + seconds and (body := next(waiting, None)):
            data = json.dumps(body)
            sent = time.perf_counter()
            writer.write(
                f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(data)}\r\n\r\n{data}".encode()
            )
            head = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(head.partition(b"Content-Length: ")[2].split()[0]))
            times.append(1000 * (time.perf_counter() - sent))
            if head.startswith(b"HTTP/1.1 200"):
                added.append(times[-1] - float(answer.rpartition(b'"took_ms":')[2].strip(b"}").partition(b",")[0]))
            else:
                errors += 1
        writer.close()

    await asyncio.gather(*(client() for _ in range(connections)))
    return {
        "route": path,
        "connections": connections,
        "a second": round(len(times) / (time.perf_counter() - started)),
        "median ms": statistics.median(times),
        "p99 ms": float(np.percentile(times, 99)),
        "ms beyond took_ms": statistics.median(added) if connections == 1 else None,
        "errors": errors,
    }


def edit_seconds(port: int, edits: int) -> list[float]:
    """From sending a new service until a search finds it, then from deleting it until it is gone."""
    times = []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for _ in range(edits):
            name = f"Zy{secrets.token_hex(4)}"
            for method, body in (("PUT", {"description": f"{name} predicts harbour tides."}), ("DELETE", None)):
                started = time.perf_counter()
                call(connection, method, f"/api/v1/services/{name}", body)
                while True:
                    hits = json.loads(call(connection, "GET", f"/api/v1/search?q={name}"))["results"]
                    if any(hit["id"] == name for hit in hits) == (method == "PUT"):
                        break
                    time.sleep(0.05)
                times.append(time.perf_counter() - started)
    return times


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=10, help="How long each load lasts.")
    arguments.add_argument("--workers", type=int, default=2)
    chosen = arguments.parse_args()
    with registry(chosen.data / "programmableweb", chosen.homes) as workspace:
        if not workspace.models.exists():
            train(workspace)
        catalogue, generator = workspace.models.current().model.catalogue, random.Random(0)
        asked = {"recommend": recommendations(catalogue, generator), "search": searches(catalogue, generator)}
        with serving(workspace, chosen.workers) as (port, server, ready):
            rows = [
                asyncio.run(load(port, f"/api/v1/{route}", part, connections, chosen.seconds))
                for route, bodies in asked.items()
                for connections, part in ((1, bodies[:300]), (CONNECTIONS, bodies[300:]))
            ]
            edits = edit_seconds(port, 3)
            worker, follower = unshared_megabytes(server)
    print_table(rows)
    print(f"Ready in {ready:.1f} s. Unshared memory: {worker:.0f} MB a worker, {follower:.0f} MB for edits.")
    print(f"An edit shows in {statistics.median(edits):.1f} s at the median, and {max(edits):.1f} s at worst.")


if __name__ == "__main__":
    main()
