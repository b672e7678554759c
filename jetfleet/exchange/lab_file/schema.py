"""Parses and checks a lab file: boards, models, assignments and set-ups in TOML. It opens no other file."""

import os
import re
import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_type_hints

from jetfleet.boards.board import Board
from jetfleet.builders.tensorrt.trtexec_reader import read_trtexec_command
from jetfleet.errors import InputError
from jetfleet.exchange.lab_file.host_keys import checked_host_key
from jetfleet.exchange.lab_file.toml_reader import Table
from jetfleet.fleet.boards.inventory import describe_board
from jetfleet.fleet.models.add_remove import Attachments
from jetfleet.models.assigned import layered
from jetfleet.models.options import ASSIGNABLE_OPTIONS, OPTIONS, BuildOptions, checked_board_path
from jetfleet.planning.assignments import Assignment
from jetfleet.planning.setup import Setup, service_commands
from jetfleet.text import checked_name, printable

ARCHIVES = ("oss_plugins", "cmake")
_TOP_KEYS = {"lab": str, "boards": dict, "models": dict, "setup": dict}
_BOARD_KEYS = {"tags": list} | dict.fromkeys(
    ("address", "jump", "notes", "host_key", "jump_host_key", "id"), str
)
_OPTION_KEYS = {name: kind for name, kind in get_type_hints(BuildOptions).items() if name in OPTIONS}
_VERSION_KEYS = {
    **dict.fromkeys(
        ("file", "weights", "calibration", "sample", "mean_image", "gie", "model_file", "trtexec"), str
    ),
    "plugins": list,
    "companions": list,
    **_OPTION_KEYS,
}
_MODEL_KEYS = {**_VERSION_KEYS, "boards": list, **dict.fromkeys(("engine_paths", "options", "canary"), dict)}
CHOICE_KEYS = {
    name: kind
    for name, kind in get_type_hints(Setup).items()
    if name not in (*ARCHIVES, "files", "unapproved")
}
_SETUP_KEYS = {**CHOICE_KEYS, **dict.fromkeys(ARCHIVES, str), "files": dict, "service": str}
# The id becomes a file name on the boards, so only safe characters are allowed.
_LAB_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,35}")


@dataclass(frozen=True)
class BoardEntry:
    place: Table
    # Its id is empty unless the file gives one.
    board: Board
    host_key: str | None
    jump_host_key: str | None


@dataclass(frozen=True)
class ModelEntry:
    place: Table
    file: Path
    # Fields of BuildOptions.
    options: dict[str, Any]
    attachments: Attachments
    # These two are for a DeepStream config: the group of its network, and a replacement for its model.
    gie: str | None
    model_file: Path | None
    # What a trtexec command in the entry has that jetfleet cannot take.
    notes: list[str]
    # Their targets are board names and @tags.
    assigned: list[Assignment] = field(default_factory=list)
    canary: "ModelEntry | None" = None
    # For a canary: the names of its boards and @tags.
    only: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FileEntry:
    place: Table
    key: str
    source: Path
    mode: int | None = None


@dataclass(frozen=True)
class SetupEntry:
    place: Table
    choices: Setup
    # By their paths on the board.
    files: dict[str, FileEntry]
    archives: dict[str, Path]


@dataclass(frozen=True)
class LabFile:
    place: Table
    lab_id: str | None
    # The keys of these three are the names in the file.
    boards: dict[str, BoardEntry]
    models: dict[str, ModelEntry]
    setups: dict[str, SetupEntry]


def read_lab_file(path: Path) -> LabFile:
    top = Table.read(path)
    top.check(_TOP_KEYS)
    lab_id = top.values.get("lab")
    if lab_id is not None and not _LAB_ID.fullmatch(lab_id):
        raise top.error("A lab's id has up to 36 letters, digits, - and _. Choose another id.", "lab")
    return LabFile(
        top,
        lab_id,
        {name: _board(name, table) for name, table in _named(top, "boards", "board name").items()},
        {name: _model(name, table) for name, table in _named(top, "models", "model name").items()},
        {name: _setup(table) for name, table in _named(top, "setup", "board name or tag").items()},
    )


def usual_board_id(lab_id: str, name: str) -> str:
    """Returns the id for a new board. It is the same on each computer that applies the file."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"jetfleet:{lab_id}/{name}"))


def local_path(lab_file: Path, text: str) -> Path:
    """Returns the path on this computer for a path that is written in the lab file."""
    if not (text.strip() and text.isprintable()):
        raise InputError(f"{text!r} is not a path. Write a path with /, relative to the folder of this file.")
    return lab_file.absolute().parent / os.path.expanduser(text)


def _named(top: Table, section: str, kind: str) -> dict[str, Table]:
    tables = top.table(section).tables()
    for name, table in tables.items():
        with table.locating_errors():
            if checked_name(name, kind) != name:
                raise InputError(f"The {kind} starts or ends with a space. Remove the space.")
    return tables


def _board(name: str, table: Table) -> BoardEntry:
    table.check(_BOARD_KEYS, required="address")
    values, keys = table.values, {}
    for key in ("host_key", "jump_host_key"):
        with table.locating_errors(key):
            keys[key] = checked_host_key(values[key]) if key in values else None
    try:
        board_id = str(uuid.UUID(values["id"])) if "id" in values else ""
    except ValueError:
        raise table.error("This is not an id that jetfleet wrote. Remove it.", "id") from None
    with table.locating_errors():
        board = describe_board(values["address"], name, values.get("jump"), values.get("tags", ()))
    notes = printable(values.get("notes", "")).strip()
    return BoardEntry(table, replace(board, id=board_id, notes=notes), **keys)


def _model(name: str, table: Table) -> ModelEntry:
    table.check(_MODEL_KEYS, required="file")
    targets = dict.fromkeys(table.values.get("boards", ()))
    paths, options = table.table("engine_paths"), table.table("options")
    for listed in (paths, options):
        for target in listed.values:
            if target not in targets:
                raise listed.error(f"The model's boards do not list {target}. Add it to that list.", target)
    paths.check(dict.fromkeys(targets, str))
    assigned = [
        Assignment(name, each, paths.values.get(each), _own_options(options.table(each))) for each in targets
    ]
    return replace(
        _version(table), assigned=assigned, canary=_canary(table) if "canary" in table.values else None
    )


def _canary(model: Table) -> ModelEntry:
    """Reads a canary. It has its model's value for each key that it leaves out, and "" removes a key."""
    table = model.table("canary")
    given = {key: value for key, value in table.values.items() if value != "" or key not in _VERSION_KEYS}
    replace(table, values=given).check(_VERSION_KEYS | {"only": list}, required="only")
    if not given["only"]:
        raise table.error("This list is empty. Name at least one board or @tag.", "only")
    inherited = {
        key: value for key, value in model.values.items() if key in _VERSION_KEYS and key not in table.values
    }
    combined = replace(table, values=inherited | given)
    combined.check(_VERSION_KEYS | {"only": list}, required="file")
    return replace(_version(combined), only=given["only"])


