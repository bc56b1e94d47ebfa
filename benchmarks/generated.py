"""A registry several times the size of a real one, with its statistics and none of its texts.

python benchmarks/generated.py SOURCE TARGET [--times 10]

Each record takes its categories, length and date from a real one. Its text is a walk over the word pairs of that
category, with names and rare words coined anew so that the vocabulary keeps growing. Where the real system uses a
service, the generated one uses one of its descendants, the first far more often than the last, so hubs grow too.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from apiloom.engine.text import plain

NAME = "\0"
SYLLABLES = [start + vowel + end for start in "bdfgklmnprstvz" for vowel in "aeiou" for end in ("", "", "n", "r", "x")]
RARE = 2
VARIANTS = 3
NAMING_SHARE = 0.4
"""Of a system's services, how many its text names."""


def read(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]


class Writer:
    def __init__(self, records: list[dict], generator: random.Random) -> None:
        self.generator = generator
        self.coined: defaultdict[tuple[str, int], str] = defaultdict(self.coin)
        self.counts: Counter[str] = Counter()
        self.following: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for record in records:
            words, subject = self._words(record), self._subject(record)
            self.counts.update(word.strip(".,").lower() for word in words)
            for word, following in pairwise(["", *words, ""]):
                self.following[subject, word].append(following)

    def coin(self) -> str:
        return "".join(self.generator.choices(SYLLABLES, k=3))

    def text(self, like: dict, name: str) -> str:
        words, word, subject = [], "", self._subject(like)
        length = len(self._words(like))
        while len(words) < length:
            if word := self.generator.choice(self.following[subject, word]):
                variant = self.generator.randrange(VARIANTS) if self.counts[word.strip(".,").lower()] <= RARE else 0
                words.append(self.coined[word, variant] if variant else word)
        return " ".join(words).replace(NAME, name).rstrip(".,") + "." if words else ""

    @staticmethod
    def _words(record: dict) -> list[str]:
        brand = record["name"].split()[0]
        return [NAME if word == brand else word for word in plain(record.get("description", "")).split()]

    @staticmethod
    def _subject(record: dict) -> str:
        return next(iter(record.get("categories", ())), "")


def generate(source: Path, target: Path, times: int = 10) -> Path:
    generator = random.Random(0)
    real_services, real_systems = read(source / "services.jsonl"), read(source / "systems.jsonl")
    services, writer = {}, Writer(real_services, generator)
    for real in real_services:
        first, *rest = real["name"].split()
        for number in range(times):
            brand = writer.coined[first, number].title()
            services[real["id"], number] = {key: real[key] for key in ("categories", "status") if key in real} | {
                "id": f"service-{len(services)}",
                "name": " ".join([brand, *rest]),
                "description": writer.text(real, brand),
                "provider": brand if real.get("provider") else None,
            }
    systems, writer = [], Writer(real_systems, generator)
    zipf = [rank**-2 for rank in range(1, times + 1)]
    for real in real_systems * times:
        name = writer.coin().title()
        used = [services[id, generator.choices(range(times), zipf)[0]] for id in real["services"]]
        named = [service["name"] for service in used if generator.random() < NAMING_SHARE]
        description = writer.text(real, name) + (f" It uses {' and '.join(named[:3])}." if named else "")
        systems.append(
            {key: real[key] for key in ("categories", "created") if key in real}
            | {"id": f"system-{len(systems)}", "name": name, "description": description}
            | {"services": [service["id"] for service in used]}
        )
    target.mkdir(parents=True, exist_ok=True)
    for file, records in (("services.jsonl", services.values()), ("systems.jsonl", systems)):
        (target / file).write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return target


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--times", type=int, default=10)
    generate(**vars(parser.parse_args()))
