"""TAO models: the converter, the key, and the open-source plugin library."""

import json
import subprocess
import tarfile

import pytest

from jetfleet import ConfirmationNeededError
from jetfleet.demo.board_image import CONVERTER
from jetfleet.demo.profiles import AGX_XAVIER, ORIN_NANO, XAVIER_NX
from jetfleet.fleet.models.assignments import assign
from jetfleet.fleet.parallel import in_background
from jetfleet.fleet.setup.edit import SetupEdit, apply_edit, preview_edit
from jetfleet.fleet.sudo import give_password
from jetfleet.models.shapes import parse_shapes
from tests.support.bench import summary
from tests.support.model_files import ETLT_KEY, write_etlt
from tests.support.plugin_sources import serving_sources
from tests.support.sshd import PASSWORD
from tests.support.waiting import wait_until

LIBRARY = "usr/lib/aarch64-linux-gnu/libnvinfer_plugin.so.7"
# It checks what NVIDIA's own reads, and builds a library that holds a plugin's name.
CMAKE_LISTS = """cmake_minimum_required(VERSION 3.13 FATAL_ERROR)
project(TensorRT C)
if(NOT (GPU_ARCHS EQUAL 72 AND CUDA_VERSION STREQUAL 10.2 AND EXISTS ${CMAKE_CUDA_COMPILER}
        AND EXISTS ${TRT_LIB_DIR}/libnvinfer_plugin.so.7) OR BUILD_PARSERS)
  message(FATAL_ERROR "wrong settings")
endif()
file(APPEND $ENV{JETFLEET_ROOT}/compiled "once\\n")
add_library(nvinfer_plugin SHARED plugin/names.c)
set_target_properties(nvinfer_plugin PROPERTIES VERSION 7.1.3 SOVERSION 7)
"""


@pytest.fixture
def tao(bench, tmp_path):
    def add(plugin=None, output="predictions/Softmax", **options):
        path = write_etlt(tmp_path / "net.etlt", plugin=plugin, outputs=[output])
        usual = {"shapes": parse_shapes(["input_1=3x32x32"]), "outputs": [output], "key": ETLT_KEY}
        return bench.model("net", path, **usual | options)

    return add


def install_converter(host, name="tlt-converter"):
    host.write(host.home / name, CONVERTER).chmod(0o755)


def holding(text, *folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if text.encode() in path.read_bytes()]


def test_the_key_reaches_the_converter_and_no_file_on_either_side(bench, host, tao, store):
    install_converter(host)
    host.simulate(echo_key=True)
    build = bench.build(tao(batch=2), bench.add(host))
    assert build.state == "ready" and json.loads(host.engine("net").read_text())["max_batch"] == 2
    assert "-k '<model key>' -d 3,32,32 -o predictions/Softmax -t fp16 -m 2" in build.command
    assert sum("<model key>" in line.text for line in bench.log(build)) == 2
    assert build.attempts[0]["workspace_mb"] == 1024
    assert not holding(ETLT_KEY, store.folder, host.home)


def test_a_wrong_key_is_named_and_the_right_one_needs_no_new_version(bench, host, tao):
    install_converter(host)
    bench.fleet([host])
    assign(bench.store, tao(key="wrong").name, ["n0"])
    [build] = bench.sync().builds
    assert build.cause == "wrong-key" and not any("wrong" in line.text for line in bench.log(build))
    assert tao().number == 1 and bench.sync().is_complete


def test_an_export_with_onnx_inside_gets_a_profile_and_a_calibration_cache(bench, make_host, tmp_path):
    host, cache = make_host(XAVIER_NX), tmp_path / "cal.bin"
    install_converter(host, "tao-converter")
    cache.write_text("TRT-8502-EntropyCalibration2\nInput: 3c010a14\n")
    path, shapes = (
        write_etlt(tmp_path / "a.etlt", inside="onnx", input_name="Input"),
        ["Input=1x3x32x32,2x3x32x32,4x3x32x32"],
    )
    model = bench.model(
        "net", path, key=ETLT_KEY, shapes=parse_shapes(shapes), precision="int8", calibration=cache
    )
    build = bench.build(model, bench.add(host))
    assert (build.state, build.figures.batch) == ("ready", 2) and json.loads(host.engine("net").read_text())[
        "int8"
    ]


