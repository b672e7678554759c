"""Stores and checks a version's companion files, which are installed beside its engine."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jetfleet.errors import InputError
from jetfleet.models.formats.deepstream import NvinferConfig
from jetfleet.models.version import ModelFile, ModelVersion, Role
from jetfleet.store.files.blobs import Blobs


def store_companions(blobs: Blobs, paths: Sequence[Path]) -> list[ModelFile]:
    """Stores the files, in the order of their names. A file that is given twice counts once."""
    files = []
    for path in dict.fromkeys(paths):
        if not path.is_file():
            problem = (
                "is a folder. Give each of its files" if path.is_dir() else "does not exist. Check its path"
            )
            raise InputError(f"The companion file {path} {problem}.")
        files.append(
            replace(blobs.add(path, path.name), role=Role.COMPANION, architecture=_architecture(path))
        )
    return sorted(files, key=lambda file: file.name)


def check_labels(blobs: Blobs, version: ModelVersion, config: NvinferConfig | None) -> None:
    """Raises InputError if a companion file is a DeepStream label file that does not suit the model."""
    if companions := {file.name: blobs.path(file.sha256) for file in version.files_as(Role.COMPANION)}:
        from jetfleet.fleet.models.labels import companion_label_problem

        model_file = blobs.path(version.files[0].sha256)
        if problem := companion_label_problem(companions, config, version.network, model_file):
            raise InputError(problem)


def _architecture(path: Path) -> str | None:
    from jetfleet.models.binaries.elf import architecture_in

    with path.open("rb") as file:
        return architecture_in(file)
