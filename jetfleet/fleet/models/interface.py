"""Describes a stored model's inputs and outputs."""

from dataclasses import dataclass

from jetfleet.app_log import ignoring
from jetfleet.models.formats.onnx_interface import DeclaredTensor, declared_tensors
from jetfleet.models.network import ONNX
from jetfleet.models.option_words import shape_words
from jetfleet.models.version import ModelVersion
from jetfleet.store.files.blobs import Blobs
from jetfleet.text import printable

SIZE_SEPARATOR = " × "
_UNDECLARED = DeclaredTensor(None, None)


@dataclass(frozen=True)
class Tensor:
    """An input or an output. What the model's file does not say is None."""

    name: str
    # Such as "FP32".
    type: str | None
    # Its sizes in words. A size that may vary is a range or a name.
    shape: str | None


def read_interface(blobs: Blobs, model: ModelVersion) -> tuple[list[Tensor], list[Tensor]]:
    """Returns the inputs, with the sizes that the engine takes, and the outputs."""
    declared: dict[str, DeclaredTensor] = {}
    if model.network.format == ONNX:
        # The stored summary of a model lacks the types and shapes of its outputs, but has all the rest.
        with ignoring(OSError, doing=f"reading the outputs of {model.name}"):
            declared = declared_tensors(blobs.path(model.files[0].sha256))
    inputs = [
        Tensor(name, declared.get(name, _UNDECLARED).type or _stored_type(model, name), _shape(model, name))
        for name in {**model.network.inputs, **model.shapes}
    ]
    return inputs, [_output(name, declared.get(name, _UNDECLARED)) for name in model.outputs]


def _stored_type(model: ModelVersion, name: str) -> str:
    return model.network.input_types.get(name, "float32").upper().replace("FLOAT", "FP")


def _shape(model: ModelVersion, name: str) -> str:
    # The range of a shape tensor holds its values, not its sizes.
    if name in model.shapes and name not in model.network.shape_inputs:
        text = shape_words(model.shapes[name])
    else:
        text = _joined([size or "?" for size in model.network.inputs[name]])
    return f"{model.batch} × {text}" if model.has_implicit_batch else text


def _output(name: str, declared: DeclaredTensor) -> Tensor:
    return Tensor(name, declared.type, None if declared.sizes is None else _joined(declared.sizes))


def _joined(sizes: list[int | str]) -> str:
    return printable(SIZE_SEPARATOR.join(map(str, sizes))) or "scalar"
