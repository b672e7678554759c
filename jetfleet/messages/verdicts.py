"""Describes how a build ended, or why none can start: a headline, a short detail, and advice on request."""

import re
import tomllib
from functools import cache
from typing import NamedTuple

from jetfleet.builders.build_record import APPLICATION_FAILED, Build
from jetfleet.diagnosis.figures import AGREES, NOT_COMPARED, PARTLY_COMPARED
from jetfleet.diagnosis.verdict import BUILDING_STEPS
from jetfleet.messages.boards_and_builds import join_sentences, origin_text, outcome_text, unchecked_mark
from jetfleet.messages.plain_text import gist, plain_detail, plain_sentences, without_backticks
from jetfleet.planning.engine_status import Obstacle
from jetfleet.resource_files import read_resource
from jetfleet.text import counted, upper_first

_UNKNOWN, _OUT_OF_MEMORY = "unknown", "out-of-memory"
_UNCHANGED = "The installed engine was not changed."
# The sentences of the rules that only say again what the headline says.
_IS_DIAGNOSIS = re.compile("The application's log shows the cause|jetfleet does not know the cause")
_SAID_BY_HEADLINE = re.compile(
    r"The (board ran out of memory|disk is full|cause is not known)\.|On a Jetson, the CPU and the GPU share"
    r"|The engine failed to run correctly, and the cause"
)
_KILLED = re.compile(r"The (tool was killed\.|process was killed|kernel (does this|confirms))")
_NUMBER_WORDS = {2: "both", 3: "all three", 4: "all four"}


class BuildVerdict(NamedTuple):
    # A few words, such as "Out of memory" or "Ready, with a reduced workspace".
    headline: str
    # One or two sentences.
    detail: str
    # Whether the engine is ready, but something was unchecked, reduced or retried.
    has_caveat: bool = False


def cause_headline(cause: str | None) -> str:
    """Returns a cause as a headline, such as `Out of memory`."""
    return _wording(cause)[0]


def cause_label(cause: str | None) -> str:
    """Returns a cause in a few words for a cell or a list, such as `out of memory`."""
    return _wording(cause)[1]


def has_caveat(build: Build) -> bool:
    """Returns whether the build is ready, but something was unchecked, reduced or retried."""
    return caveat_label(build) is not None


def caveat_label(build: Build) -> str | None:
    """Returns the main caveat of a ready build in a few words, such as `outputs not checked`."""
    if build.state != "ready":
        return None
    if build.figures.timing_only:
        return "for timing only"
    if mark := unchecked_mark(build):
        return mark
    if build.reduced_workspace_mb:
        return "with a reduced workspace"
    if len(_workspaces_mb(build)) > 1:
        return "after a retry"
    return "with a warning" if build.detail else None


def verdict_of(build: Build) -> BuildVerdict:
    """Describes a build that has ended."""
    if build.state == "ready":
        return _ready_verdict(build)
    if build.is_active or build.state == "cancelled":
        detail = plain_detail(outcome_text(build))
        return BuildVerdict(build.state.capitalize(), detail)
    return BuildVerdict(_failure_headline(build), _failure_detail(build))


def verdict_of_obstacle(obstacle: Obstacle) -> BuildVerdict:
    """Describes why a sync does nothing for an engine."""
    if obstacle.failure:
        return verdict_of(obstacle.failure)
    if obstacle.needs_consent:
        headline = "Waiting for your decision"
    else:
        headline = "Cannot be built now" if obstacle.cause == _UNKNOWN else cause_headline(obstacle.cause)
    return BuildVerdict(headline, plain_detail(obstacle.text))


def advice_of(build: Build) -> str:
    """Returns the whole explanation and, in a second paragraph, what to do. It may name commands."""
    text = outcome_text(build)
    if build.fix:
        text = text.replace(f" {build.fix}", f"\n\n{build.fix}")
    return without_backticks(text)


@cache
def headlines() -> dict[str, list[str]]:
    """Returns the headline and the label of each cause that jetfleet itself can give."""
    return tomllib.loads(read_resource("diagnosis/headlines.toml"))


def _wording(cause: str | None) -> list[str]:
    if known := headlines().get(cause or _UNKNOWN):
        return known
    words = re.sub(r"[-_]+", " ", cause or "").strip()
    return [upper_first(words), words]


