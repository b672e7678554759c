"""Finds one model's cells in a plan, which has them by board."""

from bisect import bisect_left
from collections.abc import Sequence

from jetfleet.models.version import ModelVersion
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.plan import Plan


class ModelCells:
    """It does not read the other models' cells, of which a large lab has tens of thousands."""

    def __init__(self, plan: Plan, models: Sequence[ModelVersion]) -> None:
        """`models` are those that the plan was made from. Each of its rows is in their order."""
        self._plan = plan
        self._places = {model.name: place for place, model in enumerate(models)}
        self._found: dict[str, list[Cell]] = {}

    def of(self, name: str) -> list[Cell]:
        if name not in self._found:
            self._found[name] = [cell for row in self._plan.rows.values() if (cell := self._in(row, name))]
        return self._found[name]

    def on_board(self, board_id: str, name: str) -> Cell | None:
        return self._in(self._plan.rows.get(board_id, ()), name)

    def _in(self, row: Sequence[Cell], name: str) -> Cell | None:
        if (place := self._places.get(name)) is None:
            return None
        if len(row) < len(self._places):
            place = bisect_left(row, place, key=lambda cell: self._places[cell.model.name])
        return row[place] if place < len(row) and row[place].model.name == name else None
