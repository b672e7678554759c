"""Says in one sentence which configuration a kind of board should run, and how far that can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from jetfleet.diagnosis.figures import AGREES, DIFFERS, PARTLY_COMPARED
from jetfleet.fleet.builds.results import agreement_margin, number_text
from jetfleet.fleet.results.configurations import Configuration
from jetfleet.fleet.results.differences import Differences
from jetfleet.fleet.results.lineup import Lineup
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.text import listed

# Two runs of one engine can differ by this share.
NOISE = 0.03
# From this ratio on, "1.5 times as fast" says more than a percentage.
_LARGE_RATIO = 1.15


class Standing(Enum):
    # The engine that the headline names is installed, and its outputs agree.
    IN_USE = auto()
    # Its outputs agree, but some or all boards run another engine.
    AVAILABLE = auto()
    # It is unchecked, reduced or throttled, or it was compared with something unlike.
    CAVEAT = auto()
    WRONG = auto()


@dataclass(frozen=True)
class Headline:
    text: str
    detail: str
    standing: Standing
    # The configuration that the sentence is about, and the one that it was compared with.
    subject: Configuration
    rival: Configuration | None = None


def headline(lineup: Lineup, others: Sequence[Lineup], differences: Differences) -> Headline:
    """Compares the fastest configuration with the installed one, or with the next fastest."""
    reference = lineup.reference
    wrong = [each for each in lineup.labels if each.comparison == DIFFERS]
    if subject := next((each for each in wrong if each.installed_on or each is reference), None):
        text = f"On {lineup.name}, {lineup.labels[subject]} gives wrong outputs"
        detail = f"It failed its check on {subject.least_checked.board}, so its speed does not count."
        return Headline(text, detail, Standing.WRONG, subject)
    # The latency of another batch size, or of another way of timing, measures something else.
    peers = [each for each in lineup.labels if each not in wrong and _measure(each) == _measure(reference)]
    alike = [each for each in peers if not _unlike(reference, each, differences)]
    fastest, *rest = sorted(alike if len(alike) > 1 else peers, key=lambda each: each.latency_ms)
    left_out = len(peers) + len(wrong) < len(lineup.labels)
    note = "Runs with another batch size or way of timing are not compared." if left_out else None
    if not rest:
        return _single(lineup, others, differences, note)
    if fastest is reference or _is_tie(fastest, reference):
        subject, rival = reference, rest[0] if fastest is reference else fastest
    else:
        subject, rival = fastest, reference
    return _pair(lineup, subject, rival, _unlike(rival, subject, differences), note)


def _pair(
    lineup: Lineup, subject: Configuration, rival: Configuration, unlike: Sequence[str], note: str | None
) -> Headline:
    name, rival_name = lineup.labels[subject], lineup.labels[rival]
    caveats = _caveats(subject)
    text = f"On {lineup.name}, {name} is {_speed_text(subject, rival)} {rival_name}"
    doubts = [
        f"These runs also differ in {listed(unlike)}." if unlike else None,
        f"{rival_name} was throttled while it was timed." if rival.was_throttled else None,
    ]
    detail = join_sentences(
        f"{number_text(subject.latency_ms)} ms against {number_text(rival.latency_ms)} ms"
        f"{_energy_text(subject, rival)}.",
        *doubts,
        *(f"Also, {each}." for each in caveats[1:]),
        _outputs_text(subject),
        _installed_text(lineup, subject),
        note,
    )
    standing = _standing(lineup, subject, bool(caveats or any(doubts)))
    return Headline(f"{text}, but {caveats[0]}" if caveats else text, detail, standing, subject, rival)


def _single(lineup: Lineup, others: Sequence[Lineup], differences: Differences, note: str | None) -> Headline:
    subject = lineup.reference
    caveats = _caveats(subject)
    text = f"On {lineup.name}, {lineup.labels[subject]} takes {number_text(subject.latency_ms)} ms"
    rate = subject.figures.inferences_per_s if len(subject.builds) == 1 else None
    if caveats:
        text += f", but {caveats[0]}"
    elif rate:
        text += f" and gives {number_text(rate)} inferences a second"
    detail = join_sentences(
        *(f"Also, {each}." for each in caveats[1:]),
        _outputs_text(subject),
        _installed_text(lineup, subject),
        _other_module_text(lineup, others, differences),
        note or "Build another precision to compare.",
    )
    return Headline(text, detail, _standing(lineup, subject, bool(caveats)), subject)


def _measure(each: Configuration) -> object:
    return each.figures.batch, each.figures.timed_with


def _unlike(first: Configuration, second: Configuration, differences: Differences) -> list[str]:
    return differences.in_model(first, second) + differences.in_conditions(first, second)


def _is_tie(first: Configuration, second: Configuration) -> bool:
    return abs(first.latency_ms / second.latency_ms - 1) < NOISE


def _speed_text(faster: Configuration, slower: Configuration) -> str:
    if _is_tie(faster, slower):
        return "about as fast as"
    ratio = slower.latency_ms / faster.latency_ms
    return f"{ratio:.1f} times as fast as" if ratio >= _LARGE_RATIO else f"{ratio - 1:.0%} faster than"


def _energy_text(subject: Configuration, rival: Configuration) -> str:
    if not (subject.energy_mj and rival.energy_mj):
        return ""
    change = subject.energy_mj / rival.energy_mj - 1
    if abs(change) < NOISE:
        return ", with about the same energy"
    return f", with {abs(change):.0%} {'less' if change < 0 else 'more'} energy"


def _caveats(subject: Configuration) -> list[str]:
    """Returns a clause for each reason to doubt the configuration, the weightiest first."""
    if subject.figures.timing_only:
        unchecked = "it has no real weights or INT8 scales"
    elif subject.comparison == PARTLY_COMPARED:
        unchecked = "some of its outputs were not checked"
    else:
        unchecked = "" if subject.comparison == AGREES else "its outputs were not checked"
    reduced = "it was built with a reduced workspace" if subject.is_reduced else ""
    throttled = "the board was throttled while it was timed" if subject.was_throttled else ""
    return [*filter(None, [unchecked, reduced, throttled])]


def _outputs_text(subject: Configuration) -> str | None:
    if subject.comparison != AGREES:
        return None
    margin = agreement_margin(subject.least_checked.figures)
    # The limits for INT8 are wide. They find a broken engine, and say nothing about a less accurate one.
    limit = ", but accuracy is not measured" if subject.figures.precision == "int8" else ""
    return f"Its outputs agree{f' within {margin}' if margin else ''}{limit}."


def _installed_text(lineup: Lineup, subject: Configuration) -> str:
    others = [each for each in lineup.labels if each.installed_on and each is not subject]
    places = [f"It is installed on {listed(subject.installed_on)}."] if subject.installed_on else []
    places += [f"{lineup.labels[each]} is installed on {listed(each.installed_on)}." for each in others]
    return " ".join(places[:2]) or "It is not installed."


def _other_module_text(lineup: Lineup, others: Sequence[Lineup], differences: Differences) -> str | None:
    """Compares the same engine settings on the fastest other module."""
    subject = lineup.reference
    same = [
        (each, other)
        for other in others
        if other.is_current and other.kind.module != lineup.kind.module
        for each in other.labels
        if each.comparison != DIFFERS
        and _measure(each) == _measure(subject)
        and not differences.in_model(subject, each) + differences.in_choice(subject, each)
    ]
    if not same:
        return None
    found, other = min(same, key=lambda pair: pair[0].latency_ms)
    return f"On {other.name}, it takes {number_text(found.latency_ms)} ms."


def _standing(lineup: Lineup, subject: Configuration, has_caveat: bool) -> Standing:
    if has_caveat:
        return Standing.CAVEAT
    installed = [each for each in lineup.labels if each.installed_on]
    return Standing.IN_USE if installed == [subject] else Standing.AVAILABLE
