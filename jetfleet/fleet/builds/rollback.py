"""Rolls back to an engine that an install replaced. The engine is tested again before it is installed."""

from jetfleet.boards.board import Board
from jetfleet.boards.status import read_engine
from jetfleet.builders.build_record import Build, ExistingEngine, Request, Run
from jetfleet.builders.cache_keys import engine_key
from jetfleet.errors import BoardError
from jetfleet.fleet.builds.validate import validate_engine, validate_model
from jetfleet.fleet.lab import Lab
from jetfleet.messages.runs import rollback_title
from jetfleet.models.version import ModelVersion
from jetfleet.planning.approved_code import made_from
from jetfleet.planning.assignments import destination
from jetfleet.planning.build_history import cached_earlier_engine
from jetfleet.ssh.agent import protocol


def kept_engines(lab: Lab, model: ModelVersion, board: Board) -> list[ExistingEngine]:
    """Returns the engines that a rollback can choose from, most recently replaced first.

    The last one may come from the cache, if the board has lost it, for example in a reflash.
    """
    link, path = lab.link(board.id), destination(model, board, lab.store.assignments.all())
    inspected = link.agent().call(protocol.InspectEngine(path=path, known=link.scan().status.hashes))
    in_place = read_engine(inspected).sha256
    installs = {build.id: build for build in lab.store.builds.installs(board.id, model.name)}
    on_board = []
    for kept in inspected["kept"]:
        if kept["sha256"] != in_place:
            build = installs.get(kept["job"] or "")
            engine = ExistingEngine(
                kept["sha256"],
                kept["size"],
                kept["key"],
                model_version=build.engine_version if build else None,
                reduced_workspace_mb=build.reduced_workspace_mb if build else None,
                kept_path=kept["path"],
            )
            on_board.append(engine)
    last = next(iter(installs.values()), None)
    cached = last and cached_earlier_engine(
        lab.store.cache.all(), last, engine_key(model.resolve(), lab.store.boards.get(board.id).host)
    )
    if cached and cached.sha256 not in [in_place, *(each.sha256 for each in on_board)]:
        return [*on_board, cached]
    return on_board


def record_rollback(
    lab: Lab,
    model: ModelVersion,
    board: Board,
    hash_start: str = "",
    take_over: bool = False,
    run: Run | None = None,
) -> Build:
    """Adds a build that installs the most recently replaced engine whose hash starts with `hash_start`."""
    chosen = [each for each in kept_engines(lab, model, board) if each.sha256.startswith(hash_start.lower())]
    if not chosen:
        which = f"with the hash {hash_start} " if hash_start else ""
        raise BoardError(f"{board.name} keeps no earlier engine of {model.name} {which}to roll back to.")
    path = destination(model, board, lab.store.assignments.all())
    run = run or Run(rollback_title([model.name]))
    request = Request(path, take_over, source=chosen[0], is_rollback=True, run=run)
    # The check stage repeats these checks. An error here avoids recording a failed build.
    version = made_from(chosen[0], lab.store.models.versions(model.name)) or model
    validate_model(lab.store, version)
    validate_engine(lab.store, lab.link(board.id).agent(), version, request)
    return lab.store.builds.open(lab.store.boards.get(board.id), model, request)
