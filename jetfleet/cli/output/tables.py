"""Prints boards, models and builds, as tables or as JSON."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from jetfleet.boards.board import Board
from jetfleet.boards.loader_errors import load_problem
from jetfleet.builders.build_record import Build
from jetfleet.cli.output.console import (
    NO_BOARDS,
    show,
    show_errors,
    show_json,
    show_message,
    show_table,
    show_warnings,
    state_style,
)
from jetfleet.messages import boards_and_builds as wording
from jetfleet.messages.verdicts import has_caveat
from jetfleet.models.version import ModelVersion
from jetfleet.planning.fixes import remedies_for
from jetfleet.store.store import Store
from jetfleet.text import command_text, duration_text, listed, size_text

if TYPE_CHECKING:
    from jetfleet.api.records.lists import BuildList
    from jetfleet.api.records.models import AddedModelInfo


def report_added_model(added: "AddedModelInfo", as_json: bool) -> None:
    """Prints the model, and the problems that it would have on each board."""
    if as_json:
        show_json(added)
    else:
        show(added.summary)
    show_warnings(*added.notes)
    for text, refuses in wording.findings_texts(added.findings):
        show_message(text, "red" if refuses else "yellow")


def report_boards(boards: Sequence[Board], as_json: bool) -> None:
    if as_json:
        from jetfleet.api.records.boards import BoardInfo

        show_json([*map(BoardInfo.of, boards)])
    elif boards:
        show_table(
            ("Name", "State", "Module", "JetPack", "L4T", "CUDA", "cuDNN", "TensorRT", "Address", "Tags"),
            (
                (
                    board.name,
                    board.state,
                    wording.module_text(board),
                    wording.jetpack_text(board),
                    board.stack.l4t,
                    board.stack.cuda,
                    board.stack.cudnn,
                    board.stack.tensorrt,
                    board.address,
                    tags_text(board.tags),
                )
                for board in boards
            ),
        )
    else:
        show_message(NO_BOARDS)
    for board in boards:
        if problem := load_problem(board.status.loader_errors, board.stack):
            show_warnings(problem.text_for(board.name))
    show_errors(*(board.problem for board in boards))


def report_models(models: Sequence[ModelVersion], as_json: bool) -> None:
    if as_json:
        from jetfleet.api.records.models import ModelInfo

        show_json([*map(ModelInfo.of, models)])
    elif models:
        show_table(
            ("Name", "Version", "Format", "Precision", "Builder", "Size", "Inputs", "Engine path"),
            (
                (
                    model.name,
                    model.number,
                    model.network.format,
                    model.engine_precision,
                    wording.builder_text(model),
                    size_text(model.size),
                    wording.inputs_text(model),
                    model.engine_path,
                )
                for model in models
            ),
        )
    else:
        show_message("The lab has no models yet. Add one with `jetfleet model add FILE --name NAME`.")


def report_builds(builds: "BuildList", as_json: bool) -> None:
    if as_json:
        show_json(builds)
    elif builds.internal:
        show_builds(builds.internal)
    else:
        show_message("There are no builds yet. Start one with `jetfleet build MODEL BOARD`.")


def show_builds(builds: Sequence[Build]) -> None:
    headings = ("ID", "Started", "Model", "Board", "State", "Duration", "Peak RAM", "Latency", "Cause")
    show_table(headings, map(_build_row, builds))


def show_outcome(store: Store, build: Build, stderr: bool = True) -> None:
    """Prints a build's result, and any commands that may repair a failure."""
    text = f"{build.model} on {build.board}: {wording.state_text(build)}. {wording.outcome_text(build)}"
    if build.line:
        text += f" (`jetfleet log {build.short_id}`, line {build.line})"
    show(text.rstrip(), "yellow" if has_caveat(build) else state_style(build.state), stderr)
    if build.cause == "wrong-outputs":
        show(f"Run `jetfleet report {build.short_id}` to see each output and channel.", stderr=stderr)
    if build.remedies:
        for remedy in remedies_for(build, store.state()):
            show(f"{remedy.label}: {command_text(*remedy.command)}", stderr=stderr)


def show_outcomes(store: Store, builds: Sequence[Build]) -> None:
    """Prints the result of each build. Builds that failed for the same reason share one explanation."""
    alike: dict[object, list[Build]] = {}
    for build in builds:
        alike.setdefault(
            (build.cause, build.detail, build.fix) if build.state == "failed" else build.id, []
        ).append(build)
    for first, *others in alike.values():
        show_outcome(store, first)
        # A sync may have tried the same engine twice.
        _, *places = dict.fromkeys(f"{each.model} on {each.board}" for each in [first, *others])
        if places:
            show_message(f"This also applies to {listed(places)}.", "red")


def show_interruptions(builds: "BuildList") -> None:
    """Says why some builds could not be followed."""
    for problem in sorted({*map(str, builds.errors)}):
        show_errors(f"{problem} Then run `jetfleet builds --wait` to finish the builds.")


def show_install_notes(builds: Sequence[Build]) -> None:
    """Prints the warnings and needed restarts for builds that the command does not report one by one."""
    show_warnings(*wording.ready_remarks(builds))
    if names := wording.boards_to_restart_text(builds):
        show_message(f"Restart the applications on {names}, so that they load the new engines.")


def tags_text(tags: Iterable[str]) -> str:
    return " ".join(f"@{tag}" for tag in tags)


def _build_row(build: Build) -> Sequence[object]:
    return (
        build.short_id,
        f"{datetime.fromtimestamp(build.created_at):%Y-%m-%d %H:%M}",
        _model_text(build),
        build.board,
        wording.marked_state_text(build),
        build.duration_s and duration_text(build.duration_s),
        build.peak_ram_mb and f"{build.peak_ram_mb} MB",
        wording.latency_text(build),
        "" if build.cause in (None, "none") else build.cause,
    )


def _model_text(build: Build) -> str:
    """Returns a text such as `yolo v2 (trial)`."""
    # A rollback shows the version of its engine. An engine that was made by hand has none.
    version = build.engine_version if build.request.is_rollback else build.model_version
    name = f"{build.model} v{version}" if version else build.model
    if build.trial:
        return f"{name} (trial)"
    if build.request.is_rollback:
        return f"{name} (rollback)"
    if build.request.is_recheck:
        return f"{name} (check)"
    return name if build.is_native else f"{name} (reused)"
