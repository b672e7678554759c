"""Exporting and applying lab files, sharing the lab with a team, and restoring its database."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from jetfleet.api.logins import LoginMethods
from jetfleet.api.session import FilePath, local_path
from jetfleet.app_log import hide_in_log

if TYPE_CHECKING:
    from pathlib import Path

    from jetfleet.api.consent import Confirm, Login
    from jetfleet.api.records.whole_lab import AppliedLabFile, DatabaseCopy, LabExport, LabInfo, Restored
    from jetfleet.boards.board import Board
    from jetfleet.fleet.connection.login import Answers


class WholeLabMethods(LoginMethods):
    def info(self) -> LabInfo:
        """Returns the lab's id, where it is stored, and how many boards and models it has."""
        from jetfleet.api.records.whole_lab import LabInfo

        store = self.store
        url = store.membership.url if store.membership else None
        return LabInfo(
            store.lab_id, url, str(store.files_folder), len(store.boards.all()), len(store.models.all())
        )

    def export_lab(self, file: FilePath, *, confirm: Confirm = False) -> LabExport:
        """Writes the lab to a TOML file, and copies the lab's files next to it.

        If entries of an existing file would be lost, this requires `confirm`.
        """
        from jetfleet.api.consent import require_confirmation
        from jetfleet.api.records.whole_lab import LabExport
        from jetfleet.exchange.lab_file.export import export_lab, export_losses

        path = local_path(file)
        if confirm is not True:
            require_confirmation(export_losses(self.store, path), confirm)
        return LabExport(str(path.absolute()), export_lab(self.store, path))

    def apply_lab_file(
        self,
        file: FilePath,
        *,
        dry_run: bool = False,
        prune: bool = False,
        trust: bool = False,
        new_interface: bool = False,
        login: Login | Answers | None = None,
        confirm: Confirm = False,
        expected: AppliedLabFile | None = None,
    ) -> AppliedLabFile:
        """Changes the lab to match a lab file, in one transaction. `sync` then updates the boards.

        `prune` removes what the file does not have, and `trust` accepts the host keys in the file. With
        `login`, it also logs in to the boards. If `expected` is the result of a dry run, it makes
        exactly those changes, or none. `new_interface` accepts model files with other inputs or outputs.
        """
        from jetfleet.api.consent import answers_for, require_confirmation
        from jetfleet.api.records.whole_lab import AppliedLabFile
        from jetfleet.exchange.lab_file.apply import apply_lab_file
        from jetfleet.fleet.setup.approval import proposal

        answers = answers_for(login) if login else None
        effects = expected.internal.effects if expected else None
        ask = partial(require_confirmation, confirm=confirm)
        applied = apply_lab_file(
            self.core, local_path(file), dry_run, prune, trust, effects, ask, new_interface
        )
        self._front_end.show_applied(applied, dry_run)
        tried = self._log_in_to_new_boards(applied.boards, answers) if answers and not dry_run else []
        return AppliedLabFile.of(applied, tried, awaits_approval=bool(proposal(self.store).lines))

    def share(self, url: str, folder: FilePath, *, password: str | None = None) -> list[str]:
        """Moves this lab into an empty PostgreSQL database and an empty shared folder. Returns warnings."""
        from jetfleet.fleet.team import share_lab

        if password:
            hide_in_log(password)
        notes = share_lab(self.store, url, local_path(folder), password)
        self.close()
        return notes

    def join_team(
        self, url: str, folder: FilePath, *, password: str | None = None, confirm: Confirm = False
    ) -> None:
        """Switches to a team's lab. If that means leaving another team, it requires `confirm`."""
        from jetfleet.api.consent import require_confirmation
        from jetfleet.fleet.team import join_team, membership_losses

        if password:
            hide_in_log(password)
        require_confirmation(membership_losses(self.folder, url), confirm)
        self.close()
        join_team(self.folder, url, local_path(folder), password)

    def leave_team(self, *, confirm: Confirm = False) -> str:
        """Switches back to this computer's own lab. Returns the URL of the team's database."""
        from jetfleet.api.consent import require_confirmation
        from jetfleet.fleet.team import leave_team, membership_losses

        require_confirmation(membership_losses(self.folder), confirm)
        self.close()
        return leave_team(self.folder).url

    def database_copies(self) -> list[DatabaseCopy]:
        """Returns the daily copies of the database, newest first. It also works when the database is lost."""
        from jetfleet.api.records.whole_lab import DatabaseCopy
        from jetfleet.fleet.recovery import list_copies

        return [DatabaseCopy.of(copy, outline) for copy, outline in list_copies(self.folder)]

    def restore(self, copy: int | FilePath | None = None, *, confirm: Confirm = False) -> Restored:
        """Restores a daily copy by its number, or a backup by its path. Default: the newest usable copy.

        The current database is moved to another folder. If it still works, this requires `confirm`.
        """
        from jetfleet.fleet.recovery import find_copy

        return self._replace_database(find_copy(self.folder, None if copy is None else str(copy)), confirm)

    def start_afresh(self, *, confirm: Confirm = False) -> Restored:
        """Starts an empty lab.

        The current data is moved to another folder. If the lab still works, this requires `confirm`.
        """
        return self._replace_database(None, confirm)

    def _replace_database(self, source: Path | None, confirm: Confirm) -> Restored:
        from jetfleet.api.consent import require_confirmation
        from jetfleet.api.records.whole_lab import Restored
        from jetfleet.fleet.recovery import replaced_by, restore_lab, start_afresh

        require_confirmation(replaced_by(self.folder, source), confirm)
        self.close()
        return Restored.of(source, restore_lab(self.folder, source) if source else start_afresh(self.folder))

    def _log_in_to_new_boards(self, boards: list[Board], answers: Answers) -> list[Board]:
        logins, waiting = self.store.logins, [board for board in boards if board.state != "online"]
        for board in waiting:
            # The key file is saved before the login, so that a board that is switched off can use it later.
            if answers.key_path and not (login := logins.of(board.id)).key_file:
                logins.save(board.id, replace(login, key_file=str(answers.key_path)), {})
        return self._log_in(waiting, answers)
