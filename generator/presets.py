"""The spec's `method` is a preset of settings, which its single keys override."""

from dataclasses import dataclass, fields, replace
from typing import Literal, Self

from generator.spec.model import Spec

_KEYWORD_VOCABULARY = 500
_DOCUMENTS_BEHIND_A_TERM = 3  # where no text is published, a rarer term could give one document away


@dataclass(frozen=True)
class Settings:
    weighting: Literal["graph", "frequency", "tfidf"] = "graph"
    regions: Literal["communities", "keyword"] = "communities"
    focus_weighting: Literal["frequency", "tfidf"] | None = None
    vocabulary: int | None = None
    min_frequency: int = 1
    min_documents: int = 1  # that hold a term
    window: int = 0
    mask_queries: bool = True
    refined: bool = True  # beyond the papers: phrases, titles twice, no boilerplate, G on page counts
    semantic: bool | str | None = False  # None: where it pays
    sets_strays_apart: bool = True
    detail: float = 0.325  # higher gives more regions; from 0.28 to 0.34 the mean score is the same
    region_count: int | None = None
    least_regions: int = 2
    training: Literal["batch", "online"] = "batch"
    epochs: int | None = None
    rows: int | None = None
    cols: int | None = None
    seed: int = 0

    def for_focus(self, seen: int = 0) -> Self:
        """The documents are known to belong together, and the reader has `seen` so many parts of them."""
        reweighted = self.focus_weighting if self.weighting != "graph" else None
        return replace(
            self,
            weighting=reweighted or self.weighting,
            region_count=None,
            least_regions=max(seen, self.least_regions),
            sets_strays_apart=False,
        )


PRESETS = {
    "auto": Settings(semantic=None),
    "sano": Settings(
        "frequency", "keyword", vocabulary=_KEYWORD_VOCABULARY, mask_queries=False, refined=False
    ),
    # Each of its pooled queries brings concepts of its own, so it looks for finer regions.
    "yasukawa": Settings("tfidf", min_frequency=3, window=50, refined=False, detail=0.5),
}


def settings_of(spec: Spec) -> Settings:
    written = {**dict(spec.text), **dict(spec.map), **dict(spec.feedback)}
    overrides = {key.name: written[key.name] for key in fields(Settings) if written.get(key.name) is not None}
    settings = replace(PRESETS[spec.method], **overrides)
    if spec.page.text == "none":
        settings = replace(settings, min_documents=_DOCUMENTS_BEHIND_A_TERM)
    if settings.regions == "communities":
        return settings
    weighting = "tfidf" if settings.weighting == "graph" else settings.weighting
    return replace(
        settings, semantic=False, weighting=weighting, vocabulary=settings.vocabulary or _KEYWORD_VOCABULARY
    )
