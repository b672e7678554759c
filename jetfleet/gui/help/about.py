"""The About box, with the versions and the paths that a bug report needs."""

import platform

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from jetfleet import __version__
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import GAP, MARGIN
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.controls import STRETCH, button, column, label, row
from jetfleet.gui.widgets.forms import Dialog

_LOGO_SIZE, _WIDTH = 48, 460
_PURPOSE = "Keeps TensorRT engines built, checked and in place on a lab of NVIDIA Jetson boards."
_CREDITS = (
    "jetfleet is under the Apache License 2.0. It uses Qt through PySide6 (LGPL 3), pyqtgraph, paramiko, "
    "SQLAlchemy and ONNX Runtime. The icons are Phosphor's (MIT), from QtAwesome."
)


class AboutDialog(Dialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent, "About jetfleet")
        system = f"{platform.system()} {platform.machine()}"
        versions = f"jetfleet {__version__}, Python {platform.python_version()}, Qt {qVersion()}, {system}"
        self.facts = label(f"{versions}\nData and logs: {bridge.lab.store.folder}", wraps=True)
        self.facts.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        logo = QLabel(pixmap=QApplication.windowIcon().pixmap(_LOGO_SIZE))
        name = column(
            label(f"jetfleet {__version__}", TextStyle.TITLE), label(_PURPOSE, wraps=True), spacing=2
        )
        heading = row(logo, name, spacing=GAP)
        heading.setStretch(1, 1)
        self.copy_button = button("Copy the versions", lambda: QApplication.clipboard().setText(versions))
        buttons = row(self.copy_button, STRETCH, button("Close", self.close, Role.PRIMARY))
        layout = column(
            heading, self.facts, label(_CREDITS, TextStyle.SMALL, Tone.NEUTRAL, True), buttons, spacing=GAP
        )
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
