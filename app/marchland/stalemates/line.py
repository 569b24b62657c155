"""`Line`: a stalemate line, with its units and their orders."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from marchland.board import Board, Unit, province_of
from marchland.stalemates.program import Duty
from marchland.standard import Order, Verb


@dataclass(frozen=True, slots=True)
class Line:
    provinces: tuple[str, ...]
    """All that lies on and behind the line."""
    centres: tuple[str, ...]
    units: tuple[Unit, ...]
    supports: tuple[tuple[str, str], ...]
    """Pairs of provinces: the first one's unit supports the second's. The other units hold."""
    blocks_victory: bool
    """Whether too little is left outside for anybody to win."""

    @property
    def orders(self) -> tuple[Order, ...]:
        """One for each of `units`."""
        units, aims = {province_of(unit.at): unit for unit in self.units}, dict(self.supports)
        return tuple(
            Order(Verb.SUPPORT, unit, "", units[aims[id]]) if id in aims else Order(Verb.HOLD, unit)
            for id, unit in units.items()
        )


def line_of(board: Board, region: Collection[str], duties: Iterable[Duty], enemies: Iterable[str]) -> Line:
    """`enemies` are the powers whose victory it might block."""
    duties = sorted(duties, key=lambda duty: duty.unit.at)
    centres = tuple(id for id in board.centres if id in region)
    needs = dict(board.setup.variant.victory_needs)

    def could_win(power: str) -> bool:
        has_needs = any(not any(id in region for id in needed) for needed in needs.get(power) or [()])
        return has_needs and len(board.centres) - len(centres) >= board.centres_to_win(power)

    return Line(
        tuple(sorted(region)),
        centres,
        tuple(duty.unit for duty in duties),
        tuple((province_of(duty.unit.at), duty.aim) for duty in duties if duty.aim),
        not any(map(could_win, enemies)),
    )
