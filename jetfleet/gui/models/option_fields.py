"""The widget that edits one build option.

An option gets the widget for its kind of value, unless `_SPECIAL_FIELDS` names another.
"""

import os
import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLabel, QLineEdit, QSpinBox, QWidget

from jetfleet.builders.registry import builders_for
from jetfleet.errors import InputError
from jetfleet.gui.widgets.forms import comma_separated
from jetfleet.models.network import CAFFE, DLR, ETLT, ONNX, UFF, Network
from jetfleet.models.option_declaration import Option
from jetfleet.models.option_kinds import Choice, Number, Switch, Text, Texts
from jetfleet.models.options import BuildOptions
from jetfleet.models.shape_notes import shape_hint, suggested_range
from jetfleet.models.shapes import parse_shapes, range_text
from jetfleet.text import upper_first

# The key of the only shape field of a TAO file. The user types the input's name in that field.
_ANY_INPUT = ""
_LARGEST_NUMBER = 2**31 - 1


class OptionField(ABC):
    widget: QWidget

    def __init__(self, option: Option, on_change: Callable[[], None]) -> None:
        self.option = option
        self.title = option.title or upper_first(option.label)
        self._on_change = on_change
        # What the field was last filled from.
        self._network, self._options = Network(ONNX, {}), BuildOptions()
        self.widget = self._make_widget()
        self.widget.setToolTip(option.help)
        self.widget.setAccessibleName(upper_first(option.label))

    def fill(self, network: Network, options: BuildOptions) -> None:
        self._network, self._options = network, options
        self._show(getattr(options, self.option.name))

    @property
    def suits_model(self) -> bool:
        """Whether the field is relevant to this model, in addition to the rules of the option."""
        return True

    @property
    def is_chosen(self) -> bool:
        try:
            return bool(self.value() != self.option.default)
        except InputError:
            return True

    @abstractmethod
    def value(self) -> Any:
        """Returns the value for BuildOptions. It raises InputError if the text cannot be parsed."""

    @abstractmethod
    def _make_widget(self) -> QWidget: ...

    @abstractmethod
    def _show(self, value: Any) -> None: ...


class SwitchField(OptionField):
    widget: QCheckBox

    def _make_widget(self) -> QCheckBox:
        box = QCheckBox(self.title)
        box.toggled.connect(self._on_change)
        return box

    def _show(self, value: bool) -> None:
        self.widget.setChecked(value)

    def value(self) -> bool:
        return self.widget.isChecked()


class ChoiceField(OptionField):
    widget: QComboBox

    def _make_widget(self) -> QComboBox:
        box = QComboBox(placeholderText=self.option.placeholder)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.currentIndexChanged.connect(self._on_change)
        return box

    def _items(self) -> dict[Any, str]:
        """Returns the text for each value."""
        kind = self.option.kind
        choices: Iterable[str] = kind.choices if isinstance(kind, Choice) else ()
        unset = {None: _unset_text(self.option)} if self.option.default is None else {}
        return {**unset, **{choice: choice for choice in choices}}

    def _show(self, value: Any) -> None:
        items = self._items()
        # A value that is missing from the list is added, so that it does not silently change.
        items.setdefault(value, str(value))
        self.widget.clear()
        for each, text in items.items():
            self.widget.addItem(text, each)
        self.widget.setCurrentIndex([*items].index(value))

    def value(self) -> Any:
        return self.widget.currentData() if self.widget.currentIndex() >= 0 else self.option.default


class NumberField(OptionField):
    """If the option can be unset, the number just below its range means "unset"."""

    widget: QSpinBox

    def _make_widget(self) -> QSpinBox:
        kind, box = self.option.kind, QSpinBox()
        assert isinstance(kind, Number)
        self._least = kind.least
        box.setRange(kind.least, _LARGEST_NUMBER if kind.most is None else kind.most)
        box.setSuffix(kind.unit and f" {kind.unit}")
        box.setSingleStep(kind.step)
        if self.option.default is None:
            box.setMinimum(kind.least - 1)
            box.setSpecialValueText(_unset_text(self.option))
        box.valueChanged.connect(self._on_change)
        return box

    def _show(self, value: int | None) -> None:
        self.widget.setValue(self.widget.minimum() if value is None else value)

    def value(self) -> int | None:
        return self.widget.value() if self.widget.value() >= self._least else None


class TextField(OptionField):
    widget: QLineEdit

    def _make_widget(self) -> QLineEdit:
        field = QLineEdit(placeholderText=self.option.placeholder)
        field.textChanged.connect(self._on_change)
        return field

    def _show(self, value: Any) -> None:
        self.widget.setText(value or "")

    def value(self) -> Any:
        return self.option.kind.from_command_line(self.widget.text().strip())


class TextsField(TextField):
    """The texts are separated and quoted as in a shell."""

    def _show(self, value: list[str]) -> None:
        self.widget.setText(shlex.join(value))

    def value(self) -> list[str]:
        return shell_words(self.widget, self.option.label)


class _CapitalsField(ChoiceField):
    """Its choices are abbreviations, such as FP16 and NCHW."""

    def _items(self) -> dict[Any, str]:
        return {value: text.upper() for value, text in super()._items().items()}


