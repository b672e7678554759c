"""The commands `results` and `report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from jetfleet.cli.completion import model_names
from jetfleet.cli.options import IdArgument, JsonOption
from jetfleet.cli.output.console import (
    fail_if,
    report_list,
    show,
    show_errors,
    show_json,
    show_message,
    show_table,
)
from jetfleet.cli.session import open_api
from jetfleet.errors import InputError

if TYPE_CHECKING:
    from jetfleet.api.lab_api import LabApi
    from jetfleet.api.records.comparisons import ResultComparison
    from jetfleet.builders.build_record import Build
    from jetfleet.diagnosis.figures import Report

_MAX_CHANNELS = 5
_MAX_LAYERS = 10


def results(
    models: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MODELS]...", help="Model names. Default: all models.", autocompletion=model_names
        ),
    ] = None,
    every_run: Annotated[
        bool, typer.Option("--all", help="Also show earlier runs under the same conditions.")
    ] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the results to this CSV file.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Compare the engines' latency, throughput, memory and energy.

    The table shows different boards, precisions and JetPack versions side by side. Below it, a headline says
    which configuration is fastest, and a list says what a new version or another JetPack changed.
    """
    from jetfleet.fleet.builds.results import RESULT_COLUMNS

    with open_api() as lab:
        chosen = lab.results(models or (), every_run=every_run, csv=csv)
        comparisons = [] if as_json else lab.compare_results(models or ())
    headings = ["Build", *(column.heading for column in RESULT_COLUMNS)]
    builds = (each.internal for each in chosen)
    rows = ([build.short_id, *(column.text(build) for column in RESULT_COLUMNS)] for build in builds)
    if_empty = "No engine has run yet. Build one with `jetfleet build MODEL BOARD`."
    report_list(chosen, as_json, headings, rows, if_empty)
    for comparison in comparisons:
        _show_comparison(comparison)


def _show_comparison(comparison: "ResultComparison") -> None:
    show(f"\n{comparison.model}", "bold")
    # A kind of board with only one configuration adds nothing to the table, unless it leads.
    first, *others = comparison.headlines
    for each in (first, *(other for other in others if other.rival_ms or other.is_wrong)):
        show(f"  {each.text}.", "red" if each.is_wrong else "yellow" if each.has_caveat else None)
        show(f"    {each.detail}")
    if comparison.changes:
        show("  What changed:")
    for change in comparison.changes:
        show(f"    {change.text}")


def report(
    build_id: IdArgument,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the report as one web page.")
    ] = None,
    markdown: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the report as a forum post. Use - for standard output."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show a build's details, or write them as a report.

    The details are how well the outputs agree, the slowest layers, and the layers that fell back from the
    DLA to the GPU. The JSON also has each output's cosine similarity and largest difference.
    """
    from jetfleet.cli.output.tables import show_outcome
    from jetfleet.fleet.builds.lost_records import lost_log_text

    with open_api() as lab:
        build = lab.store.builds.by_prefix(build_id)
        result = lab.report(build)
        if as_json and "-" in (str(html), str(markdown)):
            raise InputError(
                "The JSON and the report cannot both go to standard output. Give a file for the report."
            )
        if html:
            _write_report(lab, build, html, "html")
        if markdown:
            _write_report(lab, build, markdown, "md")
        if as_json:
            show_json(result)
        elif not (html or markdown):
            show_outcome(lab.store, build, stderr=False)
            _show_details(result.details)
        errors = [lost_log_text(lab.store, build)] if html or markdown else []
        if as_json or not (html or markdown):
            errors.append(result.error)
    show_errors(*errors)
    fail_if(any(errors))


def _show_details(details: "Report") -> None:
    from jetfleet.fleet.builds.results import AGREEMENT_HEADINGS, agreement_cells, layer_cells

    rows = []
    for output in details.outputs:
        worst = sorted(output.channels, key=lambda channel: -(channel.error or 0))[:_MAX_CHANNELS]
        rows += [agreement_cells(output), *(agreement_cells(channel, is_channel=True) for channel in worst)]
    tables = [
        ("Outputs, each with its worst channels", AGREEMENT_HEADINGS, rows),
        ("Slowest layers", ("ms", "Share", "Layer"), layer_cells(details)[:_MAX_LAYERS]),
        ("Fell back from the DLA to the GPU", ("Layer",), [[name] for name in details.gpu_layers]),
    ]
    for title, headings, lines in tables:
        if lines:
            show(f"\n{title}")
            show_table(headings, lines)


def _write_report(lab: "LabApi", build: "Build", target: Path, kind: Literal["html", "md"]) -> None:
    from jetfleet.exchange.reports.build_report import REDACTED

    if str(target) == "-":
        print(lab.report_text(build, kind), end="")
    else:
        lab.write_report(build, target, kind)
        show_message(f"Wrote {target}. {REDACTED}")