def test_a_converter_that_is_supplied_once_returns_after_a_reflash(bench, make_host, tao, tmp_path):
    hosts = [make_host(), make_host()]
    boards = bench.fleet(hosts)
    assign(bench.store, tao().name, ["n0", "n1"])
    assert "setup set n0 --converter" in bench.sync().unmet[0].obstacle.text
    (download := tmp_path / "tao-converter").write_text(CONVERTER)
    assert bench.set_up("n0", {"~/jetfleet/tools/tao-converter": download}) == {"n0": []}
    # The twin has no converter, and needs none.
    assert summary(bench.sync()) == [("n0", "net", "built", "ready"), ("n1", "net", "reused", "ready")]
    hosts[0].reflash()
    bench.trust(boards[0])
    assert summary(bench.sync("n0", native=True)) == [("n0", "net", "built", "ready")]


def test_tensorrt_10_has_no_converter(bench, make_host, tao):
    assert "no TAO converter" in bench.build(tao(), bench.add(make_host(ORIN_NANO))).detail


def pack(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    with tarfile.open(f"{folder}.tar.gz", "w:gz") as archive:
        archive.add(folder, f"./{folder.name}")
    return folder.with_name(f"{folder.name}.tar.gz")


@pytest.fixture
def sources(tmp_path):
    def make(minor=1, cub=True, code='char *name = "BatchTilePlugin_TRT"; void initLibNvInferPlugins() {}'):
        files = {
            "CMakeLists.txt": CMAKE_LISTS,
            "include/NvInferVersion.h": f"#define NV_TENSORRT_MAJOR 7\n#define NV_TENSORRT_MINOR {minor}\n",
            "plugin/CMakeLists.txt": "",
            "plugin/InferPlugin.cpp": "BatchTilePluginCreator",
            "plugin/names.c": code,
        }
        return pack(
            tmp_path / f"TensorRT {minor}{cub}", files | ({"third_party/cub/cub/cub.cuh": ""} if cub else {})
        )

    return make


@pytest.fixture
def cmake(tmp_path):
    """Laid out as Kitware's release is. Its program starts this computer's CMake."""
    program = tmp_path / "cmake-3.22.6/bin/cmake"
    program.parent.mkdir(parents=True)
    source = (
        '#include <unistd.h>\nint main(int n, char **v) { v[0] = "/usr/bin/cmake"; return execv(v[0], v); }'
    )
    subprocess.run(["gcc", "-x", "c", "-", "-o", program], input=source, text=True, check=True)
    return pack(program.parents[1], {"share/cmake-3.22/README": ""})


@pytest.fixture
def jetpack_4(bench, make_host):
    def make(name):
        host = make_host(AGX_XAVIER)
        host.write("usr/bin/cmake", "#!/bin/sh\necho cmake version 3.10.2\n").chmod(0o755)
        host.write("usr/local/cuda/bin/nvcc", "")
        install_converter(host)
        board = bench.add(host, name)
        give_password(bench.lab, board, PASSWORD)
        return host, board

    return make


def test_the_sources_and_cmake_are_checked_first(bench, jetpack_4, sources, cmake):
    host, _ = jetpack_4("agx")

    def obstacle(**archives):
        [preview] = preview_edit(bench.lab, SetupEdit(["agx"], archives=archives))
        return preview.changes[0].obstacle

    wrong_version = obstacle(oss_plugins=sources(2))
    assert "is TensorRT 7.2, but agx has 7.1.3. To get the sources, run `git clone" in wrong_version
    assert "git clone --recursive --branch release/7.1" in wrong_version
    assert "does not contain its submodules" in obstacle(oss_plugins=sources(cub=False))
    assert "has CMake 3.10.2, but the build requires CMake 3.13" in obstacle(oss_plugins=sources())
    assert obstacle(oss_plugins=sources(), cmake=cmake) is None
    assert not (host.home / ".jetfleet").exists()


def test_the_plugin_library_is_built_once_comes_back_and_can_be_undone(bench, jetpack_4, tao, sources, cmake):
    (first, board), (second, _) = jetpack_4("a"), jetpack_4("b")
    stock = (first.root / LIBRARY).read_bytes()
    assign(bench.store, tao("BatchTilePlugin_TRT", "NMS").name, ["a", "b"])
    assert [build.cause for build in bench.sync().builds] == ["plugin-outdated"]
    assert any(
        "--oss-plugins" in getattr(event, "text", "") for event in bench.events if getattr(event, "text", "")
    )

    edit = SetupEdit(["a", "b"], archives={"oss_plugins": sources(), "cmake": cmake})
    assert apply_edit(bench.lab, edit) == {"a": [], "b": []}
    assert sum((host.root / "compiled").exists() for host in (first, second)) == 1
    for host in (first, second):
        assert (host.root / LIBRARY).resolve().name == "libnvinfer_plugin.so.7.1.3" and host.read(
            "var/log/ldconfig.log"
        )
        assert len(list((host.root / LIBRARY).parent.glob("*plugin*"))) == 2
    assert sorted(row[2:] for row in summary(bench.sync())) == [("built", "ready"), ("reused", "ready")]

    first.reflash()
    bench.trust(board)
    assert (
        summary(bench.sync()) == [("a", "net", "reused", "ready")] and not (first.root / "compiled").exists()
    )
    assert bench.set_up("a", oss_plugins=None) == {"a": []}
    assert (first.root / LIBRARY).read_bytes() == stock


def test_one_fix_downloads_and_compiles_the_library_and_builds_again(
    bench, jetpack_4, tao, sources, cmake, tmp_path, monkeypatch
):
    host, _ = jetpack_4("agx")
    assign(bench.store, tao("BatchTilePlugin_TRT", "NMS").name, ["agx"])
    [failed] = bench.sync().builds
    assert "The model key is not the problem" in failed.detail
    folder = sources(cub=False).with_suffix("").with_suffix("")
    files = {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}
    with serving_sources(tmp_path / "served", monkeypatch, "7.1", files, cmake) as requested:
        with pytest.raises(ConfirmationNeededError, match=r"http://127.0.0.1:\d+/cub"):
            bench.api.fix(failed)
        bench.api.set_up(["agx"], download_oss_plugins=True, dry_run=True)
        assert not requested
        result = bench.api.fix(failed, confirm=True)
    assert result.ok and [build.state for build in result] == ["ready"] and host.read("compiled") == "once\n"


def test_a_library_that_does_not_compile_leaves_the_stock_one(bench, jetpack_4, sources, cmake):
    host, _ = jetpack_4("agx")
    stock = (host.root / LIBRARY).read_bytes()
    [problem] = apply_edit(
        bench.lab, SetupEdit(["agx"], archives={"oss_plugins": sources(code="oops"), "cmake": cmake})
    )["agx"]
    assert "names.c:1:1: error" in problem and (host.root / LIBRARY).read_bytes() == stock
    assert not list((host.home / ".jetfleet/jobs").iterdir())


def test_two_models_of_one_file_each_keep_their_own_key(bench, tao, tmp_path):
    first, options = tao(key=f" {ETLT_KEY} "), {"shapes": parse_shapes(["input_1=3x32x32"]), "outputs": ["a"]}
    borrower = bench.model("other", tmp_path / "net.etlt", **options)
    mistyped = bench.model("third", tmp_path / "net.etlt", key="wrong", **options)
    assert [*map(bench.lab.model_keys.get, (first, borrower, mistyped))] == [ETLT_KEY, ETLT_KEY, "wrong"]


def test_a_board_that_compiles_the_library_holds_up_no_other(bench, jetpack_4, host, sources, cmake):
    agx, board = jetpack_4("agx")
    gate = agx.write("gate", "")
    agx.write(
        "usr/bin/tar", f'#!/bin/sh\nwhile [ -e {gate} ]; do sleep 0.05; done\nexec /bin/tar "$@"\n'
    ).chmod(0o755)
    bench.fleet([host], "a")
    assign(bench.store, "a", ["agx"])
    edit = SetupEdit(["agx"], archives={"oss_plugins": sources(), "cmake": cmake})
    agx.power_off()
    apply_edit(bench.lab, edit)
    agx.start()
    syncing = in_background(bench.sync)
    wait_until(lambda: host.engine("a").exists() and agx.job_processes())
    # The job goes on without the link.
    bench.lab.disconnect(board.id)
    gate.unlink()
    outcome = syncing.result(60)
    assert summary(outcome) == [("agx", "a", "built", "ready"), ("n0", "a", "built", "ready")]
    assert outcome.is_complete and agx.read("compiled") == "once\n"
