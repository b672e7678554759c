"""Explains a build whose application failed, so that its board went back, and offers what can be done."""

import re
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.builders.build_record import Build
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.versions.messages import try_again_offer
from jetfleet.gui.widgets.callout import Offer
from jetfleet.messages.plain_text import plain_sentences
from jetfleet.messages.verdicts import cause_label
from jetfleet.messages.window_words import for_window

_CAUSE_ID = re.compile(r"(?<=shows the cause) \(([a-z0-9-]+)\)")
# What failed, that the board is back, and two about the cause.
_SENTENCES = 4


def undone_detail(build: Build) -> str:
    """Returns what failed, whether the application runs again, and what its own log shows."""
    return " ".join(plain_sentences(_explanation(build))[:_SENTENCES])


def undone_advice(build: Build) -> str:
    """Returns the whole explanation and, in a second paragraph, what to do."""
    return "\n\n".join(for_window(each) for each in (_explanation(build), build.fix) if each)


def undone_offers(bridge: Bridge, parent: QWidget, build: Build) -> list[Offer]:
    """Returns buttons as long as the build's version is kept off its board."""
    for cell in bridge.snapshot.plan.rows.get(build.board_id or "", ()):
        if cell.skipped and (cell.skipped.name, cell.skipped.number) == (build.model, build.model_version):
            edit = Offer("Edit the model…", partial(bridge.edit_model_wanted.emit, build.model))
            return [try_again_offer(bridge, parent, cell.skipped), edit]
    return []


def _explanation(build: Build) -> str:
    return _CAUSE_ID.sub(lambda found: f": {cause_label(found[1])}", build.detail or "")
