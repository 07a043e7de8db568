"""One map, built again and again with its record."""

from pathlib import Path

from generator.atlas import Atlas
from generator.documents import Collection
from generator.records.storage import RecordFile
from generator.runtime import Runtime
from tests.topics import as_documents, ids_by_region, spec_of


class Rebuilds:
    def __init__(self, **settings):
        self.settings, self.record = {"feedback": {"variants": 0}, **settings}, None

    def build(self, documents, remap=False, **settings):
        spec, collection = spec_of(**self.settings | settings), Collection(tuple(as_documents(documents)))
        atlas = Atlas(
            spec, collection, Runtime(Path(), remap=remap), record=RecordFile("record", self.record)
        )
        self.record = atlas.record
        return atlas


def ids_of(view):
    return [view.corpus.documents[document].id for document in view.documents]


def cells_of(view):
    return dict(
        zip(ids_of(view), (divmod(cell, view.grid.cols) for cell in view.document_cell.tolist()), strict=True)
    )


def places_of(view):
    places = zip(ids_of(view), view.document_region, view.document_subregion, strict=True)
    return {
        i: (view.regions[r].keyword, view.regions[r].colour, view.names[r].of(part)) for i, r, part in places
    }


def topics_of(view):
    return {keyword: {i.split("-")[0] for i in ids} for keyword, ids in ids_by_region(view).items()}
