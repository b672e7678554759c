"""Gives each log line a level."""

from dataclasses import dataclass
from enum import StrEnum

from jetfleet.diagnosis.rules import load_rules


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"
    # jetfleet's own lines: the command that starts an attempt, and remarks between attempts.
    COMMAND = "command"
    NOTE = "note"


@dataclass(slots=True)
class LogLine:
    seconds: float
    level: Level
    text: str

    @property
    def shown(self) -> str:
        return _PREFIXES.get(self.level, "") + self.text


_PREFIXES = {Level.COMMAND: "$ ", Level.NOTE: "# "}
_LEVEL_BY_INITIAL = {"E": Level.ERROR, "F": Level.ERROR, "W": Level.WARNING}


def level_of(text: str) -> Level:
    rules = load_rules()
    if rules.routine.match(text):
        return Level.INFO
    if tag := rules.tag.match(text):
        level = _LEVEL_BY_INITIAL.get((tag["bracketed"] or tag["bare"])[0].upper(), Level.INFO)
    elif rules.echo.search(text):
        level = Level.INFO
    elif rules.untagged_error.search(text):
        level = Level.ERROR
    else:
        level = Level.WARNING if rules.untagged_warning.search(text) else Level.INFO
    return Level.WARNING if level is Level.ERROR and rules.harmless.search(text) else level
