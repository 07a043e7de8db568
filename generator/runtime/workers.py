"""Runs a function over many inputs: here, in worker processes, or on a Dask cluster."""

import json
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from generator.errors import SomsiteError, UsageError
from generator.runtime.forks import Forks

Calls = list[tuple[int, tuple[Any, ...]]]
Results = list[tuple[int, bytes]]
# Processes keep a parser's crash from the build. Forks start at once.
Kind = Literal["processes", "forks"]

_WORTH_WORKERS_SECONDS = 0.8
_MOST_UNSAVED_SECONDS = 20  # a fork delivers only at its end
_BATCH_SECONDS = 0.05
_MOST_BATCHES = 64  # each is a write to the cache
_MOST_BY_DEFAULT = 16
_CLUSTER_SECONDS = 10


def _call_all(function: Callable[..., Any], calls: Calls) -> Results:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return [(i, encode(function(*arguments)).encode("utf-8", "replace")) for i, arguments in calls]


def _batches(costs: Mapping[int, float]) -> Iterator[list[int]]:
    """Dearest first, so that the workers finish together."""
    batch: list[int] = []
    seconds, enough = 0.0, max(_BATCH_SECONDS, sum(costs.values()) / _MOST_BATCHES)
    for i in sorted(costs, key=costs.__getitem__, reverse=True):
        batch.append(i)
        seconds += costs[i]
        if seconds >= enough:
            yield batch
            batch, seconds = [], 0.0
    if batch:
        yield batch


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers started meanwhile inherit the mask, so Ctrl-C reaches only this process, which ends them."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    # Starting a tracker clears the mask.
    resource_tracker.ensure_running()
    loky_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def one_a_core() -> int:
    return min(os.cpu_count() or 1, _MOST_BY_DEFAULT)


@dataclass(frozen=True)
class Workers:
    count: int = field(default_factory=one_a_core)
    cluster: str = ""  # a Dask scheduler's address
    other_threads_wait: bool = False  # so that this process may fork beside them

    @property
    def forks(self) -> Forks:
        return Forks(self.count, self.other_threads_wait)

    def run(
        self,
        function: Callable[..., Any],
        arguments: Callable[[int], tuple[Any, ...]],
        costs: Mapping[int, float],
        kind: Kind,
    ) -> Iterator[Results]:
        """Batches of (index, result as JSON), in any order."""
        batches = ([(i, arguments(i)) for i in batch] for batch in _batches(costs))
        work, seconds = partial(_call_all, function), sum(costs.values())
        if self.cluster:
            return self._in_processes(work, batches)
        if kind == "forks" and self.forks.count > 1 and seconds < _MOST_UNSAVED_SECONDS:
            return (results for _, results in self.forks.map(work, list(batches), seconds))
        if self.count == 1 or seconds < _WORTH_WORKERS_SECONDS:
            return map(work, batches)
        return self._in_processes(work, batches)

    def _in_processes(self, work: Callable[[Calls], Results], batches: Iterable[Calls]) -> Iterator[Results]:
        from joblib import Parallel, delayed

        try:
            with self._backend():
                parallel = Parallel(batch_size=1, return_as="generator_unordered", max_nbytes=None)
                with _interrupts_held():
                    results = parallel(map(delayed(work), batches))
                yield from results
        except BrokenExecutor:
            raise SomsiteError(
                "a worker process died, perhaps for lack of memory; finished work is cached, so build again"
            ) from None

    @contextmanager
    def _backend(self) -> Iterator[None]:
        from joblib import parallel_config

        if not self.cluster:
            with parallel_config("loky", n_jobs=self.count, inner_max_num_threads=1):
                yield
            return
        try:
            from distributed import Client
        except ImportError:
            raise UsageError("--cluster needs somsite's `cluster` extra") from None
        try:
            client = Client(self.cluster, timeout=_CLUSTER_SECONDS)  # type: ignore[no-untyped-call, unused-ignore]
        except (OSError, ValueError) as error:
            raise SomsiteError(f"cannot reach the cluster at {self.cluster}: {error}") from None
        with client, parallel_config("dask", n_jobs=-1):
            yield
