"""The author's steps stay with their documents."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from generator.atlas import Atlas
from generator.documents import Collection
from generator.errors import UsageError
from generator.records.identity import name_digest
from generator.records.storage import RecordFile
from generator.runtime import Runtime
from tests.records.rebuilds import Rebuilds, cells_of, ids_of, places_of, topics_of
from tests.topics import TOPICS, ids_by_region, spec_of, topic_documents

DOCUMENTS = topic_documents()
MORE = [replace(d, id=f"{d.id}-more") for d in topic_documents(2, seed=1)]
CHANGES = {
    "nothing": {},
    "remap": {"remap": True},
    "fewer regions": {"map": {"region_count": 2}},
    "more regions": {"map": {"region_count": 15}},
    "its words are stopped": {"text": {"stop_words": ["bread", *TOPICS["bread"][0].split()]}},
    "another method": {"method": "yasukawa"},
}


def with_more(document, other):
    return replace(document, text=f"{document.text} {other.text}")


def curated(*steps, **feedback):
    """A site whose steps call regions by their topics, with those regions' keywords."""
    site = Rebuilds()
    view = site.build(DOCUMENTS).view()
    names = {topic: keyword for keyword, (topic,) in topics_of(view).items()}
    names["part"] = places_of(view)["bread-0"][2]
    site.settings["feedback"] |= {"start": [step.format(**names) for step in steps], **feedback}
    return site, names, site.build(DOCUMENTS).view()


@pytest.mark.parametrize(
    "steps",
    [
        ["delete:{bread}"],
        ["delete:{part}"],
        ["merge:Food={bread},{garden}", "delete:Food"],
        ["merge:「{space}」={bread}", "delete:「{space}」"],
        ['merge:"{space}"={bread}', 'focus:"{space}"'],
        ["focus:{space}"],
    ],
    ids=" ".join,
)
def test_what_start_took_away_stays_away_and_nothing_else_goes(steps):
    site, _, before = curated(*steps)
    assert len(before.documents) < len(DOCUMENTS)
    for name, change in CHANGES.items():
        assert ids_of(site.build(DOCUMENTS, **change).view()) == ids_of(before), name


@pytest.mark.parametrize("remap", [False, True])
def test_a_new_document_in_a_deleted_region_stays_out_and_is_listed(remap):
    site, names, before = curated("delete:{bread}")
    atlas = site.build(DOCUMENTS + MORE, remap=remap)
    assert set(ids_of(atlas.view())) - set(ids_of(before)) == {d.id for d in MORE if "bread" not in d.id}
    listed = [f"'Note {i}' (id bread-{i}-more)" for i in (0, 1)]
    assert atlas.changes == [f"new, and left out by delete:{names['bread']}: {one}" for one in listed]
    assert site.build(DOCUMENTS + MORE).changes == []


def test_a_deleted_document_stays_out_when_edited_renamed_or_back_from_an_outage():
    site, _, before = curated("delete:{bread}")
    site.build(DOCUMENTS[24:])
    edited, renamed = with_more(DOCUMENTS[0], MORE[-1]), replace(DOCUMENTS[1], id="moved")
    assert ids_of(site.build([edited, renamed, *DOCUMENTS[2:]]).view()) == ids_of(before)


def test_a_published_document_is_not_deleted_by_an_edit():
    site, _, before = curated("delete:{bread}")
    assert ids_of(site.build([*DOCUMENTS[:-1], with_more(DOCUMENTS[-1], MORE[0])]).view()) == ids_of(before)


def test_a_document_with_an_unrelated_text_is_new_whatever_its_id():
    site, _, before = curated("delete:{bread}")
    swapped = [replace(DOCUMENTS[0], text=MORE[2].text), replace(DOCUMENTS[-1], text=MORE[0].text)]
    atlas = site.build([*swapped, *DOCUMENTS[1:-1]])
    assert set(ids_of(atlas.view())) ^ set(ids_of(before)) == {DOCUMENTS[0].id, DOCUMENTS[-1].id}
    assert atlas.edition.new == {DOCUMENTS[0].id}


