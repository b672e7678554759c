"""What is checked again at the moment of the install, and what an install must leave as it is."""

import os
import subprocess
from dataclasses import replace

import pytest

from jetfleet.errors import InputError
from jetfleet.fleet.boards.doctor import examine_boards
from jetfleet.fleet.boards.removal import remove_board
from jetfleet.fleet.builds.lifecycle import Until
from jetfleet.fleet.connection import link
from jetfleet.fleet.models.assignments import assign
from jetfleet.messages.boards_and_builds import outcome_text
from jetfleet.messages.plan import cell_text
from jetfleet.planning.plan import make_plan
from tests.support.bench import summary
from tests.support.model_files import write_plugin_library, write_plugin_onnx
from tests.support.sshd import IS_ROOT
from tests.support.waiting import wait_until

NEWER_TENSORRT = "8.2.1.9"


def finish_on_the_board(bench, host):
    """Runs a detached sync until its job has ended. Nothing is installed yet."""
    [build] = bench.sync(until=Until.SUBMITTED).builds
    wait_until(lambda: (host.job(build.id) / "result.json").exists() and not host.job_processes())
    return build


def test_an_engine_for_the_stack_before_an_upgrade_is_neither_installed_nor_cached(bench, host, jetfleet):
    bench.fleet([host], "net")
    build = finish_on_the_board(bench, host)
    host.upgrade_tensorrt(NEWER_TENSORRT)
    working = host.write(host.engine("net"), "built by hand for the new release")
    assert jetfleet("status", "--json").json[0]["state"] != "ready"
    build = bench.store.builds.get(build.id)
    assert (build.state, build.cause) == ("failed", "engine-version-mismatch") and "8.2.1.9" in build.detail
    assert working.read_text() == "built by hand for the new release"
    assert all(key.startswith("reference-") for key in bench.store.cache.all())
    assert summary(bench.sync()) == [("n0", "net", "built", "ready")]


def test_the_lab_knows_of_an_upgrade_as_soon_as_a_job_has_failed_for_it(bench, host):
    [board] = bench.fleet([host], "net")
    bench.sync()
    gate = host.hold_builds()
    bench.wait_for_line(build := bench.start(bench.store.models.named("net"), board), "tick")
    host.upgrade_tensorrt(NEWER_TENSORRT)
    gate.unlink()
    assert bench.finish(build).cause == "engine-version-mismatch"
    assert [cell.reason for cell in make_plan(bench.store.state()).cells] == ["changed-stack"]


def test_an_upgrade_during_the_job_counts_even_if_it_is_undone(bench, host):
    bench.fleet([host], "net")
    gate, first = host.hold_builds(), host.profile.tensorrt
    [build] = bench.sync(until=Until.SUBMITTED).builds
    bench.wait_for_line(build, "tick")
    host.upgrade_tensorrt(NEWER_TENSORRT)
    gate.unlink()
    wait_until(lambda: not host.job_processes())
    host.upgrade_tensorrt(first)
    assert bench.finish(build).cause == "engine-version-mismatch" and not host.engine("net").exists()


@pytest.mark.parametrize("spelling", ["as it is", "absolute"])
def test_a_build_does_not_replace_the_engine_of_a_model_assigned_to_its_path(bench, host, spelling):
    [board], own = bench.fleet([host], "b"), bench.model("a", bench.onnx_file(seed=7))
    assign(bench.store, "b", ["n0"], own.engine_path if spelling == "as it is" else str(host.engine("a")))
    assert bench.sync().is_complete
    engine = host.engine("a").read_bytes()
    if spelling == "as it is":
        with pytest.raises(InputError, match="b already uses the engine path"):
            bench.build(own, board)
    else:
        assert "b already uses the engine path" in bench.build(own, board).detail
    assert host.engine("a").read_bytes() == engine and bench.build(own, board, trial=True).state == "ready"


def test_a_path_that_is_given_away_during_the_build_is_left_alone(bench, host):
    [board], own = bench.fleet([host], "b"), bench.model("a", bench.onnx_file(seed=7))
    build = bench.start(own, board)
    assign(bench.store, "b", ["n0"], own.engine_path)
    assert "b already uses the engine path" in bench.finish(build).detail and not host.engine("a").exists()


