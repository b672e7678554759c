"""Checks that a board's NVIDIA software is complete, and that its versions match."""

import posixpath
import re
import shlex
from collections import defaultdict
from functools import cache
from io import BytesIO

from jetfleet.boards.board import Board
from jetfleet.boards.gpu_code import Fit, fit_of, recompile_text, sm_name, wrong_gpu_text
from jetfleet.boards.loader_errors import load_problem
from jetfleet.boards.replies.readings import HealthFacts
from jetfleet.boards.stack import version_key
from jetfleet.builders.tensorrt.checks import lacks_dla
from jetfleet.builders.tensorrt.known_bugs import bugs_of_every_build
from jetfleet.builders.tensorrt.trtexec import trtexec_path
from jetfleet.diagnosis.context import FailureContext
from jetfleet.diagnosis.logs.saved_log import notable_lines
from jetfleet.diagnosis.root_cause import diagnose_log
from jetfleet.diagnosis.rules import load_rules
from jetfleet.health.outcome import Outcome, finding, healthy, unchecked, unfinished, unreadable
from jetfleet.resource_files import read_table
from jetfleet.text import command_text, counted, listed

_PARTS = {"cuda": "CUDA", "cudnn": "cuDNN", "tensorrt": "TensorRT"}
# NVIDIA offers CUDA upgrades from JetPack 5, and cuDNN and TensorRT upgrades from JetPack 6.
_UPGRADABLE_FROM = {"cuda": (34,), "cudnn": (36,), "tensorrt": (36,)}
_INSTALL = "Run `sudo apt update && sudo apt install {}` on the board."


def check_stack(board: Board, _facts: HealthFacts) -> Outcome:
    """Checks that CUDA, cuDNN and TensorRT are installed, in versions that suit the L4T release."""
    stack = board.stack
    if not stack.l4t:
        return unchecked("the board shows no L4T release")
    if missing := [label for name, label in _PARTS.items() if not getattr(stack, name)]:
        return finding(
            f"The board is missing {listed(missing)}.", _INSTALL.format("nvidia-jetpack"), "tool-missing"
        )
    core = stack.packages.get("nvidia-l4t-core", stack.l4t)
    if version_key(core)[:2] != version_key(stack.l4t)[:2]:
        drivers = core.partition("-")[0]
        detail = f"The release file says L4T {stack.l4t}, but the driver packages are from {drivers}."
        return finding(
            detail, "Finish the upgrade with `sudo apt dist-upgrade`, or reflash.", "library-conflict"
        )
    if not (stock := _stock_versions().get(stack.l4t) or _stock_versions().get(stack.l4t.rpartition(".")[0])):
        return unchecked(f"jetfleet does not know what L4T {stack.l4t} comes with")
    mismatched = [
        f"{label} {getattr(stack, name)} (expected {stock[name]})"
        for name, label in _PARTS.items()
        if stock[name] and not _suits_release(name, getattr(stack, name), stock[name], stack.l4t)
    ]
    if mismatched:
        fix = (
            "Install the expected versions with `sudo apt install nvidia-jetpack`, or flash a JetPack that "
            "has the versions you need."
        )
        return finding(f"L4T {stack.l4t} does not come with {listed(mismatched)}.", fix, "library-conflict")
    if unknown := [label for name, label in _PARTS.items() if not stock[name]]:
        return unchecked(f"jetfleet does not know which {listed(unknown)} L4T {stack.l4t} comes with")
    return healthy(
        f"CUDA {stack.cuda}, cuDNN {stack.cudnn} and TensorRT {stack.tensorrt} suit L4T {stack.l4t}."
    )


def check_trtexec(board: Board, facts: HealthFacts) -> Outcome:
    """Checks that trtexec is installed, and that the loader finds the libraries that it needs."""
    if path := trtexec_path(board.host):
        if facts["loader_errors"] is None:
            reason = "ldd did not list the libraries of trtexec"
            return unfinished(reason, f"Run `{shlex.join(['ldd', path])}` on the board to see why.")
        if problem := load_problem(facts["loader_errors"], board.stack):
            return finding(f"trtexec cannot run, because {problem.reason}.", problem.fix, problem.cause)
        return healthy(f"trtexec is at {path}.")
    if not board.stack.tensorrt:
        return unchecked("TensorRT is not installed")
    return finding("trtexec is not installed.", _INSTALL.format("libnvinfer-bin"), "tool-missing")


def check_bindings(board: Board, facts: HealthFacts) -> Outcome:
    """Checks that Python can import the same TensorRT version that trtexec uses."""
    output, installed = facts["bindings"], board.stack.tensorrt
    if not installed:
        return unchecked("TensorRT is not installed")
    if output is None:
        python = board.status.tools.get("python3", "python3")
        return unfinished(
            "Python did not start, or took over a minute to import tensorrt",
            f"Run `{shlex.join([python, '-c', 'import tensorrt'])}` on the board to see why.",
        )
    if version := re.search(r"^version: (\S+)", output, re.MULTILINE):
        if version_key(version[1])[:2] == version_key(installed)[:2]:
            return healthy(f"Python imports tensorrt {version[1]}.")
        detail = (
            f"Python imports tensorrt {version[1]}, but trtexec is {installed}, so they cannot share engines."
        )
        return finding(detail, "Remove the copy that pip installed.", "library-conflict")
    if "No module named 'tensorrt'" in output:
        return finding(
            "Python has no tensorrt module.", _INSTALL.format("python3-libnvinfer"), "tool-missing"
        )
    if not output.strip():
        return finding("Importing tensorrt fails: Python crashes.", "Reinstall python3-libnvinfer.")
    if (problem := load_problem(facts["loader_errors"] or [], board.stack)) and "ImportError" in output:
        return finding(f"Importing tensorrt fails, because {problem.reason}.", problem.fix, problem.cause)
    rules = load_rules()
    found = diagnose_log(
        notable_lines(BytesIO(output.encode()), "The import", rules), rules, FailureContext(board)
    )
    detail = f"Importing tensorrt fails: {found.evidence or 'Python crashes.'}"
    if found.cause in ("none", "unknown"):
        return finding(detail, "Reinstall python3-libnvinfer.")
    return finding(detail, found.fix or "", found.cause)


