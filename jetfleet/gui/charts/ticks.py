"""Chooses round times for the labels of a time axis."""

import math
import time

from jetfleet.text import duration_text

_HOUR_S, _DAY_S = 3600, 86_400
_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, *(_HOUR_S * each for each in (1, 2, 3, 6, 12)))


def ticks(left: float, right: float, max_count: float, has_dates: bool) -> list[tuple[float, str]]:
    """Returns round times and their labels: local times if `has_dates`, or else durations since zero."""
    min_step = (right - left) / max(max_count, 1)
    step = next((each for each in _STEPS_S if each >= min_step), math.ceil(min_step / _DAY_S) * _DAY_S)
    # A chart with no readings yet starts at zero, and Windows has no local time before 1970.
    if not has_dates or left < _DAY_S:
        return [(at, duration_text(at)) for at in range(math.ceil(left / step) * step, int(right) + 1, step)]
    offset = time.localtime(left).tm_gmtoff
    labelled = {}
    last = int(right + max(offset, time.localtime(right).tm_gmtoff))
    for wall in range(math.ceil((left + offset) / step) * step, last + 1, step):
        # Long steps follow the wall clock, so that they stay round when daylight saving time changes.
        at = time.mktime((*time.gmtime(wall)[:8], -1)) if step > _HOUR_S else wall - offset
        if left <= at <= right:
            local = time.localtime(at)
            if any(local[3:6]):
                labelled[at] = time.strftime("%H:%M" if step >= 60 else "%H:%M:%S", local)
            else:
                labelled[at] = time.strftime("%d %b", local)
    return [*labelled.items()]
