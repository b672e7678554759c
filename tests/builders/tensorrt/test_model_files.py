"""From a model file to the findings and the command for each release, without a board."""

import json
import subprocess
from dataclasses import replace

import pytest

from jetfleet.boards.facts import Hardware
from jetfleet.builders.base import BuildContext
from jetfleet.builders.cache_keys import recipe
from jetfleet.builders.registry import findings, plan_build
from jetfleet.fleet.models.add_remove import add_model
from jetfleet.models.formats.detect import inspect_model
from jetfleet.models.formats.onnx import inspect_onnx
from jetfleet.models.network import Network
from jetfleet.models.shapes import parse_shapes
from jetfleet.models.version import Role
from tests.support.bench import ANY_INTERFACE
from tests.support.board_pythons import TOOLS, installed_package
from tests.support.cases import SHARED
from tests.support.onnx_texts import (
    COUNT_USES,
    FREE_IMAGES,
    INT32_BIAS,
    RESIZED,
    TWO_INPUTS,
    quantized,
    write_onnx,
)
from tests.support.records import board_with, model_of

NANO, ORIN, THOR = (Hardware(compute_capability=sm, int8=sm != "5.3") for sm in ("5.3", "8.7", "11.0"))
ASYMMETRIC = quantized("float s = {0.02}, int8 z = {-3}")
BEHIND_IDENTITY = quantized("float s = {0.02}", before="c = Constant<value = uint8 {128}>() z = Identity(c)")
UINT8 = quantized("float s = {0.02}, uint8 z = {0}")
NO_ZERO_POINT = quantized(inputs="s")
ZERO_SCALE = quantized("float s = {0}, int8 z = {0}")
FP8 = quantized("float s = {0.02}, float8e4m3fn z = {0}")
TRT_FP8, TRT_INT4, TRT_MXFP8 = (
    quantized(inputs="s", prefix=f"trt.TRT_{kind}") for kind in ("FP8", "INT4", "MXFP8")
)
FP4 = """(float[1,32] x) => (float[1,32] y) <float s = {1}> {
    q, scales = trt.TRT_FP4DynamicQuantize(x, s)
    wide = DequantizeLinear(scales, s)
    y = DequantizeLinear(q, wide)
}"""
DYNAMICALLY_QUANTIZED = "(float[2] x) => (uint8[2] y) { y, s, z = DynamicQuantizeLinear(x) }"
REFUSED, WARNED = "refused: ", "warned: "


@pytest.fixture
def add(store, tmp_path):
    def added(graph, metadata=None, **options):
        return add_model(
            store,
            write_onnx(tmp_path / "m.onnx", graph, **metadata or {}),
            "m",
            options,
            release=ANY_INTERFACE,
        )

    return added


def found(model, tensorrt, hardware=ORIN):
    # The scan has looked for the model's own operators in the plugin library, without success.
    board = board_with(tensorrt, hardware, plugins=dict.fromkeys(model.network.custom_operators, False))
    return [
        (REFUSED if each.refuses else WARNED) + each.text for each in findings(model.resolve(), board.host)
    ]


def assert_first(texts, expected):
    if expected is None:
        assert texts == []
    else:
        assert texts[0].startswith(expected[0]) and expected[1] in texts[0], texts


def job_for(model, tensorrt):
    return plan_build(
        BuildContext(model.resolve(), board_with(tensorrt).host, "/m", 3000, str, input_set_count=1)
    )


def precision_flags(model, tensorrt):
    command = job_for(model, tensorrt).steps[0].alternatives[0]
    return {"--int8", "--fp16", "--stronglyTyped"}.intersection(command)


