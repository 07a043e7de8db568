"""What a served page may ask about its map, each answered in JSON."""

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from generator.build.computed import Inputs, compute
from generator.errors import UsageError
from generator.spec.load import toml
from generator.spec.model import Feedback
from generator.steps import Step, unquoted

if TYPE_CHECKING:
    from generator.atlas import Atlas


def keepable(atlas: "Atlas", steps: Sequence[Step]) -> Sequence[Step]:
    """The opening steps that hold the same documents in a spec, where each is trained in full."""
    for taken in range(len(steps)):
        try:
            views = atlas.view(steps[: taken + 1]), atlas.authored_view(steps[: taken + 1])
        except UsageError:
            return steps[:taken]
        shown, kept = ([view.corpus.documents[i].id for i in view.documents] for view in views)
        if shown != kept:
            return steps[:taken]
    return steps


def keeping_lines(feedback: Feedback, steps: Sequence[Step]) -> dict[str, str | int]:
    """Each replaces the line of its name under `[feedback]`, so it repeats what the spec already has."""
    chain = [str(step) for step in steps]
    title = _title(steps[-1]) if steps else "Overview"
    views = [*((view.title, view.steps) for view in feedback.views), (title, chain)]
    rows = "".join(f"  {{ title = {toml(title)}, steps = {toml(steps)} }},\n" for title, steps in views)
    return {
        "start": f"start = {toml([*feedback.start, *chain])}",
        "views": f"views = [\n{rows}]",
        "kept": len(steps),
    }


def _title(step: Step) -> str:
    if step.kind == "map":
        return ", ".join(f"{key.removeprefix('.')}: {value}" for key, value in step.filters)
    return step.name or unquoted(step.keyword)


def _view(inputs: Inputs, steps: Sequence[Step]) -> bytes:
    from generator.page.payload import live_view

    return live_view(inputs.atlas, steps)


def _keeping_lines(inputs: Inputs, steps: Sequence[Step]) -> bytes:
    kept = inputs.atlas.as_written(keepable(inputs.atlas, steps))
    return json.dumps(keeping_lines(inputs.spec.feedback, kept)).encode()


def _index(inputs: Inputs, _steps: Sequence[Step]) -> bytes:
    """The blocks that a draft lacks."""
    blocks = compute(inputs).data.blocks
    return json.dumps({name: blocks[name] for name in ("words", "terms", "fits")}).encode()


ANSWERS: dict[str, Callable[[Inputs, Sequence[Step]], bytes]] = {
    "view": _view,
    "keep": _keeping_lines,
    "index": _index,
}
