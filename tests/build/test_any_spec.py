"""Any spec text gives a map or a clean error."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from generator.spec.load import toml
from tests.projects import SOURCE, TOPICS, articles

seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), database=None)

words = st.sampled_from([*TOPICS, "goal", "the", "野菜", "-", "a b"])
steps = st.builds(
    "{}:{}".format, st.sampled_from(["enlarge", "delete", "focus", "merge"]), words
) | st.builds("merge:{}={},{}".format, words, words, words)
SENSIBLE = {
    "title": st.text(max_size=5),
    "query": st.lists(words, max_size=2),
    "limit": st.integers(1, 30),
    "language": st.sampled_from(["auto", "en", "de", "zz"]),
    "method": st.sampled_from(["auto", "sano", "yasukawa"]),
    "text.stop_words": st.lists(words),
    "text.weighting": st.sampled_from(["graph", "frequency", "tfidf"]),
    "text.vocabulary": st.integers(2, 9),
    "text.min_frequency": st.integers(1, 40),
    "text.window": st.integers(0, 3),
    "text.mask_queries": st.booleans(),
    "map.rows": st.integers(1, 4),
    "map.cols": st.integers(1, 4),
    "map.epochs": st.integers(1, 3),
    "map.training": st.sampled_from(["batch", "online"]),
    "map.regions": st.sampled_from(["communities", "keyword"]),
    "feedback.start": st.lists(steps, max_size=2),
    "feedback.focus_weighting": st.sampled_from(["frequency", "tfidf"]),
    "page.text": st.sampled_from(["excerpt", "full", "none"]),
}
wild_keys = st.sampled_from(
    [
        *SENSIBLE,
        "source",
        "source.type",
        "source.path",
        "map",
        "feedback.views",
        "text.synonyms",
        "text.user_dictionary",
    ]
)
wild_values = st.recursive(
    st.sampled_from(
        ["nan", "-1", "1e99", "9" * 30, "true", "1979-05-27", '"table"', '"~nobody/x"', '"a\\u0000"']
    )
    | st.text(max_size=4).map(toml),
    lambda inner: (
        inner.map("[{}]".format) | st.builds("{{{} = {}}}".format, st.sampled_from(["type", "x"]), inner)
    ),
    max_leaves=3,
)
BASE = {"source.type": '"table"', "source.path": '"../articles.csv"', "feedback.variants": "0"}


def as_text(values):
    return "".join(f"{key} = {value}\n" for key, value in (BASE | values).items())


def check(project, text):
    project.write("queries/news.toml", text)
    result = project.run("build", "--offline", status=None)
    if result.exit_code:
        assert "error: queries/news.toml: " in result.stderr
    else:
        assert project.export()["documents"]


@settings(seeded, max_examples=40)
@given(st.fixed_dictionaries({}, optional=SENSIBLE))
def test_any_mix_of_settings(project, values):
    project.write_articles(articles(6))
    check(project, as_text({key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}))


@settings(seeded, max_examples=120)
@given(st.dictionaries(wild_keys, wild_values, min_size=1, max_size=2))
def test_any_value_for_any_key(project, values):
    check(project, as_text(values))


@settings(seeded, max_examples=60)
@given(st.binary(max_size=8), st.integers(0, len(SOURCE)))
def test_any_bytes_anywhere(project, junk, place):
    check(project, SOURCE.encode()[:place] + junk + SOURCE.encode()[place + 1 :])
