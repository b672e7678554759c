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


def test_the_bad_version_reaches_one_board_and_undoes_itself(qtbot, open_window, monkeypatch):
    monkeypatch.setattr(shown_paths, "_roots", [])
    with (
        demo_session(4, build_seconds=0.1) as session,
        Store(session.data_folder) as store,
        Lab(store) as lab,
    ):
        window = open_window(lab, session)
        user = User(qtbot, window)
        assert "nano-1 and nano-2" in user.click_and_answer(
            window.demo_panel.crash_button, "Add it and rebuild"
        )
        user.wait(lambda: len(store.models.versions("classifier")) == 2)
        user.wait(lambda: any(build.is_undone for build in window.bridge.snapshot.builds))
        user.wait(lambda: not window.bridge.syncs)
        user.look("demo-bad-version-run")
        [build] = [each for each in store.builds.all() if each.model_version == 2]
        assert "out-of-memory" in build.detail and "the application is running again" in build.detail
        window.bridge.build_wanted.emit(build.id)
        user.wait(lambda: window.builds.view.log.model.lines)
        user.look("demo-bad-version")
        for name in session.boards_with_application:
            engines = session.boards_folder / name / "home/jetson/jetfleet/engines"
            assert sorted(path.name for path in engines.iterdir()) == ["classifier.engine", "labels.txt"]
