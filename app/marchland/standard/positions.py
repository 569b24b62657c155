"""Converts a `State` to a `Position`, which is plain data, and back."""

from collections.abc import Iterable

import msgspec

from marchland.board import Unit, province_of
from marchland.errors import MarchlandError
from marchland.game import Options, Position
from marchland.game.position import ByPower, list_centres, list_units, units_in
from marchland.standard.chart import Chart
from marchland.standard.state import RETREATS, Dislodged, Fog, Phase, State
from marchland.standard.variants.builds import homes_in


class _Memory(msgspec.Struct, omit_defaults=True):
    """What the standard rules keep in `Position.memory`."""

    attacked_from: dict[str, str] = {}
    standoffs: list[str] = []
    freed: list[str] = []
    """The provinces whose immobile unit is gone."""
    homes: dict[str, str] | None = None
    land: dict[str, str] = {}
    """Only the land that has changed hands since the start."""
    fog: tuple[str, tuple[str, ...], tuple[str, ...]] | None = None
    """In one viewer's position: the viewer, the provinces that it sees, and the powers still in the game."""


def to_position(state: State) -> Position:
    start = state.chart.starting_land
    memory = _Memory(land={id: power for id, power in state.land.items() if start.get(id) != power})
    if fog := state.fog:
        memory.fog = fog.viewer, tuple(sorted(fog.visible)), fog.playing
    if immobile := state.board.setup.variant.immobile:
        memory.freed = [province for province in immobile if province not in state.immobile]
    if state.homes is not None:
        memory.homes = dict(sorted(state.homes.items()))
    if state.phase.kind == RETREATS:
        memory.attacked_from = {at: each.attacked_from for at, each in state.dislodged.items()}
        memory.standoffs = sorted(state.standoffs)
    return Position(
        phase=str(state.phase),
        units=list_units(state.units.values()),
        dislodged=list_units([each.unit for each in state.dislodged.values()]) if state.dislodged else {},
        centres=list_centres(state.owners),
        winners=state.winners,
        over=bool(state.winners),
        memory=msgspec.to_builtins(memory),
    )


def to_state(chart: Chart, phase: Phase, options: Options, position: Position) -> State:
    try:
        memory = msgspec.convert(position.memory, _Memory)
    except msgspec.ValidationError as error:
        raise MarchlandError(f"its saved state is damaged: {error}") from None
    for power in position.winners:
        _require_power(chart, power)
    dislodged = place_units(chart, units_in(position.dislodged))
    land = {**chart.starting_land, **memory.land}
    fog = None
    if memory.fog:
        viewer, visible, playing = memory.fog
        fog = Fog(
            viewer, frozenset(visible), tuple(power for power in playing if power in chart.board.powers)
        )
        land = {id: power for id, power in land.items() if id in fog.visible}
    owners = _owners(chart, position.centres)
    return State(
        chart,
        phase,
        place_units(chart, units_in(position.units)),
        owners,
        {id: power for id, power in land.items() if id in chart.board.army_links and id not in chart.centres},
        {at: Dislodged(unit, memory.attacked_from.get(at, "")) for at, unit in dislodged.items()},
        frozenset(memory.standoffs) & frozenset(chart.board.provinces),
        position.winners,
        options,
        immobile=frozenset(chart.board.setup.variant.immobile).difference(memory.freed),
        homes=homes_in(chart.board, phase, owners, memory.homes),
        fog=fog,
    )


def place_units(chart: Chart, units: Iterable[Unit]) -> dict[str, Unit]:
    """Return the units by province. Raise `MarchlandError` for one that cannot stand where it is."""
    placed: dict[str, Unit] = {}
    for unit in units:
        province = province_of(unit.at)
        if unit.power != chart.board.neutral:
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
        if power.upper() != chart.board.neutral:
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
