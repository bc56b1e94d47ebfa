"""Seeded mutations, and a loop that reports each kind of fault once.

APILOOM_FUZZ_SECONDS=600 runs a fuzzer for that long, and also stops any case that takes too much time or memory.
APILOOM_FUZZ_SEED=7 gives other cases, and APILOOM_FUZZ_CASE=123 runs one of them alone.
"""

import itertools
import json
import os
import random
import re
import signal
import time
import traceback
from contextlib import contextmanager

import psutil
import pytest

# Read on import: the suite removes APILOOM_ variables before the first test.
SECONDS = float(os.environ.get("APILOOM_FUZZ_SECONDS", 0))
SEED = os.environ.get("APILOOM_FUZZ_SEED", "0")
CASE = os.environ.get("APILOOM_FUZZ_CASE")
MAX_CPU_SECONDS, MAX_GROWTH_BYTES = 8, 500_000_000
"""Of one case, whose input has a few megabytes at most."""

TEXTS = [
    *(
        "",
        " ",
        "\0",
        "a\0b",
        "\n",
        "\r",
        "\t",
        "\x1b[31m",
        "\x7f",
        "\x85",
        "\xa0",
        "\u200b",
        "\u2028",
        "\ufeff",
        "\uffff",
    ),
    *("\ud800", "a\udfffb", "İ", "ß", "ΑΣ", "ﬃ", "\ufdfa", "\u0958", "e\u0301", "😀", "支付", "שלום", "²", "٣", "Ａ"),
    *("-1", "0", "1.0", "1e999", "NaN", "-inf", "9" * 30, "0x10", "true", "null", "n/a", "#REF!", "Total"),
    *("0000-00-00", "0001-01-01", "9999-12-31T23:59:59-23:59", "31/02/2024", "01/02/03", "1 Jan 0999"),
    *(".", "..", "/", "//", "a/../b", "\\", "%", "%00", "%ff", "%2F", "#", "#/", "?", "*", "**/*", "~", "a~0123abcd"),
    *("'", '"', "`", "[", "]", "[]", "['a', 1]", "[{1}]", "{", "{{7*7}}", "{0}", "%s", "<b>", "&", "(", "$x", "a:b/c"),
    *("AND", "OR", "NOT a", "a^", "a~9", "|", ";", ",", "###", "<<", "the", "http://[", "https://example.com:x"),
    *("apiVersion", "openapi", "info", "services", "$ref", "[1if 1else 2]", "['\\d']"),
]
RUNS = [
    *" \t\na1A.,/#*([{-_:;|'\\%~",
    "\u0315\u0300",
    "İ",
    "\u0958",
    "\ufdfa",
    "😀",
    "a ",
    "a.",
    "a,",
    "a|",
    "1.",
    " v1",
    "aB",
]
LENGTHS = [3, 30, 250, 499, 500, 501, 1000, 4400, 9990, 60_000, 150_000]
LITERALS = [
    *("9" * 5000, "1e999", "-0.0", '"\\U00110000"', '{"a": 1, "a": 2}', "&a [*a]", "*missing", "!!binary x", "{<<: 1}"),
    *("{[a]: b}", "[&a [x, x, x], &b [*a, *a, *a], &c [*b, *b, *b], {<<: *c}]"),
    "[&n0 x, " + ", ".join(f"&n{n + 1} [*n{n}, *n{n}, *n{n}]" for n in range(30)) + "]",
    *("[" * depth + "]" * depth for depth in (60, 63, 190, 900, 50_000)),
    *('{"a":' * depth + "1" + "}" * depth for depth in (61, 190, 900)),
]
"""What no serialiser would write. In a value, the text LITERAL3X stands for one of them."""
SCALARS = [None, True, False, 0, -1, 1, 101, 2**31, 2**63, -(2**64), 10**400, 0.5, 1e308, float("nan"), float("inf")]


def odd_text(rng, text=""):
    match rng.randrange(6):
        case 0 | 1:
            return rng.choice(TEXTS)
        case 2:
            return rng.choice(RUNS) * rng.choice(LENGTHS)
        case 3:
            piece = rng.choice(RUNS) * rng.choice(LENGTHS) + rng.choice([*TEXTS, *["\n."] * 10])
        case _:
            piece = rng.choice(TEXTS)
    cut = rng.choice([0, len(text), rng.randint(0, len(text))])
    return text[:cut] + piece + text[cut:]


