"""Lets the twins in one rollback share an engine that has to be built again."""

from dataclasses import replace

from jetfleet.builders.build_record import Build
from jetfleet.fleet.events import Activity
from jetfleet.fleet.lab import Lab

_LOOK_EVERY_S = 0.3


def after_twins_build(lab: Lab, build: Build) -> Build | None:
    """Returns the build to start, which has become a copy if a twin has built the engine by now.

    While a twin is still building it, this waits for a moment and returns None.
    """
    store = lab.store
    if not (build.request.is_rollback and build.is_native):
        return build
    for other in store.builds.active():
        is_same = other.is_native and (other.run, other.key) == (build.run, build.key)
        if (
            is_same
            and other.created_at < build.created_at
            and store.boards.get(other.board_id).state == "online"
        ):
            lab.publish(Activity(build.id, f"Waiting for {other.board} to build the engine"))
            lab.closing.wait(_LOOK_EVERY_S)
            return None
    cached, model = store.cache.all().get(build.key), store.models.of_build(build)
    if cached and store.code_approvals.read().allows_engine(model, cached.sha256):
        source = replace(cached, model_version=build.model_version)
        store.builds.update(build.id, request=replace(build.request, source=source))
    return store.builds.get(build.id)
