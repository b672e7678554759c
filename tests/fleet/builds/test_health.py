"""A board puts the earlier version back if its application fails with a new one."""

import pytest

from jetfleet import InputError
from jetfleet.fleet.builds.lifecycle import Until
from jetfleet.messages.plan import cell_detail, step_text
from tests.support.camera_app import CameraApp
from tests.support.real_root import give_real_sudo
from tests.support.sshd import PASSWORD
from tests.support.waiting import wait_until


@pytest.fixture
def labels(tmp_path):
    def write(text):
        (tmp_path / "labels.txt").write_text(text)
        return [tmp_path / "labels.txt"]

    return write


def running(bench, hosts, labels, **setup):
    """Returns each board's application, which runs version 1 of net."""
    boards = bench.fleet(hosts)
    bench.model("net", companions=labels("cat"))
    bench.api.assign("net", boards)
    apps = [CameraApp(host) for host in hosts]
    for board, app in zip(boards, apps, strict=True):
        bench.set_up(board.name, **app.setup | setup)
    assert bench.sync().is_complete and all(app.runs_what_is_installed for app in apps)
    return apps


def states(bench):
    return [each.state for each in bench.api.model_history("net").versions]


def test_a_bad_version_reaches_one_board_and_undoes_itself(bench, host, make_host, labels, jetfleet):
    apps = running(bench, [host, make_host()], labels)
    good = apps[0].loaded
    for app in apps:
        app.loads_only_this_engine()
    bench.model("net", bench.onnx_file(seed=1), companions=labels("dog"))
    steps = sorted(step_text(cell) for cell in bench.api.preview_sync().internal.plan.cells)
    assert steps[0] == "build" and steps[1].endswith("has tried it")

    [build] = jetfleet("sync", "--json", status=1).json
    assert (build["cause"], build["application"]) == ("application-failed", "rolled-back")
    assert "did not pass within 2 s" in build["detail"] and "out-of-memory" in build["detail"]
    assert "(out of memory)" in [*bench.api.log(build["id"])][build["line"] - 1].text
    assert all(app.is_alive and app.runs_what_is_installed and app.loaded == good for app in apps)
    assert sorted(len(app.diary) for app in apps) == [2, 6] and states(bench) == ["rejected", "current"]
    cells = bench.api.status()
    assert cells.ok and {(cell.version, cell.rejected_version) for cell in cells} == {(1, 2)}
    assert sorted(cell.rolled_back for cell in cells) == [False, True]
    assert "Version 2 of net is rejected" in cell_detail(cells.internal[0]) and not bench.sync().builds

    for app in apps:
        app.loads_any_engine()
    bench.api.promote("net")
    outcome = bench.sync()
    assert outcome.is_complete and not any(build.is_native for build in outcome.builds)
    assert all(app.runs_what_is_installed and app.loaded[1] == "dog" for app in apps)
    assert states(bench) == ["current", "earlier"]


def test_a_crash_loop_with_new_labels_is_caught_and_corrected_labels_go_through(bench, host, labels):
    [app] = running(bench, [host], labels, health_watch_s=1)
    bench.model("net", companions=labels("flaky"))
    [build] = bench.sync().builds
    assert build.is_undone and "passed at first" in build.detail and "stopped sending frames" in build.detail
    assert app.is_alive and app.loaded[1] == "cat" and app.runs_what_is_installed
    bench.model("net", companions=labels("dog"))
    assert bench.sync().is_complete and app.loaded[1] == "dog"


def test_the_board_finishes_a_late_install_without_the_desktop(bench, host, labels, jetfleet):
    [app] = running(bench, [host], labels)
    good = app.loaded
    bench.model("net", bench.onnx_file(seed=1), companions=labels("crash"))
    [build] = bench.sync(until=Until.SUBMITTED).builds
    wait_until(
        lambda: len(app.diary) == 4 and not any("runner" in each for each in host.processes().values())
    )
    # A command that only shows things must not leave an engine in place that nothing has checked.
    assert "The next sync installs" in cell_detail(bench.grid()["n0", "net"])
    assert app.loaded == good and app.runs_what_is_installed

    desktop = jetfleet.start("sync")
    wait_until(lambda: (host.job(build.id) / "unverified").exists())
    desktop.kill()
    wait_until(lambda: len(app.diary) == 8 and app.loaded == good)
    assert app.is_alive and app.runs_what_is_installed
    ended = bench.finish(build)
    assert ended.is_undone and "out-of-memory" in ended.detail


