"""The direct model: ridge regression from a requirement's terms and sentence vector to the services it uses."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import inverse_document_frequency, top_k, unit_rows, unit_sparse_rows

# Both are bounded, so the solve costs the same however large the registry grows. Neighbours and counts cover the rest.
MAX_TERMS = 8000
MAX_SERVICES = 1000
PENALTY = 0.6
VECTOR_SCALE = 0.5
CONSTANT = 1.0
PAIR_WEIGHT = 0.35


@dataclass
class DirectModel:
    columns: np.ndarray
    """For each term, its row of `term_weights`, or -1."""
    idf: np.ndarray
    services: list[str]
    term_weights: np.ndarray
    vector_weights: np.ndarray
    intercepts: np.ndarray
    surprises: np.ndarray
    """services x services: how an unexpected use of the first moves the prediction of the second."""

    @classmethod
    def fit(
        cls, terms: csr_array, pairs: np.ndarray, vectors: np.ndarray, uses: csr_array, service_ids: list[str]
    ) -> "DirectModel":
        """Each matrix has a row for each system. `pairs` marks the terms that are pairs of words."""
        from scipy.linalg import cho_factor, cho_solve

        scale = np.where(pairs, PAIR_WEIGHT, 1).astype(np.float32)
        frequent = np.sort(top_k(scale * terms.sum(axis=0), MAX_TERMS, 0.0))
        used = np.sort(top_k(np.asarray(uses.sum(axis=0), np.float32), MAX_SERVICES, 0.0))
        columns = np.full(terms.shape[1], -1)
        columns[frequent] = np.arange(len(frequent))
        idf = scale * inverse_document_frequency(terms)
        sparse, targets = unit_sparse_rows(terms.multiply(idf))[:, frequent], uses[:, used]
        dense = np.hstack((VECTOR_SCALE * vectors, np.full((len(vectors), 1), CONSTANT)), dtype=np.float32)
        mixed = sparse.T @ dense
        gram = np.block([[(sparse.T @ sparse).toarray(), mixed], [mixed.T, dense.T @ dense]])
        gram[np.diag_indices_from(gram)] += PENALTY
        moments = np.vstack(((sparse.T @ targets).toarray(), (targets.T @ dense).T))
        factor = cho_factor(gram.T, overwrite_a=True, check_finite=False)
        weights = np.ascontiguousarray(cho_solve(factor, moments, check_finite=False))
        residual = (targets.T @ targets).toarray() - moments.T @ weights
        surprises = residual / (np.diag(residual)[:, None] + PENALTY)
        ids = [service_ids[row] for row in used]
        split = len(frequent)
        return cls(
            columns, idf, ids, weights[:split], VECTOR_SCALE * weights[split:-1], CONSTANT * weights[-1], surprises
        )

    def predict(self, terms: np.ndarray, vector: np.ndarray) -> np.ndarray:
        """For each of `services`, roughly the chance that it is used."""
        rows = self.columns[terms]
        values = unit_rows(self.idf[terms])
        return values[rows >= 0] @ self.term_weights[rows[rows >= 0]] + vector @ self.vector_weights + self.intercepts

    def shift(self, predicted: np.ndarray, given: np.ndarray) -> np.ndarray:
        """What knowing that these of `services` are used adds to the prediction."""
        return (1 - predicted[given]) @ self.surprises[given]
