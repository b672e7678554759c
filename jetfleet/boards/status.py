"""The facts that change between scans of a board: its engines, its memory and its running job."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # Commands that contact no board start faster without these imports.
    from jetfleet.boards.replies.engines import InspectedEngine
    from jetfleet.boards.replies.readings import Facts


@dataclass(frozen=True)
class EngineFile:
    """The file at an engine path. The fields from `key` to `comparison` come from its install record."""

    target: str
    sha256: str | None = None
    size: int = 0
    was_installed: bool = False
    key: str | None = None
    job: str | None = None
    lab: str | None = None
    owner: str | None = None
    serial: str | None = None
    # Identifies the inputs that were used to compare its outputs.
    check: str | None = None
    # When its model was last edited, or when its rollback was requested.
    asked_at: float | None = None
    comparison: str | None = None
    # The current hashes of the libraries that were installed beside it, by name. None if they were not read.
    libraries: dict[str, str] | None = None
    # An engine that was built for this path and not installed.
    # It has `sha256`, `size`, `key`, `job`, `lab` and `path`.
    candidate: dict[str, Any] | None = None
    # Whether a library that was installed with it is missing or has changed.
    has_lost_library: bool = False
    # Whether only root may write to the engine path.
    needs_root: bool = False
    # These two come from the install record too.
    companions_key: str | None = None
    # For a canary: identifies the version that was current when it was installed.
    canary_of: str | None = None


@dataclass(frozen=True)
class Status:
    # The store's revision at the time of the scan. A build that ended later has newer information.
    revision: int = 0
    # The key is the engine path as an assignment gives it.
    engines: Mapping[str, EngineFile] = field(default_factory=dict)
    # File hashes by stamp, so that the next scan reads only the files that have changed.
    hashes: dict[str, str] = field(default_factory=dict)
    # When a scan last hashed every file again. That detects files that the storage has corrupted.
    hashed_at: float = 0
    ram_available_mb: int | None = None
    # The largest processes, such as "Xorg (210 MB)".
    memory_holders: list[str] = field(default_factory=list)
    # The `label`, `owner` and `lab` of the job that is running on the board.
    occupant: dict[str, str] | None = None
    # The last result of the stop and start commands of this lab's application.
    application: dict[str, Any] | None = None
    power_modes: dict[str, int] = field(default_factory=dict)
    tools: dict[str, str] = field(default_factory=dict)
    # Whether each Python module and TensorRT plugin is installed. Only those that the scan checked are
    # listed.
    modules: dict[str, bool] = field(default_factory=dict)
    plugins: dict[str, bool] = field(default_factory=dict)
    # The other accounts that can read this account's command lines. Checked only if the lab has a TAO model.
    process_viewers: list[str] = field(default_factory=list)
    # The loader's messages about the libraries that trtexec needs and cannot load.
    loader_errors: list[str] = field(default_factory=list)


def read_status(facts: "Facts", ram_available_mb: int | None) -> Status:
    engines = facts.get("engines") or {}
    files = [facts.get("plugin_library"), *(engine["file"] for engine in engines.values())]
    files += [file for engine in engines.values() for file in engine["libraries"].values()]
    modes = re.findall(
        r"^[ \t]*< *POWER_MODEL +ID=(\d{1,4}) +NAME=(\S+) *>", facts.get("nvpmodel_conf") or "", re.M
    )
    return Status(
        engines={path: read_engine(engine) for path, engine in engines.items()},
        hashes={file["stamp"]: file["sha256"] for file in files if file},
        ram_available_mb=ram_available_mb,
        memory_holders=[
            f"{(process['name'] or '').strip()} ({process['bytes'] >> 20} MB)"
            for process in facts.get("largest_processes") or []
        ],
        occupant=_as_dict(facts.get("occupant")),
        application=_as_dict(facts.get("application")),
        power_modes={name: int(number) for number, name in modes},
        tools=dict(facts.get("tools") or {}),
        modules=dict(facts.get("modules") or {}),
        plugins=dict(facts.get("plugins") or {}),
        process_viewers=list(facts.get("process_viewers") or []),
        loader_errors=list(facts.get("loader_errors") or []),
    )


def _as_dict(part: Mapping[str, object] | None) -> dict[str, Any] | None:
    return None if part is None else dict(part)


def read_engine(inspected: "InspectedEngine") -> EngineFile:
    file, installed = inspected["file"], inspected["installed"]
    libraries = {name: each["sha256"] for name, each in inspected["libraries"].items() if each}
    return EngineFile(
        inspected["target"],
        file["sha256"] if file else None,
        file["size"] if file else 0,
        inspected["was_installed"],
        **installed,
        libraries=libraries,
        needs_root=inspected["needs_root"],
        candidate=_as_dict(inspected["candidate"]),
        has_lost_library=not inspected["recorded_libraries"].items() <= libraries.items(),
    )
