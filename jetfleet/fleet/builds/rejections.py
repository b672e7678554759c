"""Applies the lab's rejections to a build, and passes them on to the boards."""

from dataclasses import asdict

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.builders.cache_keys import platform_of, recipe_of
from jetfleet.builders.rejection import MOST_SHARED, Grounds, Rejection, new_rejection
from jetfleet.fleet.connection.link import rejections_in
from jetfleet.fleet.lab import Lab
from jetfleet.models.version import ModelVersion
from jetfleet.planning.installed import has_contents
from jetfleet.planning.version_choice import content_key
from jetfleet.ssh.agent import protocol
from jetfleet.store.records.rejections import missing_from
from jetfleet.store.store import Store


def share_rejections(lab: Lab, board_id: str | None) -> None:
    """Sends the board the rejections that it lacks. A CI job with an empty data folder learns them there."""
    if newest := lab.store.rejections.all()[:MOST_SHARED]:
        link = lab.link(board_id)
        if missing := missing_from(rejections_in(link.last_inventory()), newest):
            link.agent().call(protocol.AddRejections(lab.store.lab_id, [*map(asdict, missing)]))


def blocking_rejection(store: Store, build: Build, board: Board) -> Rejection | None:
    """Returns the rejection that keeps a sync's build from being installed. It may have come meanwhile."""
    request = build.request
    if request.is_rollback or request.is_forced or not (rejections := store.rejections.in_force(build.model)):
        return None
    model = store.models.of_build(build)
    if _is_in_place(build, board):
        return None
    return next((each for each in rejections if each.applies_to(model, board, build.key)), None)


def rejections_if_unhealthy(store: Store, build: Build, board: Board, model: ModelVersion) -> list[Rejection]:
    """Returns what the board is to reject if its application fails with this build's files."""
    if build.request.is_rollback or _is_in_place(build, board):
        return []
    last = next(iter(store.builds.installs(board.id, build.model)), None)
    had = next(
        (each for each in store.models.versions(build.model) if last and each.number == last.engine_version),
        None,
    )
    # If the version has worked on this board, its new options are at fault, and other kinds of board are not.
    is_new_version = not had or content_key(had) != content_key(model)
    return [new_rejection(Grounds.APPLICATION, model, store.database.now(), board, False, is_new_version)]


def may_be_undone(build: Build, board: Board) -> bool:
    """Returns False if the installed engine is for another stack, so that putting it back is no use."""
    engine = board.status.engines.get(build.request.destination or "")
    return not (engine and engine.key) or platform_of(engine.key) == platform_of(build.key)


def note_install(lab: Lab, build: Build) -> None:
    """Stores the rejections of a rollback, and lifts the board's own for a version that was asked for."""
    store, request = lab.store, build.request
    store.rejections.add(request.rejects)
    is_asked_for = request.is_forced or (request.is_rollback and build.engine_key)
    if is_asked_for and store.rejections.in_force(build.model):
        model, board = store.models.of_build(build), store.boards.get(build.board_id)
        is_of_model = recipe_of(build.engine_key or "") == recipe_of(build.key)
        if is_of_model and store.rejections.lift(
            build.model, lambda each: each.is_from(board) and each.applies_to(model, board, build.key)
        ):
            share_rejections(lab, board.id)


def _is_in_place(build: Build, board: Board) -> bool:
    """Returns whether the board has the build's engine and companion files already."""
    engine = board.status.engines.get(build.request.destination or "")
    return engine is not None and has_contents(engine, recipe_of(build.key), build.request.companions_key)
