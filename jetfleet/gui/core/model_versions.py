"""Reads from a snapshot which version of a model is in effect, which is a canary, and which is rejected."""

from collections.abc import Iterable
from typing import NamedTuple

from jetfleet.builders.rejection import Grounds, Rejection
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import names_of_targets
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.version_choice import rejected_everywhere, stand_in
from jetfleet.text import listed, natural_order

CANARY_ICON = "flask"


class LiveVersions(NamedTuple):
    # The version that boards get, unless they try the canary. It stands in for a rejected current version.
    in_effect: ModelVersion
    # This is None if it is rejected.
    canary: ModelVersion | None = None
    # The canary or the stored current version, if no further board gets it, and the reason.
    rejected: ModelVersion | None = None
    rejection: Rejection | None = None

    @property
    def marks(self) -> list[str]:
        """The versions besides the one in effect, such as `v3 canary` and `v2 rejected`."""
        marked = ((self.canary, "canary"), (self.rejected, "rejected"))
        return [f"v{version.number} {mark}" for version, mark in marked if version]


def stored_model(state: LabState, name: str) -> ModelVersion | None:
    """Returns the stored current version, which may be rejected."""
    return next((each for each in state.models if each.name == name), None)


def stored_canary(state: LabState, name: str) -> ModelVersion | None:
    """Returns the canary, which may be rejected."""
    return next((each for each in state.canaries if each.name == name), None)


def live_versions(state: LabState, current: ModelVersion) -> LiveVersions:
    """Takes a stored current version. It reads the builds only if that version is rejected."""
    live = LiveVersions(current, stored_canary(state, current.name))
    if rejection := rejected_everywhere(current, state.rejections):
        live = LiveVersions(_stand_in(state, current), live.canary, current, rejection)
    if live.canary and (rejection := rejected_everywhere(live.canary, state.rejections)):
        live = LiveVersions(live.in_effect, None, live.canary, rejection)
    return live


def target_names(state: LabState, targets: Iterable[str]) -> list[str]:
    return names_of_targets(state.boards, targets)


def rejection_words(rejection: Rejection, *others: Rejection) -> str:
    """Returns the first one's reason in a few words, such as `the application failed on nano-1`."""
    if rejection.grounds == Grounds.REVERT:
        return "the model was reverted"
    what = "rolled back" if rejection.grounds == Grounds.ROLLBACK else "the application failed"
    boards = {each.board or "" for each in (rejection, *others) if each.grounds == rejection.grounds}
    return f"{what} on {listed(sorted(boards, key=natural_order))}"


def _stand_in(state: LabState, current: ModelVersion) -> ModelVersion:
    own = (build for build in state.builds if build.model == current.name)
    return stand_in(current, state.versions.get(current.name, []), own, state.rejections) or current
