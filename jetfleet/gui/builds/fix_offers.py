"""Offers the fixes for a failed build as buttons."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.fixes.runner import FixRunner
from jetfleet.gui.widgets.callout import Offer
from jetfleet.planning.fixes import RETRY

# Doctor may find what is behind these causes.
_CAUSES_ON_THE_BOARD = (
    *("tool-missing", "library-missing", "library-conflict", "bindings-missing", "unsupported-board"),
    *("gpu-access-denied", "disk-full", "inference-error", "unknown"),
)


def fix_offers(bridge: Bridge, parent: QWidget, builds: Sequence[Build]) -> list[Offer]:
    """Returns the buttons for builds of one model that failed with the same cause, the best fix last."""
    runner = FixRunner.of(bridge)
    finder = runner.finder()
    if not (builds := finder.unresolved(builds)):
        return []
    if under_way := runner.under_way(builds):
        return [Offer(under_way, hint="The build starts again when this is done.")]
    first, fixes = builds[0], finder.fixes(builds)
    offers = [runner.offer(fix, parent) for fix in reversed(fixes)]
    boards = [board for board in bridge.snapshot.boards if board.id in {each.board_id for each in builds}]
    if first.has_passed:
        return [Offer("Edit the set-up…", partial(_open_setup, bridge, parent, boards[0])), *offers]
    if first.state == "cancelled" or first.request.is_rollback:
        return offers
    edit = Offer("Edit the model…", partial(bridge.edit_model_wanted.emit, first.model))
    has_change = any(fix.name != RETRY for fix in fixes)
    offers.insert(len(offers) if finder.needs_another_model(first) and not has_change else 0, edit)
    if first.cause in _CAUSES_ON_THE_BOARD:
        examine = Offer("Check the board…", partial(_open_doctor, bridge, parent, boards))
        offers.insert(0 if fixes else len(offers), examine)
    return offers


def _open_setup(bridge: Bridge, parent: QWidget, board: Board) -> None:
    from jetfleet.gui.boards.setup_dialog import SetupDialog

    SetupDialog(bridge, parent, board).show()


def _open_doctor(bridge: Bridge, parent: QWidget, boards: Sequence[Board]) -> None:
    from jetfleet.gui.boards.doctor_dialog import DoctorDialog

    DoctorDialog(bridge, parent, boards).show()
