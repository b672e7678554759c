import shutil

import pytest

from jetfleet.boards.facts import read_inventory
from jetfleet.boards.stack import Stack
from jetfleet.demo.board_image import write_plugin_library
from jetfleet.demo.profiles import AGX_XAVIER, ORIN_NANO, XAVIER_NX
from jetfleet.fleet.boards.doctor import examine_boards
from jetfleet.health.gpu_access import check_gpu_access
from jetfleet.health.resources import check_clock
from jetfleet.health.software import check_stack
from tests.support.cases import shared_cases
from tests.support.compilers import compile_c
from tests.support.records import board_with
from tests.support.sshd import PASSWORD

LIBRARIES = "usr/lib/aarch64-linux-gnu"
# Like the real one, it fails unless it can open its device.
DRIVER = """#include <fcntl.h>
int cuInit(int flags) { return open("%s", O_RDWR) < 0 ? 999 : 0; }
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
"""


@pytest.fixture
def whole(make_host):
    def make(*arguments, **changes):
        host = make_host(*arguments, **changes)
        host.write("python/tensorrt.py", f"__version__ = '{host.profile.tensorrt}'")
        host.environment["PYTHONPATH"] = str(host.root / "python")
        compile_c(host.root / "driver/libcuda.so.1", DRIVER % (host.root / "dev/nvmap"))
        host.environment["LD_LIBRARY_PATH"] = str(host.root / "driver")
        host.restart()
        return host

    return make


def findings(bench):
    results = examine_boards(bench.lab, bench.store.boards.all())
    return {(each.board, each.check): each.outcome for each in results if each.outcome.ok is False}


def test_healthy_boards_get_no_findings(jetfleet, bench, whole):
    bench.fleet([whole(), whole(), whole(XAVIER_NX), whole(ORIN_NANO), whole(AGX_XAVIER)])
    rows = jetfleet("doctor", "--json").json
    assert {row["ok"] for row in rows} == {True} and len(rows) == 5 * 16
    assert rows[0].keys() == {"board", "check", "ok", "cause", "detail", "fix", "unfinished"}
    assert jetfleet("doctor", "n0").out == "n0: no findings\n"


def test_it_says_what_it_could_not_check_and_goes_on_past_a_board_that_is_off(jetfleet, bench, make_host):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts)
    shutil.rmtree(hosts[0].root / "dev")
    hosts[1].power_off()
    rows = {(row["board"], row["check"]): row for row in jetfleet("doctor", "--json", status=1).json}
    assert rows["n0", "gpu-access"]["ok"] is None and rows["n1", "connection"]["ok"] is False
    assert rows["n0", "bindings"]["cause"] == "tool-missing"


def _write(name, text):
    return lambda host: host.write(name, text)


def _shadow(host):
    host.write(host.home / "TensorRT/lib/libnvinfer.so.8", "another")
    host.write(
        host.home / ".bashrc", 'return\nT="$HOME"/TensorRT\nexport LD_LIBRARY_PATH=$T/lib${A:+:${A}}\n'
    )


@pytest.mark.parametrize(
    ("spoil", "check", "cause", "words"),
    [
        (lambda host: (host.root / "dev/nvmap").chmod(0), "gpu-access", "gpu-access-denied", "/dev/nvmap"),
        (lambda host: host.trtexec.unlink(), "trtexec", "tool-missing", "libnvinfer-bin"),
        (_write("python/tensorrt.py", "__version__ = '10.3'"), "bindings", "library-conflict", "pip"),
        (
            _write("python/tensorrt.py", "import ctypes; ctypes.CDLL('libx.so')"),
            "bindings",
            "library-missing",
            "libx",
        ),
        (
            lambda host: write_plugin_library(host.root, "8.2.1.8", 72),
            "plugin-library",
            "plugin-wrong-arch",
            "sm_72",
        ),
        (_shadow, "shadowed-libraries", "library-conflict", "TensorRT/lib/libnvinfer.so.8, which hides"),
        (
            _write(f"{LIBRARIES}/libnvinfer_plugin.so.8.2.1.bak", "x"),
            "shadowed-libraries",
            "library-conflict",
            ".bak",
        ),
        (
            _write("proc/meminfo", "MemTotal: 4058112 kB\nSwapTotal: 0 kB"),
            "swap",
            "out-of-memory",
            "--swap 4096",
        ),
        (_write("var/lib/nvpmodel/status", "NV Power Mode: 5W\n1\n"), "power-mode", "unknown", "MAXN"),
        (_write("sys/class/thermal/cooling_device1/cur_state", "3"), "throttling", "unknown", "fan"),
        (_write("sys/class/hwmon/hwmon1/oc1_event_cnt", "4"), "throttling", "unknown", "power supply"),
        (
            _write("etc/nv_tegra_release", "# R32 (release), REVISION: 5.1"),
            "stack",
            "library-conflict",
            "32.7.1",
        ),
    ],
)
def test_one_fault_gives_one_finding(bench, whole, spoil, check, cause, words):
    spoil(host := whole())
    bench.add(host)
    [((_, found), outcome)] = findings(bench).items()
    assert (found, outcome.cause) == (check, cause) and words in outcome.detail + outcome.fix


