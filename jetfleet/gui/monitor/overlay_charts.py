"""The charts of several boards. Memory is a share of each board's RAM, so that a full Nano looks full."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from jetfleet.boards.telemetry.channels import MEMORY, MEMORY_SHARE, RAM, RAM_TOTAL
from jetfleet.boards.telemetry.series import Series
from jetfleet.gui.charts.chart_stack import OVERLAID, Charts

_TOP_PERCENT = 112


class OverlayCharts(Charts):
    def __init__(self) -> None:
        super().__init__(OVERLAID, has_dates=True)
        memory = self.by_title[MEMORY]
        memory.kind = replace(memory.kind, title=MEMORY_SHARE)
        self.restyle()

    def show_sources(self, sources: Mapping[str, Series], span: tuple[float, float], notice: str) -> None:
        super().show_sources({name: _with_share(series) for name, series in sources.items()}, span, notice)
        self.top.setYRange(0, _TOP_PERCENT)


def _with_share(series: Series) -> Series:
    if not series.values.keys() >= {RAM, RAM_TOTAL}:
        return series
    share = 100 * series.values[RAM] / np.maximum(series.values[RAM_TOTAL], 1)
    return Series(series.seconds, series.values | {(MEMORY_SHARE, RAM[1]): share.astype(np.float32)})
