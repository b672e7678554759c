"""Reads what a board says about itself. Any of it may be missing."""

import os
import re
import subprocess
from typing import Any, Dict, List, Optional

from . import jobs
from .disk import free_bytes, own_path, read_text, system_path
from .process import tool_environment

_DEVICE_TREES = ("/sys/firmware/devicetree/base/", "/proc/device-tree/")
# Tried before the PATH, on which most of these are not.
_TOOL_PATHS = {
    "trtexec": ("/usr/src/tensorrt/bin/trtexec", "/usr/bin/trtexec"),
    "tegrastats": ("/usr/bin/tegrastats", "/home/nvidia/tegrastats"),
    "nvpmodel": ("/usr/sbin/nvpmodel",),
}
_NVIDIA_PACKAGE = re.compile(
    rb"\nPackage: ((?:nvidia-|cuda-|libcudnn|libnvinfer|tensorrt|deepstream)\S*)((?:\n.+)+)"
)


def collect() -> Dict[str, Any]:
    tools = {name: path for name, path in ((name, _find_tool(name)) for name in _TOOL_PATHS) if path}
    cuda_folder = os.path.realpath(system_path("/usr/local/cuda"))
    return {
        "model": _device_tree("model"),
        "compatible": _device_tree("compatible"),
        "serial": _device_tree("serial-number"),
        "hostname": _system_text("/proc/sys/kernel/hostname"),
        "architecture": os.uname().machine,
        "os_release": _system_text("/etc/os-release"),
        "tegra_release": _system_text("/etc/nv_tegra_release"),
        "deepstream_version": _system_text("/opt/nvidia/deepstream/deepstream/version"),
        "cuda_folder": cuda_folder if os.path.isdir(cuda_folder) else None,
        "packages": _packages(),
        "meminfo": _system_text("/proc/meminfo"),
        "idle_meminfo": jobs.meminfo_before_running_job(),
        "swaps": _system_text("/proc/swaps"),
        "disk_free_bytes": free_bytes(own_path()),
        "nvpmodel": output_of([tools["nvpmodel"], "-q"], 5) if "nvpmodel" in tools else None,
        "tools": tools,
        "models_folder": own_path("models"),
    }


def output_of(arguments: List[str], timeout: float) -> Optional[str]:
    try:
        finished = subprocess.run(
            arguments,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=tool_environment(),
            timeout=timeout,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return finished.stdout[: 1 << 20].decode(errors="replace")


def _system_text(path: str) -> Optional[str]:
    return read_text(system_path(path))


def _device_tree(name: str) -> Optional[str]:
    return next(filter(None, (_system_text(tree + name) for tree in _DEVICE_TREES)), None)


def _find_tool(name: str) -> Optional[str]:
    places = [
        *map(system_path, _TOOL_PATHS[name]),
        *(os.path.join(each, name) for each in os.get_exec_path()),
    ]
    return next((path for path in places if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def _packages() -> Dict[str, str]:
    """From dpkg's own file, which is quicker than dpkg-query and the same in every language."""
    try:
        with open(system_path("/var/lib/dpkg/status"), "rb") as file:
            status = b"\n" + file.read()
    except OSError:
        return {}
    packages = {}
    for name, fields in _NVIDIA_PACKAGE.findall(status):
        version = re.search(rb"\nVersion: (\S+)", fields)
        # A removed package stays listed for as long as its configuration files do.
        if version and re.search(rb"\nStatus: \S+ \S+ (installed|triggers-)", fields):
            packages[name.decode(errors="replace")] = version.group(1).decode(errors="replace")
    return packages
