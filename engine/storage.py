"""Saving a model as arrays and JSON, and opening it memory-mapped. Nothing is pickled."""

import importlib
import json
import math
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

MANIFEST = "model.json"
ARRAYS = "arrays.bin"  # One file, because syncing and unmapping many would be most of a live edit's time.
ALIGNMENT = 64
QUICK_CHECK_BYTES = 128 << 20
"""How much of the arrays `load` compares with their checksums: about 60 ms of work."""
SEAL_BYTES = 4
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
            data = _bytes_of(np.ascontiguousarray(value))
            arrays.write(data)
            return {"array": offset, "dtype": value.dtype.str, "shape": value.shape, "crc": zlib.crc32(data)}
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
        contents = json.dumps(table).encode()
        arrays.write(_seal(contents))
    (folder / MANIFEST).write_bytes(contents)


def load(folder: Path, thorough: bool = False) -> Any:
    """Raises ValueError on damage. Unless `thorough`, the largest arrays of a large model go unchecked."""
    values: list[Any] = []
    contents = (folder / MANIFEST).read_bytes()
    # Copy-on-write keeps pages shared, and spares numba a second, read-only compilation of each kernel.
    arrays = np.memmap(folder / ARRAYS, mode="c")
    if arrays[-SEAL_BYTES:].tobytes() != _seal(contents):
        raise ValueError(f"{ARRAYS} is cut short, or {MANIFEST} is not its own")
    table = json.loads(contents)
    _check(arrays, [entry for entry in table if "array" in entry], math.inf if thorough else QUICK_CHECK_BYTES)

    def decode(reference: Any) -> Any:
        return values[reference[0]] if isinstance(reference, list) else reference

    def build(entry: dict[str, Any]) -> Any:
        if "array" in entry:
            return _array(arrays, entry)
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

    for entry in table:
        values.append(build(entry))
    return values[-1]


def _seal(contents: bytes) -> bytes:
    """The arrays' file ends with the JSON's checksum, so one comparison shows that either is cut or not the other's."""
    return zlib.crc32(contents).to_bytes(SEAL_BYTES)


def _check(arrays: np.ndarray, entries: list[dict[str, Any]], budget: float) -> None:
    """Positions come first, because the kernels follow them without checking bounds. Then the smallest."""
    found = [(_array(arrays, entry), entry["crc"]) for entry in entries]
    for array, crc in sorted(found, key=lambda pair: (pair[0].dtype not in (np.int32, np.int64), pair[0].nbytes)):
        if array.nbytes <= budget:
            budget -= array.nbytes
            if zlib.crc32(_bytes_of(array)) != crc:
                raise ValueError(f"{ARRAYS} does not match its checksums")


def _array(arrays: np.ndarray, entry: dict[str, Any]) -> np.ndarray:
    return np.frombuffer(arrays, entry["dtype"], math.prod(entry["shape"]), entry["array"]).reshape(entry["shape"])


def _bytes_of(array: np.ndarray) -> memoryview:
    return array.reshape(-1).view(np.uint8).data
