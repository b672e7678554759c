"""The card that lists the builds of one model on one board."""

from jetfleet.builders.build_record import Build
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import capitalised, joined, latency_words
from jetfleet.gui.theme.colours import state_tone
from jetfleet.gui.theme.icons import state_icon_name
from jetfleet.gui.widgets.row_list import Row, RowCard, when_text
from jetfleet.messages.verdicts import has_caveat, verdict_of


class CellHistory(RowCard):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__("History", "This engine has not been built on this board yet.")
        self.list.opened.connect(bridge.build_wanted)

    def show_builds(self, snapshot: Snapshot, board_id: str, model_name: str, subject: str) -> None:
        builds = {
            build.id: build
            for build in snapshot.builds
            if build.board_id == board_id and build.model == model_name and not build.trial
        }
        self.note.setText(subject)
        self.list.show_rows([*builds], lambda build_id: _row(builds[build_id]))


def _row(build: Build) -> Row:
    tone, version = state_tone(build.state, has_caveat(build)), build.engine_version
    engine = joined(
        f"Version {version}" if version else "An earlier engine", (build.figures.precision or "").upper()
    )
    outcome = capitalised(build.state) if build.is_active else verdict_of(build).headline
    return Row(
        engine,
        latency_words(build),
        joined(outcome, _origin(build)),
        when_text(build.created_at),
        state_icon_name(build.state, tone),
        tone,
    )


def _origin(build: Build) -> str:
    request = build.request
    if not request.source:
        return "built here" if build.has_passed else ""
    if request.is_rollback:
        return "rollback"
    if request.is_recheck:
        return "checked again"
    return f"copy from {request.source.built_on}" if request.source.built_on else "copy"
