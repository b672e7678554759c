"""One board of the demo: a root folder with imitated tools."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jetfleet.demo.board_image import CAMERA_APP, write_board
from jetfleet.demo.profiles import Profile
from jetfleet.demo.tools.system import end_processes

_SETTINGS = "etc/simulation.json"
_MB_PER_DEEP_LAYER = 150
_BINDINGS = """__version__ = "{version}"
def __getattr__(name):
    raise AttributeError("the demo imitates trtexec, and not TensorRT's Python API")
"""


@dataclass(frozen=True)
class SimulatedBoard:
    root: Path
    profile: Profile
    serial: str
    build_seconds: float
    password: str

    def flash(self, profile: Profile) -> dict[str, str]:
        """Writes the board's files, and returns the environment variables for its logins."""
        python = Path(sys.executable)
        environment = write_board(
            self.root, profile, self.serial, python, self.build_seconds, self.password, evaluator=python
        )
        packages = self.root / "usr/lib/python3/dist-packages"
        packages.mkdir(parents=True, exist_ok=True)
        (packages / "tensorrt.py").write_text(_BINDINGS.format(version=profile.tensorrt))
        (application := self.root / "usr/bin/camera-app").write_text(CAMERA_APP)
        application.chmod(0o755)
        self.change_settings(mb_per_deep_layer=_MB_PER_DEEP_LAYER)
        return environment | {"PYTHONPATH": str(packages)}

    @property
    def settings(self) -> dict[str, Any]:
        """The settings of the board's imitated tools."""
        return dict(json.loads((self.root / _SETTINGS).read_bytes()))

    def change_settings(self, **changes: object) -> None:
        """Changes the settings for the tools that start from now on."""
        draft = self.root / f"{_SETTINGS}.new"
        draft.write_text(json.dumps(self.settings | changes))
        draft.replace(self.root / _SETTINGS)

    def switch_off(self) -> None:
        """Ends the board's processes. Its jobs and its application would otherwise outlive the demo."""
        end_processes(str(self.root))
