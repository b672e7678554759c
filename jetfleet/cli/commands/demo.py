"""The command `demo`."""

import logging
import sys
from typing import Annotated

import typer

from jetfleet.app_log import LogFile, log
from jetfleet.cli.output.console import show_warnings
from jetfleet.errors import InputError


def demo(
    boards: Annotated[
        int, typer.Option(min=1, max=100, metavar="N", help="How many boards to simulate.")
    ] = 5,
) -> None:
    """Try jetfleet with simulated boards.

    The demo opens the window. If there is no display, it runs on the terminal.
    """
    if sys.platform != "linux":
        raise InputError(
            "The demo requires Linux, because it simulates the boards on this computer. On Windows, use WSL."
        )
    from jetfleet.cli.session import end_on_sigterm_as_on_ctrl_c
    from jetfleet.cli.window import NO_DISPLAY, window_problem
    from jetfleet.demo.session import demo_session, window_demo_session

    # Keeps the events of simulated boards out of the real lab's log.
    for handler in log.handlers:
        if isinstance(handler, LogFile):
            handler.setLevel(logging.ERROR)
    problem = window_problem()
    if problem not in (None, NO_DISPLAY):
        show_warnings(f"{problem}\nThe demo runs on the terminal instead.")
    end_on_sigterm_as_on_ctrl_c()
    if problem:
        from jetfleet.cli.commands.demo_terminal import run_terminal_demo

        with demo_session(boards, build_seconds=3) as session:
            run_terminal_demo(session)
    else:
        from jetfleet.gui.app import run_window

        with window_demo_session(boards) as session:
            run_window(session.data_folder, session)
