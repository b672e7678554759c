"""Finds the controls that a screen reader could not name, or that the keyboard could not reach."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenuBar,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

_FIELDS = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit)


def controls(root):
    """Returns the controls in the widget's own window, without those that are parts of another control."""
    return [
        each
        for each in root.findChildren(QWidget)
        if isinstance(each, (QAbstractButton, *_FIELDS))
        and not isinstance(each, QHeaderView)
        and not isinstance(each.parentWidget(), (*_FIELDS, QMenuBar, QTabBar))
        and each.window() is root.window()
    ]


def unnamed_controls(root):
    labelled = [each.buddy() for each in root.findChildren(QLabel) if each.text()]
    visible = [each for each in controls(root) if each.isVisible()]
    return [_described(each) for each in visible if not (_name(each) or each in labelled)]


def unreachable_controls(root):
    """Returns the visible controls that Tab skips. Of a group of like controls, Tab has to reach only one."""
    stops = [each for each in controls(root) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
    groups = {(type(each), each.parentWidget()) for each in stops}
    visible = [each for each in controls(root) if each.isVisible()]
    return [_described(each) for each in visible if (type(each), each.parentWidget()) not in groups]


def _name(control):
    if isinstance(control, QAbstractButton):
        return QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
    return control.accessibleName()


def _described(control):
    return f"{type(control).__name__} {control.objectName()!r} in {control.parentWidget().objectName()!r}"
