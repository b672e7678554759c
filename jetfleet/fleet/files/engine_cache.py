"""Downloads engines and builders' cache files into this computer's cache, and finds them for later builds."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path

from jetfleet.app_log import log
from jetfleet.boards.replies.jobs import JobResult
from jetfleet.boards.replies.values import FileIdentity
from jetfleet.builders.build_record import Build, ExistingEngine
from jetfleet.builders.cache_keys import cache_key, kept_key, recipe_of
from jetfleet.builders.job import CANDIDATE
from jetfleet.errors import BoardError, OfflineError, describe
from jetfleet.fleet.events import Activity, Notice
from jetfleet.fleet.files.job_paths import job_file_path
from jetfleet.fleet.lab import Lab
from jetfleet.models.code import engine_is_code
from jetfleet.models.version import FileSet, ModelFile
from jetfleet.ssh.agent.download import download
from jetfleet.store.store import Store

# A file up to this size uses the main connection. It delays the log less than a second login would.
_SMALL_BYTES = 1 << 20


def fetch_file(lab: Lab, board_id: str | None, path: str, sha256: str, size: int, target: Path) -> None:
    """Downloads a file from a board to `target`, and verifies its hash."""
    link = lab.link(board_id)
    with nullcontext(link.agent()) if size <= _SMALL_BYTES else link.transfer_agent() as agent:
        download(agent, path, sha256, size, target)


def fetch(lab: Lab, board_id: str | None, path: str, key: str, source: ExistingEngine) -> None:
    """Downloads a file from a board into the cache, under `key`."""
    log.debug("Downloading %s (%d bytes) into the cache as %s", path, source.size, key)
    lab.store.cache.receive(key, source, partial(fetch_file, lab, board_id, path, source.sha256, source.size))


def cache_products(
    lab: Lab, build: Build, result: JobResult, product: FileIdentity, reduced_workspace_mb: int | None
) -> None:
    """Caches the engine and the cache files of a successful build. A failure to cache is only a notice."""
    engine = ExistingEngine(
        product["sha256"], product["size"], build.key, build.board, None, reduced_workspace_mb
    )
    _approve_own_engine(lab.store, build, engine.sha256)
    cached = lab.store.cache.all().get(build.key)
    would_be_worse = cached and reduced_workspace_mb and not cached.reduced_workspace_mb
    # A copied engine is missing from the cache if its first check did not finish.
    is_wanted = not would_be_worse if build.is_native else not (cached or build.request.is_recheck)
    key = build.key if is_wanted and build.engine_key == build.key else None
    if build.request.is_rollback and build.engine_key != build.key:
        # It is from another power mode, or of no known version. A sync restores it after a reflash.
        is_of_version = recipe_of(build.engine_key or "") == recipe_of(build.key)
        key = build.engine_key if is_of_version else kept_key(engine.sha256)
    try:
        if build.engine_path and key:
            lab.publish(Activity(build.id, "Fetching the engine into the cache"))
            fetch(lab, build.board_id, build.engine_path, key, engine)
        for file, name in result["caches"].items():
            if made := result["files"].get(file):
                key = cache_key(name, build.model)
                entry = ExistingEngine(made["sha256"], made["size"], key, build.board)
                fetch(lab, build.board_id, job_file_path(lab, build.board_id, build.id, file), key, entry)
    except OfflineError:
        raise
    except (BoardError, OSError) as error:
        lab.publish(Notice(f"The engine of {build.model} on {build.board} was not cached. {describe(error)}"))


def _approve_own_engine(store: Store, build: Build, sha256: str) -> None:
    """Approves an engine that contains executable code, if this computer requested its build."""
    is_own = build.is_native and build.request.desktop == store.database.desktop
    if is_own and engine_is_code(store.models.of_build(build)):
        store.code_approvals.add([sha256])


def engine_file_set(model: str, source: ExistingEngine) -> FileSet:
    return FileSet(model, [ModelFile(CANDIDATE, source.sha256, source.size)])


def cached_file_set(store: Store, model: str, file: str, name: str) -> FileSet | None:
    """Returns the model's cache file with this name, from any board, or else the newest of another model."""
    cached = store.cache.all()
    found = cached.get(cache_key(name, model)) or next(
        (cached[key] for key in cached if key.startswith(name)), None
    )
    if found is None or not store.cache.check(found.sha256):
        return None
    return FileSet(model, [ModelFile(file, found.sha256, found.size)])
