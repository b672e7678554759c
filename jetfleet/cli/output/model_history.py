"""Prints one model: its inputs and outputs, its options and its versions."""

from datetime import datetime

from jetfleet.api.records.models import ModelHistory
from jetfleet.cli.output.console import show, show_json, show_message, show_table, show_warnings
from jetfleet.models.option_words import chosen_settings, precision_text
from jetfleet.text import listed, size_text


def report_model_history(history: ModelHistory, as_json: bool) -> None:
    if as_json:
        show_json(history)
        return
    model = next(each.internal.model for each in history.versions if each.version == history.version)
    facts = (f"version {model.number}", precision_text(model), model.files[0].name, size_text(model.size))
    show(f"{model.name}: {', '.join(facts)}\n")
    show_table(
        ("Tensor", "Name", "Type", "Shape"),
        (
            (kind, each.name, each.type, each.shape)
            for kind, tensors in (("input", history.inputs), ("output", history.outputs))
            for each in tensors
        ),
    )
    if settings := chosen_settings(model):
        show("")
        show_table(("Option", "Value"), settings)
    show("")
    show_table(
        ("Version", "State", "Added", "Changes", "Boards"),
        (
            (
                each.version,
                f"{each.state} for {listed(each.only)}" if each.state == "canary" else each.state,
                f"{datetime.fromtimestamp(each.internal.created_at):%Y-%m-%d %H:%M}",
                ", ".join(each.changes) or None,
                listed(each.boards) or None,
            )
            for each in history.versions
        ),
    )
    show_warnings(*(text for each in history.versions for text in each.rejections))


def report_version_change(history: ModelHistory, as_json: bool) -> None:
    if as_json:
        show_json(history)
    else:
        show(history.summary)
    if any(each.boards for each in history.versions if each.version != history.version):
        show_message(f"Run `jetfleet sync` to install version {history.version} on the other boards.")
