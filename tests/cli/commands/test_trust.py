"""`board trust` and `board history` after a reflash, and after what only looks like one."""

from jetfleet.fleet.boards.inventory import add_board, describe_board
from jetfleet.fleet.connection.login import Answers
from tests.support.sshd import PASSWORD
from tests.support.terminal import on_terminal

TRUST = ("board", "trust", "n0", "--password-stdin", "--json")


def test_a_reflash_takes_the_right_fingerprint_and_no_build(jetfleet, bench, make_host):
    host = make_host(power_mode="5W")
    bench.fleet([host], "a")
    bench.sync()
    engine, old_key = host.engine("a").read_bytes(), host.fingerprint_line
    host.reflash(power_mode="MAXN")
    refused = jetfleet(*TRUST, "--fingerprint", old_key, stdin=PASSWORD, status=1).json
    assert refused["state"] == "key-changed" and not host.logins_tried()
    fingerprint = host.fingerprint_line.split()[1]
    assert f"--fingerprint {fingerprint}" in jetfleet(*TRUST, stdin=PASSWORD, status=1).err
    assert not host.logins_tried()
    assert "--password-stdin" in jetfleet("board", "trust", "n0", "--fingerprint", fingerprint, status=1).err

    trusted = jetfleet(*TRUST, "--fingerprint", host.fingerprint_line, stdin=PASSWORD).json
    assert (trusted["state"], trusted["power_mode"]) == ("online", "5W")
    assert [build["origin"] for build in jetfleet("sync", "--json").json] == ["reused"]
    assert host.engine("a").read_bytes() == engine
    # The key is the pinned one by now, and still not the one that was asked for.
    assert "nothing was trusted" in jetfleet(*TRUST, "--fingerprint", old_key, stdin=PASSWORD, status=1).err


def test_another_jetpack_and_another_login_on_a_terminal(jetfleet, bench, host):
    bench.fleet([host], "a")
    bench.sync()
    host.reflash(user="nvidia", l4t="32.5.1", tensorrt="7.1.3.0", ms_per_layer=1.0)
    trusting = ("board", "trust", "n0", "--user", "nvidia")
    status, shown = on_terminal(*trusting, replies=[("Trust this key?", "n")])
    assert status == 1 and not host.logins_tried()
    assert all(
        text in shown for text in ("another machine", host.fingerprint_line.split()[1], "ssh-keygen -lf")
    )
    replies = [("Trust this key?", "y"), ("Password for nvidia", "wrong"), ("Password for nvidia", PASSWORD)]
    status, shown = on_terminal(*trusting, replies=replies)
    assert status == 0 and "nvidia@127.0.0.1" in shown and PASSWORD not in shown

    assert [build["origin"] for build in jetfleet("sync", "--json").json] == ["built"]
    history = {each["kind"]: each["text"] for each in jetfleet("board", "history", "n0", "--json").json}
    assert list(history) == ["latency", "stack", "reflashed", "address"]
    assert "2.70 ms → 3.00 ms" in history["latency"] and "TensorRT 8.2.1 → 7.1.3" in history["stack"]


def test_another_board_stays_a_different_board_until_it_is_adopted(jetfleet, bench, host):
    bench.fleet([host], "a")
    host.serial = "1420000009999"
    host.reflash()
    trust = (*TRUST, "--fingerprint", host.fingerprint_line)
    assert jetfleet(*trust, stdin=PASSWORD, status=1).json["state"] == "different-board"
    assert "--adopt" in jetfleet("sync", status=1).err and not (host.home / ".jetfleet").exists()
    assert jetfleet("scan", "--json", status=1).json[0]["state"] == "different-board"
    assert "--fingerprint" in jetfleet(*TRUST, "--adopt", stdin=PASSWORD, status=1).err
    adopted = jetfleet(*trust, "--adopt", stdin=PASSWORD)
    assert adopted.json["serial"] == host.serial and "added its own key" in adopted.err
    assert bench.sync().is_complete


def test_a_jump_hosts_new_key_needs_its_fingerprint(jetfleet, bench, make_host, workshop):
    gateway, host = make_host(), make_host()
    board = describe_board(host.address, "n0", jump=gateway.address)
    add_board(bench.lab, board, Answers(key_file=workshop.key, trust_new=True))
    gateway.replace_host_keys()
    fingerprint = gateway.fingerprint_line.split()[1]
    assert f"--fingerprint {fingerprint}" in jetfleet("board", "trust", "n0", status=1).err
    assert not gateway.logins_tried()
    assert jetfleet("board", "trust", "n0", "--fingerprint", fingerprint, "--json").json["state"] == "online"
    assert jetfleet("board", "terminal", "n0", stdin="echo $HOME").out == f"{host.home}\n"
    assert [each.kind for each in bench.store.history.of(board.id)] == ["jump host"]


def test_a_script_trusts_several_boards_by_their_fingerprints(jetfleet, bench, make_host):
    hosts = [make_host() for _ in range(3)]
    bench.fleet(hosts)
    assert jetfleet("board", "trust", "--json").json == []
    hosts[0].reflash(), hosts[1].reflash()
    first, second = (("--fingerprint", host.fingerprint_line) for host in hosts[:2])
    assert "for one board" in jetfleet("board", "trust", "--adopt", *first, status=2).err
    trust = ("board", "trust", "--password-stdin", "--json")
    tried = jetfleet(*trust, *first, stdin=PASSWORD, status=1).json
    assert [(each["name"], each["state"]) for each in tried] == [("n0", "online"), ("n1", "key-changed")]
    assert not hosts[1].logins_tried()
    tried = jetfleet(*trust, "n1", "n2", *first, *second, stdin=PASSWORD)
    assert [each["state"] for each in tried.json] == ["online"] * 2
    assert "password" not in hosts[2].server_log


def test_a_terminal_asks_once_for_the_keys_and_the_password_of_a_tag(bench, make_host):
    hosts = [make_host(), make_host()]
    for board, host in zip(bench.fleet(hosts), hosts, strict=True):
        bench.api.edit_board(board, tags=["line"])
        host.reflash()
    status, shown = on_terminal("board", "trust", "@line", replies=[("Trust these keys?", "n")])
    assert status == 1 and shown.count("were not accepted") == 1
    for host in hosts:
        assert f"{host.fingerprint_line.split()[1]}  {host.address}" in shown and not host.logins_tried()
    replies = [("Trust these keys?", "y"), ("Password for n0 and n1", PASSWORD)]
    status, shown = on_terminal("board", "trust", "@line", replies=replies)
    assert status == 0 and "`jetfleet sync n0 n1`" in shown


def test_a_jump_host_and_its_board_are_trusted_in_one_command(jetfleet, bench, make_host, workshop):
    gateway, host = make_host(), make_host()
    board = describe_board(host.address, "n0", jump=gateway.address)
    add_board(bench.lab, board, Answers(key_file=workshop.key, trust_new=True))
    gateway.replace_host_keys(), host.replace_host_keys()
    both = [word for each in (gateway, host) for word in ("--fingerprint", each.fingerprint_line)]
    assert jetfleet("board", "trust", "n0", *both, "--json").json["state"] == "online"
