"""A card that lists builds. Enter or a double click opens one."""

from collections.abc import Iterable

from jetfleet.builders.build_record import Build
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import joined, latency_words
from jetfleet.gui.core.words import when_text
from jetfleet.gui.theme.colours import state_tone
from jetfleet.gui.theme.icons import state_icon_name
from jetfleet.gui.widgets.row_list import Row, RowCard
from jetfleet.messages.verdicts import caveat_label, has_caveat, verdict_of
from jetfleet.text import upper_first


class BuildHistoryCard(RowCard):
    def __init__(self, bridge: Bridge, title: str, when_empty: str) -> None:
        super().__init__(title, when_empty)
        self.list.opened.connect(bridge.build_wanted)

    def show_builds(self, builds: Iterable[Build], names_boards: bool = False) -> None:
        by_id = {build.id: build for build in builds}
        self.list.show_rows([*by_id], lambda build_id: _row(by_id[build_id], names_boards))


def _row(build: Build, names_board: bool) -> Row:
    tone = state_tone(build.state, has_caveat(build))
    version = build.engine_version if build.request.is_rollback else build.model_version
    engine = f"Version {version}" if version else "An earlier engine"
    if build.is_active or build.state == "ready":
        outcome = ", ".join(filter(None, [upper_first(build.state), caveat_label(build)]))
    else:
        outcome = verdict_of(build).headline
    return Row(
        f"{engine} on {build.board}" if names_board else engine,
        joined((build.figures.precision or "").upper(), latency_words(build)),
        joined(outcome, _origin(build)),
        when_text(build.created_at),
        state_icon_name(build.state, tone),
        tone,
    )


def _origin(build: Build) -> str:
    request = build.request
    if request.is_rollback:
        return "rollback"
    if not request.source:
        return "trial" if build.trial else ""
    if request.is_recheck:
        return "checked again"
    return f"copy from {request.source.built_on}" if request.source.built_on else "copy"
