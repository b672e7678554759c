"""The hooks through which a front end asks the user a question, or shows progress, during an API call."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, TypeVar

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

Value = TypeVar("Value")


class FrontEnd:
    """The front end of a script: it asks nothing and shows nothing. The commands use a subclass.

    The window uses this class too: its dialogs ask their questions before they call the API.
    """

    def can_ask(self) -> bool:
        """Returns whether there is a user who can answer a question."""
        return False

    def before_login(self, lab: Lab, board_ids: Collection[str | None]) -> None:
        """May ask for the passwords and passphrases that the keyring does not have."""

    def with_login_prompts(self, log_in: Callable[[], Value], answers: Answers) -> Value:
        """Calls `log_in`. It may add to `answers` and call it again."""
        return log_in()

    def confirm_host_keys(self, reviews: Sequence[Review]) -> bool:
        """Returns whether the user accepts the new host keys of all these boards."""
        return False

    def before_sudo(self, lab: Lab, boards: Sequence[Board]) -> None:
        """May ask for the sudo password on these boards."""

    def model_key(self, model: str, is_needed: bool) -> str | None:
        """Returns the key of the TAO model that is being added, if the user enters one."""
        return None

    def confirm_new_interface(self, error: NewInterfaceError) -> bool:
        """Returns whether the user accepts these changes of a model's inputs and outputs."""
        return False

    def before_build(self, lab: Lab, model: ModelVersion, boards: Sequence[Board]) -> None:
        """May ask for a TAO model's key, and who may see it."""

    def before_sync(self, lab: Lab, boards: Sequence[Board], options: SyncOptions) -> None:
        """May ask for TAO models' keys, who may see them, and the sudo password."""

    def review_setup(self, previews: Sequence[BoardPreview], notes: Sequence[str], dry_run: bool) -> None:
        """Shows what an edit of a set-up would change. It may raise an error to stop the edit."""

    def show_event(self, event: Event) -> None:
        """Receives every event of the lab."""

    def show_imported(self, listings: Sequence[Listing]) -> None:
        """Shows what an import has added, before jetfleet logs in to those boards."""

    def show_applied(self, applied: Applied, dry_run: bool) -> None:
        """Shows what a lab file has changed, before jetfleet logs in to its boards."""

    def showing_push(self, lab: Lab) -> AbstractContextManager[object]:
        return nullcontext()

    def showing_builds(
        self, lab: Lab, builds: Sequence[Build], until: Until
    ) -> AbstractContextManager[object]:
        return nullcontext()

    def showing_sync(self, lab: Lab) -> AbstractContextManager[object]:
        return nullcontext()
