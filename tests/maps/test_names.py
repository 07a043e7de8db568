"""Each kind of bad name, on documents whose regions are given."""

import random

import numpy as np
import pytest

from generator.documents import Document
from generator.maps.labels import Groups
from generator.maps.names.description import describe_regions
from generator.maps.warm_start import Names, Tree
from tests.topics import corpus_of

FILLER = [
    "morning",
    "village",
    "letter",
    "window",
    "journey",
    "friend",
    "harbour",
    "meadow",
    "bridge",
    "candle",
]
SENTENCES = [
    "We saw the {} at the {} and the {}.",
    "There was a {} by the {} with a {}.",
    "It is the {} for a {} on the {}.",
]


def prose(*words, count=20):
    """Texts that each hold one of the words, in turn, and share no sentence."""
    return [
        SENTENCES[i % 3].format(words[i % len(words)], FILLER[i % 10], FILLER[(i + 1 + i // 10) % 10])
        for i in range(count)
    ]


def longer(texts):
    chooser = random.Random(texts[0])
    return [
        " ".join([text, *(s.format(*chooser.sample(FILLER, 3)) for s in SENTENCES * 2)]) for text in texts
    ]


def regions(*groups, hidden=(), **settings):
    """A group is a list of texts or of (title, text), or a tuple of such lists: its sub-regions."""
    rows = [
        (j, k if isinstance(group, tuple) else -1, text if isinstance(text, tuple) else ("", text))
        for j, group in enumerate(groups)
        for k, part in enumerate(group if isinstance(group, tuple) else [group])
        for text in part
    ]
    corpus = corpus_of([Document(str(i), *row[2]) for i, row in enumerate(rows)], **settings)
    labels = Groups(*(np.array([row[level] for row in rows]) for level in (0, 1)))
    return describe_regions(
        corpus, np.arange(len(rows)), np.ones((len(rows), 2)), labels, hidden, by_documents=True
    )[1]


def name_of(group, **settings):
    return regions(group, prose("violin"), prose("comet"), **settings)[0].keyword


def test_a_rare_word_does_not_name_a_big_group():
    # A verb, which by itself is a far worse name than "Omg", is all that these have in common.
    reviews = [f"I {'loved' if i % 5 == 0 else 'had'} the item{i}." for i in range(40)]
    reviews[1:3] = [("The Omg", f"The Omg and the Omg of the {word}.") for word in FILLER[:2]]
    assert name_of(reviews) == "loved"


@pytest.mark.parametrize("spelling", ["top up", "top-up"])
def test_a_phrase_may_end_in_a_particle(spelling):
    assert name_of(prose(*[spelling] * 9, "Apple Pay")) == spelling


def test_a_fragment_is_no_name():
    assert name_of(prose("super-resolution", "super-resolution", "super-sampling")) == "super-resolution"
    assert (
        name_of(prose("virtual reality", "augmented reality", "virtual reality", "mixed reality"))
        == "virtual reality"
    )


def test_the_collections_own_subject_names_no_region():
    def papers(*words, every):
        return [("Visualization" * (i % every == 0), text) for i, text in enumerate(prose(*words))]

    found = regions(papers("glyph", "icon", "badge", "emblem", "token", every=1), papers("violin", every=1))
    assert "visualization" not in {term.lower() for region in found for term in region.terms}
    assert found[0].keyword in ("glyph", "icon", "badge", "emblem", "token")


def test_a_region_that_no_name_fits_is_mixed():
    grumbles = prose(*[f"{a}{b}ox" for a in "bcdfg" for b in "aeiou"][:18], "mobile", "mobile")
    mixed, named = regions(grumbles, prose("violin"))
    assert (mixed.mixed, mixed.coverage) == (True, pytest.approx(0.1))
    assert (named.mixed, named.coverage) == (False, 1)


def test_two_terms_name_a_region_that_neither_fits_alone():
    region, _ = regions(
        prose("tennis", "rugby", "tennis", "rugby", "golf", "polo", "judo", count=21), prose("violin")
    )
    assert (set(region.keyword.split(" & ")), region.mixed) == ({"tennis", "rugby"}, False)


MEDICAL = longer(prose("doctor", "doctor", "nurse", "clinic", "ward", count=30))


@pytest.mark.parametrize(
    "repeated",
    [
        lambda text: f"{text}\nChastity of the intellect.",
        lambda text: ("Re: Chastity 2", text),
    ],
    ids=["signature", "thread"],
)
def test_a_signature_or_a_thread_counts_once(repeated):
    texts = [repeated(text) if i % 4 == 0 or i > 25 else text for i, text in enumerate(MEDICAL)]
    many = [longer(prose(f"{letter}olin", count=100)) for letter in "bcdf"]
    assert regions(texts, *many)[0].keyword == "doctor"


def test_a_subregion_without_a_true_name_is_divided_again_or_not_split_off():
    assorted = ["tulip"] * 6 + [f"{a}{b}isy" for a in "bcdfghjk" for b in "aeo"]
    parts = (["compost"] * 12, assorted)
    region, _ = regions(
        tuple(prose(*(f"{word} in the garden" for word in part), count=len(part)) for part in parts),
        prose("violin"),
    )
    assert [part.keyword for part in region.subregions if not part.mixed] == ["compost", "tulip"]
    assert sum(part.mixed for part in region.subregions) <= 1


def test_names_are_no_twins():
    found = regions(prose("Falcon 9"), prose("Falcon 1"), prose("card payment"), prose("payment card"))
    keywords = [region.keyword for region in found]
    assert sum("Falcon" in keyword for keyword in keywords) == 1
    assert len({"card payment", "payment card"} & set(keywords)) == 1


def test_a_series_is_named_by_its_title_without_the_number():
    posts = [
        (
            f"1.{i}.0 pre-release testing",
            f"The build is ready for all who want to try. It is {i}, {FILLER[i % 10]}.",
        )
        for i in range(20)
    ]
    first, second, _ = regions(posts[:10], posts[10:], prose("violin"))
    assert "pre-release" in first.keyword
    assert "1." not in first.keyword + second.keyword


def test_a_japanese_map_has_japanese_names():
    nouns = ["会社", "学校", "病院", "公園", "図書館", "市場", "空港", "工場"]
    places = [(a, b) for a in nouns for b in nouns[:3] if a != b]
    storms = [
        f"{a}と{b}に{('台風', '地震')[i % 2]}が来た。{a}の source は{b}だ。"
        for i, (a, b) in enumerate(places)
    ]
    phones = [f"{a}と{b}でiPhoneを見た。" for a, b in places]
    first, second = regions(storms, phones)
    assert first.keyword in ("台風", "地震")
    assert second.keyword == "iPhone"


@pytest.mark.parametrize("language", ["Go", "R", ".NET", "C++", "IT"])
def test_a_name_may_be_spelt_like_a_stop_word_or_a_letter(language):
    texts = prose("module", "slice", count=20)
    pages = [
        (f"{FILLER[i % 10]} in {language}", f"{text[:-1]} in {language} as well.")
        for i, text in enumerate(texts)
    ]
    assert name_of(pages) == language


def test_a_subregion_is_named_by_what_sets_it_apart_in_full():
    (region, _) = regions(
        (
            [f"{a} {b}" for a, b in zip(prose("decision tree"), prose("pruning rule", "rule"), strict=True)],
            [
                f"{a} {b}"
                for a, b in zip(prose("decision tree", "decision tree", "tree"), prose("forest"), strict=True)
            ],
        ),
        prose("violin"),
    )
    assert region.keyword == "decision tree"
    assert [part.keyword for part in region.subregions] == ["pruning rule", "forest"]


def test_the_companion_stands_for_the_documents_that_the_keyword_misses():
    group = prose("tennis and the racket", count=14) + prose("rugby", count=8)
    region = regions(group, prose("violin"))[0]
    assert region.companion == "rugby"


def test_a_region_is_not_split_where_no_term_tells_its_parts_apart():
    region, _ = regions((["The rocket."] * 9, ["A rocket."] * 9), prose("violin"))
    assert (region.keyword, region.subregions) == ("rocket", ())


def test_a_word_of_every_title_lengthens_no_name():
    topics = ("violin", "bread", "telescope")
    groups = ([(f"{topic} note", text) for text in prose(topic)] for topic in topics)
    assert [region.keyword for region in regions(*groups)] == list(topics)


def renamed(texts, *former):
    """The first of two regions of twenty texts, which had these names."""
    corpus = corpus_of([Document(f"{i:02}", "", text) for i, text in enumerate(texts)])
    rows, groups = np.arange(40), Groups(np.arange(40) // 20, np.full(40, -1))
    earlier = Tree(rows, groups, tuple(map(Names, former)), np.ones(40, bool), 40)
    _, found = describe_regions(
        corpus, rows, np.ones((40, 2)), groups, (), by_documents=True, earlier=earlier
    )
    return found[0]


def test_a_name_that_is_given_up_blocks_no_companion():
    """Otherwise the next build, which no longer knows that name, would give another page."""
    texts = prose("violin", "violin", "violin", "violin near the rosin") + prose("bread")
    region = renamed(texts, "rosin", "bread")
    assert (region.keyword, region.companion) == ("violin", "rosin")


def test_a_name_that_is_given_up_blocks_no_alias():
    texts = prose("violin", "violin and the rosin", "rosin of the violin")
    region = renamed(texts + prose("bread near the violin", *["bread"] * 19), "rosin", "violin")
    assert (region.keyword, region.aliases) == ("rosin", ("violin",))


def test_a_former_name_that_is_no_longer_true_goes_to_the_region_that_it_fits():
    region = renamed(prose("zorbex") + prose("bread near the zorbex", *["bread"] * 19), "", "zorbex")
    assert (region.keyword, region.mixed) == ("zorbex", False)


def test_a_former_name_that_no_longer_fits_does_not_lead_the_terms():
    others = [f"{a}{b}ox" for a in "bcdfg" for b in "aeiou"][:14]
    region = renamed(prose(*others, *["mobile"] * 4, "rosin", "rosin") + prose("bread"), "rosin", "bread")
    assert (region.keyword, region.mixed, region.terms[0]) == ("rosin", True, "mobile")
