"""Selects and formats the engines' figures for the results table."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

from jetfleet.boards.stack import version_key
from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import DIFFERS, Agreement, Figures, Report
from jetfleet.text import natural_order

_BUILD_KEYS = (
    "model",
    "engine_version",
    "board",
    "module",
    "id",
    "origin",
    "trial",
    "latency_ms",
    "peak_ram_mb",
)
RESULT_KEYS = (*_BUILD_KEYS, *(each.name for each in fields(Figures)))


@dataclass(frozen=True)
class ResultColumn:
    heading: str
    value: Callable[[Build], Any]
    # The format specification, if the value is a number.
    form: str | None = None

    def text(self, build: Build) -> str | None:
        value = self.value(build)
        return None if value is None else format(value, self.form or "")


RESULT_COLUMNS = [
    ResultColumn("Model", lambda build: _model_text(build)),
    ResultColumn("Board", lambda build: build.board),
    ResultColumn("JetPack", lambda build: build.figures.jetpack),
    ResultColumn("Precision", lambda build: build.figures.precision),
    ResultColumn("On", lambda build: _device_text(build.figures)),
    ResultColumn("Batch", lambda build: build.figures.batch, "d"),
    ResultColumn("Median ms", lambda build: build.latency_ms, ".2f"),
    ResultColumn("p99 ms", lambda build: build.figures.p99_ms, ".2f"),
    ResultColumn("Per s", lambda build: build.figures.inferences_per_s, ".1f"),
    ResultColumn("RAM MB", lambda build: build.figures.run_ram_mb, "d"),
    ResultColumn("mJ", lambda build: build.figures.energy_mj, ".1f"),
    ResultColumn("Outputs", lambda build: build.figures.comparison),
    ResultColumn("Power mode", lambda build: build.figures.power_mode),
    ResultColumn("Clocks", lambda build: build.figures.clocks),
    ResultColumn("Throttling", lambda build: build.figures.throttling),
]
AGREEMENT_HEADINGS = ("Output", "Result", "Error", "Cosine", "Largest difference", "Note")


def has_result(build: Build) -> bool:
    """Returns whether the build belongs in the results.

    A failed recheck counts, so that it replaces the earlier result of an engine that gave wrong outputs.
    """
    return build.has_passed or (build.request.is_recheck and build.figures.comparison == DIFFERS)


def results(builds: Sequence[Build], models: Collection[str] = (), every_run: bool = False) -> list[Build]:
    """Returns the newest build for each model, board and set of conditions. `builds` must be newest first."""
    latest: dict[object, Build] = {}
    for build in builds:
        if has_result(build) and (not models or build.model in models):
            figures = build.figures
            conditions = (
                figures.precision,
                figures.device,
                figures.batch,
                figures.builder,
                figures.power_mode,
                figures.clocks,
                figures.timed_with,
            )
            latest.setdefault(
                build.id if every_run else (build.model, build.board, build.stack_id, conditions), build
            )
    return sorted(
        latest.values(),
        key=lambda build: (
            natural_order(build.model),
            natural_order(build.board),
            version_key(build.figures.jetpack or ""),
            build.figures.precision or "",
        ),
    )


def result_row(build: Build) -> dict[str, object]:
    return {name: getattr(build, name) for name in _BUILD_KEYS} | vars(build.figures)


def agreement_cells(agreement: Agreement, is_channel: bool = False) -> list[str]:
    """Returns one row of the table that has the `AGREEMENT_HEADINGS`."""
    numbers = ((agreement.error, ".3%"), (agreement.cosine, ".6f"), (agreement.largest_difference, ".3g"))
    return [
        f"channel {agreement.name}" if is_channel else agreement.name,
        agreement.result,
        *("" if value is None else format(value, form) for value, form in numbers),
        agreement.note or "",
    ]


def layer_cells(report: Report) -> list[list[str]]:
    """Returns a row for each layer: its time in milliseconds, its share of the total, and its name."""
    total_ms = sum(ms for _, ms in report.layers) or 1
    return [[f"{ms:.3f}", f"{ms / total_ms:.0%}", name] for name, ms in report.layers]


def _model_text(build: Build) -> str:
    version = f" v{build.engine_version}" if build.engine_version else ""
    name = f"{build.model}{version}"
    if build.figures.timing_only:
        return f"{name} (timing only)"
    return f"{name} (trial)" if build.trial else name


def _device_text(figures: Figures) -> str | None:
    device = f"{figures.device} + GPU" if figures.gpu_layer_count else figures.device
    remark = "TVM" if figures.builder == "tvm" else figures.timed_with
    return f"{device} ({remark})" if device and remark else device
