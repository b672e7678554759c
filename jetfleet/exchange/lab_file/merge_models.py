"""Updates the models and their assignments to match a lab file."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

from jetfleet.errors import InputError
from jetfleet.exchange.lab_file.schema import LabFile, ModelEntry
from jetfleet.exchange.lab_file.toml_reader import Table
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.add_remove import check_removable, version_notes
from jetfleet.fleet.models.assignments import change_assignments, check_assignments_fit
from jetfleet.fleet.models.board_fit import findings_by_board
from jetfleet.fleet.models.interface_changes import NewInterfaceError
from jetfleet.fleet.models.new_version import Release, save_version
from jetfleet.messages.boards_and_builds import findings_texts
from jetfleet.models.option_rules import changes_between
from jetfleet.models.option_words import options_text
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.assignments import Assignment
from jetfleet.text import listed


@dataclass(frozen=True)
class WantedModel:
    """A model of the lab file. The notes and the TAO key come from its DeepStream config."""

    version: ModelVersion
    notes: list[str] = field(default_factory=list)
    key: str | None = field(default=None, repr=False)
    canary: "WantedModel | None" = None


class _Merge(Protocol):
    """The merge of the whole file, which collects the changes."""

    applied: Any
    afterwards: list[Callable[[], object]]

    def removes(self, what: str) -> bool: ...
    def target(self, place: Table, name: str, key: str | None = None) -> str: ...
    def name_of(self, target: str) -> str: ...


class ModelMerge:
    def __init__(self, lab: Lab, described: LabFile, merge: _Merge, new_interface: bool) -> None:
        self._store, self._keys = lab.store, lab.model_keys
        self._entries, self._merge, self._new_interface = described.models, merge, new_interface

    def run(self, wanted: dict[str, WantedModel]) -> None:
        store, merge = self._store, self._merge
        for name in (model.name for model in store.models.all()):
            if name not in wanted and merge.removes(f"the model {name}"):
                check_removable(store, name)
                merge.afterwards.append(partial(self._forget_keys, store.models.versions(name)))
                store.models.remove(name)
                store.rejections.lift(name, lambda _: True)
        before = store.assignments.all()
        assigned = {name: self._assignments_of(entry) for name, entry in self._entries.items()}
        kept = self._take_out_assignments(before, assigned)
        for name, model in wanted.items():
            self._merge_versions(self._entries[name], model)
        for name, entry in self._entries.items():
            with entry.place.locating_errors("boards"):
                change_assignments(store, name, assigned[name])
                # These are not in the file, but they have to suit its version.
                if extras := [each for each in kept if each.model == name]:
                    store.assignments.replace(name, [], extras)
                    check_assignments_fit(store, store.models.named(name))
        after = store.assignments.all()
        changed = [each for each in after if each not in before]
        merge.applied.changes += map(self._assignment_text, changed)
        for name in dict.fromkeys(each.model for each in changed if each.options):
            targets = {each.target for each in changed if each.model == name}
            boards = (board for board in store.boards.all() if targets.intersection(board.targets))
            findings = findings_by_board(store.models.named(name), boards, after)
            merge.applied.notes += [f"{name}: {text}" for text, _ in findings_texts(findings)]

    def _assignments_of(self, entry: ModelEntry) -> list[Assignment]:
        return [
            replace(each, target=self._merge.target(entry.place, each.target, "boards"))
            for each in entry.assigned
        ]

    def _take_out_assignments(
        self, before: list[Assignment], assigned: dict[str, list[Assignment]]
    ) -> list[Assignment]:
        """Removes the assignments of the file's models, and returns those that have to be put back.

        All go before anything is added, because two models may have swapped paths, and a new version may need
        its new options.
        """
        wanted, kept = {(each.model, each.target) for of_model in assigned.values() for each in of_model}, []
        for each in (each for each in before if each.model in assigned):
            self._store.assignments.replace(each.model, [each.target])
            what = f"{each.model} on {self._merge.name_of(each.target)}"
            if (each.model, each.target) not in wanted and not self._merge.removes(what):
                kept.append(each)
        return kept

    def _assignment_text(self, assignment: Assignment) -> str:
        path = f", at {assignment.engine_path}" if assignment.engine_path else ""
        options = f", with {options_text(assignment.options)}" if assignment.options else ""
        return f"Assign {assignment.model} to {self._merge.name_of(assignment.target)}{path}{options}"

    def _merge_versions(self, entry: ModelEntry, wanted: WantedModel) -> None:
        name = wanted.version.name
        self._save(entry, wanted, [])
        if entry.canary and wanted.canary:
            only = [self._merge.target(entry.canary.place, each, "only") for each in entry.canary.only]
            self._save(entry.canary, wanted.canary, only)
            return
        canary = self._store.models.find(name, VersionState.CANARY)
        if canary and self._merge.removes(f"the canary of {name}, version {canary.number}"):
            self._store.models.end_canary(name)

    def _save(self, entry: ModelEntry, wanted: WantedModel, only: list[str]) -> None:
        version, applied = wanted.version, self._merge.applied
        name, earlier = version.name, self._store.models.find(version.name)
        if wanted.key:
            self._merge.afterwards.append(partial(self._save_key, version, wanted.key))
        if earlier:
            remembered = version.options.config_values or earlier.options.config_values
            version = replace(version, options=replace(version.options, config_values=remembered))
            if not (only or changes_between(earlier, version)):
                return
        try:
            saved = save_version(self._store, version, entry.options, Release(only, self._new_interface))
        except NewInterfaceError:
            raise
        except InputError as error:
            raise entry.place.error(str(error)) from None
        if not saved.is_new:
            return
        number, changes = saved.version.number, "; ".join(saved.changes)
        if only:
            places = listed([*map(self._merge.name_of, only)])
            applied.changes.append(f"Make version {number} of {name} a canary for {places}: {changes}")
        elif earlier:
            applied.changes.append(f"Make version {number} of {name}: {changes}")
        else:
            applied.changes.append(f"Add the model {name} from {version.files[0].name}")
        if earlier:
            self._merge.afterwards.append(partial(self._keys.inherit, saved.version, earlier))
        notes = saved.notes + version_notes(saved.version, earlier) + wanted.notes
        applied.notes += [f"{name}: {note}" for note in notes]

    def _save_key(self, version: ModelVersion, key: str) -> None:
        # A key that the user gave stays, because configs in git often hold a placeholder.
        if self._keys.is_lacking(version):
            self._keys.put(version, key)

    def _forget_keys(self, versions: list[ModelVersion]) -> None:
        self._merge.applied.leftovers += self._keys.forget(versions)
