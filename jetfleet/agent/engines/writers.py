"""Runs the steps of `placing.py`, either in this process or in a helper process that runs as root.

sudo gets its password when the helper starts. So a job's runner can put an earlier engine back into root's
folder without the password, and after the desktop has gone.
"""

import json
import os
import sys
from typing import IO, Any, Dict, List, Optional, Sequence

from .. import loader, shell
from ..disk import needs_root
from ..errors import FAILED, AgentError, error_report, os_error
from ..hashing import sha256_hex
from . import placing

_STAGED = ".jetfleet-"
_STEPS: Dict[str, Any] = {"stage": placing.stage, "rename": placing.rename, "clear": placing.clear}
# Long enough to copy gigabytes to an SD card.
_TIMEOUT_S = 900


class Writer:
    """Has the methods of `placing.py`. It uses the helper for the folders that this account cannot write."""

    def __init__(self, helper: Optional[List[int]] = None) -> None:
        self.helper = helper

    def stage(self, target: str, files: List[Dict[str, Any]]) -> None:
        self._call(target, "stage", files)

    def rename(self, target: str, moves: List[List[str]]) -> None:
        self._call(target, "rename", moves)

    def clear(self, target: str, prefix: str) -> None:
        self._call(target, "clear", prefix)

    def close(self) -> None:
        if self.helper:
            shell.WaitingCommand(*self.helper).close()

    def _call(self, target: str, step: str, argument: Any) -> None:
        if not (self.helper and needs_root(target)):
            _STEPS[step](argument)
            return
        helper = shell.WaitingCommand(*self.helper)
        helper.send(json.dumps([step, argument]).encode() + b"\n")
        answer = helper.answer(_TIMEOUT_S)
        if not answer:
            raise AgentError(FAILED, "The process that writes as root has ended", target)
        error = json.loads(answer.decode())
        if error and error["errno"]:
            raise os_error(error["errno"], error["path"] or target)
        if error:
            raise AgentError(error["code"], error["message"], error["path"])


def open_writer(
    paths: Sequence[str], password: Optional[str], output: IO[bytes], launcher: Sequence[str] = ()
) -> Writer:
    """Returns a writer for these files. It starts the helper only if one of them needs root."""
    as_root = sorted({path for path in paths if needs_root(path)})
    if not as_root:
        return Writer()
    arguments = [sys.executable, *loader.python_arguments("writer"), *as_root]
    helper = shell.prepare(arguments, True, password, output, launcher, shell.AT_ONCE)
    helper.send(loader.program(loader.running_sources(), "engines.writers"))
    return Writer(helper.descriptors)


def staging_prefix(target: str) -> str:
    """Returns how the paths of the files start that wait beside an engine path to be installed."""
    name = "{}{}-{:.8}".format(_STAGED, os.geteuid(), sha256_hex(os.fsencode(target)))
    return os.path.join(os.path.dirname(target), name)


def main() -> None:
    """Runs the helper. It writes only to the paths in its arguments, which sudo has seen and logged."""
    allowed = sys.argv[2:]
    staging = [os.path.join(os.path.dirname(path), _STAGED) for path in allowed]
    for line in sys.stdin.buffer:
        step, argument = json.loads(line.decode())
        try:
            for path in _written_paths(step, argument):
                is_staged = any(path.startswith(each) and "/" not in path[len(each) :] for each in staging)
                if not (is_staged or path in allowed):
                    raise AgentError(FAILED, "sudo was not asked for this file", path)
            _STEPS[step](argument)
            error = None
        except OSError as failure:
            error = error_report(failure)
        print(json.dumps(error), flush=True)


def _written_paths(step: str, argument: Any) -> List[str]:
    if step == "stage":
        return [file[name] for file in argument for name in ("staged", "path")]
    return [argument] if step == "clear" else [path for move in argument for path in move]
