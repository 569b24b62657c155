"""What Undo and Redo would go back to in Play mode."""

from typing import NamedTuple

from marchland.game import Record


class Step(NamedTuple):
    label: str
    record: Record
    reviewing: int | None


class Steps:
    def __init__(self) -> None:
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._run: object = None

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def add(self, before: Step, run: object) -> None:
        """Changes in a row with the same `run`, if any, are one step."""
        if run is None or run != self._run:
            self._done.append(before)
        self._undone.clear()
        self._run = run

    def retrace(self, back: bool, record: Record, reviewing: int | None) -> Step | None:
        """The step to go to, if there is one, from the state that is given."""
        source, target = (self._done, self._undone) if back else (self._undone, self._done)
        if not source:
            return None
        target.append(Step(source[-1].label, record, reviewing))
        self._run = None
        return source.pop()
