"""Loads the diagnosis rules: those in `resources/diagnosis/`, extended by the user's `rules.toml`."""

import os
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jetfleet.app_log import log_ignored
from jetfleet.data_folder import data_folder
from jetfleet.diagnosis.known_bugs import KnownBug, known_bugs
from jetfleet.diagnosis.patterns import Patterns
from jetfleet.diagnosis.recurrence import Recurrence
from jetfleet.errors import InputError
from jetfleet.resource_files import read_resource
from jetfleet.text import did_you_mean

REMEDIES = (
    *("swap", "stop-desktop", "rebuild-plugin", "join-groups"),
    *("allow-fallback", "use-gpu", "use-int8", "use-fp16", "use-fp32", "more-workspace"),
)
# Of two signs that match the same line, the one in the earlier file wins.
_FILES = ("lines", "hardware", "engines", "models", "software", "unknown")
_TEXTS = dict.fromkeys(("explanation", "fix"), list)
_CONDITIONS = ("with", "after", "unless", "except")
_SIGN_KEYS = {
    **_TEXTS,
    **dict.fromkeys(("line", *_CONDITIONS, "remedies"), list),
    **dict.fromkeys(("weak", "last_resort", "any_level"), bool),
}
_CAUSE_KEYS = {
    **_TEXTS,
    "id": str,
    "recurs": str,
    "lasting": bool,
    **dict.fromkeys(("remedies", "checks", "despite_passing"), list),
}


class Check(StrEnum):
    """The names that a cause may list under `checks`. `cross_checks.py` implements them."""

    FULL_DISK = "full_disk"
    NAME_INCOMPATIBLE_LIBRARY = "name_misfit_library"
    INCOMPATIBLE_LIBRARY = "misfit_library"
    THROTTLING = "throttling"
    MEMORY_TO_SPARE = "memory_to_spare"
    MEMORY_RAN_OUT = "memory_ran_out"
    MEMORY_WAS_FULL = "memory_was_full"
    MEMORY_MAY_MATTER = "memory_may_matter"
    FLAG_OF_RELEASE = "flag_of_release"


@dataclass(frozen=True)
class Cause:
    """A reason for a failure, with its texts. docs/diagnosis.md describes the fields."""

    id: str
    explanation: list[str]
    fix: list[str]
    recurs: Recurrence
    lasting: bool
    remedies: list[str]
    checks: list[Check]
    despite_passing: int


@dataclass(frozen=True)
class Sign:
    """A rule that recognises a cause in a log. Each int is the id of a list of patterns in `Patterns`."""

    cause: str
    line: int
    conditions: dict[str, int]
    explanation: list[str]
    fix: list[str]
    any_level: bool
    is_user_defined: bool
    is_weak: bool
    # A weak sign that also loses to every other weak sign.
    is_last_resort: bool
    # None means the remedies of the cause.
    remedies: list[str] | None
    # The known bug that the sign recognises. The sign's texts hold only for that bug's releases.
    bug: KnownBug | None = None


@dataclass(frozen=True)
class Step:
    """A stage of the work that a log may show, such as reading the model, and what to try if it fails."""

    id: str
    doing: str
    fix: list[str]
    start: int
    error: int
    # How to find the layer at which the step stopped, for a log that does not name it.
    to_find_layer: str | None


@dataclass(frozen=True)
class Marks:
    """The ids of the pattern lists under [marks], which classify the lines of a log."""

    error: int
    warning: int
    echo: int
    harmless: int
    never_harmless: int
    only_warning: int
    recoverable: int
    consequent: int
    rejected_model: int
    success: int
    carried_on: int
    serious: int
    interrupted: int
    fails_only_builds: int
    new_try: int
    tao: int
    release: int
    layer: int
    memory: int


