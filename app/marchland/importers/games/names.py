"""A source's powers, provinces and years, as a board has them."""

from marchland.board import NEUTRAL, Board, Unit
from marchland.board.calendar import PHASE_CODE, code_year, has_calendar
from marchland.errors import MarchlandError
from marchland.game import MASTER, Position
from marchland.game.messages.headings import find_seat
from marchland.game.messages.text import fold
from marchland.game.position import ByPower, list_centres, list_units
from marchland.importers.games.source import SourcePosition

_YEAR = ("SM", "SR", "FM", "FR", "WA")


class Names:
    def __init__(self, board: Board) -> None:
        self._board, provinces = board, board.provinces.values()
        self._places = {fold(name): each.id for each in provinces for name in (*each.aliases, each.name)}
        self._places |= {fold(each.id): each.id for each in provinces}

    def power(self, name: str) -> str:
        seat = find_seat(self._board, name) or (NEUTRAL if name.upper() == NEUTRAL else None)
        if seat is None or seat == MASTER:
            raise MarchlandError(f"the map has no power {name}")
        return seat

    def place(self, name: str) -> str:
        province, slash, coast = name.partition("/")
        if fold(province) not in self._places:
            raise MarchlandError(f"the map has no province {province}")
        return f"{self._places[fold(province)]}{slash}{coast.upper()}"

    def phase(self, code: str, first: str, step: int | None) -> str:
        """A source's Springs come `step` years apart, from its `first` phase on."""
        if not (match := PHASE_CODE.fullmatch(code)) or f"{match[1]}{match[3]}" not in _YEAR:
            raise MarchlandError("that is no phase of standard Diplomacy")
        year = self._year(int(match[2]))
        if step and (opening := PHASE_CODE.fullmatch(first)):
            start = int(opening[2])
            ours = start if start == self._board.setup.first_year else self._year(start)
            year = ours + (int(match[2]) - start) // step
        return f"{match[1]}{year}{match[3]}"

    def _year(self, shown: int) -> int:
        year = code_year(self._board.setup, shown) if has_calendar(self._board.setup) else None
        return shown if year is None else year

    def position(self, source: SourcePosition, phase: str) -> Position:
        owners = {self.place(at): self.power(name) for name, own in source.centres.items() for at in own}
        return Position(phase, self._units(source.units), self._units(source.dislodged), list_centres(owners))

    def _units(self, listed: ByPower) -> ByPower:
        parts = ((name, *text.strip().partition(" ")) for name, own in listed.items() for text in own)
        return list_units(Unit(self.power(name), kind.upper(), self.place(at)) for name, kind, _, at in parts)


def rank(phase: str) -> tuple[int, int]:
    """Phases in the order in which they are played."""
    return int(phase[1:-1]), _YEAR.index(phase[0] + phase[-1])
