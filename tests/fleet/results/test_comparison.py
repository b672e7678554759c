"""What the results say about a model: its headlines, its lineups and its changes."""

from dataclasses import replace

import pytest

from jetfleet.builders.build_record import ExistingEngine
from jetfleet.diagnosis.figures import DIFFERS, NOT_COMPARED, PARTLY_COMPARED
from jetfleet.errors import InputError
from jetfleet.fleet.results.configurations import installed_builds
from jetfleet.fleet.results.headline import Standing
from tests.support.timed_lab import TimedLab, usual_lab


def two_runs(version=None, latency_ms=10, **figures):
    """FP16 is installed on nx-1 and takes 20 ms. Then INT8 is tried."""
    lab = TimedLab(8)
    lab.add_version("fp16")
    lab.run("nx-1", 20)
    lab.add_version(**{"precision": "int8", **(version or {})})
    lab.run("nx-1", latency_ms, installs=False, **figures)
    return lab


def leading(lab):
    return next(iter(lab.compared().headlines.values()))


def test_a_faster_precision_is_compared_with_the_installed_one():
    said = leading(two_runs())
    assert (said.text, said.standing) == (
        "On Xavier NX, INT8 is 2.0 times as fast as FP16",
        Standing.AVAILABLE,
    )
    assert said.detail == (
        "10.0 ms against 20.0 ms, with 50% less energy. Its outputs agree within 0.01%, but accuracy is not "
        "measured. FP16 is installed on nx-1."
    )


@pytest.mark.parametrize(
    ("latency_ms", "text", "standing"),
    [
        (30, "FP16 is 1.5 times as fast as INT8", Standing.IN_USE),
        (19.8, "FP16 is about as fast as INT8", Standing.IN_USE),
        (18.5, "INT8 is 8% faster than FP16", Standing.AVAILABLE),
    ],
)
def test_noise_is_no_reason_to_change(latency_ms, text, standing):
    said = leading(two_runs(latency_ms=latency_ms))
    assert (said.text, said.standing) == (f"On Xavier NX, {text}", standing)


@pytest.mark.parametrize(
    ("figures", "clause"),
    [
        ({"comparison": NOT_COMPARED}, "its outputs were not checked"),
        ({"comparison": None}, "its outputs were not checked"),
        ({"comparison": PARTLY_COMPARED}, "some of its outputs were not checked"),
        ({"comparison": NOT_COMPARED, "timing_only": True}, "it has no real weights or INT8 scales"),
        ({"throttling": "thermal"}, "the board was throttled while it was timed"),
    ],
)
def test_a_doubt_about_the_faster_engine_is_in_the_headline(figures, clause):
    said = leading(two_runs(**figures))
    assert said.text.endswith(f"as fast as FP16, but {clause}") and said.standing is Standing.CAVEAT


@pytest.mark.parametrize(
    ("version", "figures", "difference"),
    [
        ({"weights": "other"}, {}, "the model file"),
        ({"sparsity": "force"}, {}, "the option “sparsity”"),
        ({}, {"power_mode": "MODE_10W_4CORE"}, "power mode 20 W, 6 cores → 10 W, 4 cores"),
        ({}, {"clocks": "pinned, GPU 921 MHz"}, "clocks scaling, up to GPU 921 MHz → pinned, GPU 921 MHz"),
    ],
)
def test_unlike_runs_are_never_compared_silently(version, figures, difference):
    lab = two_runs(version, **figures)
    said = leading(lab)
    assert f"These runs also differ in {difference}." in said.detail and said.standing is Standing.CAVEAT
    assert next(iter(lab.compared().lineups[0].labels.values())).startswith("FP16 (")


def test_another_input_size_is_named():
    lab = two_runs()
    network = replace(lab.versions[1].network, inputs={"images": [1, 3, 320, 320]})
    lab.versions[1] = replace(lab.versions[1], network=network)
    assert "differ in the input size." in leading(lab).detail


def test_the_versions_of_a_removed_model_are_not_taken_for_one_network():
    lab = two_runs()
    lab.versions.clear()
    assert "differ in the model's version." in leading(lab).detail


@pytest.mark.parametrize("figures", [{"batch": 8}, {"timed_with": "no copies"}])
def test_another_measure_is_not_compared_at_all(figures):
    said = leading(two_runs(**figures))
    assert said.rival is None and said.detail.endswith("way of timing are not compared.")


def test_a_like_run_is_preferred_to_a_faster_unlike_one():
    lab = two_runs()
    lab.run("nx-5", 2, installs=False, power_mode="MAXN")
    assert leading(lab).subject.latency_ms == 10


def test_one_result_has_its_figures_and_names_the_same_engine_elsewhere():
    lab = TimedLab()
    lab.add_version("fp16")
    lab.run("nano-0", 100)
    assert leading(lab).text == "On Nano 4GB, FP16 takes 100 ms and gives 10.0 inferences a second"
    lab.run("orin-3", 8)
    assert "On Orin Nano 8GB, it takes 8.00 ms. Build another precision" in leading(lab).detail


