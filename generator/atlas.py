"""One spec's map and all its views. Build, export, watch and the notebook all go through it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from generator import limits
from generator.arrays import Floats, Ints
from generator.curation.curator import Curator
from generator.curation.topics import Topics
from generator.documents import Collection, Document, Skipped
from generator.errors import UsageError
from generator.maps.feedback.chains import Chains
from generator.maps.feedback.next_view import first_view
from generator.maps.feedback.plan import Chain, Plan, precompute, region_steps
from generator.maps.feedback.reader_chains import ReaderChains
from generator.maps.feedback.targets import with_terms_quoted
from generator.maps.labels import Groups
from generator.maps.methods import method_for
from generator.maps.regions.classifier import confidence_in
from generator.maps.regions.features import meaning_share
from generator.maps.regions.prediction import Predictor
from generator.maps.regions.topics import standing_for
from generator.maps.similar import similar_documents
from generator.maps.view import Variants, View
from generator.maps.warm_start import Tree
from generator.presets import settings_of
from generator.records.identity import binding_keys, name_digest
from generator.records.reading import Edition, PreviousBuild
from generator.records.schema import parse_record
from generator.records.storage import NO_RECORD, RecordFile
from generator.records.writing import Build, record_of
from generator.requery import Requery, SearchAgain
from generator.runtime import Runtime
from generator.runtime.arithmetic import repeatably, reuse_memory
from generator.runtime.cache import Cache
from generator.sources.job import Job
from generator.sources.redaction import redacted
from generator.spec.model import Spec
from generator.steps import Step, fold, overlap, parse_step
from generator.text.corpus import Corpus
from generator.text.masking import repeated_facet
from generator.text.pipeline import OnRead, read_corpus
from generator.text.unseen import read_unseen

if TYPE_CHECKING:
    from generator.model_names import ModelNames


@contextmanager
def _blaming(step: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{step}: {error}") from None


class Atlas:
    def __init__(
        self,
        spec: Spec,
        collection: Collection,
        runtime: Runtime,
        search_again: SearchAgain | None = None,
        record: RecordFile = NO_RECORD,
        on_read: OnRead | None = None,
    ) -> None:
        reuse_memory()
        self._last_edition, self._withheld = record.last_edition, collection.withheld
        self._record, self.forks = parse_record(record), runtime.workers.forks
        collection, self.masked = redacted(collection, spec, self.forks)
        self.credits, self._search_again = collection.credits, search_again
        self._runtime, self.method = runtime, method_for(settings_of(spec))
        self._corpus, wordless = read_corpus(collection, spec, self.method.settings, runtime, on_read)
        self.missing_model = self._corpus.missing_model
        self.skipped = (*(one for one in collection.skipped if not one.withheld), *wordless)
        self._found: dict[bytes, View] = {}
        self._predictors: WeakKeyDictionary[View, dict[float, Predictor]] = WeakKeyDictionary()
        self._similar: WeakKeyDictionary[View, Ints] = WeakKeyDictionary()
        self._follow_spec(spec)

    def with_spec(self, spec: Spec, record: RecordFile | None = None) -> "Atlas":
        """The atlas of a spec that differs only in `topics` and `feedback`. Nothing is read again."""
        other = copy(self)
        if record is not None:
            other._last_edition, other._record, other._found = record.last_edition, parse_record(record), {}
        for name, member in vars(Atlas).items():
            if isinstance(member, cached_property):
                vars(other).pop(name, None)
        other._follow_spec(spec)
        return other

    def _follow_spec(self, spec: Spec, pinned: Sequence[str] = ()) -> None:
        """`pinned` are the keywords of pins that become topics."""
        self.spec, self._requery = spec, Requery(spec, self._runtime, self._search_again)
        self._previous = cache(partial(PreviousBuild, self._record, spec=spec, remap=self._runtime.remap))
        self._topics = topics = Topics(spec, self.method.settings, self._previous(self._corpus), pinned)
        corpus = topics.with_examples_apart(self._corpus)
        with repeatably():
            self._curator = curator = Curator(self.method, corpus, spec.feedback, topics, self._previous)
            if (key := curator.deleted_by.tobytes() + corpus.twins.tobytes()) not in self._found:
                tree = self._previous(corpus).whole_tree(curator.deleted_by)
                self._found = {key: first_view(self.method, corpus, tree)}
            self._whole = replace(self._found[key], corpus=corpus)
            self._sorting = sorting = topics.sort(self._whole, self._previous(corpus), self.skipped)
        self._start, again = curator.start, partial(topics.sort_again, first=sorting)
        self._chains = Chains(
            self.method, curator.focus_trees, self.forks, again, requery=self._requery.is_on
        )

    @property
    def topic_documents(self) -> Mapping[str, Sequence[str]]:
        """The ids of the documents in each topic, before any step. Hidden topics are among them."""
        _ = self._curated  # Pins may add topics.
        return self._sorting.documents

    def is_label(self, name: str) -> bool:
        """Whether a table's column gives the topic of this name some of its examples under that name."""
        return fold(name) in self._topics.labels

    def reference_to(self, id_: str) -> str:
        """How to write a document's id into `examples` or `pins`."""
        return self._topics.references.lasting(id_)

    def examples_for(self, ids: Iterable[str]) -> list[str]:
        """A few of these documents, with which a topic stands for the found places that they mostly fill."""
        documents, wanted = self._whole.corpus.documents, set(ids)
        chosen = np.array([document.id in wanted for document in documents])
        return [documents[i].id for i in standing_for(self._whole, chosen)]

    def predict(self, view: View, documents: Sequence[Document]) -> tuple[Groups, Floats]:
        """Sorts further documents into the view's regions, and gives the confidence of each."""
        masked = redacted(Collection(tuple(documents)), self.spec)[0].documents
        texts = read_unseen(masked, view.corpus, self.spec, replace(self._runtime, cache=Cache()))
        share = 0 if texts.embeddings is None else meaning_share(view.corpus, view.documents)
        fitted = self._predictors.setdefault(view, {})
        with repeatably():
            if share not in fitted:
                # A facet's other values say nothing of a text's subject, as a deleted topic does.
                is_filtered = any(step.kind == "map" for step in (*self._start, *view.steps))
                others = self._hidden_in(view.corpus) if is_filtered else range(len(view.corpus.documents))
                fitted[share] = Predictor(view, np.setdiff1d(others, view.documents).astype(int), share)
            claims = self._topics.claims_on(texts.stream, view)
            return fitted[share](texts if share else replace(texts, embeddings=None), *claims)

    @property
    def public_skipped(self) -> list[Skipped]:
        """Those of `skipped` that the page may count and the export may list: none of a hidden topic."""
        hidden = [self._corpus.documents[i] for i in self._hidden_in(self._corpus)]
        return self._topics.unhidden(self.skipped, hidden)

    def _hidden_in(self, corpus: Corpus) -> list[int]:
        ids = {id_ for topic in self.spec.topics if topic.hide for id_ in self.topic_documents[topic.name]}
        return [i for i, document in enumerate(corpus.documents) if document.id in ids]

    def confidence(self, view: View) -> Floats:
        """For each document of the view, from 0 to 1: how clearly it belongs to its region."""
        with repeatably():
            sure = confidence_in(view, self.method.settings)
        placed = [self._topics.is_placed(view.corpus.documents[i]) for i in view.documents.tolist()]
        # A focus finds regions of its own, of which the author has said nothing.
        is_given = np.array([region.basis == "given" for region in view.regions])[view.document_region]
        is_whole = all(step.kind not in ("focus", "map") for step in view.steps)
        return np.where((is_given | is_whole) & placed, 1, sure)

    def similar(self, view: View) -> Ints:
        """For each document of the view, the most similar ones as indexes into the corpus, padded with -1."""
        if view not in self._similar:
            with repeatably():
                self._similar[view] = similar_documents(view, forks=self.forks)
        return self._similar[view]

    @property
    def is_complete(self) -> bool:
        """Whether every search and every question to the language model had its answer."""
        return not (self._requery.has_failed or (self._model_names and self._model_names.unanswered))

    def view(self, steps: Sequence[Step] = ()) -> View:
        """The map after the spec's `start` and then these steps, with the page's documents and regions."""
        return self._after(steps, self._follow_reader) if steps else self._opening

    def authored_view(self, steps: Sequence[Step]) -> View:
        """The map that these steps would give at the end of `start`, where each is trained in full."""
        return self._after(steps, self._follow)

    def variants(self) -> Variants:
        return self._variants

    @cached_property
    def edition(self) -> Edition:
        first = self._curated[-1]
        return self._previous(first.corpus).edition(first, self._last_edition)

    @cached_property
    def record(self) -> bytes:
        """What the next build should keep to."""
        return self._record_with(self._variants.views[1:], (), self.former_names())

    def draft_record(self) -> bytes:
        """It needs no variant, since it hands the last build's focuses on as they were."""
        earlier = self._curator.focus_trees[self._whole.corpus]
        kept = [each.tree for each in earlier if len(each.tree.documents)]
        return self._record_with((), kept, self.former_names(draft=True))

    def _record_with(self, views: Sequence[View], kept: Sequence[Tree], former: Mapping[str, str]) -> bytes:
        *on_the_way, first = self._curated
        whole, curator = self._whole, self._curator
        trees = (view.tree for view in (*on_the_way, *views) if view.corpus is whole.corpus)
        focuses = [*(tree for tree in trees if tree and tree is not whole.tree), *kept]
        steps = curator.bindings | self._sorting.bindings, curator.profiles | self._sorting.profiles
        build = Build(self.spec, whole, first, focuses, *steps, self.edition, former, self._withheld)
        corpora = dict.fromkeys((whole.corpus, first.corpus))
        return record_of(build, list(map(self._previous, corpora))).to_bytes()

    def former_names(self, *, draft: bool = False) -> Mapping[str, str]:
        """A draft leaves out those that only the variants can tell."""
        *on_the_way, first = self._curated
        others = [*on_the_way, *(() if draft else self._variants.views[1:])]
        names = self._previous(first.corpus).former_names(first, others)
        hidden = {name_digest(topic.name) for topic in self.spec.topics if topic.hide}
        return {key: name for key, name in names.items() if key not in hidden}

    @property
    def changes(self) -> list[str]:
        """What the author should know of this build, and how it differs from the last."""
        first, previous = self._curated[-1], self._previous(self._whole.corpus)
        notes = [*self._sorting.notes, *self._curator.notes(first)]
        if self._whole.tree and self._whole.tree.reorganised and previous.layout:
            cause = "a setting has changed" if previous.is_outdated else "its regions no longer fitted"
            notes.insert(
                0, f"the map is reorganised, since {cause}; names, colours and places are carried over"
            )
        view = self._whole
        documents = [view.corpus.documents[i] for i in view.documents.tolist()]
        if facet := repeated_facet(documents, view.document_region, self.spec.text.mask):
            notes.append(
                f"the regions mostly repeat the facet {facet!r}; to group by what its values have in common, "
                f"set mask = {json.dumps([*self.spec.text.mask, facet], ensure_ascii=False)} under [text]"
            )
        return notes

    def as_written(self, steps: Sequence[Step]) -> list[Step]:
        """A reader's steps as a spec has them, with plain terms in quotes."""
        return [with_terms_quoted(self.method, self.view(steps[:i]), step) for i, step in enumerate(steps)]

    @cached_property
    def _variants(self) -> Variants:
        singles = region_steps(self._first, most_merges=0)
        written = (step for _, steps in self.written_views for step in steps)
        self._requery.announce(sum(self._chains.searches(self._first, step) for step in (*singles, *written)))
        for step in singles:
            if self._chains.searches(self._first, step):
                with suppress(UsageError):  # such as deleting the only region
                    self._follow(self._first, step)
        plan = self._plan
        with repeatably(), self._runtime.reporter.task("variants", plan.total) as advance:
            return precompute(self._chains, plan, self.named_views, advance)

    @cached_property
    def written_views(self) -> list[tuple[str, Chain]]:
        """The spec's `views`, without opening steps that `start` ends with: those have been taken."""
        views = ((view.title, tuple(map(parse_step, view.steps))) for view in self.spec.feedback.views)
        return [(title, steps[overlap(self._start, steps) :]) for title, steps in views]

    @cached_property
    def _model_names(self) -> "ModelNames | None":
        if not self.spec.naming:
            return None
        from generator.model_names import ModelNames

        return ModelNames(self.spec.naming, Job(self.spec, self._runtime))

    @cached_property
    def _curated(self) -> list[View]:
        """The found view, those with the topics and after each step of `start`, and the first view."""
        try:
            return self._after_start()
        except UsageError:
            if not (pinned := self._curator.new_topics(self._sorting.view)):
                raise
        self._follow_spec(self.spec, pinned)
        return self._after_start()

    def _after_start(self) -> list[View]:
        with repeatably():
            views = [self._curator.pinned(self._recognised(self._sorting.view))]
            for step, keys in zip(self._start, binding_keys(self._start), strict=True):
                with _blaming(f"feedback.start: {step}"):
                    taken = self._recognised(self._take_authors(views[-1], step, keys))
                views.append(self._curator.pinned(taken, step, keys[0]))
            with _blaming("feedback.pins"):
                self._curator.check_pins()
            first, earlier = views[-1], self._previous(views[-1].corpus).layout
            first = self.method.with_stable_layout(first, earlier) if earlier else first
            return [self._whole, self._sorting.view, *views, first]

    def _take_authors(self, view: View, step: Step, keys: Sequence[str]) -> View:
        if self._chains.searches(view, step) and (
            found := self._requery.without(self._chains.exclusions(view, step))
        ):
            return self._curator.after_requery(view, self._chains.follow(view, step, found), step, keys[0])
        return self._curator.take(view, step, keys)

    def _recognised(self, view: View) -> View:
        return self._model_names.recognised(view) if self._model_names else view

    @cached_property
    def _first(self) -> View:
        """The model is asked only after `start`, so it is sent no document that the author deleted."""
        view, names = self._curated[-1], self._model_names
        return names.named(view) if names else view

    @cached_property
    def _opening(self) -> View:
        """It is always the same object, since what is worked out for a view is kept by its identity."""
        return replace(self._first, steps=())

    @cached_property
    def named_views(self) -> list[tuple[str, Chain]]:
        return [(title, tuple(self._path_of(title, steps))) for title, steps in self.written_views]

    def _path_of(self, title: str, steps: Chain) -> Iterator[Step]:
        view, origin = self._first, f"feedback.views: {title}:"
        for step, keys in zip(steps, binding_keys(steps, scope=title), strict=True):
            with _blaming(f"{origin} {step}"):
                respelt = self._curator.respelt(view, step, keys)
            view = self._follow(view, respelt, origin)
            yield respelt

    @cached_property
    def _plan(self) -> Plan:
        named = [path for _, path in self.named_views]
        return Plan(self._chains, self._first, named, self.spec.feedback.variants)

    @cached_property
    def _reader_chains(self) -> ReaderChains:
        return ReaderChains(self._chains, self._plan)

    def _after(self, steps: Sequence[Step], follow: Callable[[View, Step], View]) -> View:
        if len(steps) > limits.CHAIN_STEPS:
            raise UsageError(f"a chain may have {limits.CHAIN_STEPS} steps, and this one has {len(steps)}")
        view = self._first
        for step in steps:
            keywords = tuple(self._present_name(view, keyword) for keyword in step.keywords)
            view = follow(view, step if step.kind == "map" else replace(step, keywords=keywords))
        return replace(view, steps=tuple(steps))

    def _present_name(self, view: View, keyword: str) -> str:
        """A name that a rebuild has replaced still leads to its region, as it does in the page."""
        if fold(keyword) in view.folded_names or self.method.is_term(keyword, view.folded_names):
            return keyword
        name = self.former_names(draft=True).get(name_digest(keyword), "")
        return name if fold(name) in view.folded_names else keyword

    def _follow(self, view: View, step: Step, origin: str = "step") -> View:
        with _blaming(f"{origin} {step}"):
            found = self._requery.without(self._chains.exclusions(view, step))
            with repeatably():
                return self._chains.follow(view, step, found)

    def _follow_reader(self, view: View, step: Step) -> View:
        if self._chains.searches(view, step):
            return self._follow(view, step)
        chains = self._reader_chains
        with _blaming(f"step {step}"), repeatably():
            return chains.follow(view, step)
