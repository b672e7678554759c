"""After the build: outputs against ONNX Runtime's, the figures, and the Ultralytics prefix."""

import json
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto

from jetfleet.demo.profiles import ORIN_NANO
from jetfleet.fleet.builds.onnx_reference import NoReferenceError, reference_outputs
from jetfleet.fleet.models.assignments import assign
from tests.support.bench import summary
from tests.support.model_files import write_yolo


@pytest.fixture
def yolo(bench, tmp_path):
    return lambda network=(), **options: bench.model(
        "net", write_yolo(tmp_path / "a.onnx", **dict(network)), **options
    )


@pytest.mark.parametrize("tensorrt", ["7.1.3.0", "8.0.1.6", "8.5.2.2", "10.3.0.30"])
def test_each_release_is_fed_compared_and_profiled(bench, make_host, onnx_file, tensorrt):
    host = make_host(tensorrt=tensorrt)
    path = onnx_file(input_name="ids:0", input_type=TensorProto.INT64, input_shape=("n", 3, 8, 8))
    build = bench.build(bench.model("net", path, batch=2), bench.add(host))
    report = bench.store.job_logs(build.id).report()
    assert (build.state, build.figures.comparison) == ("ready", "agrees") and 0 < report.outputs[
        0
    ].error < 1e-3
    times = [ms for _, ms in report.layers]
    assert len(times) > 3 and times == sorted(times, reverse=True)
    assert build.figures.p99_ms > build.latency_ms
    assert {path.name for path in host.job(build.id).glob("*-*")} == set()


@pytest.mark.parametrize(
    ("network", "distortion", "words"),
    [
        ({"box_scale": 1e6}, None, "NaN or infinite"),
        ({}, "noise", "is off by"),
        ({}, "zero-scores", "3 of 7 channels"),
    ],
)
def test_wrong_outputs_leave_the_old_engine_in_place(bench, make_host, yolo, network, distortion, words):
    host = make_host()
    host.simulate(built_distortion=distortion)
    in_use = host.write(host.engine("net"), "made by hand")
    build = bench.build(yolo(network), bench.add(host))
    assert (build.state, build.cause, in_use.read_text()) == ("failed", "wrong-outputs", "made by hand")
    assert words in build.detail and build.key not in bench.store.cache.all()
    if distortion == "zero-scores":
        [output] = bench.store.job_logs(build.id).report().outputs
        assert (
            output.error > 0.3
            and [each.result for each in output.channels] == ["agrees"] * 4 + ["differs"] * 3
        )


def test_a_copy_has_the_layer_times_of_its_original_and_no_run_for_them(bench, make_host):
    bench.fleet([make_host(), make_host()], "net")
    built, copied = sorted(bench.sync().builds, key=lambda build: build.origin)
    assert (
        bench.store.job_logs(copied.id).report().layers
        == bench.store.job_logs(built.id).report().layers
        != []
    )
    assert not any("Profile" in line.text for line in bench.log(copied) if line.level == "command")


def test_a_reused_engine_is_compared_too(bench, make_host, yolo):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts)
    assign(bench.store, yolo().name, ["n0", "n1"])
    assert bench.sync("n0").is_complete
    hosts[1].simulate(distortion="nan")
    builds = bench.sync("n1").builds
    assert [(build.origin, build.cause) for build in builds] == [
        ("reused", "wrong-outputs"),
        ("built", "wrong-outputs"),
    ]
    assert not hosts[1].engine("net").exists() and not bench.sync("n1").builds
    yolo(compare=False)
    [build] = bench.sync("n1").builds
    assert (build.state, build.figures.comparison) == ("ready", "not compared")


def test_int8_is_compared_on_samples_and_not_on_random_input(bench, make_host, yolo, tmp_path):
    board, cache = bench.add(make_host(ORIN_NANO)), tmp_path / "cache"
    cache.write_text("TRT-100300-EntropyCalibration2\nimages: 3c010a14\n")
    figures = bench.build(yolo(precision="int8", calibration=cache), board).figures
    assert (
        figures.comparison == "not compared"
        and "INT8 engine cannot be checked with random input" in figures.comparison_detail
    )
    np.save(samples := tmp_path / "six.npy", np.random.default_rng(1).random((6, 3, 64, 64)))
    build = bench.build(yolo(samples=[samples]), board)
    assert build.figures.comparison == "agrees" and "4 runs of samples" in build.figures.comparison_detail
    assert [each["step"] for each in build.attempts] == ["build", "run", "sample 2", "sample 3", "sample 4"]


