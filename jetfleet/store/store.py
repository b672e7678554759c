"""The data folder."""

import os
from pathlib import Path
from typing import Self

import platformdirs

from jetfleet.store.blobs import Blobs
from jetfleet.store.boards import Boards
from jetfleet.store.builds import Builds
from jetfleet.store.database import Database
from jetfleet.store.logins import Logins
from jetfleet.store.mirror import Mirror
from jetfleet.store.models import Models


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        chosen = folder or os.environ.get("JETFLEET_HOME") or platformdirs.user_data_path("jetfleet", False)
        self.folder = Path(chosen).expanduser().absolute()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.database = Database(self.folder / "jetfleet.db")
        self.boards = Boards(self.database)
        self.models = Models(self.database)
        self.builds = Builds(self.database)
        self.blobs = Blobs(self.folder / "files")
        self.logins = Logins(self.folder)

    def mirror(self, build_id: str) -> Mirror:
        return Mirror(self.folder / "builds" / build_id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()
