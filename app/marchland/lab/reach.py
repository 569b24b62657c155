"""How soon a power's units can be anywhere, if nobody is in their way."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import rustworkx
from numpy.typing import NDArray

from marchland.board import Board, Movement, Unit, province_of

Moves = NDArray[np.float64]
"""A number of moves for each province, or infinity for one that cannot be reached."""

MOVES_A_YEAR = 2
_MOST_FLEET_SETS = 8
"""How many sets of fleets are tried for one sea of a convoy. An ocean full of them has too many."""


class _Place(NamedTuple):
    """A kind of movement at a location. An army in a sea is being convoyed across it."""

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
        self.numbers = {id: n for n, id in enumerate(sorted(board.provinces))}
        """Each province's index in an array of `Moves`."""
        kinds = {self._place(Unit("", kind, "")) for kind in board.kinds}
        seas = [*filter(board.convoys_in, board.provinces)]
        places = dict.fromkeys(
            kind._replace(at=at)
            for kind in kinds
            for at in (*board.links(kind.moves), *seas * kind.convoyable)
        )
        self._nodes = {place: node for node, place in enumerate(places)}
        self._standing = np.array([place.at in board.links(place.moves) for place in places], bool)
        self._provinces = np.array([self.numbers[province_of(place.at)] for place in places], int)[
            self._standing
        ]
        self._graphs = {convoys: self._graph(convoys) for convoys in (False, True)}

    def first_year(
        self, units: Collection[Unit], convoys: bool = True, fall: "Reach | None" = None
    ) -> dict[str, int]:
        """The provinces that the units reach in a year, with the moves. `fall` has the links of Fall."""
        places = {unit: {self._place(unit)} for unit in units}
        reached = {province_of(unit.at): 0 for unit in units}
        for move, season in enumerate((self, fall or self), 1):
            fleets = self._fleets_at_sea(places) if convoys else {}
            landings = {sea: season._landings(sea, fleets) for sea in fleets}
            for own in places.values():
                for place in list(own):
                    ends = set(season.board.links(place.moves).get(place.at, ()))
                    if place.convoyable:
                        ends.update(*(landings.get(sea, ()) for sea in season._seas.get(place.at, ())))
                    own.update(place._replace(at=end) for end in ends)
                    for end in ends:
                        reached.setdefault(province_of(end), move)
        return reached

    def moves(self, units: Iterable[Unit], convoys: bool) -> Moves:
        """The fewest moves in which any of the units gets to each province.

        A convoy takes a move more for each sea, since a fleet must first get there.
        """
        by_place = np.full(len(self._nodes), np.inf)
        starts = {self._nodes[place] for place in map(self._place, units) if place in self._nodes}
        for move, layer in enumerate(rustworkx.bfs_layers(self._graphs[convoys], [*starts])):
            by_place[layer] = move
        by_province = np.full(len(self.numbers), np.inf)
        np.minimum.at(by_province, self._provinces, by_place[self._standing])
        return by_province

    def _graph(self, convoys: bool) -> "rustworkx.PyDiGraph[_Place, None]":
        graph, nodes = rustworkx.PyDiGraph[_Place, None](), self._nodes
        graph.add_nodes_from([*nodes])
        graph.add_edges_from_no_data(
            [
                (node, nodes[_Place(place.moves, place.convoyable, end)])
                for place, node in nodes.items()
                for end in self._onward(place, convoys)
            ]
        )
        return graph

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
        fleet_sets: dict[str, list[frozenset[str]]] = defaultdict(list)
        routes = [(first, frozenset[str]())]
        for sea, busy in routes:
            for fleet in fleets[sea]:
                used, known = busy | {fleet}, fleet_sets[sea]
                if (
                    fleet not in busy
                    and len(known) < _MOST_FLEET_SETS
                    and not any(old <= used for old in known)
                ):
                    known.append(used)
                    routes += ((other, used) for other in self._seas.get(sea, ()) if other in fleets)
        return {shore for sea, known in fleet_sets.items() if known for shore in self._shores.get(sea, ())}
