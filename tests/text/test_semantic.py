import io
import json
import re
import socket
import threading
import time
from functools import partial
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from generator import map_texts
from generator.errors import SomsiteError, UsageError
from generator.runtime import Runtime
from generator.runtime.cache import Cache
from generator.runtime.progress import Reporter
from generator.sources.sentence_models import ENGLISH, MULTILINGUAL, TOKENS, find_model
from generator.text import meaning
from generator.text.meaning import encoders
from tests.models import WORDS
from tests.projects import SPEC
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
        ([LONG] * 3, {}, [ENGLISH]),
        ([GERMAN] * 3, {}, [MULTILINGUAL]),
        ([LONG] * 5 + [GERMAN] * 2, {}, [MULTILINGUAL]),
        ([LONG] * 3, {"text": {"semantic": True}}, [ENGLISH]),
        (WORDS, {"text": {"semantic": False}}, []),
        (WORDS, {"method": "sano"}, []),
        (WORDS, {"method": "yasukawa"}, []),
    ],
)
def test_a_model_names_any_collection_and_groups_where_that_pays(asked, texts, settings, models):
    corpus, is_long = corpus_of(texts, **settings), not settings and texts in ([LONG] * 3, [GERMAN] * 3)
    assert (corpus.name_vectors is not None) == bool(models)
    assert (corpus.embeddings is not None) == (bool(models) and not is_long)
    assert asked == models


@pytest.mark.parametrize("filler", ["", LONG])
def test_a_rebuild_reads_only_the_new_documents(asked, filler, monkeypatch, tmp_path):
    read, encoded = [], encoders.encoded
    monkeypatch.setattr(encoders, "encoded", lambda texts, *rest: read.append(texts) or encoded(texts, *rest))
    monkeypatch.setattr(meaning, "_ALWAYS_EMBEDDED", 41)
    texts = [f"{one.text} {filler}" for one in topic_documents(21, ["bread", "space"])]
    runtime = Runtime(Path(), cache=Cache(tmp_path / "cache"))

    def vectors(count, runtime):
        read.clear()
        return atlas_of(texts[:count], runtime=runtime).view().corpus.name_vectors.documents

    afresh = vectors(42, Runtime(Path()))
    vectors(40, runtime)
    assert np.array_equal(vectors(42, runtime), afresh)
    assert len(read[0]) == 2
    vectors(42, runtime)
    assert read == []


def test_languages_group_by_topic(asked):
    frames = ("This is the {} that you have", "Это {} у нас и у вас")
    texts = [frame.format(word) for word in WORDS for frame in frames]
    regions = ids_by_region(atlas_of(texts).view())
    assert sorted(sorted(map(int, ids)) for ids in regions.values()) == [list(range(24)), list(range(24, 48))]


def test_documents_that_the_model_has_not_read_are_placed_by_their_words(asked, monkeypatch):
    monkeypatch.setattr(meaning, "_ALWAYS_EMBEDDED", 220)
    monkeypatch.setattr(meaning, "_EMBEDDED_WORDS", 0)
    documents = topic_documents(150, ["bread", "space"])
    view = atlas_of([f"{WORDS[0 if i < 150 else -1]} {d.text}" for i, d in enumerate(documents)]).view()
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
def hub(model, project, tmp_path):
    """Serves the small model's folder under any name, as the hub does. `status` makes it fail instead."""
    hub = SimpleNamespace(asked=[], status=None, delay=0)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            hub.asked.append(self.path)
            revision, _, name = self.path.partition("/resolve/")[2].partition("/")
            file = Path(model, name.replace("onnx/model_quantized", "model"))
            self.body = file.read_bytes() if file.is_file() else b""
            time.sleep(hub.delay)
            self.send_response(hub.status or (200 if file.is_file() else 404))
            self.send_header("Content-Length", len(self.body))
            self.send_header("ETag", sha256(self.body).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40 if revision == "main" else revision)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        hub.run = partial(
            project.spawn,
            HF_ENDPOINT=f"http://127.0.0.1:{server.server_port}",
            HF_HUB_OFFLINE="0",
            HF_HUB_CACHE=str(tmp_path / "hub"),
        )
        yield hub
        server.shutdown()