class Rules:
    def __init__(
        self, user_rules: Mapping[str, Any], problem: str | None = None, lacks_checks: bool = False
    ) -> None:
        """Combines the shipped rules with the user's. Raises ValueError if the user's rules are invalid.

        `problem` says why the user's file could not be used.
        """
        self.problem = problem
        # True if the unusable file may contain `despite_passing` rules, which can fail a build.
        self.lacks_checks = lacks_checks
        shipped, names = _shipped(), [each.name for each in fields(Marks)]
        _validate_table(user_rules, {}, "the file", "words", "marks", "cause")
        user_marks = _validate_table(user_rules.get("marks", {}), dict.fromkeys(names, list), "[marks]")
        user_words = _validate_table(
            user_rules.get("words", {}), dict.fromkeys(user_rules.get("words", ()), str), "[words]"
        )
        added = {name: f"{shipped['words'].get(name, '')} {words}" for name, words in user_words.items()}
        self.patterns = Patterns(shipped["words"] | added)
        self.marks = Marks(
            *(self.patterns.add(shipped["marks"][name] + user_marks.get(name, [])) for name in names)
        )
        self.steps = [self._step(entry) for entry in shipped["step"]]
        self.signs = [self._sign_of_bug(bug) for bug in known_bugs()]
        entries: dict[str, dict[str, Any]] = {}
        for document in (shipped, user_rules):
            for entry in document.get("cause", []):
                entry = _validate_table(entry, _CAUSE_KEYS, "a [[cause]]", "sign")
                earlier = entries.get(entry["id"], {})
                # These lists are joined. Replacing one would let a build pass that the shipped rules fail.
                failing = earlier.get("despite_passing", []) + entry.get("despite_passing", [])
                entries[entry["id"]] = earlier | entry | {"despite_passing": failing}
                self.signs += [
                    self._sign(entry["id"], each, document is user_rules) for each in entry.get("sign", [])
                ]
        self.causes = {name: self._cause(entry) for name, entry in entries.items()}
        # A line that matches one of these signs is an error, even if nothing else marks it as one.
        self.error_signs = [
            each for each in self.signs if not each.is_weak and each.conditions.keys() <= {"except"}
        ]
        self.error_sign_lines = frozenset(each.line for each in self.error_signs)
        # These patterns match many ordinary lines, and matter only for a line that is notable anyway.
        self.secondary_patterns = frozenset(
            [self.marks.serious, self.marks.layer, *(step.error for step in self.steps)]
            + [sign.conditions["except"] for sign in self.signs if "except" in sign.conditions]
        )
        self.patterns.compile()

    def _sign(self, cause: str, entry: Any, is_user_defined: bool) -> Sign:
        entry = _validate_table(entry, _SIGN_KEYS, f"a sign of {cause}")
        _require_known(entry.get("remedies", []), REMEDIES, "remedy", cause)
        return Sign(
            cause,
            self.patterns.add(entry["line"], ignores_case=True),
            {
                name: self.patterns.add(entry[name], ignores_case=True)
                for name in _CONDITIONS
                if name in entry
            },
            entry.get("explanation", []),
            entry.get("fix", []),
            entry.get("any_level", False),
            is_user_defined,
            entry.get("weak", False) or entry.get("last_resort", False),
            entry.get("last_resort", False),
            entry.get("remedies"),
        )

    def _sign_of_bug(self, bug: KnownBug) -> Sign:
        entry = {
            "line": bug.line,
            "explanation": bug.problem,
            "fix": f"{bug.way_round} See {bug.source}",
            "remedies": bug.remedies,
            **({"unless": bug.unless} if bug.unless else {}),
        }
        return replace(self._sign(bug.cause, entry, is_user_defined=False), bug=bug)

    def _step(self, entry: Mapping[str, Any]) -> Step:
        start, error = self.patterns.add(entry["start"]), self.patterns.add(entry["error"])
        fix = [entry["fix"]] if isinstance(entry["fix"], str) else entry["fix"]
        return Step(entry["id"], entry["doing"], fix, start, error, entry.get("to_find_layer"))

    def _cause(self, entry: Mapping[str, Any]) -> Cause:
        _require_known(entry.get("checks", []), [check.value for check in Check], "check", entry["id"])
        _require_known(entry.get("remedies", []), REMEDIES, "remedy", entry["id"])
        if not (entry["explanation"] and entry["fix"]):
            raise ValueError(f"the cause {entry['id']} needs an explanation and a fix")
        if entry["id"] == "none":
            raise ValueError("'none' cannot be the id of a cause. List harmless lines under [marks] instead")
        return Cause(
            entry["id"],
            entry["explanation"],
            entry["fix"],
            Recurrence(entry.get("recurs", Recurrence.MAYBE)),
            entry.get("lasting", False),
            entry.get("remedies", []),
            [Check(name) for name in entry.get("checks", [])],
            self.patterns.add(entry.get("despite_passing", [])),
        )


