import io
import shutil
import subprocess
import tarfile
import tomllib
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import onnx
import pytest

from jetfleet.boards.facts import Inventory
from jetfleet.builders.build_record import Request
from jetfleet.builders.cache_keys import engine_key, recipe
from jetfleet.errors import InputError
from jetfleet.exchange.lab_file.apply import apply_lab_file
from jetfleet.exchange.lab_file.export import export_lab
from jetfleet.exchange.lab_file.schema import read_lab_file
from jetfleet.fleet.boards.inventory import describe_board
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.assignments import assign
from jetfleet.fleet.setup.approval import approve, proposal
from jetfleet.fleet.setup.edit import SetupEdit, apply_edit
from jetfleet.models.options import OPTION_NAMES, OPTIONS, BuildOptions
from jetfleet.models.shapes import parse_shapes
from jetfleet.store.store import Store
from tests.support.model_files import (
    ETLT_KEY,
    write_caffe,
    write_etlt,
    write_plugin_library,
    write_plugin_onnx,
    write_uff,
    write_yolo,
)
from tests.support.options import example_of
from tests.support.sshd import make_key, public_key

BY_HAND = """# The line's boards.
lab = "plant-3"

[boards.nano-1]
address = "nvidia@127.0.0.1:1"  # by the door
tags = ["line", "cam"]

[boards."nano 2"]
address = "nvidia@127.0.0.1:2"

[models.net]
file = "net.onnx"
precision = "fp16"
compare = true
shapes = { images = "2x3x224x224" }
boards = [
  "nano 2",
  "@line",
]
engine_paths = { "nano 2" = "/opt/net.engine" }

[setup."@line"]
swap_mb = 64
stop_command = "sudo systemctl stop app"
start_command = "sudo systemctl start app"
files = { "/etc/app.conf" = "app.conf" }
"""


@pytest.fixture
def lab_file(tmp_path, onnx_file):
    onnx_file("repo/net.onnx")
    (tmp_path / "repo/app.conf").write_text("threshold = 3\n")
    (tmp_path / "repo/app.conf").chmod(0o644)
    (path := tmp_path / "repo/lab.toml").write_text(BY_HAND)
    return path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return path


@contextmanager
def fresh_lab(folder):
    with Store(folder) as store, Lab(store) as lab:
        yield lab


def everything(store):
    return vars(store.state()) | {
        "now": store.database.revision(),
        "files": sorted(store.folder.glob("files/*")),
    }


