"""Nothing good is lost: rollbacks, and other labs' engines."""

import os
import shutil

import pytest
from onnx import TensorProto

from jetfleet.errors import BoardError
from jetfleet.fleet.lab import Lab
from jetfleet.messages.plan import cell_detail, cell_text
from jetfleet.store.store import Store
from tests.support.bench import Bench, summary


def roll_back(bench, board, **choice):
    return bench.finish(bench.api.queue_rollback("a", board, **choice))


@pytest.fixture
def versions(bench, host):
    """The board, and the engines of two versions, of which it has the second."""
    [board], engines = bench.fleet([host], "a"), []
    for seed in (1, 2):
        bench.retrain("a", seed)
        bench.sync()
        engines.append(host.engine("a").read_bytes())
    return board, *engines


@pytest.fixture
def other_lab(tmp_path, workshop, onnx_file):
    with Store(tmp_path / "other lab") as store, Lab(store) as lab:
        yield Bench(lab, workshop.key, onnx_file)


def test_a_rollback_is_run_first_and_holds_until_a_new_version(bench, host, versions):
    board, first, _ = versions
    build = roll_back(bench, board)
    assert (build.state, build.origin, build.latency_ms) == ("ready", "reused", 2.7)
    assert bench.sync().builds == [] and host.engine("a").read_bytes() == first
    assert cell_text(bench.grid()["n0", "a"]) == "ready 2.70 ms, rolled back"
    bench.retrain("a", 3)
    assert summary(bench.sync()) == [("n0", "a", "built", "ready")]


def test_each_rollback_goes_further_back_from_wherever_the_engine_is(bench, host, make_host, jetfleet):
    twin, engines = make_host(), {}
    boards = bench.fleet([host, twin], "a")
    for number in (2, 3, 4):
        bench.retrain("a", number)
        bench.sync()
        engines[number] = host.engine("a").read_bytes()
    bench.build(bench.store.models.named("a"), boards[0])
    choices = jetfleet("rollback", "a", "n0", "--list", "--json").json
    assert [(each["model_version"], each["source"], each["default"]) for each in choices] == [
        (3, "cache", True),
        (2, "cache", False),
        (1, "build", False),
    ]
    assert (choices[0]["precision"], choices[0]["latency_ms"]) == ("fp16", 2.7) and choices[0]["installed_at"]

    bench.store.cache.prune((), (), 0)
    assert bench.api.kept_engines("a", "n0")[0].source == "twin"
    assert roll_back(bench, boards[0]).origin == "reused" and host.engine("a").read_bytes() == engines[3]
    both = bench.api.rollback("a", boards)
    assert both.ok and [build.board for build in both] == ["n1"] and "n0 stays on version 3" in both.notes[0]
    assert "only goes back" in bench.api.rollback("a", "n0", version=4)[0].detail

    both = bench.api.rollback("a", boards)
    assert sorted(build.origin for build in both) == ["built", "reused"] and not bench.sync().builds
    assert {cell.version for cell in bench.api.status()} == {2}


def test_an_explicit_build_ends_the_hold(bench, host, versions):
    board, first, _ = versions
    roll_back(bench, board)
    bench.build(bench.store.models.named("a"), board)
    assert cell_text(bench.grid()["n0", "a"]) == "ready 2.70 ms" and host.engine("a").read_bytes() != first


def test_the_hold_outlasts_a_reflash(bench, host, versions):
    board, first, _ = versions
    roll_back(bench, board)
    host.reflash()
    bench.trust(board)
    assert bench.sync().is_complete and host.engine("a").read_bytes() == first
    host.reflash(tensorrt="8.0.1.6")
    bench.trust(board)
    [build] = bench.sync().builds
    assert (build.origin, build.engine_version, build.state) == ("built", 2, "ready")


def test_an_engine_that_does_not_run_is_not_rolled_back_to(bench, host, versions):
    board, first, second = versions
    host.engine("a").write_text("altered")
    bench.sync()
    assert roll_back(bench, board).state == "failed" and host.engine("a").read_bytes() == second
    altered, earlier, _ = bench.api.kept_engines("a", board)
    assert (altered.model_version, altered.size, earlier.model_version) == (None, 7, 2)
    assert roll_back(bench, board, to=earlier.sha256[:8]).state == "ready"
    assert host.engine("a").read_bytes() == first


def test_a_hand_made_engine_comes_back_and_goes_to_no_twin(bench, host, make_host):
    twin = make_host()
    board, _ = bench.fleet([host, twin], "a")
    with pytest.raises(BoardError, match="has no earlier engine"):
        roll_back(bench, board)
    bench.build(bench.model("hand", precision="fp32"), board)
    hand_made = host.write(host.engine("a"), host.engine("hand").read_text()).read_bytes()
    assert bench.grid()["n0", "a"].reason == "made-elsewhere"
    bench.sync("n0")
    assert roll_back(bench, board).state == "ready"
    [unmet] = bench.sync().unmet
    assert "was rolled back on n0" in unmet.obstacle.text and not twin.engine("a").exists()
    host.reflash()
    bench.trust(board)
    assert bench.sync("n0").is_complete and host.engine("a").read_bytes() == hand_made


@pytest.mark.parametrize("same_account", [True, False])
def test_another_labs_engine_is_a_conflict(bench, other_lab, host, same_account):
    other_lab.fleet([host], "a")
    other_lab.sync()
    theirs = host.engine("a").read_bytes()
    if not same_account:
        if not os.listxattr(host.engine("a")):
            pytest.skip("this file system has no attributes")
        shutil.rmtree(host.home / ".jetfleet")
    [board] = bench.fleet([host], "a")
    outcome = bench.sync()
    assert (outcome.builds, outcome.unmet[0].state) == ([], "conflict")
    assert "another lab's jetfleet" in bench.build(bench.store.models.named("a"), board).detail
    assert host.engine("a").read_bytes() == theirs
    assert bench.sync(take_over=True).is_complete
    assert other_lab.grid()["n0", "a"].state == "conflict"
    roll_back(bench, board)
    assert host.engine("a").read_bytes() == theirs


def test_a_conflict_that_arises_during_the_build_is_caught_at_the_install(bench, other_lab, host):
    [board], _ = bench.fleet([host], "a"), other_lab.fleet([host], "a")
    gate = host.hold_builds()
    theirs = other_lab.start(other_lab.store.models.named("a"), other_lab.store.boards.named("n0"))
    other_lab.wait_for_line(theirs, "tick")
    ours = bench.start(bench.store.models.named("a"), board)
    assert bench.store.boards.named("n0").status.occupant["label"] == "a build of a"
    gate.unlink()
    assert other_lab.finish(theirs).state == "ready"
    assert "another lab's jetfleet" in bench.finish(ours).detail
    assert other_lab.grid()["n0", "a"].state == "ready"


def test_after_a_reflash_the_last_version_comes_back_if_the_newest_does_not_build(
    bench, host, versions, onnx_file
):
    board, _, second = versions
    bench.model("a", onnx_file(input_type=TensorProto.UINT8))
    assert summary(bench.sync()) == [("n0", "a", "built", "failed")]
    host.reflash()
    bench.trust(board)
    [unmet] = bench.sync().unmet
    assert "A rollback restores version 3" in unmet.obstacle.text
    assert roll_back(bench, board).state == "ready" and host.engine("a").read_bytes() == second
    assert "version 3" in cell_detail(bench.grid()["n0", "a"])
