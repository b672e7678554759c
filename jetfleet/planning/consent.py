"""Blocks the steps that need the user's consent: running other people's code, and exposing a TAO key."""

from collections.abc import Collection, Sequence

from jetfleet.models.network import ETLT
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.engine_status import Action, Cell, Obstacle
from jetfleet.planning.key_exposure import KeyExposure, key_exposure
from jetfleet.planning.lab_state import LabState


class Consent:
    """Checks the cells of one plan against what the user has approved."""

    def __init__(self, state: LabState, key_viewers: Collection[str]) -> None:
        """`key_viewers` are accounts that may see a key on every board, in addition to the saved ones."""
        self._state = state
        self._approved = state.approved_code
        self._key_viewers = key_viewers
        # By the identity of a version with its options, which all cells of that kind share.
        self._objections: dict[int, str | None] = {}
        # Earlier versions that a board was rolled back to. They cannot be restored until they are approved.
        self.waiting_versions: list[ModelVersion] = []

    def code_obstacle(self, cell: Cell) -> Obstacle | None:
        """Returns an obstacle if the cell would run code that is not approved."""
        version = cell.model
        if id(version) not in self._objections:
            self._objections[id(version)] = self._approved.objection(version)
        text = self._objections[id(version)]
        if text and version.state == VersionState.EARLIER and version not in self.waiting_versions:
            self.waiting_versions.append(version)
        return Obstacle(text, needs_consent=True) if text else None

    def may_copy(self, cell: Cell, sha256: str) -> bool:
        """Says whether the cell may take this engine from the cache or from a twin."""
        return self._approved.allows_engine(cell.model, sha256)

    def key_risk(self, cell: Cell) -> tuple[bool, bool]:
        """Returns a sort key for twins: first those that expose no key, then those that the user allowed."""
        would_show = cell.model.network.format == ETLT and bool(cell.board.status.process_viewers)
        return would_show and self._exposure(cell) is not None, would_show

    def stop_exposing_builds(self, cells: Sequence[Cell]) -> list[KeyExposure]:
        """Blocks each build that would expose a key without consent, and the copies that wait for it."""
        stopped = {
            (cell.board.id, cell.key): exposure
            for cell in cells
            if cell.step and cell.step.action is Action.BUILD and (exposure := self._exposure(cell))
        }
        if not stopped:
            return []
        for cell in cells:
            if cell.step and cell.step.action in (Action.BUILD, Action.WAIT) and not cell.step.build:
                builder = cell.step.twin or cell.board
                if exposure := stopped.get((builder.id, cell.key)):
                    opening = f"The engine must first be built on {builder.name}. " if cell.step.twin else ""
                    cell.step, cell.obstacle = None, Obstacle(opening + exposure.refusal, needs_consent=True)
        return [*stopped.values()]

    def _exposure(self, cell: Cell) -> KeyExposure | None:
        if cell.model.network.format != ETLT:
            return None
        agreed = {*self._key_viewers, *self._state.key_viewers.get(cell.board.id, ())}
        return key_exposure(cell.model.name, cell.board, cell.board.status.process_viewers, agreed)
