"""Validates a build's model, engine and engine path again, just before its job starts.

They come from the database, which any member of a team can edit.
"""

from jetfleet.builders.build_record import Request
from jetfleet.builders.registry import usual_builder
from jetfleet.errors import BoardError
from jetfleet.models.code import engine_is_code
from jetfleet.models.version import ModelVersion, Role
from jetfleet.planning.engine_paths import checked_engine_path, is_named_as_engine
from jetfleet.ssh.agent import protocol
from jetfleet.ssh.agent.client import AgentClient
from jetfleet.store.db.validate_names import edited_error
from jetfleet.store.store import Store
from jetfleet.text import command_text

# An engine, a library or an archive always has a zero byte within this many bytes.
_SNIFFED_BYTES = 4096


class ApprovalNeededError(BoardError):
    """A version of a model has code that the user has not approved."""

    def __init__(self, message: str, version: ModelVersion) -> None:
        super().__init__(message)
        self.version = version


def validate_model(store: Store, model: ModelVersion) -> None:
    """Raises an error if the model's options or plugin names are invalid, or its code is not approved."""
    model.options.check()
    usual_builder(model.resolve()).check_options(model.resolve())
    for file in model.files_as(Role.PLUGIN):
        # LD_PRELOAD would split such a name, and load a different library.
        if set(file.name) & set(" :/"):
            raise BoardError(str(edited_error(file.name, "the name of a plugin library")))
    if problem := store.code_approvals.read().objection(model):
        raise ApprovalNeededError(problem, model)


def validate_engine(store: Store, agent: AgentClient, model: ModelVersion, request: Request) -> None:
    """Refuses an engine that contains code, unless this computer built it or the board already has it."""
    source = request.source
    if source is None or store.code_approvals.read().allows_engine(model, source.sha256):
        return
    if request.destination and source.kept_path:
        # Whoever put it on the board can already log in. Ask the board, because the database can be edited.
        inspected = agent.call(protocol.InspectEngine(path=request.destination, known={}))
        on_board = filter(None, [inspected["file"], inspected["candidate"], *inspected["kept"]])
        if source.sha256 in (engine["sha256"] for engine in on_board):
            return
    raise BoardError(
        f"This engine of {model.name} contains code, and this computer did not build it. jetfleet does not "
        f"run it with your login. Build a new engine with {command_text('build', model.name, agent.board)}."
    )


def validate_destination(agent: AgentClient, path: str) -> None:
    """Refuses an engine path at which the board has a script or a text file.

    The file's content is checked, because a name such as `start` does not show what the file is.
    """
    if is_named_as_engine(checked_engine_path(path)):
        return
    inspected = agent.call(protocol.InspectEngine(path=path, known={}))
    if inspected["file"] and not inspected["installed"]["lab"]:
        _, start = agent.wait(
            agent.send(protocol.ReadChunk(path=inspected["target"], offset=0, size=_SNIFFED_BYTES))
        )
        if start.startswith(b"#!") or (start and b"\0" not in start):
            raise BoardError(
                f"{path} on {agent.board} is a script or a text file, not an engine. Choose another engine "
                "path, or move that file."
            )


def validate_root_install(model: ModelVersion, board_name: str, path: str) -> None:
    """Refuses to write as root to a file that is not named as an engine, unless it is approved code."""
    if not (is_named_as_engine(path) or engine_is_code(model)):
        raise BoardError(
            f"Only root may write to {path} on {board_name}, and jetfleet installs as root only to a name "
            "that "
            "ends with .engine, .plan or .trt. Choose such a name, or let the account write to the folder.",
            "file-permission",
        )
