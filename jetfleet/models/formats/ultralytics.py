"""Reads the metadata of an Ultralytics export, and makes the prefix that YOLO() expects before an engine."""

import ast
import json
from collections.abc import Mapping
from typing import Any

# YOLO() scales frames to this size for a dynamic engine, whatever the size of the export is.
_DEFAULT_SIZE = 640
_DEFAULT_STRIDE = 32


def export_range(
    metadata: Mapping[str, str], channels: int, batch: int | None, on_dla: bool, for_yolo: bool
) -> list[list[int]] | None:
    """Returns the range of shapes for an export with free sizes, or None if the metadata has no size."""
    size = _value(metadata.get("imgsz", ""))
    size = [size, size] if isinstance(size, int) else size
    if not (isinstance(size, list | tuple) and len(size) == 2 and all(map(_is_size, size))):
        return None
    usual = [batch or _number(metadata, "batch", 1), channels, *size]
    if on_dla or usual[0] == 1:
        return [usual] * 3
    if not for_yolo:
        return [[1, *usual[1:]], usual, usual]
    # A free batch size makes YOLO() treat the height and the width as free too.
    least = [min(each, _number(metadata, "stride", _DEFAULT_STRIDE)) for each in size]
    return [[1, channels, *least], usual, [*usual[:2], *(max(each, _DEFAULT_SIZE) for each in size)]]


def takes_every_frame(metadata: Mapping[str, str], shape: list[list[int]]) -> bool:
    """Says whether an engine with this range takes the frames that YOLO() makes by default."""
    stride = _number(metadata, "stride", _DEFAULT_STRIDE)
    return shape[0] == shape[2] or (max(shape[0][2:]) <= stride and min(shape[2][2:]) >= _DEFAULT_SIZE)


def prefix_text(
    metadata: Mapping[str, str], dla_core: int | None, shape: list[list[int]] | None = None
) -> str:
    """Returns the metadata as JSON. `shape` is the engine's range, if the export has free sizes.

    An ONNX file stores each value as a string, so the values are parsed.
    """
    values = {name: _value(text) for name, text in metadata.items()}
    if shape and len(shape[1]) == 4:
        # YOLO() pads frames to imgsz for an engine that is not dynamic. For a dynamic one, it pads them only
        # to a multiple of the stride.
        described = {"batch": shape[1][0], "imgsz": shape[1][2:]}
        arguments = values["args"] if isinstance(values.get("args"), dict) else {}
        arguments |= {"batch": shape[1][0], "dynamic": shape[0][2:] != shape[2][2:]}
        values |= described | {"args": arguments}
    return json.dumps(values if dla_core is None else values | {"dla": str(dla_core)}, default=str)


def class_count(metadata: Mapping[str, str]) -> int | None:
    """Returns the number of class names, or None if the metadata has none."""
    names = _value(metadata.get("names", ""))
    return len(names) if names and isinstance(names, list | tuple | dict) else None


def _number(metadata: Mapping[str, str], name: str, default: int) -> int:
    value = _value(metadata.get(name, ""))
    return int(value) if _is_size(value) else default


def _is_size(value: object) -> bool:
    return type(value) is int and 0 < value < 1 << 20


def _value(text: str) -> Any:
    try:
        value = ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return text
    # A version such as 8.3 stays a string, and so does any type that JSON does not have.
    return value if isinstance(value, int | list | tuple | dict) else text
