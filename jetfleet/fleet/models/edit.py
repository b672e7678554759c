"""Works out what an edit of a model changes, and what would be rebuilt, before anything is stored."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from jetfleet.errors import InputError
from jetfleet.models.code import code_in
from jetfleet.models.network import ONNX, Network
from jetfleet.models.option_rules import fitted_options, inherited_options
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.assignments import Assignment
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.plan import Plan, SyncOptions, make_plan


def edited_options(network: Network, earlier: ModelVersion, entered: Mapping[str, Any]) -> dict[str, Any]:
    """Returns those of a form's options that differ from what the next version would inherit.

    A form fills in the shapes that the model implies. Storing them would make a version that changes nothing.
    """

    def shapes_with(given: Mapping[str, Any]) -> object:
        return replace(earlier, network=network, options=fitted_options(network, earlier, given)).shapes

    inherited = inherited_options(network, earlier)
    edited = {name: value for name, value in entered.items() if value != getattr(inherited, name)}
    if "shapes" not in edited:
        return edited
    others = {name: value for name, value in edited.items() if name != "shapes"}
    with suppress(InputError):
        if shapes_with(others) == shapes_with(edited):
            return others
    # A form edits an ONNX model's batch as part of its shapes, so an earlier batch option must give way.
    return edited | {"batch": None} if network.format == ONNX and inherited.batch else edited


def plan_with(state: LabState, draft: ModelVersion, board_ids: Collection[str]) -> Plan:
    """Returns what a sync of these boards would do if `draft` were added. It may be a canary."""
    waiting = {
        code.hash
        for model in state.models
        if model.name == draft.name
        for code in state.approved_code.waiting_in(model)
    }
    # The user approves code by adding it.
    approved = state.approved_code.hashes | {code.hash for code in code_in(draft)} - waiting
    is_canary = draft.state == VersionState.CANARY
    own = [each for each in state.assignments if each.model == draft.name]
    edited = replace(
        state,
        models=[each for each in state.models if each.name == draft.name] if is_canary else [draft],
        canaries=[draft] if is_canary else [],
        assignments=[*(Assignment(draft.name, board_id) for board_id in board_ids), *own],
        approved_code=replace(state.approved_code, hashes=approved),
    )
    return make_plan(edited, SyncOptions(board_ids))
