"""The drop-down list of one board's earlier engines, in the Roll back dialog."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox

from jetfleet.api.records.engines import KeptEngine
from jetfleet.fleet.builds.earlier_engines import Origin
from jetfleet.gui.core.cell_look import joined, latency_words
from jetfleet.gui.core.words import when_text
from jetfleet.text import size_text

_ORIGINS = {Origin.BOARD: "on the board", Origin.CACHE: "from the cache", Origin.BUILD: "has to be built"}
_NO_CHANGE = "Leave this board as it is"


class RollbackChoices(QComboBox):
    """Its last item leaves the board as it is."""

    def __init__(self, engines: Sequence[KeptEngine]) -> None:
        super().__init__()
        self.engines = engines
        self.addItems([*map(choice_text, engines), _NO_CHANGE])

    @property
    def chosen(self) -> KeptEngine | None:
        return self.engines[place] if (place := self.currentIndex()) < len(self.engines) else None

    def choose(self, version: int | None, is_back: bool) -> None:
        """Selects a version, or by default the last good engine. `is_back` is for a board that needs none."""
        fitting = (
            place
            for place, each in enumerate(self.engines)
            if not is_back and (each.default if version is None else version in each.internal.numbers)
        )
        self.setCurrentIndex(next(fitting, len(self.engines)))


def choice_text(engine: KeptEngine) -> str:
    """Returns a text such as `Version 1 · FP16 · 20.1 ms · installed 14:02 · on the board`."""
    install, twin = engine.internal.install, engine.internal.twin
    if engine.model_version:
        what = f"Version {engine.model_version}"
    else:
        what = joined("Made by hand or elsewhere", size_text(engine.size or 0))
    return joined(
        what,
        "rejected" if engine.rejected else None,
        (engine.precision or "").upper(),
        latency_words(install),
        f"installed {when_text(install.created_at)}" if install else None,
        f"from {twin.name}" if twin else _ORIGINS[engine.internal.origin],
    )
