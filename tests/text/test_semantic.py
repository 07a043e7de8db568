import numpy as np
import pytest

from generator.errors import UsageError
from tests.topics import atlas_of, corpus_of, ids_by_region

onnx = pytest.importorskip("onnx")
tokenizers = pytest.importorskip("tokenizers")
pytest.importorskip("onnxruntime")

WORDS = [f"{kind}{letter}" for kind in ("fruit", "tool") for letter in "bcdfghjkmnpq"]


@pytest.fixture
def model(tmp_path):
    """A real ONNX model that knows only which words are fruit."""
    table = np.array(
        [[0, 0]] + [[word.startswith("fruit"), word.startswith("tool")] for word in WORDS], np.float32
    )
    make = onnx.helper
    graph = make.make_graph(
        [make.make_node("Gather", ["table", "input_ids"], ["states"])],
        "lookup",
        [make.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [1, None])],
        [make.make_tensor_value_info("states", onnx.TensorProto.FLOAT, [1, None, 2])],
        [onnx.numpy_helper.from_array(table, "table")],
    )
    onnx.save(
        make.make_model(graph, ir_version=8, opset_imports=[make.make_opsetid("", 13)]),
        tmp_path / "model.onnx",
    )
    vocabulary = {word: i for i, word in enumerate(["?", *WORDS])}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, unk_token="?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    return str(tmp_path)


def test_embeddings_group_pages_that_share_no_word(model):
    regions = ids_by_region(atlas_of(WORDS, text={"semantic": model}).view())
    assert sorted(sorted(map(int, ids)) for ids in regions.values()) == [list(range(12)), list(range(12, 24))]


def test_a_folder_without_a_model_says_what_it_needs(tmp_path):
    with pytest.raises(UsageError, match=r"must hold tokenizer\.json"):
        corpus_of(WORDS, text={"semantic": str(tmp_path)})


def test_a_language_without_a_default_model_uses_none():
    assert corpus_of(["トマトを切ります。"], text={"semantic": True}).embeddings is None
