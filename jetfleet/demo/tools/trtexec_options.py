"""The imitated trtexec's command line. It rejects what its release rejects."""

import json
import os
import re
from typing import Dict, List, Tuple

from .onnx_reader import Input

Release = Tuple[int, ...]
_REPEATABLE = ("--plugins", "--staticPlugins", "--dynamicPlugins")


class RefusalError(Exception):
    """Each argument is a line to log as an error."""


def accepted_flags(release: Release) -> List[str]:
    with open(os.path.join(os.path.dirname(__file__), "trtexec_flags.json")) as file:
        by_release = {tuple(map(int, name.split("."))): flags for name, flags in json.load(file).items()}
    flags: List[str] = by_release[max(known for known in by_release if known <= release)].split()
    # TensorRT 11 builds with the types in the file.
    return [
        flag for flag in flags if release < (11,) or flag not in ("--fp16", "--int8", "--best", "--calib")
    ]


def parse(arguments: List[str], release: Release) -> Dict[str, str]:
    options: Dict[str, str] = {}
    accepted = accepted_flags(release)
    for flag, _, value in (argument.partition("=") for argument in arguments):
        if flag not in accepted or (flag in options and flag not in _REPEATABLE):
            raise RefusalError("Unknown option: {} {}".format(flag, value))
        options[flag] = value
    if "--loadEngine" in options and "--saveEngine" in options:
        raise RefusalError("Incompatible load and save engine options selected")
    if "--loadEngine" not in options and "--onnx" not in options:
        raise RefusalError("Model missing or format not recognized")
    given = [flag for flag in ("--minShapes", "--optShapes", "--maxShapes") if flag in options]
    if len(given) not in (0, 3) and given != ["--optShapes"]:
        raise RefusalError("Must specify only --optShapes or all of --minShapes, --optShapes, --maxShapes")
    return options


def workspace_mb(options: Dict[str, str], release: Release) -> float:
    text = options.get("--workspace") or options.get("--memPoolSize", "").partition("workspace:")[2]
    number = re.match(r"[\d.]+", text)
    if not number:
        return 16 if release < (8, 4) else float("inf")
    units = {"B": 2**-20, "K": 2**-10, "G": 2**10} if release >= (10,) else {}
    return float(number.group()) * units.get(text[-1], 1)


def shapes_of(options: Dict[str, str], flag: str) -> Dict[str, List[int]]:
    pairs = (entry.rpartition(":") for entry in options.get(flag, "").split(",") if entry)
    return {name: [int(size) for size in sizes.split("x")] for name, _, sizes in pairs}


def check_shapes(shapes: Dict[str, List[int]], inputs: List[Input], release: Release) -> List[str]:
    """The warnings to log."""
    for name in shapes:
        if release >= (8, 2) and name not in [each.name for each in inputs]:
            raise RefusalError('Cannot find input tensor with name "{}" in the network inputs!'.format(name))
    dynamic = [each for each in inputs if None in each.dimensions]
    if shapes and not dynamic and release >= (8,):
        raise RefusalError("Static model does not take explicit shapes")
    return [
        "Dynamic dimensions required for input: {}, but no shapes were provided. "
        "Automatically overriding shape to: {}".format(
            each.name, "x".join(str(n or 1) for n in each.dimensions)
        )
        for each in dynamic
        if each.name not in shapes
    ]