def test_the_default_model_is_downloaded_once_at_its_commit_and_replaces_the_map_by_words(hub):
    assert "by words alone" in hub.run("build", "--offline").stderr
    assert hub.asked == []
    first = hub.run("build").stderr
    assert f"downloading the sentence model {ENGLISH} from Hugging Face, once: 0 MB" in first
    assert "embedding: 60" in first
    assert all(re.match(f"/{ENGLISH}/resolve/[0-9a-f]{{40}}/", path) for path in hub.asked)
    hub.asked.clear()
    assert "by words alone" not in hub.run("export", "news").stderr
    assert hub.asked == []


@pytest.mark.parametrize("status", [429, 503])
def test_a_failing_hub_is_asked_once_a_build(hub, status):
    hub.status = status
    assert f"cannot be downloaded (HTTP {status}" in hub.run("build").stderr
    assert len(hub.asked) == 1
    hub.status = None
    assert "embedding: 60" in hub.run("build").stderr


def test_a_build_without_a_network_does_not_wait(hub):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        said = hub.run("build", HF_ENDPOINT=address, before="import time; time.sleep = print")
    assert "by words alone" in said.stderr
    assert not said.stdout


def test_only_one_build_waits_for_a_time_out(hub):
    hub.delay = 4
    assert "tried again after 10 minutes" in hub.run("build", HF_HUB_ETAG_TIMEOUT="3").stderr
    hub.delay = 0
    assert "by words alone" in hub.run("build").stderr
    assert len(hub.asked) == 1
    assert "embedding: 60" in hub.run("build", "--refresh").stderr


def test_a_named_model_comes_with_its_settings_and_external_weights(hub, project, model):
    graph = Path(model, "model.onnx")
    onnx.save(
        onnx.load(graph), graph, save_as_external_data=True, location="model.onnx_data", size_threshold=0
    )
    write_settings(model, {"pooling_mode_weightedmean_tokens": True})
    project.write("queries/news.toml", f'{SPEC}[text]\nsemantic = "some/model@{"b" * 40}"')
    assert "it pools by weightedmean" in hub.run("build", status=1).stderr
    write_settings(model, {"pooling_mode_cls_token": True})
    project.write("queries/news.toml", f'{SPEC}[text]\nsemantic = "some/model"')
    assert "embedding: 60" in hub.run("build").stderr
    hub.run("export", "news", "--offline")


def test_a_name_that_is_no_folder_and_no_hub_name_is_refused():
    with pytest.raises(UsageError, match="neither a folder beside the spec nor a hub name"):
        corpus_of(WORDS, text={"semantic": "models/sub/mine"})


def write_settings(model, pooling, prompts=None):
    Path(model, "1_Pooling").mkdir(exist_ok=True)
    Path(model, "1_Pooling", "config.json").write_text(json.dumps(pooling))
    Path(model, "config_sentence_transformers.json").write_text(json.dumps(prompts or {}))


def embedding_of(text, model):
    runtime = Runtime(Path())
    return meaning.embed([text], find_model(model, runtime), runtime)[0]


