"""Copies the stored files that a lab file names into a folder beside the lab file."""

import hashlib
import re
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from jetfleet.app_log import log_ignored
from jetfleet.errors import InputError, JetfleetError
from jetfleet.exchange.lab_file.schema import local_path
from jetfleet.fleet.models.add_remove import MOST_FILES
from jetfleet.models.formats.calibration_cache import read_calibration
from jetfleet.models.inputs.sample_files import find_samples, pack_samples
from jetfleet.models.version import ModelFile, Role, digest
from jetfleet.planning.setup import SetupFile
from jetfleet.store.files.blobs import describe_file
from jetfleet.store.store import Store

_PRIVATE = "private"
_LONGEST_FOLDER_NAME = 50


class ExportedFiles:
    """Chooses a path for each exported file, and copies the file there.

    `earlier` is the path in the existing lab file. It is kept if the file at that path has the same content.
    """

    def __init__(self, store: Store, lab_file: Path, is_dry_run: bool = False) -> None:
        self._is_dry_run = is_dry_run
        self._blobs = store.blobs
        self._lab_file = lab_file
        self.folder = lab_file.absolute().with_name(f"{lab_file.stem}-files")
        # Only files with these hashes may be overwritten, because the lab has a copy of them.
        self._replaceable = store.models.hashes_in_use()
        self._paths: dict[str, str] = {}
        self._in_use: set[str] = set()
        self.private: list[Path] = []

    def of_model(self, model: str, files: Sequence[ModelFile], earlier: str | None) -> str:
        """Exports the files into one folder, as ONNX external data requires.

        Returns the first file's path.
        """
        return self._path_of(self.folder / "models" / _folder_name(model), files, earlier)

    def of_setup(self, target: str, file: SetupFile, earlier: str | None) -> str:
        """Exports a set-up file and returns its path. A private file stays private, and git ignores it."""
        folder = self.folder / (_PRIVATE if file.is_private else "setup")
        stored = ModelFile(file.name, file.sha256, file.size, f"mode {file.mode}")
        text = self._path_of(folder / _folder_name(target), [stored], earlier, file.mode)
        path = local_path(self._lab_file, text)
        if path.is_relative_to(self.folder / _PRIVATE) and not self._is_dry_run:
            (self.folder / _PRIVATE / ".gitignore").write_text("*\n", encoding="ascii")
            self.private.append(path)
        return text

    def _path_of(self, folder: Path, files: Sequence[ModelFile], earlier: str | None, mode: int = 0) -> str:
        content = digest([(file.name, file.sha256, file.role) for file in files])
        if earlier and _matches_all(local_path(self._lab_file, earlier), files):
            text = earlier
        elif content in self._paths:
            text = self._paths[content]
        else:
            if not all(self._may_write(_target(folder, file), file) for file in files):
                folder = folder.with_name(f"{folder.name}-{content[:8]}")
            for file in files:
                self._write(_target(folder, file), file, mode)
            text = _target(folder, files[0]).relative_to(self.folder.parent).as_posix()
        self._paths.setdefault(content, text)
        first = local_path(self._lab_file, text)
        self._in_use.update(
            _comparable_path(each) for each in (first, *(first.parent / f.name for f in files[1:]))
        )
        return text

    def _may_write(self, path: Path, file: ModelFile) -> bool:
        if _matches(path, file):
            return True
        if _comparable_path(path) in self._in_use:
            return False
        return not path.exists() or (path.is_file() and describe_file(path).sha256 in self._replaceable)

    def _write(self, path: Path, file: ModelFile, mode: int) -> None:
        if self._is_dry_run or _matches(path, file):
            return
        if not self._may_write(path, file):
            raise InputError(
                f"{path} has been changed since it was exported. Move it to another place, and export again."
            )
        if not self._blobs.is_intact(file.sha256):
            raise JetfleetError(f"The lab's copy of {file.name} is damaged or missing. Add that file again.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as name:
            made = Path(name) / "made"
            if file.role in MOST_FILES:
                with zipfile.ZipFile(self._blobs.path(file.sha256)) as archive:
                    archive.extractall(made)
            else:
                shutil.copyfile(self._blobs.path(file.sha256), made)
            if mode:
                made.chmod(mode & 0o755)
            made.replace(path)


def _folder_name(name: str) -> str:
    return re.sub(r"[^\w@+-]", "_", name)[:_LONGEST_FOLDER_NAME]


def _comparable_path(path: Path) -> str:
    """Returns the path in a form that also compares correctly on a file system that ignores case."""
    return str(path.resolve()).casefold()


def _target(folder: Path, file: ModelFile) -> Path:
    path = folder / (file.role.replace(" ", "-") if file.role in MOST_FILES else file.name)
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(
            f"The stored file {file.name!r} would be written outside {folder}. Add that file again."
        )
    return path


def _matches_all(path: Path, files: Sequence[ModelFile]) -> bool:
    first, *others = files
    # The name of a set-up file or a companion file is part of what is approved.
    is_named_right = (first.role in list(Role) and first.role != Role.COMPANION) or path.name == first.name
    return (
        is_named_right
        and _matches(path, first)
        and all(_matches(path.parent / each.name, each) for each in others)
    )


def _matches(path: Path, file: ModelFile) -> bool:
    """Says whether adding `path` to the lab would store the same content as `file`."""
    try:
        if file.role == Role.CALIBRATION_CACHE:
            return hashlib.sha256(read_calibration(path)).hexdigest() == file.sha256
        if file.role in MOST_FILES:
            with TemporaryFile() as packed:
                pack_samples(find_samples(path), MOST_FILES[Role(file.role)], packed)
                packed.seek(0)
                return hashlib.file_digest(packed, "sha256").hexdigest() == file.sha256
    except InputError as error:
        log_ignored(error, f"comparing {path} with the stored {file.name}")
        return False
    return path.is_file() and path.stat().st_size == file.size and describe_file(path).sha256 == file.sha256
