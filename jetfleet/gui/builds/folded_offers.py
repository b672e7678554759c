"""Arranges the fixes of failed builds as the best one and a menu of the others."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from jetfleet.builders.build_record import Build
from jetfleet.gui.builds.fix_offers import fix_offers
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.callout import Offer


def folded_fixes(bridge: Bridge, parent: QWidget, builds: Sequence[Build]) -> list[Offer]:
    offers = fix_offers(bridge, parent, builds) if builds else []
    if len(offers) < 2 or offers[0].choices:
        return offers
    return [Offer("Other fixes", choices=offers[-2::-1]), offers[-1]]
