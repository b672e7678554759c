"""Arranges the lab's runs as the rows of a list, with each run's builds and copies folded or unfolded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from jetfleet.builders.build_record import Build
from jetfleet.gui.builds.run_state import RunState, by_board, kind_of
from jetfleet.gui.builds.status_text import build_status, ended_text, planned_text
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.words import when_text
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import TONE_ICONS, WAITING_ICON
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages.runs import build_title, title_of
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.runs import RunBuilds

# A run that builds nothing lists this many copies without folding them.
_MOST_UNFOLDED = 3


@dataclass(frozen=True, slots=True)
class Child:
    """A row below a run: a build, a planned cell, or with neither, the row of the run's copies."""

    key: str
    group: RunBuilds
    depth: int
    build: Build | None = None
    cell: Cell | None = None

    @property
    def is_copies(self) -> bool:
        return self.build is None and self.cell is None


# A run is its own row, so that 10,000 of them need no new objects.
Row = RunBuilds | Child


@dataclass(frozen=True)
class RowLook:
    title: str
    detail: str
    tone: Tone
    icon: str
    depth: int = 0
    # None for a row that has nothing to unfold.
    is_open: bool | None = None


class ListRows:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self.rows: list[Row] = []
        self.keys: list[str] = []
        self.open_keys: set[str] = set()
        self.is_filtered = False
        self._groups: list[RunBuilds] = []
        self._opened_once: set[str] = set()
        self._states: dict[str, RunState] = {}
        # What the filter searches, by the id of a run or of a build that has ended.
        self._texts: dict[str, str] = {}

    def arrange(self, words: Sequence[str]) -> None:
        """Makes the rows for the current snapshot. A filter shows the builds that match it, unfolded."""
        self._states, self.is_filtered = {}, bool(words)
        self._groups = self._all_groups()
        self._open_new_runs()
        rows: list[Row] = []
        for group in self._groups:
            if words:
                rows += self._matching(group, words)
                continue
            rows.append(group)
            if group.id in self.open_keys and not self.only_build(group):
                rows += self._children(self.state(group))
        self.rows, self.keys = rows, [row.key if isinstance(row, Child) else row.id for row in rows]

    def state(self, group: RunBuilds) -> RunState:
        if group.id not in self._states:
            self._states[group.id] = RunState(self._bridge, group)
        return self._states[group.id]

    def only_build(self, row: Row) -> Build | None:
        """Returns the build that a row stands for. A request for one build is a single row."""
        if isinstance(row, Child):
            return row.build
        if len(row.builds) != 1:
            return None
        [build] = row.builds
        is_alone = row.run is None or row.run.title == build_title([build.model], [build.board], build.trial)
        return build if is_alone else None

    def builds_of(self, row: Row) -> Sequence[Build]:
        """Returns the builds that a row adds to a comparison."""
        if build := self.only_build(row):
            return [build]
        if isinstance(row, Child):
            return self.state(row.group).copies if row.is_copies else []
        return [build for build in row.builds if build.is_native] or row.builds

    def unfold_to(self, subject_id: str) -> str | None:
        """Unfolds a run, or whatever hides a build. Returns its row's key, or None if it is unknown."""
        for group in self._groups:
            build = next((each for each in group.builds if each.id == subject_id), None)
            if build or group.id == subject_id:
                self.open_keys.add(group.id)
                if build and not build.is_native:
                    self.open_keys.add(_copies_key(group))
                return group.id if self.only_build(group) else subject_id
        return None

    def look_of(self, row: Row) -> RowLook:
        if isinstance(row, Child):
            return self._child_look(row)
        state = self.state(row)
        if build := self.only_build(row):
            status = build_status(self._bridge, build)
            return RowLook(_name(build), dotted(when_text(state.started_at), status.text), *status[1:])
        has_children = (row.builds or state.planned) and not self.is_filtered
        return RowLook(
            state.title,
            dotted(when_text(state.started_at), state.counts_text),
            state.tone,
            TONE_ICONS[state.tone],
            is_open=row.id in self.open_keys if has_children else None,
        )

    def _child_look(self, row: Child) -> RowLook:
        state = self.state(row.group)
        if row.build:
            # Below the row of the copies, each row would say again that it is one.
            name = _name(row.build, says_kind=row.depth == 1)
            return RowLook(name, *build_status(self._bridge, row.build), row.depth)
        if row.cell:
            name = f"{row.cell.model.name} on {row.cell.board.name}"
            return RowLook(name, planned_text(state.own, row.cell), Tone.NEUTRAL, WAITING_ICON, row.depth)
        tone, is_open = state.copies_tone, row.key in self.open_keys
        is_waiting = tone is Tone.BUSY and all(build.state != "running" for build in state.copies)
        icon = WAITING_ICON if is_waiting else TONE_ICONS[tone]
        return RowLook(state.copies_title, state.copies_text, tone, icon, row.depth, is_open)

    def _all_groups(self) -> list[RunBuilds]:
        """Returns the stored runs, and the window's own syncs that have no build."""
        stored, own_runs = self._bridge.snapshot.runs, self._bridge.own_runs
        if not own_runs:
            return stored
        with_builds = {group.id for group in stored if group.id in own_runs}
        groups = [*stored]
        for own in (each for each in own_runs.values() if each.run.id not in with_builds):
            older = (place for place, group in enumerate(groups) if group.started_at < own.started_at)
            groups.insert(next(older, len(groups)), RunBuilds(own.run.id, own.run, own.started_at, []))
        return groups

    def _open_new_runs(self) -> None:
        """Unfolds the newest run and those that are under way, but not again after the user folds them."""
        ids = {build.run.id for build in self._bridge.active_builds if build.run}
        ids.update(group.id for group in self._groups[:1])
        self.open_keys |= ids - self._opened_once
        self._opened_once |= ids

    def _children(self, state: RunState) -> Iterator[Child]:
        group, count = state.group, len(state.copies) + len(state.planned_copies)
        yield from _rows(group, 1, state.natives, state.planned_builds)
        has_builds = state.natives or state.planned_builds
        if count <= (1 if has_builds else _MOST_UNFOLDED):
            yield from _rows(group, 1, state.copies, state.planned_copies)
            return
        yield Child(_copies_key(group), group, 1)
        if _copies_key(group) in self.open_keys:
            yield from _rows(group, 2, state.copies, state.planned_copies)

    def _matching(self, group: RunBuilds, words: Sequence[str]) -> list[Row]:
        found = group.builds
        for word in words:
            found = [build for build in found if word in self._text_of(build)]
        if not found:
            if group.id not in self._texts:
                self._texts[group.id] = title_of(group).casefold() if group.run else ""
            if not all(word in self._texts[group.id] for word in words):
                return []
            found = group.builds
        return (
            [group] if self.only_build(group) else [group, *_rows(group, 1, sorted(found, key=by_board), ())]
        )

    def _text_of(self, build: Build) -> str:
        if (text := self._texts.get(build.id)) is None:
            day = f"{datetime.fromtimestamp(build.created_at):%d %b %H:%M}"
            text = f"{_name(build)} {build.state} {ended_text(build)} {build.short_id} {day}".casefold()
            if not build.is_active:
                self._texts[build.id] = text
        return text


def _rows(group: RunBuilds, depth: int, builds: Sequence[Build], cells: Sequence[Cell]) -> Iterator[Child]:
    for build in builds:
        yield Child(build.id, group, depth, build)
    for cell in cells:
        yield Child(f"{group.id} {cell.board.id} {cell.model.name}", group, depth, cell=cell)


def _copies_key(group: RunBuilds) -> str:
    return f"copies {group.id}"


def _name(build: Build, says_kind: bool = True) -> str:
    kind = kind_of(build)
    return f"{build.model} on {build.board}" + (f" ({kind})" if says_kind and kind != "build" else "")
