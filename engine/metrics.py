"""Measures of one ranked list against the items that were wanted."""

from collections.abc import Collection, Hashable, Sequence
from math import log2


def average_precision(ranked: Sequence[Hashable], wanted: Collection[Hashable], n: int) -> float:
    """Eq. 13 of iSRec, which divides by all wanted items and not only by those found."""
    ranks = _ranks(ranked, wanted, n)
    return sum(found / rank for found, rank in enumerate(ranks, start=1)) / len(wanted)


def ndcg(ranked: Sequence[Hashable], wanted: Collection[Hashable], n: int) -> float:
    ideal = sum(1 / log2(1 + rank) for rank in range(1, min(n, len(wanted)) + 1))
    return sum(1 / log2(1 + rank) for rank in _ranks(ranked, wanted, n)) / ideal


def precision(ranked: Sequence[Hashable], wanted: Collection[Hashable], n: int) -> float:
    return len(_ranks(ranked, wanted, n)) / n


def recall(ranked: Sequence[Hashable], wanted: Collection[Hashable], n: int) -> float:
    return len(_ranks(ranked, wanted, n)) / len(wanted)


def _ranks(ranked: Sequence[Hashable], wanted: Collection[Hashable], n: int) -> list[int]:
    return [rank for rank, item in enumerate(ranked[:n], start=1) if item in wanted]
