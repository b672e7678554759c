"""Runs a model with ONNX Runtime. The arguments are MODEL INPUTS.npz OUTPUTS.npz.

This is a separate process, because a model may crash ONNX Runtime or use all the memory. The arrays in both
files are named RUN/NAME.
"""

import hashlib
import os
import sys
from io import BytesIO
from pathlib import Path
from typing import NoReturn

import numpy as np

# Exit statuses. Any other failure says nothing about the model.
UNSUPPORTED_MODEL, REJECTED_INPUTS = 3, 4


def main(model: str, inputs_path: str, outputs_path: str) -> None:
    # Otherwise ONNX Runtime starts sending telemetry as soon as it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from onnxruntime.capi import onnxruntime_pybind11_state as errors

    refusals = (errors.Fail, errors.InvalidArgument, errors.InvalidGraph, errors.NotImplemented)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The fused INT8 kernels saturate on some processors, which gives wrong outputs.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    try:
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except refusals as error:
        _fail(error, UNSUPPORTED_MODEL)
    feeds: dict[str, dict[str, object]] = {}
    for key, array in np.load(inputs_path).items():
        run, _, name = key.partition("/")
        feeds.setdefault(run, {})[name] = array
    names = [output.name for output in session.get_outputs()]
    try:
        outputs = {
            f"{run}/{name}": values
            for run, feed in feeds.items()
            for name, values in zip(names, session.run(names, feed), strict=True)
        }
    except (*refusals, errors.RuntimeException) as error:
        _fail(error, REJECTED_INPUTS)
    packed = BytesIO()
    np.savez(packed, allow_pickle=False, **outputs)
    Path(outputs_path).write_bytes(packed.getbuffer())
    # The hash comes from memory, so that the parent process notices any damage on the disk.
    print(hashlib.sha256(packed.getbuffer()).hexdigest())


def _fail(error: Exception, status: int) -> NoReturn:
    text = " ".join(str(error).split()) or type(error).__name__
    print(text, file=sys.stderr)
    # ONNX Runtime uses the same error classes when it runs out of memory or file descriptors.
    is_out_of_resources = any(words in text for words in ("bad_alloc", "allocate", "system error number"))
    sys.exit(1 if is_out_of_resources else status)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:
        _fail(error, 1)
