"""A state to and from its plain data."""

from collections.abc import Iterable

import msgspec

from marchland.board import Unit, province_of
from marchland.errors import MarchlandError
from marchland.game import Options, Position
from marchland.game.position import ByPower, list_centres, list_units, units_in
from marchland.standard.chart import Chart
from marchland.standard.state import RETREATS, Dislodged, Phase, State


class _Memory(msgspec.Struct, omit_defaults=True):
    attacked_from: dict[str, str] = {}
    standoffs: list[str] = []
    land: dict[str, str] = {}
    """Only what has changed hands since the start."""


def to_position(state: State) -> Position:
    memory = _Memory(
        land={id: power for id, power in state.land.items() if state.chart.homelands.get(id) != power}
    )
    if state.phase.kind == RETREATS:
        memory.attacked_from = {
            province: beaten.attacked_from for province, beaten in state.dislodged.items()
        }
        memory.standoffs = sorted(state.standoffs)
    return Position(
        phase=str(state.phase),
        units=list_units(state.units.values()),
        dislodged=list_units(beaten.unit for beaten in state.dislodged.values()),
        centres=list_centres(state.owners),
        winners=state.winners,
        over=bool(state.winners),
        memory=msgspec.to_builtins(memory),
    )


def to_state(chart: Chart, phase: Phase, options: Options, position: Position) -> State:
    try:
        memory = msgspec.convert(position.memory, _Memory)
    except msgspec.ValidationError as error:
        raise MarchlandError(f"its memory is damaged: {error}") from None
    for power in position.winners:
        _require_power(chart, power)
    dislodged = place_units(chart, units_in(position.dislodged))
    land = {**chart.homelands, **memory.land}
    return State(
        chart,
        phase,
        place_units(chart, units_in(position.units)),
        _owners(chart, position.centres),
        {id: power for id, power in land.items() if id in chart.board.army_links and id not in chart.centres},
        {at: Dislodged(unit, memory.attacked_from.get(at, "")) for at, unit in dislodged.items()},
        frozenset(memory.standoffs) & frozenset(chart.board.provinces),
        position.winners,
        options,
    )


def place_units(chart: Chart, units: Iterable[Unit]) -> dict[str, Unit]:
    """The units by province. Refuses any that cannot stand where it is."""
    placed: dict[str, Unit] = {}
    for unit in units:
        province = province_of(unit.at)
        _require_power(chart, unit.power)
        if unit.kind not in chart.links:
            raise MarchlandError(
                f"{unit}: there is no unit kind {unit.kind}; there are {', '.join(chart.links)}"
            )
        if unit.at not in chart.province:
            raise MarchlandError(f"{unit}: the map has no {unit.at or 'such place'}")
        if unit.at not in chart.links[unit.kind]:
            kind = chart.board.kinds[unit.kind]
            places = " or ".join(chart.board.locations(province, kind.moves))
            if places:
                raise MarchlandError(f"{unit}: it must stand in {places}")
            raise MarchlandError(f"{unit}: no {kind.name} can stand in {chart.name(unit.at)}")
        if province in placed:
            raise MarchlandError(f"{unit}: {chart.name(province)} already holds a unit")
        placed[province] = unit
    return placed


def _owners(chart: Chart, centres: ByPower) -> dict[str, str]:
    owners: dict[str, str] = {}
    for power, owned in centres.items():
        _require_power(chart, power.upper())
        for centre in map(str.upper, owned):
            if centre not in chart.centres:
                raise MarchlandError(f"{centre} is not a supply centre")
            if owners.setdefault(centre, power.upper()) != power.upper():
                raise MarchlandError(f"{centre} has two owners")
    return owners


def _require_power(chart: Chart, power: str) -> None:
    if power not in chart.board.powers:
        raise MarchlandError(f"the map has no power {power}")
