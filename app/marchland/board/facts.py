"""What a map states about its provinces, powers and units, apart from where they are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple


class Terrain(StrEnum):
    LAND = "land"
    COAST = "coast"
    SEA = "sea"
    IMPASSABLE = "impassable"


class Movement(StrEnum):
    """Which links a unit follows."""

    ARMY = "army"
    FLEET = "fleet"


class BuildSites(StrEnum):
    HOME = "home"
    """A power's own home centres."""
    ANY_HOME = "any-home"
    """Any power's home centre that it owns."""
    OWNED = "owned"
    """Any centre that it owns: chaos builds."""


@dataclass(frozen=True, slots=True)
class Province:
    id: str
    """The abbreviation, in upper case."""
    name: str
    terrain: Terrain = Terrain.LAND
    supply_centre: bool = False
    home: str | None = None
    owner: str | None = None
    """Who holds it at the start. A home centre is not owned unless this says so."""
    aliases: tuple[str, ...] = ()
    """Other spellings that orders may use. Provinces may share one; the position then decides."""
    region: str | None = None
    convoys: bool = False
    """Fleets convoy here although it is no sea."""
    coasts: tuple[str, ...] = ()
    """The names of its coasts, where it has two or more."""
    canal: bool = False


@dataclass(frozen=True, slots=True)
class Power:
    id: str
    name: str
    adjective: str = ""
    colour: str = "#808080"
    settings: Mapping[str, str] = field(default_factory=dict)
    """What a rule set wants to know about the power, under the keys that it declares."""


@dataclass(frozen=True, slots=True)
class UnitKind:
    letter: str
    name: str
    moves: Movement
    strength: Fraction = Fraction(1)
    support_range: int = 1
    """1: where it could move. More: that many provinces away, over any border or arrow."""
    convoyable: bool = False
    symbol: str = "army"
    """The name of a drawing in `resources/units`."""


ARMY = UnitKind("A", "army", Movement.ARMY, convoyable=True, symbol="army")
FLEET = UnitKind("F", "fleet", Movement.FLEET, symbol="fleet")


class Unit(NamedTuple):
    power: str
    kind: str
    """A unit kind's letter."""
    at: str
    """A location: `PAR`, or `STP/SC` on a named coast."""

    def __str__(self) -> str:
        return f"{self.kind} {self.at}"


@dataclass(frozen=True, slots=True)
class Setup:
    """Everything about a variant that belongs to no one province."""

    title: str = "Untitled"
    author: str = ""
    notes: str = ""
    rules: str = "standard"
    first_year: int = 1901
    victory: int | None = None
    """Centres to win; None for more than half."""
    builds: BuildSites = BuildSites.HOME
    powers: tuple[Power, ...] = ()
    kinds: tuple[UnitKind, ...] = (ARMY, FLEET)
    units: tuple[Unit, ...] = ()
