"""Runs a sentence model on onnxruntime, with the pooling and the prompt that its own settings name."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from generator.arrays import Floats, Ints
from generator.errors import SomsiteError
from generator.runtime.cache import Cache, code_digest, digest
from generator.sources.sentence_models import MULTILINGUAL, Model

# Each way to make one vector of a text's token states, under its name in sentence-transformers.
_POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=0),
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "lasttoken": lambda states: states[-1],
}
_INPUTS: dict[str, Callable[[Ints], Ints]] = {
    "input_ids": np.asarray,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.arange(len(ids)),
}
_POOLED_OUTPUT = "sentence_embedding"
_TOKENS_A_BATCH = 256  # A larger batch would not stay in the processor's cache.

Run = Callable[[Ints], Sequence[Floats]]  # from a row of tokens for each text, to its states or its vector


def encoded(texts: list[str], model: Model, threads: int) -> Iterator[dict[str, Floats]]:
    """The texts' vectors, in batches. No vector depends on the other texts of its batch."""
    with _blaming(model, "load"):
        tokenize, run, pool = _parts(model)

    def encode(rows: list[int]) -> dict[str, Floats]:
        outputs = run(np.array([ids[i] for i in rows], np.int64))
        return {texts[i]: pool(one) if one.ndim > 1 else one for i, one in zip(rows, outputs, strict=True)}

    # The model runs outside Python's lock.
    with _blaming(model, "run"), ThreadPoolExecutor(threads) as workers:
        ids = [tokenize(text.encode(errors="replace").decode()) for text in texts]
        yield from workers.map(encode, _batches(list(map(len, ids))))


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """The texts of a batch are equally long, so none is padded."""
    by_length = defaultdict(list)
    for i, length in enumerate(lengths):
        by_length[length].append(i)
    for length, rows in by_length.items():
        size = _TOKENS_A_BATCH // max(length, 1)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


@contextmanager
def _blaming(model: Model, action: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # These libraries raise bare exceptions.
        raise SomsiteError(f"text.semantic: cannot {action} {model.weights}: {error}") from None


@lru_cache(maxsize=2)
def _parts(model: Model) -> tuple[Callable[[str], Sequence[int]], Run, Callable[[Floats], Floats]]:
    tokenize, pool, prompt = _tokenizer(model), _pooling(model), _prompt(model)
    run = _exported(model) if model.weights.suffix == ".onnx" else _bert(model)
    return lambda text: tokenize(prompt + text), run, pool


def _settings(path: Path | None) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path else {}


def _pooling(model: Model) -> Callable[[Floats], Floats]:
    """The mode is named by `pooling_mode`, or in older files by a flag such as `pooling_mode_cls_token`."""
    settings = _settings(model.pooling)
    flagged = [
        key.split("_")[2] for key, is_on in settings.items() if key.startswith("pooling_mode_") and is_on
    ]
    named = settings.get("pooling_mode") or flagged or "mean"
    modes = [named] if isinstance(named, str) else named
    if unknown := [mode for mode in modes if mode not in _POOLINGS]:
        raise ValueError(f"it pools by {unknown[0]}, and somsite knows only {', '.join(_POOLINGS)}")
    return lambda states: np.concatenate([_POOLINGS[mode](states) for mode in modes])


def _prompt(model: Model) -> str:
    """Gives what the model expects before each text: its prompt for clustering, or else its default one."""
    settings = _settings(model.prompts)
    prompts = {name.lower(): prompt for name, prompt in (settings.get("prompts") or {}).items()}
    return str(prompts.get("clustering") or prompts.get(str(settings.get("default_prompt_name")).lower(), ""))


def _tokenizer(model: Model) -> Callable[[str], Sequence[int]]:
    """Both interfaces of the library are served, because transformers requires a version below 1.0."""
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_file(str(model.tokenizer))
    if hasattr(tokenizer, "compile"):
        tokenizer.truncation, tokenizer.padding = tokenizers.Truncation(model.tokens), None
        tokenizer = tokenizer.compile()
    else:
        tokenizer.enable_truncation(model.tokens)
        tokenizer.no_padding()
    return lambda text: tokenizer.encode(text).ids


def _session(graph: str | bytes) -> Any:
    # Unless this is set before it is imported, onnxruntime stores a device id and reports to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # The calling program may have imported it already.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _exported(model: Model) -> Run:
    """Each text is run alone, since an 8-bit graph scales its numbers by the largest in the whole batch."""
    session = _session(str(model.weights))
    types = {entry.name: np.int32 if "int32" in entry.type else np.int64 for entry in session.get_inputs()}
    if unknown := sorted(types.keys() - _INPUTS.keys()):
        raise ValueError(f"it takes the input {unknown[0]}, and somsite gives only {', '.join(_INPUTS)}")
    outputs = [entry.name for entry in session.get_outputs()]
    wanted = [_POOLED_OUTPUT if _POOLED_OUTPUT in outputs else outputs[0]]
    return lambda batch: [
        session.run(wanted, {name: _INPUTS[name](ids)[None].astype(types[name]) for name in types})[0][0]
        for ids in batch
    ]


def _converted_models(model: Model) -> Cache:
    """Converting takes most of a second, so all sites share the default model's graph."""
    if not model.is_default(MULTILINGUAL):
        return Cache()
    from huggingface_hub import constants

    return Cache(Path(constants.HF_ASSETS_CACHE, "somsite"))


def _bert(model: Model) -> Run:
    from generator.text.meaning.bert import INPUT, Bert

    bert, store = Bert(model.weights), _converted_models(model)
    key = digest(model.identity, code_digest())
    if not (graph := store.read([key]).get(key)):
        store.trim(time.time(), spare=0)
        store.write({key: (graph := bert.graph())})
    session = _session(graph)
    return lambda batch: list(session.run(None, {INPUT: bert.token_vectors(batch)})[0])
