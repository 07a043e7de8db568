"""One forked copy of this process, which does some work and hands back the results."""

import io
import os
import pickle
import signal
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, Generic, NoReturn, TypeVar

R = TypeVar("R")


class ProcessCopy(Generic[R]):
    def __init__(self, work: Callable[[], list[R]], shared: Sequence[object]) -> None:
        self._shared, self._process = {id(each): each for each in shared}, -1  # ids are the same in a copy
        self._file: IO[bytes] = io.BytesIO()
        with suppress(OSError), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            self._process = os.fork()
        if not self._process:
            self._deliver(work)

    def results(self) -> list[R]:
        """Waits for them. There are none if the copy has failed."""
        if not self._has_succeeded():
            return []
        self._file.seek(0)
        results: list[R] = _Unpickler(self._file, self._shared).load()
        return results

    def close(self) -> None:
        if self._process > 0:
            with suppress(ProcessLookupError):
                os.kill(self._process, signal.SIGKILL)
            self._has_succeeded()
        self._file.close()

    def _has_succeeded(self) -> bool:
        status = 1
        with suppress(ChildProcessError):  # in a program that ignores the ends of its children
            status = os.waitpid(self._process, 0)[1] if self._process > 0 else 1
        self._process = -1
        return not status

    def _deliver(self, work: Callable[[], list[R]]) -> NoReturn:
        try:
            _Pickler(self._file, self._shared).dump(work())
            self._file.flush()
            os._exit(0)
        finally:
            os._exit(1)


class _Pickler(pickle.Pickler):
    """`persistent_id` would also be asked of every string, which takes several times as long."""

    def __init__(self, file: IO[bytes], shared: dict[int, object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared = shared

    def reducer_override(self, value: object) -> Any:
        return (_original, (id(value),)) if id(value) in self._shared else NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], shared: dict[int, object]) -> None:
        super().__init__(file)
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        is_original = (module, name) == (__name__, _original.__name__)
        return self._shared.__getitem__ if is_original else super().find_class(module, name)


def _original(_id: int) -> NoReturn:
    """Only its name is used: it stands for a look-up among the shared objects."""
    raise NotImplementedError
