"""The entries of "Needs you" for boards that have a new host key.

The window imports this module when it starts, so the dialogs and the login are imported when they are needed.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.errors import DifferentBoardError, HostKeyChangedError, OfflineError, describe
from jetfleet.gui.boards import reflash_texts as texts
from jetfleet.gui.boards.actions import review_host_keys
from jetfleet.gui.boards.click_guard import ClickGuard
from jetfleet.gui.boards.restorer import Failures, Restorer
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.words import names_of
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Message, Offer
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages.plain_text import without_commands
from jetfleet.planning.setup import setup_of

if TYPE_CHECKING:
    from jetfleet.api.records.board_admin import HostKeyReview
    from jetfleet.fleet.boards.reflash import Review

# A callout shows four lines, and must show every key that its button accepts. More boards get the dialog.
_MOST_LISTED = 3
_TRUST = "Trust and rebuild"


class ReflashNeeds(QObject):
    # The entries have changed without a new snapshot.
    changed = Signal()

    def __init__(self, bridge: Bridge, window: QWidget) -> None:
        super().__init__(window)
        self._bridge, self._window = bridge, window
        self._restorer, self._guard = Restorer.of(bridge), ClickGuard(self)
        # By board id. A review is None if it failed, and is shown only while its subject is current.
        self._reviews: dict[str, tuple[object, Review | None]] = {}
        self._forecast_inputs: dict[str, object] = {}
        # The key that the user clicked on, of each board that showed another one by then.
        self._outdated_keys: dict[str, str] = {}
        self._is_reviewing = False
        self._reviewed_at = 0.0
        # Counts the attempts to trust. A review that began before the latest one is out of date.
        self._attempts = 0
        bridge.lab_changed.connect(self._look)
        self._guard.opened.connect(self.changed)
        self._restorer.started.connect(self.changed)
        self._restorer.ended.connect(self._on_ended)

    def messages(self) -> dict[str, Message]:
        """Returns the entries for the current snapshot, each under a key that identifies it."""
        entries = {}
        if boards := self._with_new_keys():
            entries["reflash"] = self._new_key_message(boards)
        if busy := [each.board for each in self._restorer.busy.values()]:
            detail = "jetfleet checks the serial number and installs its SSH key. Then the rebuild starts."
            working = Message(
                Tone.BUSY, f"Logging in to {names_of(busy)}…", detail, [Offer("Details"), Offer(_TRUST)]
            )
            entries["restoring" if boards else "reflash"] = working
        if others := self._in_state(DifferentBoardError.state):
            entries["different board"] = self._different_board_message(others)
        return entries

    def _in_state(self, state: str) -> list[Board]:
        boards = self._bridge.snapshot.boards
        return [each for each in boards if each.state == state and each.id not in self._restorer.busy]

    def _with_new_keys(self) -> list[Board]:
        """Leaves out the boards whose review has found that the snapshot is out of date."""
        return [
            board
            for board in self._in_state(HostKeyChangedError.state)
            if not (review := self._review_of(board)) or review.board.state == board.state
        ]

    def _review_of(self, board: Board) -> Review | None:
        subject, review = self._reviews.get(board.id, (None, None))
        return review if subject == _subject(board) else None

    def _listed_reviews(self, boards: Sequence[Board]) -> list[Review]:
        """Returns the reviews that the entry shows: those of all these boards, or none."""
        reviews = [each for each in map(self._review_of, boards) if each and each.shown]
        return reviews if len(reviews) == len(boards) <= _MOST_LISTED else []

    def _new_key_message(self, boards: list[Board]) -> Message:
        open_review = partial(review_host_keys, self._bridge, self._window, boards)
        if reviews := self._listed_reviews(boards):
            trust = partial(self._trust, reviews) if self._guard.is_open else None
            offers = [
                Offer("Details", open_review),
                Offer(_TRUST, trust, hint="" if trust else "Read the key first."),
            ]
            return Message(Tone.WARNING, self._title(reviews), _detail(reviews), offers, "key")
        if len(boards) <= _MOST_LISTED and self._is_reviewing:
            detail = "Reading the key. No login is tried until you trust it."
            offers = [Offer("Details", open_review), Offer(_TRUST)]
        else:
            detail = "No login is tried until you have seen each key and trusted it."
            offers = [Offer("Review and rebuild…", open_review)]
        return Message(Tone.WARNING, texts.question(boards), detail, offers, "key")

    def _title(self, reviews: Sequence[Review]) -> str:
        again = [
            each.board
            for each in reviews
            if self._outdated_keys.get(each.board.id) not in (None, each.shown and each.shown.fingerprint)
        ]
        if again:
            return f"{names_of(again)} showed yet another new host key, so nothing was sent"
        return texts.headline(reviews)

    def _different_board_message(self, boards: list[Board]) -> Message:
        title = f"A different board may have the address of {names_of(boards)}"
        detail = "\n".join(without_commands(board.problem or "") for board in boards)
        offers = [
            Offer("Details", partial(self._bridge.board_wanted.emit, boards[0].id)),
            Offer("Review…", partial(review_host_keys, self._bridge, self._window, boards)),
        ]
        return Message(Tone.BAD, title, detail, offers)

    def _look(self) -> None:
        """Fetches the reviews that are missing or out of date, with one worker at a time."""
        boards = self._in_state(HostKeyChangedError.state)
        ids = {board.id for board in boards}
        self._reviews = {key: each for key, each in self._reviews.items() if key in ids}
        self._outdated_keys = {key: each for key, each in self._outdated_keys.items() if key in ids}
        if (
            len(boards) <= _MOST_LISTED
            and not self._is_reviewing
            and (due := [*filter(self._is_due, boards)])
        ):
            self._is_reviewing = True
            self._forecast_inputs |= {board.id: self._forecast_input(board) for board in due}
            done = partial(self._on_reviewed, due, self._attempts)
            self._bridge.run(
                partial(self._bridge.api.review_host_keys, due), done, partial(self._on_review_error, done)
            )
        self._guard.show(texts.shown_keys(self._listed_reviews(self._with_new_keys())))

    def _is_due(self, board: Board) -> bool:
        subject, review = self._reviews.get(board.id, (None, None))
        if review and review.board.state != board.state and self._bridge.snapshot.now > self._reviewed_at:
            # The board was off at its review, and came back before any snapshot showed that.
            return True
        return subject != _subject(board) or self._forecast_inputs[board.id] != self._forecast_input(board)

    def _forecast_input(self, board: Board) -> object:
        snapshot = self._bridge.snapshot
        engines = [(cell.key, cell.key in snapshot.cache) for cell in snapshot.plan.rows.get(board.id, ())]
        return engines, setup_of(board, snapshot.setups)

    def _on_reviewed(self, boards: list[Board], attempts: int, reviews: Sequence[HostKeyReview]) -> None:
        self._is_reviewing, self._reviewed_at = False, self._bridge.snapshot.now
        if attempts == self._attempts:
            found = {each.internal.board.id: each.internal for each in reviews}
            self._reviews |= {board.id: (_subject(board), found.get(board.id)) for board in boards}
        self._look()
        self.changed.emit()

    def _on_review_error(self, done: partial[None], error: Exception) -> None:
        self._bridge.notice.emit(describe(error))
        done([])

    def _trust(self, reviews: list[Review]) -> None:
        from jetfleet.fleet.connection.login import Answers

        if self._guard.is_open and not any(each.board.id in self._restorer.busy for each in reviews):
            answers = {each.board.jump_route: Answers() for each in reviews}
            work = self._restorer.begin(self._window.window(), reviews, answers)
            self._bridge.run(work, partial(self._on_tried, reviews))

    def _on_ended(self, tried_ids: set[str], trusted_ids: set[str]) -> None:
        self._attempts += 1
        self._reviews = {key: each for key, each in self._reviews.items() if key not in tried_ids}
        self._look()
        self.changed.emit()

    def _on_tried(self, reviews: list[Review], failures: Failures) -> None:
        """Opens the dialog for the boards that need an answer. The entry itself shows a key that is new."""
        asking = []
        for review in reviews:
            error, shown = failures.get(review.board.id), review.shown
            if isinstance(error, OfflineError):
                self._bridge.notice.emit(str(error))
            elif isinstance(error, HostKeyChangedError) and shown and error.shown != shown:
                if error.shown.route == shown.route:
                    self._outdated_keys[review.board.id] = shown.fingerprint
            elif error:
                asking.append(review)
        if asking:
            from jetfleet.gui.boards.reflash_dialog import ask_after_failure

            ask_after_failure(self._bridge, self._window, asking, failures)


def _subject(board: Board) -> object:
    """Returns what a review is of. The board's problem names the fingerprint that the last scan saw."""
    return board.problem, board.name, board.address, board.jump


def _detail(reviews: Sequence[Review]) -> str:
    lines = [
        dotted(each.board.name if reviews[1:] else None, each.shown.fingerprint, texts.destination_text(each))
        for each in reviews
        if each.shown
    ]
    return "\n".join(filter(None, [*lines, texts.restores_text(reviews)]))
