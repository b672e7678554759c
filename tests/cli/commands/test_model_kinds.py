"""`model add` for each kind of model, and `results` and `report`."""

import csv

from jetfleet.demo.board_image import CONVERTER
from jetfleet.demo.profiles import ORIN_NANO, XAVIER_NX
from tests.support.model_files import ETLT_KEY, write_caffe, write_etlt, write_plugin_library, write_yolo


def test_model_add_says_which_boards_can_take_it_and_inherits_the_rest(jetfleet, bench, make_host, tmp_path):
    bench.fleet([make_host(), make_host(), make_host(XAVIER_NX), make_host(ORIN_NANO)])
    prototxt, weights = write_caffe(tmp_path / "a.prototxt")
    add = ("model", "add", prototxt, "--name", "a")
    added = jetfleet(*add, "--weights", weights, "--output", "fc", "--batch", 4, "--dla", 0, "--json")
    assert [each["can_build"] for each in added.json["boards"]] == [False, False, True, False]
    assert "n0 has no DLA. Build a for the GPU on this board. This also applies to n1 and n3." in added.err
    assert "Caffe parser was removed" in added.err
    library = write_plugin_library(tmp_path / "a.so", "x")
    assert jetfleet(*add, "--dla", "", "--plugin", library).out.endswith(
        "new plugins; DLA core: 0 → default.\n"
    )
    [model] = jetfleet("model", "list", "--json").json
    assert (model["format"], model["outputs"], model["batch"], len(model["files"])) == ("caffe", ["fc"], 4, 3)
    assert jetfleet(*add, "--plugin", "").out.endswith("no plugins.\n")
    assert "give this file with --weights" in jetfleet("model", "add", weights, "--name", "b", status=2).err


def test_with_no_keyring_each_command_is_given_the_key(jetfleet, bench, host, tmp_path):
    bench.add(host)
    (converter := tmp_path / "tao-converter").write_text(CONVERTER)
    add = ("model", "add", write_etlt(tmp_path / "a.etlt"), "--name", "a", "--shape", "input_1=3x32x32")
    add += ("--output", "predictions/Softmax")
    assert "--key-stdin" in jetfleet(*add, status=2).err
    outcomes = [jetfleet(*add, "--key-stdin", "--json", stdin=f"{ETLT_KEY}\r\n")]
    assert "kept in memory only" in outcomes[0].err
    jetfleet("setup", "set", "nano", "--converter", converter)
    jetfleet("assign", "a", "nano")
    assert jetfleet("sync", "--json", status=1).json[0]["cause"] == "wrong-key"
    outcomes += [
        jetfleet(*command, "--key-stdin", "--json", stdin=ETLT_KEY)
        for command in (["sync"], ["build", "a", "nano"])
    ]
    assert [outcome.json[0]["state"] for outcome in outcomes[1:]] == ["ready", "ready"]
    assert not any(ETLT_KEY in outcome.out + outcome.err for outcome in outcomes)
    jetfleet("setup", "clear", "nano", "--converter")
    assert not (host.home / "jetfleet/tools/tao-converter").exists()


def test_results_stand_side_by_side_and_stay_text_in_a_spreadsheet(jetfleet, bench, make_host, tmp_path):
    hosts = [make_host(), make_host(ORIN_NANO)]
    boards, path = bench.fleet(hosts), write_yolo(tmp_path / "a.onnx")
    assert "No engine has run" in jetfleet("results").err
    for precision in ("fp32", "fp16", "fp16"):
        builds = [bench.build(bench.model("=1+1", path, precision=precision), board) for board in boards]
    table = jetfleet("results", "--csv", target := tmp_path / "r.csv").out
    with target.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["model"], row["board"], row["precision"]) for row in rows] == [
        ("'=1+1", board, precision) for board in ("n0", "n1") for precision in ("fp16", "fp32")
    ]
    assert (
        float(rows[0]["latency_ms"]) * 2 == float(rows[1]["latency_ms"]) and rows[0]["power_mode"] == "MAXN"
    )
    table, summary = table.split("\n\n")
    assert summary.count("FP16 is 2.0 times as fast as FP32.") == 2
    assert summary.count("50% less time. Also differs: precision FP32 → FP16.") == 2
    assert len(table.splitlines()) == 5 and len(jetfleet("results", "--all", "--json").json) == 6
    assert "Choose another name" in jetfleet("results", "--csv", path, status=2).err
    report = jetfleet("report", builds[0].short_id).out
    assert report.count("\nchannel ") == 5 and "Slowest layers" in report
    assert len(jetfleet("report", builds[0].short_id, "--json").json["outputs"][0]["channels"]) == 7


def test_a_blank_is_never_the_current_folder(jetfleet, tmp_path):
    (cache := tmp_path / "a.cache").write_text("TRT-8201-EntropyCalibration2\nimages: 3c010a14\n")
    jetfleet(
        "model",
        "add",
        write_yolo(tmp_path / "a.onnx"),
        "--name",
        "a",
        "--precision",
        "int8",
        "--calibration",
        cache,
    )
    assert jetfleet("model", "add", "--name", "a", "--calibration", "").out.endswith(
        "no calibration cache.\n"
    )
    assert "--weights is empty" in jetfleet("model", "add", "--name", "a", "--weights", "", status=2).err


def test_inherited_weights_have_to_fit_the_new_network(jetfleet, tmp_path):
    prototxt, weights = write_caffe(tmp_path / "a.prototxt")
    jetfleet("model", "add", prototxt, "--name", "a", "--weights", weights)
    prototxt.write_text(prototxt.read_text().replace("conv1", "first"))
    assert (
        "a.caffemodel has no weights for the layer 'first'"
        in jetfleet("model", "add", prototxt, "--name", "a", status=2).err
    )
