"""Set-up, through an imitated sudo that wants its password on standard input."""

import os
import signal

import pytest

from jetfleet.demo.profiles import ORIN_NANO
from jetfleet.errors import BoardError, InputError, SudoPasswordError
from jetfleet.fleet import sudo
from jetfleet.fleet.boards.inventory import edit_board
from jetfleet.fleet.boards.run_and_reboot import reboot, run_on_boards
from jetfleet.fleet.builds.lifecycle import cancel_build
from jetfleet.fleet.events import Notice
from jetfleet.fleet.setup.edit import SetupEdit, check_possible, preview_edit
from jetfleet.messages.boards_and_builds import outcome_text
from tests.support.sshd import PASSWORD
from tests.support.waiting import wait_until

LOWEST_CLOCK = "sys/devices/system/cpu/cpu0/cpufreq/scaling_min_freq"


@pytest.fixture
def board(bench, host):
    return bench.fleet([host], "a", key_file=None, secrets={"password": PASSWORD})[0]


@pytest.fixture
def application(bench, host, board):
    """The file in which the stop and start commands, and trtexec, note what they saw."""
    diary, engine = host.write("diary", ""), host.engine("a")
    start = f"echo start-$(test -e {engine} && echo new || echo old) >> {diary}"
    assert bench.set_up(
        "n0", stop_command=f"sudo echo stop-$SIMULATED_ROOT >> {diary}", start_command=start
    ) == {"n0": []}
    return lambda: diary.read_text().split()


def system_state(host):
    names = ("var/lib/nvpmodel/status", LOWEST_CLOCK, "proc/swaps", "etc/fstab", "home/jetson/app.conf")
    litter = [*host.home.glob("bin/*"), *host.home.glob(".jetsonclocks*")]
    return [host.read(name) for name in names], sorted(path.name for path in litter)


def test_a_set_up_is_shown_applied_brought_back_and_undone(bench, host, board, tmp_path):
    (config := tmp_path / "app.conf").write_text("ours")
    (script := tmp_path / "run it.sh").write_text("#!/bin/sh\n")
    config.chmod(0o600), script.chmod(0o755)
    host.write(host.home / "app.conf", "theirs")
    edit_board(bench.lab, board, tags=["cam"])
    before = system_state(host)
    given, files = (
        {"power_mode": "5W", "jetson_clocks": True, "swap_mb": 64},
        {"~/app.conf": config, "~/bin/$(x).sh": script},
    )
    [preview] = preview_edit(bench.lab, SetupEdit(["@cam"], given, files))
    assert [text.split()[0] for text in preview.texts] == ["Change", "Pin", "Make", "Replace", "Add"]
    assert system_state(host) == before and bench.store.setups.all() == {}

    assert bench.set_up("@cam", files, **given) == {"n0": []}
    (mode, clock, swaps, fstab, placed), scripts = after = system_state(host)
    assert "5W" in mode and clock == "1420000\n" and "jetfleet.swap" in swaps and "nofail" in fstab
    assert (placed, scripts) == ("ours", ["$(x).sh"])
    assert [(host.home / name).stat().st_mode & 0o777 for name in ("app.conf", "bin/$(x).sh")] == [
        0o600,
        0o755,
    ]
    assert preview_edit(bench.lab, SetupEdit(["@cam"]))[0].changes == []

    assert bench.set_up("@cam", dict.fromkeys(files), **dict.fromkeys(given)) == {"n0": []}
    assert system_state(host) == before and bench.store.setups.all() == {}

    bench.set_up("@cam", files, **given)
    host.reflash()
    bench.trust(board)
    assert bench.sync().is_complete and system_state(host) == after


