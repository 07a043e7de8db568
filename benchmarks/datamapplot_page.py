"""Writes datamapplot's offline page of a corpus, for page.py: `datamapplot_page.py CORPUS PAGE`.

Its offline cache is filled from the npm packages that its CDN serves, and holds no fonts.
"""

import base64
import gzip
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import datamapplot
import numpy as np
import platformdirs
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.manifold import TSNE

SCRIPTS = {
    "deck.gl@9.1": "dist.min.js",
    "apache-arrow@latest": "Arrow.es2015.min.js",
    "d3@latest": "dist/d3.min.js",
    "jquery@3.7.1": "dist/jquery.min.js",
}


def fill_cache() -> None:
    os.environ["XDG_DATA_HOME"] = str(Path.cwd())
    cache = Path(platformdirs.user_data_dir("datamapplot", ensure_exists=True))
    if (cache / "datamapplot_js_encoded.json").exists():
        return
    scripts = {}
    for number, (package, file) in enumerate(SCRIPTS.items()):
        name = subprocess.check_output(["npm", "pack", "--silent", package], text=True).strip()
        with tarfile.open(name) as archive:
            script = archive.extractfile(f"package/{file}")
            assert script
            content = base64.b64encode(script.read()).decode()
        scripts[f"https://unpkg.com/{package}/{file}"] = {
            "encoded_content": content,
            "name": f"script{number}",
        }
    for kind, entries in {"js": scripts, "css": {}, "fonts": {}}.items():
        (cache / f"datamapplot_{kind}_encoded.json").write_text(json.dumps(entries), "utf-8")


def main(corpus: str, page: str) -> None:
    fill_cache()
    rows = [json.loads(line) for line in gzip.decompress(Path(corpus).read_bytes()).splitlines()]
    vectors = TfidfVectorizer(min_df=2, stop_words="english").fit_transform(row["text"] for row in rows)
    points = TSNE(random_state=0).fit_transform(vectors.toarray())
    labels, titles = (np.array([row[key] for row in rows]) for key in ("label", "title"))
    plot = datamapplot.create_interactive_plot(
        points, labels, hover_text=titles, enable_search=True, offline_mode=True
    )
    plot.save(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
