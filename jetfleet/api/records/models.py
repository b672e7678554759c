"""The records of models, their assignments and their transfers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from jetfleet.api.records.base import field_names, time_text
from jetfleet.errors import JetfleetError
from jetfleet.models.options import OPTION_NAMES, BuildOptions

if TYPE_CHECKING:
    from jetfleet.boards.board import Board
    from jetfleet.builders.base import Finding
    from jetfleet.fleet.files.push import Pushed
    from jetfleet.fleet.models.add_remove import AddedModel
    from jetfleet.fleet.models.history import PastVersion
    from jetfleet.fleet.models.interface import Tensor
    from jetfleet.models.network import Dimensions
    from jetfleet.models.version import ModelFile, ModelVersion
    from jetfleet.store.store import Store


@dataclass(frozen=True, kw_only=True)
class ModelInfo:
    """One version of a model. Each build option is an attribute too, such as `batch`."""

    name: str
    version: int
    # "current" or "canary". It is "rejected" if no version can stand in for a rejected one.
    state: str
    format: str
    sha256: str
    # These three are options too. Here they have their defaults filled in.
    precision: str | None
    outputs: list[str]
    engine_path: str
    inputs: dict[str, Dimensions]
    files: list[ModelFile]
    options: BuildOptions = field(repr=False)
    internal: ModelVersion = field(repr=False)

    @classmethod
    def of(cls, model: ModelVersion, **more: Any) -> Self:
        return cls(
            name=model.name,
            version=model.number,
            state=model.state,
            format=model.network.format,
            sha256=model.files[0].sha256,
            precision=model.precision,
            outputs=model.outputs,
            engine_path=model.engine_path,
            inputs=model.network.inputs,
            files=model.files,
            options=model.options,
            internal=model,
            **more,
        )

    def __getattr__(self, name: str) -> Any:
        if name not in OPTION_NAMES:
            raise AttributeError(f"A model has no attribute {name!r}.")
        return getattr(self.options, name)

    def json_value(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*field_names(self), *OPTION_NAMES)}


@dataclass(frozen=True)
class BuildProblem:
    """A problem with a model on one board. If `refuses` is true, the board cannot build the model."""

    cause: str
    detail: str
    refuses: bool


@dataclass(frozen=True)
class BoardFit:
    board: str
    can_build: bool
    problems: list[BuildProblem]

    @classmethod
    def of(cls, board: str, findings: list[Finding]) -> Self:
        problems = [BuildProblem(each.cause, each.text, each.refuses) for each in findings]
        return cls(board, not any(each.refuses for each in findings), problems)


@dataclass(frozen=True, kw_only=True)
class AddedModelInfo(ModelInfo):
    """A model after `add_model`. `boards` says whether each board, as it was last seen, can build it."""

    changed: bool
    changes: list[str]
    boards: list[BoardFit]
    # The other networks of a deepstream-app config, which were added in the same call.
    others: list[AddedModelInfo] = field(default_factory=list)
    summary: str = field(repr=False)
    notes: list[str] = field(repr=False)
    findings: dict[str, list[Finding]] = field(repr=False)

    @classmethod
    def of_added(cls, added: AddedModel, store: Store) -> Self:
        from jetfleet.fleet.models.board_fit import findings_by_board
        from jetfleet.planning.assignments import is_canary_on

        version = added.version
        boards = [
            each for each in store.boards.all() if not version.canary_targets or is_canary_on(version, each)
        ]
        by_board = findings_by_board(version, boards, store.assignments.all())
        return cls.of(
            added.version,
            changed=added.is_new,
            changes=added.changes,
            boards=[BoardFit.of(name, found) for name, found in by_board.items()],
            summary=added.summary,
            notes=added.notes,
            findings=by_board,
        )


@dataclass(frozen=True)
class VersionInfo:
    version: int
    # "current", "canary", "rejected" or "earlier".
    state: str
    created_at: str
    # What differs from the version before, such as "FP32 → FP16".
    changes: list[str]
    # The boards that had this version's engine at their last scan.
    boards: list[str]
    # The boards and @tags that a canary is for.
    only: list[str]
    # Why it is rejected, everywhere or on some boards.
    rejections: list[str]
    internal: PastVersion = field(repr=False)

    @classmethod
    def of(cls, past: PastVersion, boards: list[str], every_board: Iterable[Board]) -> Self:
        from jetfleet.planning.assignments import names_of_targets
        from jetfleet.planning.version_texts import rejected_texts

        only = (
            names_of_targets(every_board, past.model.canary_targets) if past.model.state == "canary" else []
        )
        reasons = rejected_texts(past.model, past.rejections)
        return cls(
            past.model.number,
            past.state,
            time_text(past.created_at),
            past.changes,
            boards,
            only,
            reasons,
            past,
        )


@dataclass(frozen=True)
class ModelHistory:
    """A model with its versions, newest first. `inputs` and `outputs` are those of the current version."""

    name: str
    version: int
    versions: list[VersionInfo]
    # Each has a `name`, a `type` and a `shape`.
    inputs: list[Tensor] = field(repr=False)
    outputs: list[Tensor] = field(repr=False)
    # What `promote` or `revert` has changed.
    summary: str = field(default="", repr=False)


@dataclass(frozen=True)
class ModelRemoval:
    removed: str
    # What you have to delete by hand.
    notes: list[str] = field(repr=False)


@dataclass(frozen=True)
class PushResult:
    board: str
    model: str
    path: str | None
    bytes_sent: int
    error: str | None
    summary: str = field(repr=False)

    @classmethod
    def of(cls, board: str, model: str, outcome: Pushed | JetfleetError) -> Self:
        if isinstance(outcome, JetfleetError):
            return cls(board, model, None, 0, str(outcome), str(outcome))
        return cls(board, model, outcome.path, outcome.bytes_sent, None, outcome.summary)


@dataclass(frozen=True)
class AssignmentInfo:
    board: str
    model: str
    engine_path: str
    # The build options that differ on this board from the model's.
    options: dict[str, Any]
    # What speaks against the model with these options, as the board was last seen.
    problems: list[BuildProblem]
    findings: list[Finding] = field(repr=False, compare=False)

    @classmethod
    def of(cls, board: str, model: str, path: str, options: dict[str, Any], findings: list[Finding]) -> Self:
        return cls(board, model, path, options, BoardFit.of(board, findings).problems, findings)
