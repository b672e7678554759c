"""Boards for which this computer has no host key: imported while switched off, or added by a colleague."""

from jetfleet.boards.board import awaits_first_login
from jetfleet.fleet.boards.bulk_login import log_in_to_all
from jetfleet.fleet.boards.inventory import describe_board, edit_board, scan_boards
from jetfleet.fleet.connection.login import Answers
from tests.support.sshd import PASSWORD
from tests.support.terminal import on_terminal


def list_unreached(bench, *hosts, jump=None):
    boards = [describe_board(host.address, f"n{number}", jump) for number, host in enumerate(hosts)]
    bench.store.boards.add_unreached(boards)
    return boards


def test_a_password_is_sent_only_to_an_accepted_key_which_stays_accepted(
    jetfleet, bench, make_host, workshop
):
    gateway, host = make_host(), make_host(authorized=False)
    [board] = list_unreached(bench, host, jump=gateway.address)
    login = ("board", "login", "--key", workshop.key, "--json")
    refused = jetfleet(*login, "--password-stdin", stdin=PASSWORD, status=1)
    assert refused.json[0]["state"] == "unknown" and gateway.fingerprint_line.split()[1] in refused.err
    assert not gateway.logins_tried() and not host.logins_tried()
    assert jetfleet(*login, "--trust", status=1).json[0]["state"] == "auth-failed"
    assert awaits_first_login(bench.store.boards.get(board.id))
    assert jetfleet(*login, "--password-stdin", stdin=PASSWORD).json[0]["serial"] == host.serial
    assert bench.store.history.of(board.id) == []


def test_a_terminal_asks_board_by_board(bench, make_host):
    hosts = [make_host(authorized=False), make_host(authorized=False)]
    list_unreached(bench, *hosts)
    replies = [("Trust this key?", "n"), ("Trust this key?", "y"), ("Password for", PASSWORD)]
    status, shown = on_terminal("board", "login", replies=replies)
    assert status == 1 and all(host.fingerprint_line.split()[1] in shown for host in hosts)
    assert [board.state for board in bench.store.boards.all()] == ["unknown", "online"]
    assert not hosts[0].logins_tried()


def test_a_colleagues_board_is_trusted_by_its_fingerprint_and_is_no_reflash(jetfleet, bench, host, workshop):
    board = bench.add(host)
    bench.store.logins.forget(board.id, None)
    assert awaits_first_login(*scan_boards(bench.lab, [board]))
    trust = ("board", "trust", "nano", "--key", workshop.key, "--fingerprint")
    assert host.fingerprint_line.split()[1] in jetfleet(*trust[:-1], status=1).err
    assert "nothing was trusted" in jetfleet(*trust, "SHA256:other", status=1).err
    assert jetfleet(*trust, host.fingerprint_line, "--json").json["state"] == "online"
    assert bench.store.history.of(board.id) == []


def test_a_key_that_was_accepted_at_a_mistyped_address_stays_behind(bench, make_host, workshop):
    stranger, host = make_host(authorized=False), make_host()
    [board] = list_unreached(bench, stranger)
    answers = {board.id: Answers(key_file=workshop.key, trust_new=True)}
    assert log_in_to_all(bench.lab, answers)[board.id].state == "auth-failed"
    edit_board(bench.lab, bench.store.boards.get(board.id), address=host.address)
    assert log_in_to_all(bench.lab, answers) == {}
