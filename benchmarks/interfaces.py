"""Every feature through the command line, HTTP, the pages and Cypher, at three sizes.

python benchmarks/interfaces.py --data DIR [--size example|programmableweb|tenfold]... [--homes DIR]

A home that `--homes` kept is not imported or trained again.
"""

import http.client
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import quote

from common import library_cases, median_ms, parser, run_command
from generated import generate
from http_load import call, edit_seconds, recommendations, searches, serving, unshared_megabytes

from apiloom.app.demo import EXAMPLE
from apiloom.app.queries import run_library_query
from apiloom.app.settings import Settings
from apiloom.app.training import take_snapshot, workbench
from apiloom.app.workspace import Workspace
from apiloom.cli.output import print_table
from apiloom.engine.corpus import record_text
from apiloom.engine.encoder import EncoderFiles, load_encoder
from apiloom.engine.options import DEFAULT_SENTENCE_MODEL
from apiloom.engine.sentence_vectors import encoder_text
from apiloom.graph.queries import busiest

SIZES = ("example", "programmableweb", "tenfold")
ENCODED = 1000
REQUESTS = 200
SECONDS_A_FEATURE = 3
Figures = Iterator[tuple[str, float]]


def files_of(size: str, data: Path, scratch: Path) -> list[Path]:
    folder = EXAMPLE if size == "example" else data / "programmableweb"
    return sorted((generate(folder, scratch / size) if size == "tenfold" else folder).glob("*.jsonl"))