class _DeviceField(ChoiceField):
    def _items(self) -> dict[Any, str]:
        return {None: "GPU", 0: "DLA 0", 1: "DLA 1"}


class _BuilderField(ChoiceField):
    def _items(self) -> dict[Any, str]:
        return {None: "Automatic", **{name: name for name in builders_for(self._network.format)}}

    @property
    def suits_model(self) -> bool:
        return self._network.format != DLR


class _UltralyticsField(ChoiceField):
    def _items(self) -> dict[Any, str]:
        return {
            True: "With YOLO() (adds the prefix that it expects)",
            False: "With TensorRT or DeepStream (no prefix)",
        }

    @property
    def suits_model(self) -> bool:
        return self._network.is_ultralytics

    def value(self) -> bool:
        return self.suits_model and super().value()


class _BatchField(NumberField):
    """It shows an unset batch as 1. The batch of an ONNX model is edited as part of its shapes."""

    def _make_widget(self) -> QSpinBox:
        box = super()._make_widget()
        box.setSpecialValueText("")
        box.setMinimum(self._least)
        return box

    @property
    def suits_model(self) -> bool:
        return self._network.format in (CAFFE, UFF, ETLT)

    def value(self) -> int | None:
        batch = self._options.batch
        return batch if self.widget.value() == (batch or 1) else self.widget.value()


class _OutputsField(TextField):
    """It shows the file's own outputs while the option is unset."""

    @property
    def suits_model(self) -> bool:
        return self._network.format in (CAFFE, UFF, ETLT)

    def _show(self, value: list[str]) -> None:
        self.widget.setText(", ".join(value or self._network.outputs))

    def value(self) -> list[str]:
        outputs = comma_separated(self.widget)
        is_unchanged = outputs == self._network.outputs and not self._options.outputs
        return [] if is_unchanged or self._network.format == ONNX else outputs


class ShapesField(OptionField):
    """It has a line for each input with a free size."""

    def _make_widget(self) -> QWidget:
        self.lines: dict[str, QLineEdit] = {}
        widget = QWidget()
        self._rows = QFormLayout(widget)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        return widget

    @property
    def suits_model(self) -> bool:
        return bool(self.lines)

    def _show(self, value: Any) -> None:
        network = self._network
        self.lines = {}
        while self._rows.rowCount():
            self._rows.removeRow(0)
        for name in network.inputs_with_range:
            shape = value.get(name) or suggested_range(network, name, self._options)
            hint = shape_hint(network, name)
            if network.format in (UFF, ETLT):
                hint = "Without the batch: 3x224x224"
            self._add_line(name, range_text(shape) if shape else "", hint)
        if network.format == ETLT and not network.inputs:
            text = " ".join(f"{name}={range_text(shape)}" for name, shape in value.items())
            self._add_line(_ANY_INPUT, text, "INPUT=smallest,usual,largest, if the input has a free size")

    def _add_line(self, name: str, text: str, hint: str) -> None:
        line = self.lines[name] = QLineEdit(text, placeholderText=hint)
        line.setAccessibleName(f"Shape of {name or 'the input'}")
        line.textChanged.connect(self._on_change)
        if name:
            self._rows.addRow(QLabel(name, textFormat=Qt.TextFormat.PlainText), line)
        else:
            self._rows.addRow(line)

    def value(self) -> Any:
        texts = {name: text for name, line in self.lines.items() if (text := line.text().strip())}
        if _ANY_INPUT in texts:
            return parse_shapes(texts[_ANY_INPUT].split())
        return parse_shapes(f"{name}={text.removeprefix(f'{name}=')}" for name, text in texts.items())


_FIELDS_BY_KIND: dict[type, type[OptionField]] = {
    Switch: SwitchField,
    Choice: ChoiceField,
    Number: NumberField,
    Text: TextField,
    Texts: TextsField,
}
_SPECIAL_FIELDS: dict[str, type[OptionField]] = {
    "precision": _CapitalsField,
    "input_order": _CapitalsField,
    "shapes": ShapesField,
    "dla_core": _DeviceField,
    "builder": _BuilderField,
    "ultralytics": _UltralyticsField,
    "batch": _BatchField,
    "outputs": _OutputsField,
}


def field_for(option: Option, on_change: Callable[[], None]) -> OptionField:
    return (_SPECIAL_FIELDS.get(option.name) or _FIELDS_BY_KIND[type(option.kind)])(option, on_change)


def shell_words(field: QLineEdit, what: str, are_paths: bool = False) -> list[str]:
    """Splits a field's text as a shell would. `what` names the words in an error message."""
    words = shlex.shlex(field.text(), posix=True)
    words.whitespace_split, words.commenters = True, ""
    if are_paths and os.sep == "\\":
        words.escape = ""
    try:
        return list(words)
    except ValueError:
        raise InputError(
            f"The {what} have an opening quote with no closing quote. Add the closing quote."
        ) from None


def _unset_text(option: Option) -> str:
    return upper_first(option.if_unset or "default").replace("'", "’")
