"""Where a game of Diplomacy stands."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Generic, NamedTuple, Self, TypeVar

from marchland.board import Board, Unit
from marchland.game import Options
from marchland.standard.chart import Chart
from marchland.standard.convoys import Chain, find_chains

MOVEMENT, RETREATS, ADJUSTMENTS = "M", "R", "A"

T = TypeVar("T")


class _Derived(Generic[T]):
    """As `cached_property`, without the lock that Python 3.11 takes for it across all states and threads."""

    def __init__(self, work_out: Callable[["State"], T]) -> None:
        self._work_out, self._name, self.__doc__ = work_out, work_out.__name__, work_out.__doc__

    def __get__(self, state: "State | None", owner: type) -> T:
        if state is None:
            return self  # type: ignore[return-value]
        value = state.__dict__[self._name] = self._work_out(state)
        return value


class Phase(NamedTuple):
    season: str
    year: int
    kind: str

    def __str__(self) -> str:
        return f"{self.season}{self.year}{self.kind}"


class Dislodged(NamedTuple):
    unit: Unit
    attacked_from: str
    """The province that it may not retreat to, or "" after an attack by convoy."""


@dataclass(frozen=True)
class State:
    chart: Chart
    phase: Phase
    units: Mapping[str, Unit]
    """By province."""
    owners: Mapping[str, str]
    """Supply centre to power."""
    land: Mapping[str, str] = field(default_factory=dict)
    """Who last held the land between the centres. It only colours the map."""
    dislodged: Mapping[str, Dislodged] = field(default_factory=dict)
    """By province. Outside a retreat phase, those that were lost in the phase before."""
    standoffs: frozenset[str] = frozenset()
    winners: tuple[str, ...] = ()
    options: Options = field(default_factory=dict)
    extra: Any = None
    """For a rule set that builds on this one. It is carried along untouched."""

    @property
    def board(self) -> Board:
        return self.chart.board

    def changed(self, **changes: Any) -> Self:
        """As `dataclasses.replace`, in a quarter of the time. What follows from the rest is kept."""
        changed, facts = object.__new__(type(self)), self.__dict__ | changes
        if len(facts) > len(_DEPENDENTS):  # It holds more than its fields, so something has been derived.
            for name in changes:
                for derived in _DEPENDENTS[name]:
                    if derived in facts:
                        del facts[derived]
        object.__setattr__(changed, "__dict__", facts)
        return changed

    @_Derived
    def shown(self) -> dict[object, Any]:
        """The parts of a view that are the same for every viewer, kept by whoever made them."""
        return {}

    @_Derived
    def chains(self) -> Mapping[str, Chain]:
        return find_chains(self.chart, self.units)

    @_Derived
    def centre_counts(self) -> Counter[str]:
        return Counter(self.owners.values())

    @_Derived
    def forces(self) -> Mapping[str, list[Unit]]:
        """Each power's units, by location."""
        forces: dict[str, list[Unit]] = {power: [] for power in self.board.powers}
        units = self.units
        for province in sorted(units):
            unit = units[province]
            forces[unit.power].append(unit)
        return forces

    @_Derived
    def retreats(self) -> Mapping[Unit, tuple[str, ...]]:
        """In a retreat phase, each dislodged unit with the locations that are open to it."""
        if self.phase.kind != RETREATS or not self.dislodged:
            return {}
        return {beaten.unit: self.ways_out(beaten) for _, beaten in sorted(self.dislodged.items())}

    def ways_out(self, beaten: Dislodged) -> tuple[str, ...]:
        chart, (_, kind, start) = self.chart, beaten.unit
        moves, banned = chart.board.kinds[kind].moves, chart.board.no_retreat
        ways = [
            at
            for at in chart.links[kind][start]
            if (province := chart.province[at]) not in self.units
            and province not in self.standoffs
            and province != beaten.attacked_from
            and not (banned and (moves, start, at) in banned)
        ]
        return tuple(sorted(ways))

    def chains_for(self, unit: Unit) -> set[Chain]:
        """The chains of fleets that could take a unit aboard."""
        if unit.kind not in self.chart.passengers:
            return set()
        return {self.chains[sea] for sea in self.chart.sails[unit.at] if sea in self.chains}

    def can_ship(self, unit: Unit, province: str) -> bool:
        """Whether the fleets on the board, whatever their orders, could convoy a unit there."""
        chart, units = self.chart, self.units
        if province == unit.at or unit.kind not in chart.passengers:
            return False
        seas = chart.sails[unit.at] & chart.waters
        for sea in seas:
            # One fleet is mostly enough, and then the chains need not be found.
            if sea in units and province in chart.shores[sea] and units[sea].kind in chart.carriers:
                return True
        return any(sea in self.chains and province in self.chains[sea].shores for sea in seas)

    def can_reach(self, unit: Unit, province: str) -> bool:
        return province in self.chart.neighbours[unit.kind][unit.at] or self.can_ship(unit, province)


_DEPENDENTS: dict[str, tuple[str, ...]] = {
    **{fact.name: ("shown",) for fact in fields(State)},
    **dict.fromkeys(("chart", "units"), ("shown", "chains", "forces", "retreats")),
    **dict.fromkeys(("phase", "dislodged", "standoffs"), ("shown", "retreats")),
    "owners": ("shown", "centre_counts"),
}
"""For each field of a state, the derived ones that depend on it."""


def surplus(state: State, power: str) -> int:
    """A power's centres less its units."""
    return state.centre_counts[power] - len(state.forces.get(power, ()))