def building(workspace: Workspace, files: list[Path], scratch: Path) -> Figures:
    def timed(name: str, *arguments: object) -> Figures:
        seconds, own, together = run_command(workspace, *arguments)
        yield from {f"{name} (s)": seconds, f"{name}, peak (GB)": own, f"{name}, with Neo4j (GB)": together}.items()

    yield "db start (s)", run_command(workspace, "db", "start").seconds
    yield from timed("import", "import", *files)
    yield "import, unchanged (s)", run_command(workspace, "import", *files).seconds
    snapshot = take_snapshot(workspace, [])
    texts = [encoder_text(record_text(record)) for record in (*snapshot.services, *snapshot.systems)]
    encoder, sample = load_encoder(EncoderFiles.find(DEFAULT_SENTENCE_MODEL)), texts[:: 1 + len(texts) // ENCODED]
    started = time.perf_counter()
    encoder.encode_all(sample, None)
    yield "encoding all texts, from a sample (s)", (time.perf_counter() - started) * len(texts) / len(sample)
    encoder.encode_all(texts, workbench(workspace).vector_cache)
    edited = [*random.Random(0).sample(snapshot.services, 5), *random.Random(0).sample(snapshot.systems, 5)]
    del snapshot, texts
    yield from timed("train", "train")
    edits = (record.as_json() | {"description": f"{record.description} It also predicts tides."} for record in edited)
    (scratch / "edits.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in edits))
    yield "import of ten edits (s)", run_command(workspace, "import", scratch / "edits.jsonl").seconds
    yield "train after ten edits (s)", run_command(workspace, "train").seconds


def command_line(workspace: Workspace, scratch: Path) -> Figures:
    hubs, requirement = busiest(workspace.graph), "Show houses for sale on a map. Text me when a new one is listed."
    commands = {
        "--help": ["--help"],
        "recommend": ["recommend", requirement],
        "recommend --stack": ["recommend", requirement, "--stack", "--with", hubs["service"]],
        "search": ["search", "geocode an adress"],
        "classify": ["classify", requirement],
        "nearest": ["nearest", requirement],
        "topics": ["topics"],
        "similar": ["similar", hubs["system"]],
        "alternatives": ["alternatives", hubs["service"]],
        "impact": ["impact", hubs["service"]],
        "duplicates": ["duplicates"],
        "cypher": ["cypher", "used_together", "--param", f"service={hubs['service']}"],
        "status": ["status"],
        "export": ["export", scratch / "export"],
    }
    for name, arguments in commands.items():
        times = [run_command(workspace, *arguments).seconds]
        while len(times) < 3 and sum(times) < 2 * SECONDS_A_FEATURE:
            times.append(run_command(workspace, *arguments).seconds)
        yield f"{name} (s)", statistics.median(times)


def over_http(workspace: Workspace) -> Figures:
    catalogue, generator = workspace.models.current().model.catalogue, random.Random(0)
    asked, queries = recommendations(catalogue, generator)[:REQUESTS], searches(catalogue, generator)[:REQUESTS]
    services = generator.choices(catalogue.services.ids, catalogue.use_counts + 0.1, k=REQUESTS)
    systems = generator.choices(catalogue.systems.ids, k=REQUESTS)
    categories = generator.choices(catalogue.categories.ids, catalogue.service_categories.sum(axis=0), k=REQUESTS)
    posts = {
        "/recommend": [body | {"stack": False} for body in asked],
        "/recommend?stack": [body | {"stack": True} for body in asked],
        "/recommend?isrec": [body | {"stack": False, "method": "isrec"} for body in asked],
        "/search": queries,
        "/classify": [{"description": body["query"]} for body in queries],
        "/nearest": [{"text": body["query"]} for body in queries],
    }
    gets = {
        "/api/v1/similar?kind=system&id=": systems,
        "/api/v1/alternatives?id=": services,
        "/api/v1/impact?kind=service&id=": services,
        "/api/v1/services/": services,
        "/api/v1/services?category=": categories,
        "/api/v1/neighbourhood?kind=service&id=": services,
        "/api/v1/queries/used_together?service=": services,
        **{path: [""] * REQUESTS for path in ("/api/v1/topics", "/api/v1/stats", "/api/v1/systems", "/overview")},
        "/?q=": [body["description"][:500] for body in asked],
        "/search?q=": [body["query"] for body in queries],
        "/services/": services,
        "/systems/": systems,
        "/categories/": categories,
    }
    with serving(workspace, 2) as (port, server, ready):
        yield "serve is ready (s)", ready
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            for name, bodies in posts.items():
                path = f"/api/v1{name.partition('?')[0]}"
                yield f"POST {name} (ms)", _median(partial(call, connection, "POST", path), bodies)
            for start, ends in gets.items():
                paths = [start + quote(end, safe="") for end in ends]
                yield f"GET {start} (ms)", _median(partial(call, connection, "GET"), paths)
        yield "a worker's own memory (MB)", unshared_megabytes(server)[0]
        yield "an edit is found (s)", statistics.median(edit_seconds(port, 1))


def in_cypher(workspace: Workspace) -> Figures:
    for name, _, values in library_cases(workspace):
        yield f"{name} (ms)", _median(partial(run_library_query, workspace, name), [values] * 15)


def _median(work: Callable, inputs: list) -> float:
    """After one call to warm up. A slow feature gets fewer inputs."""
    work(inputs[0])
    deadline = time.perf_counter() + SECONDS_A_FEATURE
    return median_ms(work, (item for n, item in enumerate(inputs[1:]) if n < 3 or time.perf_counter() < deadline))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--size", action="append", choices=SIZES)
    chosen = arguments.parse_args()
    sizes, rows = chosen.size or SIZES, {}
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            workspace = Workspace(Settings((chosen.homes or scratch / "homes").absolute() / size))
            parts = {"command": command_line(workspace, scratch), "HTTP": over_http(workspace)}
            if not workspace.models.exists():
                parts = {"building": building(workspace, files_of(size, chosen.data, scratch), scratch)} | parts
            try:
                for interface, figures in (parts | {"Cypher": in_cypher(workspace)}).items():
                    for feature, figure in figures:
                        print(f"{size}, {interface}, {feature}: {figure:.2f}", flush=True)
                        blank = {"interface": interface, "feature": feature, **dict.fromkeys(sizes)}
                        rows.setdefault((interface, feature), blank)[size] = round(figure, 2)
            finally:
                workspace.close()
                workspace.server.stop()
    print_table(list(rows.values()))


if __name__ == "__main__":
    main()
