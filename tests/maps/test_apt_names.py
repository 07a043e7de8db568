from dataclasses import replace

import numpy as np

from generator.maps.labels import Groups
from generator.maps.regions.naming import describe_regions
from generator.text.corpus import NameEmbeddings
from tests.topics import TOPICS, corpus_of, topic_documents

THREE = ("bread", "garden", "ocean")


def names(meant, each=24):
    """With a made-up model, to which a document means its topic and only the `meant` words do too."""
    corpus = corpus_of(topic_documents(each, THREE), text={"semantic": False})
    topic = np.array([THREE.index(one.id.split("-")[0]) for one in corpus.documents])
    axes = np.eye(len(THREE) + 1, dtype=np.float32)
    if meant:
        vectors = axes[[meant.get(name, len(THREE)) for name in corpus.names]]
        embedded = NameEmbeddings(np.arange(len(vectors)), vectors)
        corpus = replace(corpus, embeddings=axes[topic], name_embeddings=embedded)
    documents, groups = np.arange(len(topic)), Groups(topic, np.full(len(topic), -1))
    regions = describe_regions(corpus, documents, axes[topic], groups, (), by_documents=True)
    return [{region.keyword, region.companion} for region in regions]


def test_a_name_says_what_its_documents_mean():
    by_words = names({})
    others = [
        next(w for w in TOPICS[t][0].split() if w not in own) for t, own in zip(THREE, by_words, strict=True)
    ]
    by_meaning = names({word: number for number, word in enumerate(others)})
    assert all(word in name for word, name in zip(others, by_meaning, strict=True))


def test_meaning_cannot_make_a_name_of_a_word_that_all_regions_have():
    assert "village" not in set().union(*names({"village": 0}))


def test_few_documents_are_named_by_their_words():
    assert names({"oven": 0, "spade": 1, "harbour": 2}, each=10) == names({}, each=10)
