import json
import random
from dataclasses import replace

import pytest

from generator.documents import Collection, Document
from generator.errors import UsageError
from generator.records.identity import name_digest
from tests.projects import SOURCE, articles
from tests.records.rebuilds import Rebuilds, cells_of, ids_of, places_of, topics_of
from tests.test_unpublished import published, words_in
from tests.topics import after, atlas_of, ids_by_region, spec_of, topic_documents

DOCUMENTS = topic_documents()
MORE = [replace(d, id=f"{d.id}-new", title=f"Later {i}") for i, d in enumerate(topic_documents(4, seed=1))]
ALLERGY = " and the gluten and the allergy and the coeliac and the symptom and the doctor" * 3
GLUTEN = [replace(d, id=f"gluten-{i}", text=d.text + ALLERGY) for i, d in enumerate(DOCUMENTS[:4])]


def ids(topic, documents=DOCUMENTS):
    return {document.id for document in documents if document.id.startswith(topic)}


@pytest.fixture(scope="module")
def found():
    return atlas_of(DOCUMENTS)


def with_topics(found, *topics, **settings):
    return found.with_spec(spec_of(topics=topics, **settings))


def name_of(atlas, id_):
    return places_of(atlas.view())[id_][0]


@pytest.mark.parametrize(
    "topic",
    [
        {"name": "Bread"},
        {"name": "Kitchen", "words": ["dough", "yeast"]},
        {"name": "Group A", "examples": ["bread-0", "bread-1"]},
    ],
)
def test_a_topic_takes_its_documents_and_leaves_the_other_regions_alone(found, topic):
    view, before = with_topics(found, topic).view(), ids_by_region(found.view())
    del before[name_of(found, "bread-0")]
    assert ids_by_region(view) == before | {topic["name"]: ids("bread")}
    own = next(region for region in view.regions if region.keyword == topic["name"])
    assert (own.mixed, own.coverage, len(own.subregions)) == (False, 1, 2)
    assert cells_of(view) == cells_of(found.view())


def test_a_topic_may_be_part_of_a_found_region_or_span_two(found):
    flowers = {f"garden-{i}" for i in range(0, 24, 2)}
    outdoors = found.examples_for(ids("ocean") | ids("football"))
    topics = (
        {"name": "Flowers", "examples": found.examples_for(flowers)},
        {"name": "Out", "examples": outdoors},
    )
    regions = ids_by_region(with_topics(found, *topics).view())
    assert (regions["Flowers"], regions["Out"]) == (flowers, ids("ocean") | ids("football"))
    assert ids("garden") - flowers in regions.values()


def test_a_renamed_region_is_not_swayed_by_its_name(found):
    atlas = with_topics(found, {"name": "Space", "examples": found.examples_for(ids("music"))})
    regions = ids_by_region(atlas.view())
    assert regions["Space"] == ids("music")
    assert sorted(map(len, regions.values())) == [24] * 6
    assert len({name.lower() for name in regions}) == 6


def test_a_correction_moves_the_documents_like_it():
    found = atlas_of([*DOCUMENTS[4:], *GLUTEN])
    examples = [*found.examples_for(ids("garden")), "gluten-0"]
    regions = ids_by_region(with_topics(found, {"name": "Mine", "examples": examples}).view())
    assert regions["Mine"] == ids("garden") | ids("gluten", GLUTEN)


def test_a_correction_publishes_no_other_hidden_document():
    found = atlas_of([*DOCUMENTS[4:], *GLUTEN])
    shown = {"name": "Mine", "examples": [*found.examples_for(ids("garden")), "gluten-0"]}
    view = with_topics(
        found, shown, {"name": "Secret", "examples": ["bread-4", "bread-5"], "hide": True}
    ).view()
    assert ids_by_region(view)["Mine"] == ids("garden") | {"gluten-0"}


def test_a_column_of_labels_gives_topics_and_the_spec_overrides_it():
    labels = {"bread-0": "Food", "bread-1": "food", "space-0": "Sky", "space-1": "Sky", "music-0": "Sky"}
    documents = [replace(document, topic=labels.get(document.id, "")) for document in DOCUMENTS]
    regions = ids_by_region(atlas_of(documents, topics={"name": "Music", "examples": "music-0"}).view())
    assert [regions[name] for name in ("Food", "Sky", "Music")] == [ids("bread"), ids("space"), ids("music")]