def tensorrt_sources(path):
    header = b"#define NV_TENSORRT_MAJOR 8\n#define NV_TENSORRT_MINOR 2\n"
    with tarfile.open(path, "w:gz") as archive:
        for name, content in {"include/NvInferVersion.h": header, "plugin/CMakeLists.txt": b""}.items():
            member = tarfile.TarInfo(f"TensorRT/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


def fill_with_every_kind(bench, onnx_file, tmp_path):
    board = replace(
        describe_board("me@127.0.0.1:1", 'ü "1".x', "hop@127.0.0.1:2", ["a.b"]), notes="two\nlines"
    )
    bench.store.boards.add_unreached([board])
    (arrays := tmp_path / "arrays/class").mkdir(parents=True)
    for number in range(3):
        np.save(arrays / f"{number}.npy", np.full((3, 224, 224), number, np.float32))
    (cache := tmp_path / "int8.cache").write_text("TRT-8201-EntropyCalibration2\r\nimages: 3c010a14\r\n")
    onnx.save(onnx.load(onnx_file()), tmp_path / "big.onnx", save_as_external_data=True, location="big.data")
    shapes = parse_shapes(["images=1x3x224x224,2x3x224x224,4x3x224x224"])
    bench.model("../a/b", shapes=shapes, workspace_mb=256, extra_arguments=["--noTF32"], builder="trtexec")
    flags = {name: example_of(option) for name, option in OPTIONS.items() if option.trtexec}
    # Strong typing cannot be combined with layer precisions, so it gets a model of its own.
    bench.model("typed", strongly_typed=flags.pop("strongly_typed"))
    bench.model("flags", **flags)
    bench.model(
        "net",
        precision="int8",
        calibration=arrays.parent,
        preprocess="imagenet",
        dla_core=0,
        gpu_fallback=False,
        fp16_fallback=True,
    )
    bench.model(
        "Net", precision="int8", calibration=cache, samples=[arrays / "1.npy"], engine_path="/opt/n.engine"
    )
    bench.model("NET", tmp_path / "big.onnx", compare=False, config_folder="~/app")
    plugins = [write_plugin_library(tmp_path / f"lib {name}.so", name) for name in ("Z_TRT", "Custom_TRT")]
    bench.model("custom", write_plugin_onnx(tmp_path / "custom.onnx"), plugins=plugins)
    write_caffe(tmp_path / "c.prototxt")
    bench.model("caffe", tmp_path / "c.prototxt", weights=tmp_path / "c.caffemodel", outputs=["fc"], batch=4)
    tf_shapes = parse_shapes(["input_1=3x32x32"])
    bench.model("uff", write_uff(tmp_path / "u.uff"), shapes=tf_shapes, input_order="nhwc")
    bench.model(
        "tao",
        write_etlt(tmp_path / "t.etlt"),
        key=ETLT_KEY,
        shapes=tf_shapes,
        outputs=["predictions/Softmax"],
    )
    bench.model("yolo", write_yolo(tmp_path / "y.onnx", ultralytics=True), ultralytics=True, preprocess=None)
    assign(bench.store, "net", ["@a.b"])
    assign(bench.store, "net", [board.name], "~/elsewhere.engine")
    (script := tmp_path / "run.sh").write_text("#!/bin/sh\n")
    script.chmod(0o750)
    given = {"power_mode": "MAXN", "jetson_clocks": False, "swap_mb": 0, "stop_desktop": True}
    given |= {"stop_command": "echo 'a\"b'\n\\c", "start_command": "true"}
    archives = {"oss_plugins": tensorrt_sources(tmp_path / "TensorRT.tar.gz")}
    apply_edit(bench.lab, SetupEdit(["@a.b", board.name], given, {"~/run.sh": script}, archives))


def test_every_kind_of_model_and_every_option_comes_back_through_git(bench, onnx_file, tmp_path):
    fill_with_every_kind(bench, onnx_file, tmp_path)
    models = {model.name: model for model in bench.store.models.all()}
    for name in OPTION_NAMES:
        default = getattr(BuildOptions(), name)
        assert any(getattr(model.options, name) != default for model in models.values()), name
    repo, clone = tmp_path / "repo", tmp_path / "clone"
    assert export_lab(bench.store, repo / "lab.toml") == []
    git = "git init -q; git add .; git -c user.name=x -c user.email=x commit -qm lab; git clone -q . ../clone"
    subprocess.run(git, shell=True, cwd=repo, check=True)
    text = (repo / "lab.toml").read_text()
    assert str(tmp_path) not in text and subprocess.run(["grep", "-rqF", ETLT_KEY, clone]).returncode == 1
    assert len(list(clone.rglob("net.onnx"))) == 1
    shutil.rmtree(repo)
    with fresh_lab(tmp_path / "fresh") as lab:
        apply_lab_file(lab, clone / "lab.toml")
        assert {model.name: model for model in lab.store.models.all()} == models
        assert [recipe(each.resolve()) for each in lab.store.models.all()] == [
            recipe(each.resolve()) for each in models.values()
        ]
        assert lab.store.lab_id == bench.store.lab_id
        assert proposal(lab.store).code == proposal(bench.store).code
        assert apply_lab_file(lab, clone / "lab.toml").changes == []
        export_lab(lab.store, repo / "lab.toml")
    assert (repo / "lab.toml").read_text() == text
    assert apply_lab_file(bench.lab, clone / "lab.toml", prune=True).changes == []


def test_a_dry_run_shows_the_changes_and_a_second_apply_has_none(bench, lab_file):
    before = everything(bench.store)
    shown = apply_lab_file(bench.lab, lab_file, dry_run=True).changes
    assert everything(bench.store) == before
    assert shown == apply_lab_file(bench.lab, lab_file).changes
    assert sorted(shown) == [
        "Add the board nano 2 at nvidia@127.0.0.1:2",
        "Add the board nano-1 at nvidia@127.0.0.1:1",
        "Add the model net from net.onnx",
        "Assign net to @line",
        "Assign net to nano 2, at /opt/net.engine",
        "Change the set-up of @line: swap_mb, stop_command, start_command, /etc/app.conf",
        "Set the lab's id to plant-3",
    ]
    applied = everything(bench.store)
    lab_file.write_bytes(b"\xef\xbb\xbf" + BY_HAND.replace("\n", "\r\n").encode())
    assert apply_lab_file(bench.lab, lab_file).changes == []
    # All that it records is that the file is the latest word.
    again = everything(bench.store)
    assert {name for name in applied if again[name] != applied[name]} == {"edit_times", "now"}


def test_an_export_over_a_file_changes_only_what_has_changed(bench, lab_file, onnx_file):
    apply_lab_file(bench.lab, lab_file)
    export_lab(bench.store, lab_file)
    assert lab_file.read_text() == BY_HAND and len(list(lab_file.parent.iterdir())) == 3
    original = (lab_file.parent / "net.onnx").read_bytes()
    bench.store.boards.add_unreached([describe_board("me@127.0.0.1:3", "nx")])
    bench.model("net", onnx_file(seed=1), workspace_mb=64)
    export_lab(bench.store, lab_file)
    copy = lab_file.parent / "lab-files/models/net/net.onnx"
    assert set(BY_HAND.splitlines()) - set(lab_file.read_text().splitlines()) == {'file = "net.onnx"'}
    assert (lab_file.parent / "net.onnx").read_bytes() == original != copy.read_bytes()
    assert apply_lab_file(bench.lab, lab_file, prune=True).changes == []
    copy.write_bytes(b"retrained, and not applied yet")
    export_lab(bench.store, lab_file)
    assert copy.read_bytes().startswith(b"retrained") and apply_lab_file(bench.lab, lab_file).changes == []


def test_an_export_keeps_a_private_file_out_of_git_and_spares_other_files(bench, lab_file, tmp_path):
    (lab_file.parent / "app.conf").chmod(0o600)
    apply_lab_file(bench.lab, lab_file)
    [note] = export_lab(bench.store, tmp_path / "out/lab.toml")
    [copy] = (tmp_path / "out").rglob("app.conf")
    listing = subprocess.check_output(
        "git init -q && git add -n .", shell=True, cwd=tmp_path / "out", text=True
    )
    assert str(copy) in note and copy.stat().st_mode & 0o777 == 0o600 and "app.conf" not in listing
    (other := tmp_path / "pyproject.toml").write_text("[project]\n")
    with pytest.raises(InputError, match="The file was not changed"):
        export_lab(bench.store, other)
    assert other.read_text() == "[project]\n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "precision",
            "precison",
            "line 13, models.net.precison: .* Did you mean precision?",
        ),
        ("[models.net]", "[model.net]", "line 11, model: There is no such key. Did you mean models?"),
        ("[models.net]", "[models.net.v2]", "line 11, models.net.v2: .* A name with a dot needs quotes."),
        ('[setup."@line"]', "[setup.@line]", r"not valid TOML: .*line 22.* as in \"@line\""),
        ("swap_mb = 64", 'swap_mb = "64"', 'line 23, setup."@line".swap_mb: This must be a whole number'),
        ("swap_mb = 64", "swap_mb = true", "line 23, .* whole number"),
        ("swap_mb = 64", "unapproved = []", "line 23, .* no such key"),
        ('["line", "cam"]', '"line"', "line 6, boards.nano-1.tags: This must be a list"),
        ('address = "nvidia@127.0.0.1:2"', "", 'line 8, boards."nano 2": The key address is missing'),
        (":2", ":1", 'line 9, boards."nano 2".address: nano-1 has this address too'),
        ('  "@line",', '  "line",', "line 16, models.net.boards: There is no board 'line'"),
        ('{ "nano 2" =', "{ nano-1 =", "line 20, .* do not list nano-1"),
        ('"net.onnx"', '"gone.onnx"', "line 12, models.net.file: .*gone.onnx does not exist"),
        ('"net.onnx"', r'"models\net.onnx"', "line 12, .* Write a path with /"),
        ("{ images =", "{ image =", "line 11, models.net: .*'image'"),
        ('"fp16"', '"int8"', "line 16, .* INT8 with no calibration"),
        ('= "app.conf"', '= "gone"', 'line 26, setup."@line".files."/etc/app.conf": .* does not exist'),
        ('= "app.conf"', '= { file = "app.conf", mode = "4755" }', "line 26, .*mode: Give a mode"),
        ("start_command =", "# start_command =", "line 22, .* both a stop command and a start command"),
        ('[setup."@line"]', "[setup.nano-3]", "line 22, setup.nano-3: There is no board"),
        ('"plant-3"', '"../x"', "line 2, lab: "),
        ("tags =", 'host_key = "ssh-ed25519 AAAA"\ntags =', "line 6, .* not a host key"),
        (BY_HAND, "", "is empty"),
    ],
)
def test_a_fault_is_named_with_its_place_and_nothing_is_applied(bench, lab_file, old, new, words):
    before = everything(bench.store)
    with pytest.raises(InputError, match=words):
        apply_lab_file(bench.lab, edit(lab_file, old, new), prune=True)
    assert everything(bench.store) == before


