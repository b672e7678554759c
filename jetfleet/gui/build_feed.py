"""Reads a build's mirror in a thread, and hands the window what is new."""

import copy
import threading
from collections.abc import Callable

from jetfleet.boards.series import Series
from jetfleet.diagnosis.marking import LogLine
from jetfleet.fleet.tail import BuildTail
from jetfleet.gui.bridge import Bridge

_LOOK_EVERY_S = 0.1


class BuildFeed:
    """`on_news` runs in the window's thread: first with all that there is, then whenever there is more."""

    def __init__(
        self, bridge: Bridge, build_id: str, on_news: Callable[[list[LogLine], Series | None], None]
    ) -> None:
        self._bridge = bridge
        self._tail = BuildTail(bridge.lab.store.mirror(build_id))
        self._on_news = on_news
        self._stopped = threading.Event()
        bridge.run(self._read)

    def stop(self) -> None:
        self._stopped.set()

    def _read(self) -> None:
        series = Series()
        is_first = True
        while not self._bridge.lab.closing.is_set() and (is_first or not self._stopped.wait(_LOOK_EVERY_S)):
            lines, samples = self._tail.new_lines(), self._tail.new_samples()
            for seconds, sample in samples:
                series.add(seconds, sample)
            if lines or samples or is_first:
                self._bridge.post(self._deliver, lines, copy.deepcopy(series) if samples else None)
            is_first = False

    def _deliver(self, lines: list[LogLine], series: Series | None) -> None:
        if not self._stopped.is_set():
            self._on_news(lines, series)
