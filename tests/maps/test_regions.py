import random
from dataclasses import replace
from itertools import permutations
from unittest.mock import Mock

import numpy as np
import pytest

from generator.documents import Document
from generator.errors import SomsiteError
from generator.maps.regions import discovery
from generator.maps.regions.similarity_graph import without_hubs
from generator.maps.similar import similar_documents
from tests.topics import TOPICS, after, atlas_of, ids_by_region, loose_documents, topic_documents

METHODS = ["auto", "sano", "yasukawa"]


def topics_by_region(view):
    return {keyword: {i.split("-")[0] for i in ids} for keyword, ids in ids_by_region(view).items()}


@pytest.mark.parametrize("method", ["auto", "yasukawa"])
def test_regions_are_the_topics_and_are_named_by_their_words(method):
    view = atlas_of(topic_documents(), method=method).view()
    found = topics_by_region(view)
    assert sorted(topic for topics in found.values() for topic in topics) == sorted(TOPICS)
    assert all(keyword in f"{topic} {TOPICS[topic][0]}".split() for keyword, (topic,) in found.items())
    assert view.grid.patches(view.cell_region)[0] == len(view.regions)


@pytest.mark.parametrize("each", [16, 24])
@pytest.mark.parametrize("count", [2, 3, 4, 6])
def test_there_are_as_many_regions_as_topics(count, each):
    view = atlas_of(topic_documents(each, list(TOPICS)[:count])).view()
    assert sorted(map(len, ids_by_region(view).values())) == [each] * count
    assert all(len(region.subregions) > 1 for region in view.regions)


def test_small_topics_beside_a_large_one_get_regions_of_their_own():
    small = topic_documents(8, ["space", "music", "ocean"])
    found = ids_by_region(atlas_of(topic_documents(200, ["bread"]) + small).view()).values()
    assert all({d.id for d in small[at : at + 8]} in found for at in (0, 8, 16))


def test_a_bland_document_loses_some_of_its_likeness_to_all():
    topic = np.arange(60) // 10
    similarity = np.where(topic == topic[:, None], 0.2, 0.05).astype(np.float32)
    similarity[0] = similarity[:, 0] = 0.3
    np.fill_diagonal(similarity, 1)
    scaled = without_hubs(similarity)
    assert scaled[10, 0] / scaled[10, 11] < 0.85 * similarity[10, 0] / similarity[10, 11]


@pytest.mark.parametrize(("method", "scales"), [("auto", True), ("yasukawa", False)])
def test_only_auto_scales_the_similarities_of_bland_documents(method, scales, monkeypatch):
    monkeypatch.setattr(discovery, "without_hubs", spy := Mock(wraps=without_hubs))
    atlas_of(topic_documents(), method=method).view()
    assert spy.called is scales