def test_only_prune_removes_and_not_what_is_being_built(bench, lab_file):
    store = bench.store
    apply_lab_file(bench.lab, lab_file)
    bench.model("other")
    lab_file.write_text(BY_HAND.partition('[boards."nano 2"]')[0] + '[models.net]\nfile = "net.onnx"\n')
    applied = apply_lab_file(bench.lab, lab_file)
    assert applied.changes == ["Make version 2 of net: shapes: images=2x3x224x224 → default"]
    assert len(applied.extras) == 5 and len(store.assignments.all()) == 2
    approve(store, proposal(store))
    build = store.builds.open(store.boards.named("nano-1"), store.models.named("other"), Request(None))
    before = everything(store)
    with pytest.raises(InputError, match="other is still being built"):
        apply_lab_file(bench.lab, lab_file, prune=True)
    assert everything(store) == before
    store.builds.update(build.id, state="cancelled")
    apply_lab_file(bench.lab, lab_file, prune=True, dry_run=True)
    assert len(store.boards.all()) == 2 and store.setups.all()["@line"].unapproved == ()
    apply_lab_file(bench.lab, lab_file, prune=True)
    assert [each.name for each in (*store.boards.all(), *store.models.all())] == ["nano-1", "net"]
    assert not (store.assignments.all() or store.setups.all()) and len(everything(store)["files"]) == 1


