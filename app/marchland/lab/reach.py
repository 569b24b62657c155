"""How soon a power's units can be anywhere, if nobody is in their way."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from marchland.board import Board, Movement, Unit, province_of

MOVES_A_YEAR = 2
_CREWS_KEPT = 8
"""How many sets of fleets are tried for one sea of a convoy. An ocean full of them has too many."""


class _Place(NamedTuple):
    """An army whose location is a sea is on its way across."""

    moves: Movement
    convoyable: bool
    at: str


class Reach:
    def __init__(self, board: Board) -> None:
        self.board = board
        sails: dict[str, set[str]] = defaultdict(set)
        for at, ends in board.fleet_links.items():
            sails[province_of(at)].update(map(province_of, ends))
        self._seas = {id: sorted(filter(board.convoys_in, ends)) for id, ends in sails.items()}
        self._shores = {id: ends & board.army_links.keys() for id, ends in sails.items()}

    def first_year(self, units: Collection[Unit], convoys: bool = True) -> dict[str, int]:
        """The provinces that the units reach in a year, with the moves that it takes."""
        places = {unit: {self._place(unit)} for unit in units}
        reached = {province_of(unit.at): 0 for unit in units}
        for move in range(1, MOVES_A_YEAR + 1):
            fleets = self._fleets_at_sea(places) if convoys else {}
            landings = {sea: self._landings(sea, fleets) for sea in fleets}
            for own in places.values():
                for place in list(own):
                    ends = set(self.board.links(place.moves).get(place.at, ()))
                    if place.convoyable:
                        ends.update(*(landings.get(sea, ()) for sea in self._seas.get(place.at, ())))
                    own.update(place._replace(at=end) for end in ends)
                    for end in ends:
                        reached.setdefault(province_of(end), move)
        return reached

    def moves(self, starts: Iterable[tuple[Unit, int]], convoys: bool) -> dict[str, int]:
        """The moves to every province, for units that each set out after a delay.

        A convoy takes a move more for each sea, since a fleet must first get there.
        """
        waves: dict[int, list[_Place]] = defaultdict(list)
        for unit, delay in starts:
            waves[delay].append(self._place(unit))
        seen, reached = set[_Place](), dict[str, int]()
        while waves:
            move = min(waves)
            for place in waves.pop(move):
                if place not in seen:
                    seen.add(place)
                    if place.at in self.board.links(place.moves):
                        reached.setdefault(province_of(place.at), move)
                    waves[move + 1] += (_Place(*place[:2], end) for end in self._onward(place, convoys))
        return reached

    def _place(self, unit: Unit) -> _Place:
        kind = self.board.kinds[unit.kind]
        return _Place(kind.moves, kind.convoyable and kind.moves is Movement.ARMY, unit.at)

    def _onward(self, place: _Place, convoys: bool) -> Iterator[str]:
        yield from self.board.links(place.moves).get(place.at, ())
        if convoys and place.convoyable:
            yield from self._seas.get(place.at, ())
            if self.board.convoys_in(place.at):
                yield from self._shores.get(place.at, ())

    def _fleets_at_sea(self, places: Mapping[Unit, set[_Place]]) -> dict[str, list[str]]:
        """Each sea with the fleets that could be in it by now, each known by the province that it left."""
        fleets: dict[str, list[str]] = defaultdict(list)
        for unit, own in sorted(places.items()):
            for place in own:
                if place.moves is Movement.FLEET and self.board.convoys_in(sea := province_of(place.at)):
                    fleets[sea].append(province_of(unit.at))
        return dict(fleets)

    def _landings(self, first: str, fleets: Mapping[str, list[str]]) -> set[str]:
        """Where a convoy that begins in a sea can end, with another fleet in each sea of its route."""
        crews: dict[str, list[frozenset[str]]] = defaultdict(list)
        routes = [(first, frozenset[str]())]
        for sea, busy in routes:
            for fleet in fleets[sea]:
                crew, known = busy | {fleet}, crews[sea]
                if fleet not in busy and len(known) < _CREWS_KEPT and not any(old <= crew for old in known):
                    known.append(crew)
                    routes += ((other, crew) for other in self._seas.get(sea, ()) if other in fleets)
        return {shore for sea, known in crews.items() if known for shore in self._shores.get(sea, ())}
