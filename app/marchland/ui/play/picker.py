"""A walk down the trees of choices, from a unit to a finished order."""

from collections.abc import Mapping
from typing import NamedTuple

from marchland.board import province_of
from marchland.game import Choice, Choices


class Option(NamedTuple):
    seat: str
    choice: Choice

    @property
    def at(self) -> str:
        return self.choice.at or ""


class Picker:
    """At the first step the places of all seats may be picked, and the menu entries of the active one."""

    def __init__(self, roots: Mapping[str, Choices]) -> None:
        self.roots = roots
        self.path: list[Option] = []
        self._steps: list[Choices] = []
        self._index()

    places: dict[str, list[Option]]
    """What may be picked on the map now, by province."""

    @property
    def origin(self) -> str:
        """The first location that was picked."""
        return next((option.at for option in self.path if option.at), "")

    @property
    def latest(self) -> str:
        return next((option.at for option in reversed(self.path) if option.at), "")

    @property
    def reach(self) -> frozenset[str]:
        return self._steps[-1].reach if self._steps else frozenset()

    def prompt(self, active: str) -> str:
        step = self._step(active)
        return step.prompt if step else ""

    def entries(self, active: str) -> list[Option]:
        step, seat = self._step(active), self.path[0].seat if self.path else active
        return [Option(seat, choice) for choice in step.options if choice.at is None] if step else []

    def starts(self, province: str) -> list[Option]:
        """What could be picked in a province if the order were begun again."""
        return self._starts.get(province, [])

    def descend(self, option: Option, step: Choices) -> None:
        self.path.append(option)
        self._steps.append(step)
        self._index()

    def back(self, steps: int = 1) -> None:
        keep = max(len(self.path) - steps, 0)
        del self.path[keep:], self._steps[keep:]
        self._index()

    def restart(self) -> None:
        self.back(len(self.path))

    def _step(self, active: str) -> Choices | None:
        return self._steps[-1] if self._steps else self.roots.get(active)

    def _index(self) -> None:
        steps = {self.path[0].seat: self._steps[-1]} if self.path else self.roots
        self.places = {}
        for seat, step in steps.items():
            for choice in step.options:
                if choice.at:
                    self.places.setdefault(province_of(choice.at), []).append(Option(seat, choice))
        if not self.path:
            self._starts = self.places
