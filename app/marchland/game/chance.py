"""Named draws, taken from the game's seed or typed in from a real die."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Self, TypeVar

from marchland.errors import MarchlandError

T = TypeVar("T")


class Chance:
    """A draw depends only on the seed, the scope and its name, so the order of drawing never matters."""

    def __init__(self, seed: int | None, scope: str = "", typed: Mapping[str, int] | None = None) -> None:
        self._seed = seed
        self._scope = scope
        self._typed = typed or {}
        self.drawn: dict[str, int] = {}
        """Every draw so far, for the record."""

    @classmethod
    def stand_in(cls, phase: str, typed: Mapping[str, int] | None = None) -> Self:
        """Throws for a preview. They have nothing to do with the game's seed, so they give nothing away."""
        return cls(0, f"preview of {phase}", typed)

    def roll(self, name: str, sides: int = 6) -> int:
        """A whole number from 1 to `sides`."""
        value = self._typed[name] if name in self._typed else self._seeded(name) % sides + 1
        if not 1 <= value <= sides:
            raise MarchlandError(f"the throw for {name} must be from 1 to {sides}, not {value}")
        self.drawn[name] = value
        return value

    def shuffled(self, name: str, items: Iterable[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.roll(f"{name} {n + 1}", len(left)) - 1) for n in range(len(left))]

    def _seeded(self, name: str) -> int:
        if self._seed is None:
            raise MarchlandError(
                f"this copy of the game has no seed, so the throw for {name} must be typed in"
            )
        return int.from_bytes(hashlib.sha256(f"{self._seed}\n{self._scope}\n{name}".encode()).digest())
