"""Cancels a whole run: its active builds, and whatever its sync has yet to start."""

from dataclasses import replace

from jetfleet.builders.build_record import Build, SubmitState
from jetfleet.fleet.events import RunCancelled
from jetfleet.fleet.lab import Lab


def request_cancellation(lab: Lab, run_id: str) -> list[Build]:
    """Stops the run's sync, asks its active builds to stop, and returns those. It contacts no board."""
    builds = lab.store.builds
    # A sync holds this lock from reading the lab until it has recorded its new builds.
    with lab.store.lock("planning"):
        lab.publish(RunCancelled(run_id))
        active = [build for build in builds.active() if build.run and build.run.id == run_id]
        for build in active:
            # A sync in another process learns of the cancellation from its builds.
            builds.update(build.id, cancel_requested=True, request=replace(build.request, stops_run=True))
            builds.update(build.id, only_at=SubmitState.PENDING, state="cancelled", cause="none")
    return active
