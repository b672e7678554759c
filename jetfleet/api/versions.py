"""Showing, promoting and reverting the versions of a model."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from jetfleet.api.session import OneModel, Session

if TYPE_CHECKING:
    from jetfleet.api.records.models import ModelHistory


class VersionMethods(Session):
    def model_history(self, model: OneModel) -> ModelHistory:
        """Returns a model's versions, what changed in each, and their boards. It contacts no board."""
        from jetfleet.api.records.models import ModelHistory, VersionInfo
        from jetfleet.fleet.models.history import boards_by_version, model_history
        from jetfleet.fleet.models.interface import read_interface
        from jetfleet.planning.build_history import BuildHistory
        from jetfleet.planning.engine_status import read_cells

        current = self._model(model if isinstance(model, str) else model.name)
        state = replace(self.store.state(), models=[self.store.models.named(current.name)])
        boards = boards_by_version(read_cells(state, BuildHistory(state.builds)))
        versions = [
            VersionInfo.of(past, boards.get(past.model.number, []), state.boards)
            for past in model_history(self.store, current.name)
        ]
        inputs, outputs = read_interface(self.store.blobs, current)
        return ModelHistory(current.name, current.number, versions, inputs, outputs)

    def promote(self, model: OneModel, *, version: int | None = None) -> ModelHistory:
        """Makes the canary or a rejected version current. The next sync installs it on every board."""
        from jetfleet.fleet.models.versions import promote

        change = promote(self.store, self._model(model).name, version)
        return replace(self.model_history(model), summary=change.summary)

    def revert(self, model: OneModel, *, version: int | None = None) -> ModelHistory:
        """Ends the canary, or makes an earlier version current. The next sync installs it on every board."""
        from jetfleet.fleet.models.versions import revert

        change = revert(self.store, self._model(model).name, version)
        return replace(self.model_history(model), summary=change.summary)
