"""`assign`, `status`, `sync` and `rollback` as a script sees them: JSON and exit statuses."""

from jetfleet.fleet.boards.inventory import edit_board
from tests.support.waiting import wait_until

BUILD_KEYS = {"id", "board", "model", "state", "origin", "cause", "engine_path", "peak_ram_mb", "latency_ms"}


def pick(rows, *keys):
    return sorted(tuple(row[key] for key in keys) for row in rows)


def test_assign_plan_sync_and_unassign(jetfleet, bench, make_host):
    hosts = [make_host(), make_host()]
    edit_board(bench.lab, bench.fleet(hosts)[0], tags=["cam"])
    bench.model("a")
    assigned = jetfleet("assign", "a", "@cam", "n1", "--engine-path", "~/a.plan", "--json").json
    assert pick(assigned, "board", "engine_path") == [("n0", "~/a.plan"), ("n1", "~/a.plan")]
    planned = jetfleet("sync", "--dry-run", "--json").json
    assert pick(planned, "board", "action", "origin") == [("n0", "build", "built"), ("n1", "wait", "reused")]
    assert bench.store.builds.all() == []

    builds = jetfleet("sync", "--json").json
    assert all(row.keys() >= BUILD_KEYS for row in [*planned, *builds])
    assert pick(builds, "origin", "state", "cause", "engine_path") == [
        (origin, "ready", "none", f"{host.home}/a.plan")
        for origin, host in zip(("built", "reused"), hosts, strict=True)
    ]
    (hosts[1].home / "a.plan").unlink()
    assert pick(jetfleet("status", "--json").json, "board", "state", "reason", "latency_ms") == [
        ("n0", "ready", None, 2.7),
        ("n1", "stale", "missing", None),
    ]
    assert pick(jetfleet("unassign", "a", "n1", "--json").json, "board") == [("n0",)]


def test_a_failure_and_a_board_that_is_off_give_status_1_and_the_rest_is_done(jetfleet, bench, make_host):
    hosts = [make_host(), make_host(tensorrt="8.2.1.9"), make_host()]
    bench.fleet(hosts, "a")
    hosts[1].wrap_trtexec(
        "echo '[E] No importer registered for op: Odd'; echo '[E] Failed to parse onnx file'; exit 1"
    )
    hosts[2].power_off()
    first = jetfleet("sync", "--json", status=1)
    assert pick(first.json, "board", "state") == [("n0", "ready"), ("n1", "failed"), ("n2", "failed")]
    assert "n2 cannot be reached" in first.err
    [repeated] = jetfleet("sync", "n1", "--json", status=1).json
    assert repeated in first.json
    grid = jetfleet("status", status=1).out
    assert f"failed: {repeated['cause']}" in grid and "n2 (offline, as last seen)" in grid


def test_status_installs_what_a_detached_sync_built_and_says_so(jetfleet, bench, host):
    bench.fleet([host], "a")
    bench.sync()
    bench.retrain("a")
    gate = host.hold_builds()
    [build] = jetfleet("sync", "--detach", "--json").json
    assert build["state"] in ("queued", "running")
    gate.unlink()
    wait_until(lambda: (host.job(build["id"]) / "result.json").exists() and not host.job_processes())
    shown = jetfleet("status")
    assert "ready 2.70 ms" in shown.out and "Restart the applications on n0" in shown.err


def test_rollback(jetfleet, bench, make_host):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts, "a")
    bench.sync("n0")
    first = hosts[0].engine("a").read_bytes()
    bench.retrain("a")
    bench.sync()
    kept, cached = jetfleet("rollback", "a", "n0", "n1", "--list", "--json").json
    assert pick([kept, cached], "board", "model_version", "source") == [
        ("n0", 1, "board"),
        ("n1", 1, "cache"),
    ]
    assert "version 1 (default)" in jetfleet("rollback", "a", "n0", "--list").out
    hosts[1].power_off()
    outcome = jetfleet("rollback", "a", "n0", "n1", "--to", kept["sha256"][:12], "--json", status=1)
    assert pick(outcome.json, "board", "state", "engine_version") == [
        ("n0", "ready", 1),
        ("n1", "failed", None),
    ]
    assert "n1" in outcome.err and "a v1 (rollback)" in jetfleet("builds").out
    assert bench.sync("n0").builds == [] and hosts[0].engine("a").read_bytes() == first


def test_one_model_can_be_synced_alone(jetfleet, bench, host):
    bench.fleet([host], "a", "b")
    assert pick(jetfleet("sync", "--model", "b", "--json").json, "model", "state") == [("b", "ready")]
    assert "no model named" in jetfleet("sync", "--model", "c", status=2).err


def test_builds_says_once_that_it_has_installed_an_engine(jetfleet, bench, host):
    [board] = bench.fleet([host], "net")
    bench.sync()
    bench.retrain("net")
    bench.start(bench.store.models.named("net"), board)
    assert "Restart the applications on n0" in jetfleet("builds", "--wait").err
    assert "restart needed" not in jetfleet("builds").err


def test_cancel_all_stops_the_builds_of_one_run(jetfleet, bench, host):
    bench.fleet([host], "a", "b", "c")
    host.hold_builds()
    first, second = jetfleet("sync", "--model", "a", "--model", "b", "--detach", "--json").json
    [other] = jetfleet("sync", "--model", "c", "--detach", "--json").json
    assert first["run"] == second["run"] != other["run"]
    stopped = jetfleet("cancel", first["id"], "--all", "--json").json
    assert sorted(pick(stopped, "model", "state")) == [("a", "cancelled"), ("b", "cancelled")]
    assert bench.store.builds.get(other["id"]).is_active
