"""Groups the commands in --help under headings, and shows the whole first sentence of each."""

import sys
from typing import Any

from typer.core import TyperGroup

# For each group, its headings and the commands under them. Any other command comes last.
HEADINGS = {
    "jetfleet": {
        "Boards": "board scan setup run",
        "Models": "model assign unassign push",
        "Engines": "status sync rollback pull",
        "Builds": "build builds log cancel results report",
        "Finding problems": "fix doctor check diagnose selftest",
        "Monitoring": "monitor readings metrics stats",
        "The whole lab": "lab demo",
    },
    "board": {
        "Adding and removing": "add find import export edit remove",
        "Viewing": "list show history",
        "Access": "login trust terminal reboot",
    },
    "model": {"Adding and removing": "add remove", "Viewing": "list show", "Versions": "promote revert"},
    "setup": {"Changing": "set clear", "Reviewing": "show approve"},
    "lab": {"This lab": "show restore", "Lab files": "export apply", "Teams": "share join leave"},
}


class GroupWithHeadings(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        headings = HEADINGS.get(ctx.info_name if ctx.parent else "jetfleet", {})
        sections = {heading: names.split() for heading, names in headings.items()}
        listed = {name for names in sections.values() for name in names}
        sections["Other commands"] = [name for name in self.commands if name not in listed]
        # The same width in every section keeps the descriptions in one column.
        width = max(map(len, self.commands))
        for heading, names in sections.items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(limit=sys.maxsize))
                for name in names
                if name in self.commands
            ]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
