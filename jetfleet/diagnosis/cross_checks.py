"""Compares what a log says with the board's readings and facts. Each cause lists the checks that it uses.

A check returns an improved diagnosis, or None if it has nothing to add.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from jetfleet.boards.stack import version_key
from jetfleet.boards.throttling import HOT_C
from jetfleet.diagnosis.case import Case, Diagnosis
from jetfleet.diagnosis.recurrence import Recurrence
from jetfleet.diagnosis.rules import Check
from jetfleet.text import listed, size_text

# With less free space than this, a failed write means that the disk is full.
_FULL_DISK_BYTES = 1 << 20
_BUSY_PERCENT = 50
_LAST_SAMPLES = 6
_REJECTED_FLAG = re.compile(r"Unknown option: (--\w+)")
_ALLOCATION_SIZE = re.compile(r"memory \((\d{1,15}) bytes\) could not|(?:allocating|for) (\d{1,15})-byte")


def full_disk(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Changes the cause to disk-full if almost no disk space was left."""
    free = case.context.free_disk_bytes
    if free is None or free >= _FULL_DISK_BYTES:
        return None
    return case.from_cause("disk-full", found.line).adding(f"Only {size_text(free)} of disk space was free.")


def name_incompatible_library(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Names the plugin libraries that have no code for this GPU."""
    libraries = case.context.incompatible_libraries
    return found.adding(f"The problem is in {listed(libraries)}.") if libraries else None


def incompatible_library(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Changes the cause to plugin-wrong-arch if a plugin library has no code for this GPU.

    TensorRT reports a CUDA kernel that cannot start as too little memory or workspace, or as another error.
    """
    context = case.context
    is_parsed = not case.passage.matching(case.passage.rules.marks.rejected_model)
    if context.incompatible_libraries and is_parsed and not (context.is_ram_full or context.was_killed):
        return run_checks(case.from_cause("plugin-wrong-arch", found.line), case)
    return None


def memory_to_spare(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Rules out memory as the cause if plenty of RAM stayed free."""
    context = case.context
    if not context.has_ram_to_spare:
        return None
    return found.adding(f"Memory is not the cause: {context.spare_mb} MB stayed free.")


def memory_ran_out(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Confirms or corrects an out-of-memory diagnosis with the readings and the OOM killer's count."""
    context = case.context
    if context.memory_kills:
        confirmed = found.adding("The kernel confirms that it killed a process to free memory.")
        return confirmed.adding(f"{context.peak_text}.") if context.is_ram_full else confirmed
    size = _largest_allocation(case)
    would_fit = context.peak is not None and size >> 20 < context.peak.ram_total_mb // 2
    if context.is_ram_full and would_fit and "swap" not in found.remedies:
        # Swap cannot hold GPU memory, but it makes room for it when programs fill the RAM.
        found = case.from_cause(found.cause, found.line)
    if not context.has_ram_to_spare:
        return found.adding(f"{context.peak_text}.") if context.peak else None
    stayed_free = f"{context.spare_mb} MB stayed free"
    if context.was_killed or re.search(r"Killed$|\d Killed|\b137\b", found.evidence or ""):
        # One allocation can fill the memory between two readings, so only the kernel's count can rule out
        # memory.
        if context.memory_kills is None:
            return found.adding(
                f"However, {stayed_free} at every reading, so a user or another program may have killed it."
            )
        explanation = (
            "The tool was killed, but not because of memory. The kernel killed no process, and "
            f"{stayed_free}."
        )
        fix = "Find out which user or program on the board killed it, then build again."
        return replace(
            found, cause="unknown", explanation=explanation, fix=fix, remedies=[], recurs=Recurrence.NEVER
        )
    fix = "Swap will not help. Use a smaller batch, input or workspace"
    if size >> 20 > (context.spare_mb or 0):
        explanation = (
            f"A single allocation of {size_text(size)} was too large for the board, although {stayed_free}."
        )
        return replace(found, explanation=explanation, fix=f"{fix}.", remedies=[])
    for other in case.passage.find_evidence():
        if other.sign.cause not in (found.cause, "workspace-too-small"):
            return memory_to_spare(case.from_evidence(other), case)
    explanation = (
        f"An allocation failed although {stayed_free}. Either it was larger than that, or the memory is "
        "fragmented."
    )
    return replace(found, explanation=explanation, fix=f"{fix}, or reboot the board.", remedies=[])


def _largest_allocation(case: Case) -> int:
    """Returns the size in bytes of the largest allocation that failed, or 0 if the log gives no size."""
    found = (each for line in case.passage.lines.values() for each in _ALLOCATION_SIZE.findall(line.text))
    return max((int("".join(each)) for each in found), default=0)


def memory_was_full(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Changes the cause to out-of-memory if the RAM was full."""
    if not case.context.is_ram_full:
        return None
    remark = f"{case.context.peak_text}, so a larger workspace will not help."
    return case.from_cause("out-of-memory", found.line).adding(remark)


def memory_may_matter(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Mentions full RAM as a possible cause, and offers the remedies for it."""
    if not case.context.is_ram_full:
        return None
    remedies = [*found.remedies, *case.passage.rules.causes["out-of-memory"].remedies]
    return replace(found.adding(f"{case.context.peak_text}, which may be the cause."), remedies=remedies)


def throttling(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Mentions that the board was throttled during the attempt."""
    kind = case.context.throttling
    if kind in (None, "none"):
        return None
    return found.adding(
        f"The board was throttled during the run ({kind}). Check its cooling and its power supply."
    )


def flag_of_release(found: Diagnosis, case: Case) -> Diagnosis | None:
    """Says what to use instead of a flag that this release of trtexec does not have."""
    from jetfleet.models.trtexec_releases import is_missing, missing_flag_advice

    release = version_key(case.tensorrt or "")[:2]
    rejected = _REJECTED_FLAG.search(found.evidence or "")
    if rejected and is_missing(rejected[1], release):
        return replace(found, fix=missing_flag_advice(rejected[1], release))
    return None


def board_restarted(case: Case) -> Diagnosis:
    """Diagnoses a restart of the board from its last readings, because the log cannot show the reason."""
    last = replace(case.context, samples=case.context.samples[-_LAST_SAMPLES:])
    line = max(case.passage.lines, default=None)
    if last.is_ram_full:
        remark = f"The board hung and restarted. Just before that, {last.peak_text}."
        return case.from_cause("out-of-memory", line).adding(remark)
    hottest = max((each.hottest_c or 0 for each in last.samples), default=0)
    load = max((max(each.gpu_percent or 0, each.mean_cpu_percent or 0) for each in last.samples), default=0)
    draw_mw = max((each.total_power_mw or 0 for each in last.samples), default=0)
    explanation, fix = "The board restarted during the build.", "Build again."
    if hottest >= HOT_C:
        explanation = f"The board shut down at {hottest:.0f} °C, so it probably overheated."
        fix = "Check the fan and the airflow, then build again."
    elif load >= _BUSY_PERCENT:
        draw = f", drawing {draw_mw / 1000:.1f} W" if draw_mw else ""
        explanation = (
            f"The board stopped responding at {load:.0f}% load{draw}. It was not hot, and it had enough "
            "memory. Unless someone restarted it, its power supply failed."
        )
        fix = "Use a stronger power supply (for a Nano, 4 A on the barrel jack) or a lower power mode."
    return Diagnosis("unknown", explanation, fix, line)


CHECKS: dict[Check, Callable[[Diagnosis, Case], Diagnosis | None]] = {
    Check.FULL_DISK: full_disk,
    Check.NAME_INCOMPATIBLE_LIBRARY: name_incompatible_library,
    Check.INCOMPATIBLE_LIBRARY: incompatible_library,
    Check.THROTTLING: throttling,
    Check.MEMORY_TO_SPARE: memory_to_spare,
    Check.MEMORY_RAN_OUT: memory_ran_out,
    Check.MEMORY_WAS_FULL: memory_was_full,
    Check.MEMORY_MAY_MATTER: memory_may_matter,
    Check.FLAG_OF_RELEASE: flag_of_release,
}


def run_checks(found: Diagnosis, case: Case) -> Diagnosis:
    """Applies the checks of the diagnosis's cause in order, and stops when one changes the cause."""
    cause = found.cause
    for check in case.passage.rules.causes[cause].checks:
        found = CHECKS[check](found, case) or found
        if found.cause != cause:
            break
    return found
