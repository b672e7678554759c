"""Hashing and copying files."""

import hashlib
import os
import shutil
from typing import IO, Any

from .disk import remove


def link_or_copy(source: str, target: str) -> None:
    remove(target)
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def hash_stream(file: IO[bytes]) -> Any:
    digest = hashlib.sha256()
    for block in iter(lambda: file.read(1 << 20), b""):
        digest.update(block)
    return digest


def sha256_of(path: str) -> str:
    with open(path, "rb") as file:
        return str(hash_stream(file).hexdigest())
