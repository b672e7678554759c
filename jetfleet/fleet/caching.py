"""Fetches engines and timing caches into the desktop's cache, and says which of them a board could use."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from jetfleet.builders.build import Build, Source
from jetfleet.builders.job import CANDIDATE, TIMING_CACHE
from jetfleet.builders.keys import kept_key, timing_family, timing_key
from jetfleet.errors import BoardError, OfflineError, describe
from jetfleet.fleet.events import Activity, Notice
from jetfleet.fleet.lab import Lab
from jetfleet.models.version import ModelFile, ModelVersion, Parcel
from jetfleet.ssh.download import download

# Up to this, a file holds up the log for less time than a second login would take.
_SMALL_BYTES = 1 << 20


def fetch(lab: Lab, board_id: str | None, path: str, key: str, source: Source) -> None:
    def bring(target: Path) -> None:
        link = lab.link(board_id)
        with nullcontext(link.agent()) if source.size <= _SMALL_BYTES else link.transfer_agent() as agent:
            download(agent, path, source.sha256, source.size, target)

    lab.store.cache.receive(key, source, bring)


def cache_products(lab: Lab, build: Build, result: dict[str, Any], reduced_workspace_mb: int | None) -> None:
    """Of a build that passed. It is ready all the same if they cannot be kept."""
    product, timings = result["product"], result["caches"].get(TIMING_CACHE)
    engine = Source(product["sha256"], product["size"], build.key, build.board, None, reduced_workspace_mb)
    cached, bring = lab.store.cache.all().get(build.key), partial(fetch, lab, build.board_id)
    would_be_worse = cached and reduced_workspace_mb and not cached.reduced_workspace_mb
    try:
        if build.engine_path and (build.request.is_rollback or (build.is_native and not would_be_worse)):
            lab.publish(Activity(build.id, "Fetching the engine into the cache"))
            bring(build.engine_path, build.key if build.is_native else kept_key(engine.sha256), engine)
        if timings:
            key = timing_key(lab.store.models.named(build.model, build.model_version), build.key)
            source = Source(timings["sha256"], timings["size"], key, build.board)
            bring(f"~/.jetfleet/jobs/{build.id}/{TIMING_CACHE}", key, source)
    except OfflineError:
        raise
    except (BoardError, OSError) as error:
        lab.publish(Notice(f"The engine of {build.model} on {build.board} was not cached. {describe(error)}"))


def engine_parcel(model: str, source: Source) -> Parcel:
    return Parcel(model, [ModelFile(CANDIDATE, source.sha256, source.size)])


def timings_parcel(lab: Lab, model: ModelVersion, key: str) -> Parcel | None:
    """The model's own timing cache from any twin, or else the newest of another model."""
    cached, family = lab.store.cache.all(), timing_family(model, key)
    found = cached.get(timing_key(model, key)) or next(
        (cached[name] for name in cached if name.startswith(family)), None
    )
    if found is None or not lab.store.cache.check(found.sha256):
        return None
    return Parcel(model.name, [ModelFile(TIMING_CACHE, found.sha256, found.size)])
