"""Saving a model as arrays and JSON, and opening it memory-mapped. Nothing is pickled."""

import importlib
import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

MANIFEST = "model.json"
ARRAYS = "arrays.bin"  # One file, because syncing and unmapping many would be most of a live edit's time.
ALIGNMENT = 64
_PLAIN = (str, int, float, bool, type(None))


@dataclass
class Texts:
    """A list of strings that workers share through the page cache, each decoded when it is asked for."""

    utf8: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        encoded = [text.encode() for text in texts]
        return cls(np.frombuffer(bytearray().join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> str:
        return self.utf8[self.starts[row] : self.starts[row + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        return (self[row] for row in range(len(self)))


def save(value: Any, folder: Path) -> None:
    """Write a tree of the engine's dataclasses, arrays, CSR matrices, lists, dicts and plain values."""
    shared: dict[int, int] = {}
    table: list[Any] = []
    alive = []  # An id is unique only while its object lives.

    def encode(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, _PLAIN):
            return value
        if id(value) not in shared:
            entry = describe(value)
            shared[id(value)] = len(table)
            table.append(entry)
            alive.append(value)
        return [shared[id(value)]]

    def describe(value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            offset = arrays.seek(arrays.tell() + ALIGNMENT - arrays.tell() % ALIGNMENT)
            arrays.write(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
            return {"array": offset, "dtype": value.dtype.str, "shape": value.shape}
        if isinstance(value, csr_array):
            return {"csr": [encode(part) for part in (value.data, value.indices, value.indptr)], "shape": value.shape}
        if isinstance(value, list | tuple):
            plain = all(type(item) in _PLAIN for item in value)
            return {"plain": value} if plain else {"list": [encode(item) for item in value]}
        if isinstance(value, dict):
            return {"keys": encode(list(value)), "values": encode(list(value.values()))}
        if is_dataclass(value) and type(value).__module__.startswith(f"{__package__}."):
            name = f"{type(value).__module__.removeprefix(f'{__package__}.')}:{type(value).__name__}"
            return {"class": name, "fields": {f.name: encode(getattr(value, f.name)) for f in fields(value) if f.init}}
        raise TypeError(f"A {type(value).__name__} cannot be part of a saved model.")

    with (folder / ARRAYS).open("wb") as arrays:
        encode(value)
        arrays.write(b"\0")  # An empty file cannot be mapped.
    (folder / MANIFEST).write_text(json.dumps(table), encoding="utf-8")


def load(folder: Path) -> Any:
    values: list[Any] = []
    # Copy-on-write keeps pages shared, and spares numba a second, read-only compilation of each kernel.
    arrays = np.memmap(folder / ARRAYS, mode="c")

    def decode(reference: Any) -> Any:
        return values[reference[0]] if isinstance(reference, list) else reference

    def build(entry: dict[str, Any]) -> Any:
        if "array" in entry:
            return np.frombuffer(arrays, entry["dtype"], math.prod(entry["shape"]), entry["array"]).reshape(
                entry["shape"]
            )
        if "csr" in entry:
            return csr_array(tuple(map(decode, entry["csr"])), shape=tuple(entry["shape"]))
        if "plain" in entry:
            return entry["plain"]
        if "list" in entry:
            return [decode(item) for item in entry["list"]]
        if "keys" in entry:
            return dict(zip(decode(entry["keys"]), decode(entry["values"]), strict=True))
        module, name = entry["class"].split(":")
        kind = getattr(importlib.import_module(f"{__package__}.{module}"), name)
        if not (isinstance(kind, type) and is_dataclass(kind)):
            raise ValueError(f"{entry['class']} is no part of a model")
        return kind(**{field: decode(reference) for field, reference in entry["fields"].items()})

    for entry in json.loads((folder / MANIFEST).read_text(encoding="utf-8")):
        values.append(build(entry))
    return values[-1]
