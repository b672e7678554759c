"""The class that combines all methods of the API, and the function that opens it."""

from jetfleet.api.board_lists import BoardListMethods
from jetfleet.api.diagnostics import DiagnosticMethods
from jetfleet.api.fixes import FixMethods
from jetfleet.api.readings import ReadingMethods
from jetfleet.api.selftest import SelftestMethods
from jetfleet.api.session import FilePath, local_path
from jetfleet.api.setups import SetupMethods
from jetfleet.api.whole_lab import WholeLabMethods


class LabApi(
    BoardListMethods,
    FixMethods,
    SetupMethods,
    DiagnosticMethods,
    SelftestMethods,
    ReadingMethods,
    WholeLabMethods,
):
    """Everything that jetfleet can do with a lab. Create it with `open_lab`."""


def open_lab(folder: FilePath | None = None) -> LabApi:
    """Returns the lab in a data folder. The default is the folder that the commands and the window use.

    Use it in a `with` block, or call `close`. The database and the connections open when they are needed.
    """
    return LabApi(None if folder is None else local_path(folder))
