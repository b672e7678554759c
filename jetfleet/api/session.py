"""What all methods of the API share: the store, the connections, the events and the lookup of names."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Self, TypeAlias

from jetfleet.api.arguments import checking_arguments
from jetfleet.api.front_end import FrontEnd
from jetfleet.app_log import log_to_file
from jetfleet.data_folder import data_folder
from jetfleet.errors import InputError

if TYPE_CHECKING:
    from jetfleet.api.records.boards import BoardInfo
    from jetfleet.api.records.builds import BuildInfo
    from jetfleet.api.records.models import ModelInfo
    from jetfleet.boards.board import Board
    from jetfleet.builders.build_record import Build
    from jetfleet.fleet.event_bus import EventBus, Subscription
    from jetfleet.fleet.events import Event
    from jetfleet.fleet.lab import Lab
    from jetfleet.models.version import ModelVersion
    from jetfleet.store.store import Store

# A script passes names, or records from an earlier call. The window passes the objects of its snapshot.
OneBoard: TypeAlias = "str | BoardInfo | Board"
Boards: TypeAlias = "OneBoard | Iterable[OneBoard]"
OneModel: TypeAlias = "str | ModelInfo | ModelVersion"
OneBuild: TypeAlias = "str | BuildInfo | Build"
FilePath: TypeAlias = str | os.PathLike[str]


def local_path(path: FilePath) -> Path:
    return Path(os.path.expanduser(path))


def as_list(names: str | Iterable[str]) -> list[str]:
    """Returns the names as a list. One string is one name, not a sequence of letters."""
    return [names] if isinstance(names, str) else [*names]


def as_boards(boards: Boards) -> list[OneBoard]:
    """Returns one board or many as a list."""
    return [*boards] if isinstance(boards, Iterable) and not isinstance(boards, str) else [boards]


class Session:
    """The base of the API. It opens the database and the connections when they are first needed."""

    def __init_subclass__(cls) -> None:
        for name, method in vars(cls).items():
            if isinstance(method, FunctionType) and not name.startswith("_"):
                setattr(cls, name, checking_arguments(method))

    def __init__(self, folder: Path | None = None, front_end: FrontEnd | None = None) -> None:
        self.folder = data_folder(folder)
        self._front_end = front_end or FrontEnd()
        # Only the commands bring their own front end.
        self._is_command = front_end is not None
        self._store: Store | None = None
        self._core: Lab | None = None
        self._events: EventBus | None = None
        self._is_borrowed = False
        self._opened = ExitStack()
        self._lock = threading.RLock()

    @classmethod
    def around(cls, core: Lab) -> Self:
        """Returns the API of a lab that is already open. This is internal: `close` leaves it open."""
        session = cls(core.store.folder)
        session._store, session._core, session._is_borrowed = core.store, core, True
        return session

    @property
    def store(self) -> Store:
        """The database and the files. This is internal: it may change in any release."""
        with self._lock:
            if self._store is None:
                from jetfleet.store.store import Store

                if log_file := log_to_file(lambda: self.folder):
                    self._opened.callback(log_file.stop)
                self._store = self._opened.enter_context(Store(self.folder))
            return self._store

    @property
    def core(self) -> Lab:
        """The connections to the boards. This is internal: it may change in any release."""
        with self._lock:
            if self._core is None:
                from jetfleet.fleet.lab import Lab

                self._core = self._opened.enter_context(Lab(self.store))
                self._opened.enter_context(self._core.events.subscribe(self._deliver))
            return self._core

    def subscribe(self, callback: Callable[[Event], None]) -> Subscription:
        """Calls `callback` with each event until the subscription is cancelled. Any thread may call it."""
        from jetfleet.fleet.event_bus import EventBus

        if self._is_borrowed:
            return self.core.events.subscribe(callback)
        with self._lock:
            # The API has its own bus, so that subscriptions still work after `restore` reopens the lab.
            self._events = self._events or EventBus()
            return self._events.subscribe(callback)

    def close(self) -> None:
        """Closes the connections and the database. Builds continue on their boards."""
        if not self._is_borrowed:
            with self._lock:
                opened, self._store, self._core = self._opened.pop_all(), None, None
            opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _argument_name(self, flag: str, keyword: str) -> str:
        """Returns how the caller writes an argument, for use in an error message."""
        return flag if self._is_command else keyword

    def _deliver(self, event: Event) -> None:
        if self._events:
            self._events.publish(event)
        self._front_end.show_event(event)

    def _boards(self, boards: Boards | None) -> list[Board]:
        """Returns each board once. None means all boards, and an empty list means no board."""
        if boards is None:
            return self.store.boards.all()
        given = as_boards(boards)
        names = [each for each in given if isinstance(each, str)]
        found = self.store.boards.select(names) if names else []
        found += [self._board(each) for each in given if not isinstance(each, str)]
        return [*{board.id: board for board in found}.values()]

    def _boards_to_contact(self, boards: Boards | None) -> list[Board]:
        chosen = self._boards(boards)
        self._front_end.before_login(self.core, {board.id for board in chosen})
        return chosen

    def _board(self, board: OneBoard) -> Board:
        from jetfleet.boards.board import Board

        if isinstance(board, str):
            return self.store.boards.named(board)
        return board if isinstance(board, Board) else self.store.boards.get(board.id)

    def _model(self, model: OneModel) -> ModelVersion:
        from jetfleet.models.version import ModelVersion

        if isinstance(model, ModelVersion):
            return model
        current = self.store.models.named(model if isinstance(model, str) else model.name)
        if not (rejections := self.store.rejections.in_force(current.name)):
            return current
        from jetfleet.fleet.models.versions import in_effect

        return in_effect(self.store, current, rejections)

    def _names(self, boards: Boards) -> list[str]:
        """Returns the names of the boards. An @tag stays as it is."""
        return [each if isinstance(each, str) else self._board(each).name for each in as_boards(boards)]

    def _build(self, build: OneBuild) -> Build:
        if isinstance(build, str):
            return self.store.builds.by_prefix(build)
        if build.id is None:
            raise InputError(f"No build of {build.model} was started on {build.board}.")
        return self.store.builds.get(build.id)
