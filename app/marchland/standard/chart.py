"""A board's facts as the lookup tables that the rules need, made once for each board."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import lcm
from typing import Any
from weakref import WeakValueDictionary

from marchland.board import Board, BuildSites, Movement, Terrain, Unit, coast_of, location, province_of
from marchland.game import Choice
from marchland.game.view import Piece

_COMPASS = {"N": "north", "S": "south", "E": "east", "W": "west"}


def compass_words(coast: str) -> list[str]:
    """["north", "east"] for the coast NE or NEC; nothing for a name that is no compass point."""
    letters = coast.removesuffix("C")
    return [_COMPASS[letter] for letter in letters] if set(letters) <= _COMPASS.keys() else []


def coast_name(coast: str) -> str:
    return f"{'-'.join(compass_words(coast)) or coast} coast"


class Chart:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.province = {
            location(id, coast): id for id, facts in board.provinces.items() for coast in ("", *facts.coasts)
        }
        """Any location to its province."""
        self.places = {at: at for at in self.province}
        """Any location to the board's own string for it, which later lookups find by identity."""
        by_movement = {moves: self._by_province(board.links(moves)) for moves in Movement}
        self.links = {letter: board.links(kind.moves) for letter, kind in board.kinds.items()}
        """For each unit kind, a location to the locations that it reaches in one move."""
        self.neighbours = {letter: by_movement[kind.moves] for letter, kind in board.kinds.items()}
        """The same, to provinces."""
        self.sails = self._merged(by_movement[Movement.FLEET].items())
        """A province to those that a fleet reaches from any of its coasts."""
        self.waters = frozenset(filter(board.convoys_in, board.provinces))
        """The provinces in which a fleet may convoy."""
        self.carriers = frozenset(k for k, kind in board.kinds.items() if kind.moves is Movement.FLEET)
        """The letters of the kinds that move as fleets, and so can convoy."""
        self.passengers = frozenset(k for k, kind in board.kinds.items() if kind.convoyable) - self.carriers
        self.centres = frozenset(board.centres)
        self.scale = lcm(*(kind.strength.denominator for kind in board.kinds.values()))
        """The whole number that stands for a strength of 1."""
        self.strengths = {letter: int(kind.strength * self.scale) for letter, kind in board.kinds.items()}
        self.even = len(set(self.strengths.values())) == 1
        """Whether all unit kinds are equally strong."""
        self._ranges = {letter: kind.support_range for letter, kind in board.kinds.items()}
        self._within: dict[tuple[str, int], frozenset[str]] = {}
        self._names: dict[str, str] = {}
        self.pieces: dict[Unit, Piece] = {}
        """How each unit that has stood on this board is shown."""
        self.orders: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        """For each power, the texts of movement orders that have been read on this board."""
        self.moves: dict[tuple[str, str], tuple[Choice, ...]] = {}
        """For a unit kind and a location, the clicks on its neighbours, once they have been asked for."""

    def support_reach(self, unit: Unit) -> frozenset[str]:
        """The provinces that a unit may support into."""
        steps = self._ranges[unit.kind]
        if steps == 1:
            return self.neighbours[unit.kind][unit.at]
        key = self.province[unit.at], steps
        if key not in self._within:
            self._within[key] = self._spread(*key)
        return self._within[key]

    def landings(self, unit: Unit, province: str) -> list[str]:
        """The locations in a province that a unit reaches in one move."""
        return sorted(at for at in self.links[unit.kind][unit.at] if self.province[at] == province)

    def name(self, at: str) -> str:
        """A location in words: "Spain (north coast)"."""
        if at not in self._names:
            name, coast = self.board.provinces[province_of(at)].name or province_of(at), coast_of(at)
            self._names[at] = f"{name} ({coast_name(coast)})" if coast else name
        return self._names[at]

    def describe(self, unit: Unit) -> str:
        """A unit in words: "army in Paris"."""
        return f"{self.board.kinds[unit.kind].name} in {self.name(unit.at)}"

    @cached_property
    def adjacent(self) -> Mapping[str, frozenset[str]]:
        """A province to those that any unit passes to or from."""
        links = [*self.board.army_links.items(), *self.sails.items()]
        return self._merged([*links, *((end, frozenset({start})) for start, ends in links for end in ends)])

    @cached_property
    def channels(self) -> Mapping[str, frozenset[str]]:
        """Each of the `waters` to those that it adjoins."""
        return {sea: self.adjacent[sea] & self.waters for sea in self.waters}

    @cached_property
    def shores(self) -> Mapping[str, frozenset[str]]:
        """Each of the `waters` to the land that a fleet passes to or from."""
        return {
            sea: frozenset(
                land
                for land in self.adjacent[sea]
                if land in self.board.army_links and (land in self.sails[sea] or sea in self.sails[land])
            )
            for sea in self.waters
        }

    @cached_property
    def sites(self) -> Mapping[str, tuple[str, ...]]:
        """For each power, the centres where it could build if it owned them."""
        board = self.board
        fit = [id for id in board.centres if any(board.locations(id, k.moves) for k in board.setup.kinds)]
        return {power: tuple(id for id in fit if self.is_site(power, id)) for power in board.powers}

    def is_site(self, power: str, centre: str) -> bool:
        home, sites = self.board.provinces[centre].home, self.board.setup.builds
        if sites is BuildSites.ANY_HOME:
            return home is not None
        return sites is BuildSites.OWNED or home == power

    @cached_property
    def homelands(self) -> Mapping[str, str]:
        """Who holds the land between the centres at the start."""
        return {
            id: power
            for id, facts in self.board.provinces.items()
            if id in self.board.army_links
            and not facts.supply_centre
            and (power := facts.owner or facts.home)
        }

    def _spread(self, start: str, steps: int) -> frozenset[str]:
        provinces, borders = self.board.provinces, self.board.borders
        reached = edge = {start}
        for _ in range(min(steps, len(provinces))):
            around = {other for id in edge for other in borders.get(id, ())}
            edge = {id for id in around - reached if provinces[id].terrain is not Terrain.IMPASSABLE}
            reached = reached | edge
        return frozenset(reached - {start})

    def _by_province(self, links: Mapping[str, frozenset[str]]) -> dict[str, frozenset[str]]:
        return {at: frozenset(self.province[end] for end in ends) for at, ends in links.items()}

    def _merged(self, links: Iterable[tuple[str, frozenset[str]]]) -> dict[str, frozenset[str]]:
        merged = dict.fromkeys(self.board.provinces, frozenset[str]())
        for at, ends in links:
            merged[self.province[at]] |= ends
        return merged


# A chart holds its board, so the board's id cannot be reused while the entry lasts.
_charts: WeakValueDictionary[int, Chart] = WeakValueDictionary()


def chart_of(board: Board) -> Chart:
    chart = _charts.get(id(board))
    if chart is None:
        chart = _charts[id(board)] = Chart(board)
    return chart
