"""Stage 1 of a build: checks the model and the board, and plans the job."""

from dataclasses import dataclass, field, replace
from functools import partial

from jetfleet.boards.board import Board
from jetfleet.builders.base import BuildContext
from jetfleet.builders.build_record import Build, ExistingEngine
from jetfleet.builders.cache_keys import calibration_name, engine_key, recipe, recipe_of
from jetfleet.builders.job import CALIBRATION_CACHE, Job
from jetfleet.builders.per_board import as_built_in
from jetfleet.builders.registry import builder_for, findings, plan_build, plan_load_test, refusal
from jetfleet.diagnosis.figures import NOT_COMPARED, Figures
from jetfleet.errors import BoardError
from jetfleet.fleet import sudo
from jetfleet.fleet.builds.install_checks import (
    check_can_replace,
    check_path_is_free,
    has_other_stack,
    require_root_to_install,
)
from jetfleet.fleet.builds.validate import (
    validate_destination,
    validate_engine,
    validate_model,
    validate_root_install,
)
from jetfleet.fleet.events import Activity, Notice
from jetfleet.fleet.files.engine_cache import cached_file_set, engine_file_set
from jetfleet.fleet.files.prune import prune_board
from jetfleet.fleet.files.push import is_short, require_room
from jetfleet.fleet.files.repair import repair_files
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.key_viewers import exposure_on
from jetfleet.models.version import FileSet, ModelVersion, Role
from jetfleet.planning.approved_code import made_from
from jetfleet.planning.build_history import BuildHistory
from jetfleet.planning.engine_paths import check_companion_names
from jetfleet.planning.installed import check_key
from jetfleet.planning.setup import Setup, needs_root, setup_of
from jetfleet.ssh.agent import protocol
from jetfleet.store.files.blobs import Blobs

_HELP_TIMEOUT_S = 60


@dataclass(frozen=True)
class Upload:
    """Files that the job needs on the board."""

    # The name in the progress text, such as "model" or "plugins".
    description: str
    file_set: FileSet
    blobs: Blobs
    # Whether the job needs the files in its own folder.
    is_copied_in: bool = False
    # The additional disk space that the job needs, in bytes.
    room_to_build: int = 0


@dataclass
class CheckedBuild:
    """A build that passed its checks, with the information that the later stages need."""

    board: Board
    setup: Setup
    key: str
    job: Job = field(default_factory=lambda: Job([]))
    uploads: list[Upload] = field(default_factory=list)
    engine_path: str | None = None
    # The key of a TAO model.
    secret: str = field(default="", repr=False)
    figures: Figures = field(default_factory=Figures)
    # Identifies the inputs that the engine is compared on.
    check_key: str | None = None
    # The `source` on the board and the `sha256` of each file to install beside the engine, by name.
    libraries: dict[str, dict[str, str]] = field(default_factory=dict)
    # The version that the engine is of. None for an engine of no known version, such as a hand-made one.
    model: ModelVersion | None = None
    # Whether only root may write to the engine path.
    needs_root: bool = False


def check_build(lab: Lab, build: Build) -> CheckedBuild:
    """Checks a build and plans its job. Raises an error for any known problem, before a file is uploaded."""
    return _Checker(lab, build).check()


def help_output(lab: Lab, board: Board, arguments: list[str]) -> str:
    """Runs a short command on the board, such as `trtexec --help`, and returns its output."""
    return lab.link(board.id).agent().call(protocol.OutputOf(arguments, _HELP_TIMEOUT_S)) or ""


