"""Checks a DeepStream label file against the classes of a model. It reports only what is certain.

nvinfer skips empty lines, and splits the others at semicolons. A detector's class takes the first label of
its line. A classifier has one line for each output.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from jetfleet.app_log import ignoring
from jetfleet.errors import InputError
from jetfleet.models.formats.deepstream import MODEL_KEYS, NvinferConfig, nvinfer_config
from jetfleet.models.formats.deepstream_syntax import LARGEST_BYTES, parse_groups
from jetfleet.models.formats.detect import is_config
from jetfleet.models.formats.onnx_interface import declared_tensors
from jetfleet.models.formats.ultralytics import class_count
from jetfleet.models.network import ONNX, Network
from jetfleet.text import counted, listed, printable

# The values of network-type. Instance segmentation uses its labels as a detector does.
_DETECTORS, _CLASSIFIER = (0, 3), 1
# Stands for the model of a config that belongs to another network.
_UNKNOWN_NETWORK = Network("", {})


def label_problem(
    config: NvinferConfig, label_name: str, label_file: Path, network: Network, model_file: Path
) -> str | None:
    """Says how the labels or num-detected-classes disagree with the model, or returns None."""
    with ignoring(InputError, OSError, doing=f"checking the labels in {label_name}"):
        kind = config.integer("network-type", _CLASSIFIER if config.is_on("is-classifier") else 0)
        content = _start_of(label_file)
        if kind not in (*_DETECTORS, _CLASSIFIER) or len(content) > LARGEST_BYTES:
            return None
        name, text = printable(label_name), content.decode("utf-8-sig", errors="replace")
        if "\0" in text:
            return f"{name} is not text in UTF-8, so DeepStream cannot read its labels. Save it as UTF-8."
        counts = [line.rstrip("; \t").count(";") + 1 for line in re.findall(r"[^\r\n]+", text.strip())]
        if kind == _CLASSIFIER:
            return _classifier_problem(name, counts, _output_classes(config, network, model_file))
        return _detector_problem(name, counts, config, class_count(network.metadata))
    return None


def companion_label_problem(
    companions: Mapping[str, Path], config: NvinferConfig | None, network: Network, model_file: Path
) -> str | None:
    """Returns the first problem of a companion file that is the label file of `config` or of a companion."""
    configs = [*filter(None, [config]), *_configs_among(companions)]
    # An application's files may include the config of another network, which must not be compared with this
    # model. If the companions name several models and there is no `config`, this model's is not known.
    is_first_own = bool(config) or all(_have_same_model(configs[0], each) for each in configs)
    for each in configs:
        name = posixpath.basename(each.labels or "")
        own = network if is_first_own and _have_same_model(configs[0], each) else _UNKNOWN_NETWORK
        if name in companions and (problem := label_problem(each, name, companions[name], own, model_file)):
            return problem
    return None


def _detector_problem(name: str, counts: list[int], config: NvinferConfig, classes: int | None) -> str | None:
    configured = config.integer("num-detected-classes", 0)
    expected = classes or configured
    if expected > 0 and len(counts) != expected:
        if sum(counts) == expected:
            return (
                f"{name} has {expected} labels on {counted(len(counts), 'line')}, but DeepStream reads only "
                "one label from each line for a detector. Put each label on a line of its own."
            )
        start = f"{name} has {counted(len(counts), 'label')}, but"
        if classes:
            return f"{start} the model has {_classes([classes])}. Use this model's label file."
        return f"{start} {config.name} has num-detected-classes={configured}. Correct the one that is wrong."
    if classes and configured not in (0, classes):
        return (
            f"{config.name} has num-detected-classes={configured}, but the model has {_classes([classes])}. "
            f"Set it to {classes}."
        )
    return None


def _classifier_problem(name: str, counts: list[int], classes: list[int]) -> str | None:
    # nvinfer ignores lines beyond the last output, and an output such as an embedding needs no line. The
    # order is not compared, because it is the engine's and not the file's.
    used = counts[: len(classes)]
    if not classes or (used and Counter(used) <= Counter(classes)):
        return None
    if len(counts) == sum(classes) == sum(counts):
        return (
            f"{name} has {len(counts)} lines with one label each, but DeepStream reads all the labels of a "
            "classifier's output from one line. Join them with semicolons."
        )
    labels = counted(sum(counts), "label")
    if len(counts) > 1:
        labels = f"{len(counts)} lines, with {listed([*map(str, counts)])} labels"
    return (
        f"{name} has {labels}, but the model has {_classes(classes)}. Use this model's labels, with one line "
        "for each output and semicolons between the labels."
    )


def _classes(counts: list[int]) -> str:
    text = f"{listed([*map(str, counts)])} {'class' if counts == [1] else 'classes'}"
    return text if len(counts) == 1 else f"outputs with {text}"


def _output_classes(config: NvinferConfig, network: Network, model_file: Path) -> list[int]:
    """Returns the number of classes of each output of a classifier, or nothing if that is not certain."""
    has_own_parser = "parse-classifier-func-name" in config.settings or config.is_on("output-tensor-meta")
    if network.format != ONNX or has_own_parser or network.picked_outputs:
        return []
    declared, classes = declared_tensors(model_file), []
    for name in network.outputs:
        match declared[name].sizes if name in declared else None:
            # An output with a single value may be a score for two classes.
            case [_, int(size), *rest] if size > 1 and set(rest) <= {1}:
                classes.append(size)
            case _:
                names = class_count(network.metadata)
                return [names] if names and network.metadata.get("task") == "classify" else []
    return classes


def _configs_among(companions: Mapping[str, Path]) -> Iterator[NvinferConfig]:
    for name, path in companions.items():
        if is_config(Path(name)):
            with ignoring(InputError, OSError, doing=f"reading {name} as an nvinfer config"):
                yield nvinfer_config(name, parse_groups(name, _start_of(path)))


def _have_same_model(first: NvinferConfig, second: NvinferConfig) -> bool:
    def file_names(config: NvinferConfig) -> set[str]:
        paths = map(config.settings.get, (*MODEL_KEYS, "model-engine-file"))
        return {posixpath.basename(path) for path in paths if path}

    return first is second or bool(file_names(first) & file_names(second))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LARGEST_BYTES + 1)
