"""What the demo suggests to try."""

from jetfleet.demo.session import demo_session
from jetfleet.fleet.lab import Lab
from jetfleet.gui.core import shown_paths
from jetfleet.store.store import Store
from tests.support.user import User, cells


def test_the_misleading_failure_is_explained_diagnosed_and_shows_no_temporary_path(
    qtbot, open_window, monkeypatch
):
    monkeypatch.setattr(shown_paths, "_roots", [])
    with (
        demo_session(5, build_seconds=0.3) as session,
        Store(session.data_folder) as store,
        Lab(store) as lab,
    ):
        window = open_window(lab, session)
        user = User(qtbot, window)
        assert "agx-1" in user.click_and_answer(window.demo_panel.replay_button, "Break it and build")
        user.wait(lambda: (build := window.builds.shown_build) and build.cause == "plugin-wrong-arch")
        view = window.builds.view
        user.wait(lambda: view.log.model.lines and "trtexec" in view.command)
        user.click(view.panel.command_button)
        user.look("demo-failure")
        assert view.panel.text.toPlainText().startswith("/usr/src/tensorrt/bin/trtexec")
        assert "jetfleet-demo" not in str(cells(view.log.table))
        entry = user.is_needed_for("detector-nms on agx-1: A plugin was made for another GPU")
        assert "Rebuild the plugin library and retry…" in entry.buttons.by_label
