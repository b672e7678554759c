"""Applies the options of an assignment to a version of a model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from jetfleet.models.option_rules import check_against_network, fitted_options
from jetfleet.models.version import ModelVersion, files_in_use


@dataclass(frozen=True, kw_only=True)
class AssignedVersion(ModelVersion):
    """A version with the options and the files that apply on some boards. It is never stored."""

    original: ModelVersion
    overrides: Mapping[str, Any]

    @property
    def stored(self) -> ModelVersion:
        return self.original

    @property
    def own_options(self) -> Mapping[str, Any]:
        return self.overrides


def with_options(version: ModelVersion, own_options: Mapping[str, Any]) -> ModelVersion:
    """Returns the version as it is built with an assignment's options. Raises InputError for a misfit."""
    version = version.stored
    options = fitted_options(version.network, version, own_options) if own_options else version.options
    files = files_in_use(version.files, options)
    if not own_options and files == version.files:
        return version
    assigned = AssignedVersion(
        *(version.name, version.number, files, version.network, options),
        *(version.state, version.canary_targets),
        original=version,
        overrides=own_options,
    )
    check_against_network(assigned)
    return assigned


def layered(layers: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Combines sets of options, of which the last has the highest priority. Shapes combine by input."""
    combined: dict[str, Any] = {}
    for layer in layers:
        shapes = {"shapes": combined.get("shapes", {}) | layer["shapes"]} if "shapes" in layer else {}
        combined |= {**layer, **shapes}
    return combined
