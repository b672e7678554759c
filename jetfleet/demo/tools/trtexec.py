"""An imitation of trtexec, in the log format of the board's release. Its engines and timings are made up."""

import json
import math
import os
import random
import sys
import time
from typing import Any, Dict, List

from .onnx_reader import Input, Model, read_model
from .simulation import set_load, settings
from .trtexec_options import RefusalError, accepted_flags, check_shapes, parse, shapes_of, workspace_mb

_UINT8 = 2
_MARK = "simulated engine, not for use"


class Trtexec:
    def __init__(self) -> None:
        self._board = settings()
        self._version = self._board["tensorrt"]
        self._release = tuple(map(int, self._version.split(".")[:2]))

    def main(self, arguments: List[str]) -> int:
        self._announce("RUNNING")
        if not arguments or "--help" in arguments:
            print("\n".join("  " + flag for flag in accepted_flags(self._release)))
            return 0
        try:
            options = parse(arguments, self._release)
            self._log("I", "This is jetfleet's imitation of trtexec {}.".format(self._version))
            engine = (
                self._load(options["--loadEngine"]) if "--loadEngine" in options else self._build(options)
            )
            if "--buildOnly" not in options and "--skipInference" not in options:
                self._infer(engine, options)
        except RefusalError as refusal:
            for line in refusal.args:
                self._log("E", line)
            self._announce("FAILED")
            return 1
        self._announce("PASSED")
        return 0

    def _announce(self, word: str) -> None:
        major, minor, patch = map(int, self._version.split(".")[:3])
        form = " [TensorRT v{}{:02}{:02}]" if major >= 10 else " [TensorRT v{}{}{:02}]" if major >= 8 else ""
        version = form.format(major, minor, patch)
        _write(1, "&&&& {} TensorRT.trtexec{} # {}\n".format(word, version, " ".join(sys.argv)))

    def _log(self, level: str, text: str) -> None:
        _write(
            2 if level in "WE" else 1,
            "{} [{}] {}\n".format(time.strftime("[%m/%d/%Y-%H:%M:%S]"), level, text),
        )

    def _parse_model(self, path: str) -> Model:
        failed = ("Failed to parse onnx file", "Parsing model failed", "Engine set up failed")
        self._log("I", "Start parsing network model")
        _write(1, "Input filename:   {}\n".format(path))
        try:
            model = read_model(path)
        except (OSError, ValueError, LookupError):
            raise RefusalError("[TRT] Failed to parse ONNX model from file: " + path, *failed) from None
        for name in model.side_files:
            if not os.path.isfile(os.path.join(os.path.dirname(path), name)):
                raise RefusalError("[TRT] Failed to open file: " + name, *failed)
        if self._release < (10,):
            self._log(
                "W",
                "[TRT] onnx2trt_utils.cpp:366: Your ONNX model has been generated with INT64 weights, "
                "while TensorRT does not natively support INT64. Attempting to cast down to INT32.",
            )
        if self._release < (8, 5) and any(each.element_type == _UINT8 for each in model.inputs):
            self._work(0.2, 0.1)
            _write(2, "Unsupported ONNX data type: UINT8 (2)\n")
            raise RefusalError(*failed)
        return model

    def _build(self, options: Dict[str, str]) -> Dict[str, Any]:
        began = time.monotonic()
        model = self._parse_model(options["--onnx"])
        for warning in check_shapes(shapes_of(options, "--optShapes"), model.inputs, self._release):
            self._log("W", warning)
        cache = options.get("--timingCacheFile")
        if cache and os.path.exists(cache):
            self._log("I", "Loaded {} bytes of timing cache from {}".format(os.path.getsize(cache), cache))
        elif cache:
            self._log("W", "Could not read timing cache from: {}. A new one will be written.".format(cache))
        wanted_mb = min(workspace_mb(options, self._release), self._board["ram_mb"] / 4)
        for index, operator in enumerate(model.operators):
            share = (index + 1) / len(model.operators)
            self._log("I", "[TRT] --------------- Timing Runner: {0}_{1} ({0})".format(operator, index))
            if index == len(model.operators) // 2 and wanted_mb < 1024:
                self._log(
                    "W", "[TRT] Tactic Device request: 1060MB. Device memory is insufficient to use tactic."
                )
            ram_mb = 1100 * min(1, 4 * share) + wanted_mb * math.sin(share * 2.6) * random.uniform(0.8, 1)
            self._work(1 / len(model.operators), random.uniform(0.55, 1), ram_mb)
        engine = {"mark": _MARK, "tensorrt": self._version, "inputs": model.inputs, "made": time.time()}
        engine["cost"] = len(model.operators) * (0.5 if "--fp16" in options else 1)
        engine["gpu"] = self._board["compatible"][-1]
        self._save(engine, options)
        if self._release >= (8,):
            self._log("I", "Engine built in {:.3f} sec.".format(time.monotonic() - began))
        return engine

    def _save(self, engine: Dict[str, Any], options: Dict[str, str]) -> None:
        for flag in ("--timingCacheFile", "--saveEngine"):
            try:
                with open(options.get(flag, os.devnull), "w") as file:
                    json.dump(engine if flag == "--saveEngine" else "simulated timings", file)
                    file.write(" " * (self._board.get("engine_bytes", 0) if flag == "--saveEngine" else 0))
            except OSError:
                raise RefusalError("Saving engine to file failed", "Engine set up failed") from None

    def _work(self, share_of_build: float, gpu_share: float, ram_mb: float = 600) -> None:
        until = time.monotonic() + share_of_build * self._board["build_seconds"]
        while time.monotonic() < until:
            set_load(ram_mb, gpu_share)
            time.sleep(max(0, min(0.2, until - time.monotonic())))

    def _load(self, path: str) -> Dict[str, Any]:
        try:
            with open(path) as file:
                engine: Dict[str, Any] = json.load(file)
        except (OSError, ValueError):
            raise RefusalError("Engine deserialization failed", "Engine set up failed") from None
        if engine["tensorrt"] != self._version:
            raise RefusalError(
                "[TRT] Serialization Error (Version tag does not match)", "Engine set up failed"
            )
        if engine["gpu"] != self._board["compatible"][-1]:
            raise RefusalError("[TRT] The engine plan file is generated on an incompatible device")
        return engine

    def _infer(self, engine: Dict[str, Any], options: Dict[str, str]) -> None:
        shapes = shapes_of(options, "--shapes") or shapes_of(options, "--optShapes")
        for warning in check_shapes(shapes, [Input(*each) for each in engine["inputs"]], self._release):
            self._log("W", warning)
        self._log("I", "Starting inference")
        self._work(self._board.get("load_test_share", 0.15), 1, 800)
        median = engine["cost"] * self._board["ms_per_layer"]
        for line in _summary_7(median) if self._release < (8,) else _summary(median):
            self._log("I", line)


def _figures(median: float) -> str:
    form = "min = {:g} ms, max = {:g} ms, mean = {:g} ms, median = {:g} ms, percentile(99%) = {:g} ms"
    return form.format(median * 0.97, median * 1.1, median * 1.01, median, median * 1.08)


def _summary(median: float) -> List[str]:
    return [
        "=== Performance summary ===",
        "Throughput: {:g} qps".format(1000 / median),
        "Latency: " + _figures(median),
        "H2D Latency: " + _figures(median * 0.02),
        "GPU Compute Time: " + _figures(median * 0.97),
    ]


def _summary_7(median: float) -> List[str]:
    return [
        "Host Latency",
        "mean: {:g} ms (end to end {:g} ms)".format(median * 1.01, median * 1.02),
        "median: {:g} ms (end to end {:g} ms)".format(median, median * 1.01),
        "throughput: 0 qps",
        "GPU Compute",
        "median: {:g} ms".format(median * 0.97),
    ]


def _write(descriptor: int, text: str) -> None:
    os.write(descriptor, os.fsencode(text))


def main() -> None:
    sys.exit(Trtexec().main(sys.argv[1:]))
