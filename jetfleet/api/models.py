"""Adding, listing, removing and uploading models."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from jetfleet.api.assignments import AssignmentMethods
from jetfleet.api.session import Boards, FilePath, OneModel, local_path
from jetfleet.api.versions import VersionMethods
from jetfleet.app_log import hide_in_log
from jetfleet.errors import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from jetfleet.api.consent import Confirm
    from jetfleet.api.records.models import (
        AddedModelInfo,
        ModelInfo,
        ModelRemoval,
        PushResult,
    )
    from jetfleet.fleet.models.add_remove import Attachments
    from jetfleet.fleet.models.model_source import ModelSource
    from jetfleet.fleet.models.new_version import Release


class ModelMethods(AssignmentMethods, VersionMethods):
    def add_model(
        self,
        file: FilePath | None = None,
        *,
        name: str,
        weights: FilePath | None = None,
        calibration: FilePath | None = None,
        sample: FilePath | None = None,
        plugins: Iterable[FilePath] | None = None,
        companions: Iterable[FilePath] | None = None,
        only: Boards | None = None,
        new_interface: bool = False,
        trtexec: str | None = None,
        key: str | None = None,
        reset_to_config: bool = False,
        gie: str | None = None,
        model_file: FilePath | None = None,
        **options: Any,
    ) -> AddedModelInfo:
        """Adds a model, or a new version of one. Without `file`, only the options change.

        `options` are build options, named as in a model's JSON, such as `precision="fp32"`. A new version
        inherits everything that you leave out. "" removes the calibration or the sample, and [] the plugins
        or the `companions`, which are files to install beside the engine.

        `only` makes the version a canary for those boards or @tags. A file with other inputs or outputs
        raises NewInterfaceError, unless `new_interface` is true. `trtexec` is a command line to take the
        options from.

        A deepstream-app config adds a model for each of its networks, and the result has the later ones in
        `others`. `gie` chooses one network, such as "secondary-gie0". `model_file` replaces a config's model.
        """
        from jetfleet.api.option_values import option_values
        from jetfleet.fleet.models.add_remove import Attachments

        def paths(given: Iterable[FilePath] | None) -> list[Path] | None:
            files = [given] if isinstance(given, str | os.PathLike) else given
            return None if files is None else [local_path(each) for each in files if each]

        options = option_values(options)
        attachments = Attachments(
            weights=local_path(weights) if weights else None,
            calibration=local_path(calibration) if calibration else None,
            drops_calibration=calibration == "",
            samples=None if sample is None else paths([sample]),
            plugins=paths(plugins),
            companions=paths(companions),
            key=key,
        )
        notes: list[str] = []
        if trtexec is not None:
            from jetfleet.fleet.models.from_trtexec import with_trtexec_command

            stored = self.store.models.find(name.strip())
            file, options, attachments, notes = with_trtexec_command(
                trtexec, file, options, attachments, stored.files[0].name if stored else None
            )
        for is_given, flag, keyword in (
            (reset_to_config, "--reset-to-config", "reset_to_config=True"),
            (gie, "--gie", "`gie`"),
            (model_file, "--model-file", "`model_file`"),
        ):
            if is_given and file is None:
                raise InputError(
                    f"{self._argument_name(flag, keyword)} requires the DeepStream config, which jetfleet "
                    f"does not store. Give the config as {self._argument_name('FILE', '`file`')}."
                )
        release = self._release(only, new_interface)
        if file is None:
            added = self.change_model(name, options, attachments, release)
        else:
            model_path = local_path(model_file) if model_file else None
            added = self._add_file(
                os.fspath(file), name, options, attachments, release, reset_to_config, gie, model_path
            )
        return replace(added, notes=notes + added.notes)

    def _release(self, only: Boards | None, new_interface: bool) -> Release:
        from jetfleet.fleet.models.assignments import targets_of
        from jetfleet.fleet.models.new_version import Release

        if only is not None and not (only := self._names(only)):
            # Otherwise an empty list would put the version on every board.
            raise InputError("No board was given for the canary. Name at least one board or @tag.")
        return Release(targets_of(self.store, only) if only else (), new_interface)

    def change_model(
        self, name: str, options: Mapping[str, Any], attachments: Attachments, release: Release | None = None
    ) -> AddedModelInfo:
        """Does the work of `add_model` without a file. This is internal."""
        from jetfleet.api.records.models import AddedModelInfo
        from jetfleet.fleet.models.add_remove import add_model

        lab = self.core
        lab.store.models.named(name.strip())
        attachments = self._with_key(attachments, name, is_needed=False)
        added = add_model(lab.store, None, name, options, attachments, lab.model_keys, release=release)
        return AddedModelInfo.of_added(added, lab.store)

    def _add_file(
        self,
        file: str,
        name: str,
        options: Mapping[str, Any],
        attachments: Attachments,
        release: Release,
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
            return self.add_sources(sources, name, options, attachments, reset_to_config, options, release)

    def add_sources(
        self,
        sources: Sequence[ModelSource],
        name: str,
        options: Mapping[str, Any],
        attachments: Attachments,
        reset_to_config: bool,
        shared: Mapping[str, Any],
        release: Release | None = None,
    ) -> AddedModelInfo:
        """Does the work of `add_model`, for a front end that has read the file. This is internal.

        `options` and `attachments` are for the first network. The others get the options in `shared`.
        """
        from jetfleet.api.records.models import AddedModelInfo
        from jetfleet.fleet.models.add_remove import Attachments
        from jetfleet.fleet.models.add_source import add_from
        from jetfleet.fleet.models.applications import name_of_other
        from jetfleet.fleet.models.interface_changes import NewInterfaceError
        from jetfleet.fleet.models.new_version import Release
        from jetfleet.models.network import ETLT
        from jetfleet.text import listed

        # A key on standard input can be read only once. It serves all TAO networks of the config.
        lab, key = self.core, self._with_key(attachments, name, is_needed=False).key

        def add(source: ModelSource, name: str, given: Mapping[str, Any], own: Attachments) -> AddedModelInfo:
            is_tao = source.network.format == ETLT
            own = replace(own, key=key if is_tao or len(sources) == 1 else None)
            if is_tao and not (own.key or source.attachments.key or lab.store.models.find(name)):
                own = self._with_key(own, name, is_needed=True)
            try:
                added = add_from(lab, source, name, given, own, reset_to_config, release)
            except NewInterfaceError as error:
                if not self._front_end.confirm_new_interface(error):
                    raise
                agreed = replace(release or Release(), allows_new_interface=True)
                added = add_from(lab, source, name, given, own, reset_to_config, agreed)
            return AddedModelInfo.of_added(added, lab.store)

        added = [add(sources[0], name, options, attachments)]
        for source in sources[1:]:
            try:
                added.append(add(source, name_of_other(name, source), shared, Attachments()))
            except InputError as error:
                outcome = (
                    f"jetfleet added {listed([each.name for each in added])}, and stopped at [{source.gie}]."
                )
                if isinstance(error, NewInterfaceError):
                    raise NewInterfaceError(error.model, error.changes, outcome) from None
                raise InputError(f"{outcome} {error}") from None
        return replace(added[0], others=added[1:])

    def _with_key(self, attachments: Attachments, name: str, is_needed: bool) -> Attachments:
        if key := attachments.key or self._front_end.model_key(name, is_needed):
            hide_in_log(key)
        return replace(attachments, key=key)

    def models(self) -> list[ModelInfo]:
        """Returns the current version of each model."""
        from jetfleet.api.records.models import ModelInfo

        models = self.store.models.all()
        if rejections := self.store.rejections.in_force():
            from jetfleet.fleet.models.versions import in_effect

            models = [in_effect(self.store, model, rejections) for model in models]
        return [*map(ModelInfo.of, models)]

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
        from jetfleet.fleet.models.versions import version_for
        from jetfleet.fleet.parallel import for_each

        lab, version = self.core, self._model(model)
        chosen = self._boards_to_contact(boards)
        with self._front_end.showing_push(lab):
            outcomes = for_each(
                chosen, lambda board: push_model(lab, version_for(lab.store, version, board), board)
            )
        return [
            PushResult.of(board.name, version.name, outcome)
            for board, outcome in zip(chosen, outcomes, strict=True)
        ]
