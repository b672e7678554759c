"""Opens the file that the user adds as a model: a model file, an nvinfer config or a deepstream-app config.

The file may be on this computer or on a board.
"""

import hashlib
import os
import posixpath
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from jetfleet.app_log import ignoring
from jetfleet.boards.board import Board
from jetfleet.errors import InputError, JetfleetError
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.add_remove import Attachments
from jetfleet.fleet.models.app_overrides import override_notes
from jetfleet.fleet.models.model_source import ModelSource
from jetfleet.fleet.models.source_files import BoardFiles, ConfigText, DesktopFiles, SourceFiles
from jetfleet.models.bad_downloads import check_download
from jetfleet.models.formats.calibration_cache import read_calibration
from jetfleet.models.formats.deepstream import MODEL_KEYS, NvinferConfig, nvinfer_config
from jetfleet.models.formats.deepstream_app import AppConfig, Gie, app_config
from jetfleet.models.formats.deepstream_syntax import parse_groups, quotes_advice
from jetfleet.models.formats.detect import inspect_model, is_config
from jetfleet.models.network import CAFFE, ETLT
from jetfleet.models.user_overrides import CALIBRATION, MODEL, WEIGHTS
from jetfleet.store.files.blobs import describe_file


class NoModelFileError(InputError):
    """A config names no model file, or one that does not exist. The user can give the file instead."""


class SourceFile:
    """The file that the user gave. `source` reads one of its networks."""

    def __init__(self, files: SourceFiles, path: str) -> None:
        self.name = posixpath.basename(path)
        self._files, self._path = files, path
        self._text = files.read_config(path) if is_config(Path(path)) else None
        self._groups = parse_groups(self.name, self._text.content) if self._text else {}
        self.app: AppConfig | None = app_config(self.name, self._groups)

    @classmethod
    def on_desktop(cls, path: Path) -> "SourceFile":
        if is_config(path):
            check_download(path, "a model or a DeepStream config")
        return cls(DesktopFiles(), path.as_posix())

    @property
    def gies(self) -> list[str]:
        """The groups of a deepstream-app config that run a network. Any other file has none."""
        return [each.group for each in self.app.gies] if self.app else []

    def source(self, gie: str | None = None, model_file: Path | None = None) -> ModelSource:
        """Reads the network of the group `gie`, or the first one. `model_file` replaces its model."""
        if gie and not self.app:
            raise InputError(f"{self.name} is not a deepstream-app config, so it has no group to choose.")
        if self._text is None:
            if model_file:
                raise InputError(f"{self.name} is not a DeepStream config. Give only one model file.")
            return ModelSource(path := self._files.local_model(self._path), inspect_model(path))
        if self.app:
            source = self._of_group(self._text, self.app.gie(gie), model_file)
        else:
            config = nvinfer_config(self.name, self._groups)
            source = _from_config(self._files, self._text.folder, config, model_file)
            source = replace(source, notes=override_notes(self._files, self._text, config))
        folder = self._text.board_folder
        return replace(source, options=source.options | {"config_folder": folder}) if folder else source

    def _of_group(self, app: ConfigText, gie: Gie, model_file: Path | None) -> ModelSource:
        text = self._files.read_config(posixpath.join(app.folder, gie.config_file))
        if text is None:
            advice = quotes_advice(gie.config_file) or (
                "Put the file there, or add the config from a board that has the file, as BOARD:PATH."
            )
            raise InputError(
                f"The group [{gie.group}] of {self.name} names the config {gie.config_file}, which does not "
                f"exist. {advice}"
            )
        name = posixpath.basename(gie.config_file)
        config = nvinfer_config(name, parse_groups(name, text.content))
        inner_folder = _inner_folder(app, gie, text)
        source = _from_config(
            self._files, text.folder, config, model_file, gie.applied_to(config, inner_folder)
        )
        return replace(source, gie=gie.group, inner_folder=inner_folder)


