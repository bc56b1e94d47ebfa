"""Small products gain nothing from threads, and on a busy machine threads that wait for each other cost minutes."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def torch_on_one_thread() -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def blas_on_one_thread() -> Iterator[None]:
    import scipy.linalg  # noqa: F401  SciPy brings its own BLAS, and only a loaded one can be limited.

    with threadpool_limits(1, "blas"):
        yield