def test_near_copies_that_are_examples_of_two_topics_are_in_both():
    documents = [*DOCUMENTS, replace(DOCUMENTS[0], id="copy"), replace(DOCUMENTS[0], id="copy-2")]
    topics = {"name": "Bread", "examples": "bread-0"}, {"name": "Space", "examples": "copy"}
    regions = ids_by_region(atlas_of(documents, topics=topics).view())
    assert "bread-0" in regions["Bread"]
    assert "copy" in regions["Space"]


def test_mistakes_are_reported(found):
    atlas = with_topics(
        found,
        {"name": "Taxes"},
        {"name": "Bread", "examples": ["bread-0", "bread-1", "nowhere"]},
        {"name": "Space", "examples": ["space-0", "bread-0"]},
    )
    assert atlas.changes == [
        "topics: 'Bread': no document of the map has the id 'nowhere'",
        "topics: listed under 'Bread' and 'Space', and put in 'Bread': 'bread-0'",
        "topics: nothing fits 'Taxes'; give it other words, or some examples",
    ]
    assert "Taxes" not in ids_by_region(atlas.view())


def test_new_documents_are_sorted_and_old_ones_stay():
    site = Rebuilds(topics=[{"name": "Kitchen", "words": "dough"}, {"name": "Sky", "examples": "space-3"}])
    before, record = site.build(DOCUMENTS).view(), site.record
    assert cells_of(site.build(DOCUMENTS).view()) == cells_of(before)
    assert site.record == record
    view = site.build(DOCUMENTS + MORE).view()
    assert ids_by_region(view)["Kitchen"] == ids("bread", DOCUMENTS + MORE)
    assert places_of(before).items() <= places_of(view).items()
    assert "Kitchen" not in ids_by_region(site.build(DOCUMENTS, topics=[]).view())


def test_a_hidden_topic_stays_hidden_when_its_examples_have_gone():
    topic = {"name": "Secret", "examples": ["bread-0", "bread-1"]}
    site = Rebuilds(topics=[topic])
    site.build(DOCUMENTS)
    site.settings["topics"] = [topic | {"hide": True}]
    rest = [document for document in DOCUMENTS if document.id not in ids("bread")]
    for documents in (DOCUMENTS, DOCUMENTS[2:] + MORE, rest + MORE):
        atlas = site.build(documents)
        assert set(ids_of(atlas.view())) == ids("", documents) - ids("bread", documents)
        assert name_digest("Secret") not in atlas.former_names()
    site.record = None
    with pytest.raises(
        UsageError, match="'Secret' is hidden, and no document of the map has the id 'bread-0'"
    ):
        site.build(rest + MORE)


def test_a_hidden_topic_takes_all_that_say_its_words():
    telling = replace(DOCUMENTS[30], text=f"{DOCUMENTS[30].text} a salary")
    documents = [*DOCUMENTS[:30], telling, *DOCUMENTS[31:]]
    atlas = atlas_of(documents, topics={"name": "Private", "words": ["dough", "salaries"], "hide": True})
    assert set(ids_of(atlas.view())) == ids("") - ids("bread") - {telling.id}


def test_a_slip_in_a_hidden_topic_stops_a_later_build_too():
    site = Rebuilds(topics={"name": "Secret", "examples": ["bread-0", "bread-1"], "hide": True})
    site.build(DOCUMENTS)
    site.settings["topics"]["examples"].append("bread-2")
    assert len(site.build(DOCUMENTS[1:]).view().documents) == 120
    site.settings["topics"]["examples"].append("spcae-0")
    with pytest.raises(UsageError, match="has the id 'spcae-0', so it is unclear"):
        site.build(DOCUMENTS[1:])


def test_a_published_document_that_comes_to_say_a_hidden_word_goes():
    site = Rebuilds(topics={"name": "Private", "words": ["dough", "salary"], "hide": True})
    site.build(DOCUMENTS)
    edited = [*DOCUMENTS[:-1], replace(DOCUMENTS[-1], text=f"{DOCUMENTS[-1].text} a salary")]
    assert set(ids_of(site.build(edited).view())) == ids("") - ids("bread") - {DOCUMENTS[-1].id}