def test_a_delete_does_not_take_a_new_document_that_only_touches_on_its_topic():
    site, _, before = curated("delete:{bread}")
    text = "The museum reopens after a refit, with new galleries, old paintings, statues and a bakery window."
    museum = replace(DOCUMENTS[0], id="museum", title="Museum reopens", text=text)
    for _ in range(2):
        view = site.build([*DOCUMENTS, museum]).view()
        assert set(ids_of(view)) == {*ids_of(before), "museum"}
        assert len(view.regions) <= len(before.regions) + ("Other" in ids_by_region(view))


@pytest.mark.parametrize("new", [1, 2])
def test_a_delete_holds_after_all_its_documents_have_gone(new):
    site, _, before = curated("delete:{bread}")
    site.build(DOCUMENTS[24:])
    view = site.build([*DOCUMENTS[24:], *MORE[:new], MORE[-1]]).view()
    assert set(ids_of(view)) == {*ids_of(before), MORE[-1].id}


def test_a_delete_that_cannot_tell_what_is_its_own_stops_the_build():
    """A record of format 1 has no profile of the topic."""
    site, _, _ = curated("delete:{bread}")
    site.record = json.dumps(json.loads(site.record) | {"profiles": {}}).encode()
    with pytest.raises(UsageError, match="cannot tell which new ones to leave out"):
        site.build([*DOCUMENTS[24:], MORE[0], MORE[-1]])


@pytest.mark.parametrize("step", ["delete:{part}", "focus:{part}"])
def test_an_outage_changes_nothing_of_what_is_published(step):
    site, _, before = curated(step)
    shown = [d for d in DOCUMENTS if d.id in ids_of(before)]
    site.build([*shown[:3], *[d for d in DOCUMENTS if d not in shown][:3]])
    atlas = site.build(DOCUMENTS)
    assert (ids_of(atlas.view()), atlas.edition.new) == (ids_of(before), frozenset())


def test_a_step_that_was_added_during_an_outage_takes_the_documents_that_return():
    site, names, _ = curated()
    site.settings["feedback"]["start"] = [f"delete:{names['bread']}"]
    site.build(DOCUMENTS[6:])
    assert set(ids_of(site.build(DOCUMENTS).view())) == {d.id for d in DOCUMENTS[24:]}


def test_a_step_that_was_commented_out_holds_again_whatever_its_region_is_now_called():
    site, _, before = curated("delete:{bread}")
    stopped = CHANGES["its words are stopped"]
    site.build(DOCUMENTS + MORE[:2], feedback={"variants": 0}, **stopped)
    assert ids_of(site.build(DOCUMENTS + MORE[:2], **stopped).view()) == ids_of(before)


def test_without_its_step_a_deleted_region_comes_back():
    site, names, _ = curated("delete:{bread}")
    view = site.build(DOCUMENTS, feedback={"variants": 0}).view()
    assert ids_by_region(view)[names["bread"]] == {d.id for d in DOCUMENTS[:24]}


def test_the_record_says_nothing_readable_of_a_deleted_region_or_of_any_document():
    site, names, _ = curated("delete:{bread}")
    text = site.record.decode()
    assert names["space"] in text
    assert [
        word for word in ("bread", "space-1", "Note", *" ".join(TOPICS["bread"]).split()) if word in text
    ] == []


@pytest.mark.parametrize("change", ["nothing", "remap", "its words are stopped", "another method"])
def test_a_rename_and_a_merge_follow_their_regions(change):
    site, _, _ = curated("merge:Baking={bread}", "merge:Outdoors={garden},{ocean}")
    found = topics_of(site.build(DOCUMENTS + MORE, **CHANGES[change]).view())
    assert (found["Baking"], found["Outdoors"]) == ({"bread"}, {"garden", "ocean"})


