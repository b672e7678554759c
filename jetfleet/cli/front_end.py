"""Shows prompts and progress on the terminal while the API works.

Every command imports this module, so a method imports what it needs only when it runs.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from jetfleet.api.front_end import FrontEnd, Value
from jetfleet.cli.confirmation import ask_to_continue, ask_yes_or_no, can_ask, confirm_losses
from jetfleet.cli.output.console import show, show_message, show_warnings
from jetfleet.errors import JetfleetError
from jetfleet.text import counted, listed

if TYPE_CHECKING:
    from jetfleet.boards.board import Board
    from jetfleet.builders.build_record import Build
    from jetfleet.exchange.boards.importer import Listing
    from jetfleet.exchange.lab_file.merge import Applied
    from jetfleet.fleet.boards.reflash import Review
    from jetfleet.fleet.builds.lifecycle import Until
    from jetfleet.fleet.connection.login import Answers
    from jetfleet.fleet.events import Event
    from jetfleet.fleet.lab import Lab
    from jetfleet.fleet.models.interface_changes import NewInterfaceError
    from jetfleet.fleet.setup.edit import BoardPreview
    from jetfleet.models.version import ModelVersion
    from jetfleet.planning.plan import SyncOptions


class Terminal(FrontEnd):
    """The commands' front end.

    Its arguments are the command's --password-stdin (for sudo), --key-stdin, --yes and --json.
    """

    def __init__(
        self, *, sudo_stdin: bool = False, key_stdin: bool = False, yes: bool = False, as_json: bool = False
    ) -> None:
        self._sudo_stdin, self._key_stdin, self._yes, self._as_json = sudo_stdin, key_stdin, yes, as_json

    def can_ask(self) -> bool:
        return can_ask()

    def before_login(self, lab: Lab, board_ids: Collection[str | None]) -> None:
        from jetfleet.cli.prompts import prompt_login

        prompt_login(lab, board_ids)

    def with_login_prompts(self, log_in: Callable[[], Value], answers: Answers) -> Value:
        from jetfleet.cli.prompts import retry_with_prompts

        return retry_with_prompts(log_in, answers)

    def confirm_host_keys(self, reviews: Sequence[Review]) -> bool:
        from jetfleet.cli.prompts import confirm_changed_keys

        return confirm_changed_keys(reviews)

    def before_sudo(self, lab: Lab, boards: Sequence[Board]) -> None:
        from jetfleet.cli.prompts import prompt_sudo

        prompt_sudo(lab, boards, self._sudo_stdin)

    def model_key(self, model: str, is_needed: bool) -> str | None:
        from jetfleet.cli.prompts import read_model_key

        return read_model_key(model, self._key_stdin, is_needed)

    def confirm_new_interface(self, error: NewInterfaceError) -> bool:
        if not can_ask():
            return False
        show_warnings(error.heading)
        for change in error.changes:
            show_message(f"  {change}")
        if not ask_yes_or_no("Is your application ready for this?"):
            raise JetfleetError("Nothing was changed.")
        return True

    def before_build(self, lab: Lab, model: ModelVersion, boards: Sequence[Board]) -> None:
        from jetfleet.cli.key_prompt import ask_about_key_viewers, ask_for_model_keys
        from jetfleet.fleet.models.key_viewers import exposures_on

        ask_about_key_viewers(lab, lambda: exposures_on(lab, model, boards))
        ask_for_model_keys(lab, [model], self._key_stdin)

    def before_sync(self, lab: Lab, boards: Sequence[Board], options: SyncOptions) -> None:
        from jetfleet.cli.key_prompt import ask_about_key_viewers, ask_for_model_keys, models_that_need_a_key
        from jetfleet.fleet.sync.preview import might_need_root, preview_sync, sync_exposures

        ask_about_key_viewers(lab, lambda: sync_exposures(lab, boards, options))
        ask_for_model_keys(
            lab, models_that_need_a_key(lab, boards, options, self._key_stdin), self._key_stdin
        )
        if self._sudo_stdin or (can_ask() and might_need_root(lab, boards)):
            self.before_sudo(lab, preview_sync(lab, boards, options).root_boards)

    def review_setup(self, previews: Sequence[BoardPreview], notes: Sequence[str], dry_run: bool) -> None:
        for preview in previews:
            for line in preview.lines:
                show(f"{preview.board.name} | {line}", stderr=self._as_json)
        show_warnings(*notes)
        if not dry_run:
            ask_to_continue(self._yes)

    def show_event(self, event: Event) -> None:
        from jetfleet.fleet.events import Notice, SetupChanged

        if isinstance(event, Notice):
            show_warnings(event.text)
        elif isinstance(event, SetupChanged):
            show_message(f"{event.board} | Done: {event.text}", "green")

    def show_imported(self, listings: Sequence[Listing]) -> None:
        for each in listings:
            if each.remark:
                show_warnings(": ".join(filter(None, [each.place, each.name, each.remark])))
        known = sum(each.known is not None for each in listings)
        added = sum(each.resolved is not None for each in listings) - known
        summary = f"Imported {counted(added, 'board')}."
        show_message(f"{summary} The lab had {known} already." if known else summary)

    def show_applied(self, applied: Applied, dry_run: bool) -> None:
        for line in applied.changes or ["The lab already matches the file."]:
            show(line, stderr=self._as_json)
        if dry_run:
            confirm_losses("This would delete or replace:", applied.losses, yes=True)
        show_warnings(*applied.notes)
        for line in applied.leftovers:
            show_message(line)
        if applied.extras:
            show_message(
                f"Kept, although not in the file: {listed(applied.extras)}. Use --prune to remove them."
            )
        if applied.new_keys:
            keys = counted(len(applied.new_keys), "host key")
            show_message(f"The file contains {keys} that you have not accepted. Use --trust to accept them.")
        if dry_run and applied.changes:
            show_message("This is a dry run, so nothing was changed.")

    def showing_push(self, lab: Lab) -> AbstractContextManager[object]:
        from jetfleet.cli.output.progress import ProgressDisplay

        return ProgressDisplay(lab)

    @contextmanager
    def showing_builds(self, lab: Lab, builds: Sequence[Build], until: Until) -> Iterator[None]:
        from jetfleet.cli.output.progress import ProgressDisplay
        from jetfleet.diagnosis.logs.levels import Level
        from jetfleet.fleet.builds.lifecycle import Until

        shown = [] if until is Until.CAUGHT_UP else builds
        levels = (Level.ERROR, Level.COMMAND, Level.NOTE) if until is Until.ENDED else ()
        with _leaving_builds_running("jetfleet builds --wait"), ProgressDisplay(lab, shown, levels):
            yield

    @contextmanager
    def showing_sync(self, lab: Lab) -> Iterator[None]:
        from jetfleet.cli.output.progress import ProgressDisplay
        from jetfleet.diagnosis.logs.levels import Level

        with _leaving_builds_running("jetfleet sync"), ProgressDisplay(lab, shown_levels=[Level.ERROR]):
            yield


@contextmanager
def _leaving_builds_running(command: str) -> Iterator[None]:
    """After Ctrl-C, says that the builds continue and that `command` finishes them."""
    try:
        yield
    except KeyboardInterrupt:
        show_message(
            f"The builds continue on their boards. Run `{command}` to finish them, "
            "or `jetfleet cancel ID` to stop one."
        )
        raise
