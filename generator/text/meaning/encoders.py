"""Runs a sentence model on onnxruntime: the mean of its last states is a text's embedding."""

import os
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import tokenizers

from generator.arrays import Floats, Ints
from generator.errors import SomsiteError
from generator.sources.sentence_models import TOKENS, Model

_loading = threading.Lock()


def encoder_of(model: Model) -> Callable[[str], Floats]:
    with _loading:
        return _encoder(model)


@lru_cache(maxsize=2)
def _encoder(model: Model) -> Callable[[str], Floats]:
    try:
        tokenizer = _tokenizer(model)
        states = _exported(model) if model.weights.suffix == ".onnx" else _bert(model)
    except Exception as error:  # These libraries raise bare exceptions.
        raise SomsiteError(f"text.semantic: cannot load {model.weights}: {error}") from None

    def encode(text: str) -> Floats:
        ids = np.array(tokenizer.encode(text.encode(errors="replace").decode()).ids, np.int64)
        mean: Floats = states(ids)[0][0].mean(axis=0)
        return mean

    return encode


def _tokenizer(model: Model) -> Any:
    """Both interfaces of the library are served, because transformers requires a version below 1.0."""
    tokenizer: Any = tokenizers.Tokenizer.from_file(str(model.tokenizer))
    if hasattr(tokenizer, "compile"):
        tokenizer.truncation, tokenizer.padding = tokenizers.Truncation(TOKENS), None
        return tokenizer.compile()
    tokenizer.enable_truncation(TOKENS)
    tokenizer.no_padding()
    return tokenizer


def _session(graph: str | bytes) -> Any:
    # Unless this is set before it is imported, onnxruntime stores a device id and reports to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # The calling program may have imported it already.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _exported(model: Model) -> Callable[[Ints], Any]:
    session = _session(str(model.weights))
    wanted = [entry.name for entry in session.get_inputs()]

    def states(ids: Ints) -> Any:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, {name: inputs[name][None] for name in wanted})

    return states


def _bert(model: Model) -> Callable[[Ints], Any]:
    from generator.text.meaning.bert import INPUT, Bert

    bert = Bert(model.weights)
    session = _session(bert.graph())
    return lambda ids: session.run(None, {INPUT: bert.token_vectors(ids)[None]})
