"""A DeepStream config, from this computer or from a board."""

import json
import shutil

import onnx
import pytest

from jetfleet.demo.board_image import CONVERTER
from jetfleet.errors import InputError
from jetfleet.fleet.models.add_remove import Attachments
from jetfleet.fleet.models.add_source import add_from
from jetfleet.fleet.models.sources import open_file
from tests.support.model_files import ETLT_KEY, write_caffe, write_etlt, write_yolo

TAO_CONFIG = f"""[property]
net-scale-factor=0.0039215697906911373
tlt-model-key={ETLT_KEY}
tlt-encoded-model=../models/net.etlt
model-engine-file=../models/net.etlt_b3_gpu0_fp16.engine
int8-calib-file=../models/absent.txt
infer-dims=3;32;32
uff-input-blob-name=input_1
batch-size=3
## 0=FP32, 1=INT8, 2=FP16 mode
network-mode=2
output-blob-names=predictions/Softmax
"""
INNER = "[property]\nonnx-file=net.onnx\nmodel-engine-file=own.engine\nnetwork-mode=1\n"


def add(bench, text, **given):
    with open_file(bench.lab, str(text)) as file:
        return add_from(bench.lab, file.source(), "net", given, Attachments())


def test_from_a_board_the_engine_goes_where_that_board_resolves_it(bench, host, store):
    host.write(host.home / "tao-converter", CONVERTER).chmod(0o755)
    write_etlt(host.home / "real/models/net.etlt")
    host.write(host.home / "real/configs/pgie.txt", TAO_CONFIG)
    (host.home / "configs").symlink_to("real/configs")
    board = bench.add(host)
    model = add(bench, "nano:~/configs/pgie.txt").version
    assert (model.engine_path, model.batch) == ("~/real/configs/../models/net.etlt_b3_gpu0_fp16.engine", 3)
    build = bench.build(model, board)
    engine = host.home / "real/models/net.etlt_b3_gpu0_fp16.engine"
    assert build.engine_path == str(engine) and json.loads(engine.read_text())["max_batch"] == 3
    assert not [
        path for path in store.folder.rglob("*") if path.is_file() and ETLT_KEY.encode() in path.read_bytes()
    ]
    assert not list(store.folder.glob("from-board*"))


def test_from_here_a_relative_engine_needs_the_folder_on_the_board_once(bench, host, tmp_path):
    write_caffe(tmp_path / "app/net.prototxt")
    config = tmp_path / "app/pgie.txt"
    text = "[property]\nproto-file=net.prototxt\nmodel-file=net.caffemodel\n"
    text += "model-engine-file=../b{0}.engine\nbatch-size={0}\n"
    config.write_text(text.format(2))
    with pytest.raises(InputError, match="--config-folder"):
        add(bench, config)
    add(bench, config, config_folder="~/link")
    config.write_text(text.format(4))
    model = add(bench, config).version
    # DeepStream's default is FP32.
    assert (model.precision, model.batch, model.timing_only) == ("fp32", 4, False)
    host.write(host.home / "deep/down/file", "")
    (host.home / "link").symlink_to("deep/down")
    assert bench.build(model, bench.add(host)).engine_path == str(host.home / "deep/b4.engine")


def test_onnx_with_its_data_from_a_board_gets_deepstreams_own_profile(bench, host, onnx_file):
    (host.home / "app").mkdir()
    onnx.save(
        onnx.load(onnx_file()),
        host.home / "app/a.onnx",
        save_as_external_data=True,
        location="a.data",
        size_threshold=0,
    )
    host.write(
        host.home / "app/pgie.yml", "property:\n  onnx-file: a.onnx\n  batch-size: 8\n  network-mode: 2\n"
    )
    bench.add(host)
    added = add(bench, "nano:app/pgie.yml")
    assert [sizes[0] for sizes in added.version.shapes["images"]] == [1, 8, 8]
    assert [file.name for file in added.version.files] == ["a.onnx", "a.data"]
    assert "has no model-engine-file" in added.notes[0]


@pytest.mark.parametrize(
    ("path", "words"), [("~/none.txt", "has no file"), ("~/pgie.txt", "which does not exist")]
)
def test_what_a_board_lacks_is_named(bench, host, path, words):
    host.write(host.home / "pgie.txt", TAO_CONFIG)
    bench.add(host)
    with pytest.raises(InputError, match=words):
        add(bench, f"nano:{path}")


def test_a_config_drops_the_ultralytics_prefix_and_names_a_file_that_it_lacks(bench, tmp_path):
    bench.model("net", write_yolo(tmp_path / "a.onnx", ultralytics=True), ultralytics=True)
    config = tmp_path / "a.txt"
    config.write_text("[property]\nonnx-file=a.onnx\nnet-scale-factor=.5\nint8-calib-file=cal/a.bin\n")
    options = add(bench, config).version.options
    assert (options.ultralytics, options.preprocess) == (False, "mean=0 std=2 nearest")
    with pytest.raises(InputError, match=r"a\.txt names cal/a\.bin, which does not exist"):
        add(bench, config, precision="int8")


def test_an_application_on_a_board_gets_the_engines_that_it_loads(bench, host, onnx_file):
    for folder, width in (("cars", 8), ("colours", 4)):
        host.write(host.home / f"app/{folder}/infer.txt", INNER)
        shutil.copy(onnx_file(width=width), host.home / f"app/{folder}/net.onnx")
    (host.home / "app/sgie.txt").symlink_to("colours/infer.txt")
    groups = (
        "[primary-gie]\nenable=1\nbatch-size=4\nmodel-engine-file=b4.engine\nconfig-file=cars/infer.txt\n"
    )
    host.write(host.home / "app/app.txt", f"{groups}[secondary-gie0]\nenable=1\nconfig-file=sgie.txt\n")
    board = bench.add(host)
    [note] = add(bench, "nano:app/cars/infer.txt").notes[-1:]
    assert "../app.txt overrides infer.txt in [primary-gie], with the batch size 4 and the engine b4" in note
    added = bench.api.add_model("nano:app/app.txt", name="net")
    [other] = added.others
    assert (other.engine_path, other.batch) == (
        "~/app/colours/own.engine",
        1,
    ) and other.sha256 != added.sha256
    assert (added.precision, added.batch) == ("fp16", 4)
    assert bench.build(added.internal, board).engine_path == str(host.home / "app/b4.engine")


def test_an_int8_config_is_built_as_fp16_on_a_nano(bench, host, onnx_file, tmp_path):
    onnx_file()
    (tmp_path / "net.cache").write_text("TRT-8201-EntropyCalibration2\nimages: 3c010a14\n")
    (config := tmp_path / "pgie.txt").write_text(f"{INNER}int8-calib-file=net.cache\n")
    board, model = bench.add(host), add(bench, config, config_folder="~/app").version
    assert model.precision == "int8"
    assert bench.build(model, board).engine_path == str(host.home / "app/own.engine")
    assert [each.precision for each in bench.api.results("net")] == ["fp16"]


def test_the_label_file_comes_from_the_board_if_it_is_there(bench, host, onnx_file):
    host.write(host.home / "app/pgie.txt", "[property]\nonnx-file=net.onnx\nlabelfile-path=../labels.txt\n")
    shutil.copy(onnx_file(), host.home / "app/net.onnx")
    bench.add(host)
    with open_file(bench.lab, "nano:app/pgie.txt") as file:
        assert file.source().label_file is None
        host.write(host.home / "labels.txt", "car\n")
        assert file.source().label_file.read_text() == "car\n"
