"""Promotes and reverts a model's versions: asks first, and afterwards offers to rebuild its boards."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from jetfleet.errors import describe
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.model_versions import live_versions, stored_canary, stored_model
from jetfleet.gui.widgets.prompts import confirm
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.messages.window_words import for_window
from jetfleet.models.version import ModelVersion
from jetfleet.planning.version_texts import rejected_text
from jetfleet.text import listed

if TYPE_CHECKING:
    from jetfleet.api.records.models import ModelHistory

_PLAN_FOLLOWS = "No board changes until you start the rebuild, whose plan you see next."


def offer_promote(bridge: Bridge, parent: QWidget, version: ModelVersion) -> None:
    """Asks whether to make a canary or a rejected version current."""
    name, number, snapshot = version.name, version.number, bridge.snapshot
    rejection = next(
        (each for each in snapshot.rejections if each.model == name and each.is_of(version)), None
    )
    canary, current = stored_canary(snapshot, name), stored_model(snapshot, name)
    ends_canary = canary and current and number not in (canary.number, current.number)
    consequence = join_sentences(
        rejected_text(version, rejection) if rejection else None,
        f"Promoting {'lifts the rejection, and ' if rejection else ''}makes it the current version for every "
        f"board that has {name}.",
        f"The canary, version {canary.number}, ends." if canary and ends_canary else None,
    )
    question = (
        f"Try version {number} of {name} again?" if rejection else f"Promote version {number} of {name}?"
    )
    _ask(bridge, parent, question, consequence, "Promote", partial(bridge.api.promote, name, version=number))


def offer_revert(bridge: Bridge, parent: QWidget, name: str, number: int) -> None:
    """Asks whether to make version `number` current again. If it still is, this only ends the canary."""
    snapshot = bridge.snapshot
    left = [
        str(each.number)
        for each in (stored_model(snapshot, name), stored_canary(snapshot, name))
        if each and each.number != number
    ]
    subject = f"Versions {listed(left)} are" if len(left) > 1 else f"Version {listed(left)} is"
    consequence = join_sentences(
        f"Every board that has {name} gets or keeps version {number}.",
        f"{subject} rejected from then on, until you promote {'one' if len(left) > 1 else 'it'}."
        if left
        else None,
    )
    revert = partial(bridge.api.revert, name, version=number)
    _ask(bridge, parent, f"Revert {name} to version {number}?", consequence, "Revert", revert)


def offer_to_keep_current(bridge: Bridge, parent: QWidget, name: str) -> None:
    """Asks whether to give up the canary or the rejected version, and stay with the version in effect."""
    if current := stored_model(bridge.snapshot, name):
        offer_revert(bridge, parent, name, live_versions(bridge.snapshot, current).in_effect.number)


def _ask(
    bridge: Bridge,
    parent: QWidget,
    question: str,
    consequence: str,
    verb: str,
    change: Callable[[], "ModelHistory"],
) -> None:
    def fail(error: Exception) -> None:
        bridge.notice.emit(for_window(describe(error)))

    def finish(history: "ModelHistory") -> None:
        bridge.status.emit(for_window(history.summary or ""))
        bridge.rebuild_model_wanted.emit(history.name)

    run = partial(bridge.run, change, finish, fail)
    confirm(parent.window(), question, f"{consequence}\n\n{_PLAN_FOLLOWS}", verb, run)
