import json
import tomllib
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator import limits
from generator.errors import UsageError
from generator.spec.load import load_site, load_spec, toml
from generator.spec.schema import schema_text
from tests.projects import SOURCE

REPOSITORY = Path(__file__).parents[2]


def refusal(project, text):
    with pytest.raises(UsageError) as caught:
        load_spec(project.write("queries/bad.toml", text))
    return str(caught.value)


def test_every_mistake_is_told_at_once_with_file_and_key(project):
    text = """
        titel = "x"
        method = "sanno"
        rows = 3
        [source]
        type = "wikipedia"
        [map]
        cols = 1000
        sed = 1
        [feedback]
        start = ["delete:a", "remove:b"]
        views = [{ steps = [] }]
    """
    lines = refusal(project, text).splitlines()
    assert all(line.startswith("queries/bad.toml: ") for line in lines)
    told = dict(line.split(": ", 2)[1:] for line in lines)
    expected = {
        "titel": "did you mean 'title'?",
        "method": "did you mean 'sano'?",
        "rows": "belongs under [map]",
        "query": "needs one",
        "map.cols": "100, not 1000",
        "map.sed": "did you mean 'seed'?",
        "feedback.start[2]": "must start with",
        "feedback.views[1].title": "is required",
    }
    assert told.keys() == expected.keys()
    assert all(words in told[key] for key, words in expected.items()), told


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", ["source: is required"]),
        (
            '[source]\ntype = "tabel"\npth = "x"',
            ["did you mean 'table'?", "source.pth", "did you mean 'path'?"],
        ),
        ('[source]\ntype = "table"', ["source.path: is required"]),
        (SOURCE + "limit = 5", ["source.limit", "above the first [table]"]),
        (
            '[[source]]\ntype = "table"\npath = "a"\n[[source]]\ntype = "files"\npaht = "b"',
            ["source[2].paht"],
        ),
        ('source = "wikipedia"', ["source: should be a table"]),
        ('limit = "all"\n' + SOURCE, ["limit: should be a whole number"]),
        ('[source]\ntype = "table"\npath = "data\\new.csv"', ["source.path", "write a path with /"]),
        ("title = “World Cup”\n", ["line 1", "straight quotes"]),
        ('[source]\npath = "C:\\Users\\me"\n', ["line 2", "single quotes"]),
        ("query = world cup\n", ["in quotes"]),
        ('query\u3000= "x"\n', ["full-width"]),
        ('\ntitle = "café"'.encode("cp1252"), ["line 2", "save the file as UTF-8"]),
        pytest.param("#" * (limits.SPEC_BYTES + 1), ["limit"], id="too large"),
        pytest.param("a = " + "[" * 5000, ["nested"], id="too deep"),
    ],
)
def test_a_mistake_names_its_cause(project, text, told):
    message = refusal(project, text)
    assert all(words in message for words in told), message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_spec_as_notepad_saves_it(project, encoding, newline):
    text = f'title = "野菜"\ndescription = """a\nb"""\n{SOURCE}'
    saved = project.write("queries/saved.toml", text.replace("\n", newline).encode(encoding))
    assert load_spec(saved) == load_spec(project.write("queries/clean.toml", text))


def test_choices_in_any_case_and_windows_paths(project):
    typed = """method = "ＳＡＮＯ"\n[source]\ntype = "Table "\npath = '..\\articles.csv'"""
    clean = project.write("queries/clean.toml", f'method = "sano"\n{SOURCE}')
    assert load_spec(project.write("queries/typed.toml", typed)) == load_spec(clean)


def test_site_settings_are_optional_and_checked(project):
    assert load_site(project.root).title == ""
    project.write("site.toml", 'contakt = "me@example.org"')
    with pytest.raises(UsageError, match=r"site.toml: contakt: .*'contact'"):
        load_site(project.root)


def test_the_shipped_schema_is_current():
    shipped = (REPOSITORY / "docs" / "spec.schema.json").read_text("utf-8")
    assert json.loads(shipped) == json.loads(schema_text()), "run: somsite schema > docs/spec.schema.json"


def test_the_schema_accepts_specs_as_they_are_written():
    validator = jsonschema.Draft202012Validator(json.loads(schema_text()))
    for path in (REPOSITORY / "queries").rglob("*.toml"):
        validator.validate(tomllib.loads(path.read_text("utf-8")))
    for query in ('"a"', '["a", "b"]'):
        validator.validate(tomllib.loads(f"query = {query}\n{SOURCE}"))
    for mistake in ('titel = "a"', "limit = 0", "query = 1"):
        assert not validator.is_valid(tomllib.loads(f"{mistake}\n{SOURCE}"))


@settings(derandomize=True, deadline=None)
@given(st.text() | st.lists(st.text()))
def test_offered_values_read_back(value):
    assert tomllib.loads(f"key = {toml(value)}") == {"key": value}


def test_graph_vectors_cannot_give_keyword_regions(project):
    spec = 'method = "sano"\n[source]\ntype = "python"\npackages = "json"\n[text]\nweighting = "graph"'
    with pytest.raises(UsageError, match=r"text\.weighting.*map\.regions"):
        load_spec(project.write("queries/odd.toml", spec))