def test_a_xavier_shows_its_over_current_events(bench, whole):
    bench.add(host := whole(XAVIER_NX))
    host.write("sys/class/hwmon/hwmon1/oc2_irq_cnt", "6\n")
    assert "over-current ×6" in findings(bench)["nano", "throttling"].detail


def test_jetpack_6_without_the_compiler_for_the_dla(jetfleet, bench, whole):
    host = whole(ORIN_NANO)
    compiler = compile_c(host.root / "libnvdla_compiler.so", "int dla;")
    compile_c(host.root / LIBRARIES / "libnvinfer.so.10", "int infer;", compiler)
    host.write("python/tensorrt.py", "raise ImportError('libnvdla_compiler.so: cannot open shared object')")
    assert bench.add(host).host.loader_errors == ("libnvdla_compiler.so => not found",)
    assert "nvidia-l4t-dla-compiler" in jetfleet("board", "list").err
    found = findings(bench)
    assert found.keys() == {("nano", "trtexec"), ("nano", "bindings")}
    for outcome in found.values():
        assert outcome.cause == "library-missing" and "nvidia-l4t-dla-compiler" in outcome.fix
    bench.model("a")
    refused = jetfleet("build", "a", "nano", status=1)
    assert "nvidia-l4t-dla-compiler" in refused.out + refused.err
    assert not list(host.home.glob(".jetfleet/jobs/*"))


def _lock(name):
    return lambda host: (host.root / name).chmod(0)


def _driver(source):
    return lambda host: compile_c(host.root / "driver/libcuda.so.1", source)


def _lock_a_loader_config(host):
    host.write("opt/old/libnvinfer.so.8", "another")
    host.write("etc/ld.so.conf.d/old.conf", "/opt/old\n").chmod(0)


def _lock_a_loader_folder(host):
    host.write("etc/ld.so.conf.d/old.conf", "/opt/old\n")
    host.write("opt/old/libnvinfer.so.8", "another").parent.chmod(0o111)


@pytest.mark.parametrize(
    ("spoil", "check", "words"),
    [
        (_driver("int cuInit(int flags) { return *(volatile int*) 0; }"), "gpu-access", "crashed"),
        (_write("driver/libcuda.so.1", "damaged"), "gpu-access", "file too short"),
        (lambda host: host.write(host.home / "jetfleet/tools/python3", "").chmod(0o755), "bindings", "start"),
        (_lock(f"{LIBRARIES}/libnvinfer_plugin.so.8.2.1"), "plugin-library", "cannot read"),
        (_write(f"{LIBRARIES}/libnvinfer_plugin.so.8.2.1", ""), "plugin-library", "no GPU code"),
        (_lock_a_loader_config, "shadowed-libraries", "old.conf"),
        (_lock_a_loader_folder, "shadowed-libraries", "/opt/old"),
        (_lock("proc/meminfo"), "swap", "/proc/meminfo"),
        (_lock("sys/class/thermal/cooling_device1/cur_state"), "throttling", "cur_state"),
        (
            lambda host: host.write("sys/class/thermal/thermal_zone0/temp", "99000").chmod(0),
            "throttling",
            "thermal_zone0/temp",
        ),
        (_write("usr/sbin/nvpmodel", "#!/bin/sh\nkill -SEGV $$"), "power-mode", "nvpmodel -q"),
    ],
)
def test_a_check_that_breaks_is_unfinished(bench, whole, spoil, check, words):
    spoil(host := whole())
    results = examine_boards(bench.lab, [bench.add(host)])
    [(found, outcome)] = [(each.check, each.outcome) for each in results if not each.outcome.ok]
    assert (found, outcome.ok, outcome.unfinished) == (check, None, True)
    assert words in outcome.detail + outcome.fix


def test_an_unfinished_check_fails_the_command_and_an_impossible_one_is_counted(jetfleet, bench, whole):
    hosts = [whole(), whole()]
    bench.fleet(hosts)
    (hosts[0].root / "proc/meminfo").chmod(0)
    (hosts[1].root / "usr/sbin/nvpmodel").unlink()
    assert jetfleet("doctor", "n0", status=1).out.startswith("n0: 1 check did not finish\n")
    (hosts[0].root / "usr/sbin/nvpmodel").unlink()
    (hosts[0].root / "proc/meminfo").chmod(0o644)
    assert jetfleet("doctor").out.startswith("2 boards: no findings, but 1 check could not be made\n")


