"""Precision of `duplicates` and `alternatives` on 50 model-labelled cases each, and how `duplicates` scales.

Cases come from the services whose id has an odd checksum; thresholds were set on the others.
A duplicate is right if both describe one product, whatever its version, protocol or package. An alternative is right
if a system could do its job with it; a doubtful pair is wrong.
A pair with no label is printed for labelling, and counts as wrong.
"""

import json
import random
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import parser, registry

from apiloom.app import questions
from apiloom.app.training import train
from apiloom.app.workspace import Workspace
from apiloom.engine.alternatives import NO_CLOSE_MATCH
from apiloom.engine.duplicates import find_duplicates

LABELS = Path(__file__).with_name("questions-labels.jsonl")
REGISTRIES = ("programmableweb", "formats/mcp")
CASES = 25
TOP = 3
Pair = tuple[str, str]


def sample(ids: list[str]) -> list[str]:
    """By a hash of the id, so that a change in the results replaces few of the cases."""
    held_out = (id for id in ids if zlib.crc32(id.encode()) % 2)
    return sorted(held_out, key=lambda id: random.Random(id).random())[:CASES]


def duplicate_pairs(workspace: Workspace) -> list[Pair]:
    """The first and last service of a group."""
    groups = [[service["id"] for service in g["services"]] for g in questions.duplicates(workspace, 100_000)["groups"]]
    last = {min(ids): max(ids) for ids in groups}
    print(f"  {len(groups)} groups")
    return [(id, last[id]) for id in sample(list(last))]


def alternative_lists(workspace: Workspace) -> Iterator[tuple[list[Pair], bool]]:
    """For retired services that were in use, or any where none is retired. Also whether the list claims to be close."""
    catalogue = workspace.models.current().model.catalogue
    wanted = catalogue.retired & (catalogue.use_counts > 0)
    for id in sample(
        [id for id, is_wanted in zip(catalogue.services.ids, wanted, strict=True) if is_wanted or not wanted.any()]
    ):
        answer = questions.alternatives(workspace, id, TOP)
        yield [(id, result["id"]) for result in answer["results"]], NO_CLOSE_MATCH not in answer["notes"]


def score(workspace: Workspace, question: str, pairs: list[Pair]) -> str:
    labels = {
        (label["service"], label["other"]): label["right"]
        for label in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
        if label["question"] == question
    }
    catalogue = workspace.models.current().model.catalogue
    for pair in pairs:
        if pair not in labels:
            texts = (catalogue.service(catalogue.services.rows[id]).get("description", "") for id in pair)
            print("  unlabelled:", json.dumps([question, *pair, *texts]))
    return f"{sum(labels.get(pair, False) for pair in pairs)} of {len(pairs)}"


def report(workspace: Workspace) -> None:
    print("  duplicates, right:", score(workspace, "duplicates", duplicate_pairs(workspace)))
    answers = list(alternative_lists(workspace))
    lists, firsts = [pairs for pairs, _ in answers], [pairs[0] for pairs, is_close in answers if pairs and is_close]
    print("  alternatives, first right where no warning is given:", score(workspace, "alternatives", firsts))
    print("  alternatives, first right:", score(workspace, "alternatives", [pairs[0] for pairs in lists if pairs]))
    print(f"  alternatives, first {TOP} right:", score(workspace, "alternatives", [p for ps in lists for p in ps]))
    print("  alternatives, none offered:", sum(not pairs for pairs in lists))


def scaling(services: list[dict[str, Any]]) -> None:
    """Copies under new names, which crowd every block as a real registry of that size would not."""
    for copies in (1, 10):
        many = [s | {"id": f"{s['id']}-{n}", "name": f"{s['name']} {n}"} for n in range(copies) for s in services]
        started = time.process_time()
        find_duplicates(many if copies > 1 else services)
        print(f"duplicates among {len(many):,} services: {time.process_time() - started:.1f} s")


def main() -> None:
    arguments = parser(__doc__).parse_args()
    for name in REGISTRIES:
        with registry(arguments.data / name, arguments.homes) as workspace:
            if not workspace.models.exists():
                train(workspace)
            print(name)
            report(workspace)
    lines = (arguments.data / "programmableweb" / "services.jsonl").read_text(encoding="utf-8").split("\n")
    scaling([json.loads(line) for line in lines if line])


if __name__ == "__main__":
    main()
