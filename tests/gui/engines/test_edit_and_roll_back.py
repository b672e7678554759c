"""An edit and a rollback on a simulated board, as the Models and Engines pages show them."""

from jetfleet.gui.engines.rollback_dialog import RollbackDialog
from jetfleet.gui.models.edit_dialog import EditModelDialog
from tests.support.user import cells


def test_an_edit_is_rebuilt_and_rolled_back(user, window, bench, host):
    def shows(text):
        user.go_to("Engines")
        user.wait(lambda: any(row[0].startswith(text) for row in cells(window.engines.grid)))

    bench.fleet([host], "net")
    assert bench.sync().is_complete
    shows("Ready · v1 · FP16")
    user.go_to("Models")
    user.click(window.models.edit_button)
    dialog = user.dialog(EditModelDialog)
    dialog.form.widget("precision").setCurrentText("FP32")
    user.finish(dialog)
    assert window.builds.isVisible()
    shows("Ready · v2 · FP32")

    user.click(window.engines.details.buttons.by_label["Roll back…"])
    rollback = user.dialog(RollbackDialog)
    user.wait(lambda: rollback.choices)
    assert rollback.choices[0][1].currentText().startswith("Version 1 · FP16 · ")
    user.finish(rollback)
    shows("Ready, rolled back · v1 · FP16")
    user.look("engines-rolled-back")
    user.go_to("Models")
    user.wait(lambda: [row.remark for row in window.models.details.versions.list.rows] == ["", "on n0"])
    assert [each.boards for each in bench.api.model_history("net").versions] == [[], ["n0"]]