def test_boards_can_swap_addresses_and_be_renamed(bench, lab_file):
    apply_lab_file(bench.lab, lab_file)
    ids = {board.name: board.id for board in bench.store.boards.all()}
    apply_lab_file(bench.lab, edit(edit(lab_file, ':2"', ':1" '), ':1"  #', ':2"  #'))
    assert apply_lab_file(bench.lab, edit(lab_file, "nano-1", "door"), prune=True).changes == [
        "Change the board nano-1: name: nano-1 → door"
    ]
    found = {(board.name, board.id, board.address.port) for board in bench.store.boards.all()}
    assert found == {("door", ids["nano-1"], 2), ("nano 2", ids["nano 2"], 1)}


def test_a_host_key_is_pinned_only_on_request_and_never_over_another(bench, lab_file, tmp_path):
    first, second = (public_key(make_key(tmp_path / name)) for name in "ab")
    edit(lab_file, "tags =", f'host_key = "{first} root@nano"\ntags =')
    assert len(apply_lab_file(bench.lab, lab_file).new_keys) == 1
    apply_lab_file(bench.lab, lab_file, trust=True, dry_run=True)
    assert bench.store.logins.board_pins() == {}
    export_lab(bench.store, lab_file)
    assert first in tomllib.loads(lab_file.read_text())["boards"]["nano-1"]["host_key"]
    apply_lab_file(bench.lab, lab_file, trust=True)
    [note] = apply_lab_file(bench.lab, edit(lab_file, first, second), trust=True).notes
    assert "board trust nano-1 --fingerprint" in note and [*bench.store.logins.board_pins().values()] == [
        first
    ]


def test_a_lab_in_use_keeps_its_id_and_a_dry_run_binds(bench, lab_file):
    bench.model("other")
    own = bench.store.lab_id
    shown = apply_lab_file(bench.lab, lab_file, dry_run=True)
    assert "--take-over" in shown.notes[0]
    with pytest.raises(InputError, match="changed since the preview"):
        apply_lab_file(bench.lab, edit(lab_file, ":2", ":3"), expected=shown.changes)
    apply_lab_file(bench.lab, lab_file)
    assert bench.store.lab_id == own


def test_a_board_with_no_twins_keeps_the_id_that_its_engine_keys_hold(bench, tmp_path):
    bench.store.boards.add(board := describe_board("me@127.0.0.1:1", "odd"), Inventory())
    model = bench.model()
    export_lab(bench.store, tmp_path / "lab.toml")
    with fresh_lab(tmp_path / "fresh") as lab:
        apply_lab_file(lab, tmp_path / "lab.toml")
        assert engine_key(
            lab.store.models.named("net").resolve(), lab.store.boards.named("odd").host
        ) == engine_key(model.resolve(), board.host)


def test_prune_gives_up_the_build_of_a_board_that_is_out_of_reach(bench, lab_file):
    store = bench.store
    apply_lab_file(bench.lab, lab_file)
    build = store.builds.open(store.boards.named("nano 2"), store.models.named("net"), Request(None))
    lab_file.write_text(BY_HAND.partition('[boards."nano 2"]')[0] + '[models.net]\nfile = "net.onnx"\n')
    apply_lab_file(bench.lab, lab_file, prune=True, dry_run=True)
    assert store.builds.get(build.id).is_active
    apply_lab_file(bench.lab, lab_file, prune=True)
    assert store.builds.get(build.id).state == "interrupted" and len(store.boards.all()) == 1


@pytest.mark.parametrize("written", ['"../secret"', '"~/.ssh/key"', '"link"', '{ file = ".git/config" }'])
def test_a_set_up_cannot_take_a_file_from_elsewhere_on_this_computer(bench, tmp_path, home, written):
    (folder := tmp_path / "checkout").joinpath(".git").mkdir(parents=True)
    for secret in (tmp_path / "secret", home / ".ssh/key", folder / ".git/config"):
        secret.write_text("private")
    (folder / "link").symlink_to(tmp_path / "secret")
    (folder / "lab.toml").write_text(f'[setup."@line"]\nfiles = {{ "/tmp/out" = {written} }}\n')
    with pytest.raises(InputError, match=r"line 2.*must be in the lab file's folder"):
        read_lab_file(folder / "lab.toml")
