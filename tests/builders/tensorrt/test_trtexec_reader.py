"""Command lines as people paste them."""

import re

import pytest

from jetfleet.builders.tensorrt.trtexec_flags import WRITING_FLAG, refuse_own_flag
from jetfleet.builders.tensorrt.trtexec_reader import read_trtexec_command
from jetfleet.errors import InputError
from jetfleet.models.options import OPTIONS, BuildOptions
from jetfleet.models.trtexec_releases import flag_of, flags_of_any_release
from tests.support.cases import SHARED


def chosen(command):
    return {option.name: value for option, value in BuildOptions(**command.options).chosen().items()}


@pytest.mark.parametrize(
    "text",
    [
        "--onnx=a.onnx --fp16",
        "$ sudo -E /usr/src/tensorrt/bin/trtexec --onnx=a.onnx --fp16 2>&1 | tee trtexec.log",
        "nano@nano:~$ time ./trtexec --onnx='a.onnx' --fp16 > log 2>&1 &",
        "# trtexec --onnx=a.onnx --fp16 &> log",
        "!trtexec --onnx=a.onnx --fp16  # it's fast",
        "cd ~/trtexec && ${TRTEXEC} --onnx=a.onnx --fp16; echo done",
        "trtexec \\\r\n  --onnx=a.onnx \\ \r\n  --fp16\r\n",
        "trtexec \\ --onnx=a.onnx \\\n> --fp16",
        "trtexec --onnx=a.\\\nonnx\n  --fp16 \\",
        "#!/bin/sh\ntrtexec --onnx=a.onnx \\\n  # --int8 \\\n  --fp16",
        "trtexec --onnx=a.onnx  # the model\n  --fp16",
        "\ufefftrtexec\u00a0—onnx=“a.onnx” \u2013fp16",
        "```sh\ntrtexec.exe --onnx=a.onnx --fp16 --fp16\n```",
        "&&&& RUNNING TensorRT.trtexec [TensorRT v8201] # trtexec --onnx=a.onnx --fp16\n[I] it's --int8",
    ],
)
def test_each_way_of_pasting_gives_the_same_command(text):
    command = read_trtexec_command(text)
    assert (command.model, chosen(command), command.notes) == ("a.onnx", {}, [])


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--verbose=false", {"precision": "fp32", "verbose_log": True}),
        ("--useDLACore=1", {"dla_core": 1, "gpu_fallback": False}),
        ("--useDLA=1 --allowGPUFallback --int8 --fp16", {"dla_core": 0, "precision": "int8"}),
        ("--half2 --useDLACore=-1 --saveEngine=~/a.engine", {"engine_path": "~/a.engine"}),
        ("--fp16 --workspace=512 --sparsity=disable", {"workspace_mb": 512}),
        (
            "--fp16 --memPoolSize=dlaSRAM:1,workspace:64M --noTF32",
            {"workspace_mb": 64, "extra_arguments": ["--noTF32", "--memPoolSize=dlaSRAM:1"]},
        ),
        (
            "--fp16 --minShapes=\\'in:0\\':1x3,b:1 --maxShapes=\"'in:0':8x3\",b:2 --optShapes=in:0:4x3,b:2",
            {"shapes": {"in:0": [[1, 3], [4, 3], [8, 3]], "b": [[1], [2], [2]]}},
        ),
        ("--fp16 --shapes=a:2x3", {"shapes": {"a": [[2, 3]] * 3}}),
        ("--fp16 --minShapes=a:1 --maxShapes=a:8", {"shapes": {"a": [[1], [8], [8]]}}),
        (
            "--fp16 --uff=a.uff --uffInput=in,8,9,3 --uffNHWC --output=a,b --output=c --maxBatch=4",
            {"shapes": {"in": [[8, 9, 3]] * 3}, "outputs": [*"abc"], "batch": 4, "input_order": "nhwc"},
        ),
        ("--fp16 --precisionConstraints=obey --layerPrecisions=/a:fp32", {"layer_precisions": "/a:fp32"}),
        (
            "--fp16 --builderOptimizationLevel=0 --profilingVerbosity=verbose",
            {"optimization_level": 0, "profiling_verbosity": "detailed"},
        ),
    ],
)
def test_flags_become_options(flags, options):
    command = read_trtexec_command(f"trtexec {flags}")
    assert (chosen(command), command.notes) == (options, [])


def test_files_are_named_as_the_command_has_them():
    command = read_trtexec_command(
        r"--deploy=my\ net.prototxt --model=C:\nets\w.caffemodel --best --calib=c --plugins=a --plugins=b"
    )
    assert (command.model, command.weights) == ("my net.prototxt", r"C:\nets\w.caffemodel")
    assert (command.calibration, command.plugins) == ("c", ["a", "b"])


