"""Queues a job on a board."""

import getpass
import socket
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.fleet import sudo
from jetfleet.fleet.jobs.lingering import report_lingering
from jetfleet.fleet.lab import Lab
from jetfleet.planning.setup import needs_root
from jetfleet.ssh.agent import protocol

_SAMPLE_EVERY_MS = 500


def start_job(
    lab: Lab,
    board: Board,
    job_id: str,
    job: dict[str, Any],
    label: str,
    pauses: list[dict[str, Any]],
    secret: str = "",
) -> None:
    """Queues the job."""
    request = protocol.StartJob(job_id, with_metadata(lab, board, job, label, pauses), secret)
    # Without such a command, the job still needs root if it may have to undo an install in root's folder.
    send = sudo.call if needs_root(pauses) else sudo.call_asking_first
    if send(lab, board, request):
        report_lingering(lab, board)


def with_metadata(
    lab: Lab, board: Board, job: dict[str, Any], label: str, pauses: list[dict[str, Any]]
) -> dict[str, Any]:
    """Returns the job with the entries that every job has."""
    # The job runs this tool, so its path comes from the board. A teammate can edit the database.
    tegrastats = lab.link(board.id).last_inventory().status.tools.get("tegrastats")
    return job | {
        "lab": lab.store.lab_id,
        "owner": f"{getpass.getuser()}@{socket.gethostname()}",
        "label": label,
        "serial": board.hardware.serial,
        "pauses": pauses,
        "monitor": [tegrastats, "--interval", str(_SAMPLE_EVERY_MS)] if tegrastats else None,
    }
