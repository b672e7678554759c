"""Checks a board for a build, and sends it what the job needs."""

import shlex
from dataclasses import replace
from functools import partial

from jetfleet.builders import trtexec
from jetfleet.builders.build import Build, Source
from jetfleet.builders.job import TIMING_CACHE, Job
from jetfleet.builders.keys import engine_key, platform_of, recipe, recipe_of
from jetfleet.builders.trtexec_flags import flags_in_help, known_flags
from jetfleet.errors import BoardError
from jetfleet.fleet import sudo
from jetfleet.fleet.caching import engine_parcel, timings_parcel
from jetfleet.fleet.events import Activity, Notice, Transfer
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.prune import prune_board
from jetfleet.fleet.push import Push, is_short, require_room
from jetfleet.models.version import Parcel
from jetfleet.planning.experience import Experience
from jetfleet.planning.setup import needs_root, setup_of
from jetfleet.store.blobs import Blobs
from jetfleet.text import size_text

_HELP_TIMEOUT_S = 60


class BuildEndedError(Exception):
    """It was cancelled while its files were on the way."""


class Preparation:
    """Everything that can be refused is refused before a byte is sent."""

    def __init__(self, lab: Lab, build: Build) -> None:
        self._lab = lab
        self._build = build
        self._link = lab.link(build.board_id)
        lab.publish(Activity(build.id, "Checking the board"))
        # A build's workspace is fitted to the memory that is free now.
        self._inventory = self._link.scan() if build.is_native else self._link.last_inventory()
        self._model = lab.store.models.named(build.model, build.model_version)
        self.board = lab.store.boards.get(build.board_id)
        self.key = engine_key(self._model, self.board) if build.is_native else build.key
        self.setup = setup_of(self.board, lab.store.setups.all())
        self.engine_path: str | None = None

    def job(self) -> Job:
        source = self._build.request.source
        tool = trtexec.find_trtexec(self.board.name, self._inventory.stack, self._inventory.status.tools)
        return self._load_test(tool, source) if source else self._native_build(tool)

    def _native_build(self, tool: str) -> Job:
        lab, model = self._lab, self._model
        job = trtexec.plan_job(self.board.name, model, self._inventory, self._flags(tool))
        # An engine is about as large as its model at most.
        self._check_board(engine_bytes=model.size)
        earlier = Experience(lab.store.builds.passed(model.name))
        if warning := earlier.memory_warning(self.board, model.name, self.setup):
            lab.publish(Notice(warning))
        self._send("model", model.parcel, lab.store.blobs, room_to_build=model.size)
        if (
            job.caches
            and self._build.request.shares_timings
            and (timings := timings_parcel(lab, model, self.key))
        ):
            return replace(
                job, inputs={TIMING_CACHE: self._send("timing cache", timings, lab.store.cache.files)}
            )
        return job

    def _load_test(self, tool: str, source: Source) -> Job:
        store, board = self._lab.store, self.board
        if platform_of(self.key) != platform_of(engine_key(self._model, board)):
            raise BoardError(f"The stack of {board.name} has changed since this was planned; sync again.")
        self._check_board(source.size)
        path = source.kept_path
        if path is None:
            store.cache.touch(source.sha256)
            path = self._send(
                "engine", engine_parcel(self._model.name, source), store.cache.files, source.size
            )
        versions = store.models.versions(self._model.name)
        made_from = next((each for each in versions if recipe(each) == recipe_of(source.key or "")), None)
        return trtexec.plan_load_test(tool, made_from or self._model, path, is_of_model=made_from is not None)

    def _check_board(self, engine_bytes: int) -> None:
        request = self._build.request
        if request.destination:
            owner = {
                "lab": self._lab.store.lab_id,
                "take_over": request.take_over,
                "known": self.board.status.hashes,
            }
            check = partial(self._link.agent().call, "check_destination", path=request.destination, **owner)
            found = check()
            self.engine_path = found["path"]
            if is_short(engine_bytes, found["free_bytes"]):
                prune_board(self._lab, self.board.id, is_short_of_disk=True)
                found = check()
            require_room(self.board.name, found["path"], engine_bytes, found["free_bytes"])
        if needs_root(self.setup.pauses()):
            sudo.require_root(self._lab, self.board)

    def _send(self, what: str, parcel: Parcel, blobs: Blobs, room_to_build: int = 0) -> str:
        lab, build = self._lab, self._build

        def on_progress(transfer: Transfer) -> None:
            if not lab.store.builds.get(build.id).is_active:
                raise BuildEndedError
            lab.publish(transfer)
            sent = f"{size_text(transfer.sent)} of {size_text(transfer.total)}"
            lab.publish(Activity(build.id, f"Sending the {what}: {sent}"))

        return Push(lab, parcel, self.board, on_progress, blobs).attempt(room_to_build).path

    def _flags(self, tool: str) -> frozenset[str]:
        if flags := known_flags(self._inventory.stack.tensorrt):
            return flags
        help_text = self._link.agent().call("output_of", arguments=[tool, "--help"], timeout=_HELP_TIMEOUT_S)
        flags = flags_in_help(help_text or "")
        if not {"--onnx", "--saveEngine", "--loadEngine"} <= flags:
            raise BoardError(
                f"The trtexec on {self.board.name} did not list its options; "
                f"run `{shlex.quote(tool)} --help` there."
            )
        return flags
