"""A sentence model small enough to make in each test."""

import numpy as np
import pytest

WORDS = [f"{kind}{letter}" for kind in ("fruit", "tool") for letter in "bcdfghjkmnpq"]


@pytest.fixture
def model(tmp_path):
    """A real ONNX model that knows only which words are fruit."""
    import onnx
    import tokenizers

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
