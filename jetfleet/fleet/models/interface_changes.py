"""Finds the changes of a model's inputs and outputs that an application would notice."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from jetfleet.errors import InputError
from jetfleet.fleet.models.interface import SIZE_SEPARATOR, Tensor, read_interface
from jetfleet.models.version import ModelVersion, Role
from jetfleet.store.files.blobs import Blobs


class NewInterfaceError(InputError):
    """A new version has other inputs or outputs, so it was not added. `changes` lists the differences."""

    def __init__(self, model: str, changes: list[str], outcome: str = "Nothing was changed.") -> None:
        self.model, self.changes = model, changes
        self.heading = f"The new file of {model} has other inputs or outputs than the version before:"
        lines = "".join(f"\n  {change}" for change in changes)
        super().__init__(
            f"{self.heading}{lines}\n{outcome} If your application is ready for this, repeat this "
            "with --new-interface (in Python, new_interface=True)."
        )

    @property
    def listing(self) -> str:
        """The heading and the changes, without the advice."""
        return "\n• ".join([self.heading, *self.changes])


def interface_changes(
    blobs: Blobs, earlier: ModelVersion, version: ModelVersion, given: Mapping[str, Any]
) -> list[str]:
    """Describes the differences that come from a new file, apart from those that `given` asks for."""
    if earlier.contents_as(Role.MODEL) == version.contents_as(Role.MODEL):
        return []
    (old_inputs, old_outputs), (new_inputs, new_outputs) = (
        read_interface(blobs, each) for each in (earlier, version)
    )
    # A batch size changes the outputs too.
    skipped = int(earlier.batch != version.batch and bool(given.get("batch") or given.get("shapes")))
    changes = [*_differences("input", old_inputs, new_inputs, skipped, given.get("shapes", ()))]
    if not given.get("outputs"):
        changes += _differences("output", old_outputs, new_outputs, skipped, ())
    return changes


def _differences(
    kind: str, old: list[Tensor], new: list[Tensor], skipped_sizes: int, resized: Collection[str]
) -> Iterator[str]:
    before, after = ({tensor.name: tensor for tensor in tensors} for tensors in (old, new))
    # The inputs and outputs of an encrypted file are not known.
    if not (before and after):
        return
    yield from (
        f"The {kind} {_described(each)} is gone." for name, each in before.items() if name not in after
    )
    yield from (
        f"The {kind} {_described(each)} is new." for name, each in after.items() if name not in before
    )
    if before.keys() == after.keys() and [*before] != [*after]:
        yield f"The {kind}s come in another order: {', '.join(before)} → {', '.join(after)}."
    for name in (name for name in before if name in after):
        one, other = before[name], after[name]
        if one.type and other.type and one.type != other.type:
            yield f"The {kind} {name} changes its type: {one.type} → {other.type}."
        if name not in resized and _sizes_differ(one, other, skipped_sizes, kind == "output"):
            yield f"The {kind} {name} changes its shape: {one.shape} → {other.shape}."


def _sizes_differ(one: Tensor, other: Tensor, skipped: int, has_named_sizes: bool) -> bool:
    if not (one.shape and other.shape):
        return False
    old, new = (each.shape.split(SIZE_SEPARATOR)[skipped:] for each in (one, other) if each.shape)
    # An output's free size has a name, which says nothing about its value.
    return len(old) != len(new) or any(
        a != b and (not has_named_sizes or (a.isdigit() and b.isdigit()))
        for a, b in zip(old, new, strict=True)
    )


def _described(tensor: Tensor) -> str:
    return f"{tensor.name} ({tensor.shape})" if tensor.shape else tensor.name
