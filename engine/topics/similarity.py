"""Topic similarity as iSRec mixes it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import unit_rows
from ..dense import Dense
from ..requirement import Requirement
from .model import TopicModel


@dataclass
class OwnTopics:
    """P2: the topics of the requirement against each system's."""

    topics: TopicModel
    systems: Dense

    def scores(self, requirement: Requirement, systems: np.ndarray) -> np.ndarray:
        return self.systems.dot(self.topics.infer([requirement.words]))[systems]


@dataclass
class ServicesTopics:
    """P5: the topics of the given services against those of each system's services."""

    services: Dense
    systems: Dense

    @classmethod
    def of(cls, services: Dense, uses: csr_array) -> "ServicesTopics":
        return cls(services, Dense.of(unit_rows(uses @ services[:])))

    def scores(self, requirement: Requirement, systems: np.ndarray) -> np.ndarray:
        return self.systems.dot(unit_rows(self.services[requirement.services].sum(axis=0)))[systems]
