"""One map, from its documents to its file in `output/`, and what the build says of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generator.build.computed import Computed, Inputs
from generator.build.setup import title_of
from generator.documents import Skipped
from generator.languages import english
from generator.limits import CLOUDFLARE_BYTES, NETLIFY_BYTES
from generator.page.data import PageData
from generator.page.render import related_names, render_map, render_related
from generator.publish.output import Output, Stamp
from generator.records.storage import write_record
from generator.spec.names import SpecFile, readable

_HOST_LIMITS = {
    CLOUDFLARE_BYTES: "Cloudflare Pages refuses files over 25 MiB",
    NETLIFY_BYTES: "Netlify may refuse files over 10 MB",
}
_REASONS, _EXAMPLES = 8, 3
_ID_CHARACTERS = 100


@dataclass(frozen=True)
class MapPage:
    file: SpecFile
    inputs: Inputs
    computed: Computed

    @property
    def stamp(self) -> Stamp:
        spec, card = self.inputs.spec, self.computed.data.card
        return Stamp(
            readable(self.file.page), title_of(spec, self.file.name), spec.description, card.to_bytes()
        )

    def render(self, *, live: bool = False) -> str:
        return rendered(self.file, self.inputs, self.computed.data, live=live)

    def publish(self, output: Output) -> int:
        """The record first: what is published must never be ahead of it."""
        html, inputs = self.render(), self.inputs
        write_record(inputs.runtime.root, self.file.path, inputs.record, self.computed.record)
        self._publish_related(output)
        return output.write(self.file.page, html, self.stamp)

    def _publish_related(self, output: Output) -> None:
        """These go before the page, so that they never hold a document that the page has lost."""
        data, names = self.computed.data, related_names(self.file.page)
        if not self.inputs.spec.page.related:
            output.remove(*names)
            return
        texts = render_related(data, readable(self.file.page), self.inputs.runtime.root)
        for name, text in zip(names, texts, strict=True):
            output.write(name, text, Stamp(readable(name)))


def rendered(file: SpecFile, inputs: Inputs, data: PageData, *, live: bool) -> str:
    return render_map(
        data,
        title=title_of(inputs.spec, file.name),
        description=inputs.spec.description,
        file_name=readable(file.page),
        site=inputs.runtime.site,
        root=inputs.runtime.root,
        live=live,
        look=inputs.spec.page,
        warn=None if live else inputs.runtime.reporter.say,
    )


def counted(number: int, *noun: str) -> str:
    """`noun` is a plural that the catalogue has, or the singular and the plural."""
    return english().calling(noun).say("viewer.documents", count=number)


def report(page: MapPage, size: int, seconds: float) -> Iterator[str]:
    data, skipped = page.computed.data, page.computed.skipped
    new = f" ({data.card.new:,} new)" * bool(data.card.new)
    yield (
        f"output/{page.stamp.file_name}: {counted(data.pages, *data.card.noun)} mapped{new}, "
        f"{len(skipped):,} skipped, {counted(data.regions, 'region', 'regions')}, "
        f"{counted(data.variants, 'variant', 'variants')}, "
        f"{size / 1e6:.1f} MB, {seconds:.1f} s{' (map unchanged)' * page.computed.cached}"
    )
    yield from skipped_lines(skipped)
    yield from (f"  note: {notice}" for notice in (*page.computed.changes, *data.notices))
    if data.related and not any(document["url"] for document in data.related):
        yield "  warning: related pages need links, and the documents have none; set `base_url`"
    if limit := next((words for most, words in _HOST_LIMITS.items() if size > most), ""):
        smaller_text = {"full": '[page] text = "excerpt", ', "excerpt": '[page] text = "none", ', "none": ""}
        settings = f"{smaller_text[page.inputs.spec.page.text]}a lower [feedback] variants or a lower limit"
        yield f"  warning: {limit}. To shrink the page, set {settings}."


def skipped_lines(skipped: Sequence[Skipped]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for one in skipped:
        by_reason[one.reason].append(one.id)
    commonest = sorted(by_reason.items(), key=lambda item: -len(item[1]))
    for reason, ids in commonest[:_REASONS]:
        examples = ", ".join(name[:_ID_CHARACTERS] for name in ids[:_EXAMPLES]) + ", ..." * (
            len(ids) > _EXAMPLES
        )
        yield f"  skipped {len(ids):,}: {reason} ({examples})"
    if rest := sum(len(ids) for _, ids in commonest[_REASONS:]):
        yield f"  skipped {rest:,} for other reasons; `somsite export` lists them all"
