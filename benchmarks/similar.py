"""Similar documents against the links that authors made, with the links hidden from the map, beside tf-idf.

It prints how many of five similar documents are linked to or from each, as a share of how many could be.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from generator.atlas import Atlas
from generator.documents import Collection
from generator.maps.similar import similar_documents
from generator.runtime import Runtime
from generator.runtime.cache import Cache
from generator.sources import collect
from generator.spec.load import load_spec

LISTED = 5
BASELINES = {
    "tf-idf": {},
    "tf-idf, log counts, no stop words": {"sublinear_tf": True, "stop_words": "english"},
}


def by_tfidf(texts: list[str], options: dict[str, object]) -> np.ndarray:
    vectors = TfidfVectorizer(**options).fit_transform(texts)
    likeness = (vectors @ vectors.T).toarray()
    np.fill_diagonal(likeness, -1)
    return np.argsort(-likeness, axis=1)[:, :LISTED]


def recalls(similar: np.ndarray, linked: np.ndarray) -> np.ndarray:
    found = (np.take_along_axis(linked, similar, axis=1) & (similar >= 0)).sum(axis=1)
    has_links = linked.any(axis=1)
    return np.asarray(found[has_links] / np.minimum(linked.sum(axis=1), LISTED)[has_links])


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("specs", nargs="+", type=Path, help="specs whose documents link to each other")
    for path in options.parse_args().specs:
        spec, runtime = load_spec(path), Runtime(Path(), cache=Cache(Path(".somsite")))
        documents = collect(spec, runtime).documents
        links = {one.id: one.links for one in documents}
        view = Atlas(spec, Collection(tuple(replace(one, links=()) for one in documents)), runtime).view()
        mapped = view.corpus.documents
        linked = np.array([np.isin([other.id for other in mapped], links[one.id]) for one in mapped])
        linked |= linked.T
        ours = recalls(similar_documents(view, LISTED), linked)
        print(f"{path.stem}: {len(mapped):,} documents, {len(ours):,} with links; somsite {ours.mean():.3f}")
        for name, settings in BASELINES.items():
            theirs = recalls(by_tfidf([f"{one.title}\n{one.text}" for one in mapped], settings), linked)
            error = np.std(ours - theirs) / np.sqrt(len(ours))
            print(f"  {name}: {theirs.mean():.3f} (the difference ± {error:.3f})")


if __name__ == "__main__":
    main()