def test_a_hand_built_engine_behind_a_link_stays_as_it_is(bench, host):
    bench.fleet([host], "net")
    own = host.write(host.engine("v7"), "built by hand")
    host.engine("net").symlink_to("v7.engine")
    assert cell_text(bench.grid()["n0", "net"]) == "stale: not jetfleet's"
    assert bench.sync().is_complete and not bench.sync().builds
    assert own.read_text() == "built by hand" and own.stat().st_nlink == 1
    assert not host.engine("net").is_symlink()
    assert [path.read_text() for path in host.home.glob(".jetfleet/engines/*/" + "?" * 64)] == [
        "built by hand"
    ]


def test_a_link_to_jetfleets_own_engine_stays_a_link(bench, host):
    bench.fleet([host], "net")
    host.write(host.engine("other"), "")
    host.engine("net").symlink_to(host.home / "ssd/net.engine")
    assert bench.sync().is_complete
    first = host.engine("net").read_bytes()
    bench.retrain("net")
    assert bench.sync().is_complete and host.engine("net").is_symlink()
    assert (host.home / "ssd/net.engine").read_bytes() != first


@pytest.mark.skipif(not IS_ROOT, reason="only root can give the board's user a second group")
def test_the_mode_and_the_group_of_the_old_engine_are_kept(bench, make_host):
    host = make_host(groups=[4242])
    bench.fleet([host], "net")
    old = host.write(host.engine("net"), "old")
    old.chmod(0o640)
    os.chown(old, -1, 4243)
    [refused] = bench.sync().builds
    assert (refused.cause, refused.command) == ("file-permission", None) and "4243" in refused.detail
    os.chown(old, -1, 4242)
    assert bench.sync().is_complete and old.read_text() != "old"
    assert (old.stat().st_mode & 0o777, old.stat().st_gid) == (0o640, 4242)


def test_a_closed_home_folder_is_named_at_the_install(bench, host, jetfleet):
    [board] = bench.fleet([host], "net")
    assert bench.build(bench.model("open"), board).detail is None
    host.home.chmod(0o750)
    warning = f"{host.home} has mode 750, so other accounts may be unable to read the engine"
    assert warning in jetfleet("sync").err and warning in outcome_text(bench.store.builds.all()[0])


def test_a_mounted_file_is_refused_before_the_build(bench, host):
    bench.fleet([host])
    path = host.write(host.home / "my app/net.engine", "")
    assign(bench.store, bench.model().name, ["n0"], str(path))
    if not IS_ROOT or subprocess.run(["mount", "--bind", host.write("original", "old"), path]).returncode:
        pytest.skip("a bind mount needs the right to mount")
    try:
        [build] = bench.sync().builds
    finally:
        subprocess.run(["umount", path], check=True)
    assert (build.cause, build.command) == ("file-permission", None) and "bind mount" in build.detail


@pytest.fixture
def with_plugin(bench, tmp_path):
    def add(name, *more):
        library = write_plugin_library(tmp_path / name / "libcustom.so", "Custom_TRT", *more)
        model = bench.model(name, write_plugin_onnx(tmp_path / "net.onnx"), plugins=[library])
        assign(bench.store, name, [board.name for board in bench.store.boards.all()])
        return model, library.read_bytes()

    return add


def test_a_plugin_library_is_installed_restored_and_rolled_back_with_its_engine(
    bench, make_host, with_plugin
):
    hosts = [make_host(), make_host()]
    boards, (_, first) = bench.fleet(hosts), with_plugin("net")
    beside = [host.engine("net").with_name("libcustom.so") for host in hosts]
    assert bench.sync().is_complete and [path.read_bytes() for path in beside] == [first] * 2
    assert beside[0].stat().st_mode & 0o777 == 0o644 and beside[0].stat().st_nlink == 1
    beside[0].unlink()
    assert cell_text(bench.grid()["n0", "net"]) == "stale: library missing"
    assert summary(bench.sync()) == [("n0", "net", "reused", "ready")] and beside[0].read_bytes() == first
    model, second = with_plugin("net", "More")
    assert bench.sync("n1").is_complete
    assert bench.sync("n0").is_complete and beside[0].read_bytes() == second != first
    assert bench.finish(bench.api.queue_rollback(model, boards[0])).state == "ready"
    assert beside[0].read_bytes() == first and not bench.sync("n0").builds
    for path, board, wanted in ((beside[0], "n0", first), (beside[1], "n1", second)):
        assert bench.sync(board).is_complete
        path.write_bytes(wanted + b"?")
        assert cell_text(bench.grid()[board, "net"]) == "stale: library missing"
        assert (
            summary(bench.sync(board)) == [(board, "net", "reused", "ready")] and path.read_bytes() == wanted
        )