@contextmanager
def open_file(
    lab: Lab, text: str, log_in: Callable[[Board], object] = lambda board: None
) -> Iterator[SourceFile]:
    """Opens `text`, which is a local path or BOARD:PATH. Downloaded files are deleted afterwards."""
    path = Path(os.path.expanduser(text))
    board = next((each for each in lab.store.boards.all() if text.startswith(f"{each.name}:")), None)
    if board is None or path.exists():
        yield SourceFile.on_desktop(path)
        return
    log_in(board)
    with ExitStack() as cleanup:
        files, there = BoardFiles(lab, board, cleanup), text[len(board.name) + 1 :]
        if not (real_path := files.real_path(there)):
            raise InputError(f"{board.name} has no file {there} that this account can read. Check the path.")
        yield SourceFile(files, there if is_config(Path(there)) else real_path)


def _inner_folder(app: ConfigText, gie: Gie, inner: ConfigText) -> str:
    """Returns the path from the application config's folder to the nvinfer config's folder."""
    # The links on this computer say nothing about the boards, so only a board's links are followed.
    if inner.board_folder is None:
        folder = posixpath.dirname(gie.config_file)
    else:
        folder = inner.folder if gie.config_file[0] == "/" else posixpath.relpath(inner.folder, app.folder)
    return "" if folder == "." else folder


def _from_config(
    files: SourceFiles,
    folder: str,
    config: NvinferConfig,
    model_file: Path | None,
    overridden: NvinferConfig | None = None,
) -> ModelSource:
    """Reads the files of the nvinfer config in `folder`. `overridden` has the application's overrides."""

    def existing(name: str | None) -> Path | None:
        path = files.local_file(posixpath.join(folder, name)) if name else None
        return path if path and path.exists() else None

    path = model_file or _model_of(files, folder, config)
    network, config = inspect_model(path), overridden or config
    attachments = Attachments(
        weights=existing(config.weights) if network.format == CAFFE else None,
        calibration=existing(config.calibration),
        mean_image=existing(config.mean_image),
        key=config.key if network.format == ETLT else None,
    )
    options = config.options(network)
    lacks_scales = options["precision"] == "int8" and not (attachments.calibration or network.quantized)
    if lacks_scales:
        options["precision"] = "fp16"
    hashes, labels = _hashes(path, attachments), _label_file(files, folder, config)
    return ModelSource(path, network, config, options, attachments, hashes, lacks_scales, label_file=labels)


def _label_file(files: SourceFiles, folder: str, config: NvinferConfig) -> Path | None:
    # The build does not need the labels, so a file that cannot be read must not stop the work.
    with ignoring(JetfleetError, OSError, doing=f"reading the label file of {config.name}"):
        if config.labels and (path := files.local_file(posixpath.join(folder, config.labels))).is_file():
            return path
    return None


def _model_of(files: SourceFiles, folder: str, config: NvinferConfig) -> Path:
    name = config.model or config.model_in_engine_name
    if name and (path := files.local_model(posixpath.join(folder, name))).exists():
        return path
    if config.model:
        advice = quotes_advice(config.model) or (
            "Put the file there, give the model file (--model-file), or add the config from a board that has "
            "it, as BOARD:PATH."
        )
        raise NoModelFileError(
            f"{config.name} names the model {config.model}, which does not exist. {advice}"
        )
    if config.settings.keys() & {"custom-network-config", "model-file"}:
        advice = "Export the model to ONNX, and set onnx-file in the config or give that file"
    else:
        advice = "Give the model file that its engine is built from"
    raise NoModelFileError(
        f"{config.name} names no model that jetfleet can build ({', '.join(MODEL_KEYS)}). "
        f"{advice} (--model-file)."
    )


def _hashes(model: Path, attachments: Attachments) -> dict[str, str]:
    """Returns the hashes that these files get when they are stored.

    An unreadable attachment is skipped here. It causes an error later if it is used.
    """
    hashes = {MODEL: describe_file(model).sha256}
    if attachments.weights:
        with ignoring(OSError, doing="hashing the weights"):
            hashes[WEIGHTS] = describe_file(attachments.weights).sha256
    if attachments.calibration:
        with ignoring(OSError, InputError, doing="hashing the calibration cache"):
            hashes[CALIBRATION] = hashlib.sha256(read_calibration(attachments.calibration)).hexdigest()
    return hashes
