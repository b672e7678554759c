"""Opens the lab for a command that talks to boards."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jetfleet.cli.output import tell
from jetfleet.fleet.events import Event, Notice, SetupChanged
from jetfleet.fleet.lab import Lab
from jetfleet.store.store import Store


@contextmanager
def open_lab(folder: Path | None = None) -> Iterator[Lab]:
    with Store(folder) as store, Lab(store, show_notice) as lab:
        yield lab


def show_notice(event: Event) -> None:
    if isinstance(event, Notice):
        tell(event.text, "yellow")
    elif isinstance(event, SetupChanged):
        tell(f"{event.board} | Done: {event.text}", "green")
