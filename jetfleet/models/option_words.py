"""Describes a model's options, and the changes between two versions, in plain words."""

from collections.abc import Mapping
from typing import Any

from jetfleet.models.network import FORMAT_NAMES
from jetfleet.models.option_declaration import Option
from jetfleet.models.option_kinds import Number, option_text
from jetfleet.models.options import OPTIONS
from jetfleet.models.shape_text import ShapeRange
from jetfleet.models.version import ModelVersion, Role
from jetfleet.text import size_text

_NAMES = {"dla_core": "runs on", "workspace_mb": "workspace", "compare": "comparison of outputs"}
_UNSET = {"workspace_mb": "automatic", "builder": "automatic", "batch": "1"}
# These changes are clear without the option's name.
_UNNAMED_CHANGES = ("precision", "dla_core")


def precision_text(model: ModelVersion) -> str:
    """Returns a text such as `FP16`. A Neo archive has no precision, so its format stands in."""
    return (model.engine_precision or "").upper() or FORMAT_NAMES[model.network.format]


def shape_words(shape: ShapeRange) -> str:
    """Returns the sizes, each as a number or a range. It names a usual size that is not the largest."""

    def size_words(least: int, usual: int, most: int) -> str:
        span = str(most) if least == most else f"{least}–{most}"
        return span if usual == most else f"{span} (usually {usual})"

    return " × ".join(map(size_words, *shape)) or "scalar"


def chosen_settings(model: ModelVersion) -> list[tuple[str, str]]:
    """Returns a name and a value for each option that is not at its default, and for each attached file."""
    options = [(_name(option), _value(option, value)) for option, value in model.options.chosen().items()]
    # jetfleet gives its own names to the files that it packs or converts.
    named = [(file.role, file.name) for file in model.files_as(Role.WEIGHTS, Role.PLUGIN)]
    named += [("companion file", file.name) for file in model.files_as(Role.COMPANION)]
    packed = model.files_as(Role.CALIBRATION_CACHE, Role.CALIBRATION_DATA, Role.SAMPLES, Role.MEAN_IMAGE)
    return [*options, *named, *((file.role, size_text(file.size)) for file in packed)]


def options_text(options: Mapping[str, Any]) -> str:
    """Describes the options of an assignment, such as `INT8, DLA 0, batch 4`."""
    values = ((option, _value(option, options[name])) for name, option in OPTIONS.items() if name in options)
    is_clear = (*_UNNAMED_CHANGES, "shapes")
    return ", ".join(text if each.name in is_clear else f"{_name(each)} {text}" for each, text in values)


def plain_changes(earlier: ModelVersion, version: ModelVersion) -> list[str]:
    """Lists what changed, such as `new file`, `FP32 → FP16` and `batch 1 → 4`."""
    changes = [text for role in Role if (text := _file_change(earlier, version, role))]
    batch_change = _batch_change(earlier, version)
    for name, option in OPTIONS.items():
        old, new = getattr(earlier.options, name), getattr(version.options, name)
        if name == "shapes":
            changes += _shape_changes(earlier, version, has_new_batch=bool(batch_change))
        elif name == "batch" and batch_change:
            changes.append(batch_change)
        elif old != new:
            changes.append(_option_change(option, old, new))
    return changes or (["shapes written out"] if earlier.options.shapes != version.options.shapes else [])


def _name(option: Option) -> str:
    return _NAMES.get(option.name, option.label)


def _value(option: Option, value: Any) -> str:
    if option.name == "precision":
        return str(value).upper()
    if option.name == "dla_core":
        return "GPU" if value is None else f"DLA {value}"
    if isinstance(value, bool):
        return "on" if value else "off"
    if value in (None, [], {}):
        return _UNSET.get(option.name, "default")
    if isinstance(value, dict):
        return "; ".join(f"{name}: {shape_words(shape)}" for name, shape in value.items())
    unit = option.kind.unit if isinstance(option.kind, Number) else ""
    return f"{option_text(value)} {unit}".rstrip()


def _option_change(option: Option, old: Any, new: Any) -> str:
    if isinstance(new, bool):
        return f"{_name(option)} {_value(option, new)}"
    change = f"{_value(option, old)} → {_value(option, new)}"
    return change if option.name in _UNNAMED_CHANGES else f"{_name(option)} {change}"


def _file_change(earlier: ModelVersion, version: ModelVersion, role: Role) -> str | None:
    old, new = (each.contents_as(role) for each in (earlier, version))
    if old == new:
        return None
    if role == Role.COMPANION:
        gone = dict(old).keys() - dict(new).keys()
        changed = [f"new {name}" for name, sha256 in new if (name, sha256) not in old]
        return ", ".join([*changed, *(f"{name} removed" for name in sorted(gone))])
    what = "file" if role == Role.MODEL else role.value
    return f"new {what}" if new else f"{what} removed"


def _batch_change(earlier: ModelVersion, version: ModelVersion) -> str | None:
    """The batch of an ONNX model may come from its file, its shapes or its batch option."""
    return f"batch {earlier.batch} → {version.batch}" if earlier.batch != version.batch else None


def _shape_changes(earlier: ModelVersion, version: ModelVersion, has_new_batch: bool) -> list[str]:
    changes = []
    for name, new in version.shapes.items():
        old = earlier.shapes.get(name)
        if old is None or old == new:
            continue
        is_only_batch = [sizes[1:] for sizes in old] == [sizes[1:] for sizes in new]
        # The batch's own change says enough, unless the engine takes a larger batch than it is timed with.
        if not (has_new_batch and is_only_batch and new[1] == new[2]):
            changes.append(f"{name} {shape_words(old)} → {shape_words(new)}")
    return changes
