"""Each dialog about boards can be used with a screen reader and the keyboard, in both themes."""

import pytest

from jetfleet.fleet.boards.inventory import describe_board
from jetfleet.gui.boards.add_dialog import BoardDialog
from jetfleet.gui.boards.edit_dialog import EditDialog
from jetfleet.gui.boards.find_dialog import FindDialog
from jetfleet.gui.boards.first_login_dialog import FirstLoginDialog
from jetfleet.gui.boards.import_dialog import ImportDialog
from jetfleet.gui.boards.reboot_dialog import RebootDialog
from jetfleet.gui.boards.remove_dialog import RemoveDialog
from jetfleet.gui.theme.style import apply_theme
from tests.support.accessibility import unnamed_controls, unreachable_controls
from tests.support.listings import write


@pytest.fixture
def board(store, host):
    described = describe_board(host.address, "warehouse-north-loading-dock-camera-nano-12", tags=["line"])
    store.boards.add_unreached([described])
    return described


def test_every_control_has_a_name_and_is_reached_by_tab(board, user, window, tmp_path):
    listing = write(
        tmp_path / "lab.csv", "Name;Host;Tags\nnano-1;me@127.0.0.2;line\nnx-1;me@127.0.0.3;\nbad;;"
    )
    arguments = {
        BoardDialog: [],
        EditDialog: [board],
        FindDialog: [],
        FirstLoginDialog: [[board]],
        ImportDialog: [listing],
        RebootDialog: [[board]],
        RemoveDialog: [[board]],
    }
    dialogs = [kind(window.bridge, window, *given) for kind, given in arguments.items()]
    for dialog in dialogs:
        dialog.show()
        user.wait(dialog.ui.heading.isEnabled)
        assert dialog.ui.heading.text() and not (unnamed_controls(dialog) or unreachable_controls(dialog))
    for theme in ("Dark", "Light"):
        apply_theme(theme)
        for dialog in dialogs:
            user.look(f"{type(dialog).__name__}-{theme.lower()}", dialog)


def test_a_long_name_does_not_push_a_fingerprint_out_of_view(board, user, window):
    (dialog := FirstLoginDialog(window.bridge, window, [board])).show()
    user.wait(dialog.ui.host_key.isVisible)
    rows = dialog.ui.rows
    assert rows.columnViewportPosition(3) + rows.sizeHintForColumn(3) <= rows.viewport().width()
