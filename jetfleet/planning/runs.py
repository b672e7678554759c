"""Groups builds by their run."""

from collections.abc import Sequence
from dataclasses import dataclass

from jetfleet.builders.build_record import Build, Run

# A sync starts a copy as soon as the build before it has ended and its engine is downloaded.
_LONGEST_PAUSE_S = 60


@dataclass(frozen=True, slots=True)
class RunBuilds:
    """The builds of one run, oldest first. `run` is None for builds that were stored without one."""

    id: str
    run: Run | None
    started_at: float
    builds: list[Build]


def group_by_run(builds: Sequence[Build]) -> list[RunBuilds]:
    """Takes builds and returns runs, both newest first.

    A build with no run joins the builds of the same kind and desktop that were under way when it was made.
    """
    groups: dict[str, RunBuilds] = {}
    # The newest group of each kind, and the time when its last build ended.
    guessed: dict[tuple[str, bool, bool], tuple[str, float]] = {}
    for build in reversed(builds):
        request = build.request
        if request.run:
            run_id = request.run.id
        else:
            kind = (request.desktop, request.is_rollback, build.trial)
            run_id, ended_at = guessed.get(kind, ("", 0))
            if not run_id or build.created_at > ended_at + _LONGEST_PAUSE_S:
                run_id = f"around {build.id}"
            guessed[kind] = run_id, max(ended_at, end_of(build))
        if run_id in groups:
            groups[run_id].builds.append(build)
        else:
            groups[run_id] = RunBuilds(run_id, request.run, build.created_at, [build])
    return [*reversed(groups.values())]


def end_of(build: Build) -> float:
    """Returns about when a build ended, or else when it started."""
    return (build.started_at or build.created_at) + (build.duration_s or 0)
