"""Canaries, promoting and reverting, options for each assignment, and companion files."""

import os
from functools import partial

import numpy as np
import pytest

import jetfleet as package
from jetfleet import InputError, Login, NewInterfaceError
from jetfleet.builders.cache_keys import recipe
from jetfleet.builders.rejection import Grounds, new_rejection
from jetfleet.demo.profiles import XAVIER_NX
from tests.support.bench import summary
from tests.support.onnx_texts import write_onnx


def versions(api):
    return {each.version: (each.state, each.boards) for each in api.model_history("net").versions}


def ci_job(bench, tmp_path, lab_file, name="ci"):
    """Does what the documented CI job does, with an empty data folder. Returns its builds."""
    with package.open_lab(tmp_path / name) as ci:
        ci.apply_lab_file(lab_file, trust=True, login=Login(key_file=bench._key))
        result = ci.sync()
        assert result.ok and ci.status().ok
        return [(build.board, build.origin) for build in result]


def test_one_model_has_other_options_on_each_kind_of_board(bench, host, make_host, jetfleet):
    xavier = make_host(XAVIER_NX)
    any_size = partial(bench.onnx_file, input_shape=("batch", 3, "height", "width"))
    boards = bench.fleet([host, xavier])
    bench.api.add_model(any_size(), name="net", shapes="images=1x3x64x64")
    bench.api.assign("net", boards)
    said = jetfleet("assign", "net", "n0", "--dla", "0", "--shape", "images=1x3x32x32")
    assert "DLA 0" in said.out and "n0" in said.err and "DLA" in said.err
    [unmet] = bench.sync("n0").unmet
    assert unmet.obstacle.cause == "dla-unavailable"
    with pytest.raises(InputError, match=r"on n0 do not fit version 1\. A DLA does not support FP32"):
        bench.api.assign("net", "n0", precision="fp32")

    bench.api.assign("net", "n0", reset_options=True, precision="fp32", shapes="images=1x3x32x32")
    bench.api.assign("net", "n1", batch=4)
    for seed in (0, 1):
        bench.api.add_model(any_size(seed=seed), name="net")
        built = {build.board: (build.precision, build.batch, build.state) for build in bench.api.sync()}
        assert built == {"n0": ("fp32", 1, "ready"), "n1": ("fp16", 4, "ready")}
    assert len({each.engine_path for each in bench.api.assignments("net")}) == 1 and not bench.sync().builds

    bench.api.assign("net", "n1", batch=2)
    assert summary(bench.sync()) == [("n1", "net", "built", "ready")]
    [back] = bench.api.rollback("net", "n1")
    assert (back.batch, back.engine_version) == (4, 2) and not bench.sync().builds


def test_a_canary_lasts_through_any_sync_until_it_is_promoted_or_reverted(bench, host, make_host, tmp_path):
    api, hosts = bench.api, [host, make_host()]
    bench.fleet(hosts, "net")
    bench.sync()
    first = host.engine("net").read_bytes()
    api.export_lab(old_file := tmp_path / "old/lab.toml")
    assert api.add_model(bench.onnx_file(seed=1), name="net", only="n0").state == "canary"
    assert summary(bench.sync()) == [("n0", "net", "built", "ready")]
    assert versions(api) == {2: ("canary", ["n0"]), 1: ("current", ["n1"])}
    api.export_lab(canary_file := tmp_path / "canary/lab.toml")
    assert ci_job(bench, tmp_path, old_file) == ci_job(bench, tmp_path, canary_file, "ci 2") == []

    both = api.rollback("net", ["n0", "n1"])
    assert [(build.board, build.engine_version) for build in both] == [("n0", 1)] and not bench.sync().builds
    api.build("net", "n0")
    api.revert("net")
    assert summary(bench.sync()) == [("n0", "net", "reused", "ready")]
    assert versions(api) == {2: ("rejected", []), 1: ("current", ["n0", "n1"])}
    assert ci_job(bench, tmp_path, canary_file, "ci 3") == [] and host.engine("net").read_bytes() == first

    api.promote("net", version=2)
    assert {build.origin for build in bench.sync().builds} == {"reused"}
    assert versions(api) == {2: ("current", ["n0", "n1"]), 1: ("earlier", [])}


