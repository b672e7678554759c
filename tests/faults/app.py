"""The app's side of a round: the real command, or the window's workers, in a process that can be killed.

Each is forked from a server that has imported this module, which saves a second of imports every time.
"""

import contextlib
import importlib
import multiprocessing
import os
import sys
import threading
import time
from collections import Counter
from pathlib import Path

from jetfleet.agent import loader
from jetfleet.cli.main import main
from jetfleet.diagnosis.rules import load_rules
from jetfleet.fleet import backoff
from jetfleet.fleet.connection import link
from jetfleet.fleet.files import prune
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.monitoring import watcher
from jetfleet.fleet.sync import liveness
from jetfleet.ssh import connection
from jetfleet.ssh.agent import client
from jetfleet.store.store import Store

for _lazy in (
    "jetfleet.cli.commands.sync",
    "jetfleet.api.lab_api",
    "jetfleet.cli.front_end",
    "jetfleet.cli.key_prompt",
    "jetfleet.cli.output.progress",
    "jetfleet.cli.output.sync_report",
    "jetfleet.fleet.sync.run",
    "jetfleet.fleet.builds.compare_outputs",
    "sqlalchemy.dialects.sqlite",
):
    importlib.import_module(_lazy)
load_rules()

_CONSTANTS = [
    (backoff, "_LONGEST_PAUSE_S", 0.3),
    (link, "_TRANSFER_LINK_KEPT_S", 1),
    (prune, "BOARD_SPARE_BYTES", 2 << 20),
    (prune, "BOARD_MOST_JOBS", 12),
    (prune, "CACHE_SPARE_BYTES", 3 << 20),
]
# Only for apps that meet the faults. If a busy computer misses one of these, that is one more fault.
_SHORT_TIME_OUTS = [
    (client, "_PING_EVERY_S", 0.4),
    (connection, "ANSWER_TIMEOUT_S", 2),
    (connection, "CONNECT_TIMEOUT_S", 2),
    (liveness, "_CALL_EVERY_S", 0.7),
    (watcher, "_PAUSE_AFTER_FAULT_S", 0.3),
]
_SHORT_ON_THE_BOARD = [
    ("server", "_SILENCE_S = 30", "_SILENCE_S = 3"),
    ("runner.job_runner", "_VERDICT_WITHIN_S = 10", "_VERDICT_WITHIN_S = 1"),
]
# The health check gets a clock that moves only when it sleeps. So it is quick, and makes the same number of
# checks on a busy computer.
_HEALTH_CLOCK = """
class time:
    now, real = 0, time
    def monotonic():
        return time.now
    def sleep(seconds):
        time.now += 7
        time.real.sleep(0.02)
"""
_TIDY_WITHIN_S = 30

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__])


class App:
    """`kind` is "window" or a command line.

    `moments` are pairs of an agent operation and a count. That request waits for `go_on`.
    """

    def __init__(self, kind, output, is_impatient=False, moments=()):
        self.kind, self.output, self.report, self.was_killed = kind, output, None, False
        self.pipe, theirs = _forks.Pipe()
        settings = (kind, theirs, dict(os.environ), output, is_impatient, moments)
        self.process = _forks.Process(target=_run, args=settings, daemon=True)
        self.process.start()
        theirs.close()

    def moment(self):
        """The moment that has come and its board's name, if any."""
        with contextlib.suppress(EOFError, ConnectionError):
            if self.pipe.poll():
                message = self.pipe.recv()
                if isinstance(message, tuple):
                    return message
                self.report = message
        return None

    def go_on(self):
        """A window takes this as the word to close."""
        with contextlib.suppress(ConnectionError):
            self.pipe.send(None)

    def kill(self):
        self.was_killed |= self.process.is_alive()
        self.process.kill()
        self.process.join()

    def children(self):
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*") if self.process.is_alive() else ()
        return [int(child) for task in tasks for child in _children(task)]

    def has_ended(self):
        if self.process.is_alive():
            return False
        self.moment()
        return True


def _run(kind, pipe, environment, output, is_impatient, moments):
    os.environ.clear()
    os.environ.update(environment)
    with open(output, "w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    for module, name, value in _CONSTANTS + _SHORT_TIME_OUTS * is_impatient:
        assert hasattr(module, name), name
        setattr(module, name, value)
    _shorten_agents_waits(_SHORT_ON_THE_BOARD * is_impatient)
    report, before = {"status": 0, "requests": _stop_at(moments, pipe)}, _holdings()
    _count_connections_at_close(report)
    if kind == "window":
        with Store() as store, Lab(store) as lab, lab.events.subscribe(_print_notice):
            threading.Thread(target=watcher.Watcher(lab).run, daemon=True).start()
            pipe.recv()
    else:
        sys.argv = ["jetfleet", *kind.split()]
        try:
            main()
        except SystemExit as ending:
            report["status"] = ending.code
    deadline = time.monotonic() + _TIDY_WITHIN_S
    while (leaked := _holdings() - before) and time.monotonic() < deadline:
        time.sleep(0.05)
    pipe.send(report | {"leaked": list(leaked)})


def _print_notice(event):
    if type(event).__name__ == "Notice":
        print(event.text, flush=True)


def _shorten_agents_waits(changes):
    program = loader.program

    def shortened(sources, *arguments):
        for module, usual, short in changes:
            assert usual in sources[module]
            sources = sources | {module: sources[module].replace(usual, short)}
        sources = sources | {"runner.health_check": sources["runner.health_check"] + _HEALTH_CLOCK}
        return program(sources, *arguments)

    loader.program = shortened


def _stop_at(moments, pipe):
    send, requests, turn = client.AgentClient.send, Counter(), threading.Lock()

    def counted(agent, request, *payload):
        if (operation := request.operation) != "ping":
            with turn:
                requests[operation] += 1
                if (moment := (operation, requests[operation])) in moments:
                    pipe.send((moment, agent.board))
                    pipe.recv()
        return send(agent, request, *payload)

    client.AgentClient.send = counted
    return requests


def _count_connections_at_close(report):
    """A window stays open for days, so it is not enough that closing it tidies up."""
    close, before = Lab.__exit__, _holdings()

    def counting(lab, *arguments):
        report["connections"] = sum(name.startswith("socket:") for name in _holdings() - before)
        close(lab, *arguments)

    Lab.__exit__ = counting


def _holdings():
    """This process's threads, descriptors and children."""
    held = Counter(f"thread {thread.name}" for thread in threading.enumerate())
    held.update(f"child {child}" for path in Path("/proc/self/task").glob("*") for child in _children(path))
    for path in Path("/proc/self/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            held[os.readlink(path)] += 1
    return held


def _children(task):
    try:
        return (task / "children").read_text().split()
    except OSError:
        return []
