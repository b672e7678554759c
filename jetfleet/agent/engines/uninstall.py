"""Removes a lab's engines and their plugin libraries, and restores the files that they replaced."""

import contextlib
import os
from typing import Any, Dict, List, Optional, Set

from ..disk import DRAFT, FINALIZE_LOCK, names_in, own_lock, remove, scratch_file, write_json
from ..hashing import sha256_if_readable
from .records import OWN_FILE, all_records, records_folder
from .swap import new_file
from .writers import Writer, open_writer, staging_prefix


def remove_engines(lab: str, dry_run: bool, password: Optional[str] = None) -> Dict[str, Any]:
    """Removes the lab's engines. Reports on each, and lists the kept engines that belong to no lab."""
    with contextlib.ExitStack() as locks:
        if names_in("engines") and not dry_run:
            locks.enter_context(own_lock(FINALIZE_LOCK))
        records = all_records()
        engines = [_Engine(record) for record in records.values() if record.get("lab") == lab]
        removable = [engine.record for engine in engines if not engine.is_altered]
        needed = {path for each in records.values() if each not in removable for path in _libraries(each)}
        # A restored hand-made engine may have used the same libraries.
        spared = needed.union(*(engine.libraries_of_restored() for engine in engines))
        report = {
            "engines": [engine.describe(spared) for engine in engines],
            "unowned": [
                os.path.join(folder, name)
                for folder, record in records.items()
                for name in names_in("engines", os.path.basename(folder))
                if "lab" not in record and len(name) == 64
            ],
        }
        if engines and not dry_run:
            paths = [path for engine in engines for path in engine.paths()]
            writer = open_writer(paths, password, locks.enter_context(scratch_file()))
            locks.callback(writer.close)
            for engine in engines:
                engine.remove(needed, spared, writer)
            for folder in ("~/jetfleet/engines", "~/jetfleet"):
                with contextlib.suppress(OSError):
                    os.rmdir(os.path.expanduser(folder))
    return report


class _Engine:
    def __init__(self, record: Dict[str, Any]) -> None:
        self.record = record
        self._path = record["path"]
        self._folder = records_folder(self._path)
        self._is_there = _hash_of(self._path) == record["sha256"]
        # Someone has replaced the engine, and that file must stay.
        self.is_altered = os.path.lexists(self._path) and not self._is_there
        # No lab can build these again. The newest comes first.
        self._hand_made = [each for each in record["kept"] if not each["key"]]
        intact = (each for each in self._hand_made if self._kept_file(each["sha256"]))
        self._to_restore = None if self.is_altered else next(intact, None)

    def libraries_of_restored(self) -> List[str]:
        return (
            [*_libraries(self.record), *_libraries(self._to_restore, self._path)] if self._to_restore else []
        )

    def paths(self) -> List[str]:
        """Lists the paths that the removal may change."""
        entries = [
            self.record,
            self._to_restore or {},
            {"libraries": self.record.get("replaced_libraries", {})},
        ]
        return [self._path, *(path for each in entries for path in _libraries(each, self._path))]

    def describe(self, spared: Set[str]) -> Dict[str, Any]:
        return {
            "path": self._path,
            "is_there": self._is_there,
            "is_altered": self.is_altered,
            "libraries": self._own_libraries(set()),
            "spared_libraries": sorted(spared.intersection(_libraries(self.record))),
            "kept_folder": self._folder,
            "kept": len(self.record["kept"]),
            "hand_made": len(self._hand_made),
            "puts_back": self._to_restore is not None,
        }

    def remove(self, needed: Set[str], spared: Set[str], writer: Writer) -> None:
        """Removes the engine. `needed` libraries are not changed, and `spared` libraries are not deleted."""
        to_restore = self._to_restore or {}
        staying = [each for each in self._hand_made if each is not to_restore]
        earlier_libraries = _libraries(to_restore, self._path)
        replaced = _libraries({"libraries": self.record.get("replaced_libraries", {})}, self._path)
        for path, sha256 in dict(replaced, **earlier_libraries).items():
            source = self._kept_file(sha256)
            if source and (path in self._own_libraries(needed) or not os.path.lexists(path)):
                self._restore(source, sha256, path, writer)
        if to_restore:
            sha256 = to_restore["sha256"]
            self._restore(os.path.join(self._folder, sha256), sha256, self._path, writer)
            if any(_hash_of(path) != sha256 for path, sha256 in earlier_libraries.items()):
                # The kept library is still the only copy.
                staying.insert(0, to_restore)
        elif self._is_there:
            self._delete(self._path, writer)
        for path in self._own_libraries(spared):
            self._delete(path, writer)
        self._forget_all_but(staying)

    def _own_libraries(self, excluded: Set[str]) -> List[str]:
        """Lists the libraries that are still as they were installed."""
        libraries = sorted(_libraries(self.record).items())
        return [path for path, sha256 in libraries if path not in excluded and _hash_of(path) == sha256]

    def _kept_file(self, sha256: str) -> Optional[str]:
        """Returns the path of the kept file with that hash, if it is intact."""
        return next((path for path in self._files_named({sha256}) if _hash_of(path) == sha256), None)

    def _files_named(self, hashes: Set[str]) -> List[str]:
        names = sorted(os.listdir(self._folder))
        return [os.path.join(self._folder, name) for name in names if name.partition(".")[0] in hashes]

    def _restore(self, source: str, sha256: str, path: str, writer: Writer) -> None:
        staged = staging_prefix(self._path)
        file = new_file(path, source, sha256, "The kept file is damaged", may_link=True, staged=staged)
        # Only installs that record their libraries have copied the old file's permissions.
        file["keeps_own_mode"] = "libraries" not in self.record or not os.path.exists(path)
        try:
            writer.stage(self._path, [file])
            writer.rename(self._path, [[staged, path]])
        finally:
            writer.clear(self._path, staged)

    def _delete(self, path: str, writer: Writer) -> None:
        writer.rename(self._path, [[path, staging_prefix(self._path)]])
        writer.clear(self._path, staging_prefix(self._path))

    def _forget_all_but(self, staying: List[Dict[str, Any]]) -> None:
        record_file = os.path.join(self._folder, "record.json")
        for path in self._files_named(_hashes(self.record["kept"]) - _hashes(staying)):
            remove(path)
        for name in os.listdir(self._folder):
            if name.endswith(OWN_FILE) and name.partition(".")[0] not in _hashes(staying):
                remove(os.path.join(self._folder, name))
        if staying:
            write_json(record_file, {"kept": staying})
            return
        remove(record_file + DRAFT)
        remove(record_file)
        # The folder stays unless it is empty, because an unrecorded file may be the only copy.
        with contextlib.suppress(OSError):
            os.rmdir(self._folder)


def _libraries(entry: Dict[str, Any], engine_path: str = "") -> Dict[str, str]:
    """Returns the hashes of the libraries of a record or a kept engine, by their paths beside the engine."""
    folder = os.path.dirname(engine_path or entry.get("path", ""))
    libraries = dict(entry.get("former_libraries", {}), **entry.get("libraries", {}))
    return {os.path.join(folder, name): sha256 for name, sha256 in libraries.items()}


def _hashes(kept: List[Dict[str, Any]]) -> Set[str]:
    return {sha256 for each in kept for sha256 in [each["sha256"], *each.get("libraries", {}).values()]}


def _hash_of(path: str) -> Optional[str]:
    return None if os.path.islink(path) else sha256_if_readable(path)