def _ready_verdict(build: Build) -> BuildVerdict:
    state = "Trial passed" if build.trial else "Rolled back" if build.request.is_rollback else "Ready"
    latency = None if build.latency_ms is None else f"{build.latency_ms:.{1 + (build.latency_ms < 10)}f} ms"
    if caveat := caveat_label(build):
        sentences = [*_caveat_sentences(build), latency and f"It runs in {latency}."]
        return BuildVerdict(f"{state}, {caveat}", join_sentences(*sentences[:2]), has_caveat=True)
    detail = join_sentences(*_good_news(build)[:2])
    return BuildVerdict(f"{state}: {latency}" if latency else state, detail or "The engine is installed.")


def _good_news(build: Build) -> list[str]:
    sentences = []
    if build.restart_needed:
        sentences.append("A running application needs a restart to load it.")
    if fallbacks := build.figures.gpu_layer_count:
        sentences.append(f"{counted(fallbacks, 'layer')} fell back from the DLA to the GPU.")
    if build.figures.comparison == AGREES:
        sentences.append("Its outputs agree with ONNX Runtime's.")
    return [*sentences, "A trial installs nothing." if build.trial else origin_text(build)]


def _caveat_sentences(build: Build) -> list[str]:
    figures, sentences = build.figures, []
    if figures.timing_only:
        sentences.append("The model has no real weights or INT8 scales, so its outputs mean nothing.")
    elif figures.comparison == NOT_COMPARED:
        # In parentheses is ONNX Runtime's own message, which can read as if the engine had failed.
        reason = (figures.comparison_detail or "jetfleet has no record of a comparison").partition(" (")[0]
        sentences += plain_sentences(f"The engine runs, but its outputs were not compared: {reason}.")[:1]
    elif figures.comparison == PARTLY_COMPARED:
        sentences.append("Some outputs agree with ONNX Runtime's, and the others could not be judged.")
    if reduced_mb := build.reduced_workspace_mb:
        first_mb = next(iter(_workspaces_mb(build)), None)
        instead = f" instead of {first_mb} MB" if first_mb else ""
        sentences.append(
            f"Memory ran out, so its workspace is {reduced_mb} MB{instead}, and it may be slower."
        )
    elif (attempts := len(_workspaces_mb(build))) > 1:
        sentences.append(f"The build passed at attempt {attempts}.")
    return [*sentences, *plain_sentences(build.detail)[:1]]


def _failure_headline(build: Build) -> str:
    if build.is_undone:
        return "The application failed, so the board went back"
    if build.cause not in (None, "none", _UNKNOWN):
        return cause_headline(build.cause)
    if build.state == "interrupted":
        return "The build was interrupted"
    if build.request.is_rollback:
        return "The rollback was not done"
    # This cause is also that of errors which have a good explanation, such as a lost connection.
    if (build.detail or "").startswith(cause_headline(_UNKNOWN)):
        return "Failed, for an unknown reason"
    return "The build failed" if build.attempts else "The build could not run"


def _failure_detail(build: Build) -> str:
    sentences = plain_sentences(build.detail)
    news = [each for each in sentences if not _SAID_BY_HEADLINE.match(each)]
    if build.cause == _OUT_OF_MEMORY:
        return _memory_detail(build, news) or gist(sentences)
    if build.is_undone:
        # The first sentence says which command failed, which matters less than the cause.
        start = next((index for index, each in enumerate(news) if _IS_DIAGNOSIS.match(each)), len(news))
        return join_sentences(*news[1:2], *news[start + 1 : start + 2])
    if build.cause == APPLICATION_FAILED and build.has_passed:
        return join_sentences("The engine passed its test.", *news[:1])
    if errors := [each for each in news[1:] if each.startswith("The first error is")]:
        return join_sentences(news[0], errors[0])
    return gist(news) or plain_detail(build.fix) or _UNCHANGED


def _memory_detail(build: Build, sentences: list[str]) -> str:
    others = [each for each in sentences if not _KILLED.match(each)]
    sizes = [*dict.fromkeys(filter(None, _workspaces_mb(build)))]
    has_built = bool(build.attempts) and build.attempts[-1]["step"] not in BUILDING_STEPS
    if has_built:
        opening = "The engine was built, but there was too little memory to run it."
    elif len(sizes) > 1:
        count = _NUMBER_WORDS.get(len(sizes), f"all {len(sizes)}")
        opening = f"Memory ran out at {count} workspace sizes, down to {min(sizes)} MB."
    else:
        opening = "The build was killed." if others != sentences else ""
    return gist([*filter(None, [opening]), *others])


def _workspaces_mb(build: Build) -> list[int | None]:
    """Returns the workspace of each attempt to build the engine."""
    return [each["workspace_mb"] for each in build.attempts if each["step"] in BUILDING_STEPS]
