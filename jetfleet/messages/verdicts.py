"""Describes how a build ended, as a headline and a detail."""

from typing import NamedTuple

from jetfleet.builders.build_record import Build
from jetfleet.messages.boards_and_builds import outcome_text, unchecked_mark


class BuildVerdict(NamedTuple):
    # A few words, such as "Out of memory" or "Ready, with a reduced workspace".
    headline: str
    # One or two sentences.
    detail: str
    # Whether the engine is ready, but something was unchecked, reduced or retried.
    has_caveat: bool = False


def cause_label(cause: str | None) -> str:
    """Returns a cause in plain words, such as `out of memory`."""
    return (cause or "unknown").replace("-", " ")


def has_caveat(build: Build) -> bool:
    """Returns whether the build is ready, but something was unchecked, reduced or retried."""
    return build.state == "ready" and bool(
        unchecked_mark(build) or build.reduced_workspace_mb or build.detail
    )


def verdict_of(build: Build) -> BuildVerdict:
    """Describes a build that has ended."""
    headline = cause_label(build.cause) if build.state == "failed" else build.state
    return BuildVerdict(headline.capitalize(), outcome_text(build), has_caveat(build))