def test_what_the_command_leaves_out_is_reset():
    options = read_trtexec_command("--fp16").options
    assert (options["dla_core"], options["sparsity"], options["extra_arguments"]) == (None, None, [])
    assert "engine_path" not in options and options["outputs"] is not OPTIONS["outputs"].default


@pytest.mark.parametrize(
    ("text", "words", "options"),
    [
        ("LD_PRELOAD=a.so trtexec --fp16", "LD_PRELOAD was not taken", {}),
        ("--fp16 --saveEngine=a.engine", "--engine-path", {}),
        ("--fp16 --exportTimes=$OUT/a.json", "writes a file", {}),
        ("--fp16 --nottf32", "Did you mean --noTF32?", {}),
        ("--fp16 --calib=c", "only for INT8", {}),
        ("--fp16 --layerPrecisions=a:fp32", "--precisionConstraints", {}),
        ("--fp16 --onnx=a.onnx --maxBatch=4", "part of its shapes", {}),
        ("--fp16 --workspace=1073741824", "out of range", {}),
        ("--fp16 --dynamicPlugins=a.so", "full path", {}),
        ("--fp16 --memPoolSize=workspace:1.5GiB", "taken as 1536 MB", {"workspace_mb": 1536}),
        ("--fp16 --maxBatch=4 --batch=2", "--batch=2 was not", {"batch": 4}),
        ("--int8", "INT8 with FP16", {"precision": "int8"}),
        ("--fp16 --stronglyTyped", "--fp16 was not", {"precision": "fp32", "strongly_typed": True}),
        ("--fp16 --optShapes=a:2 --shapes=a:1", "--shapes for 'a'", {"shapes": {"a": [[2]] * 3}}),
        (
            "--profile=0 --optShapes=a:2 --profile=1 --optShapes=a:4 --fp16",
            "--profile=1 --optShapes=a:4 was not",
            {"shapes": {"a": [[2]] * 3}},
        ),
    ],
)
def test_a_difference_from_the_command_has_a_note(text, words, options):
    command = read_trtexec_command(text)
    [note] = command.notes
    assert words in note and chosen(command) == options


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", "is empty"),
        ("trtexec", "with flags"),
        ("tao-converter -k key a.etlt", "not a trtexec command"),
        ("trtexec --onnx='a.onnx", "never closed"),
        ("trtexec --onnx=$(ls a b)", "$(ls a b)"),
        ("trtexec --onnx=a.onnx $FLAGS", "$FLAGS"),
        ('trtexec --avgTiming="${N}"', "${N}"),
        ("trtexec --onnx a.onnx", "--flag=value"),
        ("trtexec --saveEngine=/a/<name>.engine", "placeholder <name>"),
        ("trtexec --onnx=", "has no value"),
        ("trtexec --onnx=a --uff=b", "both --onnx=a and --uff=b"),
        ("trtexec --avgRuns=1 --avgRuns=2", "both"),
        ("trtexec --onnx=a\ntrtexec --onnx=b", "2 trtexec commands"),
        ("trtexec --useDLACore=x", "whole number"),
        ("trtexec --workspace=much", "not a workspace size"),
        ("trtexec --shapes=a:-1x3", "not a shape"),
        ("trtexec --sparsity=on", "not a valid sparsity"),
    ],
)
def test_what_cannot_be_read_is_an_error(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read_trtexec_command(text)


def test_no_flag_is_dropped_silently_or_refused_by_the_builder():
    plain = read_trtexec_command("--onnx=a")
    # One profile is what jetfleet builds anyway.
    for flag in sorted(flags_of_any_release() - {"--profile"}):
        try:
            command = read_trtexec_command(f"--onnx=a {flag}=1")
        except InputError:
            continue
        assert command != plain, flag
        for argument in command.options["extra_arguments"]:
            refuse_own_flag(argument)
            assert not WRITING_FLAG.fullmatch(flag_of(argument))


def test_the_commands_in_real_logs_are_read():
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in SHARED.glob("cases/*/*.log")]
    if not (
        lines := {line for text in texts for line in re.findall(r"&&&& \w+ TensorRT.trtexec.* --.*", text)}
    ):
        pytest.skip("shared/cases is absent")
    for line in lines:
        command = read_trtexec_command(line)
        assert command.model or "--loadEngine" in line
        assert not any("no such flag" in note for note in command.notes)
        assert (command.options["precision"] == "fp32") == ("--fp16" not in line and "--int8" not in line)
