"""A build's log and telemetry, byte for byte as on its board. A file's length is where to go on from."""

from collections.abc import Sequence
from pathlib import Path

from filelock import BaseFileLock, FileLock


class Mirror:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.log = folder / "log"
        self.telemetry = folder / "telemetry"

    def offsets(self) -> list[int]:
        return [path.stat().st_size if path.exists() else 0 for path in (self.log, self.telemetry)]

    def append(self, offsets: Sequence[int], chunks: Sequence[bytes]) -> None:
        """Adds only what the files lack, so that two processes may follow one build and double nothing."""
        with self._lock("append"):
            for path, offset, chunk in zip((self.log, self.telemetry), offsets, chunks, strict=True):
                with path.open("ab") as file:
                    if file.tell() >= offset:
                        file.write(chunk[file.tell() - offset :])

    def handover_lock(self) -> BaseFileLock:
        """Held by the one process that is sending the build's model and job."""
        return self._lock("handover")

    def settle_lock(self) -> BaseFileLock:
        """Held by the one process that is installing and fetching the build's engine."""
        return self._lock("settle")

    def _lock(self, purpose: str) -> BaseFileLock:
        self._folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self._folder / f"{purpose}.lock")