def check_plugin_library(board: Board, facts: HealthFacts) -> Outcome:
    """Checks that libnvinfer_plugin contains code for the board's GPU."""
    code, capability = facts["plugin_code"], board.hardware.compute_capability
    if not (capability and board.stack.tensorrt):
        return unchecked("TensorRT is not installed" if capability else "the GPU is not known")
    if not board.stack.plugin_library:
        reason = "libnvinfer_plugin is missing, or this account cannot read it"
        return unfinished(reason, "Make the file readable, or reinstall TensorRT.")
    fit = fit_of(code, capability)
    if fit is Fit.UNKNOWN:
        reason = "jetfleet found no GPU code in libnvinfer_plugin"
        return unfinished(reason, "The file may be damaged. If it is, reinstall TensorRT.")
    if text := wrong_gpu_text("libnvinfer_plugin", code, board.name, capability):
        setup = command_text("setup", "set", board.name, "--download-oss-plugins")
        return finding(text, f"{recompile_text(capability)} {setup} does that.", "plugin-wrong-arch")
    kind = "code" if fit is Fit.EXACT else "PTX"
    return healthy(f"libnvinfer_plugin has {kind} for {sm_name(capability)}.")


def check_shadows(_board: Board, facts: HealthFacts) -> Outcome:
    """Reports an NVIDIA library that has different copies on the loader's path.

    Two versions in one folder count too, because ldconfig may point the short name at either of them.
    """
    copies: dict[str, dict[str, str]] = defaultdict(dict)
    for name, paths in sorted(facts["libraries"].items()):
        # Up to CUDA 10 the minor number is part of the name.
        short = re.match(r"libcudart\.so\.(9|10)\.\d|.*?\.so\.\d+", name)
        # The driver for a newer CUDA is meant to hide the original driver.
        for path in (each for each in paths if "/compat/" not in each):
            copies[short[0] if short else name].setdefault(facts["hashes"].get(path, path), path)
    duplicates = {name: [*paths.values()] for name, paths in copies.items() if len(paths) > 1}
    if not duplicates and facts["unreadable_loader_paths"]:
        return unreadable(facts["unreadable_loader_paths"])
    if not copies:
        return unchecked("no NVIDIA library is on the loader's path")
    if not duplicates:
        return healthy("No NVIDIA library is on the loader's path twice.")
    texts = [f"{name} is {paths[0]}, which hides {listed(paths[1:])}." for name, paths in duplicates.items()]
    folders = {posixpath.dirname(path) for paths in duplicates.values() for path in paths}
    fix = "Remove the unwanted copy from the loader's path, and run `sudo ldconfig`."
    if len(folders) > 1:
        fix += " Also check LD_LIBRARY_PATH."
    return finding(" ".join(texts), fix, "library-conflict")


def check_dla(board: Board, _facts: HealthFacts) -> Outcome:
    cores, stack = board.hardware.dla_cores, board.stack
    if not cores:
        return healthy("The module has no DLA.") if cores == 0 else unchecked("the module is not known")
    if not stack.tensorrt:
        return unchecked("TensorRT is not installed")
    if stack.l4t == "31.0.1":
        detail = "JetPack 4.0 is reported to abort on the DLA, with CUDA error 4 in dla/eglUtils.cpp."
        return finding(detail, "Flash JetPack 4.1 or newer.", "dla-runtime-fault")
    if lacks_dla(board.host):
        detail = f"TensorRT {stack.tensorrt} cannot use the module's {counted(cores, 'DLA core')}."
        return finding(detail, "To use the DLA, flash JetPack 6.2, or 7.2.2 or newer.", "dla-unavailable")
    return healthy("This release has no known DLA problem.")


def check_known_bugs(board: Board, _facts: HealthFacts) -> Outcome:
    """Checks that the board's TensorRT has no known bug that stops every build on this module."""
    if not board.stack.tensorrt:
        return unchecked("TensorRT is not installed")
    if bugs := bugs_of_every_build(board.host):
        return finding(bugs[0].problem, bugs[0].way_round, bugs[0].cause)
    return healthy("This TensorRT has no known bug that stops every build on this module.")


def _suits_release(part: str, installed: str, stock: str, l4t: str) -> bool:
    own, usual = version_key(installed)[:2], version_key(stock)[:2]
    # An upgrade without a reflash leaves an older cuDNN or TensorRT, which still works.
    is_same = own == usual or (part != "cuda" and own[0] == usual[0] and own < usual)
    return is_same or (own > usual and version_key(l4t) >= _UPGRADABLE_FROM[part])


@cache
def _stock_versions() -> dict[str, dict[str, str]]:
    """Returns the versions that each L4T release comes with.

    Each row is also listed under the first two numbers of its release, for releases newer than the table.
    """
    rows = read_table("jetpack.csv")
    return {row["l4t"].rpartition(".")[0]: row for row in rows} | {row["l4t"]: row for row in rows}
