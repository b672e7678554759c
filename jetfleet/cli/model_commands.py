"""`model add|list|remove` and `push`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from jetfleet.cli.output import (
    BoardsArgument,
    JsonOption,
    ModelArgument,
    complain,
    finish,
    show,
    show_json,
    tell,
)
from jetfleet.errors import JetfleetError

app = typer.Typer(help="Add, list and remove models.", no_args_is_help=True)


@app.command()
def add(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An ONNX file. Its external data goes along.")],
    name: Annotated[str, typer.Option(help="The same name again makes a new version.")],
    precision: Annotated[str | None, typer.Option(metavar="fp32|fp16|int8", help="Default: fp16.")] = None,
    shape: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT=MIN[,OPT,MAX]", help="Such as images=1x3x224x224. Repeatable."),
    ] = None,
    workspace: Annotated[
        int | None, typer.Option(metavar="MB", help="Default, or 0: what fits the board's free memory.")
    ] = None,
    calibration: Annotated[Path | None, typer.Option(help="A TensorRT calibration cache, for int8.")] = None,
    arg: Annotated[
        list[str] | None,
        typer.Option(metavar="EXTRA", help="One more trtexec argument. Repeatable; '' for none."),
    ] = None,
    engine_path: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="On the board. Default, or '': ~/jetfleet/engines/NAME.engine."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Add a model, or a new version of one. A new version inherits every option that is not given."""
    from jetfleet.cli.reports import model_json
    from jetfleet.fleet.models import add_model
    from jetfleet.models.shapes import parse_shapes
    from jetfleet.store.store import Store

    given: dict[str, Any] = {"shapes": parse_shapes(shape or [])}
    if precision is not None:
        given["precision"] = precision.lower()
    if workspace is not None:
        given["workspace_mb"] = workspace or None
    if arg:
        given["extra_arguments"] = [argument for argument in arg if argument]
    if engine_path is not None:
        given["engine_path"] = engine_path or None
    with Store() as store:
        added = add_model(store, file, name, given, calibration)
    if as_json:
        show_json(model_json(added.version) | {"changed": added.is_new, "changes": added.changes})
    else:
        show(added.summary)
    for note in added.notes:
        tell(note, "yellow")


@app.command("list")
def list_models(as_json: JsonOption = False) -> None:
    """Show the newest version of each model."""
    from jetfleet.cli.reports import report_models
    from jetfleet.store.store import Store

    with Store() as store:
        report_models(store.models.all(), as_json)


@app.command()
def remove(name: Annotated[str, typer.Argument(metavar="NAME")], as_json: JsonOption = False) -> None:
    """Forget a model and jetfleet's copies of its files. Its builds and engines are kept."""
    from jetfleet.fleet.models import remove_model
    from jetfleet.store.store import Store

    with Store() as store:
        remove_model(store, name)
    if as_json:
        show_json({"removed": name})
    else:
        show(f"Removed {name}.")


def push(model: ModelArgument, boards: BoardsArgument, as_json: JsonOption = False) -> None:
    """Send a model's files to boards. Only the bytes that a board lacks are sent."""
    from jetfleet.cli.progress import ProgressDisplay
    from jetfleet.cli.questions import unlock
    from jetfleet.cli.session import open_lab
    from jetfleet.fleet.parallel import for_each
    from jetfleet.fleet.push import push_model

    with open_lab() as lab:
        version, chosen = lab.store.models.named(model), lab.store.boards.select(boards)
        unlock(lab, {board.id for board in chosen})
        with ProgressDisplay(lab):
            outcomes = for_each(chosen, lambda board: push_model(lab, version, board))
    rows = []
    for board, outcome in zip(chosen, outcomes, strict=True):
        if isinstance(outcome, JetfleetError):
            complain(str(outcome))
            rows.append(
                {"board": board.name, "model": model, "path": None, "bytes_sent": 0, "error": str(outcome)}
            )
        else:
            rows.append(asdict(outcome) | {"error": None})
            if not as_json:
                show(outcome.summary)
    if as_json:
        show_json(rows)
    finish(failed=any(row["error"] for row in rows))
