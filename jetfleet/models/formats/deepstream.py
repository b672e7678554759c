"""Turns a DeepStream nvinfer config into the files and the build options of a model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jetfleet.errors import InputError
from jetfleet.models.formats.deepstream_syntax import Group
from jetfleet.models.network import CAFFE, ETLT, ONNX, UFF, Network
from jetfleet.models.preprocessing import Preprocessing

# By network-mode. Mode 3 allows INT8 together with FP16, as every INT8 build of jetfleet does.
_PRECISIONS = ("fp32", "int8", "fp16", "int8")
_ORDERS = ("nchw", "nhwc", "nc")
# The values of scaling-filter for NvBufSurfTransformInter_Nearest and for _Default, which is the same filter.
_NEAREST_FILTERS = (0, 6)
_LEFT_TO_THE_USER = {"layer-device-precision": "--layer-precisions", "output-io-formats": "--output-formats"}
# In the order in which DeepStream looks for them.
MODEL_KEYS = ("tlt-encoded-model", "proto-file", "uff-file", "onnx-file")
# nvinfer names the engines that it builds after the model file, such as net.onnx_b1_gpu0_fp16.engine.
_NAMED_AFTER_MODEL = re.compile(r"(.+\.(?:onnx|etlt|uff))_b\d+_(?:(?:gpu|dla)\d+_)?[a-z0-9]+\.engine")


@dataclass(frozen=True)
class NvinferConfig(Group):
    """The [property] group of a config. Its paths are absolute, or relative to the config's folder."""

    @property
    def model(self) -> str | None:
        return next(filter(None, map(self.text, MODEL_KEYS)), None)

    @property
    def model_in_engine_name(self) -> str | None:
        found = _NAMED_AFTER_MODEL.fullmatch(self.engine or "")
        return found[1] if found else None

    @property
    def weights(self) -> str | None:
        return self.text("model-file") if "proto-file" in self.settings else None

    @property
    def calibration(self) -> str | None:
        return self.text("int8-calib-file")

    @property
    def mean_image(self) -> str | None:
        return self.text("mean-file")

    @property
    def labels(self) -> str | None:
        # `text` may raise an error, and the build does not need this file.
        return self.settings.get("labelfile-path")

    @property
    def engine(self) -> str | None:
        return self.text("model-engine-file")

    @property
    def key(self) -> str | None:
        return self.text("tlt-model-key")

    @property
    def batch(self) -> int:
        return self.integer("batch-size", 1)

    def options(self, network: Network) -> dict[str, Any]:
        """Returns the config's values as fields of BuildOptions.

        A missing value gets DeepStream's default.
        """
        on_dla, precision = self.is_on("enable-dla"), self.choice("network-mode", _PRECISIONS)
        options: dict[str, Any] = {
            "precision": "fp16" if on_dla and precision == "fp32" else precision,
            "batch": self.batch,
            "dla_core": self.integer("use-dla-core", 0) if on_dla else None,
            "preprocess": self._preprocessing().text,
            # DeepStream cannot load an engine that has the Ultralytics prefix.
            "ultralytics": False,
        }
        # Q/DQ nodes decide the precision, whatever the network-mode is.
        options |= network.quantization_options
        if precision == "int8":
            options["fp16_fallback"] = True
        if network.format == ONNX and self.is_on("strongly-typed"):
            options["strongly_typed"] = True
        if "workspace-size" in self.settings:
            options["workspace_mb"] = self.integer("workspace-size", 0) or None
        if network.format != ONNX and "output-blob-names" in self.settings:
            options["outputs"] = self.items("output-blob-names")
        if network.format != CAFFE:
            options |= self._input_options(network, self.batch, on_dla)
        return options

    def notes(self) -> list[str]:
        """Returns notes about settings that are missing, or that jetfleet does not apply."""
        notes = []
        if not self.engine:
            notes.append(
                f"{self.name} has no model-engine-file, so DeepStream will not load jetfleet's engine. "
                "Add that key, and then add the model again."
            )
        if "custom-lib-path" in self.settings:
            notes.append(
                f"If the custom-lib-path of {self.name} contains TensorRT plugins that the model uses, "
                "add that library as a plugin (--plugin). Add one that only parses outputs as a companion "
                "file (--with)."
            )
        notes += [
            f"The engine is built without the {key} of {self.name}. To apply it, give {flag}."
            for key, flag in _LEFT_TO_THE_USER.items()
            if key in self.settings
        ]
        return notes

    def _dimensions(self) -> tuple[str, list[int]]:
        """Returns the key that gives the input's dimensions, and its numbers. Both are empty without one."""
        for key in ("infer-dims", "uff-input-dims", "input-dims"):
            if key in self.settings:
                numbers = [int(number) for number in self.numbers(key)]
                if len(numbers) != (3 if key == "infer-dims" else 4) or min(numbers[:3]) < 1:
                    raise self.error(key)
                return key, numbers
        return "", []

    def _input_options(self, network: Network, batch: int, on_dla: bool) -> dict[str, Any]:
        """Returns the options that describe the input: its shapes and, for UFF and TAO, its order."""
        key, numbers = self._dimensions()
        name = self.settings.get("uff-input-blob-name") or next(iter(network.inputs), "input")
        sizes = numbers[:3]
        if network.format == UFF or (network.format == ETLT and network.inputs):
            order = _ORDERS[numbers[3] % 3] if numbers[3:] else self.choice("uff-input-order", _ORDERS)
            # infer-dims always has the channels first. The older keys use the order of the input.
            sizes = [*sizes[1:], *sizes[:1]] if order == "nhwc" and key == "infer-dims" else sizes
            return {"input_order": order, "shapes": {name: [sizes] * 3} if sizes else {}}
        if self.choice("network-input-order", _ORDERS) == "nhwc":
            sizes = [*sizes[1:], *sizes[:1]]
        if network.format == ETLT and "uff-input-blob-name" not in self.settings:
            # An optimisation profile requires the input's name, so only the dimensions are set.
            return {"shapes": {name: [sizes] * 3} if sizes else {}}
        if network.format == ONNX:
            name, dimensions = next(iter(network.inputs.items()), ("", []))
            if None not in dimensions[1:]:
                return {}
            batch = dimensions[0] or batch
            on_dla = on_dla or bool(dimensions[0])
        batches = (batch if on_dla else 1, batch, batch)
        return {"shapes": {name: [[each, *sizes] for each in batches]} if sizes else {}}

    def _preprocessing(self) -> Preprocessing:
        scale = self.numbers("net-scale-factor") or [1]
        offsets = self.numbers("offsets") or [0]
        if not scale[0]:
            raise self.error("net-scale-factor")
        pads = self.is_on("maintain-aspect-ratio")
        return Preprocessing(
            mean=tuple(offsets if len(offsets) == 3 else offsets[:1]),
            std=(1 / scale[0],),
            bgr=self.integer("model-color-format", 0) == 1,
            letterbox=pads,
            top_left=pads and not self.is_on("symmetric-padding"),
            padding=0 if pads else None,
            nearest=self.integer("scaling-filter", 0) in _NEAREST_FILTERS,
            # nvinfer ignores the offsets if there is a mean file.
            mean_image=bool(self.mean_image),
        )


def nvinfer_config(name: str, groups: Mapping[str, Group]) -> NvinferConfig:
    if "property" not in groups:
        raise InputError(
            f"{name} is not a model or a DeepStream config. An nvinfer config has a [property] group, and a "
            "deepstream-app config has a [primary-gie] group."
        )
    return NvinferConfig(name, groups["property"].settings)
