"""Checks that an engine may be installed at its path. This runs before the build and before the install."""

import posixpath
from collections.abc import Iterator, Sequence

from jetfleet.boards.board import Board
from jetfleet.boards.replies.engines import Destination, InspectedEngine
from jetfleet.boards.status import read_engine
from jetfleet.builders.build_record import Build
from jetfleet.builders.cache_keys import environment_key, platform_of, recipe, recipe_of
from jetfleet.errors import BoardError, InputError, UnusableBoardError
from jetfleet.fleet import sudo
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.versions import version_for
from jetfleet.fleet.parallel import partition_results
from jetfleet.models.version import ModelVersion, Role
from jetfleet.planning.assignments import assigned_paths, destination, path_taken_text
from jetfleet.planning.installed import is_newer_than_model, newer_engine_text
from jetfleet.planning.lab_state import model_subject
from jetfleet.planning.setup import boards_with_root_hooks
from jetfleet.ssh.agent import protocol
from jetfleet.store.store import Store


def has_other_stack(board: Board, key: str) -> bool:
    """Returns whether the board's module or stack differs from the one in the engine's key."""
    return platform_of(key) != environment_key(board.host).partition("-")[0]


def check_path_is_free(lab: Lab, build: Build, board: Board, model: ModelVersion) -> None:
    """Raises an error if the install would replace another model's file, or a newer engine."""
    store, path, beside = lab.store, build.request.destination or "", model.files_beside_engine
    names = [file.name for file in beside]
    inspected = (
        lab.link(board.id)
        .agent()
        .call(protocol.InspectEngine(path=path, known=board.status.hashes, libraries=names))
    )
    target, folder = inspected["target"], posixpath.dirname(inspected["target"])
    for other, other_path in _other_models(store, board, model):
        if other_path in (path, target):
            raise BoardError(path_taken_text(board.name, other.name, path))
        if other_path in (posixpath.join(folder, name) for name in names):
            raise BoardError(
                f"On {board.name}, a file of {model.name} would replace the engine of {other.name} at "
                f"{other_path}. Rename that file, or put one engine in another folder.",
                "library-conflict",
            )
        for ours, theirs in ((a, b) for a in beside for b in other.files_beside_engine):
            if (
                ours.name == theirs.name
                and ours.sha256 != theirs.sha256
                and posixpath.dirname(other_path) == folder
            ):
                raise BoardError(
                    f"On {board.name}, {other.name} and {model.name} need different versions of {ours.name} "
                    f"in {folder}. Give both models the same file, or put one engine in another folder.",
                    "library-conflict",
                )
    if not build.request.take_over:
        _check_is_not_newer(store, build, board, model, inspected)
        _check_libraries_are_ours(store, board, model, inspected)


def is_change_reverted(lab: Lab, build: Build, board: Board) -> bool:
    """Returns whether the model was changed back to the installed engine's recipe during the build."""
    engine = board.status.engines.get(build.request.destination or "")
    if build.request.is_rollback or not (engine and engine.key) or has_other_stack(board, engine.key):
        return False
    store = lab.store
    try:
        wanted = recipe(version_for(store, store.models.named(build.model), board).resolve())
    except InputError:
        return False
    return recipe_of(engine.key) == wanted and recipe_of(build.key) != wanted


def own_library_hashes(store: Store) -> list[str]:
    """Returns the hashes of the plugin libraries and companion files of every version of every model."""
    versions = store.models.every_version()
    return sorted({file.sha256 for version in versions for file in version.files_beside_engine})


def boards_that_need_root(lab: Lab, boards: Sequence[Board], model: ModelVersion | None) -> list[Board]:
    """Returns the boards on which a job needs root: for the application's commands, or to install `model`."""
    with_hooks = boards_with_root_hooks(boards, lab.store.setups.all())
    assignments = lab.store.assignments.all()

    def is_roots(board: Board) -> bool:
        path = destination(model, board, assignments) if model else "~/"
        if engine := board.status.engines.get(path):
            return engine.needs_root
        request = protocol.InspectEngine(path=path, known=board.status.hashes)
        return not path.startswith("~/") and lab.link(board.id).agent().call(request)["needs_root"]

    # A board that does not answer is reported by its build.
    answers, _ = partition_results([board for board in boards if board not in with_hooks], is_roots)
    return [*with_hooks, *(board for board, answer in answers if answer)]


def require_root_to_install(lab: Lab, board: Board, path: str) -> None:
    """Raises an error, which says why root is needed, if sudo does not work on the board."""
    try:
        sudo.require_root(lab, board)
    except UnusableBoardError:
        raise
    except BoardError as error:
        raise type(error)(
            f"Only root may write to {path} on {board.name}. {error}", "file-permission"
        ) from None


def check_can_replace(board_name: str, found: Destination) -> None:
    """Raises an error if the board cannot replace a file at the engine path."""
    if found["mounted"]:
        raise BoardError(
            f"{found['mounted'][0]} on {board_name} is a mounted file (a bind mount), which cannot be "
            "replaced. Mount its folder instead, or choose another engine path.",
            "file-permission",
        )
    if found["foreign_groups"]:
        path, group = next(iter(found["foreign_groups"].items()))
        raise BoardError(
            f"{path} on {board_name} is readable through its group, {group}. jetfleet's account is not in "
            "that group, so it cannot give a new file the same group. Add the account to the group, or "
            "choose another engine path.",
            "file-permission",
        )


def _other_models(store: Store, board: Board, model: ModelVersion) -> Iterator[tuple[ModelVersion, str]]:
    """Yields each other model that is assigned to the board, with its path as the board resolves it."""
    others = {each.name: each for each in store.models.all() if each.name != model.name}
    for name, path in assigned_paths(board, [*others.values()], store.assignments.of(board)).items():
        engine = board.status.engines.get(path)
        yield others[name], engine.target if engine else path


def _check_is_not_newer(
    store: Store, build: Build, board: Board, model: ModelVersion, inspected: InspectedEngine
) -> None:
    """Raises an error if this lab installed a newer engine that the database does not know about."""
    engine = read_engine(inspected)
    if engine.lab == store.lab_id and engine.job and not store.builds.has(engine.job):
        edited_at = store.edit_times.all().get(model_subject(model.name), 0)
        last_install = next(iter(store.builds.installs(board.id, model.name)), None)
        if is_newer_than_model(engine, model, edited_at, last_install):
            raise BoardError(newer_engine_text(board.name, build.request.destination or "", engine.owner))


def _check_libraries_are_ours(
    store: Store, board: Board, model: ModelVersion, inspected: InspectedEngine
) -> None:
    """Refuses to replace a library that this lab did not install, because other programs may need it."""
    for plugin in model.files_as(Role.PLUGIN):
        file = inspected["libraries"].get(plugin.name)
        # A library that was installed with this engine may be replaced. The old file is kept.
        if not file or plugin.name in inspected["recorded_libraries"]:
            continue
        if file["sha256"] not in (
            plugin.sha256,
            *inspected["former_libraries"].values(),
            *own_library_hashes(store),
        ):
            path = posixpath.join(posixpath.dirname(inspected["target"]), plugin.name)
            raise BoardError(
                f"{path} on {board.name} is not the plugin library of {model.name}, and this lab did not "
                "install it. Use --take-over to replace it and keep the old file, or choose another engine "
                "path.",
                "library-conflict",
            )
