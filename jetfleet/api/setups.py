"""Changing the set-ups of boards, and approving set-ups and code that came from other people."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jetfleet.api.session import FilePath, Session, as_list, local_path
from jetfleet.errors import InputError, JetfleetError

if TYPE_CHECKING:
    from jetfleet.api.consent import Confirm
    from jetfleet.api.records.whole_lab import Approval, SetupInfo, SetupResult
    from jetfleet.fleet.setup.edit import BoardPreview, SetupEdit
    from jetfleet.planning.plugin_downloads import PluginDownloads

# The fields of Setup that each item of `clear_setup` clears. The converter is a file, so it has no field.
_FIELDS_OF_ITEMS = {
    "power_mode": ["power_mode"],
    "jetson_clocks": ["jetson_clocks"],
    "swap_mb": ["swap_mb"],
    "stop_desktop": ["stop_desktop"],
    "commands": [
        "stop_command",
        "start_command",
        "log_command",
        "health_command",
        "health_timeout_s",
        "health_watch_s",
    ],
    "health": ["health_command", "health_timeout_s", "health_watch_s"],
    "oss_plugins": ["oss_plugins", "cmake"],
    "converter": [],
}


class SetupMethods(Session):
    def set_up(
        self,
        boards: Iterable[str],
        *,
        power_mode: str | None = None,
        jetson_clocks: bool | None = None,
        swap_mb: int | None = None,
        files: Mapping[str, FilePath] | None = None,
        stop_command: str | None = None,
        start_command: str | None = None,
        health_command: str | None = None,
        health_timeout_s: int | None = None,
        health_watch_s: int | None = None,
        log_command: str | None = None,
        service: str | None = None,
        stop_desktop: bool | None = None,
        converter: FilePath | None = None,
        oss_plugins: FilePath | None = None,
        cmake: FilePath | None = None,
        download_oss_plugins: bool = False,
        dry_run: bool = False,
    ) -> list[SetupResult]:
        """Adds to the set-up of boards or @tags, and makes the changes on the boards.

        `files` maps each path on the board to a file on this computer. `oss_plugins` is a folder or an
        archive of TensorRT's sources. `download_oss_plugins` gets them, and a CMake, from GitHub instead.
        `service` is a systemd unit, and gives each of the four commands that you leave out.
        """
        from jetfleet.builders.tensorrt.tao_converter import CONVERTER_PATH
        from jetfleet.fleet.setup.edit import SetupEdit
        from jetfleet.fleet.setup.plugin_sources import prepared_archives
        from jetfleet.planning.setup import service_commands

        values = {
            "power_mode": power_mode,
            "jetson_clocks": jetson_clocks,
            "swap_mb": swap_mb,
            "stop_desktop": stop_desktop,
            "stop_command": stop_command,
            "start_command": start_command,
            "health_command": health_command,
            "health_timeout_s": health_timeout_s,
            "health_watch_s": health_watch_s,
            "log_command": log_command,
        }
        given: dict[str, Any] = {} if service is None else {**service_commands(service)}
        given |= {name: value for name, value in values.items() if value is not None}
        sources = local_paths({**(files or {}), **({CONVERTER_PATH: converter} if converter else {})})
        archives = local_paths({"oss_plugins": oss_plugins, "cmake": cmake})
        if not (given or sources or archives or download_oss_plugins):
            manual = self._argument_name("jetfleet setup set --help", "help(jetfleet.LabApi.set_up)")
            raise InputError(f"No setting was given. Run `{manual}` to see what a set-up can contain.")
        edit = SetupEdit(as_list(boards), given, sources, archives)
        downloads = self._announced_downloads(edit, dry_run) if download_oss_plugins else None
        with prepared_archives(archives, None if dry_run else downloads) as prepared:
            return self._change_setup(replace(edit, archives=prepared), dry_run, confirm=True)

    def clear_setup(
        self,
        boards: Iterable[str],
        items: Iterable[str] = (),
        *,
        files: Iterable[str] = (),
        dry_run: bool = False,
        confirm: Confirm = False,
    ) -> list[SetupResult]:
        """Removes items and files from the set-up of boards or @tags, and undoes them. Default: everything.

        The items are power_mode, jetson_clocks, swap_mb, stop_desktop, commands, health, oss_plugins and
        converter.
        """
        from jetfleet.builders.tensorrt.tao_converter import CONVERTER_PATH
        from jetfleet.fleet.setup.edit import SetupEdit
        from jetfleet.text import did_you_mean

        items, paths = as_list(items), as_list(files)
        if unknown := set(items) - _FIELDS_OF_ITEMS.keys():
            item = min(unknown)
            raise InputError(f"{item!r} is not an item of a set-up.{did_you_mean(item, _FIELDS_OF_ITEMS)}")
        if "converter" in items:
            paths.append(CONVERTER_PATH)
        given: dict[str, Any] = {}
        if not (items or paths):
            items, given = [*_FIELDS_OF_ITEMS], {"files": {}}
        given |= {name: None for item in items for name in _FIELDS_OF_ITEMS[item]}
        return self._change_setup(SetupEdit(as_list(boards), given, dict.fromkeys(paths)), dry_run, confirm)

    def setups(self) -> list[SetupInfo]:
        """Returns the set-up of each board and tag that has one."""
        from jetfleet.api.records.whole_lab import SetupInfo

        names = {board.id: board.name for board in self.store.boards.all()}
        return [
            SetupInfo(**vars(setup), target=names.get(target, target))
            for target, setup in self.store.setups.all().items()
        ]

    def pending_approval(self, model: str | None = None, version: int | None = None) -> Approval:
        """Returns the set-ups and the models' code that need approval, or only the code in one model."""
        from jetfleet.api.records.whole_lab import Approval
        from jetfleet.fleet.setup.approval import proposal, version_proposal

        if version is not None and model is None:
            needed = self._argument_name("--model", "`model`")
            raise InputError(f"A version requires the name of the model. Give the name with {needed}.")
        store = self.store
        shown = version_proposal(store, store.models.named(model, version)) if model else proposal(store)
        return Approval(shown.lines, shown.code, not shown.lines, shown)

    def approve(self, code: str, *, pending: Approval | None = None) -> Approval:
        """Approves set-ups and code to run with your logins. `code` must be their approval code.

        `pending` is a result of `pending_approval`. The default is everything that needs approval.
        """
        from jetfleet.fleet.setup.approval import approve

        pending = pending or self.pending_approval()
        if pending.lines:
            if code.strip() != pending.code:
                preview = self._argument_name("--dry-run", "pending_approval()")
                raise JetfleetError(
                    "This approval code does not match the current set-ups and the code in the models, so "
                    f"nothing was approved. Use {preview} to read them and to get their approval code."
                )
            approve(self.store, pending.internal)
        return replace(pending, approved=True)

    def preview_setup_edit(self, edit: SetupEdit) -> list[BoardPreview]:
        """Asks the boards what an edit of a set-up would change. This is internal."""
        from jetfleet.fleet.setup.edit import boards_of, preview_edit

        self._front_end.before_login(self.core, {board.id for board in boards_of(self.core, edit)})
        return preview_edit(self.core, edit)

    def apply_setup_edit(self, edit: SetupEdit, previews: Iterable[BoardPreview]) -> dict[str, list[str]]:
        """Saves and applies an edit after its preview. Returns the errors by board name. This is internal."""
        from jetfleet.fleet.setup.edit import apply_edit

        self._front_end.before_sudo(self.core, [each.board for each in previews if each.needs_root])
        return apply_edit(self.core, edit)

    def _announced_downloads(self, edit: SetupEdit, dry_run: bool) -> PluginDownloads:
        from jetfleet.fleet.events import Notice
        from jetfleet.fleet.setup.edit import boards_of
        from jetfleet.planning.plugin_downloads import plugin_downloads

        if "oss_plugins" in edit.archives:
            raise InputError("Either give the plugins' sources or let jetfleet download them, but not both.")
        downloads = plugin_downloads(boards_of(self.core, edit), self.store.setups.all())
        for each in downloads.all:
            self.core.publish(Notice(f"{'A real run downloads' if dry_run else 'Downloading'} {each.url}"))
        return downloads

    def _change_setup(self, edit: SetupEdit, dry_run: bool, confirm: Confirm) -> list[SetupResult]:
        from jetfleet.api.consent import require_confirmation
        from jetfleet.api.records.whole_lab import SetupResult
        from jetfleet.fleet.setup.edit import check_possible, left_in_place

        previews = self.preview_setup_edit(edit)
        check_possible(previews)
        self._front_end.review_setup(previews, left_in_place(self.core, edit), dry_run)
        if dry_run:
            problems = {each.board.name: [each.problem] for each in previews if each.problem}
        else:
            losses = [f"The selected parts of the set-up of {name}" for name in edit.names]
            losses += [f"{each.board.name}: {text}" for each in previews for text in each.texts]
            require_confirmation(losses, confirm)
            problems = self.apply_setup_edit(edit, previews)
        return [
            SetupResult(each.board.name, each.texts, problems.get(each.board.name, [])) for each in previews
        ]


def local_paths(files: Mapping[str, FilePath | None]) -> dict[str, Path]:
    """Returns the paths that are given, by their names."""
    return {name: local_path(path) for name, path in files.items() if path}
