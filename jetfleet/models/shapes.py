"""The sizes that an engine accepts for a model's dynamic inputs."""

import re
from collections.abc import Iterable, Mapping

from jetfleet.errors import InputError
from jetfleet.models.network import Dimensions, Network, dimensions_text

# Smallest, usual and largest.
ShapeRange = list[list[int]]


def parse_shapes(texts: Iterable[str]) -> dict[str, ShapeRange]:
    """Reads `INPUT=MIN[,OPT,MAX]`."""
    shapes: dict[str, ShapeRange] = {}
    for text in texts:
        name, _, sizes = text.rpartition("=")
        parts = [part.strip().lower().replace("×", "x") for part in sizes.split(",")]
        well_formed = all(re.fullmatch(r"[1-9]\d{0,8}(x[1-9]\d{0,8})*", part) for part in parts)
        if not name or len(parts) not in (1, 3) or not well_formed:
            raise InputError(
                f"{text!r} is not a shape; write INPUT=1x3x224x224, "
                "or INPUT=MIN,OPT,MAX such as images=1x3x224x224,4x3x224x224,8x3x224x224."
            )
        if name in shapes:
            raise InputError(f"The input {name!r} is given two shapes; keep one.")
        shapes[name] = [[int(size) for size in part.split("x")] for part in parts] * (3 // len(parts))
    return shapes


def range_text(shape: ShapeRange) -> str:
    return ",".join(map(dimensions_text, shape[:1] if shape[0] == shape[2] else shape))


def fits(shape: ShapeRange, dimensions: Dimensions) -> bool:
    return all(
        len(sizes) == len(dimensions)
        and all(fixed in (None, size) for size, fixed in zip(sizes, dimensions, strict=True))
        for sizes in shape
    )


def default_range(dimensions: Dimensions) -> ShapeRange | None:
    """Left alone, trtexec sets every free size to 1 and passes. That is fair for the batch only."""
    return None if None in dimensions[1:] else [[size or 1 for size in dimensions]] * 3


def engine_shapes(network: Network, given: Mapping[str, ShapeRange]) -> dict[str, ShapeRange]:
    """A range for every dynamic input and for no other, since trtexec refuses shapes for a static model."""
    for name, shape in given.items():
        _check(network, name, shape)
    shapes = {}
    for name, dimensions in network.dynamic_inputs.items():
        if "," in name:
            raise InputError(f"trtexec cannot be given a shape for {name!r}; export it without the comma.")
        shape = given.get(name) or default_range(dimensions) or []
        if not shape:
            raise InputError(
                f"The input {name!r} has free sizes ({dimensions_text(dimensions)}); "
                f"give it a shape, {name}={dimensions_text(dimensions)} with a number for each '?'."
            )
        shapes[name] = shape
    return shapes


def _check(network: Network, name: str, shape: ShapeRange) -> None:
    if name not in network.inputs:
        names = ", ".join(map(repr, network.inputs))
        raise InputError(f"The model has no input {name!r}; use one of {names}.")
    if not fits(shape, network.inputs[name]):
        raise InputError(
            f"The shape {range_text(shape)} does not fit the input {name!r}, "
            f"which is {dimensions_text(network.inputs[name])}; change only the sizes marked '?'."
        )
    if any(not least <= usual <= most for least, usual, most in zip(*shape, strict=True)):
        raise InputError(f"The shapes of {name!r} are out of order; write the smallest, usual and largest.")
