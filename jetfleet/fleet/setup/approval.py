"""Shows the set-ups and model code that came from a lab file or a teammate, and records their approval."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from jetfleet.app_log import log, log_ignored
from jetfleet.models.code import ARGUMENT, COMPANION_FILE, NEO_ARCHIVE, PLUGIN_LIBRARY, Code, code_in
from jetfleet.models.version import ModelFile, ModelVersion, digest
from jetfleet.planning.setup import Setup, SetupFile
from jetfleet.planning.setup_changes import run_text
from jetfleet.store.store import Store
from jetfleet.text import size_text

_LARGEST_SHOWN_BYTES = 32 << 10
_CODE_LENGTH = 32
_WHEN_RUN = {
    "stop_command": "Before each build",
    "start_command": "After each build and install",
    "health_command": "To check the application's health",
    "log_command": "To read the application's log after a failure",
}
_CODE_HEADINGS = {
    COMPANION_FILE: "Install this file beside the engine, as root if necessary:",
    PLUGIN_LIBRARY: "Load this plugin library in each build and test, and install it beside the engine:",
    NEO_ARCHIVE: "Run the compiled code in this Neo archive, and install the archive:",
    ARGUMENT: "Pass this argument to trtexec, which then loads or runs the file that it names:",
}


@dataclass(frozen=True)
class Proposal:
    """What is waiting for approval on this computer, with the lines that show it to the user."""

    # The set-ups that `lines` describes, by target.
    setups: dict[str, Setup]
    lines: list[str]
    # A hash of all the lab's set-ups and the code in its models. It is the same on every computer.
    code: str
    # The hashes of the models' code that the lines show.
    model_code: frozenset[str] = frozenset()
    # The model version that the proposal covers, or None if it covers the whole lab.
    version: ModelVersion | None = None

    @property
    def command(self) -> list[str]:
        """The arguments of the jetfleet command that approves exactly this proposal."""
        which = ["--model", self.version.name, "--version", str(self.version.number)] if self.version else []
        return ["setup", "approve", *which, "--code", self.code]


def proposal(store: Store) -> Proposal:
    """Returns what needs approval in all set-ups and in the current version and the canary of every model."""
    boards, setups, lines = store.boards.all(), store.setups.all(), []
    names = {board.id: board.name for board in boards}
    waiting = {target: setup for target, setup in setups.items() if setup.unapproved}
    for target in sorted(waiting, key=lambda target: names.get(target, target)):
        covered = ", ".join(board.name for board in boards if target in board.targets) or "no board"
        title = names.get(target) or f"{target} (now {covered})"
        lines.append(f"On {title}:")
        for item in waiting[target].unapproved:
            lines += (f"  {line}" for line in _item_lines(store, waiting[target], item))
    hashes = {names.get(target, target): setup.hashes() for target, setup in setups.items()}
    of_setups, models = {name: items for name, items in hashes.items() if items}, store.versions_in_use()
    # CI jobs store the approval code in their settings. To keep it valid, a lab whose models contain no code
    # gets a hash of only the set-ups.
    code = _code([of_setups, of_models] if (of_models := _code_hashes(models)) else of_setups)
    model_lines, model_code = _unapproved_code(store, models)
    return Proposal(waiting, [*map(_visible, lines + model_lines)], code, model_code)


def version_proposal(store: Store, version: ModelVersion) -> Proposal:
    """Returns what needs approval in one model version, such as the version that a rollback would run."""
    lines, model_code = _unapproved_code(store, [version])
    return Proposal({}, [*map(_visible, lines)], _code(_code_hashes([version])), model_code, version)


def approve(store: Store, shown: Proposal) -> None:
    log.debug("Approving %d set-ups and %d items of model code", len(shown.setups), len(shown.model_code))
    store.setups.approve({target: replace(setup, unapproved=()) for target, setup in shown.setups.items()})
    store.code_approvals.add(shown.model_code)


def _code(hashes: object) -> str:
    return digest(hashes)[:_CODE_LENGTH]


def _code_hashes(models: Iterable[ModelVersion]) -> list[str]:
    return sorted({code.hash for model in models for code in code_in(model)})


def _unapproved_code(store: Store, models: Iterable[ModelVersion]) -> tuple[list[str], frozenset[str]]:
    """Returns the lines that show the models' unapproved code, and the hashes of that code."""
    approved, lines, hashes = store.code_approvals.read(), [], set[str]()
    for model in models:
        if waiting := [code for code in approved.waiting_in(model) if code.hash not in hashes]:
            lines.append(f"For version {model.number} of the model {model.name}:")
            lines += (f"  {line}" for code in waiting for line in _code_lines(store, code))
            hashes |= {code.hash for code in waiting}
    return lines, frozenset(hashes)


def _code_lines(store: Store, code: Code) -> Iterator[str]:
    yield _CODE_HEADINGS[code.kind]
    if (file := code.file) and code.kind == COMPANION_FILE:
        yield from _file_lines(store, SetupFile(file.name, file.sha256, file.size, 0o644))
    elif file:
        yield _file_title(file)
        yield f"  Examine it at {store.blobs.path(file.sha256)}"
    else:
        yield from _quoted(code.text)


def _item_lines(store: Store, setup: Setup, item: str) -> Iterator[str]:
    if file := setup.files.get(item):
        yield f"Put a file at {item}, with mode {file.mode:o}, as root if necessary:"
        yield from _file_lines(store, file)
    elif item in _WHEN_RUN:
        command = getattr(setup, item)
        yield f"{_WHEN_RUN[item]}, {run_text(command)}:"
        yield from _quoted(command)
    elif item in ("oss_plugins", "cmake"):
        yield (
            "Compile these sources (or use this computer's earlier build of them), and replace TensorRT's "
            "plugin library with the result, as root:"
            if item == "oss_plugins"
            else "Run this CMake to compile the plugin library:"
        )
        yield from _file_lines(store, getattr(setup, item).file)
    else:
        yield {
            "power_mode": f"Set the power mode {setup.power_mode}, as root",
            "jetson_clocks": "Pin the clocks with jetson_clocks, as root",
            "swap_mb": f"Make a swap file of {setup.swap_mb} MB and list it in /etc/fstab, as root",
            "stop_desktop": "Stop the board's desktop during each build, as root",
        }[item]


def _file_title(file: SetupFile | ModelFile) -> str:
    return f"  {file.name}, {size_text(file.size)}, SHA-256 {file.sha256}"


def _file_lines(store: Store, file: SetupFile) -> Iterator[str]:
    yield _file_title(file)
    # The content of a private file must not appear in a CI job's log.
    text = None if file.is_private else _text_of(store, file)
    if text is None:
        yield f"The file is private, large or binary. Examine it at {store.blobs.path(file.sha256)}"
    else:
        yield from _quoted(text.removesuffix("\n"))


def _text_of(store: Store, file: SetupFile) -> str | None:
    """Returns the file's text, or None if the file is missing, large, binary or does not match its hash."""
    try:
        with store.blobs.path(file.sha256).open("rb") as stored:
            content = stored.read(_LARGEST_SHOWN_BYTES)
        return content.decode() if hashlib.sha256(content).hexdigest() == file.sha256 else None
    except (FileNotFoundError, UnicodeDecodeError) as error:
        log_ignored(error, f"reading {file.name} as text")
        return None


def _quoted(text: str) -> list[str]:
    return [f"  | {line}" for line in text.split("\n")]


def _visible(line: str) -> str:
    """Escapes the characters that could hide or reorder other characters."""
    return "".join(each if each.isprintable() or each == "\t" else ascii(each)[1:-1] for each in line)
