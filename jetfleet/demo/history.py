"""Gives the simulated lab a past: earlier versions with their builds and results, and an hour of readings.

The builds really run, on boards that are sped up. Their records are then dated back and slowed down again.
"""

import math
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from jetfleet.api.lab_api import LabApi
from jetfleet.boards.telemetry.series import Series
from jetfleet.boards.telemetry.tegrastats import parse_samples
from jetfleet.builders.build_record import Build
from jetfleet.demo.sample_models import write_large_model, write_retrained_detector
from jetfleet.demo.simulated_board import SimulatedBoard
from jetfleet.demo.tools.tegrastats import Readings
from jetfleet.diagnosis.figures import Figures
from jetfleet.store.codec import encode
from jetfleet.store.db import tables
from jetfleet.store.store import Store

# Takes a sentence about the current step, and the share of the work that is done.
Report = Callable[[str, float], None]

_DAY_S = 86400
_SPEED = 40
_READINGS_S, _READING_EVERY_S = 3600, 4
# The application of a simulated board works for part of every ten minutes.
_APPLICATION_CYCLE_S, _APPLICATION_MB = 600, 700
_TIME = re.compile(rb"^\d+\.\d+", re.MULTILINE)


def add_history(lab: LabApi, boards: Mapping[str, SimulatedBoard], folder: Path, report: Report) -> None:
    """Builds two versions on the boards, and leaves work for a rebuild. New models go into `folder`."""
    for board in boards.values():
        board.change_settings(speed=_SPEED)
    report("Building last week's detector in FP32…", 0.1)
    lab.sync([*boards], models=["detector"])
    _date_back(lab.store, boards, 4 * _DAY_S)
    report("Building it again in FP16, and a classifier…", 0.4)
    lab.add_model(name="detector", precision="fp16")
    lab.sync([*boards])
    _date_back(lab.store, boards, 2 * _DAY_S + 3 * 3600)
    report("Recording an hour of readings…", 0.9)
    for name, board in boards.items():
        board.change_settings(speed=1)
        record = lab.store.boards.named(name)
        lab.store.telemetry().append(record.id, _readings(board))
    lab.add_model(write_retrained_detector(folder), name="detector")
    lab.add_model(write_large_model(folder), name="segmenter")
    lab.assign("segmenter", [name for name, board in boards.items() if board.profile.name == "nano"])


def _date_back(store: Store, boards: Mapping[str, SimulatedBoard], by_s: float) -> None:
    """Moves everything that has happened so far into the past."""
    recent = [build for build in store.builds.all() if build.created_at > time.time() - _DAY_S]
    columns = (
        *(tables.builds.c.created_at, tables.builds.c.started_at),
        *(tables.model_versions.c.created_at, tables.history.c.at),
    )
    with store.database.writing() as connection:
        for column in columns:
            connection.execute(column.table.update().values({column: column - by_s}))
        # A row is read again only if its revision has changed.
        revision = sa.select(tables.lab.c.revision).scalar_subquery()
        connection.execute(tables.builds.update().values(revision=revision))
        for build in recent:
            values = {"figures": encode(_with_energy(build.figures, boards[build.board]), Figures)}
            if build.is_native and build.attempts:
                values |= _slowed_down(store, build, boards[build.board].build_seconds)
            connection.execute(tables.builds.update().where(tables.builds.c.id == build.id).values(values))


def _with_energy(figures: Figures, board: SimulatedBoard) -> Figures:
    """Adds the energy, because a timed run that is sped up ends before tegrastats has read the power."""
    [sample] = parse_samples(Readings(board.settings).line(0, 1, 0))
    power_mw, rate = sample.total_power_mw, figures.inferences_per_s
    return replace(figures, energy_mj=power_mw / rate) if power_mw and rate else figures


def _slowed_down(store: Store, build: Build, wanted_s: float) -> dict[str, Any]:
    """Stretches the build's first step in its log and readings, and returns the record's new values."""
    first, *others = build.attempts
    took_s, logs = first["seconds"], store.job_logs(build.id)

    def stretched(found: re.Match[bytes]) -> bytes:
        seconds = float(found[0])
        return b"%.3f" % (seconds + min(seconds, took_s) * (wanted_s / took_s - 1))

    for path in (logs.log, logs.telemetry):
        path.write_bytes(_TIME.sub(stretched, path.read_bytes()))
    attempts: Sequence[dict[str, Any]] = [first | {"seconds": wanted_s}, *others]
    return {"attempts": attempts, "duration_s": (build.duration_s or 0) + wanted_s - took_s}


def _readings(board: SimulatedBoard) -> Series:
    readings, now, samples = Readings(board.settings), time.time(), []
    for age_s in range(_READINGS_S, 0, -_READING_EVERY_S):
        # The application has just stopped, so the live readings continue where these end.
        share = min(1, max(0, -4 * math.sin(2 * math.pi * age_s / _APPLICATION_CYCLE_S) + 1) * age_s / 300)
        line = readings.line(_APPLICATION_MB * share, 0.7 * share, board.profile.ram_mb // 2)
        samples += [(now - age_s, sample) for sample in parse_samples(line)]
    return Series.of_samples(samples)
