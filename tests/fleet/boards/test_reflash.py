"""A new host key and an empty home folder, and the things that only look like a reflash."""

import shutil

import pytest

from jetfleet.errors import DifferentBoardError, HostKeyChangedError, InputError, LoginError
from jetfleet.fleet.boards.inventory import edit_board, scan_boards
from jetfleet.fleet.boards.reflash import review_board, trust_board
from jetfleet.fleet.connection.login import Answers
from jetfleet.fleet.events import Notice
from jetfleet.fleet.parallel import in_background
from jetfleet.fleet.sync import prepare_boards
from jetfleet.fleet.sync import run as sync
from jetfleet.planning.plan import SyncOptions
from tests.support.bench import summary
from tests.support.sshd import PASSWORD
from tests.support.waiting import wait_until

SERIAL = "sys/firmware/devicetree/base/serial-number"
BY_PASSWORD = {"key_file": None, "secrets": {"password": PASSWORD}}


def states(bench):
    return [board.state for board in scan_boards(bench.lab, bench.store.boards.all())]


def history(bench, board):
    return [(each.kind, each.text) for each in reversed(bench.store.history.of(board.id))]


def test_the_same_jetpack_needs_no_build_and_gets_its_power_mode_back(bench, make_host):
    host = make_host(power_mode="5W")
    [board] = bench.fleet([host], "a", "b", **BY_PASSWORD)
    bench.sync()
    engines = [host.engine(name).read_bytes() for name in "ab"]
    host.reflash(power_mode="MAXN", power_modes=("5W", "other", "MAXN"))
    assert not bench.sync().is_complete and states(bench) == ["key-changed"]
    review = review_board(bench.lab, board)
    assert review.sends_password and not host.logins_tried()
    trust_board(bench.lab, review, Answers())
    assert "jetfleet" in host.read("home/jetson/.ssh/authorized_keys")
    assert summary(bench.sync()) == [("n0", name, "reused", "ready") for name in "ab"]
    assert [host.engine(name).read_bytes() for name in "ab"] == engines
    assert "Mode: 5W\n0" in host.read("var/lib/nvpmodel/status")
    assert [kind for kind, _ in history(bench, board)] == ["reflashed", "power mode", "power mode"]


def test_another_jetpack_and_another_login(bench, host):
    [board] = bench.fleet([host], "a")
    bench.sync()
    host.reflash(user="nvidia", l4t="32.5.1", tensorrt="7.1.3.0", ms_per_layer=1.0)
    with pytest.raises(LoginError):
        bench.trust(board)
    assert states(bench) == ["key-changed"]
    assert bench.trust(board, user="nvidia").address.user == "nvidia"
    assert bench.grid()["n0", "a"].reason == "changed-stack"
    assert summary(bench.sync()) == [("n0", "a", "built", "ready")]
    assert history(bench, board)[-2:] == [
        ("stack", "JetPack 4.6.1 → 4.5.1; L4T 32.7.1 → 32.5.1; TensorRT 8.2.1 → 7.1.3"),
        ("latency", "a: 2.70 ms → 3.00 ms on the new stack"),
    ]


def test_a_build_that_the_reflash_cut_off_is_done_again(bench, host):
    [board] = bench.fleet([host], "a")
    host.hold_builds()
    bench.start(bench.store.models.named("a"), board)
    host.reflash()
    bench.trust(board)
    assert summary(bench.sync()) == [("n0", "a", "built", "interrupted"), ("n0", "a", "built", "ready")]


def test_another_board_at_the_address_gets_nothing_until_it_is_adopted(bench, host):
    [board] = bench.fleet([host], "a")
    pins, host.serial = bench.store.logins.board_pins(), "1420000009999"
    host.reflash()
    with pytest.raises(DifferentBoardError, match="serial 1420000009999"):
        bench.trust(board)
    assert bench.store.boards.get(board.id).state == "different-board"
    assert bench.sync().builds == [] and bench.store.logins.board_pins() == pins
    assert [path.name for path in host.home.rglob("*")] == [".ssh", "environment"]
    assert bench.trust(board, adopt=True).hardware.serial == "1420000009999"
    assert bench.sync().is_complete and history(bench, board)[0][0] == "replaced"


def test_a_missing_serial_needs_the_users_word(bench, host):
    [board] = bench.fleet([host])
    host.reflash()
    (host.root / SERIAL).unlink()
    with pytest.raises(DifferentBoardError, match="A serial number is missing"):
        bench.trust(board)
    assert bench.trust(board, adopt=True).hardware.serial == host.serial


def test_a_key_that_changes_again_after_the_review_is_not_trusted(bench, host):
    [board] = bench.fleet([host])
    host.reflash()
    review = review_board(bench.lab, board)
    host.reflash()
    with pytest.raises(HostKeyChangedError):
        trust_board(bench.lab, review, Answers(secrets={"password": PASSWORD}, trust_new=True))
    assert not host.logins_tried()


@pytest.mark.parametrize("are_clones", [False, True])
def test_boards_that_swapped_addresses_are_found(bench, make_host, are_clones):
    hosts = [make_host(), make_host()]
    if are_clones:
        hosts[1].host_keys = hosts[0].host_keys
        hosts[1].restart()
    bench.fleet(hosts, **BY_PASSWORD)
    hosts[0].swap_addresses(hosts[1])
    assert states(bench) == ["online", "online"]
    found = [(board.address.port, board.hardware.serial) for board in bench.store.boards.all()]
    assert found == [(host.port, host.serial) for host in hosts]
    assert not any("password" in host.server_log for host in hosts)


def test_a_lab_board_that_took_the_address_is_no_reflash(bench, make_host):
    hosts = [make_host(), make_host()]
    boards = bench.fleet(hosts)
    hosts[0].swap_addresses(hosts[1])
    hosts[0].power_off()
    with pytest.raises(DifferentBoardError, match="n1 now has the address of n0"):
        bench.trust(boards[0], adopt=True)
    assert states(bench) == ["different-board", "online"]
    edit_board(bench.lab, bench.store.boards.named("n1"), notes="moved")
    edit_board(bench.lab, boards[0], address="jetson@127.0.0.1:1")
    with pytest.raises(InputError, match="already in the lab"):
        edit_board(bench.lab, boards[0], address=hosts[1].address)


def test_a_flash_without_cuda_stops_with_the_command_and_goes_on(bench, host, monkeypatch):
    monkeypatch.setattr(prepare_boards, "_LOOK_FOR_TOOLS_EVERY_S", 0.1)
    [board] = bench.fleet([host], "a")
    bench.sync()
    host.reflash()
    packages = host.read("var/lib/dpkg/status")
    host.write("var/lib/dpkg/status", packages.partition("\n\n")[0] + "\n")
    shutil.move(host.trtexec, host.root / "aside")
    bench.trust(board)
    [cell] = bench.sync().unmet
    assert (
        "no CUDA and no TensorRT. Run `sudo apt update && sudo apt install nvidia-jetpack`"
        in cell.obstacle.text
    )
    waiting = in_background(lambda: sync.Sync(bench.lab, [board], SyncOptions()).run(waits_for_tools=True))
    wait_until(lambda: any(isinstance(event, Notice) and "continues" in event.text for event in bench.events))
    host.write("var/lib/dpkg/status", packages)
    shutil.move(host.root / "aside", host.trtexec)
    assert summary(waiting.result(60)) == [("n0", "a", "reused", "ready")]
