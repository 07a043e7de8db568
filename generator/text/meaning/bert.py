"""Turns a BERT's safetensors into an ONNX graph with 8-bit weights, which runs fast and without torch."""

import json
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open

from generator.arrays import Floats, Ints

INPUT = "tokens"

_FUSED = "com.microsoft"  # This is the domain of onnxruntime's own operators.
_OPSETS, _IR_VERSION = {"": 18, _FUSED: 1}, 8
_LARGEST_WEIGHT = 63  # Sums of full bytes overflow on processors without VNNI.
_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)  # With these a byte holds a number from -1 to 1.


def _usual_name(name: str) -> str:
    """A model that was saved with a head has a prefix, and an older one has other names for its norms."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


class Graph:
    def __init__(self) -> None:
        import onnx  # Only a conversion should wait for this import.

        self._onnx: Any = onnx
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Gives the name of its output. An input is such a name, or a constant array."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def model(self, first: str, last: str) -> bytes:
        helper, floats = self._onnx.helper, self._onnx.TensorProto.FLOAT
        ends = ([helper.make_tensor_value_info(name, floats, None)] for name in (first, last))
        graph = helper.make_graph(self._nodes, "bert", *ends, self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        return bytes(
            helper.make_model(graph, ir_version=_IR_VERSION, opset_imports=opsets).SerializeToString()
        )

    def _constant(self, array: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(np.asarray(array), name))
        return name


class Bert:
    def __init__(self, weights: Path) -> None:
        self._config = json.loads(weights.with_name("config.json").read_bytes())
        if (self._config.get("model_type"), self._config.get("hidden_act")) != ("bert", "gelu"):
            raise ValueError("only a BERT can be read from safetensors; give this model as ONNX")
        self._file = cast(Any, safe_open(weights, "np"))
        self._stored_names = {_usual_name(name): name for name in self._file.keys()}  # noqa: SIM118
        words = self._file.get_slice(self._stored_names["embeddings.word_embeddings.weight"])
        self._word = cache(lambda i: words[i : i + 1])
        self._positions = self._tensor("embeddings.position_embeddings.weight")
        self._first_segment = self._tensor("embeddings.token_type_embeddings.weight")[0]

    def token_vectors(self, ids: Ints) -> Floats:
        """This stays outside the graph, since the table is most of the file and a text needs few rows."""
        words = np.concatenate(list(map(self._word, ids.ravel().tolist()))).reshape(*ids.shape, -1)
        vectors: Floats = words + self._positions[: ids.shape[1]] + self._first_segment
        return vectors

    def graph(self) -> bytes:
        graph = Graph()
        states = self._normalized(graph, INPUT, "embeddings.LayerNorm")
        for layer in range(self._config["num_hidden_layers"]):
            states = self._layer(graph, states, f"encoder.layer.{layer}")
        return graph.model(INPUT, states)

    def _layer(self, graph: Graph, states: str, name: str) -> str:
        names = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        parts, heads = self._dense(graph, states, *names), self._config["num_attention_heads"]
        attended = graph.node("MultiHeadAttention", *parts, num_heads=heads, domain=_FUSED)
        states = self._residual(graph, states, attended, f"{name}.attention.output")
        widened = graph.node("Gelu", *self._dense(graph, states, f"{name}.intermediate.dense"), domain=_FUSED)
        return self._residual(graph, states, widened, f"{name}.output")

    def _residual(self, graph: Graph, states: str, change: str, name: str) -> str:
        total = graph.node("Add", states, *self._dense(graph, change, f"{name}.dense"))
        return self._normalized(graph, total, f"{name}.LayerNorm")

    def _dense(self, graph: Graph, states: str, *names: str) -> list[str]:
        """Each token's states have their own 8-bit scale, so no text affects another of its batch."""
        largest = graph.node("ReduceMax", graph.node("Abs", states), np.array([-1]))
        shares = graph.node("Mul", states, graph.node("Reciprocal", largest))
        rounded, outputs = graph.node("QuantizeLinear", shares, _STEP, _ZERO), []
        for name in names:
            weights, bias = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")
            scales = abs(weights).max(axis=1) / _LARGEST_WEIGHT + np.float32(1e-12)
            whole = np.rint(weights / scales[:, None]).astype(np.int8).T
            product = graph.node("MatMulIntegerToFloat", rounded, whole, _STEP, scales, _ZERO, domain=_FUSED)
            outputs.append(graph.node("Add", graph.node("Mul", product, largest), bias))
        return outputs

    def _normalized(self, graph: Graph, states: str, name: str) -> str:
        scale, bias = (self._tensor(f"{name}.{part}") for part in ("weight", "bias"))
        return graph.node("LayerNormalization", states, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _tensor(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(self._stored_names[name]), np.float32)
