"""What an empty page shows: what belongs on it, and the three steps to a first engine."""

import sys

from PySide6.QtCore import QProcess, Qt
from PySide6.QtWidgets import QBoxLayout, QLabel, QPushButton, QWidget

from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import TONE_ICONS
from jetfleet.gui.theme.spacing import GAP, MARGIN, NEAR
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.controls import STRETCH, IconLabel, button, card, column, label, row

_STEP_WIDTH, _ICON_SIZE = 232, 28
# Each step has an icon, a title, a text and the label of its button.
_STEPS = (
    (
        "cpu",
        "1. Add a board",
        "jetfleet logs in over SSH and reads the JetPack stack. Nothing has to be installed on the board.",
        "Add board…",
    ),
    (
        "cube",
        "2. Add a model",
        "Choose an ONNX file or a DeepStream config, or drop it on this window.",
        "Add model…",
    ),
    (
        "wrench",
        "3. Build its engines",
        "Each engine is built and tested on a board, and its outputs are compared with the model's.",
        "Build…",
    ),
)


class FirstSteps(QWidget):
    """Ticks the steps that are done, and fills the button of the next one."""

    def __init__(self, bridge: Bridge, title: str, text: str) -> None:
        super().__init__()
        self._bridge = bridge
        acts = (bridge.add_board_wanted.emit, bridge.add_model_wanted.emit, self._offer_build)
        self.buttons: list[QPushButton] = []
        self._icons: list[IconLabel] = []
        steps = row(STRETCH, spacing=GAP)
        for (_, heading, explanation, verb), act in zip(_STEPS, acts, strict=True):
            self._icons.append(IconLabel(size=_ICON_SIZE))
            self.buttons.append(button(verb, act))
            texts = label(heading, TextStyle.HEADING), label(explanation, ink=Tone.NEUTRAL, wraps=True)
            step = card(column(self._icons[-1], *texts, STRETCH, self.buttons[-1]), MARGIN - NEAR // 2)
            step.setFixedWidth(_STEP_WIDTH)
            steps.addWidget(step)
        steps.addStretch(1)
        self.demo_button = button("Try a simulated lab", self._try_demo, Role.QUIET)
        self._other_ways = QWidget()
        self._other_ways.setLayout(self._other_ways_row())
        self.demo_button.setVisible(sys.platform == "linux")
        heading_labels = (
            label(title, TextStyle.HEADLINE, wraps=True),
            label(text, ink=Tone.NEUTRAL, wraps=True),
        )
        for each in heading_labels:
            _centre(each)
        layout = column(STRETCH, column(*heading_labels), steps, self._other_ways, STRETCH, spacing=MARGIN)
        self.setLayout(layout)
        bridge.lab_changed.connect(self._refresh)
        self._refresh()

    def _other_ways_row(self) -> QBoxLayout:
        find = button("Find boards on the network…", self._bridge.find_boards_wanted.emit, Role.QUIET)
        import_list = button("Import a list of boards…", self._bridge.import_boards_wanted.emit, Role.QUIET)
        return row(STRETCH, find, import_list, self.demo_button, STRETCH)

    def _refresh(self) -> None:
        snapshot = self._bridge.snapshot
        done = [
            bool(snapshot.boards),
            bool(snapshot.models),
            any(each.has_passed for each in snapshot.builds),
        ]
        following = done.index(False) if False in done else len(done) - 1
        for place, (step, icon, each) in enumerate(zip(_STEPS, self._icons, self.buttons, strict=True)):
            icon.set_icon(*(TONE_ICONS[Tone.GOOD], Tone.GOOD) if done[place] else (step[0], Tone.BUSY))
            set_role(each, Role.PRIMARY if place == following else None)
        can_build = done[0] and done[1]
        self.buttons[-1].setEnabled(can_build)
        self.buttons[-1].setToolTip("" if can_build else "Add a board and a model first.")
        self._other_ways.setVisible(not snapshot.boards)

    def _offer_build(self) -> None:
        """Builds the assigned models. If no model is assigned yet, asks which boards need one."""
        snapshot = self._bridge.snapshot
        if snapshot.plan.cells:
            self._bridge.rebuild_wanted.emit(snapshot.boards)
        else:
            self._bridge.assign_wanted.emit()

    def _try_demo(self) -> None:
        """Starts the demo in a separate process, so that it cannot change this lab or its keyring."""
        QProcess.startDetached(sys.executable, ["-P", "-m", "jetfleet", "demo"])
        self._bridge.status.emit("The simulated lab will open in a new window in a few seconds.")


def _centre(text: QLabel) -> None:
    text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
