"""What a served page may ask about its map, each answered in JSON."""

import json
from collections.abc import Callable, Sequence

from generator.build.computed import Inputs, compute
from generator.steps import Step
from generator.watch.curate import keepable, keeping_lines


def _view(inputs: Inputs, steps: Sequence[Step]) -> bytes:
    from generator.page.payload import live_view

    return live_view(inputs.atlas, steps)


def _keeping_lines(inputs: Inputs, steps: Sequence[Step]) -> bytes:
    kept = inputs.atlas.as_written(keepable(inputs.atlas, steps))
    return json.dumps(keeping_lines(inputs.spec.feedback, kept)).encode()


def _index(inputs: Inputs, _steps: Sequence[Step]) -> bytes:
    """The blocks that a draft lacks."""
    blocks = compute(inputs).data.blocks
    return json.dumps({name: blocks[name] for name in ("words", "terms")}).encode()


ANSWERS: dict[str, Callable[[Inputs, Sequence[Step]], bytes]] = {
    "view": _view,
    "keep": _keeping_lines,
    "index": _index,
}
