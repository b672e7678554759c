"""Deletes the parts of the installed packages that jetfleet does not use."""

import shutil
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

# Only the listed parts of Qt are kept, because its wheel also has parts that are only under the GPL.
_QT_MODULES = ("Core", "Gui", "Widgets", "UiTools", "Svg", "OpenGL", "OpenGLWidgets")
_QT_PLUGINS = (
    *("platforms/libqxcb.so", "platforms/libqwayland*.so", "platforms/libqoffscreen.so"),
    *("wayland-shell-integration/libxdg-shell.so", "wayland-decoration-client/*.so"),
    *("platforminputcontexts/libcompose*.so", "platforminputcontexts/libibus*.so"),
    *("platformthemes/libqxdgdesktopportal.so", "imageformats/libqsvg.so", "iconengines/libqsvgicon.so"),
)
# Desktops often lack these libraries. The others, such as GL, X11 and GLib, must be the desktop's own.
_BUNDLED = ("libxcb-cursor.", "libxcb-icccm.", "libxcb-image.", "libxcb-keysyms.", "libxcb-render-util.")
_BUNDLED += ("libxcb-util.", "libxcb-xkb.", "libxkbcommon")
_UNUSED = (
    *("bin", "numpy/**/tests", "numpy/f2py", "onnx/backend", "pyqtgraph/examples", "pyqtgraph/opengl"),
    *("onnxruntime/transformers", "onnxruntime/quantization", "onnxruntime/capi/libonnxruntime.so*"),
    # Of its icon fonts, the window uses only Phosphor.
    "qtawesome/fonts/[!p]*",
    # This file names the folder that the wheel was built in.
    "jetfleet-*.dist-info/direct_url.json",
)


def trim(packages: Path) -> set[Path]:
    """Deletes the unused files, and returns the system libraries that the bundle must include."""
    for path in [path for pattern in _UNUSED for path in packages.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    qt = packages / "PySide6"
    patterns = [
        *(f"Qt{name}.abi3.so" for name in _QT_MODULES),
        *(f"Qt/plugins/{each}" for each in _QT_PLUGINS),
    ]
    binaries = {path for pattern in patterns for path in qt.glob(pattern)}
    needed = {
        Path(found).parent.resolve() / name for path in binaries for name, found in get_imports(path) if found
    }
    kept = {*binaries, *needed, *qt.glob("*.py"), *qt.glob("support/*.py")}
    for path in sorted(qt.rglob("*"), reverse=True):
        if not path.is_dir() and path not in kept:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    return {path for path in needed if path.name.startswith(_BUNDLED)}
