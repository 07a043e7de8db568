"""Writes an ONNX model. Importing the `onnx` library for that would add almost half a second to a build.

The numbers of the fields and types are those of onnx.proto.
"""

import struct
from typing import Any

import numpy as np

FUSED = "com.microsoft"  # This is the domain of onnxruntime's own operators.

_OPSETS, _IR_VERSION = {"": 18, FUSED: 1}, 8
_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}
_FLOAT_ATTRIBUTE, _INTEGER_ATTRIBUTE = 1, 2


class Graph:
    def __init__(self) -> None:
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []

    def node(self, operator: str, *inputs: Any, domain: str = "", **attributes: float) -> str:
        """Gives the name of its output. An input is such a name, or a constant array."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output, settings = f"node{len(self._nodes)}", list(map(_attribute, attributes, attributes.values()))
        self._nodes.append(_message({1: names, 2: output, 4: operator, 5: settings, 7: domain}))
        return output

    def model(self, first: str, last: str) -> bytes:
        """Its input and its output hold floats, in any shape."""
        floats = _message({1: _message({1: _TYPES["float32"]})})
        ends = [_message({1: name, 2: floats}) for name in (first, last)]
        graph = _message({1: self._nodes, 2: "model", 5: self._constants, 11: ends[0], 12: ends[1]})
        opsets = [_message({1: domain, 2: version}) for domain, version in _OPSETS.items()]
        return _message({1: _IR_VERSION, 7: graph, 8: opsets})

    def _constant(self, array: np.ndarray[Any, Any]) -> str:
        name, kind = f"constant{len(self._constants)}", _TYPES[array.dtype.name]
        self._constants.append(_message({1: list(array.shape), 2: kind, 8: name, 9: array.tobytes()}))
        return name


def _attribute(name: str, value: float) -> bytes:
    if isinstance(value, int):
        return _message({1: name, 3: value, 20: _INTEGER_ATTRIBUTE})
    return _message({1: name, 2: value, 20: _FLOAT_ATTRIBUTE})


def _message(fields: dict[int, Any]) -> bytes:
    """In the wire format of Protocol Buffers. A list is a repeated field."""
    parts: list[bytes] = []
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                parts += _varint(number << 3), _varint(value)
            elif isinstance(value, float):
                parts += _varint(number << 3 | 5), struct.pack("<f", value)
            else:
                data = value.encode() if isinstance(value, str) else value
                parts += _varint(number << 3 | 2), _varint(len(data)), data
    return b"".join(parts)


def _varint(number: int) -> bytes:
    return bytes([number & 0x7F | 0x80]) + _varint(number >> 7) if number > 0x7F else bytes([number])
