"""Checks the hashes of the files that a job reads and tests. It works in the job's folder.

An upload trusts a stored file's size and time, but a worn SD card can corrupt a file without changing them.
TensorRT does not notice a changed weight either. Hashing takes little time compared with a job.
"""

import contextlib
import os
import shutil
from typing import Any, Dict, List, Optional

from ..disk import own_folder, own_path, publish, read_json, remove, write_json
from ..errors import DAMAGED, AgentError
from ..hashing import identify, sha256_of


class JobFiles:
    def __init__(self, job: Dict[str, Any]) -> None:
        self._job = job
        self._watched: Dict[str, Dict[str, Any]] = {}

    def gather(self) -> None:
        """Copies the inputs and caches into the job's folder, and checks their hashes.

        With hard links, a write to an installed engine would also damage the stored file.
        """
        job, damaged = self._job, []
        for name, cached in job["caches"].items():
            source = own_path("caches", cached)
            if name not in job["inputs"] and os.path.exists(source):
                shutil.copyfile(source, name)
                if sha256_of(name) != read_json(source + ".sha256"):
                    remove(name)
        copies = job["inputs"]
        for name, source in copies.items():
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(source, name)
        in_place = {path: path for path in job["hashes"] if path not in copies.values()}
        for name, source in [*copies.items(), *in_place.items()]:
            # A file that the user named on the board has no expected hash.
            file = self.watch(name)
            if not file or file["sha256"] != job["hashes"].get(source, file["sha256"]):
                damaged.append(source)
        self._fail_if_damaged(damaged)
        for name in job["caches"]:
            self.unwatch(name)

    def unwatch(self, path: str) -> None:
        """Allows the file to change."""
        self._watched.pop(path, None)

    def watch(self, path: str) -> Optional[Dict[str, Any]]:
        """Identifies the file. If it exists, `check` fails after any later change to it."""
        file = self._watched.get(path) or identify(path, {})
        if file:
            self._watched[path] = file
        return file

    def check(self) -> None:
        self._fail_if_damaged([path for path, before in self._watched.items() if not _is_same(path, before)])

    def drop_caches(self) -> bool:
        """Deletes the job's copies of the caches. Returns whether there were any."""
        found = list(filter(os.path.exists, self._job["caches"]))
        for name in found:
            remove(name)
        return bool(found)

    def keep_caches(self) -> None:
        """Saves the caches for later jobs, if possible. The job's copies stay for the desktop to download."""
        for name, cached in self._job["caches"].items():
            with contextlib.suppress(OSError):
                target = os.path.join(own_folder("caches"), cached)
                shutil.copyfile(name, "cache.new")
                write_json(target + ".sha256", sha256_of("cache.new"))
                publish("cache.new", target)
            remove("cache.new")

    def _fail_if_damaged(self, damaged: List[str]) -> None:
        """Raises for damaged files. Deletes the uploaded or built ones, so that they are created again."""
        for path in damaged:
            if path in self._job["hashes"] and path.startswith(own_path("models", "")):
                remove(path)
                remove(own_path("files", self._job["hashes"][path]))
            elif path in self._job["hashes"] and path.startswith(own_path("jobs", "")):
                remove(path)
        if damaged:
            reason = "The file {} was lost or damaged".format(os.path.basename(damaged[0]))
            raise AgentError(DAMAGED, reason, damaged[0])


def _is_same(path: str, before: Dict[str, Any]) -> bool:
    """Compares the hash and the inode. If a file was uploaded again, the tool may have read the old one."""
    now = identify(path, {before["stamp"]: before["sha256"]})
    return bool(now and now["sha256"] == before["sha256"] and _inode(now) == _inode(before))


def _inode(file: Dict[str, Any]) -> str:
    return str(file["stamp"].split()[0])
