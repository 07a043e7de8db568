"""What a source is asked for."""

from dataclasses import dataclass

from generator import limits
from generator.errors import SomsiteError
from generator.runtime import Runtime
from generator.spec.model import Spec


@dataclass(frozen=True)
class Job:
    spec: Spec
    runtime: Runtime
    excluded: tuple[str, ...] = ()

    def say(self, message: str) -> None:
        self.runtime.reporter.say(f"  {message}")

    @property
    def stop_at(self) -> int | None:
        """How many documents of a list are enough. A query must see them all to rank them."""
        return None if self.spec.query else self.spec.limit


def check_count(count: int, holder: object) -> None:
    if count > limits.DOCUMENTS:
        raise SomsiteError(f"{holder} holds more than {limits.DOCUMENTS:,} documents, the limit for one map")
