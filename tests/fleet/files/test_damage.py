"""Files that were damaged on either side, and work that an earlier run left half done."""

import os

import pytest

from jetfleet.agent.disk import read_json
from jetfleet.fleet.builds.lifecycle import record_builds
from jetfleet.fleet.events import Following
from jetfleet.fleet.files.push import push_model
from jetfleet.fleet.parallel import in_background
from jetfleet.ssh.agent import protocol
from jetfleet.ssh.agent.client import AgentClient
from tests.support.waiting import wait_until


def rot(path, place=-20):
    """Changes one bit, and neither the size nor the time."""
    before, content = path.stat(), bytearray(path.read_bytes())
    content[place] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def endings(outcome):
    return [(build.state, build.cause) for build in outcome.builds]


def ended_unseen(bench, host, board):
    build = bench.start(bench.store.models.named("a"), board)
    wait_until(lambda: (host.job(build.id) / "result.json").exists() and not host.job_processes())
    return build


def test_a_model_that_rots_on_the_board_is_never_built_and_is_sent_again(bench, host):
    [board], model = bench.fleet([host], "a"), bench.store.models.named("a")
    push_model(bench.lab, model, board)
    pushed = host.home / ".jetfleet/files" / model.files[0].sha256
    rot(pushed)
    outcome = bench.sync()
    assert endings(outcome) == [("failed", "model-corrupt"), ("ready", "none")] and outcome.is_complete
    assert not outcome.builds[0].attempts
    assert pushed.read_bytes() == bench.store.blobs.path(pushed.name).read_bytes()


def test_an_engine_that_changes_during_its_test_is_not_installed_and_is_built_once_more(bench, host):
    host.wrap_trtexec('[[ $1 == --load* ]] && { $real "$@"; echo >> candidate.engine; exit; }')
    bench.fleet([host], "a")
    assert endings(bench.sync()) == [("failed", "engine-corrupt")] * 2
    assert not host.engine("a").exists()


@pytest.mark.parametrize("needed_for", ["a push", "the comparison"])
def test_a_model_that_rots_on_the_desktop_comes_back_from_a_board(bench, make_host, needed_for):
    hosts = [make_host() for _ in range(2 if needed_for == "a push" else 1)]
    boards, model = bench.fleet(hosts, "a"), bench.store.models.named("a")
    push_model(bench.lab, model, boards[0])
    rot(bench.store.blobs.path(model.files[0].sha256), model.size // 2)
    if needed_for == "a push":
        assert push_model(bench.lab, model, boards[1]).bytes_sent
    else:
        assert bench.build(model, boards[0]).figures.comparison == "agrees"
    assert bench.store.blobs.is_intact(model.files[0].sha256)


def test_damaged_records_lose_no_kept_engine_and_hold_up_no_install(bench, host):
    host.write(host.engine("a"), "hand-made")
    [board] = bench.fleet([host], "a")
    bench.sync()
    bench.build(bench.store.models.named("a"), board)
    own = host.home / ".jetfleet"
    for pattern in ("sequence.json", "claims/*", "jobs/*/job.json"):
        for path in own.glob(pattern):
            rot(path, -2)
    bench.retrain("a")
    assert endings(bench.sync()) == [("ready", "none")]
    rot(*own.glob("engines/*/record.json"))
    assert [build.origin for build in bench.sync().builds] == ["reused"]
    kept = bench.api.kept_engines("a", board)
    assert len("hand-made") in [engine.size for engine in kept]


@pytest.mark.parametrize(
    ("name", "state"),
    [("result.json", "interrupted"), ("job.json", "failed"), ("log", "failed"), ("profile.json", "ready")],
)
def test_a_job_with_a_damaged_file_ends_and_is_not_held_against_the_model(bench, host, name, state):
    build = ended_unseen(bench, host, *bench.fleet([host], "a"))
    rot(host.job(build.id) / name)
    build = bench.finish(build)
    assert (build.state, host.engine("a").exists()) == (state, state == "ready")
    assert state != "failed" or (build.recurs == "never" and "not used again" in build.fix)


def test_a_damaged_copy_of_the_log_is_repaired_before_the_verdict(bench, host):
    build = ended_unseen(bench, host, *bench.fleet([host], "a"))
    mirror, log = bench.store.job_logs(build.id), (host.job(build.id) / "log").read_bytes()
    mirror.append([0, 0], [log.replace(b"PASSED", b"\0" * 6), b""])
    assert bench.finish(build).state == "ready" and mirror.log.read_bytes() == log


def test_a_timing_cache_that_trtexec_saved_only_in_part_fails_no_later_build(bench, host):
    board, model = bench.add(host), bench.model()
    host.wrap_trtexec('[[ $1 == --onnx* ]] && { $real "$@"; truncate -s 5 timing.cache; exit; }')
    bench.build(model, board)
    host.wrap_trtexec("")
    second, third = bench.build(model, board), bench.build(model, board)
    assert [each["status"] for each in second.attempts] == [1, 0, 0]
    assert (second.state, second.reduced_workspace_mb) == ("ready", None)
    assert [each["status"] for each in third.attempts] == [0, 0]


def test_an_install_that_was_cut_off_after_the_swap_keeps_its_verdict(bench, host):
    [board] = bench.fleet([host], "a")
    [build] = bench.sync().builds
    [record] = host.home.glob(".jetfleet/engines/*/record.json")
    record.rename(f"{record}.new")
    (host.job(build.id) / "verdict.json").unlink()
    verdict = (
        bench.lab.link(board.id)
        .agent()
        .call(protocol.Finalize(job_id=build.id, verdict={"state": "cancelled"}))
    )
    assert verdict["state"] == "ready" and read_json(str(record))["job"] == build.id


def test_a_build_that_was_left_waiting_never_replaces_a_newer_engine(bench, host):
    boards = bench.fleet([host], "a")
    record_builds(bench.lab, bench.store.models.named("a"), boards, trial=False)
    bench.retrain("a")
    outcome = bench.sync()
    assert [(build.model_version, build.state) for build in outcome.builds] == [
        (1, "cancelled"),
        (2, "ready"),
    ]
    assert outcome.is_complete and not bench.store.builds.active()


def test_a_sync_has_its_own_try_after_an_earlier_one_s_build_is_interrupted(bench, host):
    gate = host.hold_builds()
    [board] = bench.fleet([host], "a")
    earlier = bench.start(bench.store.models.named("a"), board)
    syncing = in_background(bench.sync)
    wait_until(lambda: Following(earlier.id) in bench.events)
    host.restart()
    gate.unlink()
    assert [build.state for build in syncing.result(60).builds] == ["interrupted", "ready"]


def test_one_drop_while_a_sync_looks_at_a_board_is_no_failure(bench, host, monkeypatch):
    bench.fleet([host], "a")
    send, drops = AgentClient.send, ["setup_state"]

    def dropping(agent, request, *payload):
        if request.operation in drops:
            drops.clear()
            agent.close()
        return send(agent, request, *payload)

    monkeypatch.setattr(AgentClient, "send", dropping)
    assert bench.sync().is_complete and not drops
