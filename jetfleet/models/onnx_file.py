"""Reads an ONNX file's inputs and finds its external data, without loading that data."""

import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath

import onnx
from google.protobuf.message import DecodeError

from jetfleet.errors import InputError
from jetfleet.models.network import Dimensions, Network

# Protobuf cannot hold more, which is why larger models keep their weights in side files.
_LARGEST_FILE = 2 << 30


def inspect_onnx(path: Path) -> Network:
    model = _parse(path)
    graphs = list(_with_subgraphs(model.graph))
    nodes = [node for graph in graphs for node in graph.node]
    nodes += [node for function in model.functions for node in function.node]
    tensors = list(_tensors(graphs, nodes))
    # Old exporters list the weights among the inputs.
    weights = {tensor.name for tensor in model.graph.initializer}
    return Network(
        format="onnx",
        inputs={value.name: _dimensions(value) for value in model.graph.input if value.name not in weights},
        opset=next((entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")), None),
        quantized=any(node.op_type == "DequantizeLinear" for node in nodes),
        half_precision=any(tensor.data_type == onnx.TensorProto.FLOAT16 for tensor in tensors),
        side_files=_side_files(path, tensors),
    )


def _parse(path: Path) -> onnx.ModelProto:
    if not path.is_file():
        problem = "is a folder" if path.is_dir() else "does not exist"
        raise InputError(f"{path} {problem}; give the path of an ONNX file.")
    if path.stat().st_size >= _LARGEST_FILE:
        raise InputError(f"{path} is over 2 GB, which no ONNX file is; choose the .onnx file, not its data.")
    content = path.read_bytes()
    if content.startswith(b"version https://git-lfs"):
        raise InputError(f"{path} is a Git LFS pointer, not the model; fetch it with `git lfs pull`.")
    if content[:256].lstrip().lower().startswith((b"<!doctype", b"<html")):
        raise InputError(f"{path} is a web page, not a model; download the raw file.")
    try:
        model = onnx.ModelProto.FromString(content)
    except DecodeError:
        model = onnx.ModelProto()
    # A file that ends between two fields still parses; the opsets are written after the graph.
    if not (model.graph.node and model.graph.output and model.opset_import):
        raise InputError(f"{path} is cut off, damaged or not an ONNX model; copy or export it again.")
    return model


def _with_subgraphs(graph: onnx.GraphProto) -> Iterator[onnx.GraphProto]:
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            for inner in [attribute.g] if attribute.HasField("g") else attribute.graphs:
                yield from _with_subgraphs(inner)


def _tensors(
    graphs: Iterable[onnx.GraphProto], nodes: Iterable[onnx.NodeProto]
) -> Iterator[onnx.TensorProto]:
    for graph in graphs:
        yield from graph.initializer
        for sparse in graph.sparse_initializer:
            yield from (sparse.values, sparse.indices)
    for node in nodes:
        for attribute in node.attribute:
            yield from [attribute.t] if attribute.HasField("t") else attribute.tensors


def _dimensions(value: onnx.ValueInfoProto) -> Dimensions:
    return [size.dim_value if size.dim_value > 0 else None for size in value.type.tensor_type.shape.dim]


def _side_files(path: Path, tensors: Iterable[onnx.TensorProto]) -> list[str]:
    needed_bytes: dict[str, int] = {}
    for tensor in tensors:
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            entries = {entry.key: entry.value for entry in tensor.external_data}
            name = _inside_folder(path, entries.get("location", ""))
            extent = [entries.get(key, "0") for key in ("offset", "length")]
            if not all(number.isdecimal() for number in extent):
                raise InputError(f"{path} has a damaged reference to {name}; export it again.")
            needed_bytes[name] = max(needed_bytes.get(name, 0), sum(map(int, extent)))
    for name, size in needed_bytes.items():
        side_file = path.parent / name
        if not side_file.is_file():
            raise InputError(f"{path} keeps its weights in {side_file}, which is missing; put it there.")
        if side_file.stat().st_size < size:
            raise InputError(f"{side_file}, the weights of {path.name}, is cut off; copy it again.")
    return sorted(needed_bytes)


def _inside_folder(path: Path, location: str) -> str:
    name = posixpath.normpath(location)
    # Windows' rules catch the escapes of both systems: either slash, and drive letters.
    as_windows = PureWindowsPath(name)
    if name == "." or "\0" in name or as_windows.anchor or ".." in as_windows.parts:
        raise InputError(
            f"{path} looks for its weights outside its own folder ({location!r}); "
            "export it again with the data beside it."
        )
    return name
