"""Keeps the course of every running build up to date, and warns when one is about to run out of memory."""

import time
from collections.abc import Mapping, Sequence

from jetfleet.app_log import ignoring
from jetfleet.builders.build_record import Build
from jetfleet.fleet.events import Alert
from jetfleet.fleet.jobs.course import Course, CourseReader
from jetfleet.fleet.lab import Lab

_READ_EVERY_S = 0.4


class BuildTracker:
    """Reads only local files. Whoever follows a build downloads them, in this process or in another."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        # Both are replaced and never changed, so any thread can use them.
        self.builds: Sequence[Build] = ()
        self.courses: Mapping[str, Course] = {}
        self._readers: dict[str, CourseReader] = {}

    def run(self) -> None:
        while not self._lab.closing.wait(_READ_EVERY_S):
            self.look()

    def look(self) -> None:
        builds = self.builds
        self._readers = {build.id: self._readers.get(build.id) or self._reader(build) for build in builds}
        for build in builds:
            with ignoring(OSError, doing=f"reading the log of build {build.short_id}"):
                self._readers[build.id].update()
        self.courses = {build_id: reader.course for build_id, reader in self._readers.items()}
        for build in builds:
            if warning := self._readers[build.id].new_warning():
                self._lab.publish(memory_alert(build, warning))

    def _reader(self, build: Build) -> CourseReader:
        return CourseReader(self._lab.store.job_logs(build.id), build.is_native)


def memory_alert(build: Build, warning: str) -> Alert:
    text = f"{build.model} on {build.board}: {warning}"
    return Alert(time.time(), text, board_id=build.board_id, build_id=build.id, is_forecast=True)
