"""Writes a simulated board: a root folder with the files and tools that a flashed Jetson has."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

from jetfleet.boards.stack import version_key
from jetfleet.demo.kernel_files import gpu_folder, write_kernel_files
from jetfleet.demo.profiles import Profile
from jetfleet.demo.tools.simulation import LIBRARY_FOLDER
from jetfleet.demo.tools.system import TOOLS
from jetfleet.demo.tools.tensorrt.plugins import fat_binary
from jetfleet.demo.tools.tensorrt.releases import stock_plugins

USER = "jetson"
_IDLE_RAM_MB = 900
_FIRST_L4T_WITH_TIME_STAMPS = 34
_LIBRARIES = LIBRARY_FOLDER.removeprefix("/")
_PLUGIN_LIBRARY = f"{_LIBRARIES}/libnvinfer_plugin.so"
# The symbol versions of glibc and libstdc++, by the first L4T release that has them.
_SYMBOL_VERSIONS = {36: ("2.35", "3.4.30"), 34: ("2.31", "3.4.28"), 0: ("2.27", "3.4.25")}
_TENSORRT_TOOLS = "usr/src/tensorrt/bin"
# The tools need only the standard library, and Python starts faster without `site`.
_LAUNCHER = """#!/usr/bin/env -S python3 -S
import os, sys
sys.path.insert(0, os.environ["JETFLEET_ROOT"] + "/opt")
from imitations.{tool} import main
main()
"""
# Every scan asks for the power mode, so that query is answered without starting Python.
# Without root, the real tool prints an error after the mode, and still succeeds.
_NVPMODEL = """#!/bin/sh
[ "$1" = -q ] || exec "$0-change" "$@"
cat "$JETFLEET_ROOT/var/lib/nvpmodel/status"
echo "NVPM ERROR: Error opening /sys/kernel/nvpmodel_emc_cap/emc_iso_cap: 13" >&2
"""
# Like the real wrapper, this does not use exec. So a crash of trtexec becomes an exit status.
_GIEXEC_WRAPPER = """#!/bin/bash
"$(dirname "$0")/trtexec" "$@"
exit $?
"""
# tao-converter and tlt-converter are separate downloads, so a board starts without them.
# This script imitates both.
CONVERTER = _LAUNCHER.format(tool="programs.tao_converter")
CAMERA_APP = _LAUNCHER.format(tool="camera_app")


def write_board(
    root: Path,
    profile: Profile,
    serial: str,
    python: Path,
    build_seconds: float,
    password: str,
    evaluator: Path | None = None,
) -> dict[str, str]:
    """Writes a board into `root`, and returns the environment variables for its logins.

    `evaluator` is a Python that has NumPy and ONNX Runtime. With it, engines from ONNX compute real outputs.
    """
    major, *revision = profile.l4t.split(".")
    swap_kb = profile.ram_mb * 512
    simulation = asdict(profile) | {
        "build_seconds": build_seconds,
        "password": password,
        "evaluator": evaluator and str(evaluator),
        "idle_ram_mb": _IDLE_RAM_MB,
        "gpu_folder": gpu_folder(profile),
        "stamps_time": int(major) >= _FIRST_L4T_WITH_TIME_STAMPS,
    }
    texts = {
        "sys/firmware/devicetree/base/model": f"{profile.model}\0",
        "sys/firmware/devicetree/base/compatible": "".join(f"{item}\0" for item in profile.compatible),
        "sys/firmware/devicetree/base/serial-number": f"{serial}\0",
        "proc/sys/kernel/hostname": f"simulated-{profile.name}\n",
        "proc/meminfo": f"MemTotal: {profile.ram_mb << 10} kB\n"
        f"MemAvailable: {(profile.ram_mb - _IDLE_RAM_MB) << 10} kB\nSwapTotal: {swap_kb} kB\n",
        "proc/swaps": "Filename\tType\tSize\tUsed\tPriority\n" + _zram_lines(swap_kb, profile.cores),
        "etc/os-release": 'PRETTY_NAME="Simulated Ubuntu"\n',
        "etc/nv_tegra_release": f"# R{major} (release), REVISION: {'.'.join(revision)}, EABI: aarch64\n",
        "etc/fstab": "/dev/root / ext4 defaults 0 1\n",
        "etc/nvpmodel.conf": "".join(
            f"< POWER_MODEL ID={number} NAME={name} >\n" for number, name in enumerate(profile.power_modes)
        ),
        "var/lib/nvpmodel/status": f"NV Fan Mode:quiet\nNV Power Mode: {profile.power_mode}\n0\n",
        "var/log/systemctl.log": "",
        "var/log/ldconfig.log": "",
        **_libraries(profile),
        **_tool_sources(),
        "etc/simulation.json": json.dumps(simulation),
        "var/lib/dpkg/status": "".join(
            f"Package: {name}\nStatus: install ok installed\nArchitecture: {profile.architecture}\n"
            f"Version: {version}\n\n"
            for name, version in _packages(profile).items()
        ),
    }
    tools = {
        **_tensorrt_tools(profile),
        "sbin/ldconfig": _LAUNCHER.format(tool="system"),
        "usr/bin/tegrastats": _LAUNCHER.format(tool="tegrastats"),
        "usr/sbin/nvpmodel": _NVPMODEL,
        "usr/sbin/nvpmodel-change": _LAUNCHER.format(tool="system"),
        **{f"usr/bin/{name}": _LAUNCHER.format(tool="system") for name in TOOLS if name != "nvpmodel"},
        # A simulated swap file takes none of this computer's disk.
        "usr/bin/fallocate": '#!/bin/sh\nexec truncate -s "$2" "$3"\n',
        "usr/bin/mkswap": "#!/bin/sh\n",
        # A simulated board has no network connections, and must not show this computer's.
        "usr/bin/nmcli": "#!/bin/sh\n",
    }
    for earlier in [*root.glob(f"{_PLUGIN_LIBRARY}.*"), *root.glob(f"{_TENSORRT_TOOLS}/*exec")]:
        earlier.unlink()
    for name, text in (texts | tools).items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        path.chmod(0o755 if name in tools else 0o644)
    write_plugin_library(root, profile.tensorrt, profile.sm)
    write_kernel_files(root, profile)
    home = root / "home" / USER
    for folder in (home, root / "run" / "lock"):
        folder.mkdir(parents=True, exist_ok=True)
    (root / "usr/bin/python3").unlink(missing_ok=True)
    (root / "usr/bin/python3").symlink_to(python)
    return {"JETFLEET_ROOT": str(root), "HOME": str(home), "PATH": f"{root}/usr/bin:/usr/bin:/bin"}


@cache
def _tool_sources() -> dict[str, str]:
    """Returns the files of `jetfleet.demo.tools`, which a board imports as the package `imitations`."""
    folder = Path(__file__).with_name("tools")
    return {
        f"opt/imitations/{path.relative_to(folder).as_posix()}": path.read_text(encoding="utf-8")
        for path in folder.rglob("*")
        if path.suffix in (".py", ".json")
    }


def _zram_lines(total_kb: int, cores: int) -> str:
    """Returns the lines of /proc/swaps for L4T's compressed swap, which has one device for each core."""
    sizes = [total_kb // cores + (core < total_kb % cores) for core in range(cores)]
    return "".join(f"/dev/zram{core}\tpartition\t{size}\t0\t5\n" for core, size in enumerate(sizes))


def _tensorrt_tools(profile: Profile) -> dict[str, str]:
    is_early = version_key(profile.tensorrt) < (5, 1)
    launcher = _LAUNCHER.format(tool="programs.giexec" if is_early else "programs.trtexec")
    tools = {"trtexec": launcher} if profile.has_trtexec else {}
    if is_early:
        tools["giexec"] = _GIEXEC_WRAPPER if profile.has_trtexec else launcher
    return {f"{_TENSORRT_TOOLS}/{name}": text for name, text in tools.items()}


def write_plugin_library(root: Path, tensorrt: str, sm: int, *more: str) -> None:
    """Writes libnvinfer_plugin for one GPU. It has the release's stock plugins, and those in `more`."""
    version = version_key(tensorrt)
    names = sorted(stock_plugins(version[:2]))
    library = root / f"{_PLUGIN_LIBRARY}.{'.'.join(tensorrt.split('.')[:3])}"
    library.parent.mkdir(parents=True, exist_ok=True)
    library.write_bytes(
        fat_binary(sm) + "".join(f"\0{text}\0" for text in (tensorrt, *names, *more)).encode()
    )
    library.chmod(0o644)
    link = root / f"{_PLUGIN_LIBRARY}.{version[0]}"
    link.unlink(missing_ok=True)
    link.symlink_to(library.name)


def _libraries(profile: Profile) -> dict[str, str]:
    """Returns empty libraries. Only the C and C++ libraries hold symbol versions."""
    l4t, cuda = version_key(profile.l4t)[0], version_key(profile.cuda)
    glibc, glibcxx = next(versions for since, versions in _SYMBOL_VERSIONS.items() if l4t >= since)
    runtime = profile.cuda if cuda < (11,) else "11.0" if cuda < (12,) else cuda[0]
    libraries = {
        **dict.fromkeys(("libc.so.6", "libm.so.6"), f"\0GLIBC_2.17\0GLIBC_{glibc}\0"),
        "libstdc++.so.6": f"\0GLIBCXX_{glibcxx}\0",
        **dict.fromkeys(("libgcc_s.so.1", "libdl.so.2", "libpthread.so.0", "librt.so.1"), ""),
        **dict.fromkeys((f"libcudart.so.{runtime}", f"libnvinfer.so.{version_key(profile.tensorrt)[0]}"), ""),
    }
    return {f"{_LIBRARIES}/{name}": text for name, text in libraries.items()}


def _packages(profile: Profile) -> dict[str, str]:
    packages = {
        "nvidia-l4t-core": f"{profile.l4t}-20220219090344",
        f"cuda-cudart-{profile.cuda.replace('.', '-')}": f"{profile.cuda}.300-1",
        f"libcudnn{version_key(profile.cudnn)[0]}": f"{profile.cudnn}-1+cuda{profile.cuda}",
        "tensorrt": f"{profile.tensorrt}-1+cuda{profile.cuda}",
    }
    if profile.deepstream:
        packages[f"deepstream-{profile.deepstream.rpartition('.')[0]}"] = f"{profile.deepstream}-1"
    return packages
