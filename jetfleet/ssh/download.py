"""Fetches one file from a board, from where an earlier try stopped."""

import hashlib
import os
from collections import deque
from concurrent.futures import Future
from pathlib import Path

from jetfleet.ssh.agent_client import AgentClient, Reply
from jetfleet.ssh.board_faults import DamagedFileError
from jetfleet.ssh.upload import CHUNK_BYTES, CHUNKS_IN_FLIGHT


def download(agent: AgentClient, path: str, sha256: str, size: int, target: Path) -> None:
    with target.open("a+b") as file:
        was_begun = file.tell() > 0
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256")
        offsets, in_flight = deque(range(file.tell(), size, CHUNK_BYTES)), deque[Future[Reply]]()
        while offsets or in_flight:
            while offsets and len(in_flight) < CHUNKS_IN_FLIGHT:
                in_flight.append(
                    agent.send("read_chunk", path=path, offset=offsets.popleft(), size=CHUNK_BYTES)
                )
            chunk = agent.wait(in_flight.popleft())[1]
            digest.update(chunk)
            file.write(chunk)
        file.flush()
        os.fsync(file.fileno())
    if digest.hexdigest() != sha256:
        target.unlink()
        if not was_begun:
            raise DamagedFileError(f"{path} on {agent.board} has changed since it was tested; sync again.")
        download(agent, path, sha256, size, target)