def test_a_rolled_back_engine_returns_only_at_the_users_word(bench, host, make_host, tmp_path):
    api, twin = bench.api, make_host()
    bench.fleet([host, twin], "net")
    bench.sync()
    first = host.engine("net").read_bytes()
    bench.retrain("net")
    bench.sync("n0")
    assert api.rollback("net", "n0").ok and not bench.sync().builds
    np.save(tmp_path / "sample.npy", np.zeros((1, 3, 224, 224), np.float32))
    assert "was rolled back on n0" in api.add_model(name="net", sample=tmp_path / "sample.npy").notes[0]
    api.export_lab(lab_file := tmp_path / "lab.toml")
    assert not bench.sync().builds and ci_job(bench, tmp_path, lab_file) == []
    assert host.engine("net").read_bytes() == twin.engine("net").read_bytes() == first

    api.assign("net", "n0", workspace_mb=256)
    assert [(build.board, build.model_version) for build in bench.sync().builds] == [("n0", 1)]

    api.promote("net")
    assert len(bench.sync().builds) == 2 and twin.engine("net").read_bytes() != first
    api.export_lab(lab_file, confirm=True)
    assert ci_job(bench, tmp_path, lab_file, "ci 2") == []


def test_companion_files_come_and_go_with_their_version(bench, host, tmp_path, jetfleet):
    def beside():
        return {path.name: path.read_text() for path in host.engine("net").parent.glob("*.txt")}

    def files(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.txt").write_text(text)
        return [tmp_path / f"{name}.txt" for name in texts]

    [board] = bench.fleet([host], "net")
    host.write(host.engine("net").with_name("labels.txt"), "by hand")
    bench.sync()
    bench.model("net", companions=files(labels="cat", config="one"))
    [build] = bench.sync().builds
    assert build.request.is_recheck and beside() == {"labels.txt": "cat", "config.txt": "one"}
    bench.model("net", bench.onnx_file(seed=1), companions=files(labels="dog"))
    assert bench.sync().is_complete and beside() == {"labels.txt": "dog"}

    host.write(host.engine("net").with_name("labels.txt"), "edited")
    assert bench.grid()["n0", "net"].reason == "library-missing"
    assert bench.sync().is_complete and beside() == {"labels.txt": "dog"}
    assert bench.api.rollback("net", board).ok and beside() == {"labels.txt": "cat", "config.txt": "one"}
    assert bench.api.rollback("net", board).ok and beside() == {"labels.txt": "by hand"}
    assert not bench.sync().builds and bench.grid()["n0", "net"].version == 1

    pulled = jetfleet("pull", "net", "n0", tmp_path, "--json").json
    assert (
        pulled["version"] == 1 and (tmp_path / "net.engine").read_bytes() == host.engine("net").read_bytes()
    )
    assert "--overwrite" in jetfleet("pull", "net", "n0", tmp_path / "labels.txt", status=2).err


def test_a_companion_file_goes_with_its_version_although_the_record_was_damaged(bench, host, tmp_path):
    bench.fleet([host], "net")
    (config := tmp_path / "config.txt").write_text("one")
    bench.model("net", companions=[config])
    bench.sync()
    if not os.listxattr(host.engine("net")):
        pytest.skip("this file system has no attributes")
    [record] = host.home.glob(".jetfleet/engines/*/record.json")
    record.write_text("damaged")
    bench.model("net", companions=[])
    assert bench.sync().is_complete and [*host.engine("net").parent.iterdir()] == [host.engine("net")]


@pytest.fixture
def api(onnx_file):
    with package.open_lab() as lab:
        lab.add_model(onnx_file(), name="net")
        yield lab


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("missing.txt", "does not exist"),
        (".bashrc", "start with a dot"),
        ("net.engine", "replace the engine"),
    ],
)
def test_a_bad_companion_file_is_refused(api, tmp_path, name, said):
    if name != "missing.txt":
        (tmp_path / name).write_text("text")
    with pytest.raises(InputError, match=said):
        api.add_model(name="net", companions=[tmp_path / name])
    assert versions(api) == {1: ("current", [])}


