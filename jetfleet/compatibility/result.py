"""The result of a compatibility check."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from jetfleet.builders.base import Finding
from jetfleet.text import upper_first


@dataclass(frozen=True)
class Problem:
    cause: str
    detail: str
    fix: str

    @classmethod
    def of_message(cls, cause: str, message: str) -> "Problem":
        """Splits an error message into the problem and its fix.

        The fix follows the last full stop or semicolon.
        """
        end = max(message.rfind("; "), message.rfind(". "))
        detail, fix = (f"{message[:end]}.", message[end + 2 :]) if end > 0 else (message, "")
        return cls(cause, detail, upper_first(fix))


@dataclass
class Answer:
    kind: str
    facts: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    # The checks that are impossible for this file.
    unchecked: list[str] = field(default_factory=list)
    # The checks that were started and gave no answer.
    unfinished: list[str] = field(default_factory=list)

    @property
    def compatible(self) -> bool:
        return not (self.problems or self.unfinished)

    @property
    def has_doubts(self) -> bool:
        return bool(self.warnings or self.unchecked)

    def summary(self, board: str) -> str:
        if self.problems:
            return f"This is {self.kind}, and it cannot work on {board} until the problems are fixed."
        if self.unfinished:
            return f"This is {self.kind}, and jetfleet could not finish checking whether it works on {board}."
        if self.warnings:
            return f"This is {self.kind}, and it may not work on {board}. Read the warnings."
        gaps = ", but it could not check everything" if self.unchecked else ""
        return f"This is {self.kind}, and jetfleet found no problem with it on {board}{gaps}."

    def lines(self) -> list[tuple[bool | None, str]]:
        """Returns the lines to show, each with a mark.

        The mark is False for a problem or an unfinished check, None for a warning or an impossible check, and
        True for a fact.
        """
        return [
            *((False, f"{each.cause}: {each.detail} {each.fix}".rstrip()) for each in self.problems),
            *((False, f"Not checked: {text}.") for text in self.unfinished),
            *((None, f"{each.detail} {each.fix}".rstrip()) for each in self.warnings),
            *((True, text) for text in self.facts),
            *((None, f"Not checked: {text}.") for text in self.unchecked),
        ]

    def add_findings(self, findings: Iterable[Finding]) -> None:
        for each in findings:
            group = self.problems if each.refuses else self.warnings
            group.append(Problem.of_message(each.cause, each.text))
