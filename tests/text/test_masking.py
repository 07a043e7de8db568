import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from generator import map_texts
from generator.documents import Document
from generator.errors import UsageError
from generator.text import meaning
from generator.text.masking import repeated_facet
from tests.projects import SOURCE, articles
from tests.topics import atlas_of, corpus_of, terms_of, topic_documents

JARGON = {
    "North Star": "ledger invoice audit budget payroll refund voucher deposit",
    "Globex": "piston gasket turbine valve nozzle bearing spindle flange",
    "Initech": "stapler printer memo cubicle folder toner binder envelope",
}
MASK = {"mask": ["client"]}


def for_clients():
    """Each document says more in its client's jargon than on its topic."""
    chance = random.Random(0)
    for document in topic_documents(30, ["bread", "space", "garden"]):
        client = chance.choice(list(JARGON))
        jargon = " and ".join(chance.choices([client, *JARGON[client].split()], k=60))
        yield replace(document, text=f"{document.text} {jargon}", facets={"client": (client,)})


def agreement(view, label):
    return adjusted_rand_score(
        [label(view.corpus.documents[i]) for i in view.documents], view.document_region
    )


def topic(document):
    return document.id.split("-")[0]


def of_client(text, client="North Star", id_="0"):
    return Document(id_, "", text, facets={"client": (client,)})


@pytest.mark.parametrize("method", ["auto", "yasukawa"])
def test_a_masked_facets_own_vocabulary_does_not_shape_the_map(method):
    plain, masked = (atlas_of(list(for_clients()), method=method, text=text) for text in ({}, MASK))
    assert agreement(plain.view(), topic) < 0.6
    assert any('set mask = ["client"] under [text]' in note for note in plain.changes)
    assert agreement(masked.view(), topic) > 0.7
    assert agreement(masked.view(), lambda document: document.facets["client"][0]) < 0.05
    assert masked.changes == []


def test_a_masked_facet_does_not_shape_the_embeddings():
    noise = np.random.default_rng(0).normal(0, 0.1, (90, 5))
    vectors = np.float32([np.eye(5)[n % 3] + 4 * np.eye(5)[3 + n % 2] + noise[n] for n in range(90)])
    documents = [
        replace(of_client(f"word{n}x", "AB"[n % 2], f"{n % 3}-{n}"), vector=vector.tobytes())
        for n, vector in enumerate(vectors)
    ]
    plain, masked = (atlas_of(documents, text=text).view() for text in ({}, MASK))
    assert agreement(plain, topic) < 0.6
    assert agreement(masked, topic) == 1


def test_a_value_is_no_term_in_any_spelling():
    documents = [
        of_client("North Star's pump, #NorthStar, polaris, and Star again"),
        of_client("The north pump of GLOBEX", "Globex", "1"),
        of_client("東芝の冷蔵庫が壊れた。", "東芝", "2"),
    ]
    corpus = corpus_of(documents, text={"mask": "Client", "synonyms": {"North Star": ["Polaris"]}})
    assert [terms_of(corpus, n) for n in range(2)] == [{"pump"}, {"north", "pump"}]
    assert "冷蔵庫" in terms_of(corpus, 2)
    assert "東芝" not in terms_of(corpus, 2)


def test_a_value_that_is_a_small_word_still_negates():
    documents = [of_client("There is no water.", "no", str(n)) for n in range(2)]
    assert "no water" in terms_of(corpus_of(documents, text=MASK))


def test_the_model_reads_no_value_handle_address_or_quotation(model, monkeypatch):
    read, embed = [], meaning.embed
    monkeypatch.setattr(meaning, "embed", lambda texts, **rest: read.append(texts) or embed(texts, **rest))
    text = "> Why?\n@help #NorthStar lost it, see https://a.example/b or kim@a.example north star"
    corpus = corpus_of([of_client(text), of_client("Sport", "sport", "1")], text={**MASK, "semantic": model})
    assert [each.split() for each in read[0]].count(["lost", "it,", "see", "or"]) == 1
    assert "sports" in corpus.name_vectors.must_be_said


def test_a_document_may_have_several_values_or_none_and_the_site_is_a_facet():
    documents = [
        Document("0", "", "pump", "https://www.a.example/0", facets={"client": ("A", "B")}),
        Document("1", "", "pump", "https://a.example/1"),
    ]
    clients, sites = atlas_of(documents, text={"mask": ["site", "client"]}).view().corpus.masked
    assert clients.toarray().tolist() == [[1, 1], [0, 0]]
    assert sites.toarray().tolist() == [[1], [1]]


def test_an_unknown_facet_is_an_error():
    with pytest.raises(
        UsageError, match=r"text\.mask: no document has the facet 'clint' \(there are 'client'"
    ):
        corpus_of([of_client("pump")], text={"mask": ["clint"]})
    with pytest.raises(UsageError, match="they have none"):
        map_texts(["pump"], text=MASK)


@pytest.mark.parametrize(
    ("value", "is_repeated"),
    [
        (lambda n: n // 25, True),
        (lambda n: n // 50, True),
        (lambda n: n % 4, False),
        (lambda n: n, False),
        (lambda n: n < 5, False),
        (lambda n: 0, False),
    ],
)
def test_regions_repeat_a_facet_only_beyond_chance(value, is_repeated):
    documents = [of_client("", str(value(n)), str(n)) for n in range(100)]
    assert repeated_facet(documents, np.arange(100) // 25) == "client" * is_repeated


def test_export_suggests_a_mask_and_a_rebuild_with_it_finds_the_regions_again(project):
    project.write_articles([{**row, "desk": row["id"].split("-")[0]} for row in articles()])
    spec = f'{SOURCE}facets = ["desk"]\n[feedback]\nvariants = 0\n'
    project.write("queries/news.toml", spec)
    for command in (["build"], ["export", "news"]):
        assert "the regions mostly repeat the facet 'desk'" in project.run(*command).stderr
    project.write("queries/news.toml", f'{spec}[text]\nmask = ["desk"]\n')
    said = project.run("build").stderr
    assert "a setting has changed" in said
    assert "mostly repeat" not in said
