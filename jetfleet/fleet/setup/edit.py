"""Previews and applies edits to the set-ups of boards and tags. A preview stores nothing."""

import sys
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jetfleet.app_log import log
from jetfleet.boards.board import Board
from jetfleet.builders.tensorrt.tao_converter import CONVERTER_PATH
from jetfleet.errors import InputError, JetfleetError
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.assignments import targets_of
from jetfleet.fleet.parallel import for_each
from jetfleet.fleet.setup.apply import apply_setup, pending_changes
from jetfleet.models.bad_downloads import check_download
from jetfleet.models.binaries.source_archives import inspect_cmake, inspect_sources
from jetfleet.models.options import checked_board_path
from jetfleet.planning.application import is_down
from jetfleet.planning.plugin_library import is_needed
from jetfleet.planning.setup import (
    Archive,
    Setup,
    SetupFile,
    needs_root,
    setup_of,
    without_service_checks,
)
from jetfleet.planning.setup_changes import Change, stop_start_texts
from jetfleet.store.files.blobs import describe_file
from jetfleet.text import command_text, did_you_mean

_FILE_PATH = "a path for a file"


@dataclass(frozen=True)
class SetupEdit:
    """The changes that the user wants to make to the set-ups of some boards or tags."""

    # Board names and @tags.
    names: Sequence[str]
    # New values for fields of Setup. None removes a setting, which undoes it on the board.
    given: Mapping[str, Any] = field(default_factory=dict)
    # The local file for each path on the board. None removes that path from the set-up.
    files: Mapping[str, Path | None] = field(default_factory=dict)
    # The file on this computer for `oss_plugins` or `cmake`.
    archives: Mapping[str, Path] = field(default_factory=dict)


@dataclass(frozen=True)
class BoardPreview:
    """What an edit would change on one board."""

    board: Board
    changes: list[Change] = field(default_factory=list)
    # What will be different during builds.
    notes: list[str] = field(default_factory=list)
    needs_root: bool = False
    problem: str | None = None

    @property
    def texts(self) -> list[str]:
        return [*map(_preview_text, self.changes), *self.notes]

    @property
    def lines(self) -> list[str]:
        return [*self.texts, *filter(None, [self.problem])] or ["Nothing changes on the board."]


def _preview_text(change: Change) -> str:
    text = change.proposal
    if change.awaits_approval:
        text += ", once you have approved it"
    if change.is_conflict:
        text += ", if you overwrite the board's newer set-up with --take-over"
    return text


def preview_edit(lab: Lab, edit: SetupEdit) -> list[BoardPreview]:
    """Scans each affected board, and returns what the edit would change on it."""
    before = lab.store.setups.all()
    after = before | _edited(lab, edit)
    _check_has_application(lab, edit, after)

    def preview(board: Board) -> BoardPreview:
        old, new = setup_of(board, before), setup_of(board, after)
        notes = stop_start_texts(new) if old.stop_start_hooks() != new.stop_start_hooks() else []
        try:
            lab.link(board.id).scan()
            changes = pending_changes(lab, board.id, after)
        except JetfleetError as error:
            return BoardPreview(
                board, notes=notes, problem=f"{error} The board's next sync applies the set-up."
            )
        if not new.start_command and is_down(lab.store.boards.get(board.id), before):
            notes.append(
                "The application is down. After this change, jetfleet will not start it or report its state"
            )
        if "oss_plugins" in edit.archives and board.stack.tensorrt and not is_needed(board):
            notes.append(f"TensorRT {board.stack.tensorrt} already includes the open-source plugins")
        is_root = any(change.needs_root and not change.obstacle for change in changes) or bool(
            notes and needs_root(new.stop_start_hooks())
        )
        return BoardPreview(board, changes, notes, is_root)

    return [each for each in for_each(boards_of(lab, edit), preview) if isinstance(each, BoardPreview)]


def _check_has_application(lab: Lab, edit: SetupEdit, after: Mapping[str, Setup]) -> None:
    """Raises if the edit gives a health or log command to a board whose application jetfleet cannot start."""
    if edit.given.get("health_command") or edit.given.get("log_command"):
        for board in boards_of(lab, edit):
            if not setup_of(board, after).start_command:
                raise InputError(
                    f"jetfleet checks an application after it has started it, but {board.name} has no stop "
                    "and "
                    "start commands. Give them too (--stop and --start), or give a systemd unit (--service)."
                )


def check_possible(previews: Sequence[BoardPreview]) -> None:
    """Raises if a change is impossible. One that only needs approval or --take-over does not count."""
    for change in (change for preview in previews for change in preview.changes):
        if change.is_blocking and not (change.awaits_approval or change.is_conflict):
            raise InputError(change.obstacle)


