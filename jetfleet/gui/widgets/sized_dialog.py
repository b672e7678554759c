"""A dialog whose size follows its font and its content, and never exceeds the screen."""

from PySide6.QtWidgets import QLabel

from jetfleet.gui.widgets.forms import USUAL_FRAME, FormDialog


class SizedDialog(FormDialog):
    def set_width(self, characters: int) -> None:
        width = characters * self.fontMetrics().averageCharWidth()
        self.setMinimumWidth(min(width, self.screen().availableGeometry().width() - USUAL_FRAME))

    def fit_height(self) -> None:
        """Makes the dialog as tall as its content. It may shrink."""
        self.ui.layout().activate()
        if layout := self.layout():
            layout.invalidate()
            layout.activate()
            width = max(self.width() if self.isVisible() else 0, self.minimumWidth())
            needed = (
                layout.totalHeightForWidth(width) if layout.hasHeightForWidth() else self.sizeHint().height()
            )
            room = self.screen().availableGeometry().height() - USUAL_FRAME
            self.resize(width, min(needed, room))
            self.grow_to_fit()

    @staticmethod
    def align_labels(*labels: QLabel) -> None:
        """Gives the labels one width, so that the fields of several form layouts start in one column."""
        widest = max(each.sizeHint().width() for each in labels)
        for each in labels:
            each.setMinimumWidth(widest)
