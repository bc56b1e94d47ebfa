"""The sentence encoder, its cache, and training without it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from search_support import found, model_of

from apiloom.engine.dense import Dense
from apiloom.engine.encoder import Encoder, EncoderFiles, load_encoder
from apiloom.engine.options import DEFAULT_SENTENCE_MODEL
from apiloom.engine.workbench import Workbench
from apiloom.registry.errors import Unavailable
from apiloom.registry.records import Service

SERVICES = [
    Service("sky", "Skyline", "Weather forecasts and rain alerts."),
    Service("pay", "Ledger", "Charge credit cards."),
    Service("map", "Atlas", "Show maps and find routes."),
]


@pytest.fixture(scope="module")
def files():
    try:
        return EncoderFiles.find(DEFAULT_SENTENCE_MODEL)
    except Unavailable as error:
        pytest.skip(str(error))


def test_meaning_finds_what_shares_no_word_but_nonsense_finds_nothing(files):
    model = model_of(SERVICES, DEFAULT_SENTENCE_MODEL)
    assert found(model, "will a storm come tomorrow") == ["sky"]
    assert found(model, "xqzt blorf") == found(model_of(SERVICES), "will a storm come tomorrow") == []


def test_a_vector_does_not_depend_on_its_company(files):
    encoder = load_encoder(files)
    together = encoder.encode_all(["Send mail", "A far longer text. " * 100, "Send mail"], None)
    assert np.array_equal(together[0], encoder.encode("Send mail")) and np.array_equal(together[0], together[2])
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)


def test_retraining_encodes_only_what_changed(files, tmp_path, monkeypatch):
    bench = Workbench(vector_cache=tmp_path)
    first = model_of(SERVICES, DEFAULT_SENTENCE_MODEL, bench)
    encode, encoded = Encoder.encode, []
    monkeypatch.setattr(Encoder, "encode", lambda self, text: encoded.append(text) or encode(self, text))
    second = model_of([*SERVICES[:2], replace(SERVICES[2], description="Geocoding.")], DEFAULT_SENTENCE_MODEL, bench)
    assert list(filter(None, encoded)) == ["Atlas. Geocoding."]
    assert np.array_equal(first.sentence_vectors.services[:2], second.sentence_vectors.services[:2])


def test_a_folder_can_hold_the_model(files, tmp_path):
    (tmp_path / "model.onnx").symlink_to(Path(files.weights).resolve())
    (tmp_path / "tokenizer.json").symlink_to(Path(files.tokenizer).resolve())
    model = model_of(SERVICES, str(tmp_path))
    assert model.sentence_vectors.files.checksum == files.checksum
    assert found(model, "will a storm come tomorrow") == ["sky"]


def test_a_named_model_must_be_there_and_whole(tmp_path):
    with pytest.raises(Unavailable, match="has no onnx/model_quantized"):
        model_of(SERVICES, str(tmp_path))
    (tmp_path / "model.onnx").write_text("cut short")
    (tmp_path / "tokenizer.json").write_text("{")
    with pytest.raises(Unavailable, match="cannot be loaded"):
        model_of(SERVICES, str(tmp_path))


def test_training_says_when_the_default_model_cannot_be_had(monkeypatch):
    def unreachable(*arguments, **options):
        raise OSError("no route to the hub")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    model = model_of(SERVICES, DEFAULT_SENTENCE_MODEL)
    [note] = model.parameters.notes
    assert DEFAULT_SENTENCE_MODEL in note and "no route" in note and "without sentence vectors" in note
    assert model.sentence_vectors is None and found(model, "rain") == ["sky"]
    assert model_of(SERVICES, "off").parameters.notes == []


def test_int8_products_are_close_to_exact_ones():
    vectors = np.random.default_rng(0).normal(size=(50, 384)).astype(np.float32) / np.sqrt(np.float32(384))
    vectors[7] = 0
    np.testing.assert_allclose(Dense.of(vectors).dot(vectors[:3]), vectors[:3] @ vectors.T, atol=3e-3)
