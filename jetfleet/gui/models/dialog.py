"""Adds a model, and builds it on the selected boards. The fields are filled in from the model's file."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from jetfleet.api.records.models import AddedModelInfo
from jetfleet.boards.board import Board
from jetfleet.builders.base import Finding
from jetfleet.builders.registry import findings
from jetfleet.errors import InputError
from jetfleet.fleet.models.add_remove import asks_for_int8
from jetfleet.fleet.models.applications import name_of_other
from jetfleet.fleet.models.edit import edited_options
from jetfleet.fleet.models.interface_changes import NewInterfaceError
from jetfleet.fleet.models.model_source import ModelSource, draft_version
from jetfleet.fleet.models.new_version import Release
from jetfleet.fleet.sync.preview import sync_exposures
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.model_versions import stored_canary, stored_model
from jetfleet.gui.core.sync_runner import start_sync
from jetfleet.gui.models.canary_choice import CanaryChoice
from jetfleet.gui.models.change_preview import ChangePreview
from jetfleet.gui.models.file_buttons import connect_file_buttons
from jetfleet.gui.models.form import Entries, ModelForm
from jetfleet.gui.models.scrolling_dialog import ScrollingDialog
from jetfleet.gui.models.source_picker import SourcePicker
from jetfleet.gui.models.trtexec_dialog import Pasted, TrtexecDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.style import Role, set_ink, set_role, tint
from jetfleet.gui.widgets.board_checklist import BoardChecklist
from jetfleet.gui.widgets.key_prompt import ask_about_keys
from jetfleet.gui.widgets.prompts import confirm
from jetfleet.messages.boards_and_builds import findings_texts
from jetfleet.messages.window_words import for_window
from jetfleet.models.assigned import with_options
from jetfleet.models.option_words import plain_changes
from jetfleet.models.options import BuildOptions
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.assignments import Assignment, assigned_options
from jetfleet.planning.model_cells import ModelCells
from jetfleet.planning.plan import SyncOptions

_MAX_FINDINGS, _MAX_BOARD_ROWS = 3, 7
_BOARDS_HINT = "The model is assigned to the ticked boards. Twins share one build."
_CANARY_HINT = "The version is a canary. The other boards keep theirs until you promote it."


class ModelDialog(ScrollingDialog):
    def __init__(
        self, bridge: Bridge, parent: QWidget, file: str, stored: ModelVersion | None = None
    ) -> None:
        """`file` may be only "BOARD:". The user then completes the path on that board.

        With `stored`, the dialog makes the next version of that model, and `file` may be empty.
        """
        super().__init__(bridge, parent, "model_dialog", "Add a model")
        # The form shows the first. A deepstream-app config may have more.
        self._sources: list[ModelSource] = []
        # The version that the new one inherits from: the current one, or for a canary the canary before it.
        self._earlier: ModelVersion | None = None
        self._next_number = 1
        # Those of the model's assignments that have options.
        self._assignments: list[Assignment] = []
        # The options of a trtexec command, and whether they still wait for a file to be read.
        self._pasted: Entries = {}
        self._awaits_file = False
        # Adds the version again, once the user has accepted its new inputs and outputs.
        self._add_with_consent: Callable[[], None] = lambda: None
        self._proposed_name = ""
        # When the name matches an existing model, that model's options replace the user's. `_own` keeps the
        # user's options and boards, and `_inherited` the options that replaced them.
        self._own: tuple[Entries | None, set[str] | None] = (None, None)
        self._inherited: Entries | None = None
        self._is_filling = False
        self._stored = stored
        # In an edit: the options that the user had changed before choosing another file.
        self._edits: Entries = {}
        ui = self.ui
        self.preview = ChangePreview(bridge)
        self.preview.changed.connect(self.grow_to_fit)
        ui.layout().insertWidget(1, self.preview)
        for note in (ui.summary, ui.boards_hint):
            set_ink(note, Tone.NEUTRAL)
        self.form = ModelForm(ui, self._refresh)
        self._picker = SourcePicker(bridge, ui, self._on_reading, self._on_read, self.show_error, stored)
        self._checklist = BoardChecklist(ui.boards, bridge.snapshot.boards)
        self._canary = CanaryChoice(ui.canary, self._checklist)
        for widget in (ui.canary, ui.pasted_notes):
            ui.fields.layout().setRowVisible(widget, False)
        ui.canary.toggled.connect(self._on_canary_toggled)
        ui.trtexec_button.clicked.connect(self._ask_for_command)
        set_role(ui.trtexec_button, Role.QUIET)
        for widget in (ui.boards, ui.boards_hint):
            ui.fields.layout().setRowVisible(widget, bool(bridge.snapshot.boards))
        self._checklist.fit_height(_MAX_BOARD_ROWS)
        ui.ok_button.setVisible(bool(bridge.snapshot.boards))
        if not bridge.snapshot.boards:
            ui.add_button.setDefault(True)
            set_role(ui.add_button, Role.PRIMARY)
        ui.boards.itemChanged.connect(self._show_outcome)
        ui.key.textChanged.connect(self._show_outcome)
        ui.more_button.toggled.connect(self.fit_again)
        ui.name.textChanged.connect(self._on_renamed)
        ui.reset_to_config.toggled.connect(lambda: self._fill())
        connect_file_buttons(self, self._picker)
        ui.add_button.clicked.connect(self._add_only)
        ui.ok_button.clicked.connect(self._add_and_build)
        self.finished.connect(self._picker.close)
        ui.file.setText(file)
        ui.name.setText(stored.name if stored else "")
        (ui.file if file.endswith(":") else ui.name).setFocus()
        # Showing the dialog selects the field's text, and typing would then replace the board's name.
        QTimer.singleShot(0, ui.file, ui.file.deselect)
        self._picker.open()
        self._refresh()

    @property
    def _source(self) -> ModelSource | None:
        return next(iter(self._sources), None)

    def show_message(self, text: str, tone: Tone = Tone.NEUTRAL) -> None:
        super().show_message(for_window(text), tone)

    def can_save(self) -> bool:
        return self.form.is_complete and (bool(self._canary.targets) or not self._canary.is_chosen)

    def on_failure(self, error: Exception) -> None:
        if isinstance(error, NewInterfaceError):
            consequence = (
                f"{error.listing}\n\nAn application that expects the old ones may fail with this version."
            )
            confirm(self, "Accept the new inputs and outputs?", consequence, "Accept", self._add_with_consent)
        else:
            super().on_failure(error)

    def _ask_for_command(self) -> None:
        source = self._source
        file = source.path if source and not source.is_stored else None
        dialog = TrtexecDialog(self.bridge, self, file, self._stored.files[0].name if self._stored else None)
        dialog.read.connect(self._take_command)
        dialog.show()

    def _take_command(self, pasted: Pasted) -> None:
        ui = self.ui
        ui.pasted_notes.setText(pasted.summary)
        tint(ui.pasted_notes, Tone.WARNING if pasted.notes else Tone.BUSY)
        ui.fields.layout().setRowVisible(ui.pasted_notes, True)
        self.form.choose_files(pasted.attachments)
        self._pasted, self._awaits_file = pasted.options, not self._source
        if pasted.file and pasted.file != ui.file.text():
            self._awaits_file = True
            ui.file.setText(pasted.file)
            self._picker.open()
        else:
            self._fill((self.form.entries() or {}) | pasted.options)
        self.fit_again()

    def _on_canary_toggled(self) -> None:
        edits: Entries = {}
        with suppress(InputError):
            edits = self._options()
        previous = self._earlier
        self._follow(self.ui.name.text().strip())
        self._canary.propose_boards()
        if self._earlier and self._earlier != previous:
            if self._stored:
                self._picker.use_stored(self._earlier)
            self._fill(None if self._source and self._source.config else edits)
        self._refresh()

    def _follow(self, name: str) -> None:
        """Finds the version that the new one follows, if the lab has a model of this name."""
        lab = self.bridge.snapshot
        current, canary = stored_model(lab, name), stored_canary(lab, name)
        self._canary.follow(lab, current, canary)
        self._earlier = (canary if self._canary.is_chosen else None) or current
        self._assignments = [each for each in lab.assignments if each.model == name and each.options]
        self.form.is_assigned_as_int8 = asks_for_int8(each.options for each in self._assignments)
        self.ui.fields.layout().setRowVisible(self.ui.canary, bool(current and lab.boards))
        self._next_number = max((each.number for each in (current, canary) if each), default=0) + 1
        if current:
            # After a revert, there are later versions that the snapshot may not have.
            self.bridge.run(
                partial(self.bridge.lab.store.models.next_number, name), partial(self._take_number, name)
            )

    def _take_number(self, name: str, number: int) -> None:
        if self._earlier and self._earlier.name == name and number > self._next_number:
            self._next_number = number
            self._show_outcome()

    def _on_reading(self) -> None:
        if self._stored and self._source and not self._source.config:
            with suppress(InputError):
                # The shapes belong to the file that is being replaced.
                self._edits = {name: value for name, value in self._options().items() if name != "shapes"}
        self._sources, self._own = [], (None, None)
        self.show_message("")
        self._fill()

    def _on_read(self, sources: list[ModelSource]) -> None:
        self._sources = sources
        if self.ui.name.text() == self._proposed_name:
            self._proposed_name = PurePath(sources[0].path.name.removesuffix(".gz").removesuffix(".txt")).stem
            self.ui.name.setText(self._proposed_name)
        if sources[0].config or not self._awaits_file:
            # The command was for another file.
            self._pasted = {}
            self.ui.fields.layout().setRowVisible(self.ui.pasted_notes, False)
        self._awaits_file = False
        self._fill(None if sources[0].config else self._edits | self._pasted)

    def _on_renamed(self) -> None:
        name, lab = self.ui.name.text().strip(), self.bridge.snapshot
        previous = self._earlier
        self._follow(name)
        self._picker.follow(earlier := self._earlier)
        if earlier:
            if not previous and self.form.is_filled:
                self._own = self.form.entries(), {board.id for board in self._checklist.ticked()}
            assigned = {cell.board.id for cell in ModelCells(lab.plan, lab.models).of(name)}
            # An edit must not assign the model to boards that the user has not chosen.
            self._checklist.tick(assigned if assigned or self._stored else None)
            if self._canary.is_chosen:
                self._canary.propose_boards()
            self._fill(self._pasted)
        elif previous and self.form.entries() == self._inherited:
            # The name matched only while it was being typed, such as yolo on the way to yolo-big.
            self._checklist.tick(self._own[1])
            self._fill(self._own[0])
        else:
            self.form.fill_files(None)
        self.show_message("")
        self._refresh()

    def _fill(self, entered: Entries | None = None) -> None:
        self._is_filling = True
        self.form.fill(self._source, self._earlier, entered)
        self._inherited = self.form.entries()
        self._is_filling = False
        self._refresh()

    def _refresh(self) -> None:
        if self._is_filling:
            return
        self.form.show_rows(self.ui.name.text().strip())
        # A DeepStream config has its own options.
        self.ui.trtexec_button.setVisible(not (self._source and self._source.config))
        try:
            by_board = self._findings()
            texts = [text for text, _ in findings_texts(by_board)][:_MAX_FINDINGS]
        except InputError as error:
            by_board, texts = {}, [f"The boards cannot be checked yet. {error}"]
        self._checklist.show_findings(by_board)
        hint = _CANARY_HINT if self._canary.is_chosen else _BOARDS_HINT
        self.ui.boards_hint.setText(for_window("\n".join(texts)) or hint)
        self._show_outcome()

    def _options(self) -> Entries:
        """Returns the options to give. Raises InputError if one of them cannot be parsed."""
        source, entered = self._source, self.form.options()
        if source and self._earlier and not source.config:
            return edited_options(source.network, self._earlier, entered)
        return entered

    def _draft(self, source: ModelSource) -> ModelVersion:
        name = self.ui.name.text().strip() or "the model"
        entered = self._options(), self.form.attachments()
        draft = draft_version(source, name, *entered, self._earlier, self.form.is_assigned_as_int8)
        state = VersionState.CANARY if self._canary.is_chosen else VersionState.CURRENT
        return replace(draft, number=self._next_number, state=state, canary_targets=self._canary.targets)

    def _findings(self) -> dict[str, list[Finding]]:
        """Returns the model's problems by board name. Raises InputError while the form is invalid."""
        if self._source is None:
            return {}
        draft, by_board = self._draft(self._source), {}
        for board in (each for each in self.bridge.snapshot.boards if each.seen_at):
            # The check of a board may fail because a shape is not entered yet. The others still count.
            with suppress(InputError):
                there = with_options(draft, assigned_options(draft.name, board, self._assignments))
                by_board[board.name] = findings(there.resolve(), board.host)
        return by_board

    def _show_outcome(self) -> None:
        """Says what the buttons would do, and enables those that can do it."""
        if (source := self._source) and self._earlier and not self._is_filling:
            self._preview(source, self._earlier)
        else:
            self.preview.clear()
        self.ui.add_button.setEnabled(self.can_save())
        self.ui.ok_button.setEnabled(self.can_save() and bool(self._checklist.ticked()))
        self.grow_to_fit()

    def _preview(self, source: ModelSource, earlier: ModelVersion) -> None:
        title = f"Version {self._next_number} of {earlier.name}"
        if source.config:
            self.preview.show_config(title)
            return
        try:
            draft = self._draft(source)
            draft.shapes  # noqa: B018 - Raises if a shape is missing or does not fit.
        except InputError:
            self.preview.show_invalid(title)
        else:
            ticked = {board.id for board in self._checklist.ticked()}
            self.preview.show_draft(earlier, draft, ticked, has_key=bool(self.form.attachments().key))

    def _add_only(self) -> None:
        self._add([])

    def _add_and_build(self) -> None:
        boards = self._checklist.ticked()
        try:
            installs = [(each, boards) for each in self._drafts_with_paths()]
        except InputError as error:
            self.show_error(error)
        else:
            self.prompt_sudo_to_install(installs, partial(self._add, boards))

    def _drafts_with_paths(self) -> list[ModelVersion]:
        """Returns a version for each network, in which only the name and the engine path are certain."""
        entered, name, drafts = self.form.options(), self.ui.name.text().strip(), []
        for source in self._sources:
            is_first = source is self._source
            path = (entered["engine_path"] if is_first else None) or source.engine_path(
                entered["config_folder"]
            )
            own_name = name if is_first else name_of_other(name, source)
            drafts.append(ModelVersion(own_name, 1, [], source.network, BuildOptions(engine_path=path)))
        return drafts

    def _add(self, build_on: list[Board], allows_new_interface: bool = False) -> None:
        if self._source is None:
            return
        try:
            options, attachments = self._options(), self.form.attachments()
        except InputError as error:
            self.show_error(error)
            return
        api, name = self.bridge.api, self.ui.name.text()
        release = Release(self._canary.targets, allows_new_interface)
        self._add_with_consent = partial(self._add, build_on, allows_new_interface=True)
        if self._source.is_stored:
            work = partial(api.change_model, name, options, attachments, release)
        else:
            shared = {"config_folder": folder} if (folder := options.get("config_folder")) else {}
            entered = (name, options, attachments, self.form.resets_to_config, shared)
            work = partial(api.add_sources, self._sources, *entered, release)
        self.work(work, partial(self._on_added, build_on), "Storing the model…")

    def _on_added(self, build_on: list[Board], first: AddedModelInfo) -> None:
        added = [first, *first.others]
        self.bridge.status.emit(" ".join(_summary(each, self._earlier) for each in added))
        for each in added:
            for note in each.notes:
                self.bridge.notice.emit(f"{each.name}: {for_window(note)}")
        if not self._stored:
            self.bridge.model_wanted.emit(first.name)
        if build_on:
            models = [each.internal for each in added]
            self.work(partial(self._assign, models, build_on), lambda _: self._check_key(models, build_on))
        else:
            self.accept()

    def _assign(self, models: list[ModelVersion], boards: list[Board]) -> None:
        for model in models:
            self.bridge.api.ensure_assigned(model, boards)

    def _check_key(self, models: list[ModelVersion], build_on: list[Board]) -> None:
        options = SyncOptions(model_names=[each.name for each in models])
        build = partial(self._build, build_on, options)
        find_exposures = partial(sync_exposures, self.bridge.lab, build_on, options)
        self.ask(find_exposures, partial(ask_about_keys, self, build), "Checking the boards…")

    def _build(self, build_on: list[Board], options: SyncOptions) -> None:
        start_sync(self.bridge, build_on, options)
        self.accept()


def _summary(added: AddedModelInfo, earlier: ModelVersion | None) -> str:
    if added.changed and earlier and earlier.name == added.name and added.version > earlier.number:
        changes = ", ".join(plain_changes(earlier, added.internal)) or "new shapes"
        if added.internal.state == VersionState.CANARY:
            return f"Version {added.version} of {added.name} is a canary: {changes}."
        return f"{added.name} is now at version {added.version}: {changes}."
    return for_window(added.summary)
