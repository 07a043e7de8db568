import random
import tomllib
from pathlib import Path

import pytest

from generator.spec.load import validated
from generator.spec.model import Spec
from generator.watch.spec_writer import changed, entries, text_of

SOURCE = '[source]\ntype = "table"\npath = "a.csv"\n'
APART = f'''#:schema ../spec.schema.json
description = """
[[topics]]
# no comment"""

[[topics]]   # the first
name   = 'Bags'  # as the desk calls it
examples = [
    "a",  # the clearest
    "b",
]
hide = false

# Where they come from
{SOURCE}
[[topics]]
name = "Food"
words = "tea"
# words = ["coffee"]

# Steps
[feedback]
variants = 0
# start = ["delete:x"]
'''
LAYOUTS = [
    APART,
    SOURCE,
    SOURCE.rstrip(),
    f'topics = [{{ name = "Bags" }}, {{ name = "Food", examples = ["a"] }}]\n{SOURCE}',
    f'feedback.start = "delete:x"\n{SOURCE}',
    f'feedback = {{ variants = 0, pins = {{ a = "x", b = "y" }} }}\n{SOURCE}',
    f'{SOURCE}[feedback.pins]\n"a" = "x" # why\nb="y"\n[[feedback.views]]\ntitle = "V"\nsteps = "focus:x"\n',
    f'{SOURCE}  [ feedback ]\n  pins.a = "x"\n  views = [\n  {{ title = "V", steps = [] }}, # old\n]\n',
    f'{SOURCE}[topics]\nname = " Bags "\n',
]


def read(content):
    return entries(validated(Spec, tomllib.loads(text_of(content)), "spec", Path()))


def test_only_what_changes_is_touched():
    change = {
        ("topics", "Bags"): {"name": "Lost bags", "examples": ["a", "c"]},
        ("topics", "Food"): {"name": "Food", "words": ["tea"], "hide": True},
        ("topics", "New"): {"name": "New"},
        ("start", ""): ["enlarge:New"],
    }
    expected = APART.replace("'Bags'", '"Lost bags"').replace('"b"', '"c"')
    expected = expected.replace('"tea"\n', '"tea"\nhide = true\n').replace(
        "# Steps", '[[topics]]\nname = "New"\n\n# Steps'
    )
    expected = expected.replace("variants = 0\n", 'variants = 0\nstart = ["enlarge:New"]\n')
    assert changed(APART.encode(), change).decode() == expected


def test_a_removed_topic_leaves_the_comments_around_it():
    after = changed(APART.encode(), {("topics", "Food"): None}).decode()
    assert after == APART.replace('[[topics]]\nname = "Food"\nwords = "tea"\n', "")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_it_is_saved_as_it_was(encoding, bom, end):
    def saved(text):
        return (bom + text.replace("\n", end)).encode(encoding)

    assert changed(saved(APART), {}) == saved(APART)
    after = changed(saved(SOURCE), {("topics", "荷物"): {"name": "荷物"}})
    assert after == saved(f'{SOURCE}\n[[topics]]\nname = "荷物"\n')


def test_mixed_line_ends_stay():
    mixed = SOURCE.replace("\n", "\r\n", 2).encode()
    assert changed(mixed, {("pins", "a"): "x"}) == mixed + b'\r\n[feedback.pins]\r\na = "x"\r\n'


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_changes_in_any_layout_read_back(layout):
    chance = random.Random(0)
    names = ["Bags", "Food", 'a "b" \\ #c', "x\n[source]\x7f", "荷物\u2028😀", "V"]
    for _ in range(6):
        content = layout.encode()
        for _ in range(8):
            name, ids = (
                chance.choice(names),
                chance.sample([*"abc", *map(str, range(60))], chance.choice([1, 40])),
            )
            key, value = chance.choice(
                [
                    (("topics", name), {"name": name, "examples": ids}),
                    (("topics", name), {"name": name, "words": ids[:1], "hide": True}),
                    (("topics", name), None),
                    (("views", name), {"title": name, "steps": ["focus:x"]}),
                    (("pins", chance.choice("abc")), chance.choice([name, None])),
                    (("start", ""), [*read(content)["start", ""], "enlarge:x"]),
                ]
            )
            expected = {k: v for k, v in (read(content) | {key: value}).items() if v is not None}
            content = changed(content, {key: value})
            found = read(content)
            for each in (found, expected):  # A list that the author laid out keeps its order.
                for row in each.values():
                    if "examples" in row:
                        row["examples"].sort()
            assert found == expected, content.decode()