def test_an_edit_of_a_placed_file_is_never_lost(bench, host, board, tmp_path):
    (config := tmp_path / "app.conf").write_text("ours")
    bench.set_up("n0", {"~/app.conf": config})
    host.write(host.home / "app.conf", "tuned")
    bench.sync()
    assert host.read("home/jetson/app.conf") == "ours"
    assert [path.read_text() for path in host.home.glob(".jetfleet/setup/kept/*")] == ["tuned"]
    host.write(host.home / "app.conf", "tuned again")
    bench.set_up("n0", {"~/app.conf": None})
    assert host.read("home/jetson/app.conf") == "tuned again"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"power_mode": "TURBO"}, "Its modes are: MAXN, 5W"),
        ({"swap_mb": 3}, "not possible"),
        ({"stop_command": "x"}, "both"),
    ],
)
def test_an_impossible_set_up_is_refused(bench, board, given, message):
    with pytest.raises(InputError, match=message):
        check_possible(preview_edit(bench.lab, SetupEdit(["n0"], given)))


def test_a_mode_that_needs_a_reboot_waits_for_one_to_be_asked_for(bench, make_host):
    host = make_host(ORIN_NANO)
    [board] = bench.fleet([host], key_file=None, secrets={"password": PASSWORD})
    assert "`jetfleet board reboot n0`" in bench.set_up("n0", power_mode="7W")["n0"][0]
    assert bench.lab.link(board.id).is_open
    reboot(bench.lab, board)
    assert bench.lab.link(board.id).scan().hardware.power_mode == "7W"


def test_a_reboot_spares_a_running_build_and_the_next_sync_pins_the_clocks_again(bench, host, board):
    bench.set_up("n0", jetson_clocks=True)
    gate = host.hold_builds()
    build = bench.start(bench.store.models.named("a"), board)
    bench.wait_for_line(build, "tick")
    with pytest.raises(BoardError, match="is running a build of a"):
        reboot(bench.lab, board)
    reboot(bench.lab, board, force=True)
    assert host.read(LOWEST_CLOCK) == "102000\n"
    gate.unlink()
    assert bench.sync().is_complete and host.read(LOWEST_CLOCK) == "1420000\n"


def test_sudo_gets_a_password_only_when_it_asks_and_a_wrong_one_once(bench, host):
    [board] = bench.fleet([host])
    assert "requires a password" in bench.set_up("n0", jetson_clocks=True)["n0"][0]
    with pytest.raises(SudoPasswordError, match="refused"):
        sudo.give_password(bench.lab, board, "wrong")
    assert bench.lab.authenticator.sudo_password(board) is None
    sudo.give_password(bench.lab, board, PASSWORD)
    assert bench.sync().is_complete
    host.simulate(password=None)
    [result] = run_on_boards(bench.lab, [board], "sudo cat; echo $SIMULATED_ROOT", 10)
    assert (result.status, result.output) == (0, "1\n")


def test_a_command_is_ended_in_time_and_its_output_is_only_text(bench, board):
    [result] = run_on_boards(bench.lab, [board], r"printf '\e[2Jhello\n'; sleep 60", 1)
    assert result.output == "hello\n" and "timed out after 1 s" in result.failure


def test_without_commands_only_an_install_that_replaces_an_engine_says_restart_needed(bench, board):
    [first] = bench.sync().builds
    assert first.state == "ready" and not first.restart_needed and "restart" not in outcome_text(first)
    bench.retrain("a")
    [build] = bench.sync().builds
    assert build.restart_needed and "restart needed" in outcome_text(build)


def test_the_application_starts_once_with_the_new_engine(bench, host, board, application):
    [build] = bench.sync().builds
    assert application() == ["stop-1", "start-new"] and not build.restart_needed
    assert bench.log(build)[-1].text == "Starting the application again."
    on_disk = [
        path.read_bytes()
        for folder in (host.home, bench.store.folder)
        for path in folder.rglob("*")
        if path.is_file()
    ]
    assert not any(b"'word' 9" in content for content in on_disk)


def test_with_the_desktop_away_it_starts_anyway_and_is_restarted_after_the_install(
    bench, host, board, application
):
    build = bench.start(bench.store.models.named("a"), board)
    bench.lab.disconnect(board.id)
    wait_until(lambda: application() == ["stop-1", "start-old"] and not host.job_processes())
    assert not bench.finish(build).restart_needed
    assert application() == ["stop-1", "start-old", "stop-1", "start-new"]


