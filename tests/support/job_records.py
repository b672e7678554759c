"""Made-up logs and readings of jobs, in the form that a board's runner writes."""

import math
import random

NANO_MB = 3964


def reading(seconds, used_mb, ram_mb=NANO_MB, swap_mb=1982, gpu=97):
    """A line of telemetry. What does not fit into the RAM goes to the swap."""
    ram = min(used_mb, ram_mb * 0.975)
    swap = min(swap_mb, used_mb - ram)
    heat, milliwatts = 58 - 14 * math.exp(-seconds / 200), 1900 + 44 * gpu
    return (
        f"{seconds:.3f} | RAM {ram:.0f}/{ram_mb}MB (lfb 9x4MB) SWAP {swap:.0f}/{swap_mb}MB (cached 0MB) "
        f"CPU [40%@1479,9%@1479] GR3D_FREQ {gpu}% GPU@{heat:.1f}C POM_5V_IN {milliwatts}/{milliwatts}\n"
    )


def climb(start_s, length_s, top_mb, ram_mb=NANO_MB, swap_mb=1982):
    """The readings of one attempt, whose memory rises from 900 MB and levels off at `top_mb`."""
    noise, lines = random.Random(top_mb + start_s), []
    for half_seconds in range(int(2 * length_s)):
        share = 1 - math.exp(-half_seconds / (0.5 * length_s))
        used_mb = 900 + (top_mb - 900) * share + noise.uniform(-25, 25)
        gpu = round(min(99, 20 + half_seconds * 4) - noise.uniform(0, 9))
        lines.append(reading(start_s + half_seconds / 2, used_mb, ram_mb, swap_mb, gpu))
    return "".join(lines)


def attempts(workspaces_mb, each_s, last_is_killed=True):
    """The log of a build whose attempts are killed after `each_s` seconds."""
    lines = []
    for number, workspace_mb in enumerate(workspaces_mb):
        start_s, end_s = number * each_s, (number + 1) * each_s
        if number:
            lines.append(f"{start_s:.3f} # Trying again: attempt {number + 1} of {len(workspaces_mb)}.")
        lines.append(f"{start_s:.3f} $ trtexec --onnx=net.onnx --fp16 --workspace={workspace_mb}")
        lines += [
            f"{start_s + each_s * layer / 50:.3f} | [I] [TRT] Timing Runner: Conv_{layer} (CaskConvolution)"
            for layer in range(40)
        ]
        if last_is_killed or number < len(workspaces_mb) - 1:
            lines.append(f"{end_s - 1:.3f} | [W] [TRT] Skipping tactic 4 due to oom error")
            lines.append(f"{end_s:.3f} # Ended by signal 9.")
    return "".join(f"{line}\n" for line in lines)


def append(store, build, log="", readings=""):
    logs = store.job_logs(build.id)
    logs.append(logs.offsets(), [log.encode(), readings.encode()])
