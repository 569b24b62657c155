"""`Chart`: the lookup tables that the rules derive from a board, built once for each board."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from math import lcm

from marchland.board import Board, BuildSites, Movement, Terrain, Unit, coast_of, location
from marchland.board.graph import Links
from marchland.board.variant_words import special_rules
from marchland.standard.variants.crossings import Crossings, Pairs, without_links

_COMPASS = {"N": "north", "S": "south", "E": "east", "W": "west"}


def compass_words(coast: str) -> list[str]:
    """Return ["north", "east"] for the coast NE or NEC, or [] for a name that is not a compass point."""
    letters = coast.removesuffix("C")
    return [_COMPASS[letter] for letter in letters] if set(letters) <= _COMPASS.keys() else []


def coast_name(coast: str) -> str:
    return f"{'-'.join(compass_words(coast)) or coast} coast"


class Chart:
    """Lookup tables for one board. A location is a province (`PAR`) or a named coast (`STP/SC`)."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.province = {
            location(id, coast): id for id, facts in board.provinces.items() for coast in ("", *facts.coasts)
        }
        """The province of each location."""
        self.locations = {at: at for at in self.province}
        """Each location's interned string, which dictionary lookups match by identity."""
        by_movement = {moves: self._to_provinces(board.links(moves)) for moves in Movement}
        self.links = {letter: board.links(kind.moves) for letter, kind in board.kinds.items()}
        """For each unit kind and location, the locations that it reaches in one move."""
        self.neighbours = {letter: by_movement[kind.moves] for letter, kind in board.kinds.items()}
        """For each unit kind and location, the provinces that it reaches in one move."""
        self.fleet_neighbours = self._merge_coasts(by_movement[Movement.FLEET].items())
        """For each province, the provinces that a fleet reaches from any of its coasts."""
        self.convoy_seas = frozenset(filter(board.convoys_in, board.provinces))
        """The provinces in which a fleet may convoy."""
        self.fleet_kinds = frozenset(k for k, kind in board.kinds.items() if kind.moves is Movement.FLEET)
        """The letters of the unit kinds that move as fleets, and so can convoy."""
        convoyable = frozenset(k for k, kind in board.kinds.items() if kind.convoyable)
        self.convoyable_kinds = convoyable - self.fleet_kinds
        self.centres = frozenset(board.centres)
        self.scale = lcm(*(kind.strength.denominator for kind in board.kinds.values()))
        """The integer that stands for a strength of 1, so that fractional strengths add up exactly."""
        self.strengths = {letter: int(kind.strength * self.scale) for letter, kind in board.kinds.items()}
        self.equal_strengths = len(set(self.strengths.values())) == 1
        self._in_range = lru_cache(maxsize=None)(self._provinces_within)
        self.army, self.fleet = self._plain_kind("A", Movement.ARMY), self._plain_kind("F", Movement.FLEET)
        """The letters of the ordinary army and fleet, if the board has such kinds."""
        variant = board.setup.variant
        self.crossings, self.foggy = Crossings(variant), variant.fog
        self.restricted = bool(variant.crossings or variant.immobile)
        """Whether the variant forbids some orders that the links allow."""
        self.without = lru_cache(maxsize=64)(self._without)
        """The chart with some links closed, and no special rules."""

    @cached_property
    def special_rules(self) -> str:
        """The variant's rules in sentences, a line for each."""
        return "\n".join(special_rules(self.board))

    def _without(self, closed: Pairs) -> "Chart":
        return Chart(without_links(self.board, closed))

    def _plain_kind(self, letter: str, moves: Movement) -> str | None:
        kinds = [kind.letter for kind in self.board.setup.kinds if kind.moves is moves]
        return letter if letter in kinds else next(iter(kinds), None)

    def support_reach(self, unit: Unit) -> frozenset[str]:
        """Return the provinces that a unit may support into."""
        steps = self.board.kinds[unit.kind].support_range
        if steps == 1:
            return self.neighbours[unit.kind][unit.at]
        return self._in_range(self.province[unit.at], steps)

    def destinations(self, unit: Unit, province: str) -> list[str]:
        """Return the locations in a province that a unit reaches in one move."""
        return sorted(at for at in self.links[unit.kind][unit.at] if self.province[at] == province)

    def name(self, at: str) -> str:
        """Return a location's full name, such as "Spain (north coast)"."""
        return self._names[at]

    def describe(self, unit: Unit) -> str:
        """Return a unit in words, such as "army in Paris"."""
        return f"{self.board.kinds[unit.kind].name} in {self._names[unit.at]}"

    @cached_property
    def _names(self) -> Mapping[str, str]:
        names = {id: province.name or id for id, province in self.board.provinces.items()}
        coasts = ((at, id) for at, id in self.province.items() if at != id)
        return names | {at: f"{names[id]} ({coast_name(coast_of(at))})" for at, id in coasts}

    @cached_property
    def adjacent(self) -> Links:
        """For each province, the provinces that some unit can move to or come from."""
        links = [*self.board.army_links.items(), *self.fleet_neighbours.items()]
        backwards = ((end, frozenset({start})) for start, ends in links for end in ends)
        return self._merge_coasts([*links, *backwards])

    @cached_property
    def adjacent_seas(self) -> Links:
        """For each of the `convoy_seas`, the others that are next to it."""
        return {sea: self.adjacent[sea] & self.convoy_seas for sea in self.convoy_seas}

    @cached_property
    def shores(self) -> Links:
        """For each of the `convoy_seas`, the land provinces that a fleet can move to or come from."""
        by_fleet = self.fleet_neighbours
        return {
            sea: frozenset(
                land
                for land in self.adjacent[sea]
                if land in self.board.army_links and (land in by_fleet[sea] or sea in by_fleet[land])
            )
            for sea in self.convoy_seas
        }

    @cached_property
    def build_sites(self) -> Mapping[str, tuple[str, ...]]:
        """For each power, the centres where it could build if it owned them, by the map's fixed homes."""
        board = self.board
        usable = [id for id in board.centres if any(board.locations(id, k.moves) for k in board.setup.kinds)]
        return {power: tuple(id for id in usable if self.is_site(power, id)) for power in board.powers}

    def is_site(self, power: str, centre: str) -> bool:
        """Whether the map's build rule lets a power build in a centre that it owns."""
        home, sites = self.board.provinces[centre].home, self.board.setup.builds
        if sites is BuildSites.ANY_HOME:
            return home is not None
        return sites is BuildSites.OWNED or home == power

    @cached_property
    def starting_land(self) -> Mapping[str, str]:
        """The starting owner of each land province that is not a supply centre."""
        return {
            id: power
            for id, facts in self.board.provinces.items()
            if id in self.board.army_links
            and not facts.supply_centre
            and (power := facts.owner or facts.home)
        }

    def _provinces_within(self, start: str, steps: int) -> frozenset[str]:
        provinces, borders = self.board.provinces, self.board.borders
        reached = frontier = {start}
        for _ in range(min(steps, len(provinces))):
            around = {other for id in frontier for other in borders.get(id, ())}
            frontier = {id for id in around - reached if provinces[id].terrain is not Terrain.IMPASSABLE}
            reached = reached | frontier
        return frozenset(reached - {start})

    def _to_provinces(self, links: Links) -> Links:
        return {at: frozenset(self.province[end] for end in ends) for at, ends in links.items()}

    def _merge_coasts(self, links: Iterable[tuple[str, frozenset[str]]]) -> Links:
        merged = dict.fromkeys(self.board.provinces, frozenset[str]())
        for at, ends in links:
            merged[self.province[at]] |= ends
        return merged


@lru_cache(maxsize=4)
def chart_of(board: Board) -> Chart:
    """Return the board's chart. Games on equal boards share it, and with it the parser's lexicon."""
    return Chart(board)