def _own_options(table: Table) -> dict[str, Any]:
    """Reads the options of an assignment. "" sets an option that the model has back to its default."""
    given = {
        key: value for key, value in table.values.items() if value != "" or key not in ASSIGNABLE_OPTIONS
    }
    replace(table, values=given).check({name: _OPTION_KEYS[name] for name in ASSIGNABLE_OPTIONS})
    return {key: OPTIONS[key].default for key in table.values} | _options(replace(table, values=given))


def _options(table: Table) -> dict[str, Any]:
    shapes, options = table.table("shapes"), {}
    shapes.check(dict.fromkeys(shapes.values, str))
    for key in (key for key in table.values if key in OPTIONS):
        with table.locating_errors(key):
            options[key] = OPTIONS[key].kind.from_lab_file(table.values[key])
            OPTIONS[key].check(options[key])
    return options


def _version(table: Table) -> ModelEntry:
    values, options, notes = table.values, _options(table), []
    if "trtexec" in values:
        with table.locating_errors("trtexec"):
            command = read_trtexec_command(values["trtexec"])
        options, notes = layered([command.options, options]), [*command.notes]
        named = {"weights": command.weights, "calibration": command.calibration, "plugins": command.plugins}
        notes += [
            f"The files in the trtexec command are not used. Give the key {key}."
            for key, file in named.items()
            if file and key not in values
        ]
    with table.locating_errors():
        BuildOptions(**options).check()
    attachments = Attachments(
        weights=_path(table, "weights") if "weights" in values else None,
        calibration=_path(table, "calibration") if "calibration" in values else None,
        samples=[_path(table, "sample")] if "sample" in values else [],
        plugins=[_path(table, "plugins", each) for each in values.get("plugins", ())],
        companions=[_own_path(table, "companions", each) for each in values.get("companions", ())],
        mean_image=_path(table, "mean_image") if "mean_image" in values else None,
    )
    file, model_file = _path(table, "file"), _path(table, "model_file") if "model_file" in values else None
    return ModelEntry(table, file, options, attachments, values.get("gie"), model_file, notes)


def _setup(table: Table) -> SetupEntry:
    table.check(_SETUP_KEYS)
    given = {key: value for key, value in table.values.items() if key in CHOICE_KEYS}
    for key, value in given.items():
        if isinstance(value, str) and not value.strip():
            raise table.error("This value is empty. Enter a value, or remove the key.", key)
    if "service" in table.values:
        with table.locating_errors("service"):
            given = service_commands(table.values["service"]) | given
    choices, listed, files = Setup(**given), table.table("files"), {}
    with table.locating_errors():
        choices.check()
    listed.check(dict.fromkeys(listed.values, str | dict))
    for key in listed.values:
        with listed.locating_errors(key):
            if (board_path := checked_board_path(key, "a path for a file")) in files:
                raise InputError("Two files have this path on the board. Change one of the paths.")
        files[board_path] = _file(listed, key)
    archives = {name: _path(table, name) for name in ARCHIVES if name in table.values}
    return SetupEntry(table, choices, files, archives)


def _file(listed: Table, key: str) -> FileEntry:
    if isinstance(listed.values[key], str):
        return FileEntry(listed, key, _own_path(listed, key))
    table = listed.table(key)
    table.check({"file": str, "mode": str}, required="file")
    mode = table.values.get("mode")
    if mode is not None and not re.fullmatch(r"0?[67][0145][0145]", mode):
        raise table.error('Give a mode that lets only the owner write, such as "644" or "755".', "mode")
    return FileEntry(listed, key, _own_path(table, "file"), None if mode is None else int(mode, 8))


def _own_path(table: Table, key: str, text: str | None = None) -> Path:
    """Returns the path of a set-up file or a companion file, which must be inside the lab file's folder.

    Such a file can have any content. Without this rule, the lab file's author could upload any file of this
    computer.
    """
    path = _path(table, key, text)
    folder, real = (Path(os.path.realpath(each)) for each in (table.path.absolute().parent, path))
    if not real.is_relative_to(folder) or any(part[0] == "." for part in real.relative_to(folder).parts[:-1]):
        raise table.error(
            f"A {'companion' if text else 'set-up'} file must be in the lab file's folder, or in a "
            "subfolder that is not hidden. "
            "Copy the file there.",
            key,
        )
    return path


def _path(table: Table, key: str, text: str | None = None) -> Path:
    with table.locating_errors(key):
        return local_path(table.path, table.values[key] if text is None else text)
