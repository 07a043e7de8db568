"""The settings of the process under which arrays are worked on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_LARGEST_REUSED_BYTES = 30 * 2**20


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def repeatably() -> Iterator[None]:
    """Sums taken by several threads round differently, and the matrices are mostly too small to gain."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def reuse_memory() -> None:
    """glibc returns each freed array to the system, until it has seen a larger block freed."""
    bytes(_LARGEST_REUSED_BYTES)
