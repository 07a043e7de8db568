"""Keeps a site up to date, redoing only the maps and stages that a change touches."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from generator import limits
from generator.build.computed import Inputs, cached, language_files, record_for
from generator.build.map_page import MapPage
from generator.build.setup import with_settings
from generator.build.site import build
from generator.documents import Collection
from generator.errors import SomsiteError, UsageError, explained
from generator.page.render import render_index, templates_digest
from generator.publish.gallery import gallery_entries
from generator.publish.output import Output
from generator.runtime import Runtime
from generator.runtime.cache import digest
from generator.sources import collect, local_paths
from generator.spec.load import load_spec
from generator.spec.model import Spec
from generator.spec.names import GALLERY, RECORDS, SpecFile, find_specs, readable
from generator.watch.changes import Listing, listing
from generator.watch.editor import Editor, draft_page
from generator.watch.edits import Request
from generator.watch.state import Broadcast, LivePage, SiteState

_DECIDES_DOCUMENTS = {"source", "query", "limit", "language", "fetch"}


@dataclass
class Session:
    runtime: Runtime
    broadcast: Broadcast
    _shared: object = None  # the state of site.toml and the templates at the last build
    _states: dict[SpecFile, Listing] = field(default_factory=dict)
    _reads: dict[SpecFile, tuple[Listing, list[Path]]] = field(default_factory=dict)
    _collections: dict[SpecFile, tuple[object, Collection]] = field(default_factory=dict)
    _last_editions: dict[SpecFile, int] = field(
        default_factory=dict
    )  # all that a session adds is one edition
    _contents: dict[SpecFile, bytes] = field(default_factory=dict)  # of each spec, when its build began
    _editors: dict[str, Editor] = field(default_factory=dict)  # Each holds its map's page.
    _gallery: LivePage | None = None
    _errors: dict[str, str] = field(default_factory=dict)

    @property
    def own_folders(self) -> list[Path]:
        return [(self.runtime.root / name).resolve() for name in ("output", ".somsite", "snapshots", RECORDS)]

    @property
    def followed(self) -> list[Path]:
        shared = [self.runtime.root / name for name in ("queries", "site.toml", "site_templates")]
        return [*shared, *(path for file, (_, paths) in self._reads.items() for path in (file.path, *paths))]

    @property
    def unsaved(self) -> list[str]:
        return [name for name, editor in self._editors.items() if editor.unsaved]

    def edit(self, name: str, request: Request) -> dict[str, Any]:
        """Called from the server's threads."""
        with self.broadcast.computing:
            if name not in self._editors:
                raise UsageError("there is no such map")
            try:
                reply = self._editors[name].handle(request)
            finally:
                self._announce()
            return reply | {"state": self.broadcast.current.for_browser(name)}

    def survey(self) -> tuple[object, dict[SpecFile, Listing]]:
        """The present state of what all maps share, and of each spec with the files it reads."""
        root = self.runtime.root
        files = find_specs(root) if (root / "queries").is_dir() else []
        self._reads = {file: self._read_by(file) for file in files}
        states = {file: own | listing(paths, self.own_folders) for file, (own, paths) in self._reads.items()}
        return (listing([root / "site.toml", root / "site_templates"]), templates_digest(root)), states

    def update(self, shared: object, states: dict[SpecFile, Listing]) -> bool:
        """Builds what differs from the last survey. False if nothing does."""
        if (shared, states) == (self._shared, self._states):
            return False
        # A spec's error may have been another spec's fault, so a change in their number retries all.
        everything = shared != self._shared or (self._errors and states.keys() != self._states.keys())
        stale = [file for file in states if everything or states[file] != self._states.get(file)]
        self._shared, self._states = shared, states
        with self.broadcast.computing:
            self._forget_removed()
            try:
                self._build(stale)
            except (SomsiteError, OSError) as error:
                self._errors[GALLERY] = explained(error)
                self.runtime.reporter.say(f"error: {explained(error)}")
            self._announce()
        self.runtime = replace(self.runtime, refresh=False, remap=False)  # for the first build only
        return True

    def _build(self, files: list[SpecFile]) -> None:
        for name in (GALLERY, *(readable(file.page) for file in files)):
            self._errors.pop(name, None)
        runtime = with_settings(self.runtime)
        # These are read before the build reads them. Save then refuses to replace anything newer.
        for file in files:
            with suppress(OSError), file.path.open("rb") as spec:
                self._contents[file] = spec.read(limits.SPEC_BYTES)
        outcome = build(files, runtime, self._gather, self._keep)
        self._errors |= {readable(name): str(error) for name, error in outcome.failures.items()}
        self._editors = {name: each for name, each in self._editors.items() if name not in outcome.taken_down}
        if GALLERY not in outcome.failures:
            entries = gallery_entries(Output(runtime.root / "output"), list(self._states))
            html = render_index(entries, site=runtime.site, root=runtime.root, live=True)
            self._gallery = LivePage(html, digest(html))

    def _gather(self, file: SpecFile, spec: Spec, runtime: Runtime) -> Inputs:
        record = replace(
            record_for(file.path, spec, runtime.root), last_edition=self._last_editions.get(file)
        )
        inputs = Inputs(spec, self._collect(file, spec, runtime), runtime, record)
        editor = self._editors.get(readable(file.page))
        # The author sees a change while the views that the published page needs are still trained. After a
        # Save the draft is the very page that is shown, so the browser need not load it again.
        if editor and not editor.unsaved and (editor.saved.is_draft or not cached(inputs)):
            with suppress(SomsiteError):  # The build meets the same failure, and reports it.
                editor.follow(draft_page(file, inputs, self._contents[file]))
                self._announce()
        return inputs

    def _collect(self, file: SpecFile, spec: Spec, runtime: Runtime) -> Collection:
        documents = self._states[file] - self._reads[file][0]
        key = (spec.model_dump(include=_DECIDES_DOCUMENTS), spec.page.text, runtime.site.contact, documents)
        if file not in self._collections or self._collections[file][0] != key:
            self._collections[file] = key, collect(spec, runtime)
        return self._collections[file][1]

    def _keep(self, page: MapPage) -> None:
        name, inputs = readable(page.file.page), page.inputs
        self._last_editions.setdefault(page.file, page.computed.edition + 1)
        html, editor = page.render(live=True), self._editors.get(name)
        served = editor.saved if editor else None
        earlier = served.inputs if served else None
        # The whole page shows what its draft does, so the browser need not load it.
        version = served.version if served and earlier is inputs else digest(html)
        # The same inputs keep their atlas, and with it the views already trained.
        is_same = earlier and inputs.key in (earlier.key, earlier.key_with(page.computed.record))
        kept = earlier if is_same else inputs
        saved = LivePage(html, version, kept, page.computed.changes, self._contents[page.file])
        self._editors.setdefault(name, Editor(page.file, saved)).follow(saved)
        if self.broadcast.ready.is_set():
            self._announce()

    def _announce(self) -> None:
        pages = {name: editor.page for name, editor in self._editors.items()}
        pages |= {GALLERY: self._gallery} if self._gallery else {}
        self.broadcast.announce(SiteState(pages, dict(self._errors)))

    def _read_by(self, file: SpecFile) -> tuple[Listing, list[Path]]:
        own = listing([file.path])
        if file in self._reads and self._reads[file][0] == own:
            return self._reads[file]
        try:
            spec = load_spec(file.path)
        except SomsiteError:
            return own, []  # The build reports it.
        return own, [*local_paths(spec), *language_files(spec)]

    def _forget_removed(self) -> None:
        names = {GALLERY, *(readable(file.page) for file in self._states)}
        self._editors = {name: editor for name, editor in self._editors.items() if name in names}
        self._errors = {name: error for name, error in self._errors.items() if name in names}
        self._collections = {file: kept for file, kept in self._collections.items() if file in self._states}
