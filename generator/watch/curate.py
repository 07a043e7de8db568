"""The spec lines that keep a chain of steps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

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
    title = steps[-1].name or unquoted(steps[-1].keyword) if steps else "Overview"
    views = [*((view.title, view.steps) for view in feedback.views), (title, chain)]
    rows = "".join(f"  {{ title = {toml(title)}, steps = {toml(steps)} }},\n" for title, steps in views)
    return {
        "start": f"start = {toml([*feedback.start, *chain])}",
        "views": f"views = [\n{rows}]",
        "kept": len(steps),
    }