def test_a_new_search_keeps_the_topics_and_what_they_hide():
    first, later = ([replace(d, queries=("q",)) for d in own] for own in (DOCUMENTS, DOCUMENTS[4:] + MORE))
    topics = {"name": "Secret", "examples": "bread-0", "hide": True}, {"name": "Sky", "examples": "space-0"}
    search = {"source": {"type": "wikipedia"}, "query": "q", "feedback": {"requery": True}}
    atlas = atlas_of(first, lambda _: Collection(tuple(later)), topics=topics, **search)
    view = after(atlas, 'delete:"violin"')
    assert not ids("bread", later) & set(ids_of(view))
    assert ids_by_region(view)["Sky"] == ids("space", later)


def test_nothing_of_a_hidden_topic_is_published(project):
    rows = [
        row | {"label": "Zqsecret" if row["id"] in ("bread-1", "bread-2") else "NA"} for row in articles()
    ]
    project.write_articles(rows)
    spec = f'{SOURCE}columns.topic = "label"\n[feedback]\nvariants = 0\n'
    project.write("queries/news.toml", spec)
    project.run("build")
    exported = project.export()
    assert exported["regions"][0]["keyword"] == "Zqsecret"
    assert [one["size"] for one in exported["regions"]] == [15] * 4
    assert all(0.5 < one["confidence"] <= 1 for one in exported["documents"])
    project.write("queries/news.toml", f'{spec}[[topics]]\nname = "Zqsecret"\nhide = true\n')
    assert "'Zqsecret' hides 15 of the documents" in project.run("build").stderr
    published = words_in(project.root / "output")
    assert "nebula" in published
    assert not [word for word in ("zqsecret", name_digest("Zqsecret"), "bread", "yeast") if word in published]


def test_japanese_topics_by_words():
    subjects = {
        "荷物": "空港 手荷物 紛失 到着",
        "料金": "返金 請求 支払い 領収書",
        "座席": "窓側 通路 予約 座席",
    }
    chooser = random.Random(0)
    documents = [
        Document(
            f"{subject}-{i}", "", "".join(f"{word}について。" for word in chooser.choices(words.split(), k=9))
        )
        for subject, words in subjects.items()
        for i in range(12)
    ]
    topics = {"name": "手荷物の紛失"}, {"name": "お金", "words": "返金"}
    regions = topics_of(atlas_of(documents, topics=topics).view())
    assert (regions["手荷物の紛失"], regions["お金"], len(regions)) == ({"荷物"}, {"料金"}, 3)


def test_steps_act_on_topics(found):
    topics = {"name": "Kitchen", "words": "dough"}, {"name": "Sky", "words": "orbit"}
    atlas = with_topics(found, *topics, feedback={"start": "delete:Sky"})
    assert not ids("space") & set(ids_of(atlas.view()))
    assert set(ids_of(after(atlas, "focus:kitchen"))) == ids("bread")


def test_pins_to_a_new_name_make_a_topic_but_a_slip_is_an_error(found):
    atlas = with_topics(found, feedback={"pins": {"bread-0": "Mine", "bread-1": "Mine"}})
    assert ids_by_region(atlas.view())["Mine"] == ids("bread")
    assert atlas.changes == ["feedback.pins: no region is called 'Mine', so it is a new topic"]
    with pytest.raises(UsageError, match="no region is called"):
        with_topics(found, feedback={"pins": {"bread-0": f"{name_of(found, 'music-0')}q"}}).view()


@pytest.mark.parametrize("kind", ["delete", "focus"])
@pytest.mark.parametrize(
    ("target", "with_record"), [("music-0", True), ("space-0", False), ("bread-0", True)]
)
def test_a_step_after_a_pin_takes_what_the_reader_saw(found, target, kind, with_record):
    site = Rebuilds()
    site.settings["feedback"]["pins"] = {"space-3": name_of(found, "music-0"), "bread-0": "Mine"}
    pinned = site.build(DOCUMENTS)
    step = f"{kind}:{name_of(pinned, target)}"
    site.settings["feedback"]["start"], site.record = [step], site.record if with_record else None
    for _ in range(2):
        assert ids_of(site.build(DOCUMENTS).view()) == ids_of(after(pinned, step))


@pytest.mark.parametrize("method", ["auto", "yasukawa", "sano"])
def test_a_document_between_two_regions_is_the_least_certain(method):
    text = f"{DOCUMENTS[0].text} {DOCUMENTS[30].text}"
    atlas = atlas_of([*DOCUMENTS, replace(DOCUMENTS[0], id="both", text=text)], method=method)
    confidence = dict(zip(ids_of(atlas.view()), atlas.confidence(atlas.view()), strict=True))
    assert all(0 <= value <= 1 for value in confidence.values())
    assert method == "sano" or confidence["both"] == min(confidence.values()) < 0.6


