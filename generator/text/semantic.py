"""Sentence embeddings from an ONNX model: the `semantic` extra."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from generator.arrays import Floats, unit_rows
from generator.documents import Document
from generator.errors import SomsiteError, UsageError
from generator.runtime import Runtime
from generator.runtime.cache import digest

# Only languages where a model was measured to improve the map have a default.
DEFAULT_MODELS = {"en": "Xenova/all-MiniLM-L6-v2"}

_TOKENS = 256
_CHARACTERS = 2000
_SECONDS_PER_CHARACTER = 3e-5


def embed(documents: Sequence[Document], model: bool | str, language: str, runtime: Runtime) -> Floats | None:
    """A unit vector for each document, or None where `model` is true and the language has no default."""
    name = model if isinstance(model, str) else DEFAULT_MODELS.get(language)
    if name is None:
        runtime.reporter.say(f"  semantic: no default model improves maps in {language!r}, so none is used")
        return None
    files = _model_files(name, runtime.offline)
    identity = digest(*(path.read_bytes() for path in files))
    texts = [f"{document.title}\n{document.text[:_CHARACTERS]}" for document in documents]
    vectors = runtime.derive(
        "embedding",
        _embed_text,
        [digest(identity, text) for text in texts],
        lambda i: (*files, identity, texts[i]),
        lambda i: len(texts[i]) * _SECONDS_PER_CHARACTER,
    )
    return unit_rows(np.array(vectors, np.float32))


def _model_files(name: str, offline: bool) -> tuple[Path, Path]:
    """The model and its tokenizer, from a folder or else from the hub's cache or the hub."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        import huggingface_hub
        import onnxruntime  # noqa: F401
    except ImportError:
        raise UsageError("text.semantic needs somsite's `semantic` extra") from None
    if (folder := Path(name)).is_absolute():
        found = [path for path in (folder / "onnx/model.onnx", folder / "model.onnx") if path.is_file()]
        if not found or not (folder / "tokenizer.json").is_file():
            raise UsageError(
                f"text.semantic: {folder} must hold tokenizer.json, and model.onnx or onnx/model.onnx"
            )
        return found[0], folder / "tokenizer.json"

    def fetch(file: str) -> Path:
        stored = huggingface_hub.try_to_load_from_cache(name, file)
        if isinstance(stored, str):
            return Path(stored)
        return Path(huggingface_hub.hf_hub_download(name, file, local_files_only=offline))

    try:
        return fetch("onnx/model.onnx"), fetch("tokenizer.json")
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        raise SomsiteError(f"text.semantic: cannot get the model {name}: {error}") from None


def _embed_text(model: Path, tokenizer: Path, identity: str, text: str) -> list[float]:
    """One text at a time, so that a vector never depends on its neighbours in a batch."""
    rounded: list[float] = _encoder(model, tokenizer, identity)(text).astype(float).round(4).tolist()
    return rounded


@cache
def _encoder(model: Path, tokenizer_file: Path, _identity: str) -> Callable[[str], Floats]:
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
    except Exception as error:  # Both libraries raise bare exceptions.
        raise SomsiteError(f"text.semantic: cannot load {model}: {error}") from None
    tokenizer.truncation, tokenizer.padding = Truncation(_TOKENS), None
    compiled = tokenizer.compile()
    wanted = [entry.name for entry in session.get_inputs()]

    def encode(text: str) -> Floats:
        ids = np.array([compiled.encode(text.encode(errors="replace").decode()).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Floats = session.run(None, {name: inputs[name] for name in wanted})[0][0].mean(axis=0)
        return mean

    return encode
