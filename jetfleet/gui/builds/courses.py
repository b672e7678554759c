"""Gives the course of any build: live for a running one, and read in the background for one that ended."""

from collections import OrderedDict
from functools import partial

from PySide6.QtCore import QObject, Signal

from jetfleet.builders.build_record import Build
from jetfleet.errors import describe
from jetfleet.fleet.jobs.course import Course, CourseReader
from jetfleet.gui.core.bridge import Bridge

_MOST_KEPT = 120


class Courses(QObject):
    # The id of the build whose course has been read.
    loaded = Signal(str)

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._ended: OrderedDict[str, Course] = OrderedDict()
        # The last live course of each build. It is shown until the final one has been read.
        self._last_live: dict[str, Course] = {}
        self._wanted: dict[str, Build] = {}
        self._reading_id: str | None = None

    def of(self, build: Build) -> Course | None:
        """Returns the build's course, or None while it is being read."""
        if build.is_active:
            if course := self._bridge.watcher.tracker.courses.get(build.id):
                self._last_live[build.id] = course
            return self._last_live.get(build.id)
        if build.id in self._ended:
            self._ended.move_to_end(build.id)
            return self._ended[build.id]
        if build.id != self._reading_id:
            self._wanted[build.id] = build
            self._read_next()
        return self._last_live.get(build.id)

    def forget_all_but(self, build_ids: set[str]) -> None:
        """Stops reading, and drops the live courses, of the builds that are no longer shown."""
        self._wanted = {key: build for key, build in self._wanted.items() if key in build_ids}
        self._last_live = {key: course for key, course in self._last_live.items() if key in build_ids}

    def _read_next(self) -> None:
        # One at a time, and the last that was asked for first, because that one is in view.
        if self._reading_id is None and self._wanted:
            self._reading_id, build = self._wanted.popitem()
            self._bridge.run(partial(self._read, build), self._keep, self._report)

    def _read(self, build: Build) -> Course:
        return CourseReader(self._bridge.lab.store.job_logs(build.id), build.is_native).update()

    def _report(self, error: Exception) -> None:
        self._bridge.notice.emit(describe(error))
        self._keep(Course())

    def _keep(self, course: Course) -> None:
        build_id, self._reading_id = self._reading_id or "", None
        self._ended[build_id] = course
        self._last_live.pop(build_id, None)
        if len(self._ended) > _MOST_KEPT:
            self._ended.popitem(last=False)
        self.loaded.emit(build_id)
        self._read_next()