def left_in_place(lab: Lab, edit: SetupEdit) -> list[str]:
    """Returns a warning for each item that the edit is meant to remove but does not."""
    paths = [checked_board_path(path, _FILE_PATH) for path, source in edit.files.items() if source is None]
    names = [name for name, value in edit.given.items() if value in (None, {})]
    if not (paths or names):
        return []
    before = lab.store.setups.all()
    after, boards, texts = before | _edited(lab, edit), boards_of(lab, edit), []
    known_paths = {path for setup in before.values() for path in setup.files}
    for path in paths:
        if path not in known_paths:
            hint = did_you_mean(path, known_paths)
            texts.append(f"No set-up has a file at {path}.{hint} `jetfleet setup show` lists the files.")
    for board in boards:
        for target in filter(after.__contains__, board.targets):
            setup = after[target]
            if any(getattr(setup, name) for name in names) or setup.files.keys() & paths:
                source = target if target.startswith("@") else board.name
                clear = command_text("setup", "clear", source)
                texts.append(f"{board.name} keeps the settings of {source}. To remove them, run {clear}.")
    return texts


def save_edit(lab: Lab, edit: SetupEdit) -> None:
    """Saves the edit, which the next sync then applies."""
    store = lab.store
    with store.changing_files():
        edited = _edited(lab, edit)
        for source in filter(None, [*edit.files.values(), *edit.archives.values()]):
            store.blobs.add(source, source.name)
        log.debug("Saving the set-up of %s", ", ".join(edit.names))
        store.setups.save(edited)


def apply_edit(lab: Lab, edit: SetupEdit) -> dict[str, list[str]]:
    """Saves the edit and applies it. Returns the errors by board name. The next sync retries what failed."""
    save_edit(lab, edit)

    def apply(board: Board) -> list[str]:
        lab.link(board.id).scan()
        return apply_setup(lab, board.id)

    boards = boards_of(lab, edit)
    return {
        board.name: [str(outcome)] if isinstance(outcome, JetfleetError) else outcome
        for board, outcome in zip(boards, for_each(boards, apply), strict=True)
    }


def _targets(lab: Lab, edit: SetupEdit) -> list[str]:
    return targets_of(lab.store, edit.names, lab.store.setups.all())


def boards_of(lab: Lab, edit: SetupEdit) -> list[Board]:
    """Returns the boards that the edit affects."""
    targets = set(_targets(lab, edit))
    return [board for board in lab.store.boards.all() if targets.intersection(board.targets)]


def _edited(lab: Lab, edit: SetupEdit) -> dict[str, Setup]:
    """Returns the edited set-ups by target, without saving them."""
    stored, edited = lab.store.setups.all(), {}
    files = {
        checked_board_path(path, _FILE_PATH): source and setup_file(source, path)
        for path, source in edit.files.items()
    }
    archives = {name: setup_archive(source, name) for name, source in edit.archives.items()}
    for target in _targets(lab, edit):
        setup = stored.get(target, Setup())
        setup = without_service_checks(setup) if edit.given.get("start_command") else setup
        setup = replace(setup, **{**edit.given, **archives})
        all_files = {path: file for path, file in (setup.files | files).items() if file}
        setup = replace(setup, files=all_files)
        # The items that the user sets in this edit count as approved. The other items are unchanged.
        untouched = setup.hashes().keys() - {*edit.given, *archives, *files}
        edited[target] = replace(setup, unapproved=tuple(filter(untouched.__contains__, setup.unapproved)))
        edited[target].check()
    return edited


def setup_archive(source: Path, name: str) -> Archive:
    """Validates and describes the archive for `oss_plugins` or `cmake`."""
    # An archive is only unpacked, so a different file mode must not make it count as a different archive.
    file = replace(setup_file(source), mode=0o644)
    return Archive(file, {"oss_plugins": inspect_sources, "cmake": inspect_cmake}[name](source))


def setup_file(source: Path, board_path: str | None = None) -> SetupFile:
    """Validates a local file, and describes it with the mode that it gets on the board."""
    is_program = board_path == CONVERTER_PATH
    if not source.is_file():
        problem = "is a folder" if source.is_dir() else "does not exist"
        raise InputError(f"{source} {problem}. Give the path of a file.")
    if is_program:
        check_download(source, "the TAO converter")
        if zipfile.is_zipfile(source):
            raise InputError(
                f"{source} is a zip file. Unpack it, and give the path of the converter that it contains."
            )
    elif sys.platform == "win32":
        # Windows has no executable bit, so the file's first bytes decide.
        with source.open("rb") as content:
            is_program = content.read(4).startswith((b"#!", b"\x7fELF"))
    file = describe_file(source)
    # A private file stays private, and a script stays executable. A downloaded program has lost its
    # executable bit, so that bit is set again.
    return SetupFile(
        file.name, file.sha256, file.size, source.stat().st_mode & 0o755 | (0o700 if is_program else 0o600)
    )