@pytest.mark.parametrize(
    ("graph", "tensorrt", "hardware", "expected"),
    [
        (quantized(), "8.5.2", ORIN, None),
        (quantized(), "8.2.1", NANO, (REFUSED, "without Q/DQ nodes")),
        (ASYMMETRIC, "7.1.3", ORIN, (REFUSED, "replaces with 0")),
        (ASYMMETRIC, "8.5.2", ORIN, (REFUSED, "'quantize' of m has a zero point other than 0")),
        (BEHIND_IDENTITY, "10.16.0", THOR, (REFUSED, "zero point other than 0")),
        (UINT8, "10.3.0", ORIN, (WARNED, "above 127")),
        (NO_ZERO_POINT, "8.6.2", ORIN, (REFUSED, "has no zero point")),
        (NO_ZERO_POINT, "10.3.0", ORIN, None),
        (ZERO_SCALE, "8.5.2", ORIN, (REFUSED, "not above 0")),
        (INT32_BIAS, "10.3.0", ORIN, (WARNED, "'bias' of m dequantizes an int32 bias")),
        (DYNAMICALLY_QUANTIZED, "10.3.0", ORIN, (REFUSED, "in the QDQ format")),
        *((graph, "10.13.3", THOR, None) for graph in (FP8, TRT_FP8, TRT_INT4, TRT_MXFP8, FP4)),
        (TRT_INT4, "10.3.0", ORIN, None),
        (TRT_FP8, "10.3.0", ORIN, (REFUSED, "does not support FP8")),
        (FP4, "10.16.0", ORIN, (REFUSED, "does not support FP4")),
        ("(int16[2] x) => (int16[2] y) { y = Identity(x) }", "10.3.0", ORIN, (REFUSED, "type int16")),
        ("(double[2] x) => (double[2] y) { y = Identity(x) }", "7.1.3", ORIN, (REFUSED, "type float64")),
        ("(double[2] x) => (double[2] y) { y = Identity(x) }", "8.5.2", ORIN, None),
        ("(int8[2] x) => (float[2] y) { y = Cast<to = 1>(x) }", "8.5.2", ORIN, (WARNED, "into float32")),
        ("(int8[2] x) => (float[2] y) { y = Cast<to = 1>(x) }", "10.3.0", ORIN, None),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_what_each_release_takes(add, graph, tensorrt, hardware, expected):
    texts = found(add(graph).version, tensorrt, hardware)
    assert_first([text for text in texts if "has opset" not in text], expected)


def test_an_operator_of_a_later_parser_is_not_called_a_plugin(add):
    texts = " ".join(found(add(TRT_MXFP8).version, "10.3.0", THOR))
    assert "TensorRT 10.12 or newer" in texts and "--plugin" not in texts


def test_a_dla_may_take_any_zero_point_from_10_11_on(add):
    model = add(BEHIND_IDENTITY, dla_core=0, extra_arguments=["--uint8AsymmetricQuantizationDLA"]).version
    assert not any("zero point" in text for text in found(model, "11.4.1"))


def test_the_defaults_follow_the_file_until_the_user_chooses(add):
    plain = "(float[2] x) => (float[2] y) { y = Relu(x) }"
    added = [add(graph) for graph in (plain, quantized(), TRT_FP8, plain)]
    options = [(each.version.precision, each.version.options.strongly_typed) for each in added]
    assert options == [("fp16", False), ("int8", False), ("fp16", True), ("fp16", False)]
    assert not added[1].version.timing_only and "needs no calibration" in added[1].notes[0]
    assert precision_flags(added[1].version, "8.5.2") == {"--int8", "--fp16"}
    assert precision_flags(added[2].version, "10.13.3") == {"--stronglyTyped"}
    add(plain, precision="fp32")
    chosen = add(quantized())
    assert chosen.version.precision == "fp32" and "applies only to the other layers" in chosen.notes[0]
    assert precision_flags(chosen.version, "8.5.2") == {"--int8"}


def as_first_release_stored(store, added):
    """Replaces the version with one that has none of the newer facts about its network."""
    network = replace(added.version.network, quantized_types=[], size_names={})
    store.models.remove("m")
    store.models.add(stored := replace(added.version, network=network))
    return stored


def test_a_stored_fp16_version_of_a_quantized_model_keeps_its_key_and_now_builds(add, store):
    stored = as_first_release_stored(store, add(quantized(), precision="fp16"))
    again = add(quantized())
    assert not again.is_new and recipe(again.version.resolve()) == recipe(stored.resolve())
    assert precision_flags(stored, "8.5.2") == {"--int8", "--fp16"}
    assert precision_flags(stored, "10.3.0") == {"--fp16"}


def test_a_stored_version_keeps_its_shapes_until_the_file_is_added_again(add, store):
    stored = as_first_release_stored(store, add(TWO_INPUTS, shapes=parse_shapes(["images=4x3x8x8"])))
    assert stored.shapes["sizes"] == [[1, 2]] * 3
    again = add(TWO_INPUTS)
    assert again.is_new and again.version.shapes["sizes"] == [[4, 2]] * 3
    assert "'sizes' shares a size with 'images', so it is built as 4x2" in again.notes[0]


def test_two_values_for_one_name_are_refused_where_the_parser_ties_them(add):
    model = add(TWO_INPUTS, shapes=parse_shapes(["images:4x3x8x8,sizes:1x2"])).version
    assert_first(found(model, "8.5.2"), (REFUSED, "'N' of m is 4 in 'images' and 1 in 'sizes'"))
    assert not any(text.startswith(REFUSED) for text in found(model, "8.0.1"))


@pytest.mark.parametrize(
    ("tensorrt", "values"), [("8.5.2", "24x40"), ("10.3.0", "24x0x40x0"), ("10.13.3", "24x40")]
)
def test_a_shape_tensor_gets_its_values_as_each_trtexec_stores_them(add, tensorrt, values):
    add(RESIZED, shapes=parse_shapes(["size=8x8,24x40,64x64"]))
    build, run, *_ = (step.alternatives[0] for step in job_for(add(RESIZED, batch=1).version, tensorrt).steps)
    assert "--optShapes=size:24x40" in build
    assert f"--shapes=size:{values}" in run and "--loadInputs=images:input-0-0.bin" in run


def test_the_prefix_of_an_ultralytics_engine_describes_its_profile(add):
    metadata = {"author": "Ultralytics", "imgsz": "[64, 64]", "args": "{'dynamic': True}"}
    added = add(FREE_IMAGES, metadata, ultralytics=True)
    job = job_for(added.version, "10.3.0")
    assert "--minShapes=images:1x3x64x64" in job.steps[0].alternatives[0] and "metadata" in added.notes[0]
    assert json.loads(job.prefix)["args"]["dynamic"] is False
    batched = add(FREE_IMAGES, metadata, batch=2)
    assert batched.version.shapes["images"][0] == [1, 3, 32, 32] and "rect" not in " ".join(batched.notes)
    narrow = add(FREE_IMAGES, metadata, shapes=parse_shapes(["images=1x3x64x64,2x3x64x64,2x3x64x64"]))
    assert "rect=False" in narrow.notes[0]


@pytest.mark.parametrize(("graph", "is_shape_tensor"), COUNT_USES, ids=range(len(COUNT_USES)))
def test_shape_tensors_are_found(tmp_path, graph, is_shape_tensor):
    assert inspect_onnx(write_onnx(tmp_path / "m.onnx", graph)).shape_inputs == ["n"] * is_shape_tensor


ASK_THE_PARSER = """
import json, sys, tensorrt_rtx_libs, tensorrt_rtx_bindings as trt
logger = trt.Logger(trt.Logger.INTERNAL_ERROR)
builder, answers = trt.Builder(logger), []
for path in sys.argv[1:]:
    network = builder.create_network(0)
    is_parsed = trt.OnnxParser(network, logger).parse_from_file(path)
    inputs = map(network.get_input, range(network.num_inputs))
    answers.append([each.name for each in inputs if each.is_shape_tensor] if is_parsed else None)
print(json.dumps(answers))
"""


def test_the_real_parser_agrees_on_shape_tensors_and_refusals(tmp_path):
    graphs = [graph for graph, _ in COUNT_USES]
    graphs += [
        RESIZED,
        TWO_INPUTS,
        quantized(),
        ASYMMETRIC,
        BEHIND_IDENTITY,
        UINT8,
        NO_ZERO_POINT,
        ZERO_SCALE,
    ]
    graphs += [TRT_FP8, DYNAMICALLY_QUANTIZED]
    paths = [write_onnx(tmp_path / f"{number}.onnx", graph) for number, graph in enumerate(graphs)]
    printed = subprocess.check_output(
        [TOOLS / "python3.11/bin/python3.11", "-c", ASK_THE_PARSER, *paths],
        env={"PYTHONPATH": str(installed_package("tensorrt"))},
    )
    expected = []
    for network in map(inspect_onnx, paths):
        values = {name: [[1] * (network.inputs[name] or [1])[0]] * 3 for name in network.shape_inputs}
        is_refused = any(REFUSED in text for text in found(model_of(network, shapes=values), "10.16.0", THOR))
        expected.append(None if is_refused else network.shape_inputs)
    assert json.loads(printed.splitlines()[-1]) == expected


def caffe_with(tmp_path, layer):
    path = tmp_path / "deploy.prototxt"
    path.write_text(
        f'input: "data"\ninput_shape {{ dim: [1, 3, 8, 8] }}\n{layer} bottom: "data" top: "y" }}\n'
    )
    return inspect_model(path)


@pytest.mark.parametrize(
    ("layer", "tensorrt", "roles", "expected"),
    [
        ('layer { name: "a" type: "Interp" interp_param { zoom: 2 }', "8.2.1", [], (REFUSED, "type Interp")),
        ('layer { name: "a" type: "Slice"', "8.6.2", [], (REFUSED, "'a' of m has the type Slice")),
        ('layer { name: "a" type: "Slice"', "8.6.2", [Role.PLUGIN], (WARNED, "may not have")),
        ('layer { name: "a" type: "Slice"', "5.0.6", [], (WARNED, "may not have")),
        ('layer { name: "a" type: "Accuracy" phase: TEST', "8.2.1", [], None),
        ('layer { name: "a" type: "PReLU"', "5.1.6", [], (REFUSED, "type PReLU")),
        ('layer { name: "a" type: "PReLU" param { lr_mult: 1 }', "6.0.1", [], None),
        ('layer { name: "a" type: "PriorBox" prior_box_param { min_size: 30 flip: true }', "7.1.3", [], None),
        (
            'layer { name: "a" type: "Pooling" pooling_param { pool: MAX ceil_mode: false }',
            "8.2.1",
            [],
            (REFUSED, "field pooling_param.ceil_mode"),
        ),
        ('layers { name: "a" type: TANH', "8.2.1", [], (REFUSED, "upgrade_net_proto_text")),
    ],
)
def test_caffe_layers(tmp_path, layer, tensorrt, roles, expected):
    texts = found(model_of(caffe_with(tmp_path, layer), roles), tensorrt)
    assert len(texts) <= 1
    assert_first(texts, expected)


def test_a_caffe_record_of_the_first_release_gets_no_finding():
    assert found(model_of(Network("caffe", {"data": [3, 8, 8]}, outputs=["y"])), "8.2.1") == []


@pytest.mark.parametrize(
    ("name", "options", "is_refused"),
    [
        ("qdq.onnx", {}, False),
        ("qdq-uint8.onnx", {}, True),
        ("two-inputs.onnx", {"shapes": parse_shapes(["images=1x3x8x8,4x3x8x8,8x3x8x8"])}, False),
        ("shape_tensor.onnx", {"shapes": parse_shapes(["orig_im_size:48x64"])}, False),
        ("ultra_dynamic.onnx", {"ultralytics": True}, False),
        ("fork-layer.prototxt", {}, True),
        ("v1.prototxt", {}, True),
    ],
)
def test_the_reported_files(store, name, options, is_refused):
    if not (path := SHARED / "cases/faults" / name).exists():
        pytest.skip(f"{path.name} is absent")
    texts = found(add_model(store, path, "m", options).version, "8.5.2")
    assert any(text.startswith(REFUSED) for text in texts) == is_refused
