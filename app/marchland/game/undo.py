"""Undo and redo in play. Each viewer has their own, and never undoes what another has done since."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from marchland.game.position import ByPower
from marchland.game.record import Record


class _Step(NamedTuple):
    label: str
    before: Record
    after: Record

    @property
    def only_drafts(self) -> bool:
        node = replace(self.after.node, drafts=self.before.node.drafts, ahead=self.before.node.ahead)
        return self.before.current == self.after.current and self.after.with_node(node) == self.before

    def reverted(self, record: Record) -> Record:
        """The record without this step. Other seats' drafts, deals, the log and PINs stay as they are.

        So do the clocks and who is ready, unless the step reset them.
        """
        old, new = self.before.node, self.after.node
        if self.only_drafts:
            return record.with_drafts(_changed(old.drafts, new.drafts), _changed(old.ahead, new.ahead))
        table = replace(
            self.before.table, pins=record.table.pins, links=record.table.links, players=record.table.players
        )
        progress = record.progress if self.before.progress == self.after.progress else self.before.progress
        before = self.before
        if before.current == self.after.current and old.talks == new.talks:
            before = before.with_node(replace(old, talks=record.node.talks))
        return replace(before, table=table, log=record.log, progress=progress)


def _changed(old: ByPower, new: ByPower) -> ByPower:
    return {seat: old.get(seat, ()) for seat in (*old, *new) if old.get(seat) != new.get(seat)}


class UndoStacks:
    def __init__(self) -> None:
        self._done: defaultdict[str, list[_Step]] = defaultdict(list)
        self._undone: defaultdict[str, list[_Step]] = defaultdict(list)
        self._run: object = None

    def labels(self, viewer: str) -> tuple[str | None, str | None]:
        """What a viewer's undo and redo would do."""
        done, undone = self._done[viewer], self._undone[viewer]
        return done[-1].label if done else None, undone[-1].label if undone else None

    def add(self, viewer: str, label: str, before: Record, after: Record, run: object = None) -> None:
        """Changes in a row with the same `run`, other than None, are one step."""
        step, done = _Step(label, before, after), self._done[viewer]
        self._drop_stale(viewer, step)
        if run is not None and (viewer, run) == self._run and done:
            step = step._replace(before=done.pop().reverted(before))
        done.append(step)
        self._undone[viewer].clear()
        self._run = viewer, run

    def undo(self, viewer: str, record: Record) -> Record:
        return self._move(viewer, record, self._done[viewer], self._undone[viewer])

    def redo(self, viewer: str, record: Record) -> Record:
        return self._move(viewer, record, self._undone[viewer], self._done[viewer])

    def _move(self, viewer: str, record: Record, source: list[_Step], target: list[_Step]) -> Record:
        if not source:
            return record
        step = source.pop()
        target.append(back := _Step(step.label, record, step.reverted(record)))
        self._drop_stale(viewer, back)
        self._run = None
        return back.after

    def _drop_stale(self, viewer: str, step: _Step) -> None:
        """Other viewers keep only changes to their drafts, and those only while the position stands."""
        for stacks in (self._done, self._undone):
            for steps in (steps for other, steps in stacks.items() if other != viewer and steps):
                if not (step.only_drafts and all(each.only_drafts for each in steps)):
                    steps.clear()
