"""A build of the whole site. One map's failure does not stop the others."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from generator.build.computed import Inputs, compute, inputs_of
from generator.build.map_page import MapPage, report
from generator.errors import SomsiteError, UsageError, explained
from generator.languages import language_for
from generator.page.render import related_names
from generator.publish.gallery import publish_gallery
from generator.publish.output import Output, site_lock
from generator.records.storage import orphaned_records, read_record
from generator.runtime import Runtime
from generator.spec.load import load_spec
from generator.spec.model import Spec
from generator.spec.names import GALLERY, SpecFile, comparable, find_specs, readable, shown

Gatherer = Callable[[SpecFile, Spec, Runtime], Inputs]

_COPY = "--into"  # stands for a file's name among the failures


@dataclass
class Outcome:
    """By file name in `output/`: what was written, and why the rest was not."""

    built: list[str] = field(default_factory=list)
    failures: dict[str, SomsiteError] = field(default_factory=dict)
    taken_down: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return max((error.exit_status for error in self.failures.values()), default=0)


def build(
    files: Sequence[SpecFile],
    runtime: Runtime,
    gather: Gatherer = lambda file, spec, runtime: inputs_of(file.path, spec, runtime),
    on_built: Callable[[MapPage], None] = lambda _page: None,
) -> Outcome:
    outcome, output = Outcome(), Output(runtime.root / "output")
    with site_lock(runtime.root, runtime.reporter):
        began = time.time()
        known = find_specs(runtime.root)
        specs = {}
        for file in files:  # All mistakes are told before any slow work.
            with _recording(file.page, shown(file.path), outcome, runtime):
                _check_page_is_free(file, known)
                spec = load_spec(file.path)
                language_for(runtime.root, spec.page.language)
                specs[file] = spec
        for file, spec in specs.items():
            with _recording(file.page, shown(file.path), outcome, runtime):
                on_built(_build_map(file, spec, runtime, gather, output, outcome))
        with _recording(GALLERY, "", outcome, runtime):
            publish_gallery(output, [*known, *_kept_after_failure(output, known, outcome, runtime)], runtime)
        # A run in the wrong folder, or with a mistyped spec in a new clone, must not empty the copy.
        if runtime.into and (specs or output.folder.is_dir()):
            with _recording(_COPY, "", outcome, runtime):
                Output(runtime.into, shown(runtime.into)).mirror(output, runtime.reporter.say)
        runtime.cache.trim(began)
    return outcome


def _build_map(
    file: SpecFile, spec: Spec, runtime: Runtime, gather: Gatherer, output: Output, outcome: Outcome
) -> MapPage:
    started = time.perf_counter()
    runtime.reporter.say(f"building {file.name}")
    inputs = None
    try:
        inputs = gather(file, spec, runtime)
        page = MapPage(file, inputs, compute(inputs))
        size = page.publish(output)
    except Exception:
        is_stale = output.holds(file.page) and _withholds_more(file, spec, runtime, inputs)
        if is_stale and output.remove(file.page, *related_names(file.page)):
            outcome.taken_down.append(readable(file.page))
            runtime.reporter.say(
                f"took down output/{readable(file.page)}, as it may show documents that are now withheld"
            )
        raise
    runtime.reporter.say("\n".join(report(page, size, time.perf_counter() - started)))
    outcome.built.append(file.page)
    return page


def _withholds_more(file: SpecFile, spec: Spec, runtime: Runtime, inputs: Inputs | None) -> bool:
    """Whether the author has withheld documents since the last good build. An outage withholds none."""
    from generator.records.identity import hidden_key
    from generator.records.schema import document_key, parse_record

    record = None
    with suppress(SomsiteError):
        record = parse_record(read_record(runtime.root, file.path))
    lines = record.documents if record else {}
    for topic in (topic for topic in spec.topics if topic.hide):
        key = hidden_key(topic)
        was_hidden = record and key in record.profiles and key not in record.suspended
        if not was_hidden or any(" @" in lines.get(document_key(id_), "") for id_ in topic.examples):
            return True
    if inputs is None:
        return False
    withheld = inputs.collection.withheld
    if not (record and record.layout and record.format > 1):
        return withheld > 0 and not inputs.collection.documents
    published = sum(" @" in line for line in lines.values())
    return withheld > record.withheld or (withheld >= published > len(inputs.collection.documents) == 0)


def _kept_after_failure(
    output: Output, known: Sequence[SpecFile], outcome: Outcome, runtime: Runtime
) -> list[SpecFile]:
    """A new spec that fails may be an old one renamed, so the pages of vanished specs stay for now."""
    pages = {readable(file.page) for file in known}
    failed = [file for file in known if file.page in outcome.failures]
    unbuilt = [
        f for f in failed if not output.holds(f.page) and not read_record(runtime.root, f.path).content
    ]
    vanished = (SpecFile(Path(record.name)) for record in orphaned_records(runtime.root) if unbuilt)
    kept = [file for file in vanished if file.page not in pages and output.holds(file.page)]
    for file in (*failed, *kept):
        if output.holds(file.page):
            runtime.reporter.say(f"note: output/{readable(file.page)} stays as it was last built")
    return kept


def _check_page_is_free(file: SpecFile, known: Sequence[SpecFile]) -> None:
    first = next((other for other in known if comparable(other.page) == comparable(file.page)), file)
    if first != file:
        raise UsageError(f"its page would have the same name as that of {shown(first.path)}; rename one")


@contextmanager
def _recording(page: str, origin: str, outcome: Outcome, runtime: Runtime) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        message = explained(error)
        message = message if message.startswith(origin) else f"{origin}: {message}"
        outcome.failures[page] = (UsageError if isinstance(error, UsageError) else SomsiteError)(message)
        runtime.reporter.say(f"error: {message}")