def test_examples_are_certain(found):
    atlas = with_topics(found, {"name": "Bread", "examples": "space-0"})
    assert atlas.confidence(atlas.view())[ids_of(atlas.view()).index("space-0")] == 1


def test_topics_under_the_papers_methods():
    view = atlas_of(DOCUMENTS, method="yasukawa", topics={"name": "Kitchen", "words": "dough"}).view()
    assert topics_of(view)["Kitchen"] == {"bread"}
    with pytest.raises(ValueError, match="topics: its terms decide"):
        spec_of(method="sano", topics={"name": "Kitchen"})


@pytest.mark.parametrize("unit", ["", 'group = "title"\n'])
def test_a_row_number_goes_on_meaning_its_row(project, unit):
    def regions():
        project.run("build")
        result = project.run("export", "news")
        return {one["title"]: one["region"] for one in json.loads(result.stdout)["documents"]}, result.stderr

    rows = [{"title": row["title"], "text": row["text"]} for row in articles()]
    project.write_articles(rows)
    topics = (
        '[[topics]]\nname = "A"\nexamples = ["1", "2"]\nhide = true\n'
        '[[topics]]\nname = "B"\nexamples = ["16"]\n[feedback]\nvariants = 0\npins = { 31 = "B" }'
    )
    project.write("queries/news.toml", SOURCE + unit + topics)
    before, _ = regions()
    assert (before["bread 0"], before["telescope 0"], "football 0" in before) == ("B", "B", False)
    rows[15]["text"] += " Edited."
    project.write_articles(rows[:0:-1])
    for _ in range(2):
        after, said = regions()
        assert after.keys() == before.keys()
        assert {t for t in after if after[t] == "B"} == {t for t in before if before[t] == "B"}
        assert "'16' in the spec still means" in said
        assert "'1' in the spec meant a row that has gone" in said


def test_skipped_rows_of_a_hidden_topic_are_neither_counted_nor_listed(project):
    rows = [row | {"label": "", "stars": "1"} for row in articles()]
    blank = dict.fromkeys(rows[0], "") | {"stars": "987654"}
    blanks = [blank | {"id": "labelled", "label": "Violin"}, blank | {"id": "listed"}]
    project.write_articles([*rows, rows[0], rows[-1], *blanks, blank | {"id": "other", "stars": "2"}])
    source = f'{SOURCE}columns.topic = "label"\nfacets = ["stars"]\n[feedback]\nvariants = 0\n'
    topic = '[[topics]]\nname = "Violin"\nwords = "rosin"\nexamples = "listed"\nhide = true'
    project.write("queries/news.toml", source + topic)
    project.run("build")
    assert {one["id"] for one in project.export()["skipped"]} == {"football-0", "other"}
    assert "987654" not in str(published(project.root / "output"))


def test_parts_of_untitled_rows_are_known_again_though_their_titles_hold_the_row_number(project):
    words = [row["text"].split()[::3] for row in articles()]
    rows = [{"text": "".join(f"<h2>{w}</h2><p>{w} {n}</p>" for w in own[:2])} for n, own in enumerate(words)]
    project.write("queries/news.toml", f'{SOURCE}split = "sections"\n[feedback]\nvariants = 0')
    project.write_articles(rows)
    project.run("build")
    project.write_articles(rows[::-1])
    documents = project.export()["documents"]
    assert (len(documents), sum(one["new"] for one in documents)) == (120, 0)


def test_one_member_with_a_hidden_label_hides_its_group(project):
    rows = [row | {"thread": f"t{n // 3}", "label": "?"} for n, row in enumerate(articles())]
    for number, label in {0: "Sport", 1: "Sport", 2: "Private", 17: "Sport"}.items():
        rows[number]["label"] = label
    project.write_articles(rows)
    topic = '[[topics]]\nname = "Private"\nlabels = "Privy"\nhide = true\n[text]\nsemantic = false'
    project.write("queries/news.toml", f'{SOURCE}columns.topic = "label"\ngroup = "thread"\n{topic}')
    regions = {one["id"]: one["region"] for one in project.export()["documents"]}
    assert (regions.get("t0"), regions["t5"]) == (None, "Sport")
    assert "no document has the label 'Privy'" in project.run("export", "news").stderr
