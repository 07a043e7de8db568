"""Turns a BERT's safetensors into an ONNX graph with 8-bit weights, which runs fast and without torch."""

import json
from pathlib import Path
from typing import Any, cast

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from generator.arrays import Floats, Ints

INPUT = "tokens"

_FUSED = "com.microsoft"  # This is the domain of onnxruntime's own operators.
_OPSETS, _IR_VERSION = {"": 17, _FUSED: 1}, 8
_LARGEST_WEIGHT = 63  # Sums of full bytes overflow on processors without VNNI.


def _usual_name(name: str) -> str:
    """A model that was saved with a head has a prefix, and an older one has other names for its norms."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


class Bert:
    def __init__(self, weights: Path) -> None:
        self._config = json.loads(weights.with_name("config.json").read_bytes())
        if (self._config.get("model_type"), self._config.get("hidden_act")) != ("bert", "gelu"):
            raise ValueError("only a BERT can be read from safetensors; give this model as ONNX")
        self._file = cast(Any, safe_open(weights, "np"))
        self._stored_names = {_usual_name(name): name for name in self._file.keys()}  # noqa: SIM118
        self._words = self._file.get_slice(self._stored_names["embeddings.word_embeddings.weight"])
        self._positions = self._tensor("embeddings.position_embeddings.weight")
        self._first_segment = self._tensor("embeddings.token_type_embeddings.weight")[0]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def token_vectors(self, ids: Ints) -> Floats:
        """This stays outside the graph, since the table is most of the file and a text needs few rows."""
        words = np.concatenate([self._words[i : i + 1] for i in ids.tolist()])
        vectors: Floats = words + self._positions[: len(ids)] + self._first_segment
        return vectors

    def graph(self) -> bytes:
        states = self._normalized(INPUT, "embeddings.LayerNorm")
        for layer in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{layer}")
        shape = [1, None, self._config["hidden_size"]]
        ends = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in (INPUT, states))
        graph = helper.make_graph(self._nodes, "bert", next(ends), next(ends), self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        self._nodes, self._constants = [], []
        return bytes(
            helper.make_model(graph, ir_version=_IR_VERSION, opset_imports=opsets).SerializeToString()
        )

    def _layer(self, states: str, name: str) -> str:
        parts = [self._dense(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *parts, num_heads=heads, domain=_FUSED)
        states = self._residual(states, attended, f"{name}.attention.output")
        widened = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense"), domain=_FUSED)
        return self._residual(states, widened, f"{name}.output")

    def _residual(self, states: str, change: str, name: str) -> str:
        total = self._node("Add", states, self._dense(change, f"{name}.dense"))
        return self._normalized(total, f"{name}.LayerNorm")

    def _dense(self, states: str, name: str) -> str:
        weights = self._tensor(f"{name}.weight").T
        scales = abs(weights).max(axis=0) / _LARGEST_WEIGHT + np.float32(1e-12)
        whole = self._constant(np.rint(weights / scales).astype(np.int8))
        bias = self._constant(self._tensor(f"{name}.bias"))
        return self._node(
            "DynamicQuantizeMatMul", states, whole, self._constant(scales), "", bias, domain=_FUSED
        )

    def _normalized(self, states: str, name: str) -> str:
        scale, bias = (self._constant(self._tensor(f"{name}.{part}")) for part in ("weight", "bias"))
        return self._node("LayerNormalization", states, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _tensor(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(self._stored_names[name]), np.float32)

    def _constant(self, array: Floats | Ints) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
