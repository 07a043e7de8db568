import random
from dataclasses import replace

import pytest

from generator.documents import Document
from generator.page.published import PublishedDocuments, title_of
from generator.page.text_data import TextData, Texts
from generator.text.tokens.replies import divided
from tests.topics import atlas_of, corpus_of, ids_by_region, terms_of, topic_documents

OWN = "The valve is stuck."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        f"In article <1@a.example>, kim@a.example (Kim) writes:\n>Other words\n>> and older\n\n{OWN}",
        f"In article <1@a.example>,\n(Kim Lee)\nwrites:\n|> Other words\n{OWN}",
        f"Kim wrote:\n: Other words\n:\n[snip]\n{OWN}",
        f"In <1@a.example> Kim writes:\n# Other words\n\n{OWN}",
        f"Kim writes:\n>>> Other words\n{OWN}",
        f"> Other words\n\n{OWN}",
        f"KL> Other words\n{OWN}",
        f"{OWN}\n\nOn Monday, Kim wrote:\n\n> Other words",
        f"{OWN}\n\nOn Mon, 3 May 2021 at 10:15, Kim Lee <\nkim@a.example> wrote:\n\n> Other words",
        f"{OWN}\n\nOn 3 May 2021 10:15, Kim wrote:\nOther words",
        f"{OWN}\n\nAm 03.05.2021 um 10:15 schrieb Kim:\n> Other words",
        f"{OWN}\n\n2021年5月3日(月) 10:15 Kim <kim@a.example>:\n＞ Other words",
        f"{OWN}\n\n-----Original Message-----\nFrom: Kim\nSent: Monday\n\nOther words",
        f"{OWN}\n\nFrom: Kim\nSent: Monday\nTo: Support\n\nOther words",
        f"{OWN}\n-- \nKim Lee\n{'Other words, at great length. ' * 9}",
        f"{OWN}\n--\nKim Lee | Other words",
        f"{OWN}\n\nKind regards,\nKim Lee\nOther words Ltd\n\nSent from my phone",
        f"> Why?\n{OWN}\n{'*' * 30}\nOther words\n{'*' * 30}",
    ],
)
def test_a_message_is_divided_into_its_own_words_and_the_rest(text, line_end):
    own, rest = divided("", text.replace("\n", line_end))
    assert own == OWN
    assert "Other words" in rest


@pytest.mark.parametrize(
    "text",
    [
        "The manual is clear.\n\n> Never open the valve.\n\nSo we did not.",
        "The manual is clear.\n\nAs its author wrote:\n\n> Never open the valve.\n\nSo we did not.",
        ">>> open(valve)\nTrue\n\nThat opens it.",
        "```\n> open(valve)\n```\nThat opens it.",
        "The minister said:\n\n* taxes will fall\n* wages will rise",
        "It leaks.\nThanks!\nHowever, it still drips.",
        "It leaks.\nThanks,\nKim\nP.S. The pump has failed too.",
        "Valves\nBest\nOpen Them Slowly",
        f"One part.\n--\n{'Another part goes on. ' * 9}",
        "See below.\n--- Forwarded message ---\nFrom: Kim\nDate: Monday\nTo: Lee\n\nThe valve is stuck.",
        "From: Kim\nDate: Monday\nTo: Lee\n\nThe valve is stuck.",
        "> \n>",
    ],
)
def test_other_prose_is_left_whole(text):
    assert divided("Valves", text) == (text, "")


def test_answers_between_the_lines_are_kept_and_so_is_code():
    text = "Well.\n> Does it open?\nNo:\n\n>>> open(valve)\nFalse\n> Why?\nRust."
    assert divided("Re: Valves", text).own == "Well.\n\nNo:\n\n>>> open(valve)\nFalse\n\nRust."


def test_a_message_that_is_only_a_quotation_keeps_it():
    text = f"Kim writes:\n> {OWN}\n-- \nLee"
    assert divided("", text).own == OWN
    assert terms_of(corpus_of([text])) == {"valve", "stuck"}


def test_an_excerpt_opens_with_the_authors_words():
    document = Document("1", "", f"Kim writes:\n> Other words\n{OWN}\n-- \nLee")
    (shown,) = Texts.of([document], [corpus_of([document]).stream], "excerpt", indexed=False).shown
    assert shown == title_of(document, "excerpt") == OWN


def test_quotations_and_signatures_neither_group_nor_name_but_are_found():
    chance, others = random.Random(0), topic_documents(topics=["music", "ocean"])
    posts = [
        replace(post, text=f"Kim writes:\n> {chance.choice(others).text * 3}\n{post.text}\n-- \nZebra Ltd")
        for post in topic_documents(topics=["bread", "space", "garden"])
    ]
    atlas = atlas_of(posts)
    view = atlas.view()
    regions = ids_by_region(view).values()
    assert sorted(len({each.split("-")[0] for each in ids}) for ids in regions) == [1, 1, 1]
    unsaid = {"melody", "harbour", "Zebra", "Kim"}
    assert unsaid.isdisjoint(view.corpus.names[view.corpus.counts.indices])
    index = TextData.of(atlas, PublishedDocuments(view), None, indexed=True).indexer.whole
    assert set(map(str.lower, unsaid)) <= set(index.words)
    assert len(corpus_of(posts, query="zebra").documents) == len(posts)


def test_a_much_quoted_post_keeps_its_words_and_has_no_copies():
    post = " ".join(f"The valve{chr(97 + n)} in the cellar is stuck again." for n in range(26))
    corpus = corpus_of([f"{post} Help.", *(f"> {post}\n{word}" for word in ("Oil", "Heat", "Force"))])
    assert "cellar" in terms_of(corpus)
    assert corpus.twins.tolist() == [0, 1, 2, 3]
