"""Deletes unused files from the boards and from the cache when they exceed a size limit."""

from jetfleet.builders.cache_keys import kept_key
from jetfleet.fleet.lab import Lab
from jetfleet.planning.build_history import BuildHistory
from jetfleet.planning.engine_status import read_cells
from jetfleet.planning.plugin_library import KEY_START
from jetfleet.ssh.agent import protocol
from jetfleet.store.store import Store

BOARD_SPARE_BYTES = 512 << 20
BOARD_MOST_JOBS = 50
CACHE_SPARE_BYTES = 20 << 30


def prune_board(lab: Lab, board_id: str | None, is_short_of_disk: bool = False) -> None:
    """Deletes this lab's old jobs and unused files from a board.

    With `is_short_of_disk`, no spare file stays.
    """
    store = lab.store
    active = store.builds.active_on(board_id)
    file_sets = [
        *(each for model in store.versions_in_use() for each in (model.file_set, model.companion_file_set)),
        *(file.file_set for setup in store.setups.all().values() for file in setup.stored_files),
    ]
    lab.link(board_id).agent().call(
        protocol.Prune(
            lab=store.lab_id,
            folders_in_use=[
                *(file_set.folder_name for file_set in file_sets),
                *(each for build in active for each in build.folders),
            ],
            jobs_in_use=[build.id for build in active],
            spare_bytes=0 if is_short_of_disk else BOARD_SPARE_BYTES,
            most_jobs=BOARD_MOST_JOBS,
        )
    )


def prune_cache(store: Store) -> None:
    """Deletes unused engines from this computer's cache until it fits its size limit."""
    store.drop_finished_scratch()
    # The lock stops a plan from choosing an engine between this check of the builds and the deletion.
    with store.lock("planning"):
        is_over_budget = sum(entry.size for entry in store.cache.all().values()) > CACHE_SPARE_BYTES
        being_copied = {
            build.request.source.sha256 for build in store.builds.active() if build.request.source
        }
        store.cache.prune(_keys_in_use(store) if is_over_budget else (), being_copied, CACHE_SPARE_BYTES)


def _keys_in_use(store: Store) -> set[str | None]:
    """Returns the cache keys of everything that is needed to restore the boards after a reflash."""
    state = store.state()
    history = BuildHistory(state.builds)
    keys = set[str | None](key for key in state.cache if key.startswith(KEY_START))
    for cell in read_cells(state, history):
        keys.add(cell.key)
        if install := history.last_install(cell.board, cell.model.name):
            keys |= {install.engine_key, kept_key(install.engine_sha256 or "")}
    return keys
