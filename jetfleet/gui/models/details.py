"""The cards about one model: its boards, its versions, its inputs and outputs, and its options."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from jetfleet.fleet.models.history import PastVersion, boards_by_version, model_history
from jetfleet.fleet.models.interface import Tensor, read_interface
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import build_of, joined, look_of
from jetfleet.gui.core.model_versions import stored_canary, stored_model
from jetfleet.gui.models.card_places import card_places
from jetfleet.gui.models.standing import standing_of
from jetfleet.gui.models.versions_card import VersionsCard
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.widgets.build_history import BuildHistoryCard
from jetfleet.gui.widgets.row_list import Row, RowCard
from jetfleet.messages.boards_and_builds import builder_text, module_text
from jetfleet.models.network import FORMAT_NAMES
from jetfleet.models.option_words import chosen_settings, options_text, precision_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.lab_state import LabState
from jetfleet.store.store import Store
from jetfleet.text import size_text, upper_first

_MOST_BUILDS = 50


class _Stored(NamedTuple):
    """What has to be read from the database and from the model's file."""

    versions: list[PastVersion]
    inputs: list[Tensor]
    outputs: list[Tensor]


_UNREAD = _Stored([], [], [])


class ModelDetails(QScrollArea):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(widgetResizable=True)
        self._bridge = bridge
        self._model: ModelVersion | None = None
        self._cells: dict[str, Cell] = {}
        self._stored = _UNREAD
        # The history is read again whenever this changes.
        self._read_for: object = None
        self.boards = RowCard("Boards", "No board has this model yet. Click Assign… to choose some.")
        self.versions = VersionsCard(bridge)
        self.tensors = RowCard("Inputs and outputs", has_two_lines=False)
        self.options = RowCard("Options", has_two_lines=False)
        self.history = BuildHistoryCard(bridge, "Builds", "This model has not been built yet.")
        self.boards.list.opened.connect(self._open_board)
        self._cards = [self.boards, self.versions, self.tensors, self.options]
        self._content = QWidget()
        for each in (*self._cards, self.history):
            each.setParent(self._content)
        self.setWidget(self._content)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_model(self, model: ModelVersion, cells: Sequence[Cell]) -> None:
        """Takes the version that is in effect."""
        snapshot = self._bridge.snapshot
        self._cells = {cell.board.id: cell for cell in cells}
        self.boards.note.setText(standing_of(cells).text if cells else "")
        self.boards.list.show_rows([*self._cells], self._board_row)
        self.options.list.show_all([*_assignment_rows(snapshot, model.name), *_option_rows(model)])
        rejection_ids = [each.id for each in snapshot.rejections if each.model == model.name]
        state = model, stored_model(snapshot, model.name), stored_canary(snapshot, model.name), rejection_ids
        if state != self._read_for:
            if not self._model or model.name != self._model.name:
                self._stored = _UNREAD
            self._model, self._read_for = model, state
            self._bridge.run(partial(_read, self._bridge.lab.store, model), partial(self._take, state))
        self._show_stored()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_cards()

    def _fit_cards(self) -> None:
        heights = [each.full_height() for each in self._cards]
        places = card_places(self.size(), heights, line_height())
        # Only one column of cards can be too tall for the page. It then leaves room for the scroll bar.
        self._content.setMinimumHeight(bottom := max(each.bottom() for each in places) + 1)
        scroll_bar = self.verticalScrollBar().sizeHint().width() if bottom > self.height() else 0
        for each, place in zip((*self._cards, self.history), places, strict=False):
            each.setGeometry(place.adjusted(0, 0, -scroll_bar, 0))
        has_history = len(places) > len(self._cards)
        self.history.setVisible(has_history)
        if has_history and (model := self._model):
            builds = (each for each in self._bridge.snapshot.builds if each.model == model.name)
            self.history.show_builds(islice(builds, _MOST_BUILDS), names_boards=True)

    def _take(self, read_for: object, stored: _Stored) -> None:
        if read_for is self._read_for:
            self._stored = stored
            self._show_stored()

    def _show_stored(self) -> None:
        versions, inputs, outputs = self._stored
        self.versions.show_versions(versions, boards_by_version(self._cells.values()))
        self.tensors.list.show_all(
            [*(_tensor_row(each, is_input=True) for each in inputs), *map(_tensor_row, outputs)]
        )
        is_unlisted = bool(versions) and not (inputs or outputs)
        self.tensors.note.setText("The file does not list them" if is_unlisted else "")
        self._fit_cards()

    def _board_row(self, board_id: str) -> Row:
        cell = self._cells[board_id]
        look = look_of(self._bridge, cell)
        return Row(
            cell.board.name,
            look.figure,
            joined(look.label, look.detail),
            module_text(cell.board),
            look.icon,
            look.tone,
            detail_ink=look.tone,
            has_bar=look.is_running,
            fraction=look.fraction,
        )

    def _open_board(self, board_id: str) -> None:
        if build := build_of(self._cells[board_id]):
            self._bridge.build_wanted.emit(build.id)
        else:
            self._bridge.board_wanted.emit(board_id)


def model_facts(model: ModelVersion) -> list[str]:
    """Returns the figures that stand below a model's name."""
    kind, opset = FORMAT_NAMES[model.network.format], model.network.opset
    facts = [f"Version {model.number}", precision_text(model), f"{kind} opset {opset}" if opset else kind]
    return [*dict.fromkeys([*facts, size_text(model.size), model.files[0].name])]


def _read(store: Store, model: ModelVersion) -> _Stored:
    return _Stored(model_history(store, model.name), *read_interface(store.blobs, model))


def _assignment_rows(state: LabState, name: str) -> list[Row]:
    """Returns a row for each assignment that has options of its own."""
    own = {each.target: each.options for each in state.assignments if each.model == name and each.options}
    names = {board.id: board.name for board in state.boards} if own else {}
    return [
        Row(f"On {names.get(target, target)}", options_text(options), icon="push-pin", tone=Tone.BUSY)
        for target, options in own.items()
    ]


def _tensor_row(tensor: Tensor, is_input: bool = False) -> Row:
    tone, chip = (Tone.BUSY, "input") if is_input else (Tone.NEUTRAL, "output")
    return Row(tensor.name, joined(tensor.type, tensor.shape), tone=tone, chip=chip)


def _option_rows(model: ModelVersion) -> list[Row]:
    # The user needs these two even when they are the defaults.
    always = {"engine path": model.engine_path, "builder": builder_text(model).partition(",")[0]}
    chosen = [(name, value) for name, value in chosen_settings(model) if name not in always]
    defaults = {"engine path": model.options.engine_path is None, "builder": model.options.builder is None}
    return [
        *(Row(upper_first(name), value) for name, value in chosen),
        *(Row(upper_first(name), value, chip="default" * defaults[name]) for name, value in always.items()),
    ]
