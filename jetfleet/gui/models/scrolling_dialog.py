"""A dialog that is as tall as its fields, which scroll only if the screen is too low for them."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.spacing import GAP, NEAR, PADDING
from jetfleet.gui.widgets.forms import USUAL_FRAME
from jetfleet.gui.widgets.sudo_dialog import SudoDialog


class ScrollingDialog(SudoDialog):
    """Its form must have the scroll area `scroller`, and in that the widget `fields` with a form layout."""

    def __init__(self, bridge: Bridge, parent: QWidget, form_name: str, title: str) -> None:
        super().__init__(bridge, parent, form_name, title)
        ui = self.ui
        ui.fields.layout().setHorizontalSpacing(GAP)
        ui.fields.layout().setVerticalSpacing(NEAR)
        ui.layout().setStretchFactor(ui.scroller, 1)
        # `grow_to_fit` gives it its height.
        ui.scroller.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self.fit_again)

    def grow_to_fit(self) -> None:
        if self.isVisible():
            ui, fields = self.ui, self.ui.fields.layout()
            scroll_bar = ui.scroller.verticalScrollBar().sizeHint().width()
            least_width = fields.minimumSize().width() + scroll_bar + 2 * PADDING
            ui.setMinimumWidth(max(ui.minimumWidth(), least_width))
            self.resize(max(self.width(), least_width), self.height())
            ui.layout().activate()
            # A scroll bar that makes a text wrap would otherwise keep itself necessary.
            wanted = max(
                fields.heightForWidth(ui.scroller.width() - scroll_bar), fields.minimumSize().height()
            )
            room = self.screen().availableGeometry().height() - USUAL_FRAME
            if (missing := min(wanted - ui.scroller.height(), room - self.height())) > 0:
                self.resize(self.width(), self.height() + missing)
        super().grow_to_fit()

    def fit_again(self) -> None:
        """Is like `grow_to_fit`, but also shrinks the dialog."""
        self.resize(self.width(), self.minimumHeight())
        self.grow_to_fit()
