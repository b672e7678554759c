"""From asking for a build to its verdict, and what becomes of the engine in use."""

import json
import shlex
from pathlib import Path

import pytest

from jetfleet.agent.disk import read_json
from jetfleet.demo.profiles import ORIN_NANO
from jetfleet.errors import InputError
from jetfleet.fleet.parallel import for_each
from jetfleet.ssh.agent import protocol
from tests.support.waiting import wait_until


@pytest.fixture
def engine_in_use(host):
    return host.write(host.engine("net"), "made by hand")


@pytest.mark.parametrize(
    "tensorrt", ["7.1.3.0", "8.0.1.6", "8.2.1.8", "8.4.1.5", "8.6.2.3", "10.3.0.30", "10.99.0.1"]
)
def test_each_release_builds_runs_and_installs(bench, make_host, tensorrt):
    host = make_host(tensorrt=tensorrt)
    build = bench.build(bench.model(), bench.add(host))
    assert (build.state, build.cause, build.engine_path) == ("ready", "none", str(host.engine("net")))
    assert build.latency_ms == pytest.approx(2.7)
    assert json.loads(host.engine("net").read_text())["tensorrt"] == tensorrt
    commands = [line.text for line in bench.log(build) if line.level == "command"]
    assert commands[0] == build.command and "--loadEngine" in commands[1]
    assert not host.job_processes()


def test_tensorrt_11_is_asked_and_has_no_fp16(bench, make_host):
    board = bench.add(make_host(ORIN_NANO, tensorrt="11.1.0.5"))
    assert "has no --fp16" in bench.build(bench.model(), board).detail
    assert bench.build(bench.model(precision="fp32"), board).state == "ready"


def test_other_users_can_read_the_engine_whatever_the_umask(bench, host):
    host.write(host.home / ".bashrc", "umask 077\n")
    bench.build(bench.model(), bench.add(host))
    engine = host.engine("net")
    assert [path.stat().st_mode & 0o777 for path in (engine, *engine.parents[:2])] == [0o644, 0o755, 0o755]
    assert (host.root / "run/lock/jetfleet.lock").stat().st_mode & 0o444 == 0o444


def test_names_and_paths_are_only_ever_text(bench, host, onnx_file):
    odd = "a b'c\"d $(touch pwned) `touch pwned`; é网"
    board, path = bench.add(host, odd), onnx_file(f"{odd}/-{odd}.onnx", input_name=odd)
    by_name = bench.build(bench.model(f"../{odd}", path), board)
    by_path = bench.build(bench.model(odd, path, engine_path=f"~/{odd}/$HOME.engine"), board)
    assert Path(by_name.engine_path) == host.engine(f"..%2F{odd}")
    assert Path(by_path.engine_path) == host.home / odd / "$HOME.engine"
    assert Path(by_name.engine_path).is_file() and Path(by_path.engine_path).is_file()
    assert shlex.split(by_path.command)[1].endswith(f"/-{odd}.onnx")
    assert not list(host.root.rglob("pwned"))


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("[[ $1 == --load* ]] && echo 'layer.cpp (241) - Cuda Error in execute: 4'", "inference-error"),
        ("[[ $1 == --load* ]] && kill -SEGV $$", "inference-error"),
        ("[[ $1 == --onnx* ]] && { $real $@; truncate -s 9 candidate.engine; exit 0; }", "engine-corrupt"),
        ("echo '&&&& PASSED TensorRT.trtexec'; exit 0", "unknown"),
        ("printf 'Cuda failure: no newline'; exit 1", "unknown"),
        ("kill -KILL $$", "out-of-memory"),
    ],
)
def test_a_failure_leaves_the_engine_in_use(bench, host, engine_in_use, script, cause):
    host.wrap_trtexec(script)
    build = bench.build(bench.model(), bench.add(host))
    assert (build.state, build.cause, build.latency_ms) == ("failed", cause, None)
    assert list(engine_in_use.parent.iterdir()) == [engine_in_use]
    assert engine_in_use.read_text() == "made by hand"
    assert not (host.job(build.id) / "candidate.engine").exists()


def test_the_apps_log_has_the_stack_the_command_and_the_last_lines_of_a_failed_build(bench, host, caplog):
    caplog.set_level("DEBUG", "jetfleet")
    host.wrap_trtexec('case "$*" in *--saveEngine*) echo "[E] a new error"; exit 1;; esac')
    build = bench.build(bench.model(), bench.add(host))
    lines = "\n".join(message for message in caplog.messages if build.short_id in message)
    assert "TensorRT 8.2.1" in lines and "--saveEngine" in lines and "a new error" in lines


def test_a_hand_made_engine_is_kept_for_good_and_one_earlier_build(bench, host, engine_in_use):
    board, model = bench.add(host), bench.model()
    builds = [bench.build(model, board) for _ in range(3)]
    [records] = (host.home / ".jetfleet/engines").iterdir()
    record = read_json(str(records / "record.json"))
    assert [kept["job"] for kept in record["kept"]] == [builds[1].id, None]
    assert {path.name for path in records.iterdir()} == {
        "record.json",
        *(kept["sha256"] for kept in record["kept"]),
    }
    assert (records / record["kept"][1]["sha256"]).read_text() == "made by hand"
    assert (record["job"], record["lab"]) == (builds[-1].id, bench.store.lab_id)


