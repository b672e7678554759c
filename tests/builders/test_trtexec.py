import json

import pytest

from jetfleet.boards.inventory import Hardware, Inventory
from jetfleet.boards.stack import Stack
from jetfleet.boards.status import Status
from jetfleet.builders.trtexec import check_extra_arguments, plan_job
from jetfleet.builders.trtexec_flags import flags_in_help, known_flags
from jetfleet.builders.workspace import fitting_workspace_mb, workspace_ladder_mb
from jetfleet.errors import BoardError, InputError
from jetfleet.models.network import Network
from jetfleet.models.options import BuildOptions
from jetfleet.models.version import CALIBRATION_NAME, ModelFile, ModelVersion
from tests.support.cases import shared_text

RANGE = {"in:0": [[1, 3], [2, 3], [4, 3]]}


def plan(tensorrt, flags=None, hardware=None, network=None, **options):
    files = [ModelFile("m.onnx", "0" * 64, 1000), ModelFile(CALIBRATION_NAME, "1" * 64, 10)]
    model = ModelVersion(
        "m", 1, files, network or Network("onnx", {"in:0": [None, 3]}), BuildOptions(**options)
    )
    inventory = Inventory(
        hardware or Hardware(),
        Stack(cuda="10.2", tensorrt=tensorrt),
        Status(ram_available_mb=3000, tools={"trtexec": "trtexec"}),
        "/m",
    )
    return plan_job("nano", model, inventory, flags or known_flags(tensorrt))


def commands(*arguments, **options):
    return [step.alternatives[0] for step in plan(*arguments, **options).steps]


@pytest.mark.parametrize(
    ("tensorrt", "ending"),
    [
        ("7.1.3", ["--buildOnly", "--workspace=512"]),
        ("8.2.1", ["--timingCacheFile=timing.cache", "--buildOnly", "--workspace=512"]),
        ("8.5.2", ["--timingCacheFile=timing.cache", "--buildOnly", "--memPoolSize=workspace:512"]),
        ("8.6.2", ["--timingCacheFile=timing.cache", "--skipInference", "--memPoolSize=workspace:512"]),
        ("10.3.0", ["--timingCacheFile=timing.cache", "--skipInference", "--memPoolSize=workspace:512"]),
    ],
)
def test_the_exact_commands(tensorrt, ending):
    build, run = commands(tensorrt, shapes=RANGE, workspace_mb=512)
    assert build[1].startswith("--onnx=/m/") and build[1].endswith("/m.onnx")
    shapes = ["--minShapes=in:0:1x3", "--optShapes=in:0:2x3", "--maxShapes=in:0:4x3"]
    assert build[2:] == ["--saveEngine=candidate.engine", "--fp16", *shapes, *ending]
    assert run == ["trtexec", "--loadEngine=candidate.engine", "--shapes=in:0:2x3"]


@pytest.mark.parametrize("release", ["7.1", "8.0", "8.2", "8.4", "8.5", "8.6", "10.3", "10.13", "10.16"])
@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8"])
def test_every_flag_is_one_that_the_release_accepts(release, precision):
    reference = json.loads(shared_text("reference/trtexec-flags.json"))[release]
    for command in commands(release, precision=precision, shapes=RANGE):
        flags = [argument.partition("=")[0] for argument in command[1:]]
        assert len(flags) == len(set(flags))
        assert set(flags) <= set(reference["accepted"])
        # 10.16 deprecates the precision flags, and has nothing in their place.
        assert set(flags) & set(reference["deprecated"]) <= {"--fp16", "--int8"}


def test_a_static_model_gets_no_shapes():
    both = commands("8.2.1", network=Network("onnx", {"x": [1, 3]}), shapes={"x": [[1, 3]] * 3})
    assert not [argument for command in both for argument in command if "hapes" in argument]


def test_int8_brings_fp16_and_its_cache():
    build, _ = commands("8.5.2", precision="int8")
    assert build[3:5] == ["--int8", "--fp16"]
    assert build[5].startswith("--calib=/m/")


def test_a_newer_release_is_asked():
    help_text = (
        "  --onnx=<file>  ONNX\n  --memPoolSize=spec  Replaces --workspace\n" + " " * 30 + "--fp16 is gone\n"
    )
    flags = flags_in_help(help_text)
    assert known_flags("11.0.0") is known_flags("10.17.0") is known_flags(None) is None
    assert flags == {"--onnx", "--memPoolSize"}
    with pytest.raises(BoardError, match="no --fp16"):
        plan("11.0.0", flags)
    build, _ = commands("11.0.0", flags, network=Network("onnx", {"x": [1]}, half_precision=True))
    assert build[2:] == ["--saveEngine=candidate.engine", "--memPoolSize=workspace:960"]


def test_what_is_certain_to_fail_is_refused():
    with pytest.raises(BoardError, match="has no INT8"):
        plan("8.2.1", hardware=Hardware(int8=False), precision="int8")
    with pytest.raises(BoardError, match=r"TensorRT 6\.0\.1"):
        plan("6.0.1", frozenset(["--onnx"]))


def test_the_load_test_gets_the_extra_arguments_that_it_needs():
    build, run = commands("8.2.1", extra_arguments=["--plugins=/a.so", "--noTF32"])
    assert {"--plugins=/a.so", "--noTF32"} <= set(build)
    assert "--plugins=/a.so" in run and "--noTF32" not in run


@pytest.mark.parametrize(
    "argument", ["--int8", "--saveEngine=/x", "--memPoolSize=workspace:2G", "-v", "--a b"]
)
def test_extra_arguments_cannot_undo_the_checks(argument):
    with pytest.raises(InputError):
        check_extra_arguments([argument])


@pytest.mark.parametrize(
    ("available_mb", "model_mb", "expected"),
    [(3000, 10, 960), (3000, 250, 576), (900, 10, 64), (None, 10, 256)],
)
def test_the_default_workspace_fits_the_free_memory(available_mb, model_mb, expected):
    assert fitting_workspace_mb(available_mb, model_mb << 20) == expected


def test_retries_reach_the_smallest_workspace_in_few_steps():
    assert workspace_ladder_mb(28000) == [28000, 7000, 1750, 64]
    assert workspace_ladder_mb(960) == [960, 240, 64]
    assert workspace_ladder_mb(32) == [32]
