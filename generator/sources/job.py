"""What every source is given beside its own keys."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from generator import limits
from generator.errors import SomsiteError
from generator.runtime import Runtime
from generator.sources.web_links import web_link
from generator.spec.model import Spec

_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ一-鿿ｦ-ﾟ]"}


@dataclass(frozen=True)
class Job:
    """What a source is asked for: the whole spec, and how this build runs."""

    spec: Spec
    runtime: Runtime
    excluded: tuple[str, ...] = ()  # A search that is run again should leave out these deleted keywords.
    maps_unpublished: bool = False
    withheld: Counter[str] = field(default_factory=Counter)  # the number of documents for each reason

    def withholds(self, reason: str) -> bool:
        """Returns whether a document that is unpublished for this reason, if any, must be left out.

        Such documents are counted and never named, since a name can give a draft away.
        """
        if not reason or self.maps_unpublished:
            return False
        self.withheld[reason] += 1
        return True

    def say(self, message: str) -> None:
        self.runtime.reporter.say(f"  {message}")

    def report_unmatched(self, patterns: Iterable[str]) -> None:
        for pattern in patterns:
            self.say(f"warning: the `exclude` pattern '{pattern}' matches nothing")

    @property
    def stop_at(self) -> int | None:
        """How many documents of a list are enough. A query must see them all to rank them."""
        return None if self.spec.query else self.spec.limit

    @property
    def search_language(self) -> str:
        """The spec's language, or else the one that the script of its queries gives away, or else nothing."""
        if self.spec.language != "auto":
            return self.spec.language
        queries = " ".join(self.spec.query)
        return next((language for language, script in _SCRIPTS.items() if re.search(script, queries)), "")

    def hosts_named_with(self, listed: Iterable[str] = ()) -> set[str | None]:
        """Gives the hosts that the spec or the user's own list names, and that may therefore be private."""
        urls = [*listed, *(str(url) for source in self.spec.source if (url := getattr(source, "url", None)))]
        urls += [web_link(host if "//" in host else f"http://{host}") for host in self.spec.fetch.hosts]
        return {urlsplit(url).hostname for url in urls}


def check_count(count: int, holder: object) -> None:
    if count > limits.DOCUMENTS:
        raise SomsiteError(f"{holder} holds more than {limits.DOCUMENTS:,} documents, the limit for one map")
