"""The dialog that shows a saved log and its root cause."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from jetfleet.boards.telemetry.tegrastats import Sample, read_capture
from jetfleet.diagnosis.context import FailureContext
from jetfleet.diagnosis.evidence import Numbered
from jetfleet.diagnosis.logs.index import Indexer
from jetfleet.diagnosis.logs.saved_log import chunks_of, indexer_of_saved_logs, notable_in
from jetfleet.diagnosis.root_cause import Diagnosis, diagnose_log
from jetfleet.diagnosis.rules import load_rules, strict_rules
from jetfleet.errors import describe
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.logs.model import MarkedPiece
from jetfleet.gui.logs.view import LogView
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Callout, Message, Offer
from jetfleet.gui.widgets.forms import Dialog, fill_with_form
from jetfleet.gui.widgets.prompts import choose_file
from jetfleet.messages.plain_text import without_backticks
from jetfleet.messages.verdicts import cause_headline


class LogDialog(Dialog):
    def __init__(self, bridge: Bridge, parent: QWidget, path: Path) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._notable: Numbered | None = None
        self._samples: list[Sample] = []
        self.found: Diagnosis | None = None
        self.ui = ui = fill_with_form(self, "log_dialog")
        self.setWindowTitle(path.name)
        self.log, self.callout = LogView(has_times=False), Callout(fills_main_button=False)
        ui.layout().insertWidget(0, self.callout)
        ui.log_holder.layout().addWidget(self.log)
        for keys, action in {
            "F8": self.log.next_problem,
            "Shift+F8": self.log.previous_problem,
            "Ctrl+F": self.log.header.search.setFocus,
        }.items():
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        for board in bridge.snapshot.boards:
            ui.board.addItem(board.name, board)
        ui.board.currentIndexChanged.connect(self._diagnose)
        ui.capture_button.clicked.connect(self._choose_capture)
        ui.close_button.clicked.connect(self.accept)
        self.callout.show_message(Message(Tone.BUSY, "Reading the log…"))
        bridge.run(partial(_read_log, path), self._show_log, self._on_failure)

    def add_capture(self, path: Path) -> None:
        self._bridge.run(partial(read_capture, path), self._on_samples, self._on_failure)

    def _choose_capture(self) -> None:
        choose_file(self, "Choose the output of tegrastats from the same run", self.add_capture)

    def _on_samples(self, samples: list[Sample]) -> None:
        self._samples = samples
        self._diagnose()

    def _show_log(self, read: tuple[Indexer, list[MarkedPiece], Numbered]) -> None:
        indexer, pieces, self._notable = read
        self.log.start(indexer.read)
        self.log.append(pieces)
        self._diagnose()

    def _diagnose(self) -> None:
        if self._notable is None:
            return
        context = FailureContext(self.ui.board.currentData(), self._samples)
        self.found = found = diagnose_log(self._notable, load_rules(), context)
        has_cause = found.cause not in ("none", "unknown")
        if has_cause:
            tone, title = Tone.BAD, cause_headline(found.cause)
        elif found.is_clean_pass:
            tone, title = Tone.GOOD, "The log shows a success"
        else:
            tone, title = Tone.WARNING, "No cause was found"
        detail = without_backticks("\n".join(filter(None, [found.explanation, found.fix])))
        offers = [Offer("Show line", self.log.show_key_line)] if found.line else []
        self.callout.show_message(Message(tone, title, detail, offers))
        self.log.mark_root_cause(found.line if has_cause else None)
        self.log.set_key_line(found.line)
        self.log.show_key_line()

    def _on_failure(self, error: Exception) -> None:
        self.callout.show_message(Message(Tone.BAD, "The file cannot be read", describe(error)))


def _read_log(path: Path) -> tuple[Indexer, list[MarkedPiece], Numbered]:
    indexer = indexer_of_saved_logs(strict_rules())
    with path.open("rb") as file:
        pieces = [*map(indexer.piece, chunks_of(file, path.name))]
    return indexer, [(piece, indexer.marked(piece)) for piece in pieces], notable_in(pieces, indexer)
