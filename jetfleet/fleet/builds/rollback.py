"""Rolls a board back to an earlier engine. The engine is tested again before it is installed."""

from collections.abc import Sequence
from dataclasses import replace

from jetfleet.builders.build_record import Build, Request, Run
from jetfleet.builders.cache_keys import companions_key, recipe, version_key
from jetfleet.builders.rejection import Grounds, Rejection, new_rejection
from jetfleet.errors import BoardError
from jetfleet.fleet.builds.earlier_engines import EarlierEngine, WayBack
from jetfleet.fleet.builds.validate import validate_engine, validate_model
from jetfleet.fleet.files.engine_cache import fetch
from jetfleet.fleet.lab import Lab
from jetfleet.messages.runs import rollback_title
from jetfleet.models.assigned import with_options
from jetfleet.text import command_text


def already_back(ways: Sequence[WayBack], version: int | None) -> list[WayBack]:
    """Returns the boards that a rollback of all these boards leaves as they are.

    They have the version that was asked for, or an earlier one than others among these boards.
    """
    if version is not None:
        return [way for way in ways if way.installed and way.installed.number == version]
    # A board with no engine of this lab has no version to compare, but it has not been rolled back either.
    newest = max((way.position for way in ways if way.installed), default=0)
    furthest = max((way.position for way in ways), default=0)
    return [
        way
        for way in ways
        if way.position < (furthest if way.is_held_back else newest if way.installed else 0)
    ]


def record_rollback(
    lab: Lab,
    way: WayBack,
    hash_start: str = "",
    version: int | None = None,
    take_over: bool = False,
    run: Run | None = None,
) -> Build:
    """Adds a build that installs an earlier engine: that of `version`, that of the hash, or the default."""
    earlier, board = _chosen(way, hash_start.lower(), version), way.board
    model = earlier.model or way.wanted
    if version not in (None, model.number):
        # Both versions have this engine, and the build names the one that was asked for.
        model = with_options(lab.store.models.named(model.name, version), model.own_options)
        source = replace(earlier.source, model_version=version) if earlier.source else None
        earlier = replace(earlier, model=model, source=source)
    run = run or Run(rollback_title([model.name]))
    rejects = _rejections(way, earlier, lab.store.database.now())
    request = Request(way.path, take_over, source=earlier.source, is_rollback=True, run=run, rejects=rejects)
    # The check stage repeats these checks. An error here avoids recording a failed build.
    validate_model(lab.store, model)
    validate_engine(lab.store, lab.link(board.id).agent(), model, request)
    if earlier.twin and earlier.twin_path and earlier.source:
        fetch(lab, earlier.twin.id, earlier.twin_path, earlier.source.key or "", earlier.source)
    return lab.store.builds.open(board, model, request)


def _chosen(way: WayBack, hash_start: str, version: int | None) -> EarlierEngine:
    name, board = way.wanted.name, way.board.name
    choices = way.choices if hash_start or version is not None else [*filter(None, [way.default])]
    for each in choices:
        has_hash = (each.source.sha256 if each.source else "").startswith(hash_start)
        if has_hash and (version is None or version in each.numbers):
            return each
    listing = f"{command_text('rollback', name, board, '--list')} shows the choices."
    if version is not None and not hash_start:
        if version >= way.position:
            has = f"has version {way.installed.number}" if way.installed else "has never had it"
            forward = command_text("model", "promote", name, "--version", str(version))
            raise BoardError(
                f"A rollback only goes back, so it cannot put version {version} of {name} on {board}, which "
                f"{has}. To go forward, run {forward} and sync."
            )
        raise BoardError(
            f"Version {version} of {name} has the same engine and files as {board} has now, or does not fit "
            f"the board's options. {listing}"
        )
    if hash_start:
        raise BoardError(f"{board} has no earlier engine of {name} with the hash {hash_start}. {listing}")
    if way.choices:
        raise BoardError(f"Every earlier version of {name} has been rejected on {board}. {listing}")
    raise BoardError(f"{board} has no earlier engine of {name} to roll back to.")


def _rejections(way: WayBack, earlier: EarlierEngine, now: float) -> list[Rejection]:
    """Rejects all that the rollback passes over, so that no sync puts it on the board or its twins."""
    good, rejections = earlier.model, []
    for bad in way.passed_over(earlier):
        # Only what differs from the restored engine is bad: the model, its companion files, or the options.
        has_other_engine = not good or recipe(bad.resolve()) != recipe(good.resolve())
        has_other_model = not good or version_key(bad) != version_key(good)
        has_other_files = not good or companions_key(bad) != companions_key(good)
        rejection = new_rejection(
            *(Grounds.ROLLBACK, bad, now, way.board),
            with_any_companions=has_other_engine and (has_other_model or not has_other_files),
            with_any_options=has_other_model or has_other_files,
        )
        rejections.append(rejection)
    return rejections