def test_a_named_view_follows_its_region():
    site, names, _ = curated()
    site.settings["feedback"]["views"] = [{"title": "Mine", "steps": f"focus:{names['bread']}"}]
    site.build(DOCUMENTS)
    atlas = site.build(DOCUMENTS, **CHANGES["its words are stopped"])
    [(_, steps)] = atlas.variants().named
    assert steps[0].keyword != names["bread"]
    assert set.union(*topics_of(atlas.view(steps)).values()) == {"bread"}


def test_one_word_of_a_longer_name_finds_its_region():
    documents = [replace(d, text=d.text.replace("music", "chamber music")) for d in DOCUMENTS]
    assert "chamber music" in topics_of(Rebuilds().build(documents).view())
    view = Rebuilds(feedback={"start": "delete:music", "variants": 0}).build(documents).view()
    assert set(ids_of(view)) == {d.id for d in DOCUMENTS if not d.id.startswith("music")}


def test_a_keyword_that_names_no_region_is_an_error_and_a_plain_term_is_quoted():
    region = Rebuilds().build(DOCUMENTS).view().regions[0]
    with pytest.raises(UsageError, match=rf'nearest are {region.keyword}.*in quotes: "{region.companion}"'):
        Rebuilds(feedback={"start": f"delete:{region.companion}"}).build(DOCUMENTS)
    for word in ("window", region.keyword):
        view = Rebuilds(feedback={"start": f'delete:"{word}"', "variants": 0}).build(DOCUMENTS).view()
        assert set(ids_of(view)) == {d.id for d in DOCUMENTS if word not in d.text}


def test_in_sano_a_delete_takes_the_new_holders_too_and_outlasts_a_stop_word():
    site = Rebuilds(method="sano", feedback={"start": "delete:rocket", "variants": 0})
    site.build(DOCUMENTS)
    wanted = {d.id for d in DOCUMENTS + MORE if "rocket" not in d.text}
    assert set(ids_of(site.build(DOCUMENTS + MORE).view())) == wanted
    assert set(ids_of(site.build(DOCUMENTS + MORE, text={"stop_words": "rocket"}).view())) == wanted


def test_a_pin_puts_a_document_in_a_region_even_from_a_deleted_one():
    site, names, _ = curated("delete:{bread}")
    site.settings["feedback"]["pins"] = dict.fromkeys(["space-3", "bread-2", "lost"], names["music"])
    for change in ({}, {}, {"remap": True}):
        atlas = site.build(DOCUMENTS, **change)
        places = places_of(atlas.view())
        assert places["space-3"][0] == places["bread-2"][0] == places["music-0"][0]
        assert (len(places), len(atlas.view().regions)) == (121, 5)
        assert atlas.changes == ["feedback.pins: no document of the map has the id 'lost'"]


def test_the_layout_after_start_is_steady():
    site, _, before = curated("delete:{bread}", "enlarge:{space}")
    assert cells_of(before).items() <= cells_of(site.build(DOCUMENTS + MORE[2:6]).view()).items()


def test_former_names_lead_to_their_regions_or_are_known_to_be_gone():
    site, names, _ = curated("delete:{bread}", "merge:Sky={space}")
    site.settings["feedback"]["start"].append("merge:Heavens=Sky")
    former = site.build(DOCUMENTS).former_names()
    found = [
        former.get(name_digest(name)) for name in (names["bread"], names["space"], "sky", names["music"])
    ]
    assert found == ["", "Heavens", "Heavens", None]


def test_a_requery_does_not_bring_deleted_documents_back():
    found = tuple(replace(document, queries=("q",)) for document in DOCUMENTS)
    _, names, before = curated("delete:{part}")
    feedback = {"start": f"delete:{names['part']}", "requery": True, "variants": 0}
    spec, record = spec_of(source={"type": "wikipedia"}, query="q", feedback=feedback), None
    for _ in range(2):
        atlas = Atlas(
            spec, Collection(found), Runtime(Path()), lambda _: Collection(found), RecordFile("", record)
        )
        assert set(ids_of(atlas.view())) <= set(ids_of(before))
        assert record in (None, atlas.record)
        record = atlas.record
