"""The entries of "Needs you" about logins, connections, applications, approvals and the self-test."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board, awaits_first_login
from jetfleet.errors import LoginError
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.boards.actions import log_in
from jetfleet.gui.boards.lab_actions import scan_boards
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.words import last_seen_text, names_of
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Message, Offer
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.models.version import ModelVersion
from jetfleet.planning.application import down_text, is_down
from jetfleet.planning.assignments import with_assigned_variants
from jetfleet.text import listed

_Entries = Iterator[tuple[str, Message]]


def board_needs(bridge: Bridge, parent: QWidget) -> dict[str, Message]:
    return dict(
        [*_applications(bridge), *_logins(bridge, parent), *_offline(bridge), *_approvals(bridge, parent)]
    )


def _details(bridge: Bridge, board: Board) -> Offer:
    return Offer("Details", partial(bridge.board_wanted.emit, board.id))


def _applications(bridge: Bridge) -> _Entries:
    snapshot = bridge.snapshot
    if down := [
        board for board in snapshot.boards if board.state == "online" and is_down(board, snapshot.setups)
    ]:
        why = down_text(down[0].name, (down[0].status.application or {})["failure"])
        restart = Offer("Restart…", partial(bridge.rebuild_wanted.emit, down))
        yield "down", Message(Tone.BAD, f"The application is down on {names_of(down)}", why, [restart])
    down_ids = {board.id for board in down}
    if not bridge.syncs and (due := [board for board in snapshot.plan.restarts if board.id not in down_ids]):
        title = f"The application on {names_of(due)} still uses its old engines"
        restart = Offer("Restart…", partial(bridge.rebuild_wanted.emit, due))
        yield "restart", Message(Tone.WARNING, title, "It was started before the last install.", [restart])


def _logins(bridge: Bridge, parent: QWidget) -> _Entries:
    boards = bridge.snapshot.boards
    if new := [board for board in boards if awaits_first_login(board)]:
        title = f"{names_of(new)} {'needs' if len(new) == 1 else 'need'} a first login from this computer"
        detail = "You will see each host key before any password is sent."
        offer = Offer("Log in…", partial(log_in, bridge, parent, new, together=True))
        yield "first login", Message(Tone.WARNING, title, detail, [offer], "key")
    if refused := [
        each for each in boards if each.state == LoginError.state and not awaits_first_login(each)
    ]:
        offers = [_details(bridge, refused[0]), Offer("Log in…", partial(log_in, bridge, parent, refused))]
        detail = "jetfleet does not repeat a refused login, because that can lock the account."
        yield (
            "login",
            Message(Tone.BAD, f"jetfleet cannot log in to {names_of(refused)}", detail, offers, "key"),
        )


def _offline(bridge: Bridge) -> _Entries:
    # A spare board that has no model may stay switched off.
    snapshot = bridge.snapshot
    if off := [
        board for board in snapshot.boards if board.state == "offline" and board.id in snapshot.plan.rows
    ]:
        title = f"{names_of(off)} {'does' if len(off) == 1 else 'do'} not answer"
        seen = last_seen_text(max(off, key=lambda board: board.seen_at or 0))
        detail = join_sentences(
            seen and f"{seen}.", "Check the power and the network. jetfleet keeps trying."
        )
        offers = [_details(bridge, off[0]), Offer("Try now", partial(scan_boards, bridge, off))]
        yield "offline", Message(Tone.WARNING, title, detail, offers)


def _approvals(bridge: Bridge, parent: QWidget) -> _Entries:
    snapshot, subjects = bridge.snapshot, []
    if targets := [target for target, setup in snapshot.setups.items() if setup.unapproved]:
        names = {board.id: board.name for board in snapshot.boards}
        subjects.append(f"the set-up of {listed(sorted(names.get(target, target) for target in targets))}")
    versions = with_assigned_variants([*snapshot.models, *snapshot.canaries], snapshot.assignments)
    if models := [*dict.fromkeys(each.name for each in versions if snapshot.approved_code.waiting_in(each))]:
        subjects.append(f"the code that comes with {listed(models)}")
    version = None if subjects else next(iter(snapshot.plan.waiting_versions), None)
    if version:
        subjects.append(f"the code of version {version.number} of {version.name}")
    if subjects:
        origin = "A board was rolled back to that version." if version else "It came from someone else."
        detail = f"{origin} It does not run on any board until you have approved it."
        offer = Offer("Read and approve…", partial(_open_approval, bridge, parent, version))
        yield "approval", Message(Tone.WARNING, f"Approve {' and '.join(subjects)}", detail, [offer])


def _open_approval(bridge: Bridge, parent: QWidget, version: ModelVersion | None) -> None:
    from jetfleet.gui.lab.approval_dialog import ApprovalDialog

    ApprovalDialog(bridge, parent, version).show()


class SelftestOffer(QObject):
    """Offers a self-test once, after the lab's first board has been added."""

    changed = Signal()

    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge, self._parent = bridge, parent
        self._board: Board | None = None
        # Whether no board had ever answered in the previous snapshot.
        self._awaits_first_board = False
        bridge.lab_changed.connect(self._look)

    def messages(self) -> dict[str, Message]:
        if not self._board:
            return {}
        title = f"Check that jetfleet works with {self._board.name}"
        detail = "The self-test takes a few minutes, stops no application, and leaves nothing behind."
        offers = [
            Offer("Not now", self._withdraw),
            Offer("Run the self-test…", partial(self._open, self._board)),
        ]
        return {"selftest": Message(Tone.BUSY, title, detail, offers, "info-fill")}

    def _open(self, board: Board) -> None:
        from jetfleet.gui.boards.selftest_dialog import SelftestDialog

        SelftestDialog(self._bridge, self._parent, board).show()
        self._withdraw()

    def _withdraw(self) -> None:
        self._board = None
        self.changed.emit()

    def _look(self, snapshot: Snapshot) -> None:
        # An imported board counts from its first login.
        reached = [board for board in snapshot.boards if board.seen_at]
        if self._awaits_first_board and reached:
            self._board = reached[0]
        elif self._board and (snapshot.builds or self._board.id not in {board.id for board in reached}):
            self._board = None
        # The snapshot that the window starts with has no lab id. It is empty because nothing was read yet.
        self._awaits_first_board = bool(snapshot.lab_id) and not reached
