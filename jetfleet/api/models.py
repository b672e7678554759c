"""Adding, listing, removing, uploading and assigning models."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from jetfleet.api.session import Boards, FilePath, OneModel, Session, as_boards, local_path
from jetfleet.app_log import hide_in_log
from jetfleet.errors import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from jetfleet.api.consent import Confirm
    from jetfleet.api.records.models import (
        AddedModelInfo,
        AssignmentInfo,
        ModelHistory,
        ModelInfo,
        ModelRemoval,
        PushResult,
    )
    from jetfleet.fleet.models.add_remove import Attachments
    from jetfleet.fleet.models.model_source import ModelSource


class ModelMethods(Session):
    def add_model(
        self,
        file: FilePath | None = None,
        *,
        name: str,
        weights: FilePath | None = None,
        calibration: FilePath | None = None,
        sample: FilePath | None = None,
        plugins: Iterable[FilePath] | None = None,
        key: str | None = None,
        reset_to_config: bool = False,
        gie: str | None = None,
        model_file: FilePath | None = None,
        **options: Any,
    ) -> AddedModelInfo:
        """Adds a model, or a new version of one. Without `file`, only the options change.

        `options` are build options, named as in a model's JSON, such as `precision="fp32"`. A new version
        inherits everything that you leave out. "" removes the calibration or the sample, and [] the plugins.

        A deepstream-app config adds a model for each of its networks, and the result has the later ones in
        `others`. `gie` chooses one network, such as "secondary-gie0". `model_file` replaces a config's model.
        """
        from jetfleet.api.option_values import option_values
        from jetfleet.fleet.models.add_remove import Attachments

        options = option_values(options)
        if isinstance(plugins, str | os.PathLike):
            plugins = [plugins]
        samples = None
        if sample is not None:
            samples = [local_path(sample)] if sample else []
        attachments = Attachments(
            weights=local_path(weights) if weights else None,
            calibration=local_path(calibration) if calibration else None,
            drops_calibration=calibration == "",
            samples=samples,
            plugins=None if plugins is None else [*map(local_path, plugins)],
            key=key,
        )
        if file is not None:
            model_path = local_path(model_file) if model_file else None
            return self._add_file(
                os.fspath(file), name, options, attachments, reset_to_config, gie, model_path
            )
        for is_given, flag, keyword in (
            (reset_to_config, "--reset-to-config", "reset_to_config=True"),
            (gie, "--gie", "`gie`"),
            (model_file, "--model-file", "`model_file`"),
        ):
            if is_given:
                raise InputError(
                    f"{self._argument_name(flag, keyword)} requires the DeepStream config, which jetfleet "
                    f"does not store. Give the config as {self._argument_name('FILE', '`file`')}."
                )
        return self.change_model(name, options, attachments)

    def change_model(self, name: str, options: Mapping[str, Any], attachments: Attachments) -> AddedModelInfo:
        """Does the work of `add_model` without a file. This is internal."""
        from jetfleet.api.records.models import AddedModelInfo
        from jetfleet.fleet.models.add_remove import add_model

        lab = self.core
        lab.store.models.named(name.strip())
        attachments = self._with_key(attachments, name, is_needed=False)
        added = add_model(lab.store, None, name, options, attachments, lab.model_keys)
        return AddedModelInfo.of_added(added, lab.store.boards.all())

    def _add_file(
        self,
        file: str,
        name: str,
        options: Mapping[str, Any],
        attachments: Attachments,
        reset_to_config: bool,
        gie: str | None,
        model_file: Path | None,
    ) -> AddedModelInfo:
        from jetfleet.fleet.models.applications import all_sources, check_suits_all, remembered_gie
        from jetfleet.fleet.models.sources import open_file

        lab = self.core
        with open_file(lab, file, lambda board: self._front_end.before_login(lab, [board.id])) as opened:
            if gie := gie or remembered_gie(opened, lab.store.models.find(name.strip())):
                sources = [opened.source(gie, model_file)]
            else:
                check_suits_all(opened, options, attachments, model_file)
                sources = all_sources(opened, model_file)
            return self.add_sources(sources, name, options, attachments, reset_to_config, shared=options)

    def add_sources(
        self,
        sources: Sequence[ModelSource],
        name: str,
        options: Mapping[str, Any],
        attachments: Attachments,
        reset_to_config: bool,
        shared: Mapping[str, Any],
    ) -> AddedModelInfo:
        """Does the work of `add_model`, for a front end that has read the file. This is internal.

        `options` and `attachments` are for the first network. The others get the options in `shared`.
        """
        from jetfleet.api.records.models import AddedModelInfo
        from jetfleet.fleet.models.add_remove import Attachments
        from jetfleet.fleet.models.add_source import add_from
        from jetfleet.fleet.models.applications import name_of_other
        from jetfleet.models.network import ETLT
        from jetfleet.text import listed

        # A key on standard input can be read only once. It serves all TAO networks of the config.
        lab, key = self.core, self._with_key(attachments, name, is_needed=False).key

        def add(source: ModelSource, name: str, given: Mapping[str, Any], own: Attachments) -> AddedModelInfo:
            is_tao = source.network.format == ETLT
            own = replace(own, key=key if is_tao or len(sources) == 1 else None)
            if is_tao and not (own.key or source.attachments.key or lab.store.models.find(name)):
                own = self._with_key(own, name, is_needed=True)
            added = add_from(lab, source, name, given, own, reset_to_config)
            return AddedModelInfo.of_added(added, lab.store.boards.all())

        added = [add(sources[0], name, options, attachments)]
        for source in sources[1:]:
            try:
                added.append(add(source, name_of_other(name, source), shared, Attachments()))
            except InputError as error:
                raise InputError(
                    f"jetfleet added {listed([each.name for each in added])}, and stopped at [{source.gie}]. "
                    f"{error}"
                ) from None
        return replace(added[0], others=added[1:])

    def _with_key(self, attachments: Attachments, name: str, is_needed: bool) -> Attachments:
        if key := attachments.key or self._front_end.model_key(name, is_needed):
            hide_in_log(key)
        return replace(attachments, key=key)

    def models(self) -> list[ModelInfo]:
        """Returns the newest version of each model."""
        from jetfleet.api.records.models import ModelInfo

        return [*map(ModelInfo.of, self.store.models.all())]

    def model_history(self, model: OneModel) -> ModelHistory:
        """Returns a model's versions, what changed in each, and their boards. It contacts no board."""
        from jetfleet.api.records.models import ModelHistory, VersionInfo
        from jetfleet.fleet.models.history import boards_by_version, model_history
        from jetfleet.fleet.models.interface import read_interface
        from jetfleet.planning.build_history import BuildHistory
        from jetfleet.planning.engine_status import read_cells

        current = self.store.models.named(self._model(model).name)
        state = replace(self.store.state(), models=[current])
        boards = boards_by_version(read_cells(state, BuildHistory(state.builds)))
        versions = [
            VersionInfo.of(past, boards.get(past.model.number, []))
            for past in model_history(self.store, current.name)
        ]
        inputs, outputs = read_interface(self.store.blobs, current)
        return ModelHistory(current.name, current.number, versions, inputs, outputs)

    def remove_model(self, name: OneModel, *, confirm: Confirm = False) -> ModelRemoval:
        """Deletes a model with its versions, files, key and assignments. Its builds and engines are kept."""
        from jetfleet.api.consent import require_confirmation
        from jetfleet.api.records.models import ModelRemoval
        from jetfleet.fleet.models.add_remove import removal_losses, remove_model

        name = self._model(name).name
        require_confirmation(removal_losses(self.store, name), confirm)
        keys = self._core.model_keys if self._core else None
        return ModelRemoval(name, remove_model(self.store, name, keys))

    def give_model_key(self, model: OneModel, key: str) -> None:
        """Sets the key of a TAO model if there is no keyring. It stays in memory until the lab is closed."""
        hide_in_log(key)
        self.core.model_keys.use_without_saving(self._model(model), key)

    def push(self, model: OneModel, boards: Boards) -> list[PushResult]:
        """Uploads a model's files to boards. It uploads only the bytes that a board does not have."""
        from jetfleet.api.records.models import PushResult
        from jetfleet.fleet.files.push import push_model
        from jetfleet.fleet.parallel import for_each

        lab, version = self.core, self._model(model)
        chosen = self._boards_to_contact(boards)
        with self._front_end.showing_push(lab):
            outcomes = for_each(chosen, lambda board: push_model(lab, version, board))
        return [
            PushResult.of(board.name, version.name, outcome)
            for board, outcome in zip(chosen, outcomes, strict=True)
        ]

    def assign(
        self, model: OneModel, boards: Boards, *, engine_path: str | None = None
    ) -> list[AssignmentInfo]:
        """Assigns a model to boards. An @tag also covers the boards that get the tag later."""
        from jetfleet.fleet.models.assignments import assign

        assign(self.store, self._model(model).name, self._names(boards), engine_path)
        return self.assignments(model)

    def unassign(self, model: OneModel, boards: Boards) -> list[AssignmentInfo]:
        """Removes a model's assignments to boards or @tags. The engines stay on the boards."""
        from jetfleet.fleet.models.assignments import unassign

        unassign(self.store, self._model(model).name, self._names(boards))
        return self.assignments(model)

    def _names(self, boards: Boards) -> list[str]:
        """Returns the names of the boards. An @tag stays as it is."""
        return [each if isinstance(each, str) else self._board(each).name for each in as_boards(boards)]

    def change_assignments(self, model: str, paths: Mapping[str, str], removed: Collection[str]) -> None:
        """Assigns and unassigns a model in one transaction. This is internal.

        The keys of `paths`, and `removed`, are board ids and @tags. An empty path means the model's own path.
        """
        from jetfleet.fleet.models.assignments import change_assignments

        change_assignments(self.store, model, paths, removed)

    def ensure_assigned(self, model: OneModel, boards: Boards) -> None:
        """Assigns a model to the boards that do not have it yet, either directly or through a tag."""
        from jetfleet.fleet.models.assignments import assign_if_missing

        assign_if_missing(self.store, self._model(model), self._boards(boards))

    def assignments(self, model: OneModel) -> list[AssignmentInfo]:
        """Returns each board that a model is assigned to, with the engine path on that board."""
        from jetfleet.api.records.models import AssignmentInfo
        from jetfleet.planning.assignments import paths_by_board

        boards, version = self.store.boards.all(), self._model(model)
        paths = paths_by_board(boards, [version], self.store.assignments.all())
        return [
            AssignmentInfo(board.name, version.name, path)
            for board in boards
            for path in paths[board.id].values()
        ]
