import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.errors import UsageError
from generator.steps import Step, fold, parse_step

keywords = (
    st.text(st.sampled_from("%,=/: 2Ca😀語é") | st.characters(), min_size=1).map(str.strip).filter(bool)
)
single = st.builds(Step, st.sampled_from(["enlarge", "delete", "focus"]), st.tuples(keywords))
parts = st.lists(keywords, min_size=2, unique_by=fold).map(tuple)
merges = st.builds(Step, st.just("merge"), parts, st.just("") | keywords)


@settings(derandomize=True, database=None)
@given(single | merges)
def test_a_step_parses_back_from_its_text(step):
    assert parse_step(str(step)) == step
    assert "/" not in str(step)


def test_a_step_may_be_typed_loosely():
    assert parse_step(" Merge: hosts = france, korea ") == Step("merge", ("france", "korea"), "hosts")


@pytest.mark.parametrize(
    "text", ["ski", "drop:ski", "delete:", "delete:a,b", "focus:a=b", "merge:a", "merge:=a,b"]
)
def test_a_bad_step_is_named(text):
    with pytest.raises(UsageError, match=text):
        parse_step(text)
