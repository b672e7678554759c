"""Comparing a model's results between precisions, versions and JetPacks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from jetfleet.api.session import Session, as_list
from jetfleet.text import natural_order

if TYPE_CHECKING:
    from jetfleet.api.records.comparisons import ResultComparison
    from jetfleet.builders.build_record import Build


class ComparisonMethods(Session):
    def compare_results(self, models: Iterable[str] = ()) -> list[ResultComparison]:
        """Returns the headlines and the changes of each model that has results."""
        from jetfleet.api.records.comparisons import ResultComparison
        from jetfleet.fleet.results.comparison import compare_results

        by_model: dict[str, list[Build]] = defaultdict(list)
        for build in self.store.builds.all():
            by_model[build.model].append(build)
        names = sorted(set(as_list(models) or by_model), key=natural_order)
        # A model that was removed still has results.
        for name in set(names) - by_model.keys():
            self._model(name)
        boards, versions = self.store.boards.all(), self.store.models.versions_by_name(names)
        found = (compare_results(name, by_model[name], boards, versions.get(name, [])) for name in names)
        return [ResultComparison.of(each) for each in found if each.headlines]
