"""The Roll back dialog, where the user chooses an earlier engine for each selected cell."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QWidget

from jetfleet.api.records.builds import BuildInfo
from jetfleet.api.records.engines import KeptEngine
from jetfleet.api.records.lists import KeptEngines
from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Run
from jetfleet.errors import JetfleetError
from jetfleet.fleet.builds.earlier_engines import WayBack
from jetfleet.fleet.builds.rollback import already_back
from jetfleet.fleet.builds.validate import ApprovalNeededError
from jetfleet.fleet.models.key_viewers import exposures_on
from jetfleet.fleet.parallel import for_each
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import installed_engine, joined, latency_words
from jetfleet.gui.core.words import names_of
from jetfleet.gui.engines.rollback_choices import RollbackChoices
from jetfleet.gui.lab.approval_dialog import ApprovalDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import PADDING
from jetfleet.gui.theme.style import set_ink
from jetfleet.gui.widgets.controls import column, label
from jetfleet.gui.widgets.key_prompt import ask_about_keys
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.messages.plan import version_mark
from jetfleet.messages.runs import rollback_title
from jetfleet.messages.window_words import for_window
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.key_exposure import KeyExposure

# The selection is limited, because each cell needs a request to a board and a choice by the user.
_MAX_CELLS = 500
_MAX_LIST_HEIGHT = 420


class RollbackDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, cells: Sequence[Cell]) -> None:
        super().__init__(bridge, parent, "rollback_dialog", "Roll back")
        self._cells = cells
        self.choices: list[tuple[Cell, RollbackChoices]] = []
        # For several boards of one model: it chooses the same version in every row.
        self.for_all: QComboBox | None = None
        self._ways: dict[str, list[WayBack]] = defaultdict(list)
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

    def _kept_engines(self, cell: Cell) -> KeptEngines:
        """Returns the earlier engines for the cell's board. This runs in a worker thread."""
        kept = self.bridge.api.kept_engines(cell.model.name, [cell.board])
        if kept.errors:
            raise kept.errors[0]
        return kept

    def _show_kept(self, answers: list[KeptEngines | JetfleetError]) -> None:
        for cell, kept in zip(self._cells, answers, strict=True):
            field: QWidget
            if isinstance(kept, JetfleetError):
                field = label(for_window(str(kept)), ink=Tone.NEUTRAL, wraps=True)
            elif engines := [*kept]:
                field = RollbackChoices(engines)
                field.setAccessibleName(f"The earlier engine of {cell.model.name} on {cell.board.name}")
                self.choices.append((cell, field))
            else:
                field = label("This board has no earlier engine.", ink=Tone.NEUTRAL, wraps=True)
            if not isinstance(kept, JetfleetError):
                self._ways[cell.model.name] += kept.internal
            self.ui.choices.layout().addRow(_subject(cell), field)
        if len(self.choices) > 1 and len(self._ways) == 1:
            self._add_choice_for_all()
        self._choose_everywhere()
        for _, box in self.choices:
            box.currentIndexChanged.connect(self._show_outcome)
        self._fit_choices()

    def _add_choice_for_all(self) -> None:
        box = self.for_all = QComboBox()
        box.setAccessibleName("The version for all boards")
        box.addItem("The last good engine of each board")
        numbers = {
            number for _, row in self.choices for each in row.engines for number in each.internal.numbers
        }
        for number in sorted(numbers, reverse=True):
            box.addItem(f"Version {number}", number)
        box.currentIndexChanged.connect(self._choose_everywhere)
        self.ui.choices.layout().insertRow(0, label("All boards", TextStyle.STRONG), box)
        for earlier, later in pairwise([box, *(row for _, row in self.choices)]):
            QWidget.setTabOrder(earlier, later)

    def _choose_everywhere(self) -> None:
        version = self.for_all.currentData() if self.for_all else None
        back = {
            (name, way.board.id) for name, ways in self._ways.items() for way in already_back(ways, version)
        }
        for cell, box in self.choices:
            with QSignalBlocker(box):
                box.choose(version, is_back=(cell.model.name, cell.board.id) in back)
        self._show_outcome()

    def _chosen(self) -> list[tuple[Cell, KeptEngine]]:
        return [(cell, engine) for cell, box in self.choices if (engine := box.chosen)]

    def _show_outcome(self) -> None:
        chosen = self._chosen()
        self.ui.ok_button.setEnabled(bool(chosen))
        warnings = []
        if rejected := _boards_of([cell for cell, engine in chosen if engine.rejected]):
            warnings.append(f"The engine that you chose for {names_of(rejected)} was rejected earlier.")
        if built := _boards_of([cell for cell, engine in chosen if not engine.sha256]):
            warnings.append(f"The engine for {names_of(built)} has to be built first, which takes longer.")
        self.show_message("\n".join(warnings), Tone.WARNING)

    def _fit_choices(self) -> None:
        choices, scroller = self.ui.choices, self.ui.scroller
        # Qt shows new widgets only later, and the size hint ignores hidden widgets.
        for widget in choices.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            widget.show()
        width = choices.minimumSizeHint().width() + scroller.verticalScrollBar().sizeHint().width()
        width = max(width, scroller.width())
        height = max(choices.heightForWidth(width), choices.minimumSizeHint().height())
        scroller.setMinimumSize(width, min(height, _MAX_LIST_HEIGHT))
        # The form's own minimum width would otherwise win, and cut the lists off.
        self.ui.setMinimumWidth(max(self.ui.minimumWidth(), width + 2 * PADDING))
        # The message about the search is gone, and would leave a gap.
        self.resize(self.width(), self.minimumHeight())
        self.grow_to_fit()

    def _confirm(self) -> None:
        chosen, lab = self._chosen(), self.bridge.lab

        def exposures() -> list[KeyExposure]:
            to_build = ((engine.internal.model, cell.board) for cell, engine in chosen if not engine.sha256)
            return [each for model, board in to_build if model for each in exposures_on(lab, model, [board])]

        installs = [(cell.model, [cell.board]) for cell, _ in chosen]
        proceed = partial(self.prompt_sudo_to_install, installs, partial(self._roll_back, chosen))
        self.ask(exposures, partial(ask_about_keys, self, proceed))

    def _roll_back(self, chosen: list[tuple[Cell, KeptEngine]]) -> None:
        run = Run(rollback_title(cell.model.name for cell, _ in chosen))
        queue = partial(self.bridge.api.queue_rollback, take_over=self.ui.take_over.isChecked(), run=run)
        # Versions that differ only in their companion files share an engine, so its hash is not enough.
        calls: list[Callable[[], BuildInfo]] = [
            partial(queue, cell.model.name, cell.board, version=engine.model_version, to=engine.sha256)
            for cell, engine in chosen
        ]
        self.work(lambda: for_each(calls, lambda call: call()), partial(self._on_queued, run), "Starting…")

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


def _boards_of(cells: Sequence[Cell]) -> list[Board]:
    return [*{cell.board.id: cell.board for cell in cells}.values()]


def _subject(cell: Cell) -> QWidget:
    """Returns the label of a row, with the engine that the board has now."""
    engine = joined(installed_engine(cell, "version "), latency_words(cell.installer))
    lines = [label(f"{cell.model.name} on {cell.board.name}", TextStyle.STRONG)]
    if engine:
        lines.append(label(joined(f"Now {engine}", version_mark(cell)), TextStyle.SMALL, Tone.NEUTRAL))
    subject = QWidget()
    subject.setLayout(column(*lines, spacing=0))
    return subject
