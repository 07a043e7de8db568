import re
import tomllib
from pathlib import Path

import pytest

from generator.spec.model import Spec
from generator.spec.section import Source
from generator.spec.source_types import all_source_keys, source_type
from generator.spec.sources import Fetch

MANUAL = (Path(__file__).parents[2] / "docs" / "sources.md").read_text("utf-8")
SOURCES = {name: keys for name, keys in all_source_keys().items() if source_type(name).package == "somsite"}


@pytest.mark.parametrize(("heading", "section"), [*SOURCES.items(), ("[fetch]", Fetch)])
def test_the_manual_lists_exactly_the_keys(heading, section):
    text = MANUAL.partition(f"### {heading}\n")[2].partition("\n#")[0]
    assert (
        set(re.findall(r"(?m)^\| `(\w+)`", text)) == section.model_fields.keys() - Source.model_fields.keys()
    )


def test_its_examples_are_valid():
    examples = re.findall(r"(?s)```toml\n(.*?)```", MANUAL)
    assert [len(Spec.model_validate(tomllib.loads(example)).source) for example in examples] == [2, 1, 1]
