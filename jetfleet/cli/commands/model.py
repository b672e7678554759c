"""The commands `model add|list|show|promote|revert|remove` and `push`."""

from typing import Annotated, Any

import typer

from jetfleet.cli.build_options import with_build_options
from jetfleet.cli.completion import model_names
from jetfleet.cli.confirmation import YesOption, confirmation
from jetfleet.cli.options import BoardsArgument, JsonOption, ModelArgument, VersionOption, refuse_blank
from jetfleet.cli.output.console import fail_if, show, show_errors, show_json, show_warnings
from jetfleet.cli.session import open_api

app = typer.Typer(help="Add and remove models, and choose their versions.", no_args_is_help=True)


_Text = str | None
_Texts = list[str] | None
_NameArgument = Annotated[
    str, typer.Argument(metavar="NAME", help="The model's name.", autocompletion=model_names)
]


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


@app.command()
@with_build_options
def add(
    name: Annotated[
        str,
        typer.Option(
            "--name", metavar="NAME", help="The model's name. An existing model gets a new version."
        ),
    ],
    file: Annotated[
        _Text,
        typer.Argument(
            metavar="FILE",
            help="An ONNX, Caffe .prototxt, .uff, TAO .etlt or Neo .tar.gz file, or a config of nvinfer or "
            "deepstream-app. For a config on a board, write BOARD:PATH. Leave FILE out to change "
            "only the options.",
        ),
    ] = None,
    *,
    options: dict[str, Any],
    weights: Annotated[_Text, _option("FILE", "The .caffemodel file of a Caffe network.")] = None,
    key_stdin: Annotated[
        bool, typer.Option("--key-stdin", help="Read a TAO model's key from standard input.")
    ] = False,
    calibration: Annotated[
        _Text, _option("PATH", "An INT8 calibration cache, or a folder of images or arrays. Use '' for none.")
    ] = None,
    sample: Annotated[
        _Text,
        _option(
            "PATH", "Images or arrays to use as input when outputs are compared. Use '' for generated input."
        ),
    ] = None,
    plugin: Annotated[_Texts, _option("FILE", "A plugin library. Repeatable. Use '' for none.")] = None,
    companions: Annotated[
        _Texts,
        typer.Option(
            "--with",
            metavar="FILE",
            help="A companion file, such as labels or a config, to install beside the engine. Repeatable. "
            "Use '' for none.",
            show_default=False,
        ),
    ] = None,
    only: Annotated[
        _Texts, _option("BOARDS", "Try the new version only on this board or @tag, as a canary. Repeatable.")
    ] = None,
    new_interface: Annotated[
        bool, typer.Option("--new-interface", help="Accept that the new file has other inputs or outputs.")
    ] = False,
    trtexec: Annotated[_Text, _option("COMMAND", "Take the options from this trtexec command line.")] = None,
    gie: Annotated[
        _Text,
        _option("GROUP", "Add only this network of a deepstream-app config, such as secondary-gie0."),
    ] = None,
    model_file: Annotated[
        _Text, _option("FILE", "The model file, for a DeepStream config that names none or another.")
    ] = None,
    reset_to_config: Annotated[
        bool,
        typer.Option(
            "--reset-to-config", help="Let a DeepStream config replace the options that you gave earlier."
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Add a model, or a new version of a model.

    A new version keeps the previous version's value for every option that you leave out.
    """
    from jetfleet.cli.output.tables import report_added_model

    refuse_blank({"FILE": file, "--weights": weights, "--gie": gie, "--model-file": model_file})
    refuse_blank({"--only": only, "--trtexec": trtexec})
    with open_api(key_stdin=key_stdin) as lab:
        added = lab.add_model(
            file,
            name=name,
            weights=weights,
            calibration=calibration,
            sample=sample,
            plugins=[*filter(None, plugin)] if plugin else None,
            companions=companions or None,
            only=only or None,
            new_interface=new_interface,
            trtexec=trtexec,
            reset_to_config=reset_to_config,
            gie=gie,
            model_file=model_file,
            **options,
        )
    report_added_model(added, as_json)
    for other in added.others:
        if as_json:
            show_warnings(*(f"{other.name}: {note}" for note in other.notes))
        else:
            report_added_model(other, as_json)


@app.command("list")
def list_models(as_json: JsonOption = False) -> None:
    """List the current version of each model."""
    from jetfleet.cli.output.tables import report_models

    with open_api() as lab:
        report_models([model.internal for model in lab.models()], as_json)


@app.command("show")
def show_model(name: _NameArgument, as_json: JsonOption = False) -> None:
    """Show a model's inputs, outputs, options and versions."""
    from jetfleet.cli.output.model_history import report_model_history

    with open_api() as lab:
        report_model_history(lab.model_history(name), as_json)


@app.command()
def promote(name: _NameArgument, version: VersionOption = None, as_json: JsonOption = False) -> None:
    """Make the canary, or a rejected version, the current version."""
    from jetfleet.cli.output.model_history import report_version_change

    with open_api() as lab:
        report_version_change(lab.promote(name, version=version), as_json)


@app.command()
def revert(name: _NameArgument, version: VersionOption = None, as_json: JsonOption = False) -> None:
    """End the canary, or make an earlier version the current version.

    The version that this leaves is rejected, until you promote it.
    """
    from jetfleet.cli.output.model_history import report_version_change

    with open_api() as lab:
        report_version_change(lab.revert(name, version=version), as_json)


@app.command()
def remove(name: _NameArgument, yes: YesOption = False, as_json: JsonOption = False) -> None:
    """Delete a model, with its versions, files, key and assignments.

    The model's builds and engines are kept.
    """
    with open_api() as lab:
        removal = lab.remove_model(name, confirm=confirmation(f"Removing {name} deletes:", yes))
    show_warnings(*removal.notes)
    if as_json:
        show_json(removal)
    else:
        show(f"Removed {name}.")


def push(model: ModelArgument, boards: BoardsArgument, as_json: JsonOption = False) -> None:
    """Upload a model's files to boards.

    Data that a board already has is not uploaded again.
    """
    with open_api() as lab:
        results = lab.push(model, boards)
    for result in results:
        if result.error:
            show_errors(result.error)
        elif not as_json:
            show(result.summary)
    if as_json:
        show_json(results)
    fail_if(any(result.error for result in results))
