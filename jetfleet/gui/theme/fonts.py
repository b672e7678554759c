"""The window's text styles. Their sizes are relative to the desktop's font, which the user can enlarge."""

from enum import Enum
from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics
from PySide6.QtWidgets import QApplication

_QT_DEFAULT_FAMILY = "Sans Serif"
_PREFERRED_FAMILIES = ("Inter", "Noto Sans")
_PREFERRED_POINTS = 9.5


class TextStyle(Enum):
    """Each value is a size, as a share of the body's size, and a weight."""

    # The name of a page.
    TITLE = (1.6, 600)
    # The one sentence that a view leads with.
    HEADLINE = (1.25, 600)
    # The name of a card or a section.
    HEADING = (1.08, 600)
    STRONG = (1.0, 600)
    BODY = (1.0, 400)
    SMALL = (0.9, 400)
    SMALL_STRONG = (0.9, 600)

    @property
    def points(self) -> float:
        return round(QApplication.font().pointSizeF() * self.value[0], 1)

    @property
    def weight(self) -> int:
        return self.value[1]


def choose_body_font() -> None:
    """Chooses a font for the application if the desktop has not named one."""
    body = QApplication.font()
    if body.family() == _QT_DEFAULT_FAMILY and (
        family := next(filter(QFontDatabase.hasFamily, _PREFERRED_FAMILIES), None)
    ):
        body.setFamily(family)
        body.setPointSizeF(_PREFERRED_POINTS)
        QApplication.setFont(body)


@cache
def font(style: TextStyle) -> QFont:
    """Returns the style's font. It is shared, so copy it before you change it."""
    chosen = QApplication.font()
    chosen.setPointSizeF(style.points)
    chosen.setWeight(QFont.Weight(style.weight))
    return chosen


@cache
def metrics(style: TextStyle) -> QFontMetrics:
    return QFontMetrics(font(style))


def fixed_font(style: TextStyle = TextStyle.SMALL) -> QFont:
    """Returns the font of logs, commands and fingerprints."""
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    chosen.setStyleHint(QFont.StyleHint.Monospace)
    chosen.setPointSizeF(style.points)
    return chosen
