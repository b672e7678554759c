"""Shows the boards in a file, and imports the selected boards. No board is contacted before the import."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.board_admin import ImportEntry
from jetfleet.exchange.boards.resolve_address import ResolvedBoard
from jetfleet.gui.boards.first_login_dialog import FirstLoginDialog
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.style import tint
from jetfleet.gui.widgets.checkbox_table import CheckboxRow, CheckboxTable
from jetfleet.gui.widgets.forms import FormDialog, show_abridged
from jetfleet.gui.widgets.prompts import choose_file
from jetfleet.text import counted


class ImportDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, path: Path) -> None:
        super().__init__(bridge, parent, "import_dialog", "Import boards")
        self._page = parent
        self._entries: list[ImportEntry] = []
        ui = self.ui
        self._table = CheckboxTable(ui.rows, tone_column=4)
        tint(ui.problems, Tone.BAD)
        ui.file_button.clicked.connect(lambda: choose_file(self, "Choose a list of boards", self._open))
        ui.read_button.clicked.connect(self._read)
        for field in (ui.file, ui.user):
            field.textChanged.connect(self._clear_preview)
        ui.rows.itemChanged.connect(self._update_ok_button)
        ui.leave_out.toggled.connect(self._update_ok_button)
        ui.all_button.clicked.connect(partial(self._table.tick_all, True))
        ui.none_button.clicked.connect(partial(self._table.tick_all, False))
        ui.ok_button.clicked.connect(self._on_ok)
        self._open(path)

    def _open(self, path: Path) -> None:
        self.ui.file.setText(str(path))
        self._read()

    def _clear_preview(self) -> None:
        """Clears the preview, so that the user cannot import entries that do not match the fields."""
        self._show([])

    def _read(self) -> None:
        self._clear_preview()
        file, user = self.ui.file.text().strip(), self.ui.user.text().strip() or None
        preview = partial(self.bridge.api.preview_import, file, user=user, allow_errors=True)
        self.ask(preview, self._show, "Reading…")

    def _show(self, entries: list[ImportEntry]) -> None:
        ui, self._entries = self.ui, entries
        self._table.show([_row(each) for each in entries])
        problems = [f"{each.place}: {each.error}" for each in entries if each.error]
        show_abridged(ui.problems_text, "\n".join(problems))
        ui.problems.setVisible(bool(problems))
        ui.leave_out.setChecked(False)
        ui.leave_out.setVisible(any(each.address for each in entries))
        self._update_ok_button()
        self.grow_to_fit()

    def _update_ok_button(self) -> None:
        count = len(self._table.ticked())
        is_blocked = any(each.error for each in self._entries) and not self.ui.leave_out.isChecked()
        self.ui.ok_button.setText(f"Import {counted(count, 'board')}" if self._entries else "Read")
        self.ui.ok_button.setEnabled(not self._entries or (count > 0 and not is_blocked))

    def _on_ok(self) -> None:
        if self._entries:
            chosen = [self._entries[row] for row in self._table.ticked()]
            self.work(partial(self.bridge.api.import_without_login, chosen), self._on_imported)
        else:
            self._read()

    def _on_imported(self, resolved_boards: list[ResolvedBoard]) -> None:
        self.bridge.status.emit(f"Imported {counted(len(resolved_boards), 'board')}.")
        passwords = {each.board.id: each.password for each in resolved_boards if each.password}
        if need_login := [each.board for each in resolved_boards if each.board.state != "online"]:
            FirstLoginDialog(self.bridge, self._page, need_login, passwords).show()
        self.accept()


def _row(entry: ImportEntry) -> CheckboxRow:
    listing = entry.internal
    if listing.resolved is None:
        cells = (listing.name, "", "", listing.place, listing.verdict)
        return CheckboxRow(cells, Tone.BAD if listing.problem else Tone.NEUTRAL, None)
    board = listing.resolved.board
    tags = " ".join(f"@{tag}" for tag in board.tags)
    tone = Tone.WARNING if listing.remark else Tone.NEUTRAL if listing.known else Tone.GOOD
    return CheckboxRow((board.name, board.display_address, tags, listing.place, listing.verdict), tone, True)
