"""Stores and checks a version's companion files, which are installed beside its engine."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from posixpath import dirname

from jetfleet.errors import InputError
from jetfleet.models.formats.deepstream import NvinferConfig
from jetfleet.models.version import ModelFile, ModelVersion, Role
from jetfleet.planning.assignments import paths_by_board
from jetfleet.store.files.blobs import Blobs
from jetfleet.store.store import Store
from jetfleet.text import listed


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


def shared_companion_notes(store: Store, version: ModelVersion) -> list[str]:
    """Warns if another model has a companion file with the same name, in the same folder of some board."""
    names = dict(version.contents_as(Role.COMPANION))
    rivals = [
        other
        for other in (store.models.all() if names else [])
        if other.name != version.name and names.keys() & dict(other.contents_as(Role.COMPANION))
    ]
    if not rivals:
        return []
    boards = store.boards.all()
    paths, notes = paths_by_board(boards, [version, *rivals], store.assignments.all()), []
    for other in rivals:
        folders = ((board, [paths[board.id].get(each.name) for each in (version, other)]) for board in boards)
        shared = [
            board.name
            for board, (ours, theirs) in folders
            if ours and theirs and dirname(ours) == dirname(theirs)
        ]
        name = min(names.keys() & dict(other.contents_as(Role.COMPANION)))
        if shared:
            notes.append(
                f"On {listed(shared)}, {version.name} and {other.name} both have {name} in one folder. "
                "Neither can be installed or rolled back with other content in that file. Rename it, or "
                "put one engine in another folder."
            )
    return notes


def _architecture(path: Path) -> str | None:
    from jetfleet.models.binaries.elf import architecture_in

    with path.open("rb") as file:
        return architecture_in(file)
