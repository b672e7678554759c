"""Describes what the user has to agree to before a fix is applied."""

from jetfleet.planning.board_fixes import Fix
from jetfleet.planning.plugin_downloads import PluginDownloads
from jetfleet.text import listed


def consequences(fix: Fix, downloads: PluginDownloads | None = None) -> list[str]:
    """Returns what the fix replaces besides the failed builds' engines, and where it downloads from."""
    lines = []
    if fix.other_boards:
        names = listed([board.name for board in fix.other_boards])
        lines.append(
            f"The engine of {fix.builds[0].model} on {names}, at the next sync, with the new version"
        )
    if downloads:
        names = listed([board.name for board in fix.boards])
        lines.append(f"The plugin library on {names}, with one that is built from these downloads:")
        lines += [f"  {each.url}" for each in downloads.all]
    return lines
