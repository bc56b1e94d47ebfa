"""Models for the tests of search, straight from records."""

import numpy as np

from apiloom.engine.options import Options
from apiloom.engine.search.evaluation import train_for_search
from apiloom.engine.search.methods import METHODS
from apiloom.engine.search.query import Query
from apiloom.engine.workbench import Workbench
from apiloom.registry.snapshot import Snapshot


def snapshot_of(services):
    categories = sorted({name for service in services for name in service.categories})
    return Snapshot(services, [], categories, sorted({s.provider for s in services if s.provider}), {})


def model_of(services, sentence_model="off", bench=None):
    return train_for_search(snapshot_of(services), Options(sentence_model=sentence_model), bench or Workbench())


def hits(model, typed, method="best"):
    return METHODS[method](Query.of(model, typed), np.ones(len(model.catalogue.services), bool), 10).hits


def found(model, typed, method="best"):
    return [model.catalogue.services.ids[hit.row] for hit in hits(model, typed, method)]
