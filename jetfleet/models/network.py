"""What jetfleet keeps of a model file's contents, so that only `model add` has to parse it."""

from dataclasses import dataclass, field

# None stands for a dimension that the model leaves free.
Dimensions = list[int | None]


@dataclass(frozen=True)
class Network:
    format: str
    inputs: dict[str, Dimensions]
    opset: int | None = None
    quantized: bool = False
    half_precision: bool = False
    side_files: list[str] = field(default_factory=list)

    @property
    def dynamic_inputs(self) -> dict[str, Dimensions]:
        return {name: dimensions for name, dimensions in self.inputs.items() if None in dimensions}


def dimensions_text(dimensions: "Dimensions | list[int]") -> str:
    return "x".join("?" if size is None else str(size) for size in dimensions) or "scalar"
