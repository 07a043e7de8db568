import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from generator.spec.model import Spec
from generator.spec.sources import Fetch, Source

MANUAL = (Path(__file__).parents[2] / "docs" / "sources.md").read_text("utf-8")
SOURCES = {get_args(kind.model_fields["type"].annotation)[0]: kind for kind in get_args(get_args(Source)[0])}


@pytest.mark.parametrize(("heading", "section"), [*SOURCES.items(), ("[fetch]", Fetch)])
def test_the_manual_lists_exactly_the_keys(heading, section):
    text = MANUAL.partition(f"### {heading}\n")[2].partition("\n#")[0]
    assert set(re.findall(r"(?m)^\| `(\w+)`", text)) == section.model_fields.keys() - {"type"}


def test_its_examples_are_valid():
    examples = re.findall(r"(?s)```toml\n(.*?)```", MANUAL)
    assert [len(Spec.model_validate(tomllib.loads(example)).source) for example in examples] == [2, 1]
