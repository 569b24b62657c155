"""A rule set's state as plain data: what is saved, printed, and edited in the sandbox."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from marchland.board import Unit, province_of

ByPower = dict[str, tuple[str, ...]]


def list_units(units: Iterable[Unit]) -> ByPower:
    listed = defaultdict(list)
    for power, kind, at in units:
        listed[power].append(f"{kind} {at}")
    return _sorted(listed)


def list_centres(owners: Mapping[str, str]) -> ByPower:
    return dict(_centres_by_power(tuple(owners), tuple(owners.values())))


@lru_cache(maxsize=1)  # Centres change hands in one phase of five.
def _centres_by_power(centres: tuple[str, ...], powers: tuple[str, ...]) -> ByPower:
    listed = defaultdict(list)
    for centre, power in zip(centres, powers, strict=True):
        listed[power].append(centre)
    return _sorted(listed)


def _sorted(listed: Mapping[str, list[str]]) -> ByPower:
    return {power: tuple(sorted(listed[power])) for power in sorted(listed)}


def units_in(listed: ByPower) -> list[Unit]:
    units = []
    for power, texts in listed.items():
        for text in texts:
            kind, _, at = " ".join(text.upper().split()).partition(" ")
            units.append(Unit(power.upper(), kind, at))
    return units


class Position(Struct, frozen=True, omit_defaults=True):
    """The `with_` methods give an edited copy, which `Session.edit` checks and puts on the board."""

    phase: str
    units: ByPower = {}
    dislodged: ByPower = {}
    """Pushed out by the phase before, with or without a way to retreat."""
    centres: ByPower = {}
    winners: tuple[str, ...] = ()
    over: bool = False
    state: dict[str, Any] = {}
    """The rule set's own facts, as `replay` and `show` print them."""
    memory: dict[str, Any] = {}
    """Whatever else the rule set needs to carry on. It must be able to do without."""
    names: dict[str, str] = {}
    """What a power is called in this game, where that is not what the map calls it."""
    players: dict[str, str] = {}
    """Who plays each power, where the rules keep that. Either name may head the power's orders."""

    @property
    def owners(self) -> dict[str, str]:
        return {centre.upper(): power.upper() for power, owned in self.centres.items() for centre in owned}

    def with_unit(self, unit: Unit) -> Self:
        """With that unit in place of any other in its province."""
        others = units_in(self.without_unit(unit.at).units)
        return replace(self, units=list_units([*others, Unit(*map(str.upper, unit))]))

    def without_unit(self, at: str) -> Self:
        emptied = province_of(at.upper())
        kept = (unit for unit in units_in(self.units) if province_of(unit.at) != emptied)
        return replace(self, units=list_units(kept))

    def without_units(self) -> Self:
        return replace(self, units={}, dislodged={})

    def with_owner(self, centre: str, power: str | None) -> Self:
        owners = {other: owner for other, owner in self.owners.items() if other != centre.upper()}
        if power:
            owners[centre.upper()] = power.upper()
        return replace(self, centres=list_centres(owners))

    def with_phase(self, phase: str) -> Self:
        return replace(self, phase=phase.strip().upper(), dislodged={}, winners=(), over=False)
