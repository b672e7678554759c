"""Reviews the host keys of reflashed boards, and rebuilds them. No login is tried before the user accepts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.board_admin import HostKeyReview
from jetfleet.boards.board import Board
from jetfleet.errors import DifferentBoardError, HostKeyChangedError, SecretNeededError, UnknownHostKeyError
from jetfleet.fleet.boards.reflash import Review
from jetfleet.fleet.connection.login import Answers
from jetfleet.gui.boards import reflash_texts as texts
from jetfleet.gui.boards.click_guard import ClickGuard
from jetfleet.gui.boards.restorer import Failures, Restorer
from jetfleet.gui.boards.review_row import ReviewRow
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.words import names_of
from jetfleet.gui.theme.painting import line_height, text_width
from jetfleet.gui.theme.spacing import PADDING
from jetfleet.gui.widgets.controls import STRETCH, column, rule
from jetfleet.gui.widgets.forms import USUAL_FRAME
from jetfleet.gui.widgets.login_dialog import LoginDialog
from jetfleet.ssh.credentials import PASSWORD
from jetfleet.text import counted

_WIDTH_IN_DIGITS, _MOST_LIST_LINES, _FEWEST_LIST_LINES = 88, 19, 6
# The user name, if it is new, and the answers for each jump host's route.
_Login = tuple[str | None, dict[str | None, Answers]]


def offer_trust(bridge: Bridge, parent: QWidget, *boards: Board) -> None:
    """Opens the review of these boards, or activates it if it is already open."""
    ids = {board.id for board in boards}
    dialog = next((each for each in _open_dialogs(parent) if each.rows.keys() == ids), None)
    if dialog is None:
        dialog = TrustDialog(bridge, parent.window(), boards)
        dialog.review(boards)
    dialog.show()
    dialog.activateWindow()


def ask_after_failure(bridge: Bridge, parent: QWidget, reviews: Sequence[Review], failures: Failures) -> None:
    """Opens the dialog for boards whose keys were accepted, but whose login or serial is different."""
    for earlier in _open_dialogs(parent):
        if earlier.rows.keys() & failures.keys():
            earlier.reject()
    dialog = TrustDialog(bridge, parent.window(), [each.board for each in reviews])
    dialog.show()
    dialog.resume(reviews, failures)


def _open_dialogs(parent: QWidget) -> list["TrustDialog"]:
    return [each for each in parent.window().findChildren(TrustDialog) if each.isVisible()]


class TrustDialog(LoginDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, boards: Sequence[Board]) -> None:
        super().__init__(bridge, parent, "trust_dialog", "Restore after a reflash")
        self._restorer, self._guard = Restorer.of(bridge), ClickGuard(self)
        # The keys that the user has accepted with a click, each with its destination.
        self._accepted: set[tuple[str, str]] = set()
        # Passphrases and jump hosts' passwords, by the route of the jump host that they were typed for.
        self._secrets: dict[str | None, dict[str, str]] = {}
        self._question: tuple[str | None, SecretNeededError] | None = None
        # The login that was last tried on each board, by its id. An adoption repeats it.
        self._logins: dict[str, _Login] = {}
        # While this is true, the buttons are left as they are.
        self._is_working = False
        self.rows = {board.id: ReviewRow(board) for board in boards}
        self._rules = {board.id: rule() for board in boards}
        ui = self.ui
        parts = [part for key, each in self.rows.items() for part in (self._rules[key], each)]
        ui.rows.setLayout(column(*parts, STRETCH, spacing=0))
        for painted in (ui.rows, ui.scroller.viewport()):
            painted.setAutoFillBackground(False)
        for each in self.rows.values():
            each.tick.toggled.connect(self._refresh)
            each.adopt_button.clicked.connect(partial(self._adopt, each))
        ui.setMinimumWidth(text_width("0" * _WIDTH_IN_DIGITS))
        users = {board.address.user for board in boards}
        ui.user.setPlaceholderText(f"{users.pop()}, as before" if len(users) == 1 else "The same as before")
        ui.all_button.clicked.connect(partial(self._tick_all, True))
        ui.none_button.clicked.connect(partial(self._tick_all, False))
        ui.ok_button.clicked.connect(self._on_ok)
        for signal in (self._guard.opened, self._restorer.started):
            signal.connect(self._refresh)
        self._restorer.ended.connect(self._on_ended)
        ui.password.setFocus()
        self._refresh()

    def review(self, boards: Sequence[Board]) -> None:
        """Reads the keys that these boards show now."""
        self._is_working = True
        message = f"Looking for {names_of(boards)} at the lab’s addresses…"
        self.ask(partial(self.bridge.api.review_host_keys, boards), self._on_reviewed, message)

    def resume(self, reviews: Sequence[Review], failures: Failures) -> None:
        """Continues after the user has accepted these keys elsewhere, and the logins have failed."""
        self._accepted, self._is_working = texts.shown_keys(reviews), True
        for review in reviews:
            self.rows[review.board.id].show_review(review)
            self._logins[review.board.id] = None, {review.board.jump_route: Answers()}
        self._on_tried({key: error for key, error in failures.items() if key in self.rows})

    def start_over(self) -> None:
        super().start_over()
        self._secrets, self._question = {}, None

    def on_failure(self, error: Exception) -> None:
        self._is_working = False
        self._refresh()
        super().on_failure(error)

    def _on_reviewed(self, reviews: list[HostKeyReview]) -> None:
        for review in (each.internal for each in reviews):
            if row := self.rows.get(review.board.id):
                row.show_review(review)
        self._is_working = False
        self._refresh()

    def _ticked(self) -> list[Review]:
        return [each.review for each in self.rows.values() if each.is_ticked and each.review]

    def _unreached(self) -> list[Board]:
        return [each.board for each in self.rows.values() if not each.review or each.review.error]

    def _tick_all(self, is_ticked: bool) -> None:
        self._is_working = True
        for each in self.rows.values():
            each.tick.setChecked(is_ticked)
        self._is_working = False
        self._refresh()

    def _refresh(self) -> None:
        if self._is_working or not self.rows:
            return
        ui, rows, ticked = self.ui, [*self.rows.values()], self._ticked()
        reviews = [each.review for each in rows if each.review]
        new_keys = texts.shown_keys(reviews) - self._accepted
        self._guard.show(new_keys)
        may_click = self._guard.is_open and not self.rows.keys() & self._restorer.busy.keys()
        for place, (key, each) in enumerate(self.rows.items()):
            self._rules[key].setVisible(place > 0)
            each.tick.setVisible(len(rows) > 1 or (each.can_be_trusted and not each.is_ticked))
            each.tick.setEnabled(each.can_be_trusted)
            each.adopt_button.setEnabled(may_click)
        ui.heading.setText(self._heading(reviews))
        ui.warning.setVisible(bool(new_keys))
        ui.host_key.setVisible(bool(new_keys))
        ui.check_command.setText(
            "\n".join(sorted({each.shown.check_command for each in reviews if each.shown}))
        )
        ui.login.setVisible(any(each.can_be_trusted for each in rows))
        ui.login_hint.setText(self._login_hint())
        ui.sequel.setText(texts.restores_text(ticked) if ticked else "")
        ui.sequel.setVisible(bool(ui.sequel.text()))
        for each_button in (ui.all_button, ui.none_button):
            each_button.setVisible(len(rows) > 2)
        accepts = bool(texts.shown_keys(ticked) - self._accepted)
        ui.ok_button.setText(self._verb(ticked, accepts))
        ui.ok_button.setVisible(not all(isinstance(each.failure, DifferentBoardError) for each in rows))
        ui.ok_button.setEnabled(may_click if ticked else bool(self._unreached()))
        # Enter in a field must not accept a new key.
        ui.ok_button.setDefault(not accepts)
        self._fit_list()

    def _heading(self, reviews: Sequence[Review]) -> str:
        rows = [*self.rows.values()]
        names = names_of([each.board for each in rows])
        if all(isinstance(each.failure, DifferentBoardError) for each in rows):
            return f"A different board may have the address of {names}"
        if all(each.failure for each in rows):
            return f"jetfleet needs your help to restore {names}"
        if len(reviews) == len(rows) and all(each.shown and not each.is_first for each in reviews):
            return texts.headline(reviews)
        return f"Restore {names}"

    def _login_hint(self) -> str:
        whom = " It is used for every ticked board." if len(self.rows) > 1 else ""
        if any(each.failure and each.can_be_trusted for each in self.rows.values()):
            return f"Give the login of the new image.{whom}"
        return f"Fill this in only if the new image has another login.{whom}"

    def _verb(self, ticked: Sequence[Review], accepts: bool) -> str:
        if not ticked and self._unreached():
            return "Try again"
        if ticked and not accepts:
            return "Rebuild" if all(each.board.state == "online" for each in ticked) else "Log in and rebuild"
        return (
            f"Trust {counted(len(ticked), 'board')} and rebuild"
            if len(self.rows) > 1
            else "Trust and rebuild"
        )

    def _fit_list(self) -> None:
        """Makes the list as tall as its rows. A long list scrolls."""
        ui = self.ui
        ui.layout().activate()
        # A row needs its own height, and one pixel for the line above it.
        width = ui.minimumWidth() - 2 * (PADDING + 1)
        wanted = sum(each.heightForWidth(width) + 1 for each in self.rows.values())
        others = ui.heightForWidth(ui.minimumWidth()) - ui.scroller.height()
        room = self.screen().availableGeometry().height() - others - USUAL_FRAME
        most = max(_FEWEST_LIST_LINES * line_height(), min(room, _MOST_LIST_LINES * line_height()))
        ui.scroller.setFixedHeight(min(wanted, most))
        if self.isVisible():
            for layout in filter(None, (ui.layout(), self.layout())):
                layout.activate()
            self.resize(self.width(), 1)
        self.grow_to_fit()

    def _on_ok(self) -> None:
        if ticked := self._ticked():
            self._keep_only({key for key, each in self.rows.items() if each.is_ticked or each.failure})
            self._trust(ticked, self._read_login(), adopt=False)
        else:
            self.review(self._unreached())

    def _adopt(self, row: ReviewRow) -> None:
        if row.review:
            self._trust([row.review], self._logins.get(row.board.id) or self._read_login(), adopt=True)

    def _read_login(self) -> _Login:
        typed = self.read_answers()
        password = {name: secret for name, secret in typed.secrets.items() if name == PASSWORD}
        if self._question and (answer := self.ui.answer.text()):
            route, asked = self._question
            self._secrets.setdefault(route, {})[asked.secret] = answer
        routes = {each.board.jump_route for each in self.rows.values()}
        answers = {each: replace(typed, secrets=self._secrets.get(each, {}) | password) for each in routes}
        return self.ui.user.text().strip() or None, answers

    def _trust(self, reviews: list[Review], login: _Login, adopt: bool) -> None:
        boards, (user, answers) = [each.board for each in reviews], login
        self._accepted |= texts.shown_keys(reviews)
        self._logins |= {board.id: login for board in boards}
        self._is_working = True
        work = self._restorer.begin(self.parentWidget() or self, reviews, answers, user, adopt)
        self.work(work, self._on_tried, f"Logging in to {names_of(boards)}…")

    def _on_ended(self, tried_ids: set[str], trusted_ids: set[str]) -> None:
        self._keep_only(self.rows.keys() - trusted_ids)
        if self.rows:
            self._refresh()
        else:
            self.accept()

    def _keep_only(self, ids: set[str]) -> None:
        for key in self.rows.keys() - ids:
            for widget in (self.rows.pop(key), self._rules.pop(key)):
                widget.hide()
                widget.deleteLater()

    def _on_tried(self, failures: Failures) -> None:
        self._question, changed = None, []
        for key, error in failures.items():
            row = self.rows[key]
            shown = row.review and row.review.shown
            if isinstance(error, HostKeyChangedError | UnknownHostKeyError) and error.shown != shown:
                changed.append(row.board)
                continue
            row.show_failure(error, self.bridge.snapshot.boards)
            if isinstance(error, SecretNeededError) and error.secret != PASSWORD:
                self._question = self._question or (row.board.jump_route, error)
        self._is_working = False
        self.ui.question.hide()
        self._refresh()
        if self._question:
            super().on_failure(self._question[1])
        elif self.rows:
            self.ui.password.setFocus()
            self.ui.password.selectAll()
        if changed:
            self.review(changed)
