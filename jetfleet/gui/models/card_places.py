"""Places the cards about a model, so that each shows as many of its rows as the page has room for."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize

from jetfleet.gui.theme.spacing import GAP

# These are in lines of text.
_TWO_COLUMNS_WIDTH = 42
_LEAST_HEIGHT, _MOST_IN_ONE_COLUMN, _LEAST_FOR_BUILDS = 6, 15, 7


def card_places(room: QSize, heights: Sequence[int], line: int) -> list[QRect]:
    """Takes the full heights of the boards, versions, tensors and options, and returns their areas.

    A fifth area, for the builds, follows if the others leave room for it.
    """
    boards, versions, tensors, options = wanted = [max(each, _LEAST_HEIGHT * line) for each in heights]
    width, height = room.width(), room.height()
    if width < _TWO_COLUMNS_WIDTH * line:
        return _stacked(0, width, [min(each, _MOST_IN_ONE_COLUMN * line) for each in wanted])
    half = (width - GAP) // 2
    top, bottom = max(boards, versions), max(tensors, options)
    if top + GAP + bottom > height:
        right = _filled(_shared([versions, tensors, options], height - 2 * GAP), height, line)
        return [QRect(0, 0, half, height), *_stacked(width - half, half, right)]
    rows = _stacked(0, width, _filled([top, bottom], height, line))
    return [
        *(QRect(x, each.y(), half, each.height()) for each in rows[:2] for x in (0, width - half)),
        *rows[2:],
    ]


def _shared(wanted: list[int], room: int) -> list[int]:
    """Gives the short cards what they want, and divides the rest among the long ones."""
    given = [*wanted]
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        given[place] = min(wanted[place], room // (len(wanted) - done))
        room -= given[place]
    return given


def _filled(heights: list[int], room: int, line: int) -> list[int]:
    """Gives the spare room to the builds, or to the first card if it is too little for them."""
    spare = room - sum(heights) - GAP * (len(heights) - 1)
    if spare - GAP >= _LEAST_FOR_BUILDS * line:
        return [*heights, spare - GAP]
    return [heights[0] + spare, *heights[1:]]


def _stacked(x: int, width: int, heights: list[int]) -> list[QRect]:
    return [QRect(x, sum(heights[:at]) + GAP * at, width, each) for at, each in enumerate(heights)]
