"""The Roll back dialog, where the user chooses an earlier engine for each selected cell."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from jetfleet.api.records.builds import BuildInfo
from jetfleet.builders.build_record import Build, ExistingEngine, Run
from jetfleet.errors import JetfleetError
from jetfleet.fleet.builds.validate import ApprovalNeededError
from jetfleet.fleet.parallel import for_each
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import installed_engine, joined, latency_words
from jetfleet.gui.core.words import when_text
from jetfleet.gui.lab.approval_dialog import ApprovalDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import PADDING
from jetfleet.gui.theme.style import set_ink
from jetfleet.gui.widgets.controls import column, label
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.messages.boards_and_builds import kept_text
from jetfleet.messages.runs import rollback_title
from jetfleet.messages.window_words import for_window
from jetfleet.planning.engine_status import Cell
from jetfleet.text import size_text, upper_first

# The selection is limited, because each cell needs a request to a board and a choice by the user.
_MAX_CELLS = 500
_MAX_LIST_HEIGHT = 420


class RollbackDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, cells: Sequence[Cell]) -> None:
        super().__init__(bridge, parent, "rollback_dialog", "Roll back")
        self._cells = cells
        self.choices: list[tuple[Cell, QComboBox]] = []
        for layout in (self.ui.layout(), self.ui.choices.layout()):
            layout.setSpacing(PADDING)
        set_ink(self.ui.text, Tone.NEUTRAL)
        self.ui.take_over.setVisible(any(cell.state == "conflict" for cell in cells))
        self.ui.ok_button.setEnabled(False)
        self.ui.ok_button.clicked.connect(self._confirm)
        if len(cells) > _MAX_CELLS:
            self.show_message(
                f"{len(cells)} engines are selected. You can roll back at most {_MAX_CELLS} at a time.",
                Tone.BAD,
            )
            return
        self.ask(
            lambda: for_each(cells, self._kept_engines),
            self._show_kept,
            "Looking for earlier engines on the boards…",
        )

    def _kept_engines(self, cell: Cell) -> list[ExistingEngine]:
        """Returns the earlier engines on the cell's board. This runs in a worker thread."""
        kept = self.bridge.api.kept_engines(cell.model, [cell.board])
        if kept.errors:
            raise kept.errors[0]
        return [each.source for way in kept.internal for each in way.choices if each.source]

    def _show_kept(self, answers: list[list[ExistingEngine] | JetfleetError]) -> None:
        # The builds are newest first, so the first install of each engine remains.
        installs = {
            (build.board_id, build.engine_sha256): build
            for build in self.bridge.snapshot.builds
            if build.has_passed and not build.trial
        }
        for cell, kept in zip(self._cells, answers, strict=True):
            field: QWidget
            if isinstance(kept, list) and kept:
                field = QComboBox()
                field.setAccessibleName(f"The earlier engine of {cell.model.name} on {cell.board.name}")
                for source in kept:
                    field.addItem(
                        choice_text(source, installs.get((cell.board.id, source.sha256))), source.sha256
                    )
                self.choices.append((cell, field))
            else:
                why_none = for_window(str(kept or "This board has no earlier engine."))
                field = label(why_none, ink=Tone.NEUTRAL, wraps=True)
            self.ui.choices.layout().addRow(_subject(cell), field)
        self.ui.ok_button.setEnabled(bool(self.choices))
        self._fit_choices()

    def _fit_choices(self) -> None:
        choices, scroller = self.ui.choices, self.ui.scroller
        # Qt shows new widgets only later, and the size hint ignores hidden widgets.
        for widget in choices.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            widget.show()
        width = choices.minimumSizeHint().width() + scroller.verticalScrollBar().sizeHint().width()
        width = max(width, scroller.width())
        height = max(choices.heightForWidth(width), choices.minimumSizeHint().height())
        scroller.setMinimumSize(width, min(height, _MAX_LIST_HEIGHT))
        # The message about the search is gone, and would leave a gap.
        self.resize(self.width(), self.minimumHeight())
        self.grow_to_fit()

    def _confirm(self) -> None:
        boards = {cell.board.id: cell.board for cell, _ in self.choices}
        self.prompt_sudo_for_hooks([*boards.values()], self._roll_back)

    def _roll_back(self) -> None:
        run = Run(rollback_title(cell.model.name for cell, _ in self.choices))
        queue = partial(self.bridge.api.queue_rollback, take_over=self.ui.take_over.isChecked(), run=run)
        chosen = [partial(queue, cell.model, cell.board, to=box.currentData()) for cell, box in self.choices]
        self.work(lambda: for_each(chosen, lambda queue_one: queue_one()), partial(self._on_queued, run))

    def _on_queued(self, run: Run, outcomes: list[BuildInfo | JetfleetError]) -> None:
        """Shows the rollbacks. The watcher finds them in the database and runs them."""
        builds = [outcome for outcome in outcomes if isinstance(outcome, BuildInfo)]
        waiting = [outcome for outcome in outcomes if isinstance(outcome, ApprovalNeededError)]
        if waiting and not builds:
            self.show_message(
                "That version's code waits for your approval. Approve it, then roll back again.", Tone.WARNING
            )
            ApprovalDialog(self.bridge, self, waiting[0].version).show()
            return
        for error in (outcome for outcome in outcomes if isinstance(outcome, JetfleetError)):
            self.bridge.notice.emit(for_window(str(error)))
        if builds:
            self.bridge.run_wanted.emit(run.id)
        self.accept()


def choice_text(source: ExistingEngine, install: Build | None) -> str:
    """Describes an earlier engine. `install` is the build that installed it on the board, if there is one."""
    if not install:
        return joined(upper_first(kept_text(source)), size_text(source.size))
    precision = (install.figures.precision or "").upper()
    since = f"installed {when_text(install.created_at)}"
    return joined(upper_first(kept_text(source)), precision, latency_words(install), since)


def _subject(cell: Cell) -> QWidget:
    """Returns the label of a row, with the engine that the board has now."""
    engine = joined(installed_engine(cell, "version "), latency_words(cell.installer))
    lines = [label(f"{cell.model.name} on {cell.board.name}", TextStyle.STRONG)]
    if engine:
        lines.append(label(f"Now {engine}", TextStyle.SMALL, Tone.NEUTRAL))
    subject = QWidget()
    subject.setLayout(column(*lines, spacing=0))
    return subject