@pytest.mark.parametrize(
    ("pooling", "prompts", "direction"),
    [
        ({"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}, {}, [1, 2]),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, {}, [1, 0]),
        ({"pooling_mode_max_tokens": True}, {}, [1, 1]),
        ({"pooling_mode": "lasttoken"}, {}, [0, 1]),
        ({}, {"prompts": {"query": "toolb "}, "default_prompt_name": None}, [1, 2]),
        ({}, {"prompts": {"query": "toolb "}, "default_prompt_name": "query"}, [1, 3]),
        ({}, {"prompts": {"query": "toolb ", "Clustering": "fruitb "}}, [1, 1]),
    ],
)
def test_a_model_pools_and_prompts_as_its_settings_say(model, pooling, prompts, direction):
    write_settings(model, pooling, prompts)
    found = embedding_of("fruitb toolb toolc", model)
    np.testing.assert_allclose(found, direction / np.linalg.norm(direction), atol=1e-3)


def change_graph(model, inputs=(), nodes=(), outputs=()):
    saved = onnx.load(Path(model, "model.onnx"))
    make = onnx.helper.make_tensor_value_info
    saved.graph.input.extend(make(name, onnx.TensorProto.INT32, [1, None]) for name in inputs)
    saved.graph.node.extend(nodes)
    saved.graph.output.extend(make(name, onnx.TensorProto.FLOAT, None) for name in outputs)
    onnx.save(saved, Path(model, "model.onnx"))


def test_a_graph_may_take_positions_and_pool_by_itself(model):
    pooled = onnx.helper.make_node("ReduceMax", ["states"], ["sentence_embedding"], axes=[1], keepdims=0)
    change_graph(model, ["position_ids"], [pooled], ["sentence_embedding"])
    np.testing.assert_allclose(embedding_of("fruitb toolb toolc", model), [0.707, 0.707], atol=1e-3)


def test_a_graph_with_an_unknown_input_is_refused(model):
    change_graph(model, ["task_id"])
    with pytest.raises(SomsiteError, match="it takes the input task_id"):
        embedding_of("fruitb", model)


def test_only_the_first_tokens_of_a_text_count(model):
    assert embedding_of("fruitb " * TOKENS + "toolb " * 50, model).tolist() == [1, 0]


# Three topics, in sentences that share hardly a word.
SENTENCES = [
    "The striker scored twice. Our goalkeeper saved a penalty. Fans cheered as their club won promotion. "
    "A referee sent off two midfielders. United lost the cup final. Injuries hit the rugby squad. "
    "She won Wimbledon in straight sets. His coach praised the team's defending",
    "Knead the dough until smooth. Simmer onions in butter. Bake this cake for an hour. "
    "Season your soup with pepper. Whisk eggs and sugar together. Fry some garlic gently. "
    "Roast potatoes need hot fat. Serve pasta under grated cheese",
    "Astronomers found a distant galaxy. The probe is orbiting Jupiter. NASA launched another satellite. "
    "Black holes swallow nearby stars. A comet passes Earth tonight. Telescopes revealed new exoplanets. "
    "Astronauts walked on the Moon. That supernova left a glowing nebula",
]


def test_the_real_english_model_groups_sentences_by_their_meaning(english_model):
    topics = [topic.split(". ") for topic in SENTENCES]
    found = map_texts([sentence for topic in topics for sentence in topic])
    regions = {frozenset(document.text for document in region.documents) for region in found.regions}
    assert regions == set(map(frozenset, topics))
    # These first numbers show a change in tokenizing or pooling. Processors differ a little on 8-bit sums.
    start = embedding_of("This is an example sentence", ENGLISH)[:4]
    np.testing.assert_allclose(start, [0.0623, 0.0809, 0.0539, 0.0836], atol=0.01)


@pytest.mark.parametrize("stored_as", [str, lambda name: "bert." + name.replace("Norm.weight", "Norm.gamma")])
def test_a_bert_runs_from_safetensors_as_its_formulas_say(model, stored_as, monkeypatch, tmp_path):
    monkeypatch.setattr(encoders, "_converted_models", lambda _model: Cache(tmp_path / "converted"))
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
    save_file({stored_as(name): tensor for name, tensor in w.items()}, folder / "model.safetensors")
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
    found = embedding_of(f"{WORDS[0]} {WORDS[4]} {WORDS[19]}", model)
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected), atol=0.02)
    batch = [f"{first} {second} {WORDS[19]}" for first in WORDS for second in WORDS[:5]]
    runtime = Runtime(Path())
    assert np.array_equal(meaning.embed(batch, find_model(model, runtime), runtime)[4], found)
    # Another process finds it converted.
    encoders._parts.cache_clear()
    monkeypatch.delattr("generator.text.meaning.bert.Bert.graph")
    assert np.array_equal(embedding_of(batch[4], model), found)