def load_rules() -> Rules:
    """Returns the current rules. If the user's file is invalid, returns the shipped rules with `problem` set.

    A mistake in that file must not prevent a build from being judged.
    """
    path = data_folder() / "rules.toml"
    if not os.path.lexists(path):
        return _load(None, None)
    # A broken link counts as an unreadable file. The cache key has the ctime, because a change of permissions
    # can make the file readable.
    status = path.stat() if os.path.exists(path) else None
    return _load(path, status and (status.st_mtime_ns, status.st_ctime_ns))


def strict_rules() -> Rules:
    """Returns the current rules, or raises InputError if the user's file is invalid."""
    if (rules := load_rules()).problem:
        raise InputError(rules.problem)
    return rules


def shipped_pattern(cause: str) -> str:
    """Returns one pattern for the cause's signs that have no conditions.

    A board uses it with Python's `re`.
    """
    [entry] = (each for each in _shipped()["cause"] if each["id"] == cause)
    return "(?i)" + "|".join(
        line for sign in entry["sign"] if sign.keys() == {"line"} for line in sign["line"]
    )


@cache
def _shipped() -> dict[str, Any]:
    return tomllib.loads("\n".join(read_resource(f"diagnosis/{name}.toml") for name in _FILES))


@lru_cache(2)
def _load(path: Path | None, _changed_at: tuple[int, int] | None) -> Rules:
    if path is None:
        return Rules({})
    text = None
    try:
        text = path.read_text(encoding="utf-8-sig")
        return Rules(tomllib.loads(text))
    except (ValueError, TypeError, OSError, KeyError) as error:
        log_ignored(error, f"loading {path}")
        reason = (
            f"the key {error} is missing from a cause or a sign" if isinstance(error, KeyError) else error
        )
        ending = "" if str(reason).endswith("?") else "."
        problem = f"The rules in {path} cannot be used: {reason}{ending}"
        return Rules({}, problem, lacks_checks=text is None or "despite" in text)


def _validate_table(entry: Any, kinds: Mapping[str, type], where: str, *tables: str) -> dict[str, Any]:
    """Checks a table's keys and types, and returns a copy. A string is accepted for a list of one string."""
    if not isinstance(entry, Mapping):
        raise ValueError(f"{where} must be a table. Check the number of brackets around its name")
    _require_known(entry, [*kinds, *tables], "key", where)
    validated = dict(entry)
    for key, value in entry.items():
        kind = kinds.get(key)
        if kind is list and isinstance(value, str):
            validated[key] = [value]
        if kind and not _has_type(validated[key], kind):
            expected = "true or false" if kind is bool else "text that is not empty"
            raise ValueError(f"{key!r} in {where} must be {expected}")
    return validated


def _has_type(value: Any, kind: type) -> bool:
    if isinstance(value, list):
        return kind is list and all(_has_type(each, str) for each in value)
    return isinstance(value, kind) and value != ""


def _require_known(names: Iterable[str], known: Sequence[str], noun: str, where: str) -> None:
    for name in names:
        if name not in known:
            message = f"{where} has an unknown {noun} {name!r}. The choices are {', '.join(known)}"
            suggestion = did_you_mean(name, known)
            raise ValueError(f"{message}.{suggestion}" if suggestion else message)