@pytest.mark.parametrize(
    ("signature", "change"),
    [
        ("(float[1,4] x) => (float[1,2] y)", "The output y changes its shape: 1 × 4 → 1 × 2."),
        ("(float[1,4] x) => (float16[1,4] y)", "The output y changes its type: FP32 → FP16."),
        ("(float[1,4] x) => (float[1,4] z)", "The output y (1 × 4) is gone."),
        ("(float[1,8] x) => (float[1,4] y)", "The input x changes its shape: 1 × 4 → 1 × 8."),
        ("(float[N,4] x) => (float[N,4] y)", None),
    ],
)
def test_other_inputs_or_outputs_need_consent(api, tmp_path, signature, change):
    def file(signature):
        return write_onnx(tmp_path / "m.onnx", f"{signature} {{ {signature[-2]} = Relu(x) }}")

    api.add_model(file("(float[1,4] x) => (float[1,4] y)"), name="m")
    if change:
        with pytest.raises(NewInterfaceError) as refusal:
            api.add_model(file(signature), name="m")
        assert refusal.value.changes[0] == change and api.model_history("m").version == 1
    assert api.add_model(file(signature), name="m", new_interface=bool(change)).version == 2


def test_promote_and_revert_say_what_is_wrong(api, onnx_file):
    for call, said in [
        (lambda: api.promote("net"), "has no canary"),
        (lambda: api.revert("net"), "no earlier version"),
        (lambda: api.promote("net", version=7), "has no version 7"),
        (lambda: api.rollback("net", [], version=7), "has no version 7"),
        (lambda: api.add_model(onnx_file(seed=1), name="net", only=[]), "No board was given"),
    ]:
        with pytest.raises(InputError, match=said):
            call()
    for seed in (1, 2):
        api.add_model(onnx_file(seed=seed), name="net")
    assert [api.revert("net").version for _ in range(2)] == [2, 1]
    with pytest.raises(InputError, match="newer than the current"):
        api.revert("net", version=3)
    assert api.add_model(name="net", precision="fp32").version == 4
    assert api.models()[0].sha256 == api.store.models.named("net", 1).files[0].sha256


def test_a_trtexec_command_gives_the_file_and_the_options(api, onnx_file):
    command = f"trtexec --onnx={onnx_file()} --workspace=512 --saveEngine=/opt/a.engine --exportTimes=t.json"
    added = api.add_model(name="other", trtexec=command, batch=2)
    assert (added.precision, added.workspace_mb, added.batch) == ("fp32", 512, 2)
    assert added.engine_path == "/opt/a.engine" and "--exportTimes" in added.notes[0]
    assert "keeps the file" in api.add_model(name="other", trtexec="trtexec --onnx=/board/net.onnx").notes[0]
    with pytest.raises(InputError, match="not on this computer"):
        api.add_model(name="other", trtexec="trtexec --onnx=typo.onnx")


LAB_FILE = """
[boards.nano]
address = "user@nano.invalid"
tags = ["small"]

[boards.xavier]
address = "user@xavier.invalid"

[models.net]
file = "net.onnx"
companions = ["labels.txt"]
calibration = "calibration.npy"
dla_core = 0
boards = ["@small", "xavier"]

[models.net.options]
"@small" = { dla_core = "", shapes = { images = "2x3x224x224" } }
xavier = { precision = "int8" }

[models.net.canary]
only = ["nano"]
file = "new.onnx"
companions = []

[setup.nano]
service = "camera"
health_watch_s = 30
"""


def test_a_lab_file_has_all_of_it_and_survives_an_export(api, tmp_path, onnx_file):
    onnx_file("new.onnx", seed=1)
    (tmp_path / "labels.txt").write_text("cat")
    np.save(tmp_path / "calibration.npy", np.zeros((2, 3, 224, 224), np.float32))
    (lab_file := tmp_path / "lab.toml").write_text(LAB_FILE)
    assert api.apply_lab_file(lab_file).awaits_approval
    shown = "\n".join(api.pending_approval().lines)
    assert "labels.txt" in shown and "| cat" in shown and "To check the application's health" in shown
    assert versions(api) == {3: ("canary", []), 2: ("current", []), 1: ("earlier", [])}
    options = {each.board: each.options for each in api.assignments("net")}
    assert options["xavier"] == {"precision": "int8"} and options["nano"]["dla_core"] is None
    assert not api.apply_lab_file(lab_file).changes

    api.export_lab(exported := tmp_path / "out/lab.toml")
    assert 'service = "camera"' in exported.read_text() and not api.apply_lab_file(exported).changes
    api.export_lab(lab_file)
    assert 'companions = ["labels.txt"]' in lab_file.read_text() and not api.apply_lab_file(lab_file).changes

    exported.write_text(exported.read_text().replace("lab-files/models/net/labels.txt", "../labels.txt"))
    with pytest.raises(InputError, match="A companion file must be in the lab file's folder"):
        api.apply_lab_file(exported)
    lab_file.write_text(LAB_FILE.replace('service = "camera"', 'health_command = "true"'))
    with pytest.raises(InputError, match="nano has a health command, but no stop and start"):
        api.apply_lab_file(lab_file)


