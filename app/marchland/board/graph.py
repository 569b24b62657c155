"""The board: provinces and the links between them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from marchland.board.facts import Movement, Power, Province, Setup, Terrain, UnitKind

Links = Mapping[str, frozenset[str]]


def province_of(location: str) -> str:
    return location.partition("/")[0]


def coast_of(location: str) -> str:
    """The coast's name, or "" for a whole province."""
    return location.partition("/")[2]


def location(province: str, coast: str = "") -> str:
    return f"{province}/{coast}" if coast else province


@dataclass(frozen=True)
class Board:
    """Links are directed: a one-way arrow is listed under its start alone."""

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

    @cached_property
    def powers(self) -> Mapping[str, Power]:
        return {power.id: power for power in self.setup.powers}

    @cached_property
    def kinds(self) -> Mapping[str, UnitKind]:
        return {kind.letter: kind for kind in self.setup.kinds}

    @cached_property
    def centres(self) -> tuple[str, ...]:
        return tuple(sorted(id for id, province in self.provinces.items() if province.supply_centre))

    @property
    def victory(self) -> int:
        return self.setup.victory or len(self.centres) // 2 + 1

    def links(self, movement: Movement) -> Links:
        return self.army_links if movement is Movement.ARMY else self.fleet_links

    def locations(self, province: str, movement: Movement) -> tuple[str, ...]:
        """Where in a province such a unit may stand: nowhere, the province itself, or its coasts."""
        coasts = self.provinces[province].coasts
        if coasts and movement is Movement.FLEET:
            return tuple(location(province, coast) for coast in coasts)
        return (province,) if province in self.links(movement) else ()

    def convoys_in(self, province: str) -> bool:
        """Whether a fleet there may carry armies."""
        facts = self.provinces[province]
        return facts.terrain is Terrain.SEA or (facts.convoys and facts.terrain is Terrain.COAST)
