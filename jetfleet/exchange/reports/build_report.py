"""Writes the report of one build as an HTML page, or as Markdown for a forum, without private details."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.logs.levels import Level, LogLine
from jetfleet.errors import InputError
from jetfleet.exchange.safe_export import replacing
from jetfleet.fleet.jobs.log_reader import JobLogReader, TimedSample
from jetfleet.fleet.lab import Lab
from jetfleet.messages import boards_and_builds as wording
from jetfleet.messages.verdicts import has_caveat
from jetfleet.redaction import Redactor
from jetfleet.resource_files import read_resource
from jetfleet.text import counted, duration_text

REDACTED = "Keys, addresses and home folders were removed. Read the report before you post it."
_SUFFIXES = {"html": (".html", ".htm"), "md": (".md", ".txt")}
# NVIDIA's forum allows 32,000 characters in a post.
_MAX_LOG_CHARACTERS = {"html": 2_000_000, "md": 24_000}
_MAX_LINE_LENGTH = {"html": 4000, "md": 400}
_CHART_POINTS = {"html": 400, "md": 48}
_CONTEXT_LINES = 5
_BARS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class _Point:
    seconds: float
    ram_mb: int
    swap_mb: int


def write_report(lab: Lab, build: Build, path: Path, kind: str) -> None:
    if path.is_file() and path.suffix.lower() not in _SUFFIXES[kind]:
        raise InputError(
            f"{path} already exists and is not a {_SUFFIXES[kind][0]} file. Choose another name."
        )
    with replacing(path) as file:
        file.write(report_text(lab, build, kind).encode())


def report_text(lab: Lab, build: Build, kind: str) -> str:
    """Returns the report. `kind` is "html" or "md"."""
    reader, redacted = JobLogReader(lab.store.job_logs(build.id)), _redactor(lab, build)
    log, samples = reader.new_lines(), reader.new_samples()
    environment = jinja2.Environment(
        autoescape=kind == "html", trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {"plain": _escape_markdown, "fenced": _fenced, "duration": duration_text}
    points = _chart_points(samples, _CHART_POINTS[kind])
    total_mb = max((each.ram_total_mb for _, each in samples), default=0)
    outcome = wording.outcome_text(build) if build.state == "ready" else wording.summary_text(build)
    return environment.from_string(read_resource(f"report.{kind}.j2")).render(
        title=redacted(f"{build.model} on {build.module or 'a Jetson'}: {wording.state_text(build)}"),
        state=build.state,
        has_caveat=has_caveat(build),
        cause=None if build.cause == "none" else build.cause,
        explanation="The build has not finished yet." if build.is_active else redacted(outcome),
        fix=redacted(build.fix or ""),
        facts=[(label, redacted(str(value))) for label, value in _facts(lab, build) if value],
        command=redacted(build.command or ""),
        root=build.line,
        root_seconds=log[build.line - 1].seconds if build.line and build.line <= len(log) else None,
        log=[
            (number, line.level, redacted(line.shown[: _MAX_LINE_LENGTH["html"]])[: _MAX_LINE_LENGTH[kind]])
            for number, line in _excerpt(log, build.line, kind)
        ],
        points=points,
        total_mb=total_mb,
        peak_mb=build.peak_ram_mb or max((each.ram_mb for each in points), default=0),
        bars="".join(_BARS[min(7, each.ram_mb * 8 // (total_mb or 1))] for each in points),
    )


def _redactor(lab: Lab, build: Build) -> Redactor:
    known: dict[str, str] = {}
    for board in lab.store.boards.all():
        hosts = [each.host for each in (board.address, board.jump, *board.former_addresses) if each]
        # A simple host name such as jetson or nvidia is not private, and the log needs those words.
        known |= dict.fromkeys([host for host in hosts if "." in host or ":" in host], "<address>")
        known[board.hardware.serial or ""] = "<serial>"
    for version in lab.store.models.versions(build.model):
        known[lab.model_keys.get(version) or ""] = "<model key>"
    return Redactor(known)


def _facts(lab: Lab, build: Build) -> list[tuple[str, object]]:
    stack, figures = lab.store.boards.stack(build.stack_id), build.figures
    return [
        ("Module", build.module),
        *zip(
            ("JetPack", "L4T", "CUDA", "cuDNN", "TensorRT", "DeepStream"),
            (stack.jetpack, stack.l4t, stack.cuda, stack.cudnn, stack.tensorrt, stack.deepstream),
            strict=True,
        ),
        ("Power mode", figures.power_mode),
        ("Builder", figures.builder),
        ("Precision", figures.precision),
        ("Device", figures.device),
    ]


def _excerpt(log: Sequence[LogLine], root: int | None, kind: str) -> list[tuple[int | None, LogLine]]:
    """Returns as many log lines as fit in the report.

    The lines around the cause have the highest priority. Then come commands, errors, the end of the log,
    warnings and the rest.
    """

    def rank(index: int) -> int:
        if root and abs(index + 1 - root) <= _CONTEXT_LINES:
            return 0
        ranks = {Level.COMMAND: 1, Level.NOTE: 1, Level.ERROR: 2, Level.WARNING: 4, Level.NOISE: 6}
        return min(ranks.get(log[index].level, 5), 3 if index >= len(log) - 4 * _CONTEXT_LINES else 6)

    room, kept = _MAX_LOG_CHARACTERS[kind], []
    for index in sorted(range(len(log)), key=rank):
        # Leave 30 characters for a note about skipped lines, which may come before this line.
        if (room := room - min(len(log[index].text), _MAX_LINE_LENGTH[kind]) - 30) < 0:
            break
        kept.append(index)
    lines: list[tuple[int | None, LogLine]] = []
    for before, index in zip([-1, *sorted(kept)], [*sorted(kept), len(log)], strict=True):
        if skipped := index - before - 1:
            lines.append((None, LogLine(0, Level.NOTE, f"{counted(skipped, 'line')} left out")))
        if index < len(log):
            lines.append((index + 1, log[index]))
    return lines


def _chart_points(samples: Sequence[TimedSample], count: int) -> list[_Point]:
    """Reduces the samples to at most `count` points. Each point has the peak values of its interval."""
    step = -(-len(samples) // count) or 1
    intervals = (samples[start : start + step] for start in range(0, len(samples), step))
    return [
        _Point(
            interval[0][0],
            max(each.ram_used_mb for _, each in interval),
            max(each.swap_used_mb or 0 for _, each in interval),
        )
        for interval in intervals
    ]


def _escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~#&!@])", r"\\\1", " ".join(text.split()))


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{text}\n{fence}"
