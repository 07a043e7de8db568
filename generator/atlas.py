"""One spec's map and all its views. Build, export, watch and the notebook all go through it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, cached_property, reduce
from typing import TYPE_CHECKING

from threadpoolctl import ThreadpoolController

from generator import limits
from generator.documents import Collection
from generator.errors import SomsiteError, UsageError
from generator.maps.feedback.chains import Chains
from generator.maps.feedback.next_view import first_view
from generator.maps.feedback.plan import Chain, Plan, region_steps
from generator.maps.feedback.reader_chains import ReaderChains
from generator.maps.feedback.targets import find_target, spelt_as_in, suggestions
from generator.maps.feedback.variants import affordable, precompute
from generator.maps.methods import method_for
from generator.maps.view import Variants, View
from generator.presets import settings_of
from generator.runtime import Runtime
from generator.sources.job import Job
from generator.sources.redaction import redacted
from generator.spec.model import Spec
from generator.spec.sources import SEARCH_TYPES
from generator.steps import Step, overlap, parse_step
from generator.text.corpus import Corpus
from generator.text.pipeline import read_corpus

if TYPE_CHECKING:
    from generator.model_names import ModelNames

SearchAgain = Callable[[tuple[str, ...]], Collection]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def _repeatably() -> Iterator[None]:
    """Sums taken by several threads round differently, and the matrices are mostly too small to gain."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@contextmanager
def _blaming(step: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{step}: {error}") from None


class Atlas:
    def __init__(
        self, spec: Spec, collection: Collection, runtime: Runtime, search_again: SearchAgain | None = None
    ) -> None:
        collection = redacted(collection, spec)
        self.spec, self.credits = spec, collection.credits
        self._runtime, self.method = runtime, method_for(settings_of(spec))
        searches = spec.feedback.requery and any(source.type in SEARCH_TYPES for source in spec.source)
        self._search_again = search_again if searches else None
        corpus, wordless = read_corpus(collection, spec, self.method.settings, runtime)
        self.missing_model, self._search_failed = corpus.missing_model, False
        self.skipped = (*collection.skipped, *wordless)
        with _repeatably():
            self._root = first_view(self.method, corpus)
        self._chains = Chains(self.method, requery=bool(self._search_again))

    @property
    def is_complete(self) -> bool:
        """Whether every search and every question to the language model had its answer."""
        return not (self._search_failed or (self._model_names and self._model_names.unanswered))

    def view(self, steps: Sequence[Step] = ()) -> View:
        """The map after the spec's `start` and then these steps, with the page's documents and regions."""
        return self._after(steps, self._follow_reader)

    def authored_view(self, steps: Sequence[Step]) -> View:
        """The map that these steps would give at the end of `start`, where each is trained in full."""
        return self._after(steps, self._follow)

    def variants(self) -> Variants:
        singles = region_steps(self._first)
        self._announce_searches([*singles, *(step for _, steps in self.written_views for step in steps)])
        for step in singles:
            if self._chains.searches(self._first, step):
                with suppress(UsageError):  # such as deleting the only region
                    self._follow(self._first, step)
        plan = self._plan
        with _repeatably(), self._runtime.reporter.task("variants", plan.total) as advance:
            return precompute(self._chains, plan, self._named, advance)

    @cached_property
    def written_views(self) -> list[tuple[str, Chain]]:
        """The spec's `views`, without opening steps that `start` ends with: those have been taken."""
        start = [parse_step(step) for step in self.spec.feedback.start]
        views = ((view.title, tuple(map(parse_step, view.steps))) for view in self.spec.feedback.views)
        return [(title, steps[overlap(start, steps) :]) for title, steps in views]

    @cached_property
    def _model_names(self) -> "ModelNames | None":
        if not self.spec.naming:
            return None
        from generator.model_names import ModelNames

        return ModelNames(self.spec.naming, Job(self.spec, self._runtime))

    @cached_property
    def _first(self) -> View:
        """The model is asked only after `start`, so it is sent no document that the author deleted."""
        view, names = self._root, self._model_names
        start = [parse_step(step) for step in self.spec.feedback.start]
        for step in start:
            view = self._follow_kept(names.recognised(view) if names else view, (step,), "feedback.start:")[0]
        return names.named(view, {step.name for step in start}) if names else view

    @cached_property
    def _named(self) -> list[tuple[str, Chain]]:
        return [
            (title, self._follow_kept(self._first, steps, f"feedback.views: {title}:")[1])
            for title, steps in self.written_views
        ]

    @cached_property
    def _plan(self) -> Plan:
        total = min(self.spec.feedback.variants, affordable(self._first))
        return Plan(self._chains, self._first, [path for _, path in self._named], total)

    @cached_property
    def _reader_chains(self) -> ReaderChains:
        return ReaderChains(self._chains, self._plan)

    def _after(self, steps: Sequence[Step], follow: Callable[[View, Step], View]) -> View:
        if len(steps) > limits.CHAIN_STEPS:
            raise UsageError(f"a chain may have {limits.CHAIN_STEPS} steps, and this one has {len(steps)}")
        return replace(reduce(follow, steps, self._first), steps=tuple(steps))

    def _follow(self, view: View, step: Step, origin: str = "step") -> View:
        with _blaming(f"{origin} {step}"):
            found = self._search_without(self._chains.exclusions(view, step))
            with _repeatably():
                return self._chains.follow(view, step, found)

    def _follow_reader(self, view: View, step: Step) -> View:
        if self._chains.searches(view, step):
            return self._follow(view, step)
        chains = self._reader_chains
        with _blaming(f"step {step}"), _repeatably():
            return chains.follow(view, step)

    def _follow_kept(self, view: View, steps: Chain, origin: str) -> tuple[View, Chain]:
        """The spec's steps, which may have been written for regions that a refresh has renamed."""
        path = []
        for step in steps:
            before, view = view, self._follow(view, step, origin)
            path.append(spelt_as_in(self.method, before, step))
            for keyword in step.keywords:
                if not self.method.regions_are_terms and find_target(self.method, before, keyword).region < 0:
                    self._runtime.reporter.say(
                        f"  note: {origin} {step}: {keyword!r} is no region, so the pages that contain it "
                        f"stand in; {suggestions(before, keyword)}"
                    )
        return view, tuple(path)

    def _announce_searches(self, steps: Sequence[Step]) -> None:
        if deletes := sum(self._chains.searches(self._first, step) for step in steps):
            searches = deletes * len(self.spec.query)
            self._runtime.reporter.say(
                f"  requery: deletes cost up to {searches:,} searches; stored ones are reused"
            )

    def _search_without(self, keywords: tuple[str, ...]) -> Corpus | None:
        if not (keywords and self._search_again):
            return None
        try:
            found = redacted(self._search_again(keywords), self.spec)
            return read_corpus(found, self.spec, self.method.settings, self._runtime)[0]
        except SomsiteError as error:
            self._search_failed = True
            self._runtime.reporter.say(
                f"  delete:{keywords[-1]} only drops pages, as its search failed: {error}"
            )
            return None
