"""A job as data. The board's runner works through it and understands none of the commands."""

from dataclasses import dataclass, field

# Commands run in the job's own folder, so these need no path.
CANDIDATE = "candidate.engine"
TIMING_CACHE = "timing.cache"


@dataclass(frozen=True)
class Step:
    name: str
    # The next one is tried after a kill, or after a failure whose output matched `retry_on`.
    alternatives: list[list[str]]
    retry_on: str | None = None


@dataclass(frozen=True)
class Job:
    steps: list[Step]
    product: str = CANDIDATE
    # File in the job's folder → name in the board's cache. Copied in first, and back after a success,
    # so that a build killed halfway through writing one cannot spoil the next.
    caches: dict[str, str] = field(default_factory=dict)
    # File in the job's folder → the path on the board to copy it from. One of these wins over `caches`.
    inputs: dict[str, str] = field(default_factory=dict)
    format: int = 1
