"""Adds a field for each declared build option to a dialog's form."""

from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLabel, QToolButton, QWidget

from jetfleet.builders.registry import builders_for
from jetfleet.gui.models.option_fields import OptionField, SwitchField, TextField, field_for
from jetfleet.gui.theme.spacing import GAP
from jetfleet.models.network import Network
from jetfleet.models.options import OPTIONS, BuildOptions

# The options in each row, above and below the button "More options". Any other option gets a row at the end.
_MAIN_ROWS = [
    ("precision", "dla_core", "gpu_fallback"),
    ("batch", "input_order"),
    ("shapes",),
    ("outputs",),
    ("preprocess",),
    ("ultralytics",),
    ("config_folder",),
]
_MORE_ROWS = [
    ("builder", "compare"),
    ("workspace_mb",),
    ("engine_path",),
    ("optimization_level", "sparsity"),
    ("input_formats", "output_formats"),
    ("layer_precisions",),
    ("strongly_typed", "fp16_fallback"),
    ("profiling_verbosity", "layer_info"),
    ("verbose_log", "cuda_graph"),
    ("extra_arguments",),
]


class OptionsForm:
    def __init__(
        self,
        layout: QFormLayout,
        start_below: QWidget,
        more_button: QToolButton,
        on_change: Callable[[], None],
        continue_below: Mapping[str, QWidget] | None = None,
    ) -> None:
        """Inserts the main rows into `layout` below `start_below`, and the others below `more_button`.

        `continue_below` skips the dialog's own rows: after the row that starts with the named option,
        the next row goes below that widget.
        """
        self._layout, self._more_button = layout, more_button
        self._network: Network | None = None
        self.fields = {name: field_for(option, on_change) for name, option in OPTIONS.items()}
        # The widget that holds each row, and the labels that stand between the fields of a row.
        self._rows: dict[tuple[str, ...], QWidget] = {}
        self._inner_labels: dict[str, QLabel] = {}
        placed = {name for row in (*_MAIN_ROWS, *_MORE_ROWS) for name in row}
        more_rows = [*_MORE_ROWS, *((name,) for name in OPTIONS if name not in placed)]
        for last, rows in ((start_below, _MAIN_ROWS), (more_button, more_rows)):
            for names in rows:
                self._rows[names] = self._insert_row(names, below=last)
                last = (continue_below or {}).get(names[0], self._rows[names])
        more_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        more_button.toggled.connect(on_change)

    def fill(self, network: Network, options: BuildOptions) -> None:
        self._network = network
        for field in self.fields.values():
            field.fill(network, options)
        self._set_tab_order()

    def clear(self) -> None:
        """Hides all fields at the next `show_rows`, until the form is filled again."""
        self._network = None

    def values(self) -> dict[str, Any]:
        """Returns fields of BuildOptions. It raises InputError if a text cannot be parsed."""
        return {name: field.value() for name, field in self.fields.items()}

    def show_rows(self, hidden: Collection[str] = (), pinned: Collection[str] = ()) -> None:
        """Shows the options that the model's format and builder use, apart from those in `hidden`.

        The options in `pinned` are shown even if "More options" is closed.
        """
        is_open = self._more_button.isChecked()
        self._more_button.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self._layout.setRowVisible(self._more_button, self._network is not None)
        if self.fields["dla_core"].value() is None:
            hidden = {*hidden, "gpu_fallback"}
        for names, row in self._rows.items():
            is_reachable = is_open or names in _MAIN_ROWS or names[0] in pinned
            shown = {name: is_reachable and name not in hidden and self._is_used(name) for name in names}
            self._layout.setRowVisible(row, any(shown.values()))
            for name, is_shown in shown.items():
                self.fields[name].widget.setVisible(is_shown)
                if name in self._inner_labels:
                    self._inner_labels[name].setVisible(is_shown)

    def _is_used(self, name: str) -> bool:
        field = self.fields[name]
        if self._network is None or not field.suits_model:
            return False
        # The builder may refuse this value, and the user then needs the field to change it.
        if field.is_chosen and not field.option.may_be_ignored:
            return True
        model_format, builder = self._network.format, self.fields["builder"].value()
        builders = [builder] if builder else builders_for(model_format)
        return any(field.option.applies_to(model_format, each) for each in builders)

    def _insert_row(self, names: tuple[str, ...], below: QWidget) -> QWidget:
        first, *others = (self.fields[name] for name in names)
        row = first.widget
        if others:
            line = QHBoxLayout(row := QWidget())
            line.setContentsMargins(0, 0, 0, 0)
            line.setSpacing(GAP)
            line.addWidget(first.widget)
            for field in others:
                if label := _label_for(field):
                    line.addWidget(label)
                    self._inner_labels[field.option.name] = label
                line.addWidget(field.widget)
            # Text fields share the width. Other fields keep their own.
            if not isinstance(first, TextField):
                line.addStretch()
        place: Any = self._layout.getWidgetPosition(below)
        self._layout.insertRow(place[0] + 1, _label_for(first) or QLabel(), row)
        return row

    def _set_tab_order(self) -> None:
        """Makes Tab follow the rows. Qt puts a widget that is added later at the end of the order."""
        items = (
            self._layout.itemAt(row, QFormLayout.ItemRole.FieldRole) for row in range(self._layout.rowCount())
        )
        rows = [widget for item in items if item and (widget := item.widget())]
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        stops = [
            widget
            for row in rows
            for widget in (row.findChildren(QWidget, options=direct) if row.layout() else [row])
            if widget.focusPolicy() != Qt.FocusPolicy.NoFocus
        ]
        for earlier, later in pairwise(stops):
            QWidget.setTabOrder(earlier, later)


def _label_for(field: OptionField) -> QLabel | None:
    """Returns None for a check box, which shows its title itself."""
    if isinstance(field, SwitchField):
        return None
    label = QLabel(field.title, textFormat=Qt.TextFormat.PlainText)
    label.setBuddy(field.widget)
    return label
