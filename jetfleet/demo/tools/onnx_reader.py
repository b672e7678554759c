"""Just enough of ONNX's wire format for the imitated trtexec to be as strict as the real one."""

import mmap
import os
from typing import Any, Dict, List, NamedTuple, Optional

# Field numbers, from onnx.proto.
_GRAPH, _NODE, _INITIALIZER, _INPUT = 7, 1, 5, 11
_OP_TYPE, _TENSOR_NAME, _EXTERNAL_DATA = 4, 8, 13


class Input(NamedTuple):
    name: str
    element_type: int
    dimensions: List[Optional[int]]


class Model(NamedTuple):
    inputs: List[Input]
    operators: List[str]
    side_files: List[str]


def read_model(path: str) -> Model:
    with open(path, "rb") as file:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    graph = _fields(_fields(content)[_GRAPH][0])
    weights = [_fields(tensor) for tensor in graph.get(_INITIALIZER, [])]
    weight_names = {_text(tensor[_TENSOR_NAME]) for tensor in weights}
    entries = [_fields(entry) for tensor in weights for entry in tensor.get(_EXTERNAL_DATA, [])]
    return Model(
        [each for each in map(_input, graph[_INPUT]) if each.name not in weight_names],
        [_text(_fields(node)[_OP_TYPE]) for node in graph[_NODE]],
        [_text(entry[2]) for entry in entries if _text(entry[1]) == "location"],
    )


def _input(message: memoryview) -> Input:
    value = _fields(message)
    tensor = _fields(_fields(value[2][0])[1][0])
    sizes = _fields(tensor[2][0]).get(1, [])
    return Input(_text(value[1]), tensor[1][0], [_fields(size).get(1, [None])[0] for size in sizes])


def _text(values: List[memoryview]) -> str:
    return os.fsdecode(bytes(values[0]))


def _fields(message: memoryview) -> Dict[int, List[Any]]:
    fields: Dict[int, List[Any]] = {}
    position = 0

    def number() -> int:
        nonlocal position
        value = shift = 0
        while True:
            byte = message[position]
            position += 1
            value |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return value

    while position < len(message):
        field, kind = divmod(number(), 8)
        if kind == 0:
            fields.setdefault(field, []).append(number())
        else:
            size = number() if kind == 2 else {1: 8, 5: 4}[kind]
            if position + size > len(message):
                raise ValueError("cut off")
            fields.setdefault(field, []).append(message[position : position + size])
            position += size
    return fields
