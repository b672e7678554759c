"""Facts about a failure that do not come from its log. All are optional, because a saved log has none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.models.network import CAFFE, DLR, ETLT, UFF

if TYPE_CHECKING:
    from jetfleet.boards.board import Board

_FORMATS = {"if_tao": (ETLT,), "if_neo": (DLR,), "if_not_onnx": (CAFFE, UFF, ETLT, DLR)}


@dataclass(frozen=True)
class FailureContext:
    board: "Board | None" = None
    # The readings that were taken during the failed attempt.
    samples: Sequence[Sample] = ()
    was_killed: bool = False
    # The number of processes that the OOM killer ended during the attempt. JetPack 4 does not count them.
    memory_kills: int | None = None
    free_disk_bytes: int | None = None
    throttling: str | None = None
    # Descriptions of the plugin libraries that the model may use and that have no code for this GPU.
    incompatible_libraries: Sequence[str] = ()
    # The format of the model, if the failure is that of a build which jetfleet ran.
    model_format: str | None = None

    @property
    def peak(self) -> Sample | None:
        """The reading with the highest memory use."""
        return max(self.samples, key=lambda each: (each.ram_used_mb, each.swap_used_mb or 0), default=None)

    @property
    def spare_mb(self) -> int | None:
        return None if (peak := self.peak) is None else peak.spare_mb

    @property
    def is_ram_full(self) -> bool:
        return (peak := self.peak) is not None and peak.is_ram_full

    @property
    def has_ram_to_spare(self) -> bool:
        return (peak := self.peak) is not None and peak.has_ram_to_spare

    @property
    def peak_text(self) -> str:
        peak, swapped = self.peak, max((each.swap_used_mb or 0 for each in self.samples), default=0)
        assert peak
        swap = f", and swap at {swapped} of {peak.swap_total_mb} MB" if peak.swap_total_mb else ""
        return f"RAM peaked at {peak.ram_used_mb} of {peak.ram_total_mb} MB{swap}"

    @property
    def facts(self) -> dict[str, str]:
        """The values for placeholders such as {board} in a rule's explanation and fix."""
        return dict.fromkeys(self._conditions, "") | self._board_facts

    @property
    def _conditions(self) -> list[str]:
        """The placeholders that add no words. A text that has one is used only where it applies."""
        if self.model_format is None:
            return []
        return ["if_build", *(name for name, formats in _FORMATS.items() if self.model_format in formats)]

    @property
    def _board_facts(self) -> dict[str, str]:
        if self.board is None:
            return {}
        hardware = self.board.hardware
        facts = {
            "board": self.board.name,
            "sm": hardware.compute_capability and hardware.compute_capability.replace(".", ""),
            "dla_cores": hardware.dla_cores,
            "tensorrt": self.board.stack.tensorrt,
            "jetpack": self.board.stack.jetpack,
        }
        return {name: str(value) for name, value in facts.items() if value is not None}
