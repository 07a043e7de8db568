"""What every stage of a build shares: the cache, the workers and the progress display."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from generator.runtime.cache import Cache, code_digest, digest
from generator.runtime.progress import Reporter
from generator.runtime.workers import Kind, Workers
from generator.spec.model import SiteSettings

T = TypeVar("T")


@dataclass(frozen=True)
class Runtime:
    root: Path  # the site: the folder that holds queries/
    site: SiteSettings = field(default_factory=SiteSettings)
    cache: Cache = field(default_factory=Cache)
    reporter: Reporter = field(default_factory=Reporter)
    workers: Workers = field(default_factory=Workers)
    offline: bool = False
    refresh: bool = False
    remap: bool = False  # lay maps out afresh, whatever their records hold
    into: Path | None = None  # a folder of another site, which gets a copy of output/
    embedder: Callable[[list[str]], Any] | None = None  # a program's own, in place of a sentence model
    frame: tuple[Any, Any] | None = (
        None  # a program's table and any vectors, in place of a table source's files
    )

    def derive(
        self,
        label: str,
        function: Callable[..., T],
        keys: Sequence[str],
        arguments: Callable[[int], tuple[Any, ...]],
        seconds: Callable[[int], float],
        kind: Kind,
    ) -> list[T]:
        """`function(*arguments(i))` for each key: from the cache, or else computed and cached.

        `keys[i]` must digest all that the result depends on, and the result must be JSON (a tuple comes
        back as a list). `seconds(i)` is a rough cost, which decides whether workers are worth starting.
        """
        prefix = digest(code_digest(), function.__module__, function.__qualname__)[:16]
        full_keys = [prefix + key for key in keys]
        found = self.cache.read(full_keys)
        missing = list({key: i for i, key in enumerate(full_keys) if key not in found}.values())
        if missing:
            with self.reporter.task(label, len(missing)) as advance:
                costs = {i: seconds(i) for i in missing}
                for batch in self.workers.run(function, arguments, costs, kind):
                    fresh = {full_keys[i]: result for i, result in batch}
                    self.cache.write(fresh)
                    found.update(fresh)
                    advance(len(batch))
        return [json.loads(found[key]) for key in full_keys]
