"""The list of runs and the view of a run, in a lab that exists only as records."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from jetfleet.builders.build_record import Run
from jetfleet.fleet.events import Alert, Planned, Preparing, Snapshot, Syncing
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.fleet.sync.run import SyncOutcome
from jetfleet.gui.core.build_progress import progress_of, seconds_left_in_lab
from jetfleet.gui.core.sync_runner import summary_of
from jetfleet.gui.theme.colours import Tone
from jetfleet.planning.plan import SyncOptions
from tests.support.counting import calls_of
from tests.support.job_records import append, reading
from tests.support.large_lab import made_up_lab
from tests.support.run_scene import Scene
from tests.support.user import cells

REBUILD, EARLIER = Run("Rebuild all"), Run("Rebuild yolo")


@pytest.fixture
def scene(bench, monkeypatch):
    # Without this, the watcher would mark the made-up boards as offline.
    monkeypatch.setattr(Watcher, "_start_workers", lambda *_: None)
    return Scene(bench.store, 30)


@pytest.fixture
def page(scene, user, window):
    user.wait(lambda: window.bridge.snapshot.builds == scene.store.builds.all())
    window.resize(1366, 768)
    return window.pages.open("Builds")


@pytest.fixture
def show(user, window, bench, page):
    """Waits until the window has the builds and their readings, and then selects a run."""

    def show(run):
        user.wait(lambda: window.bridge.snapshot.builds == bench.store.builds.all())
        window.bridge.watcher.tracker.look()
        page.show_run(run.id)
        return page.run_view

    return show


def rows(page):
    """Returns the two lines of each row, without the time of a run."""
    return [
        (title, detail.rpartition("·  ")[2])
        for [text] in cells(page.list)
        for title, detail in [text.split("\n")]
    ]


def cards(user, view):
    def read():
        return [view.grid.card_at(place) for place in range(len(view.grid.subjects))]

    user.wait(lambda: all(card.notice != "Loading…" for card in read()))
    return {card.title: card for card in read()}


@pytest.fixture
def rebuild(scene):
    reflash = Run("nano-8 after a reflash")
    for model, board, seconds in (("yolo", 0, 300), ("lanes", 0, 400), ("yolo", 1, 200)):
        scene.ready(EARLIER, model, board, seconds)
    for model in scene.models:
        scene.ready(reflash, model, 8, 6, is_copy=True)
    scene.running(REBUILD, "yolo", 0, 120, 1.1, kills=1)
    scene.running(REBUILD, "lanes", 5, 100)
    scene.running(REBUILD, "yolo", 1, 170, 0.55)
    scene.queued(REBUILD, "lanes", 1)
    for board in (10, 15, 20):
        scene.ready(REBUILD, "pose", board, 6, is_copy=True)
    scene.queued(REBUILD, "pose", 5, is_copy=True)
    return scene.killed(REBUILD, "pose", 25)


def test_each_building_board_has_a_live_chart_against_its_own_ram(user, bench, scene, rebuild, page, show):
    view = show(REBUILD)
    shown = cards(user, view)
    assert [*shown] == ["yolo on nano-0", "lanes on nano-5", "pose on nano-25", "yolo on nx-1"]
    retried, nx = shown["yolo on nano-0"], shown["yolo on nx-1"]
    assert (retried.ram_mb, nx.ram_mb) == (scene.boards[0].hardware.ram_mb, scene.boards[1].hardware.ram_mb)
    assert (retried.status, retried.tone) == ("Building  ·  attempt 2, workspace 240 MB", Tone.WARNING)
    assert retried.corner == "3 min left" and retried.figures[0] == "Peak 3864 MB"
    assert [step.was_killed for step in retried.course.steps] == [True, False]
    assert (shown["pose on nano-25"].status, shown["pose on nano-25"].tone) == ("Out of memory", Tone.BAD)
    assert [text for text, _ in view.copies.chips] == ["3 ready", "pose → nano-5: waiting"]
    assert [text for text, _ in view.next.chips] == ["lanes on nx-1"]
    assert page.title.text() == "Rebuild all" and page.cancel_button.isVisible()
    user.look_everywhere("run")

    append(bench.store, view.builds[3], readings=reading(171, 5000, nx.ram_mb))
    assert cards(user, show(REBUILD))["yolo on nx-1"].figures[0] == "Peak 5000 MB"
    user.click_row(view.grid, 1, 0)
    assert page.shown_build == rebuild and page.title.text() == "pose on nano-25"
    user.wait(lambda: page.view.chart.timeline.series)
    user.look_everywhere("build")


def test_the_list_folds_copies_and_works_by_keyboard(user, qtbot, rebuild, page, show):
    show(REBUILD)
    assert rows(page)[0] == ("Rebuild all", "3 building, 1 failed")
    assert rows(page)[1][1].startswith("building, attempt 2, 4") and rows(page)[3][1] == "out of memory"
    assert rows(page)[6:] == [
        ("4 copies", "3 ready, 1 waiting"),
        ("nano-8 after a reflash", "3 copies"),
        ("Rebuild yolo", "3 built"),
    ]
    for key in [Qt.Key.Key_Down] * 6 + [Qt.Key.Key_Right]:
        qtbot.keyClick(page.list, key)
    assert page.title.text() == "Rebuild all: 4 copies" and len(rows(page)) == 13
    qtbot.keyClick(page.list, Qt.Key.Key_Down)
    assert page.title.text() == "pose on nano-5"
    for _ in range(4):
        qtbot.keyClick(page.list, Qt.Key.Key_Left)
    assert page.title.text() == "Rebuild all" and len(rows(page)) == 3

    user.fill(page.search, "POSE memory")
    assert [title for title, _ in rows(page)] == ["Rebuild all", "pose on nano-25"]
    user.fill(page.search, "reflash")
    assert len(rows(page)) == 4 and page.title.text() == "nano-8 after a reflash"
    page.show_build(rebuild.id)
    assert (page.search.text(), page.shown_build) == ("", rebuild)


def test_selected_builds_are_compared_on_one_time_scale(user, qtbot, rebuild, page, show, tmp_path):
    view = show(EARLIER)
    assert (view.callout.message.title, view.callout.message.tone) == ("3 engines are ready", Tone.GOOD)
    cards(user, view)
    user.look("run-finished")
    qtbot.keyClick(page.list, Qt.Key.Key_Down)
    qtbot.keyClick(page.list, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert page.title.text() == "Comparing 2 builds"
    assert {card.span_s for card in cards(user, view).values()} == {400}
    for item, name in (("Readings as CSV…", "both.csv"), ("Charts as PNG…", "both.png")):
        page.export.fill()
        user.choose(page.export, item)
        user.pick_file(tmp_path / name)
        user.is_told(name)
    assert (tmp_path / "both.csv").read_text().count("\n") == 1 + 2 * (400 + 300)


def test_a_run_that_ended_names_its_failure_and_offers_the_fix(user, scene, page, show):
    scene.ready(REBUILD, "yolo", 1, 100, reduced_workspace_mb=240)
    scene.killed(REBUILD, "pose", 0)
    message = show(REBUILD).callout.message
    assert (message.title, message.tone) == ("pose on nano-0: out of memory", Tone.BAD)
    assert message.detail.endswith("1 engine is ready.") and message.offers[-1].act
    assert [card.tone for card in cards(user, page.run_view).values()] == [Tone.BAD, Tone.WARNING]
    assert not page.cancel_button.isVisible()
    user.look("run-failed")


@pytest.mark.parametrize(("count", "least_in_view"), [(1, 1), (10, 10), (30, 12)])
def test_the_cards_use_the_room_that_there_is(user, scene, page, show, count, least_in_view):
    for board in range(count):
        scene.running(REBUILD, "yolo", board, 20 + board, 0.4 + board % 5 / 8, kills=board % 7 == 4)
    grid = show(REBUILD).grid
    user.look(f"run-of-{count}")
    whole_rows = grid.viewport().height() // grid.rowHeight(0)
    assert whole_rows * grid.columns >= least_in_view and not grid.horizontalScrollBar().maximum()
    assert grid.model().rowCount() * grid.rowHeight(0) > grid.height() - 10


def test_a_climb_towards_the_end_of_memory_is_shown_everywhere(user, window, bench, scene, page, show):
    build = scene.update(scene.queued(REBUILD, "yolo", 0), state="running")
    scene.running(REBUILD, "yolo", 5, 100)
    climbing = "".join(reading(half / 2, 900 + 20 * half) for half in range(200))
    append(bench.store, build, "0.0 $ trtexec --workspace=960\n", climbing)
    shown = cards(user, show(REBUILD))
    assert [card.status for card in shown.values()] == ["Memory runs out in about 30 s", "Building"]
    assert "may run out in about 30 s" in progress_of(window.bridge, build).memory_warning
    user.wait(lambda: [alert.build_id for alert in window.bridge.alerts] == [build.id])
    user.look("run-warning")
    page.show_build(build.id)
    user.wait(lambda: page.view.chart.timeline.series)
    assert (
        page.view.callout.message.title == "About to run out of memory" and page.view.chart.timeline.shortage
    )
    user.look("build-warning")


def test_progress_follows_the_attempt_and_includes_the_queue(window, scene, show):
    scene.ready(Run("Earlier"), "yolo", 0, 300)
    scene.ready(Run("Earlier"), "lanes", 0, 400)
    running, queued = scene.running(REBUILD, "yolo", 0, 100, kills=1), scene.queued(REBUILD, "lanes", 0)
    show(REBUILD)
    bridge = window.bridge
    progress = progress_of(bridge, running)
    assert (progress.phase, progress.attempt, progress.workspace_mb) == ("Building", 2, 240)
    assert progress.fraction == pytest.approx(1 / 3, abs=0.1)
    assert progress_of(bridge, queued).seconds_left == pytest.approx(200 + 400, abs=30)
    assert seconds_left_in_lab(bridge) == pytest.approx(600, abs=30)
    append(bridge.lab.store, running, "200.0 $ trtexec --loadEngine=candidate.engine\n")
    bridge.watcher.tracker.look()
    assert progress_of(bridge, running).phase == "Testing"


def test_a_sync_shows_its_plan_before_any_build_exists(user, window, bench, scene, page):
    nanos = [scene.boards[number] for number in (0, 5, 10)]
    bench.api.assign("yolo", [board.name for board in nanos])
    user.wait(lambda: len(window.bridge.snapshot.cells_to_start) == 3)
    window.bridge.note_sync(Syncing(REBUILD, SyncOptions()))
    page.show_run(REBUILD.id)
    [builder] = page.run_view.grid.subjects
    bench.lab.publish(Preparing(REBUILD.id, builder.board.id, "Applying the set-up"))
    user.wait(
        lambda: [card.status for card in cards(user, page.run_view).values()] == ["Applying the set-up"]
    )
    assert rows(page) == [
        ("Rebuild all", "3 waiting"),
        (builder.title, "applying the set-up"),
        ("2 copies", "2 waiting"),
    ]
    assert page.run_view.copies.chips[0][0].endswith(f": waiting for {builder.board.name}")
    user.look("run-planned")
    for event in (Preparing(REBUILD.id, builder.board.id, None), Planned(REBUILD.id, frozenset())):
        bench.lab.publish(event)
    user.wait(lambda: not any(map(window.bridge.is_waiting, window.bridge.snapshot.plan.cells)))


def test_the_list_does_little_for_each_of_many_builds(user, window, bench, page):
    user.wait(lambda: window.bridge.snapshot.boards)
    lab = made_up_lab(8, 3, 3000, bench.store.lab_id)
    bench.lab.publish(Snapshot(**vars(lab)))
    user.wait(lambda: len(page.list.rows.rows) > 1000)
    assert calls_of(lambda: page.show_lab(window.bridge.snapshot)) < 4 * len(page.list.rows.rows)


def test_the_summary_of_a_rebuild_names_its_failures(scene):
    ready = scene.ready(REBUILD, "yolo", 0, 5)
    outcome = SyncOutcome([ready, scene.killed(REBUILD, "pose", 4, 2)], [], [], [], [])
    assert summary_of(outcome) == "Rebuild ended: 1 built. Failed: pose on agx-4 (out of memory)."
    replaced = replace(outcome, builds=[replace(ready, restart_needed=True)])
    assert summary_of(replaced) == (
        "Rebuild done: 1 built. If an application on nano-0 uses these engines, restart it."
    )


def test_an_alert_about_a_build_is_a_toast_only_on_pages_that_do_not_show_it(user, window, qtbot, page):
    for name in ("Builds", "Overview"):
        window.pages.open(name)
        window.bridge.alert.emit(Alert(0, f"It failed while on {name}", build_id="ended"))
    user.wait(lambda: window.messages.toasts.shown)
    assert [each.text for each in window.messages.toasts.shown] == ["It failed while on Overview"]
    assert len(window.messages.kept) == 2 and not window.sidebar.pages["Monitor"].badge


def test_a_failure_that_no_cell_shows_needs_the_user_until_a_later_build_passes(user, scene, page, show):
    failed = scene.killed(EARLIER, "pose", 0)
    user.is_needed_for("pose on nano-0: Out of memory")
    later = scene.ready(REBUILD, "pose", 0, 5)
    user.wait(lambda: not user.needs())
    page.bridge.build_wanted.emit(failed.id)
    user.click(page.view.callout.buttons.by_label["Show the later build"])
    assert page.shown_build == later


def test_a_twin_that_tries_after_a_failure_says_so(user, window, scene, show):
    scene.killed(REBUILD, "pose", 0)
    scene.running(REBUILD, "pose", 5, 10)
    card = cards(user, show(REBUILD))["pose on nano-5"]
    assert (card.status, card.tone) == ("Building  ·  after it failed on nano-0", Tone.WARNING)
    assert "no estimate" in window.builds.run_view.summary()


def test_memory_that_lasts_until_the_build_ends_gives_no_warning(window, bench, scene, show):
    scene.ready(EARLIER, "yolo", 0, 120)
    build = scene.update(scene.queued(REBUILD, "yolo", 0), state="running")
    climbing = "".join(reading(half / 2, 900 + 20 * half) for half in range(200))
    append(bench.store, build, "0.0 $ trtexec --workspace=960\n", climbing)
    show(REBUILD)
    assert window.bridge.watcher.tracker.courses[build.id].shortage
    assert not progress_of(window.bridge, build).memory_warning
