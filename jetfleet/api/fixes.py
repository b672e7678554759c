"""Listing and applying the fixes for failed builds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from jetfleet.api.engines import EngineMethods
from jetfleet.api.session import FilePath, OneBuild
from jetfleet.api.setups import local_paths
from jetfleet.errors import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from jetfleet.api.consent import Confirm
    from jetfleet.api.records.fixes import FixInfo, FixResult
    from jetfleet.fleet.fixes.apply import Retry
    from jetfleet.planning.board_fixes import Fix
    from jetfleet.planning.plugin_downloads import PluginDownloads


class FixMethods(EngineMethods):
    def fixes(self, builds: OneBuild | Iterable[OneBuild]) -> list[FixInfo]:
        """Returns the fixes for builds of one model that failed with the same cause, the best first."""
        from jetfleet.api.records.fixes import FixInfo
        from jetfleet.planning.fixes import FixFinder

        given = builds if isinstance(builds, Iterable) and not isinstance(builds, str) else [builds]
        chosen = [*{build.id: build for build in map(self._build, given)}.values()]
        if len({(build.model, build.cause) for build in chosen}) > 1:
            raise InputError("These builds differ in their model or their cause. Fix them separately.")
        return [*map(FixInfo.of, FixFinder(self.store.state()).fixes(chosen))]

    def fix(
        self,
        builds: OneBuild | Iterable[OneBuild],
        name: str | None = None,
        *,
        oss_plugins: FilePath | None = None,
        cmake: FilePath | None = None,
        detach: bool = False,
        confirm: Confirm = False,
    ) -> FixResult:
        """Applies one of the builds' `fixes`, by default the best, and tries the builds again.

        A download, or a new version of a model that other boards have, requires `confirm`. `oss_plugins` and
        `cmake` give the fix `rebuild-plugin` its files, as in `set_up`, so that it downloads nothing.
        """
        from jetfleet.api.consent import require_confirmation
        from jetfleet.api.records.fixes import FixResult
        from jetfleet.fleet.builds.lifecycle import Until
        from jetfleet.messages.fixes import consequences
        from jetfleet.planning.board_fixes import PLUGIN_LIBRARY
        from jetfleet.planning.plugin_downloads import plugin_downloads

        chosen = _named(self.fixes(builds), name)
        fix, archives = chosen.internal, local_paths({"oss_plugins": oss_plugins, "cmake": cmake})
        if archives and fix.name != PLUGIN_LIBRARY:
            raise InputError(f"Only the fix {PLUGIN_LIBRARY} takes sources or a CMake. Leave them out.")
        needs_sources = fix.name == PLUGIN_LIBRARY and not oss_plugins
        downloads = plugin_downloads(fix.boards, self.store.setups.all()) if needs_sources else None
        require_confirmation(consequences(fix, downloads), confirm)
        self._front_end.before_login(self.core, {build.board_id for build in fix.builds})
        self._front_end.before_build(self.core, self._model(fix.builds[0].model), fix.boards)
        self._front_end.before_sudo(
            self.core, fix.root_boards(self.store.boards.all(), self.store.setups.all())
        )
        retry = self.apply_fix(fix, archives, downloads)
        synced = None
        if retry.boards:
            synced = self.sync(retry.boards, models=retry.model_names, detach=detach, run=retry.run)
        repeated = self._advance(
            retry.separate_builds, Until.SUBMITTED if detach else Until.ENDED, are_new=True
        )
        return FixResult(chosen, synced, repeated, retry.problems)

    def apply_fix(
        self, fix: Fix, archives: Mapping[str, Path] | None = None, downloads: PluginDownloads | None = None
    ) -> Retry:
        """Makes a fix's change, and returns what is left to do. This is internal."""
        from jetfleet.fleet.fixes.apply import apply_fix
        from jetfleet.fleet.setup.plugin_sources import prepared_archives

        with prepared_archives(archives or {}, downloads) as prepared:
            return apply_fix(self.core, fix, prepared)


def _named(fixes: list[FixInfo], name: str | None) -> FixInfo:
    if not fixes:
        raise InputError(
            "jetfleet has no fix to apply. Either the build did not fail, a later build has taken its place, "
            "or the model has to be changed."
        )
    if found := next((fix for fix in fixes if name in (None, fix.name)), None):
        return found
    raise InputError(
        f"The fix {name!r} does not apply. The choices are {', '.join(fix.name for fix in fixes)}."
    )
