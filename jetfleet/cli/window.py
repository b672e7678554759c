"""Opens the window. First checks for a display and system libraries, because Qt aborts without them."""

import ctypes
import faulthandler
import gc
import os
import sys
from importlib import import_module
from pathlib import Path

from jetfleet import __version__
from jetfleet.app_log import log, open_privately
from jetfleet.data_folder import data_folder
from jetfleet.errors import InputError
from jetfleet.resource_files import read_resource

_DISPLAYS = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
NO_DISPLAY = "There is no display to open the window on."


def open_window() -> None:
    # Start-up creates no garbage, and afterwards the window runs the garbage collector itself.
    gc.disable()
    # Once PySide is loaded, it reads the source of every module that is imported. These are most of them.
    for name in ("sqlalchemy.dialects.sqlite", "jetfleet.api.lab_api", "jetfleet.fleet.monitoring.watcher"):
        import_module(name)
    if problem := window_problem():
        raise InputError(
            f"{problem}\nThe commands work without the window. Run `jetfleet --help` to list them."
        )
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    from jetfleet.gui.app import run_window

    def on_message(kind: QtMsgType, _context: object, text: str) -> None:
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg):
            log.warning("Qt: %s", text)
        print(text, file=sys.stderr)

    qInstallMessageHandler(on_message)
    log.info("jetfleet %s opens its window", __version__)
    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    # No Python runs after a crash in Qt, so this file has to be open beforehand, and cannot rotate.
    faulthandler.enable(
        open_privately(str(data_folder() / "crashes.log"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    )
    try:
        run_window()
    finally:
        qInstallMessageHandler(None)


def window_problem() -> str | None:
    """Returns the reason why the window cannot open, or None if it can."""
    platforms = [name for name, variable in _DISPLAYS.items() if os.environ.get(variable)]
    if sys.platform == "linux" and not platforms:
        return NO_DISPLAY
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401
    except ImportError as error:
        return _missing_library_text(error)
    chosen = os.environ.get("QT_QPA_PLATFORM")
    if sys.platform != "linux" or (chosen and chosen not in _DISPLAYS):
        return None
    plugins = Path(QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath), "platforms")
    problem = None
    # Like Qt, try the next platform if one does not work.
    for name in [chosen] if chosen else platforms:
        if not (problem := _platform_problem(name, plugins)):
            break
    return problem


def _platform_problem(name: str, plugins: Path) -> str | None:
    try:
        for plugin in plugins.glob(f"libq{name}*.so"):
            ctypes.CDLL(str(plugin))
    except OSError as error:
        # In the bundle, ctypes wraps the loader's message in one of its own.
        return _missing_library_text(error.__cause__ or error)
    if name == "xcb" and not _x_server_answers():
        return f"The display {os.environ.get('DISPLAY', '')} does not answer. Check $DISPLAY."
    return None


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open, because a server may reset when its only client leaves.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)


def _missing_library_text(error: BaseException) -> str:
    if sys.platform != "linux":
        return f"The window cannot load Qt ({error}). Install jetfleet again."
    packages = " ".join(read_resource("qt_packages.txt").split())
    return (
        f"A system library that the window needs is missing ({error}). On Debian or Ubuntu, run:\n"
        f"  sudo apt install {packages}"
    )
