"""Imitations of the tools that need root. They change the simulated board's files, and gain no rights."""

import contextlib
import glob
import os
import re
import signal
import sys
import time
from typing import Callable, Dict, List

from .simulation import LIBRARY_FOLDER, ROOT, release, settings

_IS_ROOT = "SIMULATED_ROOT"
_CPU = "/sys/devices/system/cpu/cpu0/cpufreq/scaling_{}_freq"


def _read(path: str) -> str:
    with open(ROOT + path) as file:
        return file.read()


def _write(path: str, text: str) -> None:
    with open(ROOT + path, "w") as file:
        file.write(text)


def _has_root() -> bool:
    return _IS_ROOT in os.environ or os.geteuid() == 0


def sudo(arguments: List[str]) -> None:
    options: Dict[str, str] = {}
    while arguments[0].startswith("-"):
        option = arguments.pop(0)
        options[option] = arguments.pop(0) if option in ("-p", "-u") else ""
    password = settings()["password"]
    if password and not _has_root():
        if "-S" not in options:
            sys.exit("sudo: a terminal is required to read the password")
        while True:
            os.write(2, options.get("-p", "[sudo] password: ").encode())
            # Read byte by byte, as sudo does, because the input after this line belongs to the command.
            typed = b"".join(iter(lambda: os.read(0, 1).rstrip(b"\n"), b""))
            if typed == password.encode():
                break
            os.write(2, b"Sorry, try again.\n")
            if not typed:
                sys.exit("sudo: no password was provided")
    os.execvpe(arguments[0], arguments, dict(os.environ, **{_IS_ROOT: "1"}))


def nvpmodel(arguments: List[str]) -> None:
    modes = dict(re.findall(r"POWER_MODEL ID=(\d+) NAME=(\S+)", _read("/etc/nvpmodel.conf")))
    name, needs_reboot = modes[arguments[1]], modes[arguments[1]] in settings()["modes_needing_reboot"]
    if needs_reboot:
        print("NVPM WARN: Reboot required for changing to this power mode: " + arguments[1])
        if input("NVPM WARN: DO YOU WANT TO REBOOT NOW? enter YES/yes to confirm:\n") not in ("yes", "YES"):
            print("NVPM ERROR: bad input!")
            sys.exit(234)
    _write(
        "/var/lib/nvpmodel/status", "NV Fan Mode:quiet\nNV Power Mode: {}\n{}\n".format(name, arguments[1])
    )
    _unpin_clocks()
    if needs_reboot:
        _reboot()


def jetson_clocks(arguments: List[str]) -> None:
    if not arguments:
        _set_lowest_clocks(_read(_CPU.format("max")), _read(_gpu("max")))
    elif arguments[0] == "--store":
        with open(arguments[1], "x") as file:
            file.write(_read(_CPU.format("min")) + _read(_gpu("min")))
        with open(os.path.expanduser("~/.jetsonclocks_fan.txt"), "w") as file:
            file.write("active\n")
    else:
        with open(arguments[1]) as file:
            _set_lowest_clocks(*file)


def swapon(arguments: List[str]) -> None:
    size_kb = os.path.getsize(arguments[0]) >> 10
    _list_swaps(_read("/proc/swaps") + "{} file {} 0 -2\n".format(arguments[0], size_kb))


def swapoff(arguments: List[str]) -> None:
    _list_swaps("".join(line for line in _read("/proc/swaps").splitlines(True) if arguments[0] not in line))


def systemctl(arguments: List[str]) -> None:
    action, stopped = arguments[0], "{}/run/stopped-{}".format(ROOT, arguments[-1])
    if action == "is-active":
        sys.exit(3 if os.path.exists(stopped) else 0)
    with open(ROOT + "/var/log/systemctl.log", "a") as log:
        print(*arguments, file=log)
    if action == "reboot":
        _reboot()
    elif action == "stop":
        open(stopped, "w").close()
    elif os.path.exists(stopped):
        os.unlink(stopped)


def ldconfig(arguments: List[str]) -> None:
    with open(ROOT + "/var/log/ldconfig.log", "a") as log:
        print("ldconfig", *arguments, file=log)
    # The link goes to the name that sorts last, so a backup beside the library takes its place.
    link = "{}{}/libnvinfer_plugin.so.{}".format(ROOT, LIBRARY_FOLDER, release()[0])
    libraries = [path for path in glob.glob(glob.escape(link) + ".*") if not os.path.islink(path)]
    if libraries and (os.path.islink(link) or not os.path.exists(link)):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(link)
        os.symlink(os.path.basename(max(libraries)), link)


def _list_swaps(text: str) -> None:
    _write("/proc/swaps", text)
    total_kb = sum(int(line.split()[2]) for line in text.splitlines()[1:])
    _write(
        "/proc/meminfo", re.sub(r"SwapTotal: \d+", "SwapTotal: {}".format(total_kb), _read("/proc/meminfo"))
    )


def _gpu(clock: str) -> str:
    return "/{}/{}_freq".format(settings()["gpu_folder"], clock)


def _set_lowest_clocks(cpu_khz: str, gpu_hz: str) -> None:
    _write(_CPU.format("min"), cpu_khz)
    for clock in ("min", "cur"):
        _write(_gpu(clock), gpu_hz)


def _unpin_clocks() -> None:
    _set_lowest_clocks("102000\n", "{}\n".format(settings()["gpu_hz"][0]))


def _reboot() -> None:
    _unpin_clocks()
    for path in filter(os.path.isfile, glob.glob(glob.escape(ROOT) + "/run/*")):
        os.unlink(path)
    end_processes(ROOT)


def end_processes(root: str) -> None:
    """Kills the processes that logins to the board at `root` have started."""
    # When a job's runner dies, its application is started again. So one pass is not enough.
    while _kill_processes(root):
        time.sleep(0.01)


def _kill_processes(root: str) -> bool:
    """Returns whether there were any."""
    has_found = False
    for path in glob.glob("/proc/[0-9]*/environ"):
        with contextlib.suppress(OSError), open(path, "rb") as file:
            number = int(path.split("/")[2])
            if os.fsencode("JETFLEET_ROOT=" + root) in file.read().split(b"\0") and number != os.getpid():
                os.kill(number, signal.SIGKILL)
                has_found = True
    return has_found


TOOLS: Dict[str, Callable[[List[str]], None]] = {
    tool.__name__: tool for tool in (sudo, nvpmodel, jetson_clocks, swapon, swapoff, systemctl, ldconfig)
}


def main() -> None:
    name = os.path.basename(sys.argv[0]).partition("-")[0]
    if name != "sudo" and sys.argv[1:2] != ["is-active"] and not _has_root():
        sys.exit("{}: run this as root".format(name))
    TOOLS[name](sys.argv[1:])
