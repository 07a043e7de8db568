"""What a served page may ask about its map, each answered in JSON."""

import json
from collections.abc import Callable, Sequence

from generator.build.computed import Inputs, compute
from generator.steps import Step

_DOUBTS = 30


def _view(inputs: Inputs, steps: Sequence[Step]) -> bytes:
    from generator.page.payload import live_view

    return live_view(inputs.atlas, steps)


def _doubts(inputs: Inputs, _steps: Sequence[Step]) -> bytes:
    """The least certain documents of the first view: each one's number in the page, and its confidence."""
    from generator.page.published import PublishedDocuments

    view = inputs.atlas.view()
    numbers, confidence = (
        PublishedDocuments(view).numbers(view)[view.documents],
        inputs.atlas.confidence(view),
    )
    rows = confidence.argsort(kind="stable")[:_DOUBTS]
    return json.dumps(
        [[int(numbers[row]), float(confidence[row])] for row in rows if confidence[row] < 1]
    ).encode()


def _index(inputs: Inputs, _steps: Sequence[Step]) -> bytes:
    """The blocks that a draft lacks."""
    blocks = compute(inputs).data.blocks
    return json.dumps({name: blocks[name] for name in ("words", "terms", "fits")}).encode()


ANSWERS: dict[str, Callable[[Inputs, Sequence[Step]], bytes]] = {
    "view": _view,
    "doubts": _doubts,
    "index": _index,
}
