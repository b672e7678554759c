"""The small window that shows the progress while the demo builds its lab's history."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import in_background
from jetfleet.gui.shell.demo_panel import DemoControls
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import GAP, MARGIN
from jetfleet.gui.widgets.controls import column, label

_WIDTH, _LOOK_EVERY_MS = 440, 100


def prepare_demo(lab: Lab, demo: DemoControls) -> bool:
    """Gives the lab its history, and returns whether that finished before the user closed the window."""
    steps = [("Starting the boards…", 0.0)]
    step, bar = label(ink=Tone.NEUTRAL), QProgressBar()
    bar.setAccessibleName("Progress")
    splash = QWidget()
    splash.setWindowTitle("Preparing the simulated lab")
    splash.setLayout(
        column(
            label(splash.windowTitle(), TextStyle.HEADLINE),
            label(demo.label, wraps=True),
            bar,
            step,
            spacing=GAP,
        )
    )
    splash.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
    splash.setFixedWidth(_WIDTH)
    work = in_background(lambda: demo.add_history(lab, lambda text, share: steps.append((text, share))))

    def look() -> None:
        text, share = steps[-1]
        step.setText(text)
        bar.setValue(round(100 * share))
        if work.done():
            QApplication.exit()

    timer = QTimer(splash, interval=_LOOK_EVERY_MS)
    timer.timeout.connect(look)
    timer.start()
    splash.show()
    QApplication.exec()
    timer.stop()
    splash.hide()
    if work.done():
        work.result()
    return work.done()
