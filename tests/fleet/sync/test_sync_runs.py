"""The run of a sync: what its builds record, and cancelling all of it."""

import pytest

import jetfleet
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import in_background
from jetfleet.fleet.sync import run as sync
from tests.support.waiting import wait_until


def test_the_builds_of_a_sync_or_a_rollback_share_a_run(bench, make_host):
    bench.fleet([make_host(), make_host()], "net")
    first = bench.sync()
    assert {build.id for build in first.builds} == first.first_install_ids
    bench.retrain("net")
    assert not bench.sync("n0", "n1", model_names=["net"]).first_install_ids
    bench.api.rollback("net", ["n0", "n1"])
    runs = [jetfleet.to_json(build)["run"] for build in bench.api.builds()]
    assert runs[::2] == runs[1::2] and len({run["id"] for run in runs}) == 3
    assert [run["title"] for run in runs[::2]] == ["Roll back net", "Rebuild net", "Rebuild all"]


@pytest.mark.parametrize("is_same_process", [True, False])
def test_a_cancelled_sync_starts_nothing_more(bench, host, monkeypatch, is_same_process):
    monkeypatch.setattr(sync, "MOST_JOBS_ON_A_BOARD", 1)
    bench.fleet([host], "a", "b")
    host.hold_builds()
    syncing = in_background(bench.sync)
    wait_until(lambda: [build.state for build in bench.store.builds.all()] == ["running"])
    with Lab(bench.store) as other:
        api = bench.api if is_same_process else jetfleet.LabApi.around(other)
        [stopped] = api.cancel_run(api.builds()[0].run)
    outcome = syncing.result(60)
    assert stopped.state == "cancelled" and outcome.is_cancelled and not outcome.is_complete
    assert len(bench.store.builds.all()) == 1
