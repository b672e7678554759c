"""Reads the facts for a scan. Any of them may be missing."""

import os
import re
from typing import Any, Dict, List, Optional, Sequence, Set

from ..disk import free_bytes, own_path, read_text, system_files, system_text
from ..engines.candidates import kept_candidates
from ..engines.records import describe_engine
from ..hashing import identify
from ..jobs import job_status
from ..jobs.application import application_status
from ..jobs.job_queue import occupant
from ..rejections import read_rejections
from ..run_command import output_of
from ..system.board_python import board_python, module_files
from ..system.stack import TOOL_PATHS, find_tool, package_status, plugin_library_path, stack_facts
from ..system.trtexec_libraries import loader_errors_if_likely

_DEVICE_TREES = ("/sys/firmware/devicetree/base/", "/proc/device-tree/")


def collect(
    engine_paths: Sequence[str] = (),
    known: Optional[Dict[str, str]] = None,
    modules: Sequence[str] = (),
    plugins: Sequence[str] = (),
    lab: Optional[str] = None,
    lists_viewers: bool = False,
) -> Dict[str, Any]:
    """Returns the facts, and which `modules` and `plugins` exist. `known` has earlier hashes by stamp."""
    tools = {name: path for name, path in ((name, find_tool(name)) for name in TOOL_PATHS) if path}
    tools["python3"] = board_python()
    library = plugin_library_path()
    status = package_status()
    candidates = kept_candidates() if engine_paths else []
    return {
        **stack_facts(status),
        "model": _device_tree("model"),
        "compatible": _device_tree("compatible"),
        "serial": _device_tree("serial-number"),
        "hostname": system_text("/proc/sys/kernel/hostname"),
        "architecture": _architecture(status),
        "os_release": system_text("/etc/os-release"),
        "meminfo": system_text("/proc/meminfo"),
        "idle_meminfo": job_status.meminfo_before_running_job(),
        "swaps": system_text("/proc/swaps"),
        "disk_free_bytes": free_bytes(own_path()),
        "nvpmodel": output_of([tools["nvpmodel"], "-q"], 5) if "nvpmodel" in tools else None,
        "nvpmodel_conf": system_text("/etc/nvpmodel.conf"),
        "plugin_library": identify(library, known or {}) if library else None,
        "plugins": _plugins_in(library, plugins),
        "modules": _has_modules({*modules, *([] if "trtexec" in tools else ["tensorrt"])}),
        "engines": {path: describe_engine(path, known or {}, (), candidates) for path in engine_paths},
        "application": application_status(lab) if lab else None,
        "rejections": read_rejections(lab) if lab else [],
        "occupant": occupant(),
        "largest_processes": largest_processes(3),
        "process_viewers": _process_viewers() if lists_viewers else [],
        "loader_errors": loader_errors_if_likely(tools.get("trtexec")),
        "tools": tools,
        "models_folder": own_path("models"),
    }


def _device_tree(name: str) -> Optional[str]:
    return next(filter(None, (system_text(tree + name) for tree in _DEVICE_TREES)), None)


def _plugins_in(library: Optional[str], names: Sequence[str]) -> Dict[str, bool]:
    """Checks which plugins the library contains. Each plugin's name is a C string in it."""
    if not (names and library and os.access(library, os.R_OK)):
        return {}
    from ..binaries import find_texts

    return {name: bool(find_texts(library, "({})\0".format(re.escape(name)))) for name in names}


def _process_viewers() -> List[str]:
    from ..system.accounts import process_viewers  # Only a lab with a TAO model needs it.

    return process_viewers()


def _has_modules(names: Set[str]) -> Dict[str, bool]:
    files = module_files(sorted(names)) if names else None
    return {} if files is None else {name: name in files for name in names}


def largest_processes(count: int) -> List[Dict[str, Any]]:
    pages = {}
    for path in system_files("/proc/[0-9]*"):
        pages[path] = int((read_text(path + "/statm") or "0 0").split()[1])
    return [
        {
            "pid": int(os.path.basename(path)),
            "name": read_text(path + "/comm"),
            "bytes": pages[path] * os.sysconf("SC_PAGE_SIZE"),
        }
        for path in sorted(pages, key=pages.__getitem__, reverse=True)[:count]
    ]


def _architecture(status: bytes) -> str:
    """Returns the architecture of NVIDIA's libraries, which plugins must match. The kernel's may differ."""
    is_arm64 = re.search(rb"\nPackage: nvidia-l4t-core(?:\n.+)*?\nArchitecture: arm64", status)
    return "aarch64" if is_arm64 else os.uname().machine