def test_a_hand_made_engine_and_its_labels_come_back_if_the_first_version_fails(bench, host, labels):
    bench.fleet([host])
    bench.api.assign(bench.model("net", companions=labels("crash")), "n0")
    app = CameraApp(host)
    host.write(app.engine, "made by hand")
    host.write(app.engine.with_name("labels.txt"), "cat")
    bench.set_up("n0", **app.setup)
    outcome = bench.sync()
    assert outcome.builds[0].is_undone and "no earlier version" in outcome.unmet[0].obstacle.text
    assert app.engine.read_text() == "made by hand" and app.loaded[1] == "cat" and app.runs_what_is_installed
    assert not bench.sync().builds and states(bench) == ["rejected"]


def test_a_health_command_that_hangs_leaves_the_application_alone(bench, host, labels):
    [app] = running(bench, [host], labels)
    before = app.loaded, app.diary
    bench.set_up("n0", health_command="sleep 99", health_timeout_s=1)
    bench.retrain("net")
    [build] = bench.sync().builds
    assert build.state == "failed" and not build.has_passed and "did not end within 1 s" in build.detail
    assert (app.loaded, app.diary) == before and app.is_alive and states(bench) == ["current", "earlier"]


def test_a_health_command_needs_an_application(bench, host):
    bench.fleet([host])
    with pytest.raises(InputError, match="no stop and start commands"):
        bench.api.set_up(["n0"], health_command="true")
    with pytest.raises(InputError, match="not the name of a systemd unit"):
        bench.api.set_up(["n0"], service="app; reboot")
    assert not bench.api.setups()


def test_a_real_service_in_a_crash_loop_gets_its_files_back_in_roots_folder(bench, systemd, host, labels):
    systemd.serve(host)
    app = CameraApp(host, host.root_folder("opt/app") / "net.engine")
    systemd.add_service("camera", f"exec {app.command}", RestartSec="0.05")
    [board] = bench.fleet([host])
    bench.api.give_sudo_password(board, PASSWORD)
    bench.model("net", companions=labels("cat"), engine_path=str(app.engine))
    bench.api.assign("net", board)
    bench.api.set_up(["n0"], service="camera", health_timeout_s=3, health_watch_s=2)
    assert bench.sync().is_complete and app.runs_what_is_installed
    good = app.loaded

    bench.model("net", bench.onnx_file(seed=1), companions=labels("flaky"))
    [build] = bench.sync().builds
    assert build.is_undone and "passed at first" in build.detail
    assert bench.log(build)[build.line - 1].text == "The camera has stopped sending frames."
    wait_until(lambda: app.loaded == good)
    assert app.runs_what_is_installed and host.run("systemctl", "is-active", "camera").stdout == "active\n"
    assert {path.name: path.owner() for path in app.engine.parent.iterdir()} == dict.fromkeys(
        ["net.engine", "labels.txt"], "root"
    )


def test_an_install_in_roots_folder_is_predicted_rolled_back_and_cleaned(bench, host, labels, jetfleet):
    give_real_sudo(host)
    engine = host.root_folder("opt/app") / "models/net.engine"
    [board] = bench.fleet([host])
    bench.model("net", companions=labels("cat"), engine_path=str(engine))
    bench.api.assign("net", board)
    assert "so the install uses sudo" in jetfleet("sync", "--dry-run").err
    [build] = bench.sync().builds
    assert build.cause == "file-permission" and "Only root may write" in build.detail and not build.attempts

    jetfleet("sync", "--password-stdin", stdin=PASSWORD)
    first = engine.read_bytes()
    bench.api.give_sudo_password(board, PASSWORD)
    bench.model("net", bench.onnx_file(seed=1), companions=[])
    assert bench.sync().is_complete and [*engine.parent.iterdir()] == [engine]
    assert bench.api.rollback("net", board).ok and engine.read_bytes() == first
    assert engine.with_name("labels.txt").read_text() == "cat" and engine.owner() == "root"
    bench.api.remove_board(board, clean=True, confirm=True)
    assert not [*engine.parent.iterdir()]
