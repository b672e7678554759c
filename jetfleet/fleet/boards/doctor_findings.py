"""Groups the results of `doctor`, so that a finding is given once for all the boards that have it."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from jetfleet.fleet.boards.doctor import Result
from jetfleet.health.outcome import Outcome, summary_text
from jetfleet.planning.board_fixes import JOIN_GROUPS, PLUGIN_LIBRARY, SWAP
from jetfleet.text import counted, listed

# A finding's remedy is one of these two, or the name of a fix in `board_fixes.py`.
SYNC, SET_UP = "sync", "set-up"
# For each check: what it looks at, and the headline of its problem. Findings are listed in this order.
TITLES = {
    "connection": ("Connection", "jetfleet cannot connect"),
    "gpu-access": ("GPU access", "The GPU cannot be used"),
    "stack": ("CUDA, cuDNN and TensorRT", "NVIDIA's software is incomplete or does not match"),
    "trtexec": ("trtexec", "trtexec is missing or cannot run"),
    "bindings": ("TensorRT for Python", "Python cannot use TensorRT"),
    "plugin-library": ("Plugin library", "The plugin library was made for another GPU"),
    "shadowed-libraries": ("Copies of libraries", "One copy of a library hides another"),
    "dla": ("DLA", "The DLA does not work with this release"),
    "known-bugs": ("Known TensorRT bugs", "A known bug stops every build"),
    "swap": ("Memory and swap", "Too little memory for many builds"),
    "disk": ("Disk space", "The disk is almost full"),
    "throttling": ("Heat and power supply", "Heat or the power supply slows the board"),
    "power-mode": ("Power mode", "The power mode is not the one that you set"),
    "clock": ("Clock", "The clock is wrong"),
    "engines": ("Installed engines", "An installed engine is damaged, missing or wrong"),
    "application": ("Application", "The application needs a restart"),
    "drift": ("Likeness to twins", "A board differs from its twins"),
    "host-key": ("Host key", "Several boards have the same host key"),
}
# The words by which a fix says what jetfleet itself can do.
_REMEDY_SIGNS = {
    "--swap": SWAP,
    "--download-oss-plugins": PLUGIN_LIBRARY,
    "--power-mode": SET_UP,
    "`jetfleet sync ": SYNC,
    "`sudo usermod ": JOIN_GROUPS,
}
# These stand for a board's name in a command and in a sentence.
_IN_COMMAND, _IN_SENTENCE = "\0", "\1"


@dataclass(frozen=True)
class Finding:
    """One check that had the same result, and needs the same fix, on one or more boards."""

    results: Sequence[Result]

    @property
    def check(self) -> str:
        return self.results[0].check

    @property
    def outcome(self) -> Outcome:
        """The outcome on the first board. The others differ from it only in their figures and names."""
        return self.results[0].outcome

    @property
    def boards(self) -> list[str]:
        return [each.board for each in self.results]

    @property
    def is_worth_showing(self) -> bool:
        return self.results[0].is_worth_showing

    @property
    def title(self) -> str:
        check, _, account = self.check.partition(":")
        subject, problem = TITLES[check]
        by_account = f" by {account}" if account else ""
        if self.remedy == SET_UP:
            return "The power mode is slow"
        if self.outcome.ok is False:
            return f"{problem}{by_account}"
        ending = (
            ""
            if self.outcome.ok
            else ": the check did not finish"
            if self.outcome.unfinished
            else ": not checked"
        )
        return f"{subject}{by_account}{ending}"

    @property
    def details(self) -> list[tuple[str, list[str]]]:
        """Each different detail with the names of its boards, the most common first."""
        alike: dict[str, list[Result]] = {}
        for each in self.results:
            alike.setdefault(_nameless(each.outcome.detail, each.board), []).append(each)
        by_count = sorted(alike.values(), key=len, reverse=True)
        return [(_for_all(same[0].outcome.detail, same), [each.board for each in same]) for same in by_count]

    @property
    def fix(self) -> str | None:
        """What to do. A command in it names all the boards."""
        return self.outcome.fix and _for_all(self.outcome.fix, self.results)

    @property
    def remedy(self) -> str | None:
        """The name of what jetfleet can do about it, if anything."""
        # jetfleet changes the groups only of the account that it logs in with.
        fix = "" if ":" in self.check else self.outcome.fix or ""
        return next((name for sign, name in _REMEDY_SIGNS.items() if sign in fix), None)


def findings_of(results: Sequence[Result]) -> list[Finding]:
    """Returns the problems, then the checks that were not made, then those that passed."""
    groups: dict[object, list[Result]] = {}
    for each in results:
        outcome = each.outcome
        fix = re.sub(r"\d\d:\d\d", "", _nameless(outcome.fix or "", each.board))
        groups.setdefault((each.check, outcome.ok, outcome.unfinished, outcome.cause, fix), []).append(each)
    return sorted(map(Finding, groups.values()), key=_place)


def findings_summary(findings: Sequence[Finding], names_the_place: bool = False) -> str:
    """Returns a phrase such as "2 findings". With `names_the_place`, it also says on which boards."""
    failing = [each for each in findings if each.outcome.fails]
    boards = [*dict.fromkeys(name for each in failing or findings for name in each.boards)]
    place = listed(boards) if len(boards) <= 2 else counted(len(boards), "board")
    return summary_text([each.outcome for each in findings], f" on {place}" if names_the_place else "")


def report_lines(finding: Finding, names_boards: bool = True) -> list[str]:
    """Returns everything about a finding: a line for each different detail, and then the fix.

    With `names_boards`, a line names all the boards if there are too many for a heading.
    """
    details = finding.details
    lines = [f"{listed(boards)}: {text}" if len(details) > 1 else text for text, boards in details]
    if names_boards and listed(finding.boards).endswith(" more"):
        lines.append(f"Boards: {', '.join(finding.boards)}")
    return [*lines, *filter(None, [finding.fix])]


def _place(finding: Finding) -> tuple[int, int]:
    return (False, None, True).index(finding.outcome.mark), [*TITLES].index(finding.check.partition(":")[0])


def _nameless(text: str, board: str) -> str:
    """Puts a mark in place of the board's name."""
    word = re.compile(rf"(?<![\w./-]){re.escape(board)}(?![\w/-]|\.\w)")
    quoted = re.escape(shlex.quote(board))
    text = re.sub(rf"(`jetfleet (?:sync|setup set|board trust) ){quoted}(?=[ `])", rf"\1{_IN_COMMAND}", text)
    parts = text.split("`")
    parts[::2] = [word.sub(_IN_SENTENCE, part) for part in parts[::2]]
    return "`".join(parts)


def _for_all(text: str, results: Sequence[Result]) -> str:
    if len(results) == 1:
        return text
    text = _nameless(text, results[0].board).replace(_IN_COMMAND, shlex.join(each.board for each in results))
    return re.sub(rf"(^|\. ){_IN_SENTENCE}", r"\1The board", text).replace(_IN_SENTENCE, "the board")