@pytest.mark.parametrize("ending", ["failed", "cancelled", "interrupted"])
def test_the_start_always_runs(bench, host, board, application, ending):
    gate = host.write("gate", "")
    host.wrap_trtexec(f"echo '[I] begun'; while [ -e {gate} ]; do sleep 0.05; done; exit 1")
    build = bench.start(bench.store.models.named("a"), board)
    bench.wait_for_line(build, "begun")
    assert application() == ["stop-1"]
    if ending == "failed":
        gate.unlink()
    elif ending == "cancelled":
        cancel_build(bench.lab, build.id)
    else:
        os.kill(
            next(pid for pid, command in host.processes().items() if "jetfleet-runner" in command),
            signal.SIGKILL,
        )
    wait_until(lambda: application() == ["stop-1", "start-old"])
    assert bench.finish(build).state == ending and application()[-1] == "start-old"


def test_a_build_cancelled_in_the_queue_touches_no_application(bench, host, board, application):
    host.hold_builds()
    first, second = (bench.start(model, board) for model in (bench.store.models.named("a"), bench.model("b")))
    bench.wait_for_line(first, "tick")
    cancel_build(bench.lab, second.id)
    assert application() == ["stop-1"]


def test_a_start_that_fails_is_reported(bench, board):
    bench.set_up("n0", stop_command="true", start_command="echo no such unit; false")
    [build] = bench.sync().builds
    assert build.restart_needed and "no such unit" in [line.text for line in bench.log(build)]


@pytest.mark.parametrize("has_desktop", [True, False])
def test_the_desktop_is_stopped_for_a_build_only_if_it_runs(bench, host, board, has_desktop):
    if not has_desktop:
        host.write("run/stopped-display-manager", "")
    bench.set_up("n0", stop_desktop=True)
    assert bench.sync().is_complete
    assert host.read("var/log/systemctl.log") == "stop display-manager\nstart display-manager\n" * has_desktop


def test_the_desktop_stays_if_the_network_would_go_with_it(bench, host, board):
    settings = "connection.id:Lab\\nconnection.permissions:user:ann"
    nmcli = f'#!/bin/sh\n[ "$2" = -f ] && echo 1234 || printf "{settings}\\n"\n'
    host.write("usr/bin/nmcli", nmcli).chmod(0o755)
    bench.set_up("n0", stop_desktop=True)
    assert bench.sync().is_complete and host.read("var/log/systemctl.log") == ""
    [notice] = [each.text for each in bench.events if isinstance(each, Notice) and "desktop" in each.text]
    assert "was not stopped. The network connection Lab works only while" in notice


def test_a_swap_file_that_does_not_fit_is_not_left_to_fill_the_disk(bench, host, board):
    host.write("usr/bin/fallocate", '#!/bin/sh\necho part > "$3"; echo No space left on device; exit 1\n')
    assert "No space left" in bench.set_up("n0", swap_mb=64)["n0"][0]
    assert not (host.root / "jetfleet.swap").exists()


def test_a_file_that_does_not_fit_leaves_the_old_one_and_no_draft(bench, host, board, tmp_path):
    (config := tmp_path / "app.conf").write_text("ours")
    old = host.write(host.home / "app/app.conf", "theirs")
    full = '#!/bin/sh\necho ou > "$4"; echo No space left on device; exit 1\n'
    host.write("usr/bin/install", full).chmod(0o755)
    assert "No space left" in bench.set_up("n0", {"~/app/app.conf": config})["n0"][0]
    assert [*old.parent.iterdir()] == [old] and old.read_text() == "theirs"


def test_a_damaged_record_of_the_set_up_is_reported_and_not_started_afresh(bench, host, board, tmp_path):
    (config := tmp_path / "app.conf").write_text("ours")
    host.write(host.home / "app.conf", "theirs")
    bench.set_up("n0", {"~/app.conf": config})
    host.write(host.home / ".jetfleet/setup" / bench.store.lab_id, "decayed")
    [problem] = bench.set_up("n0", {"~/app.conf": None})["n0"]
    assert "record is damaged" in problem and ".jetfleet/setup/kept" in problem
