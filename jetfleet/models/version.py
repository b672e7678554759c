"""One unchanging state of a model: its files and its options."""

import hashlib
import json
from dataclasses import dataclass

from jetfleet.models.network import Network
from jetfleet.models.options import BuildOptions

CALIBRATION_NAME = "jetfleet-calibration.cache"


@dataclass(frozen=True)
class ModelFile:
    """`name` is relative to the model's folder, with forward slashes."""

    name: str
    sha256: str
    size: int


@dataclass(frozen=True)
class Parcel:
    """Files that go to a board together, into one folder: a model's, or an engine, or a timing cache."""

    label: str
    files: list[ModelFile]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def folder_name(self) -> str:
        """Parcels with the same files share it."""
        return digest([(file.name, file.sha256) for file in self.files])[:16]


@dataclass(frozen=True)
class ModelVersion:
    name: str
    number: int
    # The model itself comes first.
    files: list[ModelFile]
    network: Network
    options: BuildOptions

    @property
    def parcel(self) -> Parcel:
        return Parcel(self.name, self.files)

    @property
    def size(self) -> int:
        return self.parcel.size

    @property
    def calibration(self) -> ModelFile | None:
        return next((file for file in self.files if file.name == CALIBRATION_NAME), None)

    @property
    def timing_only(self) -> bool:
        """trtexec makes up INT8 scales that it is not given: the engine passes, and computes garbage."""
        return self.options.precision == "int8" and not (self.calibration or self.network.quantized)

    @property
    def engine_path(self) -> str:
        return self.options.engine_path_for(self.name)


def timing_only_text(model: ModelVersion) -> str:
    return (
        f"{model.name} is INT8 with no calibration cache and no Q/DQ nodes, so its engine would compute "
        "garbage; give it a calibration cache, or run a trial build for the timing alone."
    )


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
