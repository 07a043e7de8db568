"""The default build, and what the READMEs show of it."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from docs.animate import FILMS
from generator import map_spec
from tests.projects import Project

ROOT = Path(__file__).parents[1]
SAMPLES = ("help-desk", "japan", "scikit-learn")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    root = tmp_path_factory.mktemp("clone")
    for folder in ("queries", "generator/scaffold"):
        shutil.copytree(ROOT / folder, root / folder)
    return Project(root)


def regions_by_title(view):
    return {document["title"]: document["region"] for document in view["documents"]}


def test_the_default_build_makes_a_gallery_offline_and_without_a_complaint(clone):
    said = clone.run("build", "--offline").stderr
    assert not re.search("model|topics:|feedback", said), said
    pages = clone.output()
    assert pages.keys() == {f"{name}.html" for name in ("index", *SAMPLES)}
    assert b'lang="ja"' in pages["japan.html"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("help-desk", {"Cold coffee": "buffet", "Wifi in tunnels": "wifi", "Camera bag": "lost property"}),
        ("japan", {"富士山": "山", "姫路城": "城", "法隆寺": "寺", "出雲大社": "神社", "芋煮": "料理"}),
        ("scikit-learn", {"KMeans": "Clustering", "Lasso": "Linear models", "load_iris": "Real datasets"}),
    ],
)
def test_every_region_of_a_sample_has_a_true_name(clone, name, expected):
    view = clone.export(name=name)
    assert not view["skipped"]
    assert not [region["keyword"] for region in view["regions"] if region["mixed"]]
    assert expected.items() <= regions_by_title(view).items()


def test_the_topics_of_scikit_learn_outlive_all_their_examples(clone):
    text = (ROOT / "queries/scikit-learn.toml").read_text("utf-8")
    renamed = re.sub(r"(?s)examples = \[.*?\]", lambda found: found[0].replace("sklearn.", "gone."), text)
    later = map_spec(clone.write("queries/later/release.toml", renamed))
    topics = {topic["name"] for topic in tomllib.loads(text)["topics"]}
    assert {region.keyword for region in later.regions} == topics


@pytest.mark.parametrize("name", FILMS)
def test_each_step_of_an_animation_acts_on_regions(clone, name):
    view = map_spec(clone.root / f"queries/{name}.toml")
    for step, _ in FILMS[name][1:]:
        assert set(re.split("[:=]", step)[-1].split(",")) <= {region.keyword for region in view.regions}
        view = view.apply(step)
    picture = ROOT / f"docs/{name}.webp"
    with Image.open(picture) as animation:
        assert animation.n_frames > len(FILMS[name])
    assert picture.stat().st_size < 700_000


@pytest.mark.parametrize("name", ["README.md", "README.ja.md"])
def test_the_links_lead_somewhere(name):
    links = re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", (ROOT / name).read_text("utf-8"))
    assert links
    for path, anchor in links:
        assert (ROOT / path).is_file()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (ROOT / path).read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}