def test_a_dla_is_not_passed_without_tensorrt(bench, whole):
    host = whole(XAVIER_NX)
    (host.root / "var/lib/dpkg/status").unlink()
    outcomes = {each.check: each.outcome for each in examine_boards(bench.lab, [bench.add(host)])}
    assert (outcomes["stack"].ok, outcomes["dla"].ok) == (False, None)


def test_a_part_whose_stock_version_is_not_known_is_not_said_to_suit():
    stack = Stack(l4t="36.2.0", cuda="12.2", cudnn="7.0.0.1", tensorrt="5.0.0.1")
    outcome = check_stack(type("Board", (), {"stack": stack}), {})
    assert outcome.ok is None and "cuDNN and TensorRT" in outcome.detail


def test_what_is_no_fault(bench, whole):
    host = whole()
    host.write(host.home / "tensorrt.py", "raise SystemExit('a script of the user')")
    host.write("sys/class/hwmon/hwmon1/oc3_event_cnt", "400")
    host.write("usr/local/cuda/lib64/libcudart.so.10.2", "")
    host.write("usr/local/cuda/lib64/libcudart.so.10.0", "older")
    host.write("etc/ld.so.conf.d/cuda.conf", "/usr/local/cuda/lib64\n")
    bench.add(host)
    assert findings(bench) == {}


def test_a_full_disk(bench, host, small_disk):
    small_disk(host.home / ".jetfleet", 8)
    bench.add(host)
    assert findings(bench)["nano", "disk"].cause == "disk-full"


@pytest.mark.parametrize(
    ("changes", "check", "cause"),
    [
        ({"tensorrt": "8.5.2.2"}, "stack", "library-conflict"),
        (
            {"l4t": "31.0.1", "cuda": "10.0", "cudnn": "7.3.0.1", "tensorrt": "5.0.0.1"},
            "dla",
            "dla-runtime-fault",
        ),
        (
            {"l4t": "39.2.0", "cuda": "13.2", "cudnn": "9.20.0.1", "tensorrt": "10.16.2.1"},
            "dla",
            "dla-unavailable",
        ),
    ],
)
def test_releases(bench, whole, changes, check, cause):
    bench.add(whole(AGX_XAVIER, **changes))
    assert {key[1]: outcome.cause for key, outcome in findings(bench).items()} == {check: cause}


@pytest.mark.parametrize("case", shared_cases("boards.jsonl"), ids=lambda case: case["name"])
def test_no_real_board_is_said_to_have_a_foreign_stack(case):
    stack = read_inventory({"tegra_release": case["nv_tegra_release"], "packages": case["packages"]}).stack
    assert check_stack(type("Board", (), {"stack": stack}), {}).cause != "library-conflict"


def test_drift_and_clones(bench, whole):
    hosts = [whole(), whole(), whole(deepstream=None)]
    hosts[1].host_keys = hosts[0].host_keys
    hosts[1].restart()
    bench.fleet(hosts)
    found = findings(bench)
    assert found.keys() == {("n0", "host-key"), ("n1", "host-key"), ("n2", "drift")}
    assert (
        "n0 and n1" in found["n2", "drift"].detail
        and "DeepStream 6.0.1 → none" in found["n2", "drift"].detail
    )


def test_a_clock_in_1970():
    assert check_clock(1.8e9 + 20, 1.8e9).ok and "date -u -s '2027-01-15 08:00'" in check_clock(9, 1.8e9).fix


def test_another_account_is_tried_through_sudo(jetfleet, bench, whole):
    bench.add(whole())
    assert "There is no account ggc_user" in jetfleet("doctor", "--account", "ggc_user", status=1).out
    assert "needs sudo" in jetfleet("doctor", "--account", "root", status=1).out
    said = jetfleet("doctor", "--account", "root", "--password-stdin", stdin=PASSWORD).out
    assert "root opened the GPU" in said and "Greengrass" in said and "/dev/nvhost-as-gpu" in said


def test_the_groups_to_join_are_those_of_the_nodes_that_cuda_needs():
    groups = {"nvmap": (44, "video"), "dri/renderD128": (104, "render"), "nvhost-dbg-gpu": (995, "debug")}
    nodes = [
        {"path": f"/dev/{name}", "mode": 0o660, "uid": 0, "gid": gid, "group": group}
        for name, (gid, group) in groups.items()
    ]

    def fix(*gids):
        facts = {"nodes": nodes, "other_account": {"uid": 999, "gids": gids}}
        return check_gpu_access(board_with("10.3"), facts, "ggc_user", None).fix

    assert "usermod -aG render,video ggc_user" in fix() and "--group-add 44 --group-add 104" in fix()
    assert "usermod -aG render ggc_user" in fix(44) and "usermod" not in fix(44, 104)
