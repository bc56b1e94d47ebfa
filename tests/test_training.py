"""Training and evaluation: mixes, pruning, seeds, and that nothing is learned from held-out systems."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from support import SHOP_RECORDS, import_dicts, query

from apiloom.app.demo import EXAMPLE
from apiloom.app.editing import import_records
from apiloom.app.training import take_snapshot, train
from apiloom.engine import storage
from apiloom.engine.best import direct
from apiloom.engine.best import training as ranker
from apiloom.engine.best.signals import Signals
from apiloom.engine.evaluation import pose_cases, score_split
from apiloom.engine.fitting import fit
from apiloom.engine.options import Options
from apiloom.engine.recommenders import RECOMMENDERS
from apiloom.engine.similarities import SIMILARITIES
from apiloom.engine.splits import split_systems
from apiloom.engine.workbench import Workbench
from apiloom.registry.errors import Conflict, InvalidInput
from apiloom.registry.files import read_paths
from apiloom.registry.metapaths import PAPER_PATHS
from apiloom.registry.progress import silent


@pytest.fixture(scope="module")
def split(empty_workspace):
    workspace = empty_workspace()
    import_records(workspace, read_paths(sorted(EXAMPLE.glob("*.jsonl"))))
    return split_systems(take_snapshot(workspace, list(PAPER_PATHS)), "date")


def trained(snapshot, **options):
    return fit(snapshot, Options(search=False, **options), Workbench())


@pytest.fixture(scope="module")
def model(split):
    return trained(split.training)


def test_a_split_by_date_holds_out_the_newest_and_hides_their_uses(split, model):
    assert max(system.created for system in split.training.systems) <= min(system.created for system in split.test)
    assert len(split.test) == 80 and not {system.id for system in split.test} & set(model.catalogue.systems.ids)
    assert model.catalogue.use_counts.sum() == sum(len(system.services) for system in split.training.systems)
    for case in pose_cases(split, model, 2):
        given = {model.catalogue.services.ids[row] for row in case.requirement.services}
        assert len(given) == 2 and case.wanted and not given & case.wanted


def test_best_beats_isrec_which_beats_popularity(split, model):
    scores = {
        row["method"]: row["MAP@5"] for row in score_split(split, model, RECOMMENDERS) if row["scenario"] == "SRec-1"
    }
    assert scores["best"] > scores["isrec"] > scores["popular"]


def test_the_same_seed_gives_the_same_model_and_it_survives_saving(split, model, tmp_path):
    storage.save(trained(split.training), tmp_path)
    assert score_split(split, storage.load(tmp_path), RECOMMENDERS) == score_split(split, model, RECOMMENDERS)


def test_the_ranker_never_sees_a_system_among_its_own_evidence(split, model, monkeypatch):
    rows = {system.description: row for row, system in enumerate(split.training.systems)}
    measure, seen = Signals.of, []

    def watched(sources, known, requirement, vector):
        seen.append(rows[requirement.text] in known.history.systems)
        assert known.history.counts.sum() == sources.catalogue.uses[known.history.systems].sum()
        return measure(sources, known, requirement, vector)

    monkeypatch.setattr(Signals, "of", watched)
    ranker.fit_best(model.sources(), split.training, 0, silent)
    assert len(seen) > len(rows) and not any(seen)


def test_every_similarity_mixes_and_pruning_searches_a_part(split, tmp_path):
    options = {"lda_topics": 12, "lda_sweeps": 50, "ranker": False, "sentence_model": "off"}
    storage.save(trained(split.training, similarities=tuple(SIMILARITIES), clusters=2, **options), tmp_path)
    isrec = (model := storage.load(tmp_path)).isrec
    requirement = pose_cases(split, model, 2)[0].requirement
    for name, similarity in isrec.similarities.items():
        scores = similarity.scores(requirement, isrec.every_system)
        assert scores.max() > 0 and scores.max() <= 1.02 and scores.std() > 0, name
    reads_services = [name[:2] not in ("p1", "p2") for name in isrec.similarities]
    assert not isrec.weights[0, reads_services].any() and isrec.weights[1, reads_services].any()
    space = isrec.clusters.search_space(requirement)
    assert 0 < len(space) < len(isrec.every_system) and set(isrec.nearest(requirement)[0]) <= set(space)
    everything = replace(isrec, clusters=type(isrec.clusters).of(model.corpus, isrec.clusters.lda, 12))
    assert (everything.nearest(requirement)[0] == replace(isrec, clusters=None).nearest(requirement)[0]).all()


def test_the_direct_model_is_ridge_regression():
    random = np.random.default_rng(0)
    terms, uses = (random.random((60, width)) < 0.3 for width in (20, 5))
    vectors = random.normal(size=(60, 4)).astype(np.float32)
    fitted = direct.DirectModel.fit(
        csr_array(terms, dtype="f4"), np.arange(20) > 14, vectors, csr_array(uses, dtype="f4"), list("abcde")
    )
    inputs = np.hstack(
        [normalize(terms * fitted.idf), direct.VECTOR_SCALE * vectors, np.full((60, 1), direct.CONSTANT)]
    )
    expected = Ridge(direct.PENALTY, fit_intercept=False).fit(inputs, uses).predict(inputs)
    found = [fitted.predict(np.flatnonzero(row), vector) for row, vector in zip(terms, vectors, strict=True)]
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_commands_store_weights_and_evaluate_without_publishing(workspace, apiloom, tmp_path):
    import_dicts(workspace, SHOP_RECORDS)
    report = json.loads(apiloom(workspace, "train", "--similarity", "P1,p2-tf", "--similarity", "p4", "--json").stdout)
    stored = query(workspace, "MATCH (p:MetaPath) RETURN p {.name, .pattern, .scenario, .weight} AS path")
    assert len(stored) == 9 and all(row["path"] in report["weights"] for row in stored)
    served = workspace.models.current().folder
    (tmp_path / "test.jsonl").write_text(
        '{"name": "New", "description": "Map of routes", "services": ["Google Maps", "x"]}'
    )
    report = json.loads(apiloom(workspace, "evaluate", "recommend", "--test", tmp_path / "test.jsonl", "--json").stdout)
    best = report["results"][0]
    assert (best["scenario"], best["method"], best["P@1"], best["recall@10"]) == ("SRec-1", "best", 1, 0.5)
    assert workspace.models.current().folder == served


def test_mistakes_are_named_before_any_work(workspace):
    with pytest.raises(InvalidInput, match=r"'p2-magic'.*p2-esim"):
        train(workspace, Options(similarities=("p2-magic",)))
    with workspace.lock("train"), pytest.raises(Conflict, match="Another training"):
        train(workspace)
    (workspace.settings.home / "settings.toml").write_text("neighbors = 3")
    with pytest.raises(InvalidInput, match=r"settings\.toml: neighbors"):
        train(workspace)
