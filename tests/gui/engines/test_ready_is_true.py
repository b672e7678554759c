"""The window shows which outputs were not checked, and when an application is down."""

from jetfleet.fleet.models.assignments import assign
from jetfleet.gui.engines.rebuild_dialog import RebuildDialog
from tests.support.model_files import write_caffe
from tests.support.user import cells


def test_unchecked_outputs_are_named_on_every_page(user, window, bench, host, tmp_path):
    bench.fleet([host], "onnx")
    prototxt, weights = write_caffe(tmp_path / "net.prototxt")
    assign(bench.store, bench.model("caffe", prototxt, weights=weights).name, ["n0"])
    assert bench.sync().is_complete
    user.wait(
        lambda: "2/2 ready, 1 not checked" in [text for row in cells(window.boards.table) for text in row]
    )
    user.look("unchecked-boards")
    user.go_to("Engines")
    page = window.engines
    user.wait(lambda: user.engines() == [["Ready, not checked", "Ready"]])
    assert "only an ONNX model can be run" in page.details.message.detail
    assert page.summary.text() == "2 of 2 ready  ·  1 not checked"
    user.look("unchecked-engines")
    user.go_to("Builds")
    user.wait(lambda: sum("not checked" in row[0] for row in cells(window.builds.list)) == 1)
    user.look("unchecked-builds")


def test_an_application_that_is_down_shows_until_it_is_restarted(user, window, bench, host):
    bench.fleet([host], "net")
    broken = host.write("broken", "<b>no camera</b>\n")
    bench.set_up("n0", stop_command="true", start_command=f"! cat {broken} 2> /dev/null")
    assert not bench.sync().is_complete
    user.go_to("Engines")
    user.wait(lambda: user.engines() == [["Application down"]])
    assert "<b>no camera</b>" in user.is_needed_for("The application is down on n0").detail.text()
    user.look("application-down")
    user.go_to("Builds")
    user.look("application-down-build")
    broken.unlink()
    user.solve("The application is down", "Restart…")
    dialog = user.dialog(RebuildDialog)
    user.wait(lambda: "n0: Restart the application." in dialog.ui.remarks.toPlainText())
    assert dialog.ui.ok_button.text() == "Restart" and not dialog.ui.native.isVisible()
    user.look("application-restart", dialog)
    user.finish(dialog)
    user.wait(lambda: not user.needs() and user.engines() == [["Ready"]])
    assert len(bench.store.builds.all()) == 1


def test_the_entry_for_a_failed_rebuild_disappears_when_the_next_one_succeeds(user, window, bench, host):
    bench.fleet([host], "net")
    host.wrap_trtexec('[[ $1 == --load* ]] && { $real "$@"; rm outputs-0.json; exit 0; }')
    user.go_to("Engines")
    page = window.engines
    for shown in ("Failed", "Ready"):
        user.click(page.rebuild_all_button)
        user.finish(user.dialog(RebuildDialog))
        user.wait(lambda shown=shown: user.engines() == [[shown]] and not window.bridge.syncs)
        user.wait(lambda shown=shown: bool(user.needs()) == (shown != "Ready"))
        user.look(f"rebuild-{shown.lower()}")
        host.wrap_trtexec("")
    assert [build.origin for build in bench.store.builds.all()] == ["reused", "built"]
