"""Loads `resources/diagnosis.toml`."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from jetfleet.resource_files import read_resource

_NOTHING = "(?!)"


class Recurrence(StrEnum):
    """Whether the same build, on this board or on a twin, would fail the same way."""

    ALWAYS = "always"
    MAYBE = "maybe"
    # The fault is the board's, and may have been put right since.
    NEVER = "never"


@dataclass(frozen=True)
class Cause:
    id: str
    pattern: re.Pattern[str]
    explanation: str
    fix: str
    despite_passing: re.Pattern[str]
    recurs: Recurrence


@dataclass(frozen=True)
class Rules:
    tag: re.Pattern[str]
    routine: re.Pattern[str]
    untagged_error: re.Pattern[str]
    untagged_warning: re.Pattern[str]
    echo: re.Pattern[str]
    harmless: re.Pattern[str]
    rejected_model: re.Pattern[str]
    causes: dict[str, Cause]


@cache
def load_rules() -> Rules:
    document = tomllib.loads(read_resource("diagnosis.toml"))
    marks = document["marks"]
    return Rules(
        tag=re.compile(marks.pop("tag")),
        causes={
            entry["id"]: Cause(
                entry["id"],
                _any_of(entry["patterns"]),
                entry["explanation"],
                entry["fix"],
                _any_of(entry.get("despite_passing", [])),
                Recurrence(entry["recurs"]),
            )
            for entry in document["cause"]
        },
        **{name: _any_of(patterns) for name, patterns in marks.items()},
    )


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns) or _NOTHING)