def test_twenty_topics_make_twenty_regions():
    chance = random.Random(0)
    words = [["".join(chance.choices("bcdfgklmnprtvz", k=7)) for _ in range(14)] for _ in range(20)]
    texts = [
        " and the ".join(chance.sample(own, 7) + chance.choice(words)[:2]) for own in words for _ in range(25)
    ]
    found = sorted(
        sorted({int(i) // 25 for i in ids}) for ids in ids_by_region(atlas_of(texts).view()).values()
    )
    assert found == [[topic] for topic in range(20)]


@pytest.mark.parametrize("count", [3, 5])
def test_a_topic_that_shares_no_word_with_the_others_spreads_over_its_region(count):
    chance = random.Random(0)
    words = [["".join(chance.choices("bcdfgklmnprtvz", k=7)) for _ in range(12)] for _ in range(count)]
    view = atlas_of([" and the ".join(chance.sample(own, 7)) for own in words for _ in range(16)]).view()
    assert len(view.regions) == count
    assert np.bincount(view.document_cell).max() <= 8


def test_small_topics_are_found_beside_a_large_one():
    documents = topic_documents(120, ["bread"]) + topic_documents(15, ["space", "music"])
    found = list(topics_by_region(atlas_of(documents).view()).values())
    assert all(len(topics) == 1 for topics in found)
    assert found.count({"space"}) == found.count({"music"}) == 1


@pytest.mark.parametrize("seed", range(3))
def test_faint_small_topics_get_regions_beside_the_alike_parts_of_a_large_one(seed):
    chance = random.Random(seed)
    counts = (60, 150, *[25] * 7)
    large, general, *own = [
        ["".join(chance.choices("bcdfgklmnprtvz", k=7)) for _ in range(count)] for count in counts
    ]
    words = [chance.sample(large, 6) + chance.sample(part, 5) for part in own[:4] for _ in range(50)]
    words += [chance.sample(large, 2) + chance.sample(topic, 6) for topic in own[4:] for _ in range(12)]
    texts = [" and the ".join(said + chance.sample(general, 12)) for said in words]
    found = ids_by_region(atlas_of(texts).view()).values()
    for first in (200, 212, 224):
        topic = set(map(str, range(first, first + 12)))
        assert max(2 * len(ids & topic) / (len(ids) + len(topic)) for ids in found) >= 0.9


@pytest.mark.parametrize("count", [1, 2, 5, 12, 40])
def test_the_author_can_ask_for_a_number_of_regions(count):
    atlas = atlas_of(topic_documents(), map={"region_count": count})
    assert len(atlas.view().regions) == count
    if count == 5:
        assert all(len(after(atlas, f"focus:{r.keyword}").regions) < 5 for r in atlas.view().regions)


@pytest.mark.parametrize(
    ("texts", "name", "strays"),
    [
        (
            [document.text for document in topic_documents()],
            "Other",
            ["n/a", "N/A", "ok", "No comment.", "Don't know", "12345", "Zebras gallop across savannas"],
        ),
        (
            [
                f"{a}と{b}の話です。"
                for words in ("投手 打者 球場 監督 試合", "台風 予報 気温 梅雨 前線")
                for a, b in permutations(words.split(), 2)
            ],
            "その他",
            ["特になし", "特にありません", "わからない", "なし"],
        ),
    ],
)
def test_non_answers_and_documents_like_no_other_are_set_apart(texts, name, strays):
    regions = ids_by_region(atlas_of([*strays, *texts]).view())
    assert regions[name] == set(map(str, range(len(strays))))
    assert name not in ids_by_region(atlas_of(texts).view())


def test_subregions_are_named_by_what_sets_them_apart():
    view = atlas_of(topic_documents()).view()
    for region, (topic,) in zip(view.regions, topics_by_region(view).values(), strict=True):
        names = {part.keyword for part in region.subregions}
        assert all(names & set(branch.split()) for branch in TOPICS[topic][1:])


def test_pages_beyond_the_sample_join_their_topic(monkeypatch):
    monkeypatch.setattr(discovery, "_SAMPLE", 120)
    view = atlas_of(topic_documents(60)).view()
    assert sorted(map(len, ids_by_region(view).values())) == [60] * 6
    assert all(len(topics) == 1 for topics in topics_by_region(view).values())


def test_a_clear_topic_that_the_sample_misses_gets_a_place_of_its_own(monkeypatch):
    monkeypatch.setattr(discovery, "_SAMPLE", 60)
    texts = [*loose_documents(1500), *topic_documents(50, ["music"])[::2]]
    tickets = [Document(str(i), f"Ticket {i}", document.text) for i, document in enumerate(texts)]
    view = atlas_of(tickets, language="en").view()
    is_small = view.documents >= 1500
    leaves = view.groups.leaves
    own = leaves == np.bincount(leaves[is_small]).argmax()
    assert (own & is_small).sum() >= 0.8 * max(own.sum(), 25)


def test_a_page_on_two_topics_names_its_second_region():
    mixed = Document(
        "mixed", "", f"bread {' and '.join(TOPICS['bread'][0].split() + TOPICS['space'][0].split())} space"
    )
    view = atlas_of([*topic_documents(), mixed]).view()
    (page,) = np.flatnonzero(view.document_also >= 0)
    assert view.corpus.documents[page].id == "mixed"
    both = [
        list(topics_by_region(view).values())[i]
        for i in (view.document_region[page], view.document_also[page])
    ]
    assert set.union(*both) == {"bread", "space", "mixed"}


def test_a_notice_on_pages_of_every_topic_neither_groups_nor_names_them():
    notice = " Our partners store trackers on devices. Manage consent preferences under browser settings."
    documents = [
        replace(d, text=f"{d.text}.{notice}") if i % 3 == 0 else d for i, d in enumerate(topic_documents())
    ]
    view = atlas_of(documents).view()
    assert all(len(topics) == 1 for topics in topics_by_region(view).values())
    assert not {word for keyword in view.cell_keywords.ravel() for word in keyword.split()} & set(
        notice.split()
    )


@pytest.mark.parametrize("method", METHODS)
def test_near_copies_share_their_twins_cell(method):
    documents = topic_documents()
    copy = replace(documents[5], id="copy", text=documents[5].text + " reprinted")
    view = atlas_of([*documents, copy], method=method).view()
    cell = {
        view.corpus.documents[page].id: cell
        for page, cell in zip(view.documents, view.document_cell, strict=True)
    }
    assert cell["copy"] == cell[documents[5].id]
    assert np.count_nonzero(view.state.weights) == len(documents)


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_the_input_does_not_matter(method):
    documents = topic_documents(10)
    views = [atlas_of(d, method=method).view() for d in (documents, random.Random(1).sample(documents, 60))]
    assert views[0].regions == views[1].regions
    assert (views[0].document_cell == views[1].document_cell).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "texts",
    [
        ["A lone page on bread"],
        ["A page on bread", "Another on rockets"],
        ["The very same words on bread"] * 30,
        [f"unique{chr(97 + i)}word" for i in range(26)],
        ["the and of", "bread", "!!!"],
    ],
)
def test_odd_collections_get_a_usable_map(method, texts):
    atlas = atlas_of(texts, method=method)
    for view in atlas.variants().views[:20]:
        assert all(region.keyword for region in view.regions)
        assert np.isfinite(atlas.method.errors(view)).all()
    assert len(atlas.view().documents) + len(atlas.skipped) == len(texts)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("texts", "cause"), [([], "no documents"), (["", "?!"], "no document holds a word")])
