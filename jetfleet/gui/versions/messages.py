"""Describes a canary and a rejected version, with the buttons that settle them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.builders.build_record import Build
from jetfleet.builders.rejection import Grounds, Rejection
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import ROLLBACK_ICON
from jetfleet.gui.core.model_versions import CANARY_ICON, live_versions, stored_model, target_names
from jetfleet.gui.core.words import names_of
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.versions.actions import offer_promote, offer_to_keep_current
from jetfleet.gui.widgets.callout import Message, Offer
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.messages.plain_text import plain_sentences
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.application import ApplicationState, failure_text
from jetfleet.planning.engine_status import Cell, CellState
from jetfleet.planning.version_texts import rejected_text
from jetfleet.text import listed, upper_first


def is_canary_cell(cell: Cell) -> bool:
    return cell.model.state == VersionState.CANARY


def try_again_offer(bridge: Bridge, parent: QWidget, version: ModelVersion) -> Offer:
    hint = f"Promote version {version.number}, which lifts its rejection"
    return Offer("Try again…", partial(offer_promote, bridge, parent, version.stored), hint=hint)


def canary_offers(bridge: Bridge, parent: QWidget, canary: ModelVersion) -> list[Offer]:
    revert = partial(offer_to_keep_current, bridge, parent, canary.name)
    promote = partial(offer_promote, bridge, parent, canary.stored)
    return [
        Offer("Revert…", revert, hint="End the canary, and give its boards the current version again"),
        Offer("Promote…", promote, hint=f"Make version {canary.number} current for every board"),
    ]


def canary_message(bridge: Bridge, parent: QWidget, canary: ModelVersion, cells: Sequence[Cell]) -> Message:
    """`cells` are the model's, or at least those that are to have the canary."""
    trying = [*filter(is_canary_cell, cells)]
    ready = [cell.board for cell in trying if cell.state == CellState.READY]
    lacking = [cell.board for cell in trying if cell.state != CellState.READY]
    places = listed(target_names(bridge.snapshot, canary.canary_targets)) or "no board"
    detail = join_sentences(
        f"It is ready on {names_of(ready)}." if ready else None,
        f"It is not ready on {names_of(lacking)} yet." if lacking else None,
        "Promote it to every board, or revert it." if ready else None,
        None
        if trying
        else "No board gets it: the model is not assigned there, or the version was rolled back.",
    )
    title = f"Version {canary.number} of {canary.name} is a canary for {places}"
    return Message(Tone.BUSY, title, detail, canary_offers(bridge, parent, canary), CANARY_ICON)


def rejection_message(
    bridge: Bridge, parent: QWidget, version: ModelVersion, rejection: Rejection, cells: Sequence[Cell]
) -> Message:
    """Describes a version that boards would get if it were not rejected. `cells` are the model's."""
    name, number = version.name, version.number
    current = stored_model(bridge.snapshot, name) or version
    in_effect, offers = live_versions(bridge.snapshot, current).in_effect, []
    if rejection.grounds == Grounds.APPLICATION:
        title = f"The application on {rejection.board} failed with version {number} of {name}"
        how = plain_sentences(f"{upper_first(failure_text(rejection.failure))}.") if rejection.failure else []
        scope = "No further board gets it" if rejection.platform is None else "Its twins do not get it"
        detail = join_sentences(*how, _whereabouts(rejection, cells), f"{scope}.")
        if build := _undone_build(bridge, version):
            offers.append(Offer("Show the log", partial(bridge.build_wanted.emit, build.id)))
    else:
        title, detail = f"Version {number} of {name} is rejected", rejected_text(version, rejection)
    if rejection.platform is not None:
        # The version has worked on that board before, so its assignment's options are at fault.
        offers.append(
            Offer("Assign…", partial(bridge.assign_model_wanted.emit, name), hint="Change the options")
        )
    elif in_effect.number != number:
        keep = partial(offer_to_keep_current, bridge, parent, name)
        offers.append(Offer(f"Keep version {in_effect.number}…", keep, hint=f"Give up version {number}"))
    return Message(
        Tone.WARNING, title, detail, [*offers, try_again_offer(bridge, parent, version)], ROLLBACK_ICON
    )


def _whereabouts(rejection: Rejection, cells: Sequence[Cell]) -> str | None:
    """Says what the board on which the version failed has now."""
    cell = next((each for each in cells if rejection.is_from(each.board)), None)
    if not (cell and cell.skipped and cell.is_in_place):
        return None
    engine = f"version {cell.version}" if cell.version else "its earlier engine"
    is_down = cell.application is ApplicationState.DOWN
    return f"The board is back on {engine}{', but the application is still down' if is_down else ''}."


def _undone_build(bridge: Bridge, version: ModelVersion) -> Build | None:
    wanted = version.name, version.number
    undone = (build for build in bridge.snapshot.builds if build.is_undone)
    return next((build for build in undone if (build.model, build.model_version) == wanted), None)
