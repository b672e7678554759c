"""Takes a build as far as the board: check, push, queue. From there on the board needs nobody."""

import shlex
from dataclasses import asdict
from typing import Any

from filelock import Timeout

from jetfleet.boards.inventory import Inventory
from jetfleet.builders import trtexec
from jetfleet.builders.trtexec_flags import flags_in_help, known_flags
from jetfleet.errors import BoardError, InputError, OfflineError
from jetfleet.fleet.events import Activity, Transfer
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.push import Push, require_room
from jetfleet.ssh.agent_client import AgentClient
from jetfleet.store.builds import Build, Handover
from jetfleet.text import size_text

_SAMPLE_EVERY_MS = 500
_HELP_TIMEOUT_S = 60


class _BuildEndedError(Exception):
    """It was cancelled while its model was on the way."""


def hand_over(lab: Lab, build_id: str) -> None:
    """Returns without doing so if another process is at it. A lost link is the caller's to retry."""
    try:
        with lab.store.mirror(build_id).handover_lock().acquire(timeout=0.5):
            build = lab.store.builds.get(build_id)
            if build.is_active and build.handover != Handover.ACCEPTED:
                _hand_over(lab, build)
    except (Timeout, _BuildEndedError):
        pass


def refuse(lab: Lab, build: Build, error: BoardError | InputError) -> None:
    cause = error.cause if isinstance(error, BoardError) else "unknown"
    lab.store.builds.update(build.id, state="failed", cause=cause, detail=str(error))


def _hand_over(lab: Lab, build: Build) -> None:
    builds = lab.store.builds
    if build.handover == Handover.OFFERED:
        agent = lab.link(build.board_id).agent()
        if (
            agent.call("follow", job_id=build.id, offsets=[0, 0], known_phase="", wait=0)["phase"]
            != "missing"
        ):
            builds.update(build.id, handover=Handover.ACCEPTED)
            return
    if build.cancel_requested:
        builds.update(build.id, state="cancelled", cause="none")
        return
    try:
        job = _prepare(lab, build)
        offered = builds.update(
            build.id,
            handover=Handover.OFFERED,
            command=shlex.join(job["steps"][0]["alternatives"][0]),
            engine_path=job["engine_path"],
            stack_id=lab.store.boards.get(build.board_id).stack_id,
        )
        if offered:
            lab.link(build.board_id).agent().call("start_job", job_id=build.id, job=job)
            builds.update(build.id, handover=Handover.ACCEPTED)
    except OfflineError:
        raise
    except (BoardError, InputError) as error:
        refuse(lab, build, error)


def _prepare(lab: Lab, build: Build) -> dict[str, Any]:
    """Everything that can be refused is refused before a byte of the model is sent."""
    board = lab.store.boards.get(build.board_id)
    model = lab.store.models.named(build.model, build.model_version)
    link = lab.link(board.id)
    lab.publish(Activity(build.id, "Checking the board"))
    inventory = link.scan()
    flags = _trtexec_flags(link.agent(), inventory)
    job = asdict(trtexec.plan_job(board.name, model, inventory, flags))
    # An engine is about as large as its model at most.
    engine_bytes = model.size
    engine_path = None
    if not build.trial:
        destination = link.agent().call("check_destination", path=model.engine_path)
        engine_path = destination["path"]
        require_room(board.name, engine_path, engine_bytes, destination["free_bytes"])

    def on_progress(transfer: Transfer) -> None:
        if not lab.store.builds.get(build.id).is_active:
            raise _BuildEndedError
        lab.publish(transfer)
        sent = f"{size_text(transfer.sent)} of {size_text(transfer.total)}"
        lab.publish(Activity(build.id, f"Sending the model: {sent}"))

    Push(lab, model, board, on_progress).attempt(room_to_build=engine_bytes)
    tegrastats = inventory.tools.get("tegrastats")
    monitor = [tegrastats, "--interval", str(_SAMPLE_EVERY_MS)] if tegrastats else None
    return job | {"engine_path": engine_path, "lab": lab.store.database.lab_id(), "monitor": monitor}


def _trtexec_flags(agent: AgentClient, inventory: Inventory) -> frozenset[str]:
    path = trtexec.find_trtexec(agent.board, inventory)
    if flags := known_flags(inventory.stack.tensorrt):
        return flags
    help_text = agent.call("output_of", arguments=[path, "--help"], timeout=_HELP_TIMEOUT_S) or ""
    flags = flags_in_help(help_text)
    if not {"--onnx", "--saveEngine", "--loadEngine"} <= flags:
        raise BoardError(
            f"The trtexec on {agent.board} did not list its options; run `{shlex.quote(path)} --help` there."
        )
    return flags
