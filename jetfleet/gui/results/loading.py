"""Works out what the Results page shows. A lab has thousands of builds, so a worker thread does this."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from jetfleet.builders.build_record import Build
from jetfleet.fleet.builds.results import has_result, result_order, results
from jetfleet.fleet.events import Snapshot
from jetfleet.fleet.results.comparison import Comparison, compare_results
from jetfleet.fleet.results.configurations import installed_builds
from jetfleet.store.store import Store
from jetfleet.text import natural_order

# No model has an empty name.
ALL_MODELS = ""


@dataclass(frozen=True)
class ResultRow:
    build: Build
    is_installed: bool
    is_fastest: bool


@dataclass(frozen=True)
class ShownResults:
    # The models that have results, and the chosen one.
    models: Sequence[str]
    model: str
    rows: Sequence[ResultRow]
    comparisons: dict[str, Comparison]
    # What these were worked out from. Most snapshots do not change it.
    inputs: object


def load_results(
    store: Store, snapshot: Snapshot, model: str | None, every_run: bool, before: ShownResults | None
) -> ShownResults:
    """Returns `before` if nothing has changed. Without a `model`, it takes the one that ran last."""
    by_model: dict[str, list[Build]] = defaultdict(list)
    for build in filter(has_result, snapshot.builds):
        by_model[build.model].append(build)
    models = sorted(by_model, key=natural_order)
    if model is None or model not in (ALL_MODELS, *models):
        model = next(iter(by_model), ALL_MODELS)
    chosen = {model: by_model[model]} if model else by_model
    installed = {
        build.id: build for builds in chosen.values() for build in installed_builds(builds, snapshot.boards)
    }
    stacks = {(board.hardware.module, board.stack_id) for board in snapshot.boards}
    inputs = models, model, every_run, chosen, installed.keys(), stacks
    if before and before.inputs == inputs:
        return before
    versions = store.models.versions_by_name([*chosen])
    comparisons = {
        name: compare_results(name, builds, snapshot.boards, versions.get(name, []))
        for name, builds in chosen.items()
    }
    fastest = {
        build.id
        for comparison in comparisons.values()
        for headline in comparison.headlines.values()
        if headline.rival and headline.subject.latency_ms < headline.rival.latency_ms
        for build in headline.subject.builds
    }
    # A later trial under the same conditions must not hide the engine that the board runs.
    listed = {
        each.id: each for builds in chosen.values() for each in results(builds, (), every_run)
    } | installed
    rows = [
        ResultRow(build, build.id in installed, build.id in fastest)
        for build in sorted(listed.values(), key=result_order)
    ]
    return ShownResults(models, model, rows, comparisons, inputs)
