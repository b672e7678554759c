"""The public names, which the `jetfleet` package exports."""

from jetfleet.api.consent import ConfirmationNeededError, Login
from jetfleet.api.lab_api import LabApi, open_lab
from jetfleet.api.records.base import to_json
from jetfleet.api.records.board_admin import (
    BoardChange,
    BoardDetails,
    FoundHost,
    HostKeyReview,
    ImportEntry,
    RebootResult,
    RemovalInfo,
    TrustedBoard,
)
from jetfleet.api.records.boards import BoardInfo
from jetfleet.api.records.build_details import BuildLog, BuildReport, LogEntry, ResultInfo
from jetfleet.api.records.builds import BuildInfo
from jetfleet.api.records.comparisons import ResultChange, ResultComparison, ResultHeadline
from jetfleet.api.records.diagnostics import (
    CheckResult,
    DoctorResult,
    LogDiagnosis,
    MonitorResult,
    ReadingsExport,
)
from jetfleet.api.records.engines import CellInfo, KeptEngine, PlannedBuild
from jetfleet.api.records.fixes import FixInfo, FixResult
from jetfleet.api.records.lists import (
    BuildList,
    EngineStatus,
    KeptEngines,
    RollbackResult,
    SyncPreview,
    SyncResult,
)
from jetfleet.api.records.models import (
    AddedModelInfo,
    AssignmentInfo,
    BoardFit,
    BuildProblem,
    ModelHistory,
    ModelInfo,
    ModelRemoval,
    PushResult,
    VersionInfo,
)
from jetfleet.api.records.selftest import SelftestCheck, SelftestResult
from jetfleet.api.records.whole_lab import (
    AppliedLabFile,
    Approval,
    DatabaseCopy,
    LabExport,
    LabInfo,
    Restored,
    SetupInfo,
    SetupResult,
)
from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.builders.build_record import Run
from jetfleet.errors import (
    BoardError,
    DifferentBoardError,
    HostKeyChangedError,
    InputError,
    JetfleetError,
    LoginError,
    OfflineError,
    SecretNeededError,
    SudoPasswordError,
    UnknownHostKeyError,
    UnusableBoardError,
)
from jetfleet.fleet.boards.run_and_reboot import CommandResult
from jetfleet.fleet.event_bus import Subscription
from jetfleet.fleet.events import (
    Activity,
    Alert,
    Event,
    Following,
    MemoryHolders,
    Notice,
    Reading,
    SetupChanged,
    Syncing,
    Transfer,
)
from jetfleet.fleet.files.pull import Pulled
from jetfleet.fleet.models.interface_changes import NewInterfaceError
from jetfleet.store.recovery import LostDatabaseError

__all__ = [
    "Activity",
    "AddedModelInfo",
    "Alert",
    "AppliedLabFile",
    "Approval",
    "AssignmentInfo",
    "BoardChange",
    "BoardDetails",
    "BoardError",
    "BoardFit",
    "BoardInfo",
    "BuildInfo",
    "BuildList",
    "BuildLog",
    "BuildProblem",
    "BuildReport",
    "CellInfo",
    "CheckResult",
    "CommandResult",
    "ConfirmationNeededError",
    "DatabaseCopy",
    "DifferentBoardError",
    "DoctorResult",
    "EngineStatus",
    "Event",
    "FixInfo",
    "FixResult",
    "Following",
    "FoundHost",
    "HostKeyChangedError",
    "HostKeyReview",
    "ImportEntry",
    "InputError",
    "JetfleetError",
    "KeptEngine",
    "KeptEngines",
    "LabApi",
    "LabExport",
    "LabInfo",
    "LogDiagnosis",
    "LogEntry",
    "Login",
    "LoginError",
    "LostDatabaseError",
    "MemoryHolders",
    "ModelHistory",
    "ModelInfo",
    "ModelRemoval",
    "MonitorResult",
    "NewInterfaceError",
    "Notice",
    "OfflineError",
    "PlannedBuild",
    "Pulled",
    "PushResult",
    "Reading",
    "ReadingsExport",
    "RebootResult",
    "RemovalInfo",
    "Restored",
    "ResultChange",
    "ResultComparison",
    "ResultHeadline",
    "ResultInfo",
    "RollbackResult",
    "Run",
    "Sample",
    "SecretNeededError",
    "SelftestCheck",
    "SelftestResult",
    "SetupChanged",
    "SetupInfo",
    "SetupResult",
    "Subscription",
    "SudoPasswordError",
    "SyncPreview",
    "SyncResult",
    "Syncing",
    "Transfer",
    "TrustedBoard",
    "UnknownHostKeyError",
    "UnusableBoardError",
    "VersionInfo",
    "open_lab",
    "to_json",
]