def test_twins_count_once_with_their_median():
    lab = TimedLab(12)
    lab.add_version("fp16")
    for name, latency_ms in (("nano-8", 100), ("nano-0", 400), ("nano-4", 102)):
        lab.run(name, latency_ms)
    [found] = lab.compared().lineups[0].labels
    assert (found.latency_ms, found.installed_on) == (102, ["nano-0", "nano-4", "nano-8"])


def test_an_installed_engine_that_failed_its_new_check_leads():
    lab = two_runs()
    first = lab.builds[-1]
    request = replace(
        first.request, is_recheck=True, source=ExistingEngine(first.engine_sha256, 1, "k", None, 1)
    )
    figures = replace(first.figures, comparison=DIFFERS)
    lab.builds.insert(0, replace(first, id="again", state="failed", request=request, figures=figures))
    said = leading(lab)
    assert (said.text, said.standing) == ("On Xavier NX, FP16 gives wrong outputs", Standing.WRONG)


def test_the_board_decides_what_is_installed():
    lab = two_runs()
    build, board = lab.builds[-1], lab.boards["nx-1"]
    emptied = replace(board, status=replace(board.status, engines={}))
    assert installed_builds(lab.builds, [board]) == [build]
    for other in (emptied, replace(board, state="key-changed"), replace(board, stack_id="upgraded")):
        assert installed_builds(lab.builds, [other]) == []
    after_the_scan = replace(build, revision=1)
    assert installed_builds([after_the_scan], [emptied]) == [after_the_scan]


def test_an_older_version_stays_in_the_lineup_while_it_is_installed():
    lab = two_runs({"precision": "fp16"})
    assert [*lab.compared().lineups[0].labels.values()] == ["FP16 (v1)", "FP16 (v2)"]
    lab.run("nx-1", 10)
    assert [*lab.compared().lineups[0].labels.values()] == ["FP16"]


def test_a_change_compares_the_runs_that_are_most_alike():
    assert [each.text for each in usual_lab(4).compared().changes[:3]] == [
        "Nano 4GB, FP16, v1 → v4: 109 → 98.7 ms, 10% less time.",
        "Xavier NX, FP16, v1 → v4: 26.8 → 23.8 ms, 11% less time.",
        "Xavier NX, FP16, JetPack 5.1.2 → JetPack 5.1.5: 29.3 → 26.8 ms, 8% less time.",
    ]


def test_a_change_names_what_else_differed():
    lab = two_runs()
    lab.move_to("nx-1", "5.1.10", "8.5.3")
    lab.add_version("int8", "other")
    lab.run("nx-1", 15, throttling="thermal")
    version, jetpack = lab.compared().changes
    assert (version.names, version.others) == (("v1", "v2"), ["precision FP16 → INT8"])
    assert (jetpack.names, jetpack.share) == (("JetPack 5.1.2", "JetPack 5.1.10"), 0.5)
    assert jetpack.others == ["the model file", "JetPack 5.1.10 was throttled"]


def test_the_api_and_the_command_say_the_same(bench, jetfleet):
    usual_lab(4).write_to(bench.store)
    [found] = bench.api.compare_results("yolo")
    first, change = found.headlines[0], found.changes[2]
    assert (first.module, first.precision, first.installed_on, first.has_caveat) == (
        "Xavier NX",
        "int8",
        [],
        False,
    )
    assert (len(found.headlines), change.cause, round(change.percent)) == (4, "jetpack", -8)
    printed = jetfleet("results").out
    assert f"\nyolo\n  {first.text}.\n    {first.detail}\n" in printed and f"    {change.text}\n" in printed
    assert {each["model"] for each in jetfleet("results", "--json").json} == {"yolo"}
    with pytest.raises(InputError, match="Did you mean yolo"):
        bench.api.compare_results("yoloo")


def test_an_engine_and_its_copy_on_a_twin_are_one_installed_configuration(bench, make_host):
    bench.fleet([make_host(), make_host()], "net")
    assert sorted(build.origin for build in bench.sync().builds) == ["built", "reused"]
    [said] = bench.api.compare_results()[0].headlines
    assert said.text.startswith("On Nano 4GB, FP") and said.installed_on == ["n0", "n1"]
    assert said.rival_ms is None and not said.has_caveat and "Its outputs agree within" in said.detail


def test_a_board_that_went_back_to_an_older_jetpack_shows_the_change_in_that_order():
    lab = two_runs()
    lab.move_to("nx-1", "4.6.1", "8.2.1")
    lab.run("nx-1", 15)
    [change] = [each for each in lab.compared().changes if each.cause == "jetpack"]
    assert change.names == ("JetPack 5.1.2", "JetPack 4.6.1") and change.share > 0