def test_a_model_that_onnx_runtime_refuses_is_installed_with_the_reason(bench, make_host, onnx_file):
    host, model = make_host(), onnx.load(path := onnx_file())
    good = bench.model("good", path)
    model.ir_version = 99
    onnx.save(model, other := path.with_name("future.onnx"))
    # The imitation computes with ONNX Runtime too, so it is given the readable twin of the file.
    host.wrap_trtexec(
        '[[ $1 == --onnx* ]] && exec $real --onnx="$(ls ~/.jetfleet/models/*/net.onnx)" "${@:2}"'
    )
    board = bench.add(host)
    bench.build(good, board)
    build = bench.build(bench.model("net", other), board)
    assert build.state == "ready" and "ONNX Runtime cannot run the model" in build.figures.comparison_detail


def test_the_reference_reads_external_data(bench, onnx_file, store, tmp_path):
    model = onnx.load(whole := onnx_file(input_shape=(1, 3, 8, 8)))
    (tmp_path / "split/data").mkdir(parents=True)
    onnx.save(
        model,
        split := tmp_path / "split/a.onnx",
        save_as_external_data=True,
        location="data/w",
        size_threshold=0,
    )
    np.savez(inputs := tmp_path / "inputs.npz", **{"0/images": np.ones((1, 3, 8, 8), np.float32)})
    [first], [second] = (
        reference_outputs(store, bench.model(path.stem, path), inputs) for path in (whole, split)
    )
    assert first["scores"].any() and np.array_equal(first["scores"], second["scores"])


@pytest.mark.parametrize("damage", ["cut short", "changed", "deleted", "an output lost"])
def test_a_reference_that_is_damaged_before_it_is_hashed_is_not_cached(
    bench, onnx_file, store, tmp_path, monkeypatch, damage
):
    model, run = bench.model("net", onnx_file(input_shape=(1, 3, 8, 8))), subprocess.run
    np.savez(inputs := tmp_path / "inputs.npz", **{"0/images": np.ones((1, 3, 8, 8), np.float32)})

    def run_and_damage(command, **options):
        finished, outputs = run(command, **options), Path(command[-1])
        whole = outputs.read_bytes()
        outputs.write_bytes(whole[:100] if damage == "cut short" else whole[:100] + b"!" + whole[101:])
        if damage == "deleted":
            outputs.unlink()
        if damage == "an output lost":
            # A damaged zip directory can hide an entry, and leave a valid file.
            np.savez(outputs)
        return finished

    with monkeypatch.context() as patch, pytest.raises(NoReferenceError, match="damaged on this computer"):
        patch.setattr(subprocess, "run", run_and_damage)
        reference_outputs(store, model, inputs)
    assert reference_outputs(store, model, inputs)[0]["scores"].any()


def test_the_figures_come_with_their_conditions(bench, make_host):
    host = make_host(ORIN_NANO, build_seconds=0.5)
    host.simulate(load_test_share=5)
    # The imitated load outlasts its process, and the build's must not show in the load test's readings.
    host.wrap_trtexec(
        f'[[ $1 == --onnx* ]] && {{ $real "$@"; rm {host.root}/run/simulated-load; sleep 0.5; exit; }}\n'
        f"[[ $1 == --load* ]] && echo 7 > {host.root}/sys/class/hwmon/hwmon1/oc3_event_cnt"
    )
    figures = bench.build(bench.model(), bench.add(host)).figures
    assert (figures.power_mode, figures.jetpack, figures.throttling) == ("25W", "6.2", "over-current ×7")
    assert figures.clocks.startswith("scaling, up to GPU") and 1650 < figures.run_ram_mb < 2800
    assert figures.energy_mj == pytest.approx(14500 / figures.inferences_per_s, rel=0.05)


def test_the_ultralytics_prefix_is_installed_shared_and_rolled_back(bench, make_host, yolo):
    hosts = [make_host(), make_host()]
    boards = bench.fleet(hosts)
    assign(bench.store, yolo({"ultralytics": True}, ultralytics=True).name, ["n0", "n1"])
    outcome = bench.sync()
    assert sorted(row[2:] for row in summary(outcome)) == [("built", "ready"), ("reused", "ready")]
    content = hosts[1].engine("net").read_bytes()
    length = int.from_bytes(content[:4], "little")
    metadata = json.loads(content[4 : 4 + length])
    assert (metadata["stride"], metadata["imgsz"], metadata["names"]["2"]) == (32, [64, 64], "class 2")
    assert metadata["args"]["nms"] is False and json.loads(content[4 + length :])["tensorrt"]
    bare = yolo({"ultralytics": True}, ultralytics=False)
    assert bench.sync("n1").is_complete and json.loads(hosts[1].engine("net").read_bytes())
    assert bench.finish(bench.api.queue_rollback(bare, boards[1])).figures.comparison == "agrees"
    assert hosts[1].engine("net").read_bytes() == content
