"""All stored data of a lab: in the data folder, or in a team's database and shared folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from jetfleet.app_log import ignoring
from jetfleet.data_folder import data_folder
from jetfleet.errors import JetfleetError
from jetfleet.models.network import ETLT
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import with_assigned_variants
from jetfleet.planning.lab_state import LabState
from jetfleet.store.db.database import Database
from jetfleet.store.db.database_file import DATABASE_FILE
from jetfleet.store.earlier_code import earlier_code
from jetfleet.store.files.file_access import ALONE, Lock, Sharing, delete_folder
from jetfleet.store.files.job_logs import JobLogs
from jetfleet.store.files.lab_files import LabFiles
from jetfleet.store.files.scratch import Scratch
from jetfleet.store.local.approvals import Approvals
from jetfleet.store.local.code_approvals import CodeApprovals
from jetfleet.store.local.logins import Logins
from jetfleet.store.local.team_settings import read_membership
from jetfleet.store.local_database import LocalDatabase
from jetfleet.store.permissions import keep_private
from jetfleet.store.records.assignments import Assignments
from jetfleet.store.records.boards import Boards
from jetfleet.store.records.builds import Builds
from jetfleet.store.records.edit_times import EditTimes
from jetfleet.store.records.engine_cache import Cache
from jetfleet.store.records.history import History
from jetfleet.store.records.models import Models
from jetfleet.store.records.rejections import Rejections
from jetfleet.store.records.setups import Setups

if TYPE_CHECKING:
    from jetfleet.store.files.telemetry import Telemetry


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = data_folder(folder)
        keep_private(self.folder)
        self.membership = read_membership(self.folder)
        self.database, self._sharing = self._open()
        self.database.check = self._check
        # This is the data folder, or a team's shared folder.
        self.files_folder = Path(self.membership.folder) if self.membership else self.folder
        self.boards = Boards(self.database)
        self.models = Models(self.database)
        self.builds = Builds(self.database)
        self.blobs = LabFiles(self.files_folder / "files", self._sharing)
        self.assignments = Assignments(self.database)
        self.rejections = Rejections(self.database)
        self.setups = Setups(self.database, Approvals(self.folder))
        self.edit_times = EditTimes(self.database)
        self.history = History(self.database)
        self.cache = Cache(self.database, self.files_folder / "cache", self._sharing)
        self.logins = Logins(self.folder)
        self.code_approvals = CodeApprovals(self.folder, self.database, is_cache_shared=bool(self.membership))
        # jetfleet must also open a read-only data folder.
        with ignoring(OSError, doing="approving the code of an earlier release"):
            self.code_approvals.upgrade_once(
                partial(earlier_code, self.folder, self.database, bool(self.membership))
            )

    @property
    def lab_id(self) -> str:
        return self.database.lab_id

    def state(self) -> LabState:
        """Returns everything that planning needs to know about the lab."""
        # Read the builds before the cache. An engine is cached before its build ends, so this order misses no
        # engine.
        boards, models, builds = self.boards.all(), self.models.all(), self.builds.all()
        rejections = self.rejections.in_force()
        has_keys = any(model.network.format == ETLT for model in models)
        return LabState(
            lab_id=self.lab_id,
            now=self.database.now(),
            boards=boards,
            models=models,
            builds=builds,
            assignments=self.assignments.all(),
            setups=self.setups.all(),
            cache=self.cache.all(),
            edit_times=self.edit_times.all(),
            canaries=self.models.canaries(),
            rejections=rejections,
            versions=self.models.versions_by_name({each.model for each in rejections}),
            approved_code=self.code_approvals.read(),
            key_viewers=self.logins.key_viewers() if has_keys else {},
        )

    def versions_in_use(self) -> list[ModelVersion]:
        """Returns the current versions and the canaries, also with the options of each assignment."""
        return with_assigned_variants([*self.models.all(), *self.models.canaries()], self.assignments.all())

    def lock(self, purpose: str, thread_local: bool = True) -> Lock:
        """Returns a lock that excludes other threads, other processes and a team's other computers."""
        return self._sharing.lock(self.files_folder / "locks" / purpose, thread_local)

    def files_in_use(self) -> set[str]:
        """Returns the hashes of the files that the models and set-ups use."""
        of_setups = {file.sha256 for setup in self.setups.all().values() for file in setup.stored_files}
        return self.models.hashes_in_use() | of_setups

    @contextmanager
    def changing_files(self) -> Iterator[None]:
        """Wraps a change to models or set-ups, and then deletes the files that the change has left unused.

        Other files that the database does not list are kept, because the database may be an older copy.
        """
        with self.blobs.lock():
            before = self.files_in_use()
            try:
                with self.blobs.marking_new_files():
                    yield
            finally:
                self._check()
                in_use = self.files_in_use()
                self.blobs.mark(before - in_use)
                self.blobs.drop_marked(in_use)

    def job_logs(self, build_id: str) -> JobLogs:
        return JobLogs(self.files_folder / "builds" / build_id, self._sharing)

    def telemetry(self) -> "Telemetry":
        from jetfleet.store.files.telemetry import Telemetry  # NumPy is slow to import.

        return Telemetry(self.files_folder / "telemetry", self._sharing)

    def scratch(self, build_id: str) -> Scratch:
        return Scratch(self.files_folder / "scratch" / build_id, self._sharing)

    def drop_finished_scratch(self) -> None:
        """Deletes the temporary files of the builds that have ended."""
        self._sharing.refuse_links(self.files_folder / "scratch")
        # List the folders before the builds, because a build is recorded before it has a folder.
        folders = list(self.files_folder.glob("scratch/*"))
        active = {build.id for build in self.builds.active()}
        for folder in folders:
            if folder.name not in active:
                delete_folder(folder)

    def _open(self) -> tuple[Database, Sharing]:
        if self.membership is None:
            return LocalDatabase(self.folder / DATABASE_FILE), ALONE
        from jetfleet.store.team.open import open_team

        return open_team(self.membership)

    def _check(self) -> None:
        if read_membership(self.folder) != self.membership:
            raise JetfleetError(
                "This computer joined or left a team while jetfleet was running. Start jetfleet again."
            )
        self._sharing.check()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()
