"""Which fixes a failed build gets, from records."""

from dataclasses import replace

import pytest

from jetfleet.boards.facts import Hardware
from jetfleet.builders.build_record import Build, Request
from jetfleet.builders.cache_keys import engine_key
from jetfleet.diagnosis.rules import REMEDIES
from jetfleet.models.network import DLR, ONNX, Network
from jetfleet.planning.assignments import Assignment
from jetfleet.planning.fixes import FixFinder
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.setup import Setup
from tests.support.records import board_with, model_of

NANO = board_with("8.2.1", Hardware(ram_mb=3964, disk_free_mb=9000))
MODEL = model_of(Network(ONNX, inputs={"x": [1, 3]}), precision="fp16")
FAILED = Build(
    *(
        "b",
        NANO.id,
        NANO.name,
        None,
        "m",
        1,
        engine_key(MODEL.resolve(), NANO.host),
        Request("~/m.engine"),
        10,
    ),
    state="failed",
    cause="out-of-memory",
    recurs="maybe",
    remedies=["swap", "stop-desktop"],
)
SWAP, DESKTOP = "Add 4 GB of swap and retry", "Stop the desktop for builds and retry"


def finder(*builds, **state):
    return FixFinder(LabState(**{"boards": [NANO], "models": [MODEL], "builds": [*builds], **state}))


def labels(build=FAILED, **state):
    return [fix.label for fix in finder(build, **state).fixes([build])]


def test_every_remedy_that_a_rule_can_name_is_a_fix():
    for name in REMEDIES:
        precision = "fp32" if name == "use-fp16" else "fp16"
        dla = {"dla_core": 0, "gpu_fallback": False} if name in ("use-gpu", "allow-fallback") else {}
        build, model = replace(FAILED, remedies=[name]), model_of(MODEL.network, precision=precision, **dla)
        best = finder(build, models=[model]).fixes([build])[0]
        assert best.name == name and best.label.endswith(" and retry")


def test_the_swap_fits_the_disk():
    def with_free(free_mb):
        return labels(boards=[replace(NANO, hardware=replace(NANO.hardware, disk_free_mb=free_mb))])[0]

    assert [*map(with_free, (9000, 3500, 1500))] == [SWAP, "Add 2 GB of swap and retry", DESKTOP]


def test_a_fix_that_is_applied_already_is_not_offered():
    with_swap = {NANO.id: Setup(swap_mb=4096)}
    assert labels(setups=with_swap, edit_times={NANO.id: 11}) == ["Retry", DESKTOP]
    assert labels(setups=with_swap, edit_times={NANO.id: 9}) == [DESKTOP, SWAP, "Retry"]
    assert labels(setups={NANO.id: Setup(stop_desktop=True)}) == [SWAP, "Retry"]
    assert labels(replace(FAILED, remedies=["use-fp16"], recurs="always")) == []


@pytest.mark.parametrize(("state", "count"), [("running", 0), ("ready", 0), ("failed", 0), ("cancelled", 3)])
def test_a_later_build_takes_the_place_of_a_failure(state, count):
    later = replace(FAILED, id="c", created_at=11, state=state)
    assert len(finder(later, FAILED).fixes([FAILED])) == count
    assert finder(replace(later, request=Request(None)), FAILED).fixes([FAILED])


def test_a_retry_is_offered_only_where_it_can_pass():
    refused = replace(FAILED, cause="unsupported-op", recurs="never", remedies=[])
    assert labels(refused) == [] and finder(refused).needs_another_model(refused)
    assert labels(refused, models=[replace(MODEL, number=2)]) == ["Retry with version 2"]
    assert labels(refused, boards=[board_with("8.5.2", NANO.hardware)]) == ["Retry"]
    assert labels(replace(refused, cause="disk-full")) == ["Retry"]
    assert labels(refused, boards=[]) == labels(refused, models=[]) == []


def test_a_change_that_the_model_cannot_take_is_not_offered():
    build = replace(FAILED, remedies=["use-fp32", "more-workspace"], recurs="always")
    assert labels(build) == ["Build as FP32 and retry", "Raise the workspace to 256 MB and retry"]
    assert labels(build, models=[model_of(Network(DLR, {}))]) == []
    assert "Build as FP32 and retry" not in labels(build, models=[model_of(MODEL.network, dla_core=0)])


def test_a_new_version_names_the_other_boards_that_it_reaches():
    other, build = replace(NANO, id="2", name="other"), replace(FAILED, remedies=["use-fp32"])
    assignments = [Assignment("m", NANO.id), Assignment("m", other.id)]
    [fix, _] = finder(build, boards=[NANO, other], assignments=assignments).fixes([build])
    assert (fix.boards, fix.other_boards, fix.options) == ([NANO], [other], {"precision": "fp32"})
