"""The state of a game of Diplomacy between two phases."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, Self

from marchland.board import Board, Unit, Weak
from marchland.game import Options
from marchland.standard.chart import Chart
from marchland.standard.judge.convoys import Chain, find_chains
from marchland.standard.variants.crossings import Pairs

MOVEMENT, RETREATS, ADJUSTMENTS = "M", "R", "A"


class Phase(NamedTuple):
    season: str
    year: int
    kind: str

    def __str__(self) -> str:
        return f"{self.season}{self.year}{self.kind}"


class Dislodged(NamedTuple):
    unit: Unit
    attacked_from: str
    """The attacker's province, which the unit may not retreat to. It is "" after an attack by convoy."""


class Fog(NamedTuple):
    """Marks a state that holds only what one viewer sees."""

    viewer: str
    visible: frozenset[str]
    playing: tuple[str, ...]
    """The powers that are still in the game, which everyone knows."""


@dataclass(frozen=True)
class State:
    chart: Chart
    phase: Phase
    units: Mapping[str, Unit]
    """The unit in each occupied province."""
    owners: Mapping[str, str]
    """The owner of each supply centre that has one."""
    land: Mapping[str, str] = field(default_factory=dict)
    """Who last held each land province that is not a centre. It counts as the owner of a gate or a site."""
    dislodged: Mapping[str, Dislodged] = field(default_factory=dict)
    """The units that the previous phase dislodged, by province. Outside a retreat phase they are gone."""
    standoffs: frozenset[str] = frozenset()
    winners: tuple[str, ...] = ()
    options: Options = field(default_factory=dict)
    extra: Any = None
    """A variant's own data. The standard rules pass it on unchanged."""
    immobile: frozenset[str] = frozenset()
    """The provinces whose unit may never move. In a retreat phase, that is the dislodged one if any."""
    homes: Mapping[str, str] | None = None
    """Each home centre's power, once homes have been fixed in play."""
    fog: Fog | None = None

    @property
    def board(self) -> Board:
        return self.chart.board

    def changed(self, **changes: Any) -> Self:
        """Return a copy with some fields replaced. `dataclasses.replace` would take a tenth of a phase."""
        kind: type = type(self)
        names, values = _field_names(kind), self.__dict__ | changes
        if len(values) > len(names):
            for name in values.keys() - names:  # What the cached properties found no longer holds.
                if name in changes:
                    raise TypeError(f"a state has no field {name}")
                del values[name]
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", values)
        return copy

    def holder(self, province: str) -> str | None:
        """Return the owner of a centre, or whoever last held other land at the end of a year."""
        return self.owners.get(province) or self.land.get(province)

    def closed_to(self, power: str) -> Pairs:
        """Return the links that a power may not use in this phase."""
        return self._closed_to(power)

    @cached_property
    def _closed_to(self) -> Callable[[str], Pairs]:
        closed, season = self.chart.crossings.closed, self.phase.season
        return cache(lambda power: closed(season, partial(self._opens, power)))

    def _opens(self, power: str, gate: str) -> bool:
        """In fog, an unseen gate may be any other power's, and an unseen unit may be its owner's."""
        fog = self.fog
        if fog and power != fog.viewer and (not power or gate not in fog.visible):
            return True
        return self.holder(gate) == power

    def open_to(self, power: str) -> "State":
        """Return the state on a chart of only the links that a power may use in this phase."""
        return self.without(self.closed_to(power)) if self.chart.crossings.close else self

    def without(self, closed: Pairs) -> "State":
        """Return the state on a chart without those links, and with no special rules."""
        return self._without(closed)

    @cached_property
    def _without(self) -> Callable[[Pairs], "State"]:
        return cache(lambda closed: self.changed(chart=self.chart.without(closed)))

    def support_reach(self, unit: Unit) -> frozenset[str]:
        """Return the provinces that a unit may support into in this phase: not over a weak or closed link."""
        chart = self.chart
        if chart.restricted:
            chart = chart.without(self.closed_to(unit.power).union(chart.crossings.weak))
        return chart.support_reach(unit)

    @cached_property
    def chains(self) -> Mapping[str, Chain]:
        """For each sea that holds a fleet, the chain of fleets that it belongs to."""
        return find_chains(self.chart, self.units)

    @cached_property
    def centre_counts(self) -> Counter[str]:
        return Counter(self.owners.values())

    @cached_property
    def forces(self) -> Mapping[str, list[Unit]]:
        """Each power's units, sorted by province."""
        forces: dict[str, list[Unit]] = {power: [] for power in self.board.powers}
        for unit in map(self.units.__getitem__, sorted(self.units)):
            if unit.power in forces:
                forces[unit.power].append(unit)
        return forces

    @cached_property
    def retreats(self) -> Mapping[Unit, tuple[str, ...]]:
        """In a retreat phase, each dislodged unit and the locations that it may retreat to."""
        if self.phase.kind != RETREATS:
            return {}
        neutral = self.chart.board.neutral
        players = [each for _, each in sorted(self.dislodged.items()) if each.unit.power != neutral]
        return {each.unit: self.retreat_options(each) for each in players}

    def never_retreats(self, unit: Unit) -> bool:
        """Whether a dislodged unit is disbanded whatever room there is, as neutral and immobile ones are."""
        return unit.power == self.chart.board.neutral or self.chart.province[unit.at] in self.immobile

    def retreat_options(self, dislodged: Dislodged) -> tuple[str, ...]:
        if self.never_retreats(dislodged.unit):
            return ()
        chart, (power, kind, start) = self.chart, dislodged.unit
        moves, banned, weak = chart.board.kinds[kind].moves, chart.board.no_retreat, chart.crossings.weak
        options = [
            at
            for at in (self.open_to(power).chart if chart.restricted else chart).links[kind][start]
            if (province := chart.province[at]) not in self.units
            and province not in self.standoffs
            and province != dislodged.attacked_from
            and (moves, start, at) not in banned
            and not (weak and weak.get((chart.province[start], province)) is Weak.RIVER)
        ]
        return tuple(sorted(options))

    def chains_for(self, unit: Unit) -> set[Chain]:
        """Return the chains of fleets that could convoy a unit."""
        if unit.kind not in self.chart.convoyable_kinds:
            return set()
        return {self.chains[sea] for sea in self.chart.fleet_neighbours[unit.at] if sea in self.chains}

    def can_convoy(self, unit: Unit, province: str) -> bool:
        """Whether the fleets on the board, whatever their orders, could convoy a unit to a province."""
        chart, units = self.chart, self.units
        if province == unit.at or unit.kind not in chart.convoyable_kinds:
            return False
        seas = chart.fleet_neighbours[unit.at] & chart.convoy_seas
        for sea in seas:
            # Most convoys take one fleet, which is quicker to find than the chains.
            if sea in units and province in chart.shores[sea] and units[sea].kind in chart.fleet_kinds:
                return True
        return any(sea in self.chains and province in self.chains[sea].shores for sea in seas)

    def can_reach(self, unit: Unit, province: str) -> bool:
        return province in self.chart.neighbours[unit.kind][unit.at] or self.can_convoy(unit, province)


@cache
def _field_names(kind: Any) -> frozenset[str]:
    return frozenset(each.name for each in fields(kind))


def surplus(state: State, power: str) -> int:
    """Return a power's centres minus its units."""
    return state.centre_counts[power] - len(state.forces.get(power, ()))
