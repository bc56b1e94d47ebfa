"""Fitting the default recommender. The ranker learns from signals that never saw the system being scored."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ...registry.progress import Progress
from ...registry.snapshot import Snapshot
from ..arrays import row_columns
from ..corpus import record_text
from ..requirement import SCENARIOS, Requirement
from .direct import DirectModel
from .features import Candidates
from .mentions import Mentions, learn_name_likeness
from .network import Lists, Network, train_network
from .signals import Signals
from .sources import Knowledge, Sources
from .terms import Terms, is_pair

FOLDS = 5
MAX_SYSTEMS = 6000
MIN_SYSTEMS = 20
WITHOUT_CATEGORIES = 0.2
"""The share of examples posed with no category, as many real requests are."""

Example = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass
class BestParameters:
    name_likeness: np.ndarray
    terms: Terms
    direct: DirectModel
    network: Network | None
    systems: int
    """How many systems with services it learned from."""


def prior_log_odds(blend: np.ndarray) -> np.ndarray:
    return 6 * blend - 4.5


def fit_best(
    sources: Sources, snapshot: Snapshot, seed: int, progress: Progress, network: Network | None = None
) -> BestParameters:
    """A `network` that is given is kept. It reads scores, not words or services, so it outlasts a few edits."""
    systems = sources.systems_with_uses
    name_likeness = learn_name_likeness(snapshot, sources.corpus.vocabulary)
    keys = sources.system_keys()
    terms = Terms.of([keys[row] for row in systems])
    system_terms = terms.matrix(keys)
    if network is None and len(systems) >= MIN_SYSTEMS:
        mentions = Mentions.of(sources.catalogue, sources.corpus.vocabulary, name_likeness)
        lists = _padded(list(out_of_fold_examples(sources, snapshot, mentions, terms, system_terms, seed, progress)))
        progress("Learning the ranker")
        network = train_network(lists, seed) if lists else None
        del lists  # It is the largest thing that training holds.
    return BestParameters(
        name_likeness, terms, _fit_direct(sources, terms, system_terms, systems), network, len(systems)
    )


def out_of_fold_examples(
    sources: Sources,
    snapshot: Snapshot,
    mentions: Mentions,
    terms: Terms,
    system_terms: csr_array,
    seed: int,
    progress: Progress,
) -> Iterator[Example]:
    random = np.random.default_rng(seed)
    systems = sources.systems_with_uses
    for number, fold in enumerate(np.array_split(random.permutation(systems), FOLDS), start=1):
        progress(f"Posing systems as requirements, part {number} of {FOLDS}")
        others = np.setdiff1d(systems, fold)
        history, direct = sources.history(others, system_terms), _fit_direct(sources, terms, system_terms, others)
        known = Knowledge.of(sources.catalogue, mentions, terms, history, direct)
        for row in fold[: MAX_SYSTEMS // FOLDS]:
            yield from _pose(sources, known, row, record_text(snapshot.systems[row]), random)


def _pose(sources: Sources, known: Knowledge, row: int, text: str, random: np.random.Generator) -> Iterator[Example]:
    """One example for each scenario that the system has enough services for."""
    catalogue = sources.catalogue
    services = row_columns(catalogue.uses, row).astype(np.int64)
    for given in range(min(len(services), len(SCENARIOS))):
        categories = row_columns(catalogue.system_categories, row).astype(np.int64)
        if random.random() < WITHOUT_CATEGORIES:
            categories = categories[:0]
        requirement = Requirement(text, sources.corpus.systems[row], categories, random.permutation(services)[:given])
        signals = Signals.of(sources, known, requirement, sources.system_vectors[row])
        allowed = np.ones(len(catalogue.services), bool)
        allowed[requirement.services] = False
        if len(rows := signals.candidates(allowed)):
            features = Candidates.of(sources, known, signals, rows).features
            yield features, prior_log_odds(signals.blend[rows]), (rows[:, None] == services).any(axis=1)


def _fit_direct(sources: Sources, terms: Terms, system_terms: csr_array, systems: np.ndarray) -> DirectModel:
    catalogue = sources.catalogue
    vectors = sources.system_vectors[systems]
    return DirectModel.fit(
        system_terms[systems], is_pair(terms.keys), vectors, catalogue.uses[systems], catalogue.services.ids
    )


def _padded(examples: list[Example]) -> Lists | None:
    if not examples:
        return None
    shape = (len(examples), max(len(prior) for _, prior, _ in examples))
    features = np.zeros((*shape, examples[0][0].shape[1]), np.float32)
    lists = Lists(features, np.zeros(shape, np.float32), np.zeros(shape, bool), np.zeros(shape, bool))
    for row, example in enumerate(examples):
        for padded, values in zip(
            (lists.features, lists.prior, lists.used, lists.present), (*example, True), strict=True
        ):
            padded[row, : len(example[1])] = values
    return lists
