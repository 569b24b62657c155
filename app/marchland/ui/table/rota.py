"""Whose turn it is in hot seat, and how long each seat has left."""

from collections.abc import Sequence

from marchland.game import MASTER
from marchland.game.record import Sittings


class Rota:
    """Lasts for one phase."""

    def __init__(self, seats: Sequence[str], clock: int | None, so_far: Sittings) -> None:
        self.seats = sorted(seats, key=lambda seat: seat == MASTER)
        self.done: set[str] = set(so_far.done)
        self.called = next(iter(self.waiting), None)
        """Who is asked to come to the computer; None once all have been."""
        self._at, self._clock, self._spent = so_far.at, clock, dict(so_far.spent)

    @property
    def so_far(self) -> Sittings:
        return Sittings(self._at, tuple(sorted(self.done)), dict(self._spent))

    @property
    def waiting(self) -> list[str]:
        return [seat for seat in self.seats if seat not in self.done]

    def finish(self, seat: str) -> None:
        self.done.add(seat)
        self.called = next(iter(self.waiting), None)

    def seconds_left(self, seat: str | None) -> int | None:
        """None where no clock runs."""
        if not self._clock or seat == MASTER or seat not in self.seats:
            return None
        return max(self._clock - self._spent.get(seat, 0), 0)

    def tick(self, seat: str) -> None:
        self._spent[seat] = self._spent.get(seat, 0) + 1
