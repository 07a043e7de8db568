"""The spec lines that keep a chain of steps."""

from collections.abc import Sequence

from generator.spec.model import Feedback
from generator.spec.write import toml
from generator.steps import Step


def keeping_lines(feedback: Feedback, steps: Sequence[Step]) -> dict[str, str]:
    """Each replaces the line of its name under `[feedback]`, so it repeats what the spec already has."""
    chain = [str(step) for step in steps]
    title = steps[-1].name or steps[-1].keyword if steps else "Overview"
    views = [*((view.title, view.steps) for view in feedback.views), (title, chain)]
    rows = "".join(f"  {{ title = {toml(title)}, steps = {toml(steps)} }},\n" for title, steps in views)
    return {"start": f"start = {toml([*feedback.start, *chain])}", "views": f"views = [\n{rows}]"}
