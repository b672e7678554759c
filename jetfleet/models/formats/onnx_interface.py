"""Reads the inputs and outputs of an ONNX file. It seeks past the weights, and never loads them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from jetfleet.models.formats.protobuf_fields import fields_of, texts

# These are the field numbers and the values of TensorProto.DataType in onnx.proto.
_GRAPH, _INPUT, _OUTPUT = 7, 11, 12
_TYPE_NAMES = (
    *("FP32", "UINT8", "INT8", "UINT16", "INT16", "INT32", "INT64", "string", "bool", "FP16", "FP64"),
    *("UINT32", "UINT64", "complex64", "complex128", "BF16", "FP8", "FP8", "FP8", "FP8"),
    *("UINT4", "INT4", "FP4"),
)
_TYPES = dict(enumerate(_TYPE_NAMES, start=1))
_VARINT, _WITH_LENGTH = 0, 2
_FIXED_LENGTHS = {1: 8, 5: 4}
_LONGEST_VARINT = 10
_LARGEST_VALUE_INFO = 1 << 20


@dataclass(frozen=True)
class DeclaredTensor:
    type: str | None
    # A free size is its name, or "?" if it has none. None if the file gives no shape.
    sizes: list[int | str] | None


def declared_tensors(path: Path) -> dict[str, DeclaredTensor]:
    """Returns the graph's inputs and outputs by name. Of a damaged file, it returns what can be read."""
    found = {}
    with path.open("rb") as file:
        for number, length in _nested_fields(file, path.stat().st_size):
            if number == _GRAPH:
                for inner, size in _nested_fields(file, file.tell() + length):
                    if inner in (_INPUT, _OUTPUT) and size <= _LARGEST_VALUE_INFO:
                        value_info = fields_of(file.read(size))
                        found["".join(texts(value_info[1]))] = _declared(value_info)
    return found


def _declared(value_info: dict[int, list[Any]]) -> DeclaredTensor:
    tensor = fields_of(_last(fields_of(_last(value_info[2]))[1]))
    sizes = [_size(fields_of(each)) for each in fields_of(_last(tensor[2]))[1]]
    return DeclaredTensor(_TYPES.get(_last(tensor[1])), sizes if tensor[2] else None)


def _size(dimension: dict[int, list[Any]]) -> int | str:
    # Some exporters write -1 for a free size, which protobuf stores as a huge number.
    if isinstance(value := _last(dimension[1]), int) and 0 < value < 1 << 63:
        return value
    return "".join(texts(dimension[2])) or "?"


def _last(values: list[Any]) -> Any:
    return values[-1] if values else None


def _nested_fields(file: BinaryIO, end: int) -> Iterator[tuple[int, int]]:
    """Yields the number and the length of each field that has a length, with the file at its content."""
    while file.tell() < end and (tag := _varint(file)) is not None:
        number, kind = divmod(tag, 8)
        if kind in _FIXED_LENGTHS:
            file.seek(file.tell() + _FIXED_LENGTHS[kind])
        elif kind not in (_VARINT, _WITH_LENGTH) or (value := _varint(file)) is None:
            return
        elif kind == _WITH_LENGTH:
            if (following := file.tell() + value) > end:
                return
            yield number, value
            file.seek(following)


def _varint(file: BinaryIO) -> int | None:
    value = 0
    for place in range(_LONGEST_VARINT):
        if not (byte := file.read(1)):
            break
        value |= (byte[0] & 0x7F) << 7 * place
        if byte[0] < 0x80:
            return value
    return None
