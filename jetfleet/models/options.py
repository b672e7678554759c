"""What the user asks of a model's engine."""

import posixpath
import re
from dataclasses import dataclass, field, fields
from typing import Any

from jetfleet.errors import InputError
from jetfleet.models.shapes import ShapeRange, range_text

PRECISIONS = ("fp32", "fp16", "int8")


@dataclass(frozen=True)
class BuildOptions:
    precision: str = "fp16"
    shapes: dict[str, ShapeRange] = field(default_factory=dict)
    # None fits it to the board's free memory.
    workspace_mb: int | None = None
    extra_arguments: list[str] = field(default_factory=list)
    engine_path: str | None = None

    def check(self) -> None:
        if self.precision not in PRECISIONS:
            raise InputError(f"{self.precision!r} is not a precision; use {', '.join(PRECISIONS)}.")
        if self.workspace_mb is not None and not 0 < self.workspace_mb <= 1 << 20:
            raise InputError(f"A workspace of {self.workspace_mb} MB is not possible; give megabytes.")
        if self.engine_path is not None:
            checked_board_path(self.engine_path, "an engine path")

    def engine_path_for(self, model_name: str) -> str:
        """`~` is left for the board to expand."""
        default = f"~/jetfleet/engines/{model_name.replace('/', '%2F')}.engine"
        return _tidied(self.engine_path or default)

    def changes_from(self, earlier: "BuildOptions") -> list[str]:
        changes = []
        for option in fields(self):
            old, new = getattr(earlier, option.name), getattr(self, option.name)
            if old != new:
                label = option.name.replace("_mb", " (MB)").replace("_", " ")
                changes.append(f"{label}: {_option_text(old)} → {_option_text(new)}")
        return changes


def checked_board_path(path: str, kind: str) -> str:
    if not (path.startswith(("/", "~/")) and path.isprintable() and posixpath.basename(path).strip(".")):
        raise InputError(f"{path!r} is not {kind}; give a file on the board, starting with / or ~/.")
    return _tidied(path)


def _tidied(path: str) -> str:
    return re.sub(r"/(\.?/)+", "/", path)


def _option_text(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{name}={range_text(shape)}" for name, shape in value.items()]
    if isinstance(value, list):
        value = " ".join(value)
    return str(value or "default")
