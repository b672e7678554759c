"""Downloads the engine that is installed on a board."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from jetfleet.boards.board import Board
from jetfleet.boards.status import read_engine
from jetfleet.errors import BoardError, InputError
from jetfleet.fleet.files.engine_cache import fetch_file
from jetfleet.fleet.lab import Lab
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import destination
from jetfleet.ssh.agent import protocol
from jetfleet.store.files.blobs import describe_file
from jetfleet.text import command_text


@dataclass(frozen=True)
class Pulled:
    """An engine that was downloaded. `version` is None if this data folder has no record of its install."""

    board: str
    model: str
    version: int | None
    engine_path: str
    file: str
    sha256: str
    size: int


def pull_engine(lab: Lab, model: ModelVersion, board: Board, file: Path, overwrite: bool) -> Pulled:
    """Writes the engine to `file`, or into it if that is a folder. The file appears whole or not at all."""
    path = destination(model, board, lab.store.assignments.of(board))
    file = file / path.rpartition("/")[2] if file.is_dir() else file
    if not file.parent.is_dir():
        raise InputError(f"The folder {file.parent} does not exist. Create it, or choose another file.")
    engine = read_engine(lab.link(board.id).agent().call(protocol.InspectEngine(path=path, known={})))
    if not engine.sha256:
        sync = command_text("sync", board.name, "--model", model.name)
        raise BoardError(f"{board.name} has no engine of {model.name} at {path}. To install one, run {sync}.")
    if not (file.is_file() and describe_file(file).sha256 == engine.sha256):
        if file.exists() and not overwrite:
            raise InputError(
                f"{file} exists, and is not this engine. Choose another file, or use --overwrite."
            )
        with TemporaryDirectory(dir=file.parent, prefix=".jetfleet-") as folder:
            fetch_file(lab, board.id, engine.target, engine.sha256, engine.size, Path(folder) / "engine")
            (Path(folder) / "engine").replace(file)
    is_known = engine.job and lab.store.builds.has(engine.job)
    version = lab.store.builds.get(engine.job).engine_version if engine.job and is_known else None
    return Pulled(board.name, model.name, version, engine.target, str(file), engine.sha256, engine.size)
