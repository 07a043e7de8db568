"""Made-up documents on known topics, and maps of them."""

import random
from functools import cache
from pathlib import Path

import numpy as np

from generator.atlas import Atlas
from generator.documents import Collection, Document
from generator.presets import settings_of
from generator.runtime import Runtime
from generator.spec.model import Spec
from generator.steps import parse_step
from generator.text.pipeline import read_corpus

TOPICS = {
    "bread": ("flour dough yeast oven", "baguette crust loaf bakery", "pastry croissant butter sugar"),
    "space": ("orbit rocket astronaut launch", "galaxy nebula telescope quasar", "crater rover moon lander"),
    "football": (
        "goal referee stadium striker",
        "penalty keeper corner tackle",
        "league transfer coach club",
    ),
    "garden": ("soil compost seed spade", "tulip rose petal blossom", "carrot potato onion cabbage"),
    "music": ("melody rhythm concert chord", "violin cello orchestra sonata", "guitar drummer album singer"),
    "ocean": ("tide wave coast harbour", "whale dolphin seal plankton", "yacht sail anchor mast"),
}
COMMON = ["morning", "village", "letter", "window", "journey", "friend", "paper", "colour"]
NONSENSE = [f"{a}{b}{c}{d}k" for a in "bdfgmnpt" for b in "aiou" for c in "lmrvz" for d in "aiou"]


def topic_documents(each=24, topics=TOPICS, seed=0):
    """Ids start with the topic. Every topic has two sub-topics."""
    chooser = random.Random(seed)
    documents = []
    for topic in topics:
        shared, *branches = (words.split() for words in TOPICS[topic])
        for i in range(each):
            words = [topic, *shared] * 3 + branches[i % 2] * 2 + COMMON
            text = " ".join(f"the {word} and" for word in chooser.choices(words, k=30))
            documents.append(Document(f"{topic}-{i}", f"Note {len(documents)}", text))
    return documents


@cache
def loose_documents(count=400):
    """As in real text, a document's commonest words are mostly its own, and its topic's come only next."""
    chance, zipf = np.random.default_rng(0), 1 / np.arange(10, 10 + len(NONSENSE))
    topics = [chance.permutation(zipf) for _ in range(8)]
    shares = (chance.dirichlet(8 * topics[i % 8]) for i in range(count))
    return [Document(str(i), "", " ".join(chance.choice(NONSENSE, 150, p=p))) for i, p in enumerate(shares)]


def as_documents(texts):
    return [t if isinstance(t, Document) else Document(str(i), "", t) for i, t in enumerate(texts)]


def spec_of(**settings):
    return Spec.model_validate({"source": {"type": "table", "path": "-"}, **settings})


def corpus_of(texts, **settings):
    spec = spec_of(**settings)
    return read_corpus(Collection(tuple(as_documents(texts))), spec, settings_of(spec), Runtime(Path()))[0]


def terms_of(corpus, document=0):
    return set(corpus.names[corpus.counts[[document]].indices])


def mentioned_in(corpus, document=0):
    return set(corpus.names[corpus.mentions[[document]].indices])


def atlas_of(texts, search_again=None, runtime=None, **settings):
    collection = Collection(tuple(as_documents(texts)))
    return Atlas(spec_of(**settings), collection, runtime or Runtime(Path()), search_again)


def after(atlas, *steps):
    return atlas.view([parse_step(step) for step in steps])


def ids_by_region(view):
    return {
        region.keyword: {view.corpus.documents[page].id for page in view.documents[view.document_region == i]}
        for i, region in enumerate(view.regions)
    }


def cells_by_region(view):
    return dict(zip((region.keyword for region in view.regions), np.bincount(view.cell_region), strict=True))


PRAISE = ("bargain cheap discount value", "gift birthday present sister", "sturdy solid metal robust")
FAULTS = ("refund seller reply waiting", "parcel cracked crushed dented")


def reviews(count=300, seed=0):
    """Rows of a table. A fifth have one star: those are about a fault, and say "star" in one of the two."""
    chooser, rows = random.Random(seed), []
    for i in range(count):
        stars = (1, 4, 5, 5, 5)[i % 5]
        lead, *others = (FAULTS[i % 2] if stars == 1 else PRAISE[i % 3]).split()
        words = [lead] * 3 + chooser.choices(others * 3 + COMMON, k=12) + ["star"] * 5 * (i % 10 == 0)
        text = " ".join(f"the {word} and" for word in chooser.sample(words, len(words)))
        rating, date = f"{stars} star{'s' * (stars > 1)}", f"{2018 + i % 7}-03-01"
        rows.append({"id": f"r{i}", "title": f"Review {i}", "text": text, "rating": rating, "date": date})
    return rows
