"""Small, valid ONNX networks with random weights."""

import math
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

PLUGIN, MODEL_WITH_PLUGIN = "BatchedNMSDynamic_TRT", "detector-nms"
# The imitated trtexec really computes the outputs, so the samples are narrow.
_WIDTH = 12
MODEL_OF_APPLICATION = "classifier"
_LABELS = "person bicycle car motorcycle bus truck van tractor dog cat horse bird"


def convolution_network(
    input_shape: tuple[int | str, ...] = ("batch", 3, 224, 224),
    input_name: str = "images",
    input_type: int = TensorProto.FLOAT,
    depth: int = 12,
    width: int = 48,
    seed: int = 0,
) -> onnx.ModelProto:
    """Returns a chain of convolutions. A name in `input_shape` is a dynamic dimension."""
    random = np.random.default_rng(seed)
    nodes = [helper.make_node("Cast", [input_name], ["x0"], to=TensorProto.FLOAT)]
    weights = []
    for layer in range(depth):
        channels = width if layer else 3
        # At this scale the values keep their size through a ReLU. Smaller ones would underflow in FP16.
        scale = math.sqrt(2 / (channels * 3 * 3))
        kernel = random.standard_normal((width, channels, 3, 3), dtype=np.float32) * scale
        weights.append(numpy_helper.from_array(kernel, f"w{layer}"))
        nodes.append(helper.make_node("Conv", [f"x{layer}", f"w{layer}"], [f"c{layer}"], pads=[1] * 4))
        nodes.append(helper.make_node("Relu", [f"c{layer}"], [f"x{layer + 1}"]))
    nodes.append(helper.make_node("GlobalAveragePool", [f"x{depth}"], ["scores"]))
    graph = helper.make_graph(
        nodes,
        "sample",
        [helper.make_tensor_value_info(input_name, input_type, input_shape)],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, [input_shape[0], width, 1, 1])],
        weights,
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=6)


def _with_plugin(network: onnx.ModelProto) -> onnx.ModelProto:
    network.graph.node[-1].output[0] = "pooled"
    network.graph.node.append(helper.make_node(PLUGIN, ["pooled"], ["scores"], name="BatchedNMS_N"))
    return network


def write_samples(folder: Path) -> dict[str, Path]:
    networks = {
        "classifier": convolution_network(width=_WIDTH),
        "detector": convolution_network((1, 3, 416, 416), depth=20, width=_WIDTH, seed=1),
        MODEL_WITH_PLUGIN: _with_plugin(convolution_network((1, 3, 544, 960), depth=10, seed=2)),
        # TensorRT takes a uint8 input from 8.5 on, so this one fails on the JetPack 4 boards.
        "uint8-camera": convolution_network((1, 3, 480, 640), "frame", TensorProto.UINT8, depth=8),
    }
    folder.mkdir()
    for name, network in networks.items():
        onnx.save(network, folder / f"{name}.onnx")
    return {name: folder / f"{name}.onnx" for name in networks}


def write_retrained_detector(folder: Path) -> Path:
    onnx.save(
        convolution_network((1, 3, 416, 416), depth=18, width=_WIDTH, seed=3),
        path := folder / "detector.onnx",
    )
    return path


def write_labels(folder: Path) -> Path:
    (path := folder / "labels.txt").write_text(_LABELS.replace(" ", "\n") + "\n")
    return path


def write_crashing_classifier(folder: Path, seed: int) -> tuple[Path, list[Path]]:
    """Writes a retrained classifier, and companion files that ask for more cameras than fit in memory."""
    onnx.save(convolution_network(width=_WIDTH, seed=seed), path := folder / "classifier.onnx")
    (config := folder / "camera.cfg").write_text("cameras=16\n")
    return path, [write_labels(folder), config]


def write_large_model(folder: Path) -> Path:
    """Writes a network that is too deep to build in a simulated Nano's memory, unless it gets more swap."""
    onnx.save(
        convolution_network((1, 3, 128, 128), depth=40, width=2 * _WIDTH, seed=4),
        path := folder / "segmenter.onnx",
    )
    return path
