"""A method is a preset of settings, which the spec's single keys override."""

from dataclasses import dataclass, fields, replace
from typing import Literal

from generator.spec.model import Spec


@dataclass(frozen=True)
class Method:
    weighting: Literal["graph", "frequency", "tfidf"] = "graph"
    regions: Literal["communities", "keyword"] = "communities"
    focus_weighting: Literal["frequency", "tfidf"] | None = None
    vocabulary: int | None = None
    min_frequency: int = 1
    window: int = 0
    mask_queries: bool = True
    refined: bool = True  # beyond the papers: phrases, titles twice, no boilerplate, G on page counts
    training: Literal["batch", "online"] = "batch"
    epochs: int | None = None
    rows: int | None = None
    cols: int | None = None
    seed: int = 0


PRESETS = {
    "auto": Method(),
    "sano": Method("frequency", "keyword", vocabulary=500, mask_queries=False, refined=False),
    "yasukawa": Method("tfidf", min_frequency=3, window=50, refined=False),
}


def method_of(spec: Spec) -> Method:
    written = {**dict(spec.text), **dict(spec.map), **dict(spec.feedback)}
    overrides = {key.name: written[key.name] for key in fields(Method) if written.get(key.name) is not None}
    method = replace(PRESETS[spec.method], **overrides)
    if method.regions == "communities":
        return method
    weighting = "tfidf" if method.weighting == "graph" else method.weighting
    return replace(method, weighting=weighting, vocabulary=method.vocabulary or 500)
