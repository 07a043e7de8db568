"""One map, from its documents to its file in `output/`."""

from dataclasses import dataclass

from generator.build.computed import Computed, Inputs
from generator.build.setup import title_of
from generator.page.data import PageData
from generator.page.render import render_map
from generator.publish.output import Output
from generator.publish.stamp import Stamp
from generator.records.storage import write_record
from generator.spec.names import SpecFile, readable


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
        return output.write(self.file.page, html, self.stamp)


def rendered(file: SpecFile, inputs: Inputs, data: PageData, *, live: bool) -> str:
    return render_map(
        data,
        title=title_of(inputs.spec, file.name),
        description=inputs.spec.description,
        file_name=readable(file.page),
        site=inputs.runtime.site,
        root=inputs.runtime.root,
        live=live,
    )
