"""A run as the page shows it: its builds, what its sync still plans, and its state in a few words."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from jetfleet.builders.build_record import Build
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone, state_tone
from jetfleet.messages.runs import title_of
from jetfleet.messages.verdicts import has_caveat
from jetfleet.planning.engine_status import Action, Cell
from jetfleet.planning.runs import RunBuilds, end_of
from jetfleet.text import counted, natural_order

# The most urgent first.
_TONES = (Tone.BUSY, Tone.BAD, Tone.WARNING, Tone.NEUTRAL, Tone.GOOD)
_RUN_ORDER = ("building", "testing", "failed", "interrupted", "waiting", "ready", "cancelled")
_COPIES_ORDER = ("failed", "interrupted", "ready", "testing", "waiting", "cancelled")


class RunState:
    """It describes the moment of one snapshot, and computes each part when that is first needed."""

    def __init__(self, bridge: Bridge, group: RunBuilds) -> None:
        self._bridge, self.group = bridge, group
        self.title = title_of(group)
        self.own = bridge.own_runs.get(group.id)
        self.is_syncing = group.run in bridge.syncs
        self.started_at = self.own.started_at if self.own else group.started_at

    @cached_property
    def natives(self) -> list[Build]:
        return sorted((build for build in self.group.builds if build.is_native), key=by_board)

    @cached_property
    def copies(self) -> list[Build]:
        return sorted((build for build in self.group.builds if not build.is_native), key=by_board)

    @cached_property
    def planned(self) -> list[Cell]:
        """The cells that its sync has yet to start. They are known only for a sync of this window."""
        return self._bridge.waiting_cells(self.group.run) if self.is_syncing else []

    @cached_property
    def planned_builds(self) -> list[Cell]:
        return [cell for cell in self.planned if cell.step and cell.step.action is Action.BUILD]

    @cached_property
    def planned_copies(self) -> list[Cell]:
        return [cell for cell in self.planned if cell.step and cell.step.action is not Action.BUILD]

    @cached_property
    def followed(self) -> list[Build]:
        """The active builds of other runs that its sync waits for."""
        cells = self.own.planned if self.own and self.is_syncing else None
        return [
            build
            for build in (self._bridge.active_builds if cells else ())
            if build.run != self.group.run and (build.board_id, build.model) in (cells or ())
        ]

    @cached_property
    def is_active(self) -> bool:
        return self.is_syncing or any(build.is_active for build in self.group.builds)

    @cached_property
    def tone(self) -> Tone:
        tone = tone_of(self.group.builds, has_more_to_do=self.is_syncing)
        if self.own and tone is Tone.GOOD:
            if self.own.is_cancelled:
                return Tone.NEUTRAL
            return Tone.WARNING if self.own.problems or self.own.skipped else tone
        return tone

    @cached_property
    def counts_text(self) -> str:
        """Such as `4 building, 1 failed` or `2 built, 9 copies`."""
        counts = count_states([*self.group.builds, *self.followed], len(self.planned))
        if counts.keys() == {"ready"}:
            built = f"{len(self.natives)} built" if self.natives else ""
            return ", ".join(filter(None, [built, self.copies_title if self.copies else ""]))
        if counts:
            return ", ".join([f"{counts[word]} {word}" for word in _RUN_ORDER if counts[word]][:2])
        if self.is_syncing:
            return "preparing"
        return "cancelled" if self.tone is Tone.NEUTRAL else "no builds"

    @cached_property
    def copies_title(self) -> str:
        """Such as `9 copies`. Rollbacks and checks are folded as copies are, under their own name."""
        count, kinds = len(self.copies) + len(self.planned_copies), {*map(kind_of, self.copies)}
        if len(kinds) == 1 and kinds != {"copy"}:
            return counted(count, kinds.pop())
        return "1 copy" if count == 1 else f"{count} copies"

    @cached_property
    def copies_text(self) -> str:
        counts = count_states(self.copies, len(self.planned_copies))
        return ", ".join(f"{counts[word]} {word}" for word in _COPIES_ORDER if counts[word])

    @cached_property
    def copies_tone(self) -> Tone:
        return tone_of(self.copies, has_more_to_do=bool(self.planned_copies))

    @property
    def seconds_taken(self) -> float:
        return max(map(end_of, self.group.builds), default=self.started_at) - self.started_at


def by_board(build: Build) -> tuple[object, ...]:
    return natural_order(build.board), natural_order(build.model), build.created_at


def build_tone(build: Build) -> Tone:
    return state_tone(build.state, has_caveat(build) or build.request.is_rollback)


def tone_of(builds: Sequence[Build], has_more_to_do: bool) -> Tone:
    tones = {Tone.BUSY if build.is_active else build_tone(build) for build in builds}
    return Tone.BUSY if has_more_to_do else min(tones, key=_TONES.index, default=Tone.GOOD)


def kind_of(build: Build) -> str:
    if build.request.is_rollback:
        return "rollback"
    if build.is_native:
        return "trial" if build.trial else "build"
    return "check" if build.request.source and build.request.source.kept_path else "copy"


def count_states(builds: Sequence[Build], planned: int) -> Counter[str]:
    """Counts builds as building, testing, waiting, or by the state in which they ended."""
    return Counter(map(_state_word, builds)) + Counter(waiting=planned)


def _state_word(build: Build) -> str:
    if build.state == "running":
        return "building" if build.is_native else "testing"
    return "waiting" if build.state == "queued" else build.state
