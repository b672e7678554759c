"""Starting builds, waiting for them, and reading their logs, results and reports."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from jetfleet.api.models import ModelMethods
from jetfleet.api.session import Boards, FilePath, OneBuild, OneModel, as_list, local_path
from jetfleet.errors import JetfleetError

if TYPE_CHECKING:
    from jetfleet.api.records.build_details import BuildLog, BuildReport, ResultInfo
    from jetfleet.api.records.builds import BuildInfo
    from jetfleet.api.records.lists import BuildList
    from jetfleet.boards.board import Board
    from jetfleet.builders.build_record import Build, Run
    from jetfleet.fleet.builds.lifecycle import Until
    from jetfleet.models.version import ModelVersion

# How a report begins. This distinguishes an earlier report from any other file.
_REPORT_STARTS = {
    "html": r"<!doctype html>.*default-src 'none'.*\n\.verdict \{",
    "md": r"### [^\n]+ on [^\n]+: (ready|trial passed|failed|cancel|interrupted|queued|running)",
}


class BuildMethods(ModelMethods):
    def build(
        self,
        model: OneModel,
        boards: Boards,
        *,
        trial: bool = False,
        detach: bool = False,
        take_over: bool = False,
        show_key_to: Iterable[str] = (),
        timeout_s: float | None = None,
    ) -> BuildList:
        """Builds a model's engine on each board, tests it there, and installs it.

        A `trial` installs nothing. With `detach`, it returns when the boards have the job. `timeout_s` is
        how long to wait for a board that stops answering; the default is ten minutes.
        """
        from jetfleet.fleet.builds.lifecycle import Until

        version = self._model(model)
        chosen = self._boards_to_contact(boards)
        self._allow_key_viewers(chosen, show_key_to)
        self._front_end.before_build(self.core, version, chosen)
        self._before_install(chosen, None if trial else version)
        queued = self.queue_builds(version, chosen, trial=trial, take_over=take_over)
        return self._advance(queued.internal, Until.SUBMITTED if detach else Until.ENDED, timeout_s, True)

    def queue_builds(
        self,
        model: OneModel,
        boards: Boards,
        *,
        trial: bool = False,
        take_over: bool = False,
        assign: bool = False,
        run: Run | None = None,
    ) -> BuildList:
        """Queues builds without contacting a board. `wait`, or an open window, then runs them.

        `assign` also assigns the model to the boards that do not have it yet. `run` gives the builds a
        run of your own, with its title.
        """
        from jetfleet.api.records.lists import BuildList
        from jetfleet.fleet.builds.lifecycle import record_builds

        version, chosen = self._model(model), self._boards(boards)
        if assign and not trial:
            self.ensure_assigned(version, chosen)
        return BuildList(record_builds(self.core, version, chosen, trial, take_over, run))

    def fail_if_offline(self, build: OneBuild) -> None:
        """Fails a queued build if its board is offline. Without this call, the build waits for the board."""
        from jetfleet.fleet.builds.lifecycle import refuse_if_unreachable

        refuse_if_unreachable(self.core, self._build(build))

    def builds(self) -> BuildList:
        """Returns every build as it was last seen, newest first. `catch_up` gets the latest state."""
        from jetfleet.api.records.lists import BuildList

        return BuildList(self.store.builds.all())

    def catch_up(self, builds: Iterable[OneBuild] | None = None) -> BuildList:
        """Asks the boards about builds, and installs the engines that are ready. Default: active builds."""
        return self._follow(builds, False, 0)

    def wait(self, builds: Iterable[OneBuild] | None = None, *, timeout_s: float | None = None) -> BuildList:
        """Waits until builds have ended, and installs their engines. Default: all active builds."""
        return self._follow(builds, True, timeout_s)

    def cancel(self, build: OneBuild) -> BuildInfo:
        """Stops a build. If the board is offline, this raises an error, and the build stops later."""
        from jetfleet.api.records.builds import BuildInfo
        from jetfleet.fleet.builds.lifecycle import cancel_build

        return BuildInfo.of(cancel_build(self.core, self._build_to_contact(build).id))

    def cancel_run(self, run: Run) -> BuildList:
        """Stops a run's active builds and returns them. Its sync starts no more, on whichever computer.

        The builds of a board that is offline stop later, and the result's `errors` says so.
        """
        from jetfleet.fleet.builds.lifecycle import Until
        from jetfleet.fleet.sync.cancel import request_cancellation

        return self._advance(request_cancellation(self.core, run.id), Until.ENDED, timeout_s=0)

    def log(self, build: OneBuild, *, follow: bool = False, tegrastats: bool = False) -> BuildLog:
        """Returns the lines of a build's log. With `follow`, new lines arrive until the build ends."""
        from jetfleet.api.records.build_details import BuildLog
        from jetfleet.fleet.builds.lifecycle import OFFLINE_TIMEOUT_S, Until, advance
        from jetfleet.fleet.parallel import in_background

        found = self._build_to_contact(build)
        until, timeout_s = (Until.ENDED, OFFLINE_TIMEOUT_S) if follow else (Until.CAUGHT_UP, 0)
        download = in_background(advance, self.core, found.id, until, timeout_s)
        return BuildLog(self.store, found, download, tegrastats, self.core.publish if follow else None)

    def results(
        self, models: Iterable[str] = (), *, every_run: bool = False, csv: FilePath | None = None
    ) -> list[ResultInfo]:
        """Returns the latency, memory and energy of engines. `csv` also writes them to that file."""
        from jetfleet.api.records.build_details import ResultInfo
        from jetfleet.exchange.reports.results_csv import write_results
        from jetfleet.fleet.builds.results import result_row, results

        names, builds = as_list(models), self.store.builds.all()
        # A model that was removed still has results.
        for name in set(names) - {build.model for build in builds}:
            self._model(name)
        chosen = results(builds, names, every_run)
        if csv:
            write_results(chosen, local_path(csv))
        return [ResultInfo.of(build, result_row(build)) for build in chosen]

    def report(self, build: OneBuild) -> BuildReport:
        """Returns a build with the agreement of its outputs, its layers' times and its DLA fallbacks."""
        from jetfleet.api.records.build_details import BuildReport
        from jetfleet.fleet.builds.lost_records import lost_report_text

        found = self._build(build)
        details = self.store.job_logs(found.id).report()
        return BuildReport.of(
            found, **vars(details), details=details, error=lost_report_text(self.store, found)
        )

    def report_text(self, build: OneBuild, format: Literal["html", "md"]) -> str:
        """Returns a build as a web page or as a forum post, without passwords and addresses."""
        from jetfleet.exchange.reports.build_report import report_text

        return report_text(self.core, self._build(build), format)

    def write_report(
        self, build: OneBuild, file: FilePath, format: Literal["html", "md"], *, overwrite: bool = False
    ) -> None:
        """Writes `report_text` to a file. Replacing a file that is not a report requires `overwrite`."""
        from jetfleet.exchange.reports.build_report import write_report
        from jetfleet.exchange.safe_export import refuse_other_file

        if not overwrite:
            refuse_other_file(local_path(file), re.compile(_REPORT_STARTS[format], re.DOTALL).match)
        write_report(self.core, self._build(build), local_path(file), format)

    def _build_to_contact(self, build: OneBuild) -> Build:
        found = self._build(build)
        if found.is_active:
            self._front_end.before_login(self.core, [found.board_id])
        return found

    def _allow_key_viewers(self, boards: Sequence[Board], accounts: Iterable[str]) -> None:
        from jetfleet.fleet.models.key_viewers import agree_to_accounts

        agree_to_accounts(self.store, dict.fromkeys((board.id for board in boards), as_list(accounts)))

    def _before_install(self, boards: Sequence[Board], model: ModelVersion | None) -> None:
        """Lets the front end ask for the sudo password where the application or the model's path needs it."""
        from jetfleet.fleet.builds.install_checks import boards_that_need_root

        if self._is_command:
            self._front_end.before_sudo(self.core, boards_that_need_root(self.core, boards, model))

    def _follow(self, builds: Iterable[OneBuild] | None, waits: bool, timeout_s: float | None) -> BuildList:
        from jetfleet.api.records.lists import BuildList

        given = [builds] if isinstance(builds, str) else builds
        chosen = self.store.builds.active() if given is None else [*map(self._build, given)]
        if not chosen:
            # `jetfleet builds` usually gets here, and returning early avoids importing the SSH code.
            return BuildList([])
        from jetfleet.fleet.builds.lifecycle import Until

        return self._advance(chosen, Until.ENDED if waits else Until.CAUGHT_UP, timeout_s)

    def _advance(
        self, builds: Sequence[Build], until: Until, timeout_s: float | None = None, are_new: bool = False
    ) -> BuildList:
        """Runs the builds in parallel until they reach `until`. A new build fails if its board is offline."""
        from jetfleet.api.records.lists import BuildList
        from jetfleet.fleet.builds.lifecycle import OFFLINE_TIMEOUT_S, advance
        from jetfleet.fleet.parallel import for_each

        lab = self.core

        def run(build: Build) -> None:
            if are_new:
                self.fail_if_offline(build)
            advance(lab, build.id, until, OFFLINE_TIMEOUT_S if timeout_s is None else timeout_s)

        self._front_end.before_login(lab, {build.board_id for build in builds})
        with self._front_end.showing_builds(lab, builds, until):
            outcomes = for_each(builds, run)
        errors = [outcome for outcome in outcomes if isinstance(outcome, JetfleetError)]
        return BuildList([lab.store.builds.get(build.id) for build in builds], errors)
