"""A version that crashes a real application, whose engine is in a folder of root's."""

from jetfleet.gui.builds.dialog import BuildDialog
from jetfleet.gui.models.dialog import ModelDialog
from jetfleet.gui.widgets.callout import menu_of
from tests.support.camera_app import CameraApp
from tests.support.real_root import give_real_sudo
from tests.support.sshd import PASSWORD


def test_a_bad_version_is_undone_explained_and_given_up(user, window, bench, host, tmp_path):
    give_real_sudo(host)
    app = CameraApp(host, host.root_folder("opt/app") / "net.engine")
    bench.fleet([host])
    (labels := tmp_path / "labels.txt").write_text("cat")
    bench.model("net", companions=[labels], engine_path=str(app.engine))
    bench.set_up("n0", **app.setup | {"health_timeout_s": 1})
    user.go_to("Models")
    user.wait(lambda: window.models.selected)
    user.click(window.models.build_button)
    building = user.dialog(BuildDialog)
    user.click(building.ui.ok_button)
    user.fill(building.sudo.password, PASSWORD)
    user.finish(building)
    user.wait(lambda: user.engines() == [["Ready"]])

    user.go_to("Models")
    user.click(window.models.edit_button)
    dialog = user.dialog(ModelDialog)
    labels.write_text("crash")
    dialog.form.companions.add([labels])
    user.finish(dialog)
    user.wait(lambda: user.engines() == [["Ready, rolled back"]])
    user.solve("failed with version 2 of net", "Show the log")
    view = window.builds.view
    user.wait(
        lambda: view.log.model.lines and "(out of memory)" in view.log.model.lines[view.log.current_line].text
    )
    assert (
        "running again" in view.callout.detail.text() and "cause: out of memory" in view.callout.detail.text()
    )
    user.look_in_both_themes("build-undone")
    user.go_to("Models")
    user.wait(
        lambda: [row.chip for row in window.models.details.versions.list.rows] == ["rejected", "current"]
    )
    user.look_in_both_themes("models-rejected")
    user.click_and_answer(window.models.callout.buttons.by_label["Keep version 1…"], "Revert")
    user.wait(lambda: user.engines() == [["Ready"]] and not user.needs())

    user.choose(menu_of(window.engines._messages.menu(), window), "Download engine…")
    user.pick_file(saved := tmp_path / "saved.engine")
    user.is_told("Saved the engine of net on n0")
    assert saved.read_bytes() == app.engine.read_bytes() and app.runs_what_is_installed
    assert not [each.text for each in window.messages.kept if "jetfleet " in each.text or "--" in each.text]
