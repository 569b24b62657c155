"""`Board`: the graph of provinces and links that a game is played on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from marchland.board.facts import Movement, Power, Province, Setup, Terrain, UnitKind
from marchland.board.variant import NEUTRAL

Links = Mapping[str, frozenset[str]]


def province_of(location: str) -> str:
    """Return `STP` for `STP/SC`, and a province's id as it is."""
    return location.partition("/")[0]


def coast_of(location: str) -> str:
    """Return the coast of a location such as `STP/SC`, or "" if it names none."""
    return location.partition("/")[2]


def location(province: str, coast: str = "") -> str:
    """Return the location of a province's coast, or of the whole province."""
    return f"{province}/{coast}" if coast else province


@dataclass(frozen=True)
class Board:
    """Links are directed: a one-way arrow is listed only under the province that it starts from."""

    setup: Setup
    provinces: Mapping[str, Province]
    army_links: Links
    """For every province where an army may stand, the provinces that it reaches in one move."""
    fleet_links: Links
    """The same for fleets, between locations: `SPA/NC` and `SPA/SC` are keys, `SPA` is not."""
    borders: Links
    """For every province, those that share a border or an arrow with it, whatever their terrain."""
    arrows: frozenset[tuple[str, str]] = field(default_factory=frozenset)
    """Provinces joined by an arrow: a sorted pair, or (from, to) where it is in `one_way` too."""
    one_way: frozenset[tuple[str, str]] = field(default_factory=frozenset)
    no_retreat: frozenset[tuple[Movement, str, str]] = field(default_factory=frozenset)
    """Links (movement, from location, to location) that a retreat may not use."""

    def __hash__(self) -> int:
        """Equal boards hash alike, so that what is derived from a board can be cached."""
        return hash((self.setup.title, frozenset(self.provinces)))

    @cached_property
    def powers(self) -> Mapping[str, Power]:
        return {power.id: power for power in self.setup.powers}

    @cached_property
    def kinds(self) -> Mapping[str, UnitKind]:
        return {kind.letter: kind for kind in self.setup.kinds}

    @cached_property
    def centres(self) -> tuple[str, ...]:
        return tuple(sorted(id for id, province in self.provinces.items() if province.supply_centre))

    @cached_property
    def neutral(self) -> str | None:
        """`NEUTRAL`, or None on a map that has a power of that id."""
        return None if NEUTRAL in self.powers else NEUTRAL

    @cached_property
    def opening_owners(self) -> Mapping[str, str]:
        """Who owns each centre at the start. The neutral has the unowned ones that its units stand on."""
        held = {province_of(unit.at): NEUTRAL for unit in self.setup.units if unit.power == self.neutral}
        return {id: owner for id in self.centres if (owner := self.provinces[id].owner or held.get(id))}

    @property
    def victory(self) -> int:
        """The number of centres that wins the game."""
        return self.setup.victory or len(self.centres) // 2 + 1

    def centres_to_win(self, power: str) -> int:
        """Return `victory`, or the power's own count where the variant gives it one."""
        return dict(self.setup.variant.victory_by_power).get(power) or self.victory

    def links(self, movement: Movement) -> Links:
        return self.army_links if movement is Movement.ARMY else self.fleet_links

    def locations(self, province: str, movement: Movement) -> tuple[str, ...]:
        """Return where in a province such a unit may stand: nowhere, the province, or its named coasts."""
        coasts = self.provinces[province].coasts
        if coasts and movement is Movement.FLEET:
            return tuple(location(province, coast) for coast in coasts)
        return (province,) if province in self.links(movement) else ()

    def convoys_in(self, province: str) -> bool:
        """Whether a fleet in the province may convoy."""
        facts = self.provinces[province]
        return facts.terrain is Terrain.SEA or (facts.convoys and facts.terrain is Terrain.COAST)
