"""The main job through the commands, against real sshd with the agent under Python 3.6."""

import json
from itertools import pairwise

from jetfleet.demo.profiles import NANO, ORIN_NANO, XAVIER_NX
from tests.support.sshd import PASSWORD
from tests.support.waiting import wait_until


def test_the_story(jetfleet, make_host, make_cable, workshop, onnx_file, store, tmp_path):
    hosts = {profile.name: make_host(profile) for profile in (NANO, XAVIER_NX, ORIN_NANO)}
    cables = {name: make_cable(host) for name, host in hosts.items()}
    added = jetfleet(
        "board",
        "add",
        cables["nano"].address,
        "--name",
        "nano",
        "--tag",
        "lab",
        "--trust",
        "--password-stdin",
        stdin=PASSWORD + "\r\n",
    )
    assert "kept in memory only" in added.err
    for name in ("nx", "orin"):
        jetfleet(
            "board",
            "add",
            cables[name].address,
            "--name",
            name,
            "--tag",
            "lab",
            "--trust",
            "--key",
            workshop.key,
        )
    boards = jetfleet("scan", "--json").json
    assert [
        (board["name"], board["state"], board["module"], board["jetpack"], board["tensorrt"])
        for board in boards
    ] == [
        ("nano", "online", "Nano 4GB", "4.6.1", "8.2.1"),
        ("nx", "online", "Xavier NX 8GB", "5.1.2", "8.5.2"),
        ("orin", "online", "Orin Nano 8GB", "6.2", "10.3.0"),
    ]
    assert jetfleet("board", "list", "--json").json == boards

    path = onnx_file()
    jetfleet("model", "add", path, "--name", "net", "--shape", "images=1x3x224x224,2x3x224x224,4x3x224x224")
    assert [row["bytes_sent"] for row in jetfleet("push", "net", "nano", "--json").json] == [
        path.stat().st_size
    ]
    assert [bool(row["bytes_sent"]) for row in jetfleet("push", "net", "@lab", "--json").json] == [
        False,
        True,
        True,
    ]

    gates = [host.hold_builds() for host in hosts.values()]
    building = jetfleet.start("build", "net", "@lab", "--json")
    wait_until(lambda: [build.state for build in store.builds.all()] == ["running"] * 3)
    nano_id = store.builds.all()[0].id
    following = jetfleet.start("log", nano_id[:8], "--follow")
    first_line = following.stdout.readline()

    for cable in cables.values():
        cable.unplug()
    telemetry = hosts["nano"].job(nano_id) / "telemetry"
    wait_until(telemetry.exists)
    size_at_sleep = telemetry.stat().st_size
    wait_until(lambda: telemetry.stat().st_size > size_at_sleep + 1000)
    for cable in cables.values():
        cable.plug()
    for gate in gates:
        gate.unlink()

    out, err = building.communicate()
    assert building.returncode == 0, err
    builds = json.loads(out)
    assert "Reconnecting to nano" in err
    for build, (name, host) in zip(builds, hosts.items(), strict=True):
        expected = {"board": name, "model": "net", "state": "ready", "origin": "built", "cause": "none"}
        assert build.items() >= {**expected, "engine_path": str(host.engine("net"))}.items()
        assert host.engine("net").is_file() and build["latency_ms"] > 0
        assert f"{name} | $ {build['command']}" in err
    assert jetfleet("builds", "--json").json == builds

    on_board = [
        line.split(" ", 2)[2] for line in (hosts["nano"].job(nano_id) / "log").read_text().splitlines()
    ]
    printed = first_line + following.stdout.read()
    assert [line.removeprefix("$ ") for line in printed.splitlines()] == on_board
    assert jetfleet("log", nano_id).out == printed
    samples = jetfleet("log", nano_id, "--tegrastats", "--json").json
    assert len(samples) == len(telemetry.read_text().splitlines())
    assert all(earlier["seconds"] <= later["seconds"] for earlier, later in pairwise(samples))
    (tmp_path / "capture").write_text(jetfleet("log", nano_id, "--tegrastats").out)
    stats = jetfleet("stats", tmp_path / "capture", "--json").json
    assert max(sample["ram_used_mb"] for sample in stats) == builds[0]["peak_ram_mb"]
