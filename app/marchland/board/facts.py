"""Provinces, powers, units and set-up: the parts of a map that are not geometry."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from marchland.board.variant import Variant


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
    OWNED_IF_HOME = "owned-if-home"
    """Any centre that it owns, while it owns one of its home centres."""


@dataclass(frozen=True, slots=True)
class Province:
    id: str
    """The abbreviation, in upper case."""
    name: str
    terrain: Terrain = Terrain.LAND
    supply_centre: bool = False
    home: str | None = None
    owner: str | None = None
    """Its owner at the start. Being a home centre does not by itself make a centre owned."""
    aliases: tuple[str, ...] = ()
    """Other spellings that orders may use. Provinces may share one; the position then decides."""
    region: str | None = None
    convoys: bool = False
    """Fleets may convoy here although it is not a sea."""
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
    """The values of a rule set's `power_settings`, by key."""


@dataclass(frozen=True, slots=True)
class UnitKind:
    letter: str
    name: str
    moves: Movement
    strength: Fraction = Fraction(1)
    support_range: int = 1
    """With 1 it supports where it could move; with more, that many provinces away in any direction."""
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
    """The settings of the variant as a whole."""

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
    """Those of no player have the power `NEUTRAL`."""
    variant: Variant = Variant()  # noqa: RUF009 (it is frozen)