class _Checker:
    def __init__(self, lab: Lab, build: Build) -> None:
        self._lab = lab
        self._build = build
        self._link = lab.link(build.board_id)
        lab.publish(Activity(build.id, "Checking the board"))
        # A new engine needs a fresh scan, because its workspace size depends on the free memory.
        self._inventory = self._link.scan() if build.is_native else self._link.last_inventory()
        self._model = lab.store.models.of_build(build)
        stored = lab.store.boards.get(build.board_id)
        # The job runs these tools, so their paths come from the board. A teammate can edit the database.
        self._board = replace(stored, status=replace(stored.status, tools=self._inventory.status.tools))
        key = engine_key(self._model.resolve(), self._board.host) if build.is_native else build.key
        self._checked = CheckedBuild(self._board, setup_of(self._board, lab.store.setups.all()), key)

    def check(self) -> CheckedBuild:
        if problem := self._checked.setup.why_hooks_may_not_run(self._board.name):
            raise BoardError(problem)
        source = self._build.request.source
        self._checked.job = self._load_test(source) if source else self._native_build()
        return self._checked

    def _native_build(self) -> Job:
        """Plans a job that builds a new engine on the board."""
        lab, model, store = self._lab, self._model, self._lab.store
        self._check_model(model)
        if exposure := exposure_on(lab, model, self._board):
            raise BoardError(exposure.refusal)
        self._checked.secret = lab.model_keys.for_build(model)
        # An engine is rarely larger than its model.
        self._check_board(model, engine_bytes=model.size)
        self._checked.uploads.append(Upload("model", model.file_set, store.blobs, room_to_build=model.size))
        job = plan_build(replace(self._prepare_context(model), calibration_data=self._calibration_data()))
        for file, name in job.caches.items():
            is_shared = self._build.request.shares_timings or file == CALIBRATION_CACHE
            if is_shared and (cached := cached_file_set(store, model.name, file, name)):
                self._checked.uploads.append(Upload(file.replace(".", " "), cached, store.cache.files, True))
        memory_warning = BuildHistory(store.builds.passed(model.name)).memory_warning(
            self._board, model.name, self._checked.setup
        )
        for finding in findings(model.resolve(), self._board.host):
            lab.publish(Notice(finding.text))
        if memory_warning:
            lab.publish(Notice(memory_warning))
        return job

    def _load_test(self, source: ExistingEngine) -> Job:
        """Plans a job that tests an existing engine, such as a twin's copy or an engine for a rollback."""
        store, board = self._lab.store, self._board
        if has_other_stack(board, self._checked.key):
            raise BoardError(f"The stack of {board.name} has changed since this was planned. Sync again.")
        is_of_build = recipe_of(source.key or "") == recipe(self._model.resolve())
        # A rollback that the first release queued names the current version, and not that of its engine.
        origin = self._model if is_of_build else made_from(source, store.models.versions(self._model.name))
        model = origin or self._model
        self._check_model(model, only_tools=origin is None)
        validate_engine(store, self._link.agent(), model, self._build.request)
        self._check_board(model, source.size)
        job = plan_load_test(self._prepare_context(model, is_foreign=origin is None))
        if source.kept_path:
            return replace(
                job, inputs={job.product: source.kept_path}, hashes={source.kept_path: source.sha256}
            )
        store.cache.touch(source.sha256)
        file_set = engine_file_set(self._model.name, source)
        self._checked.uploads.append(Upload("engine", file_set, store.cache.files, True, source.size))
        return job

    def _check_model(self, model: ModelVersion, only_tools: bool = False) -> None:
        """Raises an error if the model cannot work on the board.

        With `only_tools`, only a missing tool counts.
        """
        validate_model(self._lab.store, model)
        found = refusal(model.resolve(), self._board.host, self._build.is_native)
        if found and (found.cause == "tool-missing" or not only_tools):
            raise found.error

    def _prepare_context(self, model: ModelVersion, is_foreign: bool = False) -> BuildContext:
        """Prepares the test inputs and the plugins, and returns what the builder needs to plan the job.

        `is_foreign` means that the engine was not built from any version of this model.
        """
        # This module imports NumPy, which is slow.
        from jetfleet.fleet.builds.prepare_inputs import TestInputs, prepare_test_inputs

        store, board, builder = self._lab.store, self._board, builder_for(model.resolve(), self._board.host)
        scratch = store.scratch(self._build.id)
        # This computer reads these files, so they are checked now. Other files are checked on upload.
        repair_files(self._lab, model.name, model.files_as(Role.SAMPLES, Role.CALIBRATION_DATA))
        self._lab.publish(Activity(self._build.id, "Computing the expected outputs"))
        inputs = (
            TestInputs(why_none="the engine was not built from this model")
            if is_foreign
            else prepare_test_inputs(self._lab, self._build, model, board, builder)
        )
        self._checked.uploads += [
            Upload("plugins", model.plugin_file_set, store.blobs),
            Upload("inputs", FileSet(model.name, inputs.files), scratch.files(), is_copied_in=True),
        ]
        built = as_built_in(board.host, model.resolve())
        engine_figures = Figures(
            builder.name,
            built.engine_precision,
            builder.device(built, board.host),
            built.batch,
            built.timing_only,
        )
        self._checked.figures = replace(
            Figures() if is_foreign else engine_figures,
            jetpack=board.stack.jetpack,
            tensorrt=board.stack.tensorrt,
            power_mode=board.hardware.power_mode,
            comparison=NOT_COMPARED if inputs.why_none else None,
            comparison_detail=inputs.why_none,
        )
        context = BuildContext(
            model.resolve(),
            board.host,
            self._inventory.models_folder,
            board.status.ram_available_mb,
            partial(help_output, self._lab, board),
            inputs.count,
            None,
            is_foreign,
        )
        self._checked.check_key = check_key(model)
        self._checked.model = None if is_foreign else model
        companions = FileSet(model.name, []) if is_foreign else model.companion_file_set
        self._checked.uploads.append(Upload("companion files", companions, store.blobs))
        self._checked.libraries = {
            file.name: {"source": path, "sha256": file.sha256}
            for role, files in ((Role.PLUGIN, model.plugin_file_set), (Role.COMPANION, companions))
            for file, path in zip(files.files, context.paths(role, files), strict=True)
        }
        return context

    def _calibration_data(self) -> FileSet | None:
        """Prepares the calibration batches.

        Returns None if there is no data, or if a calibration is cached.
        """
        from jetfleet.fleet.builds.prepare_inputs import prepare_calibration_data

        store, model, board = self._lab.store, self._model, self._board
        if not as_built_in(board.host, model.resolve()).file_as(Role.CALIBRATION_DATA) or cached_file_set(
            store, model.name, CALIBRATION_CACHE, calibration_name(model.resolve(), board.host)
        ):
            return None
        self._lab.publish(Activity(self._build.id, "Preparing the calibration data"))
        scratch = store.scratch(self._build.id)
        file_set = prepare_calibration_data(
            store, scratch, model, board, builder_for(model.resolve(), board.host)
        )
        self._checked.uploads.append(Upload("calibration data", file_set, scratch.files()))
        return file_set

    def _check_board(self, model: ModelVersion, engine_bytes: int) -> None:
        """Checks that the engine can be installed at its path, and that sudo works if the job needs it."""
        request = self._build.request
        if request.destination:
            validate_destination(self._link.agent(), request.destination)
            check_companion_names(model, request.destination)
            query = protocol.CheckDestination(
                path=request.destination,
                lab=self._lab.store.lab_id,
                take_over=request.take_over,
                known=self._board.status.hashes,
                libraries=[file.name for file in model.files_beside_engine],
            )
            found = self._link.agent().call(query)
            check_can_replace(self._board.name, found)
            check_path_is_free(self._lab, self._build, self._board, model)
            self._checked.engine_path, self._checked.needs_root = found["path"], found["needs_root"]
            if found["needs_root"]:
                validate_root_install(model, self._board.name, found["path"])
            if is_short(engine_bytes, found["free_bytes"]):
                prune_board(self._lab, self._board.id, is_short_of_disk=True)
                found = self._link.agent().call(query)
            require_room(self._board.name, found["path"], engine_bytes, found["free_bytes"])
        if self._checked.needs_root:
            require_root_to_install(self._lab, self._board, self._checked.engine_path or "")
        elif needs_root(self._checked.setup.stop_start_hooks()):
            sudo.require_root(self._lab, self._board)
