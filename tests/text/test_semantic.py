import io
import json
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from generator.errors import SomsiteError, UsageError
from generator.runtime import Runtime
from generator.runtime.progress import Reporter
from generator.sources.sentence_models import ENGLISH, MULTILINGUAL, find_model
from generator.text import meaning
from tests.models import WORDS
from tests.topics import atlas_of, corpus_of, ids_by_region, topic_documents


def test_embeddings_group_pages_that_share_no_word(model):
    regions = ids_by_region(atlas_of(WORDS, text={"semantic": model}).view())
    assert sorted(sorted(map(int, ids)) for ids in regions.values()) == [list(range(12)), list(range(12, 24))]


def test_a_folder_without_a_model_says_what_it_needs(tmp_path):
    with pytest.raises(UsageError, match=r"must hold tokenizer\.json"):
        corpus_of(WORDS, text={"semantic": str(tmp_path)})


@pytest.fixture
def asked(model, monkeypatch):
    """The default models that builds ask for. Each gets the small one."""
    names = []
    monkeypatch.setattr(
        meaning, "default_model", lambda name, runtime: names.append(name) or find_model(model, runtime)
    )
    return names


LONG = "The harbour lights and the boats that wait for the tide. " * 40
GERMAN = "Die Häuser in der Straße sind älter als die Kirche, und wir wohnen gerne dort. " * 30


@pytest.mark.parametrize(
    ("texts", "settings", "models"),
    [
        (WORDS, {}, [ENGLISH]),
        (["トマトを切ります。"] * 3, {}, [MULTILINGUAL]),
        ([LONG] * 3, {}, []),
        ([GERMAN] * 3, {}, []),
        ([LONG] * 5 + [GERMAN] * 2, {}, [MULTILINGUAL]),
        ([LONG] * 3, {"text": {"semantic": True}}, [ENGLISH]),
        (WORDS, {"text": {"semantic": False}}, []),
        (WORDS, {"method": "sano"}, []),
        (WORDS, {"method": "yasukawa"}, []),
    ],
)
def test_a_model_is_used_where_it_pays(asked, texts, settings, models):
    assert (corpus_of(texts, **settings).embeddings is not None) == bool(models)
    assert asked == models


def test_languages_group_by_topic(asked):
    frames = ("This is the {} that you have", "Это {} у нас и у вас")
    texts = [frame.format(word) for word in WORDS for frame in frames]
    regions = ids_by_region(atlas_of(texts).view())
    assert sorted(sorted(map(int, ids)) for ids in regions.values()) == [list(range(24)), list(range(24, 48))]


def test_documents_that_the_model_has_not_read_are_placed_by_their_words(asked, monkeypatch):
    monkeypatch.setattr(meaning, "_ALWAYS_EMBEDDED", 220)
    monkeypatch.setattr(meaning, "_EMBEDDED_WORDS", 0)
    documents = topic_documents(150, ["bread", "space"])
    view = atlas_of([f"{d.text} {WORDS[0 if i < 150 else -1]}" for i, d in enumerate(documents)]).view()
    assert np.count_nonzero(view.corpus.embeddings.any(axis=1)) == 220
    assert all(len({int(i) // 150 for i in ids}) == 1 for ids in ids_by_region(view).values())


@pytest.mark.parametrize(
    ("offline", "cause"), [(True, "the build is offline"), (False, "cannot be downloaded")]
)
def test_without_the_default_model_the_build_says_so_and_maps_by_words(offline, cause):
    runtime = Runtime(Path(), reporter=Reporter(stream := io.StringIO()), offline=offline)
    atlas = atlas_of(topic_documents(), runtime=runtime)
    assert len(atlas.view().regions) == 6
    assert cause in stream.getvalue()
    assert "by words alone" in stream.getvalue()


def test_a_model_that_the_spec_names_is_not_done_without():
    with pytest.raises(SomsiteError, match="some/model cannot be downloaded"):
        corpus_of(WORDS, text={"semantic": "some/model"})


@pytest.fixture
def hub(model):
    """Serves the small model under any name, as the hub does."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.body = (
                Path(model) / ("model.onnx" if "onnx" in self.path else "tokenizer.json")
            ).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", len(self.body))
            self.send_header("ETag", sha256(self.body).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", asked=asked)
        server.shutdown()


def test_the_default_model_is_downloaded_once_and_then_replaces_the_map_by_words(
    project, model, hub, tmp_path
):
    project.write("queries/news.toml", '[source]\ntype = "table"\npath = "../articles.csv"\n')
    environment = {"HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(tmp_path / "hub")}
    assert "by words alone" in project.spawn("build", "--offline", **environment).stderr
    assert hub.asked == []
    first = project.spawn("build", **environment).stderr
    assert f"downloading the sentence model {ENGLISH} from Hugging Face, once: 0 MB" in first
    assert "embedding: 60" in first
    hub.asked.clear()
    assert "by words alone" not in project.spawn("export", "news", **environment).stderr
    assert hub.asked == []


def test_a_bert_runs_from_safetensors_as_its_formulas_say(model):
    width, heads, random = 16, 2, np.random.default_rng(0)
    shapes = {
        f"embeddings.{name}_embeddings.weight": (40, width) for name in ("word", "position", "token_type")
    }
    layer = "encoder.layer.0."
    for name in ("query", "key", "value"):
        shapes |= {
            f"{layer}attention.self.{name}.weight": (width, width),
            f"{layer}attention.self.{name}.bias": width,
        }
    for name, rows, columns in (("attention.output", 16, 16), ("intermediate", 32, 16), ("output", 16, 32)):
        shapes |= {f"{layer}{name}.dense.weight": (rows, columns), f"{layer}{name}.dense.bias": rows}
    for name in ("embeddings", f"{layer}attention.output", f"{layer}output"):
        shapes |= {f"{name}.LayerNorm.weight": width, f"{name}.LayerNorm.bias": width}
    w = {
        name: random.normal(0, 0.1 if "bias" in name else 0.5, shape).astype("f")
        for name, shape in shapes.items()
    }
    folder = Path(model)
    (folder / "model.onnx").unlink()
    save_file(w, folder / "model.safetensors")
    sizes = {
        "hidden_size": width,
        "num_attention_heads": heads,
        "num_hidden_layers": 1,
        "layer_norm_eps": 1e-12,
    }
    (folder / "config.json").write_text(json.dumps({"model_type": "bert", "hidden_act": "gelu", **sizes}))

    def dense(x, name):
        return x @ w[f"{layer}{name}.weight"].T + w[f"{layer}{name}.bias"]

    def normal(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    word, position, segment = (
        w[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type")
    )
    x = normal(word[[1, 5, 20]] + position[:3] + segment[0], "embeddings")
    q, k, v = (
        dense(x, f"attention.self.{n}").reshape(3, heads, -1).swapaxes(0, 1)
        for n in ("query", "key", "value")
    )
    attended = (softmax(q @ k.swapaxes(1, 2) / 8**0.5, axis=2) @ v).swapaxes(0, 1).reshape(3, -1)
    x = normal(x + dense(attended, "attention.output.dense"), f"{layer}attention.output")
    wide = dense(x, "intermediate.dense")
    expected = normal(x + dense(wide * (1 + erf(wide / 2**0.5)) / 2, "output.dense"), f"{layer}output").mean(
        0
    )
    runtime = Runtime(Path())
    [found] = meaning.embed([f"{WORDS[0]} {WORDS[4]} {WORDS[19]}"], find_model(model, runtime), runtime)
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected), atol=0.02)
