"""Groups the boards into twins, and places the groups on a grid."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from jetfleet.boards.board import Board
from jetfleet.builders.cache_keys import environment_key
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages.boards_and_builds import module_text
from jetfleet.text import natural_order


@dataclass(frozen=True)
class Twins:
    title: str
    stack: str
    board_ids: list[str]


class TwinGroups:
    """Remembers each board's key, which is slow to compute, for as long as the board does not change."""

    def __init__(self) -> None:
        self._keys: dict[str, tuple[Board, str]] = {}

    def of(self, boards: Sequence[Board]) -> list[Twins]:
        """Returns the groups, the largest first."""
        self._keys = {board.id: self._with_key(board) for board in boards}
        by_key: dict[str, list[Board]] = defaultdict(list)
        for board, key in sorted(self._keys.values(), key=lambda pair: natural_order(pair[0].name)):
            by_key[key].append(board)
        groups = sorted(by_key.values(), key=lambda group: (group[0].seen_at is None, -len(group)))
        alike: dict[object, list[Board]] = defaultdict(list)
        for group in groups:
            alike[_kind(group[0])].append(group[0])
        return [_described(group, alike[_kind(group[0])]) for group in groups]

    def _with_key(self, board: Board) -> tuple[Board, str]:
        known = self._keys.get(board.id)
        if known and known[0].host == board.host and bool(known[0].seen_at) == bool(board.seen_at):
            return board, known[1]
        return board, environment_key(board.host) if board.seen_at else ""


def _kind(board: Board) -> object:
    return module_text(board), board.stack.jetpack, board.stack.tensorrt


def _difference(board: Board, alike: Sequence[Board]) -> str | None:
    """Says why a board is no twin of the others that have the same heading."""
    if len({each.hardware.power_mode for each in alike}) > 1:
        return board.hardware.power_mode
    return None if board is alike[0] else "other packages or plugins"


def _described(boards: list[Board], alike: Sequence[Board]) -> Twins:
    first, board_ids = boards[0], [board.id for board in boards]
    if first.seen_at is None:
        return Twins("Not reached yet", "", board_ids)
    stack = dotted(
        first.stack.jetpack and f"JetPack {first.stack.jetpack}",
        f"TensorRT {first.stack.tensorrt}" if first.stack.tensorrt else "no TensorRT",
        _difference(first, alike),
        f"{len(boards)} twins" if len(boards) > 1 else None,
    )
    return Twins(module_text(first), stack, board_ids)


def grid_rows(groups: Sequence[Twins], columns: int) -> list[list[tuple[Twins | None, list[str]]]]:
    """Returns the rows of the grid. Small groups share a row, and a large group takes several.

    A row is a list of parts. Each has the group whose heading stands above it, if any, and its boards' ids.
    """
    rows: list[list[tuple[Twins | None, list[str]]]] = []
    # The free places of each row that has headings, by the row's number.
    free: dict[int, int] = {}
    for group in groups:
        ids = group.board_ids
        number = next((number for number, places in free.items() if places >= len(ids)), None)
        if number is None:
            free[len(rows)] = columns - len(ids)
            rows += [[(None if at else group, ids[at : at + columns])] for at in range(0, len(ids), columns)]
        else:
            rows[number].append((group, ids))
            free[number] -= len(ids)
    return rows