def test_nothing_to_map_names_the_cause(method, texts, cause):
    with pytest.raises(SomsiteError, match=cause) as error:
        atlas_of(texts, method=method)
    assert error.value.exit_status == 1


def test_sano_needs_a_term():
    with pytest.raises(SomsiteError, match="stop word") as error:
        atlas_of(["the", "of a"], method="sano")
    assert error.value.exit_status == 1


def test_sano_regions_are_first_keywords_and_subregions_second_ones():
    view = atlas_of(topic_documents(), method="sano").view()
    for keywords, region, part in zip(view.cell_keywords, view.cell_region, view.cell_subregion, strict=True):
        assert view.regions[region].keyword == keywords[0]
        assert part < 0 or view.regions[region].subregions[part].keyword == keywords[1]


def test_sano_vectors_are_counts_over_the_pages_word_count():
    view = atlas_of(["the oven heats the oven", "a rocket"], method="sano").view()
    first = dict(zip(view.corpus.names[view.state.terms], view.state.vectors.toarray()[0], strict=True))
    assert first == pytest.approx({"oven": 2 / 5, "heats": 1 / 5, "rocket": 0})


@pytest.mark.parametrize("masked", [True, False])
def test_masking_groups_by_concept_and_not_by_query(masked):
    queries = ["endive", "kohlrabi", "trevise"]
    documents = [
        replace(d, text=f"{d.text} {f'and {queries[i % 3]} ' * 25}", queries=(queries[i % 3],))
        for i, d in enumerate(topic_documents(30, ["bread", "garden"]))
    ]
    view = atlas_of(documents, method="yasukawa", query=queries, text={"mask_queries": masked}).view()
    assert (min(len(region.by_query) for region in view.regions) > 1) == masked
    assert not masked or all(len(topics) == 1 for topics in topics_by_region(view).values())


def test_the_page_can_look_up_similar_documents():
    view = atlas_of(topic_documents()).view()
    for page, similar in enumerate(similar_documents(view, 3)):
        document = view.corpus.documents[page]
        assert page not in similar
        assert {view.corpus.documents[other].id.split("-")[0] for other in similar} == {
            document.id.split("-")[0]
        }
