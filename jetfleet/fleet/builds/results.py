"""Selects and formats the engines' figures for the results table."""

import re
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
    ResultColumn("On", lambda build: device_text(build.figures)),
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
AGREEMENT_HEADINGS = ("Output", "Result", "Error", "Note")
_POWER_MODE = re.compile(r"(?:MODE_)?(\d+)W(?:_(\d+)CORE|_(ALL))?")
_MARGIN = re.compile(r"within (\d+\.\d+%)")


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
            conditions = conditions_of(build.figures)
            latest.setdefault(
                build.id if every_run else (build.model, build.board, build.stack_id, conditions), build
            )
    return sorted(latest.values(), key=result_order)


def result_order(build: Build) -> tuple[object, ...]:
    figures = build.figures
    names = natural_order(build.model), natural_order(build.board)
    return names, version_key(figures.jetpack or ""), figures.precision or ""


def version_of(build: Build) -> int | None:
    """Returns the model's version that the engine stands for. An engine that was made by hand has none."""
    return build.engine_version or (build.model_version if build.engine_key == build.key else None)


def conditions_of(figures: Figures) -> tuple[object, ...]:
    """Returns the settings that an engine was built and timed with."""
    built = figures.precision, figures.device, figures.batch, figures.builder
    return *built, figures.power_mode, figures.clocks, figures.timed_with


def result_row(build: Build) -> dict[str, object]:
    return {name: getattr(build, name) for name in _BUILD_KEYS} | vars(build.figures)


def number_text(value: float) -> str:
    """Formats a measurement with about three digits, as in 158, 23.8 and 4.71."""
    return f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2 if value >= 0.1 else 3}f}"


def with_unit(value: float | None, unit: str) -> str | None:
    return None if value is None else f"{number_text(value)} {unit}"


def measurement_facts(build: Build) -> list[tuple[str, str]]:
    """Returns a label and a value for each figure of a build that is known, and for how it was measured."""
    figures = build.figures
    facts = {
        "Board": ", ".join(filter(None, [build.board, build.module])),
        "Model": _model_text(build),
        "Median latency": with_unit(build.latency_ms, "ms"),
        "p99 latency": with_unit(figures.p99_ms, "ms"),
        "Throughput": with_unit(figures.inferences_per_s, "inferences a second"),
        "Energy of the whole board": with_unit(figures.energy_mj, "mJ for each inference"),
        "RAM of the whole board": with_unit(figures.run_ram_mb, "MB"),
        "Precision": precision_text(figures),
        "Runs on": device_text(figures),
        "Batch": figures.batch,
        "JetPack": figures.jetpack,
        "TensorRT": figures.tensorrt,
        "Power mode": figures.power_mode,
        "Clocks": figures.clocks,
        "Throttling": figures.throttling,
    }
    return [(label, str(value)) for label, value in facts.items() if value]


def agreement_margin(figures: Figures) -> str | None:
    """Returns the error of the worst output that agrees, such as `0.01%`."""
    found = _MARGIN.match(figures.comparison_detail or "")
    return found[1] if found else None


def agreement_cells(agreement: Agreement, is_channel: bool = False) -> list[str]:
    """Returns one row of the table that has the `AGREEMENT_HEADINGS`."""
    name = f"channel {agreement.name}" if is_channel else agreement.name
    error = "" if agreement.error is None else f"{agreement.error:.2%}"
    return [name, agreement.result, error, agreement.note or ""]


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


def precision_text(figures: Figures) -> str | None:
    return figures.precision and figures.precision.upper()


def power_mode_text(figures: Figures) -> str | None:
    """Returns `20 W, 6 cores` for MODE_20W_6CORE. A name of another form stays as it is."""
    if not (found := _POWER_MODE.fullmatch(figures.power_mode or "")):
        return figures.power_mode
    cores = found[2] or (found[3] and "all")
    return f"{found[1]} W, {cores} cores" if cores else f"{found[1]} W"


def device_text(figures: Figures) -> str | None:
    device = f"{figures.device} + GPU" if figures.gpu_layer_count else figures.device
    remark = "TVM" if figures.builder == "tvm" else figures.timed_with
    return f"{device} ({remark})" if device and remark else device
