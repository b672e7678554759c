"""Applies a theme to the application, and gives single widgets their part in it.

`resources/window/style.qss` styles the standard widgets. It selects them by four properties, which a form
can set in Designer: `role`, `tone`, `ink` and `textStyle`.
"""

from enum import StrEnum
from importlib.resources import files
from string import Template

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from jetfleet.gui.theme import spacing
from jetfleet.gui.theme.colours import TINT, Colour, Surface, Tone, colour, is_dark
from jetfleet.gui.theme.fonts import TextStyle, choose_body_font
from jetfleet.resource_files import read_resource

# These names are saved in `window.ini`.
THEMES = {"As the system": Qt.ColorScheme.Unknown, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}
_Role = QPalette.ColorRole
_TEXT_ROLES = (_Role.Text, _Role.WindowText, _Role.ButtonText)
_PALETTE: dict[QPalette.ColorRole, Colour] = {
    _Role.Base: Surface.CARD,
    _Role.AlternateBase: Surface.PAGE,
    _Role.ToolTipBase: Surface.RAISED,
    _Role.PlaceholderText: Tone.NEUTRAL,
    _Role.Highlight: Surface.SELECTED,
    _Role.Accent: Surface.ACCENT,
    _Role.Link: Tone.BUSY,
    **dict.fromkeys((*_TEXT_ROLES, _Role.ToolTipText, _Role.HighlightedText), Surface.TEXT),
}
_TINTED_EDGE = 120


class Role(StrEnum):
    """The values of a widget's `role` property."""

    # The one filled button of a view.
    PRIMARY = "primary"
    # A button with no edge, for an action that is rarely needed.
    QUIET = "quiet"
    # A frame with a card's background and edge.
    CARD = "card"
    # A list, table, text or scroll area with no background or edge of its own, as inside a card.
    BARE = "bare"
    # A label that is drawn as a small rounded tag, in the colour of its `tone`.
    CHIP = "chip"
    # A button that looks like a link, with its text at the left.
    LINK = "link"
    RULE = "rule"
    TOAST = "toast"
    SIDEBAR = "sidebar"


def apply_theme(name: str) -> None:
    """Applies one of `THEMES` to all widgets. Any other name follows the system's theme."""
    application, hints = QApplication.instance(), QApplication.styleHints()
    assert isinstance(application, QApplication)
    if not application.styleSheet():
        application.setStyle("Fusion")
        choose_body_font()
        QDir.addSearchPath("window", str(files("jetfleet.resources").joinpath("window")))
    hints.setColorScheme(THEMES.get(name, Qt.ColorScheme.Unknown))
    # Some platforms ignore setColorScheme, so the palette is set here too.
    palette = _palette(name == "Dark" or (name != "Light" and hints.colorScheme() == Qt.ColorScheme.Dark))
    if palette != QApplication.palette() or not application.styleSheet():
        # Qt stores the palette before it tells any widget, so the next answer is for the new one.
        is_dark.cache_clear()
        QApplication.setPalette(palette)
        application.setStyleSheet(_style_sheet())


def set_role(widget: QWidget, role: Role | None) -> None:
    _restyle(widget, "role", role and role.value)


def tint(widget: QWidget, tone: Tone | None) -> None:
    """Gives a frame or a label a tone's background and edge."""
    _restyle(widget, "tone", tone and tone.name)


def set_ink(widget: QWidget, tone: Tone | None) -> None:
    """Gives a label's text a tone's colour. Secondary text is `Tone.NEUTRAL`."""
    _restyle(widget, "ink", tone and tone.name)


def set_text_style(widget: QWidget, style: TextStyle) -> None:
    _restyle(widget, "textStyle", style.name)


def _restyle(widget: QWidget, name: str, value: str | None) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
            widget.updateGeometry()
            widget.update()


def _palette(for_dark: bool) -> QPalette:
    palette = QPalette(QColor(Surface.RAISED.value[for_dark]), QColor(Surface.PAGE.value[for_dark]))
    for role, name in _PALETTE.items():
        palette.setColor(role, QColor(name.value[for_dark]))
    for role in _TEXT_ROLES:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(Surface.DISABLED.value[for_dark]))
    return palette


def _style_sheet() -> str:
    values: dict[str, object] = {name: value for name, value in vars(spacing).items() if name.isupper()}
    values |= {each.name: colour(each).name() for each in (*Surface, *Tone)}
    rules = [Template(read_resource("window/style.qss")).substitute(values)]
    for tone in Tone:
        fill, edge = (colour(tone, alpha).name(QColor.NameFormat.HexArgb) for alpha in (TINT, _TINTED_EDGE))
        rules += [
            f'QFrame[tone="{tone.name}"] {{ background: {fill}; border-color: {edge}; }}',
            f'QLabel[ink="{tone.name}"] {{ color: {values[tone.name]}; }}',
        ]
    rules += [
        f'*[textStyle="{style.name}"] {{ font-size: {style.points}pt; font-weight: {style.weight}; }}'
        for style in TextStyle
    ]
    return "\n".join(rules)
