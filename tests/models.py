"""Sentence models for the tests: a tiny one that is made on the spot, and the real English one.

Tests touch no host but loopback, so `python -m tests.models` downloads the real one beforehand.
"""

import os
from pathlib import Path

import numpy as np
import pytest

from generator.runtime import Runtime
from generator.sources.sentence_models import ENGLISH, UnavailableError, find_model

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


@pytest.fixture
def english_model(monkeypatch):
    """Lets a test read the user's own Hugging Face cache, which conftest.py hides. It stays offline."""
    from huggingface_hub import constants

    monkeypatch.setattr(
        constants, "HF_HUB_CACHE", os.environ["USERS_HF_HUB_CACHE"] or constants.default_cache_path
    )
    try:
        find_model(ENGLISH, Runtime(Path(), offline=True))
    except UnavailableError:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs `python -m tests.models` first")


if __name__ == "__main__":
    print(find_model(ENGLISH, Runtime(Path())).weights)
