"""Whose turn it is in hot seat, and how long each seat has left."""

from collections.abc import Sequence

from marchland.game import MASTER


class Rota:
    """Lasts for one phase."""

    def __init__(self, seats: Sequence[str], clock: int | None) -> None:
        self.seats = sorted(seats, key=lambda seat: seat == MASTER)
        self.done: set[str] = set()
        self.called = next(iter(self.seats), None)
        """Who is asked to come to the computer; None once all have been."""
        self._left = {seat: clock for seat in seats if clock and seat != MASTER}

    @property
    def waiting(self) -> list[str]:
        return [seat for seat in self.seats if seat not in self.done]

    def finish(self, seat: str) -> None:
        self.done.add(seat)
        self.called = next(iter(self.waiting), None)

    def seconds_left(self, seat: str | None) -> int | None:
        """None where no clock runs."""
        return self._left.get(seat or "")

    def tick(self, seat: str) -> None:
        self._left[seat] = max(self._left[seat] - 1, 0)
