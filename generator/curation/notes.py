"""What the author is told of a build, beside the last one."""

from generator.curation.bindings import ids_of
from generator.curation.curator import Curator
from generator.maps.view import View
from generator.records.recall import Recall

_LISTED = 50


def change_notes(whole: View, first: View, recall: Recall, curator: Curator) -> list[str]:
    notes = []
    if whole.tree and whole.tree.reorganised and recall.layout:
        cause = "a setting has changed" if recall.is_outdated else "its regions no longer fitted its pages"
        notes.append(f"the map is reorganised, since {cause}; names, colours and places are carried over")
    for step, ids in curator.kept_out.items():
        notes += [f"new, and left out by {step}: {id_}" for id_ in ids[:_LISTED]]
        notes += [f"new, and left out by {step}: {len(ids) - _LISTED:,} more"] * (len(ids) > _LISTED)
    shown = ids_of(first.corpus, first.documents)
    return notes + [
        f"feedback.pins: no page of the map has the id {id_!r}" for id_ in curator.pins if id_ not in shown
    ]
