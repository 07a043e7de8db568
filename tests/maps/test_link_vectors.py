import random
from dataclasses import replace

import numpy as np

from generator.maps.regions.features import with_links
from generator.text.weights import saturated_tfidf
from tests.topics import corpus_of, topic_documents

EACH = 24


def similarities(partner):
    """By words alone, and with a link from each document to its partner."""
    corpus = corpus_of(topic_documents(EACH))
    documents = corpus.documents
    pairs = np.array([(number, partner(documents, number)) for number in range(len(documents))])
    linked = tuple(replace(documents[one], links=(documents[other].id, "absent")) for one, other in pairs)
    terms = saturated_tfidf(corpus.counts, np.zeros(0, int))
    both = (terms, with_links(terms, replace(corpus, documents=linked).links))
    return [(vectors @ vectors.T).toarray() for vectors in both], tuple(pairs.T)


def test_links_within_topics_draw_their_ends_together():
    def next_of_its_topic(documents, number):
        return number - number % EACH + (number + 1) % EACH

    (words, linked), pairs = similarities(next_of_its_topic)
    assert linked[pairs].mean() / linked.mean() > 2 * words[pairs].mean() / words.mean()
    assert np.allclose(linked.diagonal(), 1, atol=1e-5)


def test_links_that_the_words_do_not_bear_out_change_nothing():
    chance = random.Random(0)
    (words, linked), _ = similarities(lambda documents, _: chance.randrange(len(documents)))
    assert np.array_equal(words, linked)
