"""Changes the lab to match a lab file. Either all changes are made or none."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from jetfleet.errors import InputError
from jetfleet.exchange.lab_file.merge import Applied, Merge
from jetfleet.exchange.lab_file.merge_models import WantedModel
from jetfleet.exchange.lab_file.schema import LabFile, ModelEntry, SetupEntry, read_lab_file
from jetfleet.fleet.boards.removal import release_board
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.add_remove import asks_for_int8, stored_version
from jetfleet.fleet.models.add_source import combine
from jetfleet.fleet.models.sources import SourceFile
from jetfleet.fleet.parallel import in_background
from jetfleet.fleet.setup.edit import setup_archive, setup_file
from jetfleet.models.formats.detect import inspect_model, is_config
from jetfleet.models.network import Network
from jetfleet.models.option_rules import fitted_options
from jetfleet.planning.setup import Setup
from jetfleet.store.store import Store


class _UndoError(Exception):
    """Rolls back the transaction. A dry run makes the same changes as a real run, and then raises this."""


def apply_lab_file(
    lab: Lab,
    path: Path,
    dry_run: bool = False,
    prune: bool = False,
    trust: bool = False,
    expected: list[str] | None = None,
    confirm: Callable[[list[str]], None] = lambda losses: None,
    new_interface: bool = False,
) -> Applied:
    """Applies the file, or with `dry_run` only reports what would change.

    `expected` contains the `effects` of a dry run that the user has agreed to. If anything would be lost,
    `confirm` is called with the list first, while no lock is held. It can raise an error to leave the lab
    unchanged.
    """
    described = read_lab_file(path)
    if not described.place.values:
        raise InputError(f"{path} is empty. Run `jetfleet lab export` to write a lab file.")
    attempt = partial(_attempt, lab, described, partial(Merge, lab, described, prune, trust, new_interface))
    first = attempt(expected, may_keep=lambda applied: not (dry_run or applied.losses))
    if dry_run or not first.losses:
        return first
    confirm(first.losses)
    return attempt(first.effects, may_keep=lambda applied: True)


def _attempt(
    lab: Lab,
    described: LabFile,
    new_merge: Callable[[], Merge],
    expected: list[str] | None,
    may_keep: Callable[[Applied], bool],
) -> Applied:
    """Makes the changes, and rolls them back unless `may_keep` accepts them."""
    store, merge = lab.store, new_merge()
    with store.changing_files():
        # Read and store the files before the transaction starts, so that other writers do not have to wait.
        inspect = cache(inspect_model)
        models = {name: _stored_model(lab, name, each, inspect) for name, each in described.models.items()}
        setups = {name: _stored_setup(store, each) for name, each in described.setups.items()}
        with contextlib.suppress(_UndoError), store.database.writing():
            merge.run(models, setups)
            if expected not in (None, merge.applied.effects):
                raise InputError(
                    f"{described.place.path} or the lab has changed since the preview. Nothing was applied."
                )
            if not (merge.applied.changes and may_keep(merge.applied)):
                raise _UndoError
    if may_keep(merge.applied):
        store.database.revision()
        for step in merge.afterwards:
            step()
        merge.note_edit_times()
        for removal in [in_background(release_board, lab, board) for board in merge.applied.removed_boards]:
            merge.applied.leftovers += [*removal.result().warnings, *removal.result().leftovers()]
    return merge.applied


def _stored_model(lab: Lab, name: str, entry: ModelEntry, inspect: Callable[[Path], Network]) -> WantedModel:
    """Stores the entry's files, and returns its versions. Nothing is inherited from an earlier version."""
    uses_int8 = asks_for_int8(each.options for each in entry.assigned)
    canary = _stored_version(lab, name, entry.canary, inspect, uses_int8) if entry.canary else None
    return replace(_stored_version(lab, name, entry, inspect, uses_int8), canary=canary)


def _stored_version(
    lab: Lab, name: str, entry: ModelEntry, inspect: Callable[[Path], Network], uses_int8: bool
) -> WantedModel:
    if is_config(entry.file) or entry.gie or entry.model_file:
        return _stored_config(lab, name, entry, uses_int8)
    with entry.place.locating_errors("file"):
        network = inspect(entry.file)
    with entry.place.locating_errors():
        options = fitted_options(network, None, entry.options)
        version = stored_version(
            lab.store, name, entry.file, network, options, entry.attachments, None, uses_int8
        )
    return WantedModel(version, entry.notes)


def _stored_config(lab: Lab, name: str, entry: ModelEntry, uses_int8: bool) -> WantedModel:
    with entry.place.locating_errors("file"):
        file = SourceFile.on_desktop(entry.file)
        if len(file.gies) > 1 and not entry.gie:
            raise InputError(
                f"{file.name} runs {len(file.gies)} networks. Write a model for each, and set its gie to one "
                f"of these: {', '.join(file.gies)}."
            )
        source = file.source(entry.gie, entry.model_file)
    with entry.place.locating_errors():
        combined = combine(lab, source, entry.options, entry.attachments)
        options = fitted_options(source.network, None, combined.options)
        version = stored_version(
            lab.store,
            name,
            source.path,
            source.network,
            options,
            combined.attachments,
            None,
            uses_int8,
            source.config,
        )
    return WantedModel(version, combined.notes(version) + source.notes, combined.attachments.key)


def _stored_setup(store: Store, entry: SetupEntry) -> Setup:
    files, archives = {}, {}
    for board_path, file in entry.files.items():
        with file.place.locating_errors(file.key):
            described = setup_file(file.source, board_path)
        files[board_path] = replace(described, mode=file.mode or described.mode)
    for name, source in entry.archives.items():
        with entry.place.locating_errors(name):
            archives[name] = setup_archive(source, name)
    for source in (*(file.source for file in entry.files.values()), *entry.archives.values()):
        store.blobs.add(source, source.name)
    return replace(
        entry.choices, files=files, oss_plugins=archives.get("oss_plugins"), cmake=archives.get("cmake")
    )
