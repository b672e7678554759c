"""The view of a run, or of several builds to compare: a memory chart for each, and the copies below."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.lists import BuildList
from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.gui.builds.card_grid import CardGrid
from jetfleet.gui.builds.cards import Subject
from jetfleet.gui.builds.chip_line import ChipLine
from jetfleet.gui.builds.folded_offers import folded_fixes
from jetfleet.gui.builds.run_state import RunState
from jetfleet.gui.builds.run_summary import (
    copy_chips,
    first_failures,
    next_chips,
    run_verdict,
    skipped_chips,
    subjects_among,
    subjects_of,
)
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import estimate_text, seconds_left_for
from jetfleet.gui.core.words import when_text
from jetfleet.gui.theme.spacing import GAP, NEAR, PADDING, TIGHT
from jetfleet.gui.widgets.callout import Callout, Offer
from jetfleet.gui.widgets.controls import card, column
from jetfleet.gui.widgets.page import dotted
from jetfleet.gui.widgets.prompts import confirm
from jetfleet.text import duration_text


class RunView(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        # None in a comparison.
        self.state: RunState | None = None
        self.title = ""
        self.callout, self.grid = Callout(), CardGrid(bridge)
        self.next, self.copies, self.skipped = ChipLine("Next"), ChipLine("Copies"), ChipLine("Skipped")
        lines = column(self.next, self.copies, self.skipped, spacing=TIGHT)
        self._strip = card(lines)
        lines.setContentsMargins(PADDING, NEAR + 2, PADDING, NEAR + 2)
        layout = column(self.callout, self.grid, self._strip, spacing=GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @property
    def builds(self) -> list[Build]:
        """The builds that have a card."""
        return [each for each in self.grid.subjects if isinstance(each, Build)]

    @property
    def can_cancel(self) -> bool:
        return bool(self.state and self.state.is_active)

    def show_run(self, state: RunState, only_copies: bool = False) -> None:
        self.state = state
        if only_copies:
            self.title = f"{state.title}: {state.copies_title}"
            subjects = subjects_among(state, state.copies, state.planned_copies)
        else:
            self.title, subjects = state.title, subjects_of(self._bridge, state)
        has_verdict = not (only_copies or (state.is_active and subjects))
        if has_verdict:
            offers = folded_fixes(self._bridge, self, first_failures(state))
            if not offers and (boards := self._boards_left_undone(state)):
                offers = [Offer("Rebuild…", partial(self._bridge.rebuild_wanted.emit, boards))]
            self.callout.show_message(replace(run_verdict(state), offers=offers))
        self.next.show_chips([] if only_copies else next_chips(self._bridge, state, subjects))
        has_cards_for_all = len(subjects) == len(state.group.builds) + len(state.planned)
        self.copies.show_chips([] if has_cards_for_all else copy_chips(state))
        self.skipped.show_chips([] if only_copies else skipped_chips(state))
        self._show(subjects, has_verdict)

    def show_comparison(self, builds: Sequence[Build]) -> None:
        self.state, self.title = None, f"Comparing {len(builds)} builds"
        for line in (self.next, self.copies, self.skipped):
            line.show_chips([])
        self._show(builds, has_verdict=False)

    def summary(self) -> str:
        if (state := self.state) is None:
            return dotted("Each chart is scaled to its own board's RAM", "ended builds share one time scale")
        started = f"Started {when_text(state.started_at)}"
        if not state.is_active:
            took = f"took {duration_text(state.seconds_taken)}" if state.seconds_taken >= 1 else None
            return dotted(started, took, state.counts_text)
        left_s = seconds_left_for(self._bridge, [*state.group.builds, *state.followed], state.planned)
        if state.own and state.own.is_cancelled:
            return dotted(started, "cancelling")
        return dotted(started, estimate_text(left_s, is_active=True), "builds go on if you close the window")

    def cancel(self) -> None:
        if state := self.state:
            consequence = "Its builds stop and lose their progress, and no more are started."
            consequence += " Engines that are already installed stay."
            cancel = partial(self._bridge.run, partial(self._cancel, state), self._report_errors)
            confirm(self, f"Cancel “{state.title}”?", consequence, "Cancel all", cancel)

    def _boards_left_undone(self, state: RunState) -> list[Board]:
        """Returns the boards that have work to do, if the run was cancelled."""
        if state.is_active or all(build.state != "cancelled" for build in state.group.builds):
            return []
        return [*{cell.board.id: cell.board for cell in self._bridge.snapshot.cells_to_start}.values()]

    def _cancel(self, state: RunState) -> list[BuildList]:
        api = self._bridge.api
        if state.group.run:
            return [api.cancel_run(state.group.run)]
        for build in state.group.builds:
            if build.is_active:
                self._bridge.post(self._bridge.run, partial(api.cancel, build))
        return []

    def _report_errors(self, results: list[BuildList]) -> None:
        for error in (error for result in results for error in result.errors):
            self._bridge.notice.emit(f"{error} Its build stops when the board answers again.")

    def _show(self, subjects: Sequence[Subject], has_verdict: bool) -> None:
        self.callout.setVisible(has_verdict)
        self._strip.setVisible(any(line.chips for line in (self.next, self.copies, self.skipped)))
        self.grid.show_subjects(subjects, shares_time_axis=self.state is None)
