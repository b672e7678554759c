"""All boards at once, with no board's failure stopping the others."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import TypeVar

from jetfleet.errors import JetfleetError

Item = TypeVar("Item")
Value = TypeVar("Value")


def in_background(work: Callable[..., Value], *arguments: object) -> Future[Value]:
    """A daemon thread, unlike a pool's: quitting never waits for a board, and is safe at any point."""
    outcome: Future[Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(*arguments))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def for_each(items: Iterable[Item], work: Callable[[Item], Value]) -> list[Value | JetfleetError]:
    outcomes: list[Value | JetfleetError] = []
    for future in [in_background(work, item) for item in items]:
        try:
            outcomes.append(future.result())
        except JetfleetError as error:
            outcomes.append(error)
    return outcomes
