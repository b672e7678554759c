"""Writes the lab as a lab file. An existing file keeps its comments, its order and its paths."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from jetfleet.boards.board import Board
from jetfleet.errors import InputError
from jetfleet.exchange.lab_file.export_files import ExportedFiles
from jetfleet.exchange.lab_file.overwrites import overwritten
from jetfleet.exchange.lab_file.schema import ARCHIVES, CHOICE_KEYS, local_path, read_lab_file, usual_board_id
from jetfleet.fleet.models.add_remove import asks_for_int8
from jetfleet.fleet.setup.edit import setup_file
from jetfleet.models.assigned import with_options
from jetfleet.models.option_rules import inherited_options
from jetfleet.models.options import OPTIONS
from jetfleet.models.version import ModelVersion, Role
from jetfleet.planning.assignments import Assignment
from jetfleet.planning.setup import Setup, SetupFile, service_commands, service_of
from jetfleet.store.store import Store

_HEADER = "# A jetfleet lab file. Apply it with `jetfleet lab apply`. Paths are relative to this folder.\n"
_ATTACHMENTS = {
    "weights": (Role.WEIGHTS,),
    "calibration": (Role.CALIBRATION_CACHE, Role.CALIBRATION_DATA),
    "sample": (Role.SAMPLES,),
    "mean_image": (Role.MEAN_IMAGE,),
}
_Values = dict[str, Any]


def export_losses(store: Store, path: Path) -> list[str]:
    """Describes what `export_lab` would remove or replace in the file, without writing anything."""
    _, earlier = _earlier(path)
    if not earlier:
        return []
    return [*overwritten(earlier, _tables(store, path, earlier, ExportedFiles(store, path, is_dry_run=True)))]


def export_lab(store: Store, path: Path) -> list[str]:
    """Writes the lab file and copies of the files that it names. Returns notes for the user."""
    text, earlier = _earlier(path)
    copies = ExportedFiles(store, path)
    document = tomlkit.parse(text or _HEADER)
    _merge(document, _tables(store, path, earlier, copies), depth=0)
    if (written := tomlkit.dumps(document)) != text:
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f".{path.name}.new")
        unfinished.write_text(written, encoding="utf-8", newline="\n")
        if path.exists():
            shutil.copymode(path, unfinished)
        unfinished.replace(path)
    return [
        f"Only its owner may read {each}, so git is told to ignore it. "
        "Share this file as you would share a secret."
        for each in copies.private
    ]


def _tables(store: Store, path: Path, earlier: _Values, copies: ExportedFiles) -> _Values:
    """Returns the values that the lab file should contain."""
    with store.blobs.lock():
        boards, assignments = store.boards.all(), store.assignments.all()
        names = {board.id: board.name for board in boards}
        setups = {names.get(target, target): setup for target, setup in store.setups.all().items()}

        def before(section: str, name: str) -> _Values:
            return dict(earlier.get(section, {}).get(name, {}))

        def assigned(model: str) -> dict[str, Assignment]:
            own = {names.get(each.target, each.target): each for each in assignments if each.model == model}
            return dict(sorted(own.items()))

        def model(current: ModelVersion) -> _Values:
            earlier, canary = before("models", current.name), canaries.get(current.name)
            if not asks_for_int8(each.options for each in assigned(current.name).values()):
                # A file that has a calibration and no INT8 could not be applied.
                current, canary = with_options(current, {}), canary and with_options(canary, {})
            values = _version(current, current.name, earlier, copies)
            tried = _canary(canary, values, earlier, names, copies) if canary else {}
            return (
                values | _assignments(assigned(current.name), earlier) | ({"canary": tried} if tried else {})
            )

        canaries = {each.name: each for each in store.models.canaries()}
        sections = {
            "boards": {each.name: _board(store, each, before("boards", each.name)) for each in boards},
            "models": {
                each.name: model(each) for each in sorted(store.models.all(), key=lambda model: model.name)
            },
            "setup": {
                name: _setup(name, setups[name], before("setup", name), copies, path)
                for name in sorted(setups)
            },
        }
    return {"lab": store.lab_id} | {name: each for name, each in sections.items() if each}


def _earlier(path: Path) -> tuple[str, _Values]:
    """Returns the text and the values of the existing lab file. Both are empty if there is no file."""
    if not path.exists():
        return "", {}
    try:
        top = read_lab_file(path).place
    except InputError as error:
        raise InputError(
            f"{error} The file was not changed. Correct it, or export to another file."
        ) from None
    return top.text, top.values


def _board(store: Store, board: Board, before: _Values) -> _Values:
    # The engine keys of a board without twins contain its id, so the file must keep that id.
    has_no_twins = board.seen_at and not (board.hardware.module and board.stack.tensorrt)
    needs_id = (has_no_twins or "id" in before) and board.id != usual_board_id(store.lab_id, board.name)
    jump_key = store.logins.jump_pins().get(board.jump_route or "") or before.get("jump_host_key")
    values = {
        "address": str(board.address),
        "jump": board.jump and str(board.jump),
        "tags": _in_earlier_order(list(board.tags), before.get("tags")),
        "notes": board.notes,
        "host_key": store.logins.of(board.id).host_key or before.get("host_key"),
        "jump_host_key": board.jump and jump_key,
        "id": needs_id and board.id,
    }
    return {key: value for key, value in values.items() if value}


def _version(model: ModelVersion, folder: str, before: _Values, copies: ExportedFiles) -> _Values:
    values: _Values = {"file": copies.of_model(folder, model.files_as(Role.MODEL), before.get("file"))}
    for key, roles in _ATTACHMENTS.items():
        if files := model.files_as(*roles):
            values[key] = copies.of_model(folder, files, before.get(key))
    for key, role in (("plugins", Role.PLUGIN), ("companions", Role.COMPANION)):
        by_name = {text.rpartition("/")[2]: text for text in before.get(key, ())}
        in_order = iter(before.get(key, ()))
        paths = [
            copies.of_model(folder, [each], by_name.get(each.name, next(in_order, None)))
            for each in model.files_as(role)
        ]
        values |= (
            {key: _in_earlier_order(paths, before.get(key)) if role == Role.COMPANION else paths}
            if paths
            else {}
        )
    defaults = inherited_options(model.network, None)
    for key, option in OPTIONS.items():
        value = getattr(model.options, key)
        if value != getattr(defaults, key) or (value is not None and key in (*before, "precision")):
            values[key] = option.kind.to_lab_file(value)
    return values


def _canary(
    canary: ModelVersion, current: _Values, before: _Values, names: Mapping[str, str], copies: ExportedFiles
) -> _Values:
    """Returns the keys in which the canary differs from the current version, unless its boards are gone."""
    only = [names.get(each, each) for each in canary.canary_targets if each in names or each.startswith("@")]
    own = (
        _version(canary, f"{canary.name}-canary", current | before.get("canary", {}), copies)
        if only
        else current
    )
    differing = {
        key: own.get(key, [] if isinstance(current.get(key), list) else "")
        for key in own | current
        if own.get(key) != current.get(key)
    }
    return {"only": only, **differing} if only else {}


def _assignments(assigned: Mapping[str, Assignment], before: _Values) -> _Values:
    def options(assignment: Assignment) -> _Values:
        return {name: OPTIONS[name].kind.to_lab_file(value) for name, value in assignment.options.items()}

    places = {
        "boards": _in_earlier_order(list(assigned), before.get("boards")),
        "engine_paths": {name: each.engine_path for name, each in assigned.items() if each.engine_path},
        "options": {name: options(each) for name, each in assigned.items() if each.options},
    }
    return {key: value for key, value in places.items() if value}


def _setup(name: str, setup: Setup, before: _Values, copies: ExportedFiles, lab_file: Path) -> _Values:
    def placed(board_path: str, file: SetupFile) -> object:
        earlier = before.get("files", {}).get(board_path)
        text = copies.of_setup(name, file, earlier["file"] if isinstance(earlier, dict) else earlier)
        copy = local_path(lab_file, text)
        if text == earlier and copy.is_file() and setup_file(copy, board_path) == file:
            return text
        # The mode is written into the lab file, because git stores only whether a file is executable.
        return {"file": text, "mode": f"{file.mode:o}"}

    values = {key: getattr(setup, key) for key in CHOICE_KEYS if getattr(setup, key) is not None}
    if unit := service_of(setup):
        made = service_commands(unit)
        if made.keys() <= values.keys():
            values = {"service": unit} | {
                key: value for key, value in values.items() if value != made.get(key)
            }
    for key in ARCHIVES:
        if archive := getattr(setup, key):
            values[key] = copies.of_setup(name, archive.file, before.get(key))
    files = {path: placed(path, file) for path, file in sorted(setup.files.items())}
    return values | ({"files": files} if files else {})


def _in_earlier_order(names: list[str], earlier: list[str] | None) -> list[str]:
    return earlier if earlier and sorted(earlier) == sorted(names) else names


def _merge(table: Any, wanted: _Values, depth: int) -> None:
    """Updates the TOML table to match `wanted`, and changes only the values that differ."""
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _merge(table[key], value, depth + 1)
        elif table.get(key) != value:
            is_inline = isinstance(table, tomlkit.items.InlineTable)
            table[key] = _item(key, value, depth, is_inline) if isinstance(value, dict) else value


def _item(key: str, values: _Values, depth: int, is_inline: bool) -> Any:
    """Returns a new TOML table.

    Sections, their entries, a set-up's files, and a model's options and canary get headers. The rest is
    inline.
    """
    has_header = not is_inline and (depth < 2 or (depth == 2 and key in ("files", "options", "canary")))
    table = tomlkit.table(is_super_table=depth == 0) if has_header else tomlkit.inline_table()
    _merge(table, values, depth + 1)
    return table