@pytest.mark.parametrize("path", ["/proc/net.engine", "/etc/net.engine", "~/folder", "~/folder/file/x"])
def test_an_unwritable_engine_path_is_refused_before_anything_is_sent(bench, host, path):
    (host.home / "folder").mkdir()
    (host.home / "folder/file").touch()
    host.give_to_user()
    build = bench.build(bench.model(engine_path=path), bench.add(host))
    assert (build.state, build.cause) == ("failed", "file-permission")
    assert build.detail.startswith(
        "Only root may write" if "etc" in path else "The account on nano cannot use"
    )
    assert not (host.home / ".jetfleet").exists()


def test_a_path_that_turns_unwritable_loses_no_engine(bench, host, engine_in_use):
    board, gate = bench.add(host), host.hold_builds()
    build = bench.start(bench.model(), board)
    engine_in_use.parent.chmod(0o555)
    gate.unlink()
    build = bench.finish(build)
    engine_in_use.parent.chmod(0o755)
    assert (build.state, build.cause) == ("failed", "file-permission")
    assert (host.job(build.id) / "candidate.engine").exists() and build.id in build.fix
    assert bench.build(bench.model(), board).state == "ready"
    assert not (host.job(build.id) / "candidate.engine").exists()


def test_an_engine_path_on_another_disk_and_behind_a_link(bench, host, small_disk):
    target = small_disk(host.root / "ssd", 64) / "real.engine"
    (host.home / "link.engine").symlink_to(target)
    assert bench.build(bench.model(engine_path="~/link.engine"), bench.add(host)).state == "ready"
    assert list(target.parent.iterdir()) == [target] and (host.home / "link.engine").is_symlink()


@pytest.mark.parametrize("last_words", ["", "yes '[I] more' | head -n 9000"])
def test_a_disk_that_fills_up_during_the_build(bench, host, small_disk, last_words):
    small_disk(host.home / ".jetfleet", 40)
    host.wrap_trtexec(f"echo '[I] start'; sleep 1; cat /dev/zero 2>/dev/null > ../../filler; {last_words}")
    board = bench.add(host)
    build = bench.build(bench.model(), board)
    assert (build.state, build.cause) == ("failed", "disk-full")
    assert bench.lab.link(board.id).scan().hardware.disk_free_mb == 0


def test_missing_tools(bench, host):
    board = bench.add(host)
    (host.root / "usr/bin/tegrastats").unlink()
    build = bench.build(bench.model(), board)
    assert (build.state, build.peak_ram_mb) == ("ready", None)
    assert "no tegrastats" in bench.log(build)[0].text
    host.trtexec.unlink()
    build = bench.build(bench.model(), board)
    assert build.cause == "tool-missing" and "libnvinfer-bin" in build.detail


def test_uncalibrated_int8_is_for_a_trial_only(bench, make_host):
    host = make_host(ORIN_NANO)
    board, model = bench.add(host), bench.model(precision="int8")
    with pytest.raises(InputError, match="wrong results"):
        bench.start(model, board)
    build = bench.build(model, board, trial=True)
    assert (build.state, build.engine_path) == ("ready", None)
    assert not (host.home / "jetfleet").exists()


def test_a_timing_cache_is_kept_only_from_a_build_that_worked(bench, host):
    board, model = bench.add(host), bench.model()
    bench.build(model, board)
    host.wrap_trtexec("echo spoilt > timing.cache; exit 1")
    bench.build(model, board)
    host.wrap_trtexec("[[ $1 == --onnx* ]] && cat timing.cache && echo")
    assert bench.log(bench.build(model, board))[1].text == '"simulated timings"'


def test_asking_again_returns_the_build_under_way(bench, host):
    board, model = bench.add(host), bench.model()
    host.hold_builds()
    builds = for_each(range(4), lambda _: bench.start(model, board))
    assert len({build.id for build in builds}) == len(list((host.home / ".jetfleet/jobs").iterdir())) == 1


def test_an_older_job_never_replaces_a_newer_engine(bench, host):
    board = bench.add(host)
    older = bench.start(bench.model(), board)
    newer = bench.start(bench.model(precision="fp32"), board)
    assert bench.finish(newer).state == "ready"
    installed = host.engine("net").read_bytes()
    assert bench.finish(older).state == "cancelled"
    assert host.engine("net").read_bytes() == installed


def test_nothing_is_installed_until_a_desktop_settles_and_the_first_verdict_wins(bench, host):
    board = bench.add(host)
    build = bench.start(bench.model(), board)
    wait_until((host.job(build.id) / "result.json").exists)
    assert not host.engine("net").exists()
    assert {each.state for each in for_each(range(3), lambda _: bench.finish(build))} == {"ready"}
    late = (
        bench.lab.link(board.id).agent().call(protocol.Finalize(job_id=build.id, verdict={"state": "failed"}))
    )
    assert late["state"] == "ready"
    assert bench.store.job_logs(build.id).log.read_bytes() == (host.job(build.id) / "log").read_bytes()