def test_somebody_elses_library_is_replaced_only_on_request_and_kept(bench, host, with_plugin):
    bench.fleet([host])
    with_plugin("net")
    theirs = host.write(host.engine("net").with_name("libcustom.so"), "theirs")
    [refused] = bench.sync().builds
    assert "--take-over" in refused.detail and refused.command is None and theirs.read_text() == "theirs"
    assert bench.sync(take_over=True).is_complete
    assert [path.read_text() for path in host.home.glob(".jetfleet/engines/*/*.so")] == ["theirs"]
    remove_board(bench.lab, bench.store.boards.named("n0"), clean=True)
    assert theirs.read_text() == "theirs"


def test_cleaning_puts_back_a_library_whose_name_the_model_no_longer_uses(bench, host, with_plugin, tmp_path):
    [board] = bench.fleet([host])
    with_plugin("net")
    engine = host.write(host.engine("net"), "by hand")
    theirs = host.write(engine.with_name("libcustom.so"), "theirs")
    assert bench.sync(take_over=True).is_complete
    renamed = write_plugin_library(tmp_path / "libother.so", "Custom_TRT", "More")
    bench.model("net", write_plugin_onnx(tmp_path / "net.onnx"), plugins=[renamed])
    assert bench.sync().is_complete
    remove_board(bench.lab, board, clean=True)
    assert (engine.read_text(), theirs.read_text()) == ("by hand", "theirs")


def test_a_version_that_was_withdrawn_does_not_replace_the_right_engine(bench, host):
    bench.fleet([host], "net")
    bench.sync()
    right = host.engine("net").read_bytes()
    bench.retrain("net")
    build = finish_on_the_board(bench, host)
    bench.retrain("net", seed=0)
    assert bench.grid()["n0", "net"].state == "ready" and host.engine("net").read_bytes() == right
    assert bench.store.builds.get(build.id).state == "cancelled"


def test_two_models_cannot_have_different_libraries_of_one_name_in_one_folder(bench, host, with_plugin):
    bench.fleet([host])
    _, first = with_plugin("a")
    assert bench.sync().is_complete
    with_plugin("b", "More")
    [refused] = bench.sync(take_over=True).builds
    assert "a and b need different versions of libcustom.so" in refused.detail
    assert host.engine("a").with_name("libcustom.so").read_bytes() == first


@pytest.mark.parametrize("finder", ["doctor", "a scan on the next day"])
def test_an_engine_that_decays_with_no_write_is_found(bench, host, monkeypatch, finder):
    [board] = bench.fleet([host], "net")
    bench.sync()
    good = host.engine("net").read_bytes()
    host.engine("net").write_bytes(good[:-1] + b"?")
    # No program can change a file and keep its change time, so the lab is given the old hash instead.
    seen = bench.lab.link(board.id).scan()
    altered, installed = seen.status.engines["~/jetfleet/engines/net.engine"], bench.store.builds.all()[0]
    for stamp in (stamp for stamp, sha256 in seen.status.hashes.items() if sha256 == altered.sha256):
        seen.status.hashes[stamp] = installed.engine_sha256
    bench.store.boards.record_seen(board.id, replace(seen, status=replace(seen.status, revision=0)))
    assert bench.grid()["n0", "net"].state == "ready"
    if finder == "doctor":
        [result] = [each for each in examine_boards(bench.lab, [board]) if each.check == "engines"]
        assert (result.outcome.ok, result.outcome.cause) == (False, "engine-corrupt")
    else:
        monkeypatch.setattr(link, "_REREAD_EVERY_S", 0)
    assert cell_text(bench.grid()["n0", "net"]) == "stale: file altered"
    assert bench.sync().is_complete and host.engine("net").read_bytes() == good
