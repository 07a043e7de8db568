"""Progress and messages on standard error: bars on a terminal, plain lines elsewhere."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Reporter:
    stream: TextIO | None = None  # None is silent

    def say(self, message: str) -> None:
        if self.stream:
            # Messages quote text from the web, which must not steer the terminal.
            print(_CONTROLS.sub(" ", message), file=self.stream, flush=True)

    @contextmanager
    def task(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        """Yields a function that takes how many more items are done."""
        if not (self.stream and self.stream.isatty()):
            self.say(f"  {label}: {total:,}")
            yield lambda _done: None
            return
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(file=self.stream), transient=True) as bars:
            bar = bars.add_task(f"  {label}", total=total)
            yield lambda done: bars.advance(bar, done)
