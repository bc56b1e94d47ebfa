"""Sentence vectors from a transformer in ONNX format, mean-pooled."""

import hashlib
import os
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..registry.errors import Unavailable
from ..registry.progress import Progress, silent
from .arrays import unit_rows

MAX_TOKENS = 128
WEIGHT_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
CHUNK = 2000


@dataclass(frozen=True)
class EncoderFiles:
    name: str
    weights: str
    tokenizer: str
    checksum: str

    @classmethod
    def find(cls, name: str) -> "EncoderFiles":
        """In a folder, or in a Hugging Face repository, which is downloaded once."""
        weights, tokenizer = _find(name, WEIGHT_FILES), _find(name, ["tokenizer.json"])
        checksum = hashlib.sha256(weights.read_bytes() + tokenizer.read_bytes()).hexdigest()[:16]
        return cls(name, str(weights), str(tokenizer), checksum)


def _find(name: str, files: Sequence[str]) -> Path:
    folder = Path(name).expanduser().absolute()
    cause = f"it has no {' or '.join(files)}"
    if folder.is_dir():
        for file in files:
            if (folder / file).is_file():
                return folder / file
    else:
        from huggingface_hub import errors, hf_hub_download

        for offline in (True, False):
            for file in files:
                try:
                    return Path(hf_hub_download(name, file, local_files_only=offline))
                except errors.RemoteEntryNotFoundError:
                    continue
                except (OSError, ValueError) as error:
                    if not offline:
                        cause = f"it is no folder, and the download failed ({str(error).strip().splitlines()[0]})"
                        raise Unavailable(f"The sentence model {name!r} is not available: {cause}.") from error
    raise Unavailable(f"The sentence model {name!r} is not available: {cause}.")


class Encoder:
    def __init__(self, files: EncoderFiles) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Its uploader starts on import.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.files = files
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Calls side by side use the cores better than threads within a call.
        try:
            tokenizer = Tokenizer.from_file(files.tokenizer)
            self._session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library's errors share a base class.
            raise Unavailable(f"The sentence model {files.name!r} cannot be loaded: {error}") from error
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._inputs = [node.name for node in self._session.get_inputs()]

    def encode(self, text: str) -> np.ndarray:
        """A vector of length one. Int8 scales are set for each call, so a batch would let texts affect each other."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit_rows(self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0].mean(axis=0))

    def encode_all(self, texts: Sequence[str], cache_folder: Path | None, progress: Progress = silent) -> np.ndarray:
        """texts x dimensions, on every core. Texts found in the cache are not encoded again."""
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
        with closing(self._open_cache(cache_folder)) as store, ThreadPoolExecutor(os.cpu_count()) as pool:
            rows = (store.execute("SELECT key, vector FROM vectors WHERE key = ?", (key,)).fetchone() for key in keys)
            found = dict(filter(None, rows))
            missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in found}.items())
            for first in range(0, len(missing), CHUNK):
                if len(missing) > CHUNK:
                    progress(f"Encoding texts: {first:,} of {len(missing):,}")
                new = dict(pool.map(lambda item: (item[0], self.encode(item[1]).tobytes()), missing[first:][:CHUNK]))
                found |= new
                with suppress(sqlite3.OperationalError), store:  # A full or busy cache only costs time.
                    store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
        vectors = np.frombuffer(bytearray().join(found[key] for key in keys), np.float32)
        return vectors.reshape(len(texts), -1 if texts else len(self.encode("")))

    def _open_cache(self, folder: Path | None) -> sqlite3.Connection:
        if folder:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        store = sqlite3.connect(folder / f"{self.files.checksum}.sqlite" if folder else ":memory:", timeout=30)
        store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        return store


@cache
def load_encoder(files: EncoderFiles) -> Encoder:
    """One for each process. A model folder may have been trained on another machine, so the paths may be gone."""
    if not (Path(files.weights).exists() and Path(files.tokenizer).exists()):
        found = EncoderFiles.find(files.name)
        if found.checksum != files.checksum:
            raise Unavailable(f"The sentence model {files.name!r} has changed since training. Run `apiloom train`.")
        return Encoder(found)
    return Encoder(files)