def mutated(rng, value):
    """A copy of JSON-like data with a few changes. Parts of it reappear elsewhere, as keys and as values."""
    parts = list(_parts(value))
    for _ in range(rng.choice([1, 1, 1, 2, 2, 4, 8])):
        value = _changed_at(rng, value, rng.choice(parts)[0], parts)
    return value


def _parts(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _parts(value[key], (*path, key))


def _changed_at(rng, value, path, parts):
    if path and isinstance(value, dict | list) and path[0] in (value if isinstance(value, dict) else range(len(value))):
        copy = value.copy()
        copy[path[0]] = _changed_at(rng, value[path[0]], path[1:], parts)
        return copy
    other_path, other = rng.choice(parts)
    if rng.random() < 0.3 or not (value and isinstance(value, str | list | dict)):
        literal = f"LITERAL{rng.randrange(len(LITERALS))}X"
        return rng.choice([*rng.sample(SCALARS, 3), other, other, literal, [], {}, [value], {"name": value}])
    if isinstance(value, str):
        return odd_text(rng, value)
    size = len(json.dumps(value))
    many = min(rng.choice([2, 2, 2, 30, 30, 1000, 11_000]), 400_000 // size + 1)
    if isinstance(value, list):
        return rng.choice([value[1:], [*value, other], value * many, [_numbered(value[0], n) for n in range(many)]])
    key = rng.choice(list(value))
    rest = {name: item for name, item in value.items() if name != key}
    copies = {f"{key}{n}": value[key] for n in range(many)}
    moved = {str(other_path[-1]) if other_path else "": other}
    return rng.choice([rest, rest | {odd_text(rng, key): value[key]}, value | copies, value | moved])


def _numbered(value, number):
    """A near copy, in which the last text differs."""
    if isinstance(value, dict) and (keys := [key for key in value if isinstance(value[key], str | dict)]):
        return value | {keys[-1]: _numbered(value[keys[-1]], number)}
    return f"{value}{number}" if isinstance(value, str) else value


def with_literals(text):
    return re.sub(r'"?LITERAL(\d{1,2})X"?', lambda found: LITERALS[int(found[1]) % len(LITERALS)], text, count=5)


def as_json(value):
    return with_literals(json.dumps(value))


def as_bytes(text):
    return text.encode(errors="surrogatepass")


def damaged(rng, data):
    """The bytes with a few of them changed, cut, repeated or added."""
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 1, 4, 40, len(data)])
        piece = rng.choice([b"", rng.randbytes(1), bytes([rng.randrange(128)]), as_bytes(odd_text(rng)), None])
        data = data[:start] + (data[start:end][:200] * rng.choice([2, 300]) if piece is None else piece) + data[end:]
    return data


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def faults_of(check, cases):
    """Calls `check` with a random generator for each case, and gives the first case of each kind of failure."""
    deadline = time.monotonic() + SECONDS
    timed = itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count())
    faults, count = {}, 0
    for case in [int(CASE)] if CASE else timed if SECONDS else range(cases):
        count += 1
        try:
            with _watchdog():
                check(random.Random(f"{SEED}:{case}"))
        except (Exception, pytest.fail.Exception) as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
            own = [frame for frame in frames if "/lib/python" not in frame.filename][-1]
            if (kind := f"{type(error).__name__} at {own.filename}:{own.lineno}") not in faults:
                faults[kind] = f"APILOOM_FUZZ_SEED={SEED} APILOOM_FUZZ_CASE={case}: {kind}: {str(error)[:400]!a}"
                print(faults[kind], *traceback.format_list(frames[-4:]), sep="\n", flush=True)
    print(f"{count:,} cases in {time.monotonic() - deadline + SECONDS:.0f} s")
    return list(faults.values())


@contextmanager
def _watchdog():
    """Only in a timed run, so that an ordinary one does not depend on the machine's speed."""
    if not SECONDS:
        yield
        return
    process = psutil.Process()
    started, memory = time.process_time(), process.memory_info().rss

    def look(*_):
        if time.process_time() - started > MAX_CPU_SECONDS:
            pytest.fail("too much time")
        if process.memory_info().rss - memory > MAX_GROWTH_BYTES:
            pytest.fail("too much memory")

    signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.25, 0.25)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
