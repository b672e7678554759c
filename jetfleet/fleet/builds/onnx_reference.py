"""Computes the reference outputs of a model with ONNX Runtime, and caches them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from jetfleet.app_log import ignoring
from jetfleet.builders.build_record import ExistingEngine
from jetfleet.diagnosis.outputs.compare import Outputs
from jetfleet.errors import JetfleetError
from jetfleet.fleet.builds.onnx_reference_main import REJECTED_INPUTS, UNSUPPORTED_MODEL
from jetfleet.models.version import ModelFile, ModelVersion, Role, digest
from jetfleet.store.files.blobs import describe_file
from jetfleet.store.store import Store
from jetfleet.text import printable

_TIMEOUT_S = 600


class NoReferenceError(JetfleetError):
    """ONNX Runtime gave no outputs. The message is part of a sentence, such as "ONNX Runtime was killed"."""


class UnsupportedModelError(NoReferenceError):
    """ONNX Runtime cannot load the model, so its engines can never be compared."""


class RejectedInputsError(NoReferenceError):
    """ONNX Runtime loads the model, but cannot run it on these inputs."""


class DamagedModelError(JetfleetError):
    """The stored model file is damaged, so its outputs cannot be used as a reference."""


def reference_outputs(store: Store, model: ModelVersion, inputs: Path) -> list[Outputs]:
    """Returns the outputs for each run in the file `inputs`."""
    files = [*model.files_as(Role.MODEL), describe_file(inputs)]
    key = f"reference-{digest([file.sha256 for file in files])}"
    with store.lock(key):
        cached = store.cache.all().get(key)
        if not (cached and store.cache.check(cached.sha256)):
            cached = _run_onnx_runtime(store, model, inputs, key)
        runs: dict[str, dict[str, np.ndarray]] = {}
        with np.load(store.cache.files.path(cached.sha256)) as arrays:
            for name, array in arrays.items():
                run, _, output = name.partition("/")
                runs.setdefault(run, {})[output] = array
    return list(runs.values())


def _run_onnx_runtime(store: Store, model: ModelVersion, inputs: Path, key: str) -> ExistingEngine:
    with TemporaryDirectory(dir=inputs.parent, ignore_cleanup_errors=True) as name:
        folder, outputs = Path(name) / "model", Path(name) / "outputs.npz"
        with ignoring(FileNotFoundError, doing=f"preparing {model.name} for ONNX Runtime"):
            for file in model.files_as(Role.MODEL):
                _link_or_copy(store.blobs.path(file.sha256), folder / file.name)
        paths = map(str, (folder / model.files[0].name, inputs, outputs))
        command = [sys.executable, "-P", "-m", "jetfleet.fleet.builds.onnx_reference_main", *paths]
        try:
            finished = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT_S
            )
        except subprocess.TimeoutExpired:
            raise NoReferenceError(f"ONNX Runtime took over {_TIMEOUT_S // 60} minutes") from None
        # The files are checked after the run, so that damage during the run is found too.
        if not all(store.blobs.is_intact(file.sha256) for file in model.files_as(Role.MODEL)):
            raise DamagedModelError(model.name)
        if finished.returncode:
            message = printable(finished.stderr.decode(errors="replace")).strip().rpartition("\n")[2]
            message = message.replace(f"{folder}{os.sep}", "")[-300:]
            raise _failure(finished.returncode, message)
        made = _checked_outputs(outputs, finished.stdout)
        source = ExistingEngine(made.sha256, made.size, key)
        store.cache.receive(key, source, outputs.replace)
    return source


def _checked_outputs(path: Path, printed: bytes) -> ModelFile:
    """Returns the file's hash and size. Raises an error unless the child process printed that hash."""
    # A file that was damaged before it got its hash here would stay in the cache for good.
    with ignoring(OSError, doing=f"reading {path}"):
        made = describe_file(path)
        if made.sha256.encode() in printed:
            return made
    raise NoReferenceError("ONNX Runtime's outputs were damaged on this computer's disk")


def _failure(status: int, message: str) -> NoReferenceError:
    if status == UNSUPPORTED_MODEL:
        return UnsupportedModelError(f"ONNX Runtime cannot run the model ({message})")
    if status == REJECTED_INPUTS:
        return RejectedInputsError(
            f"ONNX Runtime rejects the inputs that jetfleet made for the model ({message})"
        )
    if status < 0:
        return NoReferenceError(
            f"ONNX Runtime was ended by signal {-status} on this computer, perhaps for lack of memory"
        )
    return NoReferenceError(f"ONNX Runtime failed on this computer ({message or f'exit status {status}'})")


def _link_or_copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)