def test_int8_on_some_boards_leaves_the_engines_of_the_others_alone(api, tmp_path):
    (tmp_path / "lab.toml").write_text(LAB_FILE.partition("[models.net]")[0])
    api.apply_lab_file(tmp_path / "lab.toml")
    np.save(calibration := tmp_path / "calibration.npy", np.zeros((2, 3, 224, 224), np.float32))
    with pytest.raises(InputError, match="no calibration"):
        api.assign("net", "xavier", precision="int8")
    with pytest.raises(InputError, match="A DLA does not support FP32"):
        api.assign("net", "xavier", precision="fp32", dla_core=0, calibration=calibration)
    assert versions(api) == {1: ("current", [])} and not api.assignments("net")
    api.add_model(name="net", precision="fp32", only="nano")
    with pytest.raises(InputError, match="would end its canary"):
        api.assign("net", "xavier", precision="int8", calibration=calibration)
    assert "ends the canary" in api.add_model(name="net", verbose_log=True).notes[0]
    assert api.revert("net").version == 1
    api.assign("net", "xavier", precision="int8", calibration=calibration)
    first, *_, second = api.store.models.versions("net")
    assert second.has_calibration and recipe(first.resolve()) == recipe(second.resolve())


def test_a_calibration_for_other_boards_does_not_bring_a_rejected_engine_back(api, tmp_path, onnx_file):
    (tmp_path / "lab.toml").write_text(LAB_FILE.partition("[models.net]")[0])
    api.apply_lab_file(tmp_path / "lab.toml")
    np.save(calibration := tmp_path / "calibration.npy", np.zeros((2, 3, 224, 224), np.float32))
    api.assign("net", "xavier", precision="int8", calibration=calibration)
    bad = api.add_model(onnx_file(seed=1), name="net").internal
    nano = api.store.boards.named("nano")
    api.store.rejections.add([new_rejection(Grounds.APPLICATION, bad, 0, nano, is_everywhere=True)])
    np.save(calibration, np.ones((2, 3, 224, 224), np.float32))
    with pytest.raises(InputError, match="have the files of the rejected version 3"):
        api.assign("net", "xavier", calibration=calibration)
    api.add_model(name="net", calibration=calibration)
    assert [state for state, _ in versions(api).values()] == ["rejected", "rejected", "current", "earlier"]


def test_two_models_with_one_companion_name_in_a_folder_get_a_warning(api, tmp_path, onnx_file):
    (tmp_path / "lab.toml").write_text(LAB_FILE.partition("[models.net]")[0])
    api.apply_lab_file(tmp_path / "lab.toml")
    (labels := tmp_path / "labels.txt").write_text("cat")
    api.assign(api.add_model(onnx_file(seed=1), name="other", companions=labels), "nano")
    api.assign("net", ["nano", "xavier"])
    assert (
        "On nano, net and other both have labels.txt"
        in api.add_model(name="net", companions=labels).notes[-1]
    )


def test_two_models_share_a_path_unless_they_share_a_board(api, tmp_path, onnx_file):
    (tmp_path / "lab.toml").write_text(LAB_FILE.partition("[models.net]")[0])
    api.apply_lab_file(tmp_path / "lab.toml")
    api.add_model(onnx_file(seed=1), name="other", engine_path="~/jetfleet//engines/./net.engine")
    api.assign("net", "nano")
    api.assign("other", "xavier")
    with pytest.raises(InputError, match="On nano, net already uses the engine path"):
        api.assign("other", "nano")
    api.assign("net", "xavier", engine_path="/opt/net.engine")
    with pytest.raises(InputError, match="On xavier, net already uses the engine path"):
        api.add_model(name="other", engine_path="/opt/net.engine")
