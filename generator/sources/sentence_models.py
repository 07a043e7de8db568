"""A sentence model's files: in a folder, or in the hub's cache, to which they are downloaded once."""

import os
import sys
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from generator.errors import SomsiteError, UsageError
from generator.runtime import Runtime
from generator.runtime.cache import digest
from generator.runtime.progress import Reporter

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENS = 128  # of a text; twice as many map no better

_TOKENIZER = "tokenizer.json"
_BERT = ("model.safetensors", "config.json")
_FORMS = (("onnx/model.onnx",), ("model.onnx",), _BERT)  # the weights, and what goes with them
_DEFAULT_FORMS = {ENGLISH: ("onnx/model_quantized.onnx",), MULTILINGUAL: _BERT}
_RETRY_SECONDS = 600  # under watch, every save would else wait for the same time-out

_failures: dict[str, tuple[float, str]] = {}


class UnavailableError(SomsiteError):
    """The model cannot be had here and now."""


@dataclass(frozen=True)
class Model:
    tokenizer: Path
    weights: Path
    identity: str  # changes with the files


def folder_files(folder: Path) -> list[Path]:
    """All that a model in this folder may be read from."""
    return [folder / name for form in ((_TOKENIZER,), *_FORMS) for name in form]


def find_model(name: str, runtime: Runtime) -> Model:
    if not find_spec("onnxruntime"):
        raise UnavailableError("onnxruntime, which runs the sentence model, is not installed")
    if Path(name).is_absolute():
        return _in_folder(Path(name))
    forms = [_DEFAULT_FORMS[name]] if name in _DEFAULT_FORMS else _FORMS
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache

    for form in forms:
        stored = [try_to_load_from_cache(name, file) for file in (_TOKENIZER, *form)]
        if all(isinstance(path, str) for path in stored):
            return _from_hub(list(map(str, stored)))
    if runtime.offline:
        raise UnavailableError(f"the sentence model {name} is not downloaded yet, and the build is offline")
    failed_at, reason = _failures.get(name, (-_RETRY_SECONDS, ""))
    if not reason or time.monotonic() - failed_at > _RETRY_SECONDS:
        for form in forms:
            try:
                return _from_hub(_download(name, [_TOKENIZER, *form], runtime.reporter))
            except Exception as error:  # The hub's client raises its HTTP library's errors too.
                reason = _cause(error)
        _failures[name] = time.monotonic(), reason
    raise UnavailableError(f"the sentence model {name} cannot be downloaded ({reason})")


def default_model(name: str, runtime: Runtime) -> Model | None:
    """A build can do without it, and says so."""
    try:
        return find_model(name, runtime)
    except UnavailableError as error:
        runtime.reporter.say(f"  note: {error}; mapping by words alone (`semantic = false` always does)")
        return None


def _cause(error: BaseException) -> str:
    """The client's own messages run to a paragraph."""
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"HTTP {status}"
    cause = error.__cause__
    return getattr(error, "strerror", None) or (_cause(cause) if cause else "no connection to Hugging Face")


def _in_folder(folder: Path) -> Model:
    for form in _FORMS:
        paths = [folder / name for name in (_TOKENIZER, *form)]
        if all(path.is_file() for path in paths):
            return Model(paths[0], paths[1], digest(*(path.read_bytes() for path in paths)))
    raise UsageError(
        f"text.semantic: {folder} must hold tokenizer.json, and model.onnx, onnx/model.onnx, "
        "or a BERT's model.safetensors and config.json"
    )


def _from_hub(paths: list[str]) -> Model:
    """These paths name the model's commit, so they identify it."""
    return Model(Path(paths[0]), Path(paths[1]), digest(*paths))


def _download(name: str, files: list[str], reporter: Reporter) -> list[str]:
    """Never in silence. The hub's client draws the progress bars."""
    from huggingface_hub import hf_hub_download

    size = sum(hf_hub_download(name, file, dry_run=True).file_size or 0 for file in files)
    Reporter(reporter.stream or sys.stderr).say(
        f"  downloading the sentence model {name} from Hugging Face, once: {size / 1e6:,.0f} MB"
    )
    return [hf_hub_download(name, file) for file in files]
